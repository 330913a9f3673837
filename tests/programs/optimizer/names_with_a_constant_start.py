class Visitor:
    visit_ = "the bare prefix"
    other = "not visited"

    def __init__(self):
        self.visit_slot = lambda: "slot"

    def visit_int(self):
        return 1

    def visit_float(self):
        return 2.5


class Suffix:
    def __radd__(self, prefix):
        return "other"


class Sly(str):
    def __radd__(self, prefix):
        return "other"


def show(visitor, kinds):
    for kind in kinds:
        for found in getattr(visitor, "visit_" + kind, None), getattr(visitor, f"visit_{kind}", None):
            print(kind, found() if callable(found) else found)


def main():
    visitor = Visitor()
    kinds = "int,float,,slot,late,computed,own,missing".split(",")
    show(visitor, kinds)
    Visitor.visit_late = lambda self: ["late"]
    setattr(Visitor, "visit_" + kinds[5], (1, 2))
    setattr(visitor, f"visit_{kinds[6]}", b"own")
    show(visitor, kinds)
    print(getattr(visitor, "visit_" + Suffix()), getattr(visitor, "visit_" + Sly("int")))


main()
