# coding: utf-8
import sys

ﬁ = µ = 1
print(fi, μ)
match, case, type_ = {}, 2, 3
match[case]: int = 4
match case:
    case 1 | 2 if match: print("soft", match)
case: int = 5
print(case, type(match).__name__)
if case:
  	print("a tab after spaces")
  	if case:
  	    print("deeper")

for action in [lambda: [*1], lambda: (0, *None), lambda: print(*2), lambda: print(1, *2), lambda: {*3}]:
    try:
        action()
    except TypeError, ValueError:
        print(sys.exception())


def decorate(cls):
    return cls


@decorate
class Shape:
    always: int
    if not case:
        never: undefined
    else:
        chosen: "str" = "c"

    def move(self, other):
        self.y = self.x = other.z = 0
        return lambda: [0 for self.w in ()]


print(Shape.__annotations__, Shape.__static_attributes__, Shape.__firstlineno__)
later: Shape
if not case:
    skipped: int
print(sys.modules[__name__].__annotations__, "sys" in sys.modules, "absent" in sys.modules)
