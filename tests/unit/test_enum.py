import dataclasses
from collections import namedtuple
from enum import Enum, EnumType, Flag, IntEnum, StrEnum, auto

import pytest

Point = namedtuple("Point", "x y")


@pytest.mark.parametrize("base", [Enum, IntEnum, StrEnum, Flag])
def test_dir_shows_methods_only_on_members(base):
    class Signal(base):
        GO = auto()

        def describe(self):
            return self.name

    assert "GO" in dir(Signal) and "describe" not in dir(Signal)
    assert {"describe", "name", "value"} <= set(dir(Signal.GO))


@pytest.mark.parametrize("base", [Enum, IntEnum])
def test_super_new_is_explained(base):
    with pytest.raises(TypeError, match="call the appropriate __new__ directly"):

        class Wrong(base):
            def __new__(cls, value):
                return super().__new__(cls, value)

            ONE = 1


def test_member_does_not_hide_a_method_from_members():
    Case = StrEnum("Case", "upper lower")
    assert Case.lower.upper() == "LOWER"
    assert Case.upper.value == "upper"


def test_named_tuples_are_arguments_and_may_hold_auto():
    class Place(Enum):
        def __init__(self, x, y):
            self.height = y

        HOME = Point(auto(), 7)

    assert (Place.HOME.value, Place.HOME.height) == (Point(1, 7), 7)


def test_metaclass_adds_members_while_it_lists_them():
    class Doubling(EnumType):
        def __new__(meta, name, bases, namespace):
            for key in namespace.member_names:
                namespace[f"{key}2"] = namespace[key] * 2
            return super().__new__(meta, name, bases, namespace)

    class Size(Enum, metaclass=Doubling):
        S = 3

    assert [size.value for size in Size] == [3, 6]


def test_order_may_list_aliases():
    class Access(Flag):
        _order_ = "READ VIEW WRITE"
        READ = VIEW = 1
        WRITE = 2

    assert [access.name for access in Access] == ["READ", "WRITE"]


def test_dataclass_keeps_its_own_repr():
    @dataclasses.dataclass(repr=False)
    class Weight:
        grams: int

        def __repr__(self):
            return f"{self.grams} g"

    class Coin(Weight, Enum):
        SMALL = 2

    assert repr(Coin.SMALL) == "<Coin.SMALL: 2 g>"


def test_functional_form_makes_an_empty_base():
    class Level(Enum("Counted", type=int)):
        LOW = 1

    assert Level.LOW + 1 == 2


def test_auto_after_text_is_explained():
    with pytest.raises(TypeError, match="unable to increment 'a'"):
        Enum("Mixed", {"A": "a", "B": auto()})
