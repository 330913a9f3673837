"""`list`. Any callback may change a list, so its length is read again after each one."""

from typing import Any

from .errors import index_error, type_error, unwrap, value_error
from .generics import generic_alias
from .intrinsics import (
    UNBOUND,
    has_type,
    in_bounds,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_sub,
    is_instance,
    list_append,
    list_get,
    list_len,
    list_set,
    list_truncate,
    object_new,
)
from .ints import to_small
from .iteration import BuiltinIterator
from .iterators import count_in_iterable, is_iterable
from .markers import Small, builtin, fresh, inline, keyed
from .operators import object_as_bool, same_or_equal
from .primitives.containers import list_extend, list_extend_tuple, list_gather, list_move, list_repeat
from .sequences import (
    BEYOND_ANY_LENGTH,
    COMPARE_EQ,
    COMPARE_GE,
    COMPARE_GT,
    COMPARE_LE,
    COMPARE_LT,
    COMPARE_NE,
    compare_by,
    compare_unequal,
    container_of_class,
    enter_repr,
    index_bound,
    is_index,
    is_optimized,
    join_reprs,
    leave_repr,
    position_in,
    repeat_times,
    subscript_index,
    to_ssize,
)
from .slices import count_steps, fit_slice_bound, slice_begin, slice_end, slice_stride
from .sorting import sort_shared_list


@builtin("list")
class List:
    _value: list[Any]

    _leaves_keywords = "__init__"
    __hash__ = None  # type: ignore[assignment]

    @inline
    @fresh
    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return container_of_class(cls, list, [])

    @inline
    def __init__(self, iterable: Any = UNBOUND, /) -> None:
        items = as_list(self)
        list_truncate(items, 0)
        if iterable is not UNBOUND:
            extend_list(items, items if iterable is self else iterable)

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @inline
    def __len__(self) -> int:
        return list_len(as_list(self))

    @inline
    def __getitem__(self, index: Any, /) -> Any:
        items = as_list(self)
        if has_type(index, int):
            return list_get(items, position_in(index, list_len(items), "list index out of range"))
        if has_type(index, slice):
            return get_list_slice(items, index._slice_start, index._slice_stop, index._slice_step)
        number = subscript_index(index, "list")
        return list_get(items, position_in(number, list_len(items), "list index out of range"))

    @inline
    def __setitem__(self, index: Any, value: Any, /) -> None:
        items = as_list(self)
        if has_type(index, int):
            list_set(items, position_in(index, list_len(items), "list assignment index out of range"), value)
        elif has_type(index, slice):
            set_list_slice(items, index._slice_start, index._slice_stop, index._slice_step, value)
        else:
            number = subscript_index(index, "list")
            list_set(items, position_in(number, list_len(items), "list assignment index out of range"), value)

    def __delitem__(self, index: Any, /) -> None:
        items = as_list(self)
        if has_type(index, slice):
            delete_list_slice(items, index)
        else:
            number = index if has_type(index, int) else subscript_index(index, "list")
            remove_list_items(items, position_in(number, list_len(items), "list assignment index out of range"), 1)

    def __contains__(self, value: Any, /) -> bool:
        return int_le(0, search_list(as_list(self), value, 0, BEYOND_ANY_LENGTH))

    @inline
    def __iter__(self) -> Any:
        return object_new(ListIterator, as_list(self), 0)

    @inline
    def __reversed__(self) -> Any:
        items = as_list(self)
        return object_new(ListReverseIterator, items, int_sub(list_len(items), 1))

    def __add__(self, other: Any, /) -> Any:
        items = as_list(self)
        if not is_instance(other, list):
            return NotImplemented
        result = copy_list(items)
        extend_list(result, as_list(other))
        return result

    def __iadd__(self, other: Any, /) -> Any:
        items = as_list(self)
        extend_list(items, items if other is self else other)
        return self

    def __mul__(self, count: Any, /) -> Any:
        items = as_list(self)
        if not is_index(count):
            return NotImplemented
        times = repeat_times(count)
        result = copy_list(items)
        repeat_list(result, times)
        return result

    __rmul__ = __mul__

    def __imul__(self, count: Any, /) -> Any:
        items = as_list(self)
        if not is_index(count):
            return NotImplemented
        repeat_list(items, repeat_times(count))
        return self

    def __eq__(self, other: Any, /) -> Any:
        return compare_lists(as_list(self), other, COMPARE_EQ)

    def __ne__(self, other: Any, /) -> Any:
        return compare_lists(as_list(self), other, COMPARE_NE)

    def __lt__(self, other: Any, /) -> Any:
        return compare_lists(as_list(self), other, COMPARE_LT)

    def __le__(self, other: Any, /) -> Any:
        return compare_lists(as_list(self), other, COMPARE_LE)

    def __gt__(self, other: Any, /) -> Any:
        return compare_lists(as_list(self), other, COMPARE_GT)

    def __ge__(self, other: Any, /) -> Any:
        return compare_lists(as_list(self), other, COMPARE_GE)

    def __repr__(self) -> str:
        items = as_list(self)
        if not enter_repr(items):
            return "[...]"
        try:
            return f"[{join_reprs(items)}]"
        finally:
            leave_repr()

    @inline
    def append(self, value: Any, /) -> None:
        list_append(as_list(self), value)

    def extend(self, iterable: Any, /) -> None:
        items = as_list(self)
        extend_list(items, items if iterable is self else iterable)

    def insert(self, index: Any, value: Any, /) -> None:
        items = as_list(self)
        number = to_ssize(index)
        length = list_len(items)
        position = fit_slice_bound(number, length, 1)
        list_append(items, value)
        list_move(items, int_add(position, 1), position, int_sub(length, position))
        list_set(items, position, value)

    @inline
    def pop(self, index: Any = UNBOUND, /) -> Any:
        items = as_list(self)
        if index is not UNBOUND:
            return pop_list_at(items, to_ssize(index))
        last = int_sub(list_len(items), 1)
        if int_lt(last, 0):
            index_error("pop from empty list")
        item = list_get(items, last)
        list_truncate(items, last)
        return item

    def remove(self, value: Any, /) -> None:
        items = as_list(self)
        position = search_list(items, value, 0, BEYOND_ANY_LENGTH)
        if int_lt(position, 0):
            value_error("list.remove(x): x not in list")
        if int_lt(position, list_len(items)):
            remove_list_items(items, position, 1)

    def clear(self) -> None:
        list_truncate(as_list(self), 0)

    def copy(self) -> list[Any]:
        return copy_list(as_list(self))

    def index(self, value: Any, start: Any = 0, stop: Any = BEYOND_ANY_LENGTH, /) -> int:
        items = as_list(self)
        position = search_list(items, value, index_bound(start, list_len(items)), index_bound(stop, list_len(items)))
        if int_lt(position, 0):
            value_error("list.index(x): x not in list")
        return position

    def count(self, value: Any, /) -> int:
        return count_in_iterable(as_list(self), value)

    def reverse(self) -> None:
        items = as_list(self)
        reverse_list(items, 0, list_len(items))

    def sort(self, /, *, key: Any = None, reverse: Any = False) -> None:
        sort_shared_list(as_list(self), key, object_as_bool(reverse))


