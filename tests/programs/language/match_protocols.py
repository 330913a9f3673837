"""Which classes a pattern takes for sequences and mappings, and what it asks of them."""
import types
from collections import ChainMap, UserDict, abc, deque


def kind(subject):
    match subject:
        case [first, *_]:
            return "sequence", first
        case {"a": value, **rest}:
            return "mapping", value, rest
    return None


class Pair:
    def __len__(self):
        return 2

    def __getitem__(self, index):
        return (7, 8)[index]


class LaterPair(Pair):
    pass


class Both(UserDict, abc.Sequence):
    pass


class Loud(dict):
    def __getitem__(self, key):
        return "through __getitem__"


class Everything(abc.Mapping):
    def __getitem__(self, key):
        return key

    def __iter__(self):
        return iter(())

    def __len__(self):
        return 0


print(kind(LaterPair()))
abc.Sequence.register(Pair)
for subject in (deque([1, 2]), ChainMap({"a": 1}, {"b": 2}), types.MappingProxyType({"a": 3}), LaterPair()):
    print(kind(subject))
print(kind(Both(a=4)), kind(Loud(a=5)), kind(Everything()))


class Sealed(type):
    def __setattr__(cls, name, value):
        raise AttributeError(name)


class SealedPair(metaclass=Sealed):
    __len__, __getitem__ = Pair.__len__, Pair.__getitem__


abc.Sequence.register(SealedPair)
print(kind(SealedPair()))


class Point:
    __match_args__ = ("x", "y")
    x, y, KEY = 1, 2, "a"


match Point():
    case Point(x, y=y):
        print(x, y)
try:
    match Point():
        case Point(x, x=again):
            print("matched")
except TypeError as error:
    print(error)
try:
    match {"a": 1, "b": 2}:
        case {Point.KEY: x, "a": y}:
            print("matched")
except ValueError as error:
    print(error)
