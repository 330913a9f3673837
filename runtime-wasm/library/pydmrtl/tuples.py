"""`tuple`. Short tuples of known length are unrolled, so that each item keeps its own type."""

from typing import Any

from .errors import unwrap, value_error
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
    is_constant,
    is_instance,
    is_small,
    list_append,
    object_new,
    tuple_get,
    tuple_len,
)
from .iteration import BuiltinIterator
from .iterators import count_in_iterable
from .lists import extend_list, repeat_list
from .markers import Small, builtin, inline, keyed
from .operators import hash_of, same_or_equal
from .primitives.containers import (
    hash_finish,
    hash_finish_small,
    hash_pair,
    hash_pair_small,
    hash_plain_tuple,
    hash_start,
    hash_step,
    list_extend_tuple,
    tuple_concat,
    tuple_from_list,
    tuple_slice,
)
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
    index_out_of_range,
    is_index,
    is_optimized,
    join_reprs,
    leave_repr,
    position_in,
    repeat_times,
    subscript_index,
)
from .slices import fit_slice_bound, slice_begin, slice_end, slice_stride
from .strings import to_repr

LONGEST_UNROLLED_TUPLE = 8


@builtin("tuple")
class Tuple:
    _value: tuple[Any, ...]

    _leaves_keywords = "__new__"

    @inline
    def __new__(cls, iterable: Any = UNBOUND, /) -> Any:
        return container_of_class(cls, tuple, () if iterable is UNBOUND else to_tuple(iterable))

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @inline
    def __len__(self) -> int:
        return tuple_len(as_tuple(self))

    @inline
    @keyed("index")
    def __getitem__(self, index: Any, /) -> Any:
        items = as_tuple(self)
        length = tuple_len(items)
        if has_type(index, int):
            # `position_in` is written out here, so that a constant index stays one.
            if in_bounds(index, length):
                return tuple_get(items, index)
            if is_small(index) and int_lt(index, 0):
                wrapped = int_add(index, length)
                if in_bounds(wrapped, length):
                    return tuple_get(items, wrapped)
            index_out_of_range(index, "tuple index out of range")
        if has_type(index, slice):
            return get_tuple_slice(items, index._slice_start, index._slice_stop, index._slice_step)
        return tuple_get(items, position_in(subscript_index(index, "tuple"), length, "tuple index out of range"))

    @inline
    def __contains__(self, value: Any, /) -> bool:
        items = as_tuple(self)
        length = tuple_len(items)
        if is_constant(length) and int_le(length, LONGEST_UNROLLED_TUPLE):
            return tuple_holds_from(items, value, 0)
        return int_le(0, search_tuple(items, value, 0, length))

    @inline
    def __iter__(self) -> Any:
        return object_new(TupleIterator, as_tuple(self), 0)

    def __add__(self, other: Any, /) -> Any:
        items = as_tuple(self)
        if not is_instance(other, tuple):
            return NotImplemented
        return tuple_concat(items, as_tuple(other))

    def __mul__(self, count: Any, /) -> Any:
        items = as_tuple(self)
        if not is_index(count):
            return NotImplemented
        times = repeat_times(count)
        if int_eq(times, 1):
            return items
        repeated: list[Any] = []
        list_extend_tuple(repeated, items)
        repeat_list(repeated, times)
        return tuple_from_list(repeated)

    __rmul__ = __mul__

    def __eq__(self, other: Any, /) -> Any:
        return compare_tuples(as_tuple(self), other, COMPARE_EQ)

    def __ne__(self, other: Any, /) -> Any:
        return compare_tuples(as_tuple(self), other, COMPARE_NE)

    def __lt__(self, other: Any, /) -> Any:
        return compare_tuples(as_tuple(self), other, COMPARE_LT)

    def __le__(self, other: Any, /) -> Any:
        return compare_tuples(as_tuple(self), other, COMPARE_LE)

    def __gt__(self, other: Any, /) -> Any:
        return compare_tuples(as_tuple(self), other, COMPARE_GT)

    def __ge__(self, other: Any, /) -> Any:
        return compare_tuples(as_tuple(self), other, COMPARE_GE)

    def __hash__(self) -> int:
        items = as_tuple(self)
        length = tuple_len(items)
        if is_constant(length) and int_le(length, LONGEST_UNROLLED_TUPLE):
            if int_eq(length, 2):
                return hash_pair(hash_of(tuple_get(items, 0)), hash_of(tuple_get(items, 1)))
            return hash_finish(hash_tuple_from(items, hash_start(), 0), length)
        return hash_any_tuple(items, True)

    def __repr__(self) -> str:
        items = as_tuple(self)
        length = tuple_len(items)
        if int_eq(length, 0):
            return "()"
        if not enter_repr(items):
            return "(...)"
        try:
            if is_constant(length) and int_le(length, LONGEST_UNROLLED_TUPLE):
                inside = join_tuple_reprs_from(items, 0)
            else:
                inside = join_reprs(items)
        finally:
            leave_repr()
        return f"({inside},)" if int_eq(length, 1) else f"({inside})"

    def __getnewargs__(self) -> Any:
        return (as_tuple(self),)

    def index(self, value: Any, start: Any = 0, stop: Any = BEYOND_ANY_LENGTH, /) -> int:
        items = as_tuple(self)
        length = tuple_len(items)
        position = search_tuple(items, value, index_bound(start, length), index_bound(stop, length))
        if int_lt(position, 0):
            value_error("tuple.index(x): x not in tuple")
        return position

    def count(self, value: Any, /) -> int:
        return count_in_iterable(as_tuple(self), value)


