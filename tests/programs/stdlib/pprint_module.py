import pprint
import reprlib
from collections import ChainMap, Counter, OrderedDict, UserList, defaultdict, deque
from dataclasses import dataclass, field


@dataclass
class Order:
    customer: str
    items: list
    secret: int = field(default=0, repr=False)


@dataclass
class Shy(Order):
    def __repr__(self):
        return "a repr of its own, which is never broken"


value = {"b": [(1,), {3, 2}, frozenset(range(9))], 1: "some words that go on\nand on", None: b"0123456789" * 3}
for options in ({"width": 30}, {"width": 24, "indent": 3, "compact": True}, {"depth": 2, "sort_dicts": False}):
    pprint.pprint(value, **options)
for other in (
    [Order("Ann Example", list(range(4))), Shy("", [])],
    OrderedDict(zebra=1, aardvark=2),
    defaultdict(list, b=[1], a=[2]),
    Counter("abracadabra"),
    UserList(["first item", "second item"]),
    deque(range(4), 5),
    ChainMap({"first": 1}, {"second": 2}),
    "one two three four five six",
    bytearray(b"0123456789"),
):
    pprint.pp(other, width=22)
print(pprint.pformat(10**7, underscore_numbers=True), pprint.saferepr({2: 0, 1: 0}))
cycle = [1]
cycle.append(cycle)
print(pprint.isrecursive(cycle), pprint.isreadable(cycle), pprint.isreadable([len]), pprint.pformat(cycle)[:22])


class Hexadecimal(pprint.PrettyPrinter):
    def format(self, object, context, maxlevels, level):
        if isinstance(object, int):
            return hex(object), True, False
        return super().format(object, context, maxlevels, level)


print(Hexadecimal().pformat({10: [255]}))
print(reprlib.repr([list(range(20)), "x" * 50, {1: {2, 3}}, 10**50]), reprlib.Repr(maxlevel=1).repr([[1]]))
