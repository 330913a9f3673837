from collections.abc import Iterable, Mapping, Sequence, Sized
from functools import partialmethod, singledispatch, singledispatchmethod


@singledispatch
def describe(value):
    "Says what a value is."
    return "thing"


@describe.register
def _(value: int | float):
    return "number"


describe.register(Sequence, lambda value: "sequence")
describe.register(Mapping)(lambda value: "mapping")
describe.register(Iterable, lambda value: "iterable")
describe.register(str, lambda value: "text")
print([describe(value) for value in (True, 1.5, [], "", {}, set(), None, range(1))], describe.__doc__)
print(describe.dispatch(bool)(0), len(describe.registry))
describe.register(Sized, lambda value: "sized")


class Both:
    def __len__(self): ...
    def __iter__(self): ...


for call in describe, lambda: describe(Both()), lambda: describe.register(lambda x: x, 1):
    try:
        call()
    except (TypeError, RuntimeError) as error:
        print(type(error).__name__, str(error)[:18])


class Cell:
    @singledispatchmethod
    def put(self, value):
        return "other"

    @put.register
    def _(self, value: "int"):
        return value + 1

    def set(self, state, loud=False):
        return state, loud

    on = partialmethod(set, True)


print(Cell().put(1), Cell().put(""), Cell().on(loud=1), Cell.on(Cell()), Cell.put.__name__)
