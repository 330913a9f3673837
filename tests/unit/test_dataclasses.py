import copy
import pickle
from dataclasses import dataclass, field, fields, make_dataclass
from typing import ClassVar, Generic, Protocol, TypeVar, get_type_hints

import pytest


@dataclass(frozen=True, slots=True)
class Route:
    name: str
    stops: list


def test_a_dataclass_implements_a_protocol():
    class Named(Protocol):
        name: str

    @dataclass
    class City(Named):
        name: str

    @dataclass(slots=True)
    class Town(Named):
        name: str

    @dataclass
    class Port(Named):
        def __init__(self, name):
            self.name = "Port " + name

    assert [City("Oslo").name, Town("Rye").name, Port("Said").name] == ["Oslo", "Rye", "Port Said"]


def test_frozen_slots_pickle_and_copy():
    route = Route("north", [1, 2])
    assert pickle.loads(pickle.dumps(route)) == route == copy.deepcopy(route)
    assert copy.copy(route).stops is route.stops


def test_init_is_annotated():
    assert get_type_hints(Route.__init__) == {"name": str, "stops": list, "return": type(None)}


def test_spaces_in_a_quoted_class_variable():
    @dataclass
    class Counter:
        total: "ClassVar [int]" = 0
        limit: ClassVar[int] = 9

    assert fields(Counter) == ()


def test_a_base_may_have_the_weak_reference_slot():
    class Base:
        pass

    @dataclass(slots=True, weakref_slot=True)
    class Node(Base):
        value: int

    assert Node.__slots__ == ("value",)


def test_repr_of_a_field_that_holds_itself():
    looped = field()
    looped.type = looped
    assert ",type=...," in repr(looped)


def test_make_dataclass():
    T = TypeVar("T")
    assert make_dataclass("Box", [("item", T)], bases=(Generic[T],))[int](3).item == 3
    with pytest.raises(TypeError, match="must not be keywords: 'for'"):
        make_dataclass("Loop", ["for"])
