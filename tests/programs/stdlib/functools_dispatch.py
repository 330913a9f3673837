from collections.abc import Iterable, Mapping, Sequence, Sized
from functools import partialmethod, singledispatch, singledispatchmethod


def attempt(call):
    try:
        print(call())
    except (TypeError, RuntimeError) as error:
        print(repr(error))


@singledispatch
def kind(value, suffix=""):
    """Names a value."""
    return "other" + suffix


@kind.register
def _(value: int | None, suffix=""):
    return "int or none" + suffix


@kind.register(str)
@kind.register(bytes)
def text(value):
    return "text"


kind.register(Sequence, lambda value: "sequence")
kind.register(Sized, lambda value: "sized")
kind.register(Mapping, lambda value: "mapping")


class Late:
    pass


print([kind(value) for value in (True, None, 1.5, "s", [], (), {}, {1}, Late())], kind(2, suffix="!"))
Sequence.register(Late)
print(kind(Late()), kind.dispatch(bytes) is text, len(kind.registry), kind.registry[str] is text, kind.__name__, kind.__doc__)
kind.register(Iterable, lambda value: "iterable")
print(kind([]))
for call in (kind, lambda: kind({1})[:0], lambda: kind.register(1, print)):
    try:
        call()
    except (TypeError, RuntimeError) as error:
        print(str(error).partition("<")[0])


class Cell:
    @singledispatchmethod
    def add(self, value):
        raise TypeError("cannot add")

    @add.register
    def _(self, value: int):
        return value + 1

    @singledispatchmethod
    @classmethod
    def parse(cls, value):
        return "unknown"

    @parse.register
    @classmethod
    def _(cls, value: str):
        return cls.__name__ + value

    def put(self, state, *more, loud=False):
        return state, more, loud

    on = partialmethod(put, True, loud=True)
    also = partialmethod(on, 1)


cell = Cell()
print(cell.add(1), Cell.parse("!"), cell.parse(1), cell.add.__name__, cell.on(2), cell.also(loud=0), Cell.on(cell))
attempt(lambda: cell.add(""))