@builtin("list_iterator", public=False, final=True)
class ListIterator(BuiltinIterator):
    _walked: list[Any]
    _cursor: Small

    @inline
    def _advance(self) -> Any:
        items = self._walked
        index = self._cursor
        if in_bounds(index, list_len(items)):
            self._cursor = int_add(index, 1)
            return list_get(items, index)
        # It stays exhausted even if the list grows.
        self._cursor = BEYOND_ANY_LENGTH
        return UNBOUND

    def __length_hint__(self) -> int:
        return count_steps(self._cursor, list_len(self._walked), 1)

    def __reduce__(self) -> Any:
        if int_lt(self._cursor, BEYOND_ANY_LENGTH):
            return iter, (self._walked,), self._cursor
        return iter, ([],)

    def __setstate__(self, index: Any, /) -> None:
        self._cursor = to_small(min(max(index, 0), list_len(self._walked)))


@builtin("list_reverseiterator", public=False, final=True)
class ListReverseIterator(BuiltinIterator):
    _walked: list[Any]
    _cursor: Small

    @inline
    def _advance(self) -> Any:
        items = self._walked
        index = self._cursor
        if in_bounds(index, list_len(items)):
            self._cursor = int_sub(index, 1)
            return list_get(items, index)
        self._cursor = -1
        return UNBOUND

    def __length_hint__(self) -> int:
        return int_add(self._cursor, 1) if int_lt(self._cursor, list_len(self._walked)) else 0

    def __reduce__(self) -> Any:
        return reversed, (self._walked,), self._cursor

    def __setstate__(self, index: Any, /) -> None:
        self._cursor = to_small(min(max(index, -1), list_len(self._walked) - 1))


@inline
def as_list(value: Any) -> Any:
    if has_type(value, list):
        return value
    return unwrap(value, list)


def extend_list(items: list[Any], iterable: Any) -> None:
    if has_type(iterable, list):
        list_extend(items, iterable, 0, list_len(iterable))
    elif has_type(iterable, tuple):
        list_extend_tuple(items, iterable)
    else:
        for item in iterable:
            list_append(items, item)


@inline
def copy_list(items: list[Any]) -> list[Any]:
    result: list[Any] = []
    list_extend(result, items, 0, list_len(items))
    return result


def repeat_list(items: list[Any], times: Small) -> None:
    if int_eq(times, 0) or int_eq(list_len(items), 0):
        list_truncate(items, 0)
    else:
        list_repeat(items, times)