@builtin("tuple_iterator", public=False, final=True)
class TupleIterator(BuiltinIterator):
    _walked: tuple[Any, ...]
    _cursor: Small

    @inline
    def _advance(self) -> Any:
        items = self._walked
        index = self._cursor
        if in_bounds(index, tuple_len(items)):
            self._cursor = int_add(index, 1)
            return tuple_get(items, index)
        return UNBOUND

    def __length_hint__(self) -> int:
        return int_sub(tuple_len(self._walked), self._cursor)

    def __reduce__(self) -> Any:
        return iter, (self._walked[self._cursor :],)


@inline
def as_tuple(value: Any) -> Any:
    if has_type(value, tuple):
        return value
    return unwrap(value, tuple)


def to_tuple(iterable: Any) -> Any:
    if has_type(iterable, tuple):
        return iterable
    if has_type(iterable, list):
        return tuple_from_list(iterable)
    items: list[Any] = []
    extend_list(items, iterable)
    return tuple_from_list(items)


def get_tuple_slice(items: tuple[Any, ...], start: Any, stop: Any, step: Any) -> tuple[Any, ...]:
    length = tuple_len(items)
    stride = slice_stride(step)
    index = fit_slice_bound(slice_begin(start, stride), length, stride)
    end = fit_slice_bound(slice_end(stop, stride), length, stride)
    if int_eq(stride, 1):
        if int_eq(int_sub(end, index), length):
            return items
        return tuple_slice(items, index, end if int_lt(index, end) else index)
    picked: list[Any] = []
    while int_lt(end, index) if int_lt(stride, 0) else int_lt(index, end):
        list_append(picked, tuple_get(items, index))
        index = int_add(index, stride)
    return tuple_from_list(picked)


def search_tuple(items: tuple[Any, ...], value: Any, index: Small, stop: Small) -> Small:
    while int_lt(index, stop) and in_bounds(index, tuple_len(items)):
        if same_or_equal(tuple_get(items, index), value):
            return index
        index = int_add(index, 1)
    return -1


@keyed("index")
def tuple_holds_from(items: tuple[Any, ...], value: Any, index: Small) -> bool:
    if not int_lt(index, tuple_len(items)):
        return False
    return same_or_equal(tuple_get(items, index), value) or tuple_holds_from(items, value, int_add(index, 1))


def hash_any_tuple(items: tuple[Any, ...], wants_all_bits: bool) -> int:
    if is_optimized():
        plain = hash_plain_tuple(items, wants_all_bits)
        if plain is not UNBOUND:
            return plain
    state = hash_start()
    index = 0
    while int_lt(index, tuple_len(items)):
        state = hash_step(state, hash_of(tuple_get(items, index)))
        index = int_add(index, 1)
    return hash_finish(state, index)


@inline
def hash_tuple_key(items: tuple[Any, ...]) -> int:
    """The hash, or as much of it as a dict keeps."""
    length = tuple_len(items)
    if not is_constant(length) or int_lt(LONGEST_UNROLLED_TUPLE, length):
        return hash_any_tuple(items, False)
    if int_eq(length, 2):
        return hash_pair_small(hash_of(tuple_get(items, 0)), hash_of(tuple_get(items, 1)))
    return hash_finish_small(hash_tuple_from(items, hash_start(), 0), length)


@keyed("index")
def hash_tuple_from(items: tuple[Any, ...], state: float, index: Small) -> float:
    if not int_lt(index, tuple_len(items)):
        return state
    return hash_tuple_from(items, hash_step(state, hash_of(tuple_get(items, index))), int_add(index, 1))


@keyed("index")
def join_tuple_reprs_from(items: tuple[Any, ...], index: Small) -> str:
    text = to_repr(tuple_get(items, index))
    following = int_add(index, 1)
    if not int_lt(following, tuple_len(items)):
        return text
    return f"{text}, {join_tuple_reprs_from(items, following)}"


@keyed("op")
def compare_tuples(left: tuple[Any, ...], other: Any, op: Small) -> Any:
    if not is_instance(other, tuple):
        return NotImplemented
    right = as_tuple(other)
    length = tuple_len(left)
    if is_constant(length) and int_le(length, LONGEST_UNROLLED_TUPLE):
        return compare_tuples_from(left, right, op, 0)
    index = 0
    while int_lt(index, length) and int_lt(index, tuple_len(right)):
        first = tuple_get(left, index)
        second = tuple_get(right, index)
        if not same_or_equal(first, second):
            return compare_unequal(first, second, op)
        index = int_add(index, 1)
    return compare_by(length, tuple_len(right), op)


@keyed("op", "index")
def compare_tuples_from(left: tuple[Any, ...], right: tuple[Any, ...], op: Small, index: Small) -> Any:
    if int_lt(index, tuple_len(left)) and int_lt(index, tuple_len(right)):
        first = tuple_get(left, index)
        second = tuple_get(right, index)
        if same_or_equal(first, second):
            return compare_tuples_from(left, right, op, int_add(index, 1))
        return compare_unequal(first, second, op)
    return compare_by(tuple_len(left), tuple_len(right), op)
