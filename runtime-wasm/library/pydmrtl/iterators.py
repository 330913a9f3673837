"""`enumerate`, `zip`, `map`, `filter` and `reversed`.

`zip` and `map` keep their first three iterators in fields of their own, so that each keeps its type.
An absent one is `None`, and so is `strict` unless it is set: inference then folds the tests of them.
"""

from typing import Any, NoReturn

from .calls import call_special, has_special
from .errors import type_error, type_name, value_error
from .generics import generic_alias
from .intrinsics import (
    UNBOUND,
    has_type,
    in_bounds,
    int_add,
    int_eq,
    int_lt,
    int_sub,
    list_append,
    list_get,
    list_len,
    list_set,
    object_new,
    tuple_get,
    tuple_len,
    type_lookup,
    type_of,
)
from .ints import to_index, to_small
from .iteration import BuiltinIterator, get_iter, iter_next
from .lists import repeat_list
from .markers import Small, builtin, inline, outline
from .operators import length_of, same_or_equal
from .primitives.containers import tuple_from_list
from .sequences import require_subclass


@builtin("enumerate")
class Enumerate(BuiltinIterator):
    _upstream: Any
    _next_number: int

    @inline
    def __new__(cls, iterable: Any, start: Any = 0) -> Any:
        require_subclass(cls, Enumerate)
        number = to_index(start)
        return object_new(cls, get_iter(iterable), number)

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @inline
    def _advance(self) -> Any:
        item = iter_next(self._upstream)
        if item is UNBOUND:
            return UNBOUND
        number = self._next_number
        self._next_number = int_add(number, 1)
        return number, item

    def __reduce__(self) -> Any:
        return type_of(self), (self._upstream, self._next_number)


@builtin("zip")
class Zip(BuiltinIterator):
    _column_1: Any
    _column_2: Any
    _column_3: Any
    _more_columns: Any
    _is_strict: Any

    @inline
    def __new__(
        cls, first: Any = UNBOUND, second: Any = UNBOUND, third: Any = UNBOUND, /, *rest: Any, strict: Any = None
    ) -> Any:
        require_subclass(cls, Zip)
        return object_new(cls, column_of(first), column_of(second), column_of(third), columns_of(rest), flag_of(strict))

    @inline
    def _advance(self) -> Any:
        first = self._column_1
        if first is None:
            return UNBOUND
        return next_row("zip", first, self._column_2, self._column_3, self._more_columns, self._is_strict)

    def __reduce__(self) -> Any:
        return type_of(self), every_column(self), self._is_strict

    def __setstate__(self, strict: Any, /) -> None:
        self._is_strict = flag_of(strict)


@builtin("map")
class Map(BuiltinIterator):
    _column_1: Any
    _column_2: Any
    _column_3: Any
    _more_columns: Any
    _is_strict: Any
    _transform: Any

    @inline
    def __new__(
        cls,
        function: Any = UNBOUND,
        first: Any = UNBOUND,
        second: Any = UNBOUND,
        third: Any = UNBOUND,
        /,
        *rest: Any,
        strict: Any = None,
    ) -> Any:
        require_subclass(cls, Map)
        if function is UNBOUND or first is UNBOUND:
            type_error("map() must have at least two arguments.")
        return object_new(
            cls, get_iter(first), column_of(second), column_of(third), columns_of(rest), flag_of(strict), function
        )

    @inline
    def _advance(self) -> Any:
        function = self._transform
        second = self._column_2
        try:
            if second is None:
                item = iter_next(self._column_1)
                return UNBOUND if item is UNBOUND else function(item)
            third = self._column_3
            row = next_row("map", self._column_1, second, third, self._more_columns, self._is_strict)
            if row is UNBOUND:
                return UNBOUND
            if third is None:
                return function(tuple_get(row, 0), tuple_get(row, 1))
            return function(*row)
        except StopIteration:
            # Programs rely on this in `map(next, iterators)`.
            return UNBOUND

    def __reduce__(self) -> Any:
        return type_of(self), (self._transform, *every_column(self)), self._is_strict

    def __setstate__(self, strict: Any, /) -> None:
        self._is_strict = flag_of(strict)


@builtin("filter")
class Filter(BuiltinIterator):
    _upstream: Any
    _predicate: Any

    _leaves_keywords = "__new__"

    @inline
    def __new__(cls, function: Any, iterable: Any, /) -> Any:
        require_subclass(cls, Filter)
        return object_new(cls, get_iter(iterable), function)

    @inline
    def _advance(self) -> Any:
        predicate = self._predicate
        try:
            while True:
                item = iter_next(self._upstream)
                if item is UNBOUND:
                    return UNBOUND
                if item if predicate is None else predicate(item):
                    return item
        except StopIteration:
            return UNBOUND

    def __reduce__(self) -> Any:
        return type_of(self), (self._predicate, self._upstream)


