settings = {"width": 1}
settings["width"] = len(input())


class Page:
    width = settings["width"]


print(Page.width)

# expect optimized: type_register
