class Masked(dict):
    def __getitem__(self, key):
        return "masked"


class Walked(Masked):
    def __iter__(self):
        return iter("a")


class Disguised(set):
    def __iter__(self):
        return iter([9])


def keywords(**given):
    return given


class Tagged(KeyError):
    def __init__(self, tag):
        self.tag = tag


print(keywords(**Masked(a=1)), keywords(b=2, **Masked(a=1)), keywords(**Walked(a=1)), {**Masked(a=1)}, {**Walked(a=1)})
print(Disguised([1]), list(Disguised([1])), set(Disguised([1])))
error = ValueError()
error.add_note("note")
print(error.__dict__, vars(Tagged(1)))
error.__dict__ = {"code": 3}
print(error.code)
