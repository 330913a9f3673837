import enum
from dataclasses import dataclass, field
from typing import NamedTuple, NotRequired, TypedDict


class Color(enum.Enum):
    RED = "red"
    GREEN = "green"


class Level(enum.IntEnum):
    LOW = enum.auto()
    HIGH = enum.auto()


class Access(enum.Flag):
    READ = enum.auto()
    WRITE = enum.auto()


@dataclass
class Item:
    """Something to buy."""

    name: str
    price: float = 1.0
    color: Color | None = None
    tags: list[str] = field(default_factory=list)
    label: str = field(init=False)

    def __post_init__(self):
        self.label = self.name.upper()


class Row(TypedDict):
    id: int
    note: NotRequired[str]


class Pair(NamedTuple):
    left: int
    right: int = 7


@dataclass
class Tree:
    value: int
    children: list["Tree"]


type Json = None | bool | int | float | str | list[Json] | dict[str, Json]
