from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, Dict, Generic, List, Optional, Protocol, TypeVar, Union, cast
from typing import runtime_checkable

T = TypeVar("T")
Table = Dict[str, List[T]]


class Stack(Generic[T]):
    def __init__(self) -> None:
        self.items: List[T] = []


class IntStack(Stack[int]):
    pass


@runtime_checkable
class Closable(Protocol):
    def close(self) -> None: ...


class Door:
    def close(self) -> None:
        pass


print(T, Table, Table[int], Optional[int], Union[int, str, int], Callable[[int], Any], TYPE_CHECKING)
print(Stack[int], Stack[int]().items, [cls.__name__ for cls in IntStack.__mro__])
print(cast(int, "unchanged"), isinstance([], List), isinstance(Door(), Closable), isinstance(1, Closable))
