"""The iterator protocol, and unpacking."""

from typing import Any, NoReturn

from .calls import call_found, has_special
from .errors import type_error, type_error_about, type_name, value_error
from .functions import MethodDescriptor
from .intrinsics import (
    UNBOUND,
    has_type,
    int_eq,
    invoke_method,
    list_len,
    object_new,
    tuple_len,
    type_lookup,
    type_of,
)
from .markers import Small, builtin, inline, keyed, outline, split
from .operators import same_or_equal
from .primitives.containers import tuple_from_list


@builtin("iterator", public=False)
class BuiltinIterator:
    @inline
    def __iter__(self) -> Any:
        return self

    @inline
    def __next__(self: Any) -> Any:
        # An ordinary call would take `UNBOUND` for a failure to bind the arguments.
        item = invoke_method(type_lookup(type_of(self), ".advance"), self)
        if item is UNBOUND:
            raise StopIteration
        return item


@builtin("module_iterator", public=False)
class ModuleIterator(BuiltinIterator):
    """A base for the iterators of library modules, so that a loop over one ends without an exception.

    A subclass defines `_next_item`, which gives an item or `UNBOUND`, and never raises `StopIteration`.
    """

    @inline
    def _advance(self: Any) -> Any:
        return invoke_method(type_lookup(type_of(self), "_next_item"), self)


@builtin("sequence_iterator", public=False, final=True)
class SequenceIterator(BuiltinIterator):
    _indexed: Any
    _next_index: int

    def _advance(self) -> Any:
        sequence = self._indexed
        if sequence is UNBOUND:
            return UNBOUND
        try:
            item = sequence[self._next_index]
        except IndexError, StopIteration:
            self._indexed = UNBOUND
            return UNBOUND
        self._next_index += 1
        return item


@builtin("callable_iterator", public=False, final=True)
class CallableIterator(BuiltinIterator):
    _producer: Any
    _sentinel: Any

    def _advance(self) -> Any:
        produce = self._producer
        if produce is UNBOUND:
            return UNBOUND
        try:
            item = produce()
            if not same_or_equal(self._sentinel, item):
                return item
        except StopIteration:
            pass
        self._producer = UNBOUND
        return UNBOUND


@inline
@split("iterable")
def get_iter(iterable: Any) -> Any:
    found = type_lookup(type_of(iterable), "__iter__")
    if found is UNBOUND and has_special(iterable, "__getitem__"):
        return object_new(SequenceIterator, iterable, 0)
    if found is UNBOUND or found is None:
        type_error_about("'", type_name(iterable), "' object is not iterable")
    iterator = call_found(found, iterable, "__iter__")
    if not has_special(iterator, "__next__"):
        type_error_about("iter() returned non-iterator of type '", type_name(iterator), "'")
    return iterator


@inline
@split("iterator")
def iter_next(iterator: Any) -> Any:
    cls = type_of(iterator)
    found = type_lookup(cls, "__next__")
    if has_type(found, MethodDescriptor):
        advance = type_lookup(cls, ".advance")
        if advance is not UNBOUND:
            return invoke_method(advance, iterator)
    if found is UNBOUND:
        not_an_iterator(type_name(iterator))
    try:
        return call_found(found, iterator, "__next__")
    except StopIteration:
        return UNBOUND


@outline
def not_an_iterator(name: str) -> NoReturn:
    type_error_about("'", name, "' object is not an iterator")


@builtin("iter")
@inline
def builtin_iter(source: Any, sentinel: Any = UNBOUND, /) -> Any:
    if sentinel is UNBOUND:
        return get_iter(source)
    if not callable(source):
        type_error("iter(v, w): v must be callable")
    return object_new(CallableIterator, source, sentinel)


@builtin("next")
@inline
@split("iterator")
def builtin_next(iterator: Any, default: Any = UNBOUND, /) -> Any:
    found = type_lookup(type_of(iterator), "__next__")
    if found is UNBOUND:
        not_an_iterator(type_name(iterator))
    if default is UNBOUND:
        return call_found(found, iterator, "__next__")
    item = iter_next(iterator)
    return default if item is UNBOUND else item


@inline
@split("iterable")
@keyed("count")
def unpack_exactly(iterable: Any, count: Small) -> Any:
    """A tuple of this many items."""
    if has_type(iterable, tuple):
        if not int_eq(tuple_len(iterable), count):
            wrong_count(count, tuple_len(iterable))
        return iterable
    if has_type(iterable, list):
        if not int_eq(list_len(iterable), count):
            wrong_count(count, list_len(iterable))
        return tuple_from_list(iterable)
    return unpack_iterable(iterable, count)


def check_unpackable(iterable: Any) -> None:
    if not has_special(iterable, "__iter__") and not has_special(iterable, "__getitem__"):
        type_error_about("cannot unpack non-iterable ", type_name(iterable), " object")


def unpack_iterable(iterable: Any, count: Small) -> Any:
    check_unpackable(iterable)
    items: list[Any] = []
    for item in iterable:
        if int_eq(list_len(items), count):
            wrong_count(count, len(iterable) if has_type(iterable, dict) else -1)
        items.append(item)
    if not int_eq(list_len(items), count):
        wrong_count(count, list_len(items))
    return tuple_from_list(items)


@outline
def wrong_count(expected: Small, got: Small) -> NoReturn:
    if got < 0:
        value_error(f"too many values to unpack (expected {expected})")
    value_error(f"{'too many' if got > expected else 'not enough'} values to unpack (expected {expected}, got {got})")


def unpack_starred(iterable: Any, before: Small, after: Small) -> Any:
    check_unpackable(iterable)
    items = list(iterable)
    end = len(items) - after
    if end < before:
        value_error(f"not enough values to unpack (expected at least {before + after}, got {len(items)})")
    return tuple_from_list(items[:before]), items[before:end], tuple_from_list(items[end:])
