"""Live views of any mapping."""

from typing import Any

from pydmrtl.dict_views import any_contained, compare_as_sets, is_set_like
from pydmrtl.errors import type_name
from pydmrtl.iterators import is_iterable
from pydmrtl.operators import same_or_equal
from pydmrtl.sequences import COMPARE_EQ, COMPARE_GE, COMPARE_GT, COMPARE_LE, COMPARE_LT, COMPARE_NE


class MappingView:
    __module__ = "collections.abc"
    __slots__ = ("_mapping",)

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type_name(self)}({self._mapping!r})"


def _compare(view: Any, other: Any, op: int) -> Any:
    if not isinstance(other, _SetView) and not is_set_like(other):
        return NotImplemented
    return compare_as_sets(view, other, op)


class _SetView(MappingView):
    __slots__ = ()

    def __eq__(self, other: Any, /) -> Any:
        return _compare(self, other, COMPARE_EQ)

    def __ne__(self, other: Any, /) -> Any:
        return _compare(self, other, COMPARE_NE)

    def __lt__(self, other: Any, /) -> Any:
        return _compare(self, other, COMPARE_LT)

    def __le__(self, other: Any, /) -> Any:
        return _compare(self, other, COMPARE_LE)

    def __gt__(self, other: Any, /) -> Any:
        return _compare(self, other, COMPARE_GT)

    def __ge__(self, other: Any, /) -> Any:
        return _compare(self, other, COMPARE_GE)

    def __and__(self: Any, other: Any) -> Any:
        return {item for item in other if item in self} if is_iterable(other) else NotImplemented

    def __or__(self: Any, other: Any) -> Any:
        return {item for part in (self, other) for item in part} if is_iterable(other) else NotImplemented

    def __sub__(self: Any, other: Any) -> Any:
        if not is_iterable(other):
            return NotImplemented
        excluded = set(other)
        return {item for item in self if item not in excluded}

    def __rsub__(self: Any, other: Any) -> Any:
        return {item for item in other if item not in self} if is_iterable(other) else NotImplemented

    def __xor__(self: Any, other: Any) -> Any:
        if not is_iterable(other):
            return NotImplemented
        members = set(other)
        return (self - members) | (members - self)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def isdisjoint(self, other: Any) -> bool:
        return not any_contained(other, self)


class KeysView(_SetView):
    __module__ = "collections.abc"
    __slots__ = ()

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        yield from self._mapping


class ItemsView(_SetView):
    __module__ = "collections.abc"
    __slots__ = ()

    def __contains__(self, item: Any) -> bool:
        key, value = item
        try:
            found = self._mapping[key]
        except KeyError:
            return False
        return same_or_equal(found, value)

    def __iter__(self) -> Any:
        for key in self._mapping:
            yield key, self._mapping[key]


class ValuesView(MappingView):
    __module__ = "collections.abc"
    __slots__ = ()

    def __iter__(self) -> Any:
        for key in self._mapping:
            yield self._mapping[key]