@builtin("reversed")
class Reversed(BuiltinIterator):
    _walked: Any
    _cursor: Small

    _leaves_keywords = "__new__"

    @inline
    def __new__(cls, sequence: Any, /) -> Any:
        require_subclass(cls, Reversed)
        method = type_lookup(type_of(sequence), "__reversed__")
        if method is None or (method is UNBOUND and not has_special(sequence, "__getitem__")):
            type_error(f"'{type_name(sequence)}' object is not reversible")
        iterator = call_special(sequence, "__reversed__")
        if iterator is not UNBOUND:
            return iterator
        return object_new(cls, sequence, int_sub(length_of(sequence), 1))

    @inline
    def _advance(self) -> Any:
        sequence = self._walked
        index = self._cursor
        if int_lt(index, 0):
            return UNBOUND
        self._cursor = int_sub(index, 1)
        if has_type(sequence, tuple):
            return tuple_get(sequence, index)
        if has_type(sequence, str):
            return sequence[index]
        try:
            return sequence[index]
        except (IndexError, StopIteration):  # fmt: skip
            self._cursor = -1
            return UNBOUND

    def __length_hint__(self) -> int:
        return int_add(self._cursor, 1) if int_lt(self._cursor, length_of(self._walked)) else 0

    def __reduce__(self) -> Any:
        return type_of(self), (self._walked,), self._cursor

    def __setstate__(self, index: Any, /) -> None:
        self._cursor = to_small(min(max(index, -1), length_of(self._walked) - 1))


@inline
def column_of(iterable: Any) -> Any:
    return None if iterable is UNBOUND else get_iter(iterable)


@inline
def columns_of(iterables: tuple[Any, ...]) -> Any:
    if int_eq(tuple_len(iterables), 0):
        return None
    iterators: list[Any] = []
    for iterable in iterables:
        list_append(iterators, get_iter(iterable))
    return iterators


def every_column(rows: Any) -> tuple[Any, ...]:
    first = [column for column in (rows._column_1, rows._column_2, rows._column_3) if column is not None]
    return tuple_from_list(first + (rows._more_columns or []))


@inline
def flag_of(value: Any) -> Any:
    return True if value is not None and value else None


@inline
def next_row(name: str, first: Any, second: Any, third: Any, more: Any, strict: Any) -> Any:
    """A tuple of one item from each iterator, or `UNBOUND`."""
    a = iter_next(first)
    if a is UNBOUND:
        if strict is not None:
            expect_all_exhausted(name, second, third, more)
        return UNBOUND
    if second is None:
        return (a,)
    b = iter_next(second)
    if b is UNBOUND:
        return column_ended(name, 1, strict)
    if third is None:
        return a, b
    c = iter_next(third)
    if c is UNBOUND:
        return column_ended(name, 2, strict)
    if more is None:
        return a, b, c
    return finish_row(name, a, b, c, more, strict)


def finish_row(name: str, a: Any, b: Any, c: Any, more: list[Any], strict: Any) -> Any:
    row = [a]
    repeat_list(row, int_add(list_len(more), 3))
    list_set(row, 1, b)
    list_set(row, 2, c)
    column = 3
    while in_bounds(column, list_len(row)):
        item = iter_next(list_get(more, int_sub(column, 3)))
        if item is UNBOUND:
            return column_ended(name, column, strict)
        list_set(row, column, item)
        column = int_add(column, 1)
    return tuple_from_list(row)


@inline
def column_ended(name: str, column: Small, strict: Any) -> Any:
    if strict is not None:
        uneven_columns(name, column, "shorter")
    return UNBOUND


def expect_all_exhausted(name: str, second: Any, third: Any, more: Any) -> None:
    expect_exhausted(name, 1, second)
    expect_exhausted(name, 2, third)
    if more is not None:
        column = 3
        for iterator in more:
            expect_exhausted(name, column, iterator)
            column = int_add(column, 1)


def expect_exhausted(name: str, column: Small, iterator: Any) -> None:
    if iterator is not None and iter_next(iterator) is not UNBOUND:
        uneven_columns(name, column, "longer")


@outline
def uneven_columns(name: str, column: Small, how: str) -> NoReturn:
    earlier = "argument 1" if int_eq(column, 1) else f"arguments 1-{column}"
    value_error(f"{name}() argument {int_add(column, 1)} is {how} than {earlier}")


@inline
def is_iterable(value: Any) -> bool:
    return has_special(value, "__iter__") or has_special(value, "__getitem__")


def search_iterable(iterable: Any, value: Any) -> int:
    """The position of the first equal item, or -1."""
    position = 0
    for item in iterable:
        if same_or_equal(item, value):
            return position
        position = int_add(position, 1)
    return -1


def count_in_iterable(iterable: Any, value: Any) -> int:
    count = 0
    for item in iterable:
        if same_or_equal(item, value):
            count = int_add(count, 1)
    return count
