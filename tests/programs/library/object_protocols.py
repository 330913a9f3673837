"""Weak references, state and identity of library objects."""
import array
import contextlib
import copy
import sys
import typing
import weakref
from collections import OrderedDict, deque
from dataclasses import dataclass, field, make_dataclass

for target in (deque(), OrderedDict(), array.array("b")):
    print(weakref.ref(target)() is target)
print(hash(""), hash(b""), {"": 1, 0: 2, b"": 3}[""])


class Tagged(deque):
    __slots__ = ("tag",)


tagged = Tagged([1, 2])
tagged.tag = "t"
print(copy.deepcopy(tagged), copy.deepcopy(tagged).tag, deque([1]).__reduce__()[2])


def fail():
    raise KeyError(1)


try:
    fail()
except KeyError as error:
    trace = error.__traceback__
    print(trace is sys.exc_info()[2], trace.tb_next == trace.tb_next, trace == trace.tb_next)
    print(ValueError().with_traceback(trace.tb_next).__traceback__ == trace.tb_next)
    error.__notes__ = 1
    try:
        error.add_note("note")
    except TypeError as second:
        print(second)


class Awaited:
    __enter__ = None

    def __exit__(self, *details):
        pass


class OnlyAsync:
    async def __aenter__(self):
        pass

    async def __aexit__(self, *details):
        pass


print(issubclass(Awaited, contextlib.AbstractContextManager))
try:
    with OnlyAsync():
        pass
except TypeError as error:
    print(error)


@dataclass(slots=True)
class Documented:
    a: int = field(doc="first")
    b: int


print(Documented.__slots__, make_dataclass("Loose", ["x"]).__annotations__["x"] is typing.Any)
