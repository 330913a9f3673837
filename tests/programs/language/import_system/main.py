import sys
import types
from typing import TYPE_CHECKING

import kinds
import space.deep
import swapped
from slug import slug

if TYPE_CHECKING:
    import numpy

    eval("never")

print(slug("A B"), swapped.answer, space.deep.__name__)
import slug.slug

print(slug.slug("C D"), sys.modules["slug.slug"].__name__, sys.modules[__name__].kinds is kinds)
print(kinds.Point, kinds.Colour, kinds.Point.__module__, kinds.Made, kinds.Given.__module__)
print("kinds" in sys.modules, "absent" in sys.modules, sys.modules.get("late"))
print(__import__("late").VALUE, __import__("space.deep.leaf").__name__, sys.modules["late"].VALUE)
print(__import__("space.deep", fromlist=["leaf"]).leaf.__package__)


class Lazy(types.ModuleType):
    def __init__(self, name):
        super().__init__(name, "doc")
        self.own = 1

    @property
    def twice(self):
        return self.own * 2

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return name.upper()


def load():
    try:
        from invented import other, twice
    except ImportError as error:
        return error
    return other, twice


print(load())
sys.modules["invented"] = Lazy("invented")
print(load(), sys.modules["invented"].__doc__)
del sys.modules["invented"]
print(load())
sys.modules["kinds"] = None
try:
    import kinds
except ImportError as error:
    print(error)
sys.modules["stand_in"] = Lazy("stand_in")
import stand_in

print(stand_in.word)