def reverse_list(items: list[Any], start: Small, stop: Small) -> None:
    last = int_sub(stop, 1)
    while int_lt(start, last):
        item = list_get(items, start)
        list_set(items, start, list_get(items, last))
        list_set(items, last, item)
        start = int_add(start, 1)
        last = int_sub(last, 1)


def search_list(items: list[Any], value: Any, index: Small, stop: Small) -> Small:
    while int_lt(index, stop) and in_bounds(index, list_len(items)):
        if same_or_equal(list_get(items, index), value):
            return index
        index = int_add(index, 1)
    return -1


def remove_list_items(items: list[Any], start: Small, count: Small) -> None:
    length = int_sub(list_len(items), count)
    list_move(items, start, int_add(start, count), int_sub(length, start))
    list_truncate(items, length)


def pop_list_at(items: list[Any], index: Small) -> Any:
    if int_eq(list_len(items), 0):
        index_error("pop from empty list")
    position = position_in(index, list_len(items), "pop index out of range")
    item = list_get(items, position)
    remove_list_items(items, position, 1)
    return item


@keyed("op")
def compare_lists(left: list[Any], other: Any, op: Small) -> Any:
    if not is_instance(other, list):
        return NotImplemented
    right = as_list(other)
    if int_le(op, COMPARE_NE) and not int_eq(list_len(left), list_len(right)):
        return int_eq(op, COMPARE_NE)
    index = 0
    while int_lt(index, list_len(left)) and int_lt(index, list_len(right)):
        if not same_or_equal(list_get(left, index), list_get(right, index)):
            break
        index = int_add(index, 1)
    if int_lt(index, list_len(left)) and int_lt(index, list_len(right)):
        return compare_unequal(list_get(left, index), list_get(right, index), op)
    return compare_by(list_len(left), list_len(right), op)


def get_list_slice(items: list[Any], start: Any, stop: Any, step: Any) -> list[Any]:
    """Takes the parts of the slice, so that the caller need not allocate it."""
    stride = slice_stride(step)
    begin = slice_begin(start, stride)
    end = slice_end(stop, stride)
    index = fit_slice_bound(begin, list_len(items), stride)
    end = fit_slice_bound(end, list_len(items), stride)
    result: list[Any] = []
    if int_eq(stride, 1):
        if int_lt(index, end):
            list_extend(result, items, index, end)
        return result
    if is_optimized():
        list_gather(result, items, index, stride, count_steps(index, end, stride))
        return result
    while int_lt(end, index) if int_lt(stride, 0) else int_lt(index, end):
        list_append(result, list_get(items, index))
        index = int_add(index, stride)
    return result


def set_list_slice(items: list[Any], start: Any, stop: Any, step: Any, iterable: Any) -> None:
    stride = slice_stride(step)
    begin = slice_begin(start, stride)
    end = slice_end(stop, stride)
    source = assigned_items(items, iterable)
    index = fit_slice_bound(begin, list_len(items), stride)
    count = count_steps(index, fit_slice_bound(end, list_len(items), stride), stride)
    size = list_len(source)
    if int_eq(stride, 1):
        if int_lt(size, count):
            remove_list_items(items, index, int_sub(count, size))
        elif int_lt(count, size):
            after = int_add(index, count)
            tail = int_sub(list_len(items), after)
            list_extend(items, source, count, size)
            list_move(items, int_add(index, size), after, tail)
    elif not int_eq(size, count):
        value_error(f"attempt to assign sequence of size {size} to extended slice of size {count}")
    taken = 0
    while int_lt(taken, size):
        list_set(items, index, list_get(source, taken))
        index = int_add(index, stride)
        taken = int_add(taken, 1)


def assigned_items(items: list[Any], iterable: Any) -> Any:
    """The right side of a slice assignment to `items`, as another list."""
    if has_type(iterable, list):
        return copy_list(iterable) if iterable is items else iterable
    if not is_iterable(iterable):
        type_error("must assign iterable to extended slice")
    source: list[Any] = []
    extend_list(source, iterable)
    return source


def delete_list_slice(items: list[Any], key: Any) -> None:
    stride = slice_stride(key._slice_step)
    begin = slice_begin(key._slice_start, stride)
    end = slice_end(key._slice_stop, stride)
    length = list_len(items)
    doomed = fit_slice_bound(begin, length, stride)
    count = count_steps(doomed, fit_slice_bound(end, length, stride), stride)
    if int_eq(count, 0):
        return
    if int_eq(stride, 1):
        remove_list_items(items, doomed, count)
        return
    if stride < 0:
        doomed += stride * (count - 1)
        stride = -stride
    for removed in range(1, count + 1):
        kept = doomed + 1
        doomed = length if removed == count else doomed + stride
        list_move(items, kept - removed, kept, doomed - kept)
    list_truncate(items, length - count)
