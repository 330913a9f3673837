import copy
import pickle
from abc import ABC, abstractmethod
from functools import (
    Placeholder,
    cmp_to_key,
    lru_cache,
    partial,
    partialmethod,
    reduce,
    singledispatch,
    singledispatchmethod,
)

import pytest


def echo(*args, **kwargs):
    return args, kwargs


def test_built_in_functions_do_not_bind():
    class Tools:
        fold = reduce
        key = cmp_to_key

    assert Tools().fold(lambda a, b: a * b, [2, 3], initial=4) == 24
    assert sorted([1, 3, 2], key=Tools().key(lambda a, b: b - a)) == [3, 2, 1]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copy_of_a_partial_keeps_its_attributes(duplicate):
    original = partial(echo, Placeholder, 2, sep="-")
    original.label = "pair"
    made = duplicate(original)
    assert made(1) == ((1, 2), {"sep": "-"}) and made.label == "pair"


def test_partial_state():
    looped = partial(echo)
    with pytest.raises(TypeError, match="invalid partial state"):
        looped.__setstate__((echo, [], None, None))
    looped.__setstate__((len, (looped,), None, None))
    assert repr(looped) == "functools.partial(<built-in function len>, ...)"
    assert type(Placeholder)() is Placeholder


def test_a_subclass_of_partial_merges_unless_it_has_attributes():
    class Plain(partial):
        pass

    class Loud(partial):
        def __call__(self, *args):
            return "loud"

    assert partial(Plain(echo, 1), 2).args == (1, 2)
    loud = Loud(echo, 1)
    loud.volume = 11
    assert partial(loud, 2)() == "loud"


def test_partialmethod():
    class Shape(ABC):
        @abstractmethod
        def scale(self, factor): ...

        double = partialmethod(scale, 2)

    class Square(Shape):
        def scale(self, factor): ...

        double = partialmethod(scale, 2)

    square = Square()
    assert Shape.double.__isabstractmethod__ and square.double.__self__ is square


def test_dispatch_prefers_a_virtual_base_to_the_class_it_extends():
    class Animal(ABC):
        @singledispatchmethod
        @abstractmethod
        def eat(self, food): ...

    class Pet(Animal):
        pass

    @Pet.register
    class Cat(Animal):
        def eat(self, food): ...

    describe = singledispatch(lambda value: "thing")
    describe.register(Animal, lambda value: "animal")
    describe.register(Pet, lambda value: "pet")
    assert describe(Cat()) == "pet" and Animal.eat.__isabstractmethod__


def test_cache_info_is_a_named_tuple():
    cached = lru_cache(2)(abs)
    assert cached(-1) == cached(-1)
    info = cached.cache_info()
    assert info._asdict() == {"hits": 1, "misses": 1, "maxsize": 2, "currsize": 1}
    assert repr(info._replace(hits=5)) == "CacheInfo(hits=5, misses=1, maxsize=2, currsize=1)"


def test_written_abstract_base_precedes_a_registered_one():
    class Written(ABC): ...  # noqa: B024

    class Registered(ABC): ...  # noqa: B024

    class Plain: ...

    @Registered.register
    class Both(Plain, Written): ...

    describe = singledispatch(lambda value: "thing")
    describe.register(Registered, lambda value: "registered")
    describe.register(Written, lambda value: "written")
    assert describe(Both()) == "written"


def test_dispatching_method_is_described_by_its_function():
    class Printer:
        @singledispatchmethod
        def show(self, value: object) -> str: ...

    assert Printer().show.__qualname__.endswith("Printer.show") and Printer.show.__module__ == __name__
    assert Printer.show.__annotations__ == {"value": object, "return": str}
