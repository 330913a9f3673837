"""Every kind of value. */ throw new Error("escaped") /* `${escaped}` </script>"""

from collections.abc import Callable, Iterable
from typing import Literal, Optional

import models
import pydm_wasm
from models import Access, Color, Item, Json, Level, Pair, Row, Tree
from pydm_wasm import HostError, export, host

starts = []
starts.append(__name__)
SEPARATOR = "+"
kept: list[Callable[[int], int]] = []


class Empty(ValueError):
    pass


@host
def log(message: str, level: int = 20, *, loud: bool = False) -> None: ...


@host
def lookup(key: str) -> float:
    """Gives a price."""


@export
def state() -> list[str]:
    """Gives the names.

    */ throw new Error("escaped") /*
    """
    return starts


@pydm_wasm.export
def double(n: int) -> int:
    return 2 * n


@export
def same_float(x: float) -> float:
    assert type(x) is float
    return x


@export
def points(text: str) -> tuple[int, str]:
    return len(text), text[::-1]


@export
def reverse(data: bytes) -> bytes:
    return data[::-1]


@export
def halves(xs: list[float]) -> list[float]:
    return [x / 2 for x in xs]


@export
def words(texts: Iterable[str], extra: list[int]) -> dict[str, int]:
    return {text: len(text) + sum(extra) for text in texts}


@export
def invert(table: dict[int, tuple[str, bool]]) -> dict[tuple[str, bool], int]:
    return {value: key for key, value in table.items()}


@export
def unique(items: set[int]) -> frozenset[int]:
    return frozenset(item % 3 for item in items)


@export
def maybe(n: Optional[int], mode: Literal["up", "down", 3] = "up") -> "int | str | None":
    return None if n is None else n + 1 if mode == "up" else f"{n} {mode}"


@export
def join(first: str, /, second: str = "b", between: str = SEPARATOR, *, end: str = "", twice: bool = False) -> str:
    return (first + between + second + end) * (2 if twice else 1)


@export
def total(*numbers: int) -> int:
    return sum(numbers)


@export
def options(**named: int) -> list[str]:
    return [f"{key}={value}" for key, value in named.items()]


@export
def discount(item: Item, color: Color = Color.GREEN) -> Item:
    return Item(item.name, item.price / 2, item.color or color, [*item.tags, "sale"])


@export
def enums(level: Level, access: Access) -> tuple[Level, Access, str]:
    return Level(3 - level), access | Access.READ, level.name


@export
def rows(given: list[Row], pair: Pair) -> tuple[list[Row], Pair]:
    return [{**row, "id": row["id"] + pair.right} for row in given], pair


@export
def grow(tree: models.Tree) -> Tree:
    return Tree(tree.value + 1, [grow(child) for child in tree.children])


@export
def either(value: Row | Item | list[int] | list[str]) -> str:
    return type(value).__name__


@export
def echo(value: Json) -> Json:
    return value


@export
def delete(function: int) -> int:
    return "wrong"


@export
def fail(depth: int) -> None:
    if depth == 0:
        raise Empty("nothing left")
    fail(depth - 1)


@export
def say(text: str) -> None:
    print(text)
    log(text, loud=True)


@export
def price(key: str) -> str:
    try:
        return str(lookup(key))
    except (HostError, ValueError, TypeError, NotImplementedError) as error:
        return f"{type(error).__name__}: {error}"


@export
def apply(function: Callable[[int, str], str], n: int) -> list[str]:
    held = [str(index) * 2 for index in range(n)]
    return [function(index, text) + text for index, text in enumerate(held)]


@export
def catch(function: Callable[[], None]) -> str:
    try:
        function()
    except Empty as error:
        return f"caught {error}"
    return "nothing"


@export
def keep(function: Callable[[int], int]) -> int:
    if not kept:
        kept.append(function)
    return kept[0](function(1))


@export
class Counter:
    """Counts."""

    def __init__(self, start: int = 0, *, name: str = "counter"):
        self.name = name
        self._value = start

    def add(self, by: int = 1) -> int:
        self._value += by
        return self._value

    def merge(self, other: "Counter") -> "Counter":
        return type(self)(self._value + other._value)

    @property
    def value(self) -> int:
        return self._value

    @staticmethod
    def parse(text: str) -> "Counter":
        return Doubler(int(text))


@export
class Doubler(Counter):
    def add(self, by: int = 1) -> int:
        return super().add(2 * by)


def hidden(x: complex) -> None: ...


if __name__ == "__main__":
    starts.append("as a program")
