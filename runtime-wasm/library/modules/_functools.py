"""The functions of `functools` that are built in, and so do not bind as methods when a class holds them."""

from typing import Any

from pydmrtl.errors import type_error
from pydmrtl.intrinsics import has_type

__native__ = True


class _Absent:
    """Its one instance is the default of optional parameters. Its class lets inference tell it from any argument."""


_ABSENT = _Absent()


def reduce(function: Any, iterable: Any, /, initial: Any = _ABSENT) -> Any:
    """Folds the items from the left."""
    try:
        items = iter(iterable)
    except TypeError:
        items = None
    if items is None:
        type_error("reduce() arg 2 must support iteration")
    result = initial
    if has_type(result, _Absent):
        result = next(items, _ABSENT)
        if has_type(result, _Absent):
            type_error("reduce() of empty iterable with no initial value")
    for item in items:
        result = function(result, item)
    return result


class KeyWrapper:
    """A value that compares by a three-way function."""

    __module__ = "functools"
    __slots__ = ("_compare", "obj")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, compare: Any, obj: Any) -> None:
        self._compare = compare
        self.obj = obj

    def _against(self, other: Any) -> Any:
        if not has_type(other, KeyWrapper):
            type_error("other argument must be K instance")
        compare = self._compare
        return compare(self.obj, other.obj)

    def __lt__(self, other: Any) -> Any:
        return self._against(other) < 0

    def __le__(self, other: Any) -> Any:
        return self._against(other) <= 0

    def __gt__(self, other: Any) -> Any:
        return self._against(other) > 0

    def __ge__(self, other: Any) -> Any:
        return self._against(other) >= 0

    def __eq__(self, other: Any) -> Any:
        return self._against(other) == 0

    def __ne__(self, other: Any) -> Any:
        return self._against(other) != 0


class _KeyMaker:
    """An object and not a closure, so that it does not bind as a method when a class holds it."""

    __slots__ = ("_compare",)

    def __init__(self, compare: Any) -> None:
        self._compare = compare

    def __call__(self, obj: Any) -> KeyWrapper:
        return KeyWrapper(self._compare, obj)


def cmp_to_key(mycmp: Any) -> Any:
    """Turns a three-way comparison into a sort key."""
    return _KeyMaker(mycmp)
