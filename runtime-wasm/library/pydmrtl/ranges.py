"""`range`. Its length is computed on demand, so that a loop over one needs no division."""

from typing import Any

from .errors import index_error, overflow_error, type_error, type_name, value_error
from .intrinsics import (
    UNBOUND,
    bool_to_int,
    has_type,
    int_add,
    int_eq,
    int_floordiv,
    int_le,
    int_lt,
    int_mod,
    int_mul,
    int_sub,
    object_new,
)
from .ints import as_int, to_index
from .iteration import BuiltinIterator
from .iterators import count_in_iterable, search_iterable
from .markers import builtin, getter, inline
from .number_text import int_decimal
from .operators import hash_of
from .sequences import fits_ssize, is_index
from .slices import count_steps, exact_slice_indices


@builtin("range", final=True)
class Range:
    _range_start: int
    _range_stop: int
    _range_step: int

    @inline
    def __new__(cls, first: Any = UNBOUND, second: Any = UNBOUND, step: Any = UNBOUND, /) -> Any:
        if first is UNBOUND:
            type_error("range expected at least 1 argument, got 0")
        if second is UNBOUND:
            return object_new(Range, 0, to_index(first), 1)
        start = to_index(first)
        stop = to_index(second)
        if step is UNBOUND:
            return object_new(Range, start, stop, 1)
        stride = to_index(step)
        if int_eq(stride, 0):
            value_error("range() arg 3 must not be zero")
        return object_new(Range, start, stop, stride)

    @getter
    def start(self) -> int:
        return self._range_start

    @getter
    def stop(self) -> int:
        return self._range_stop

    @getter
    def step(self) -> int:
        return self._range_step

    @inline
    def __iter__(self) -> Any:
        return object_new(RangeIterator, self._range_start, self._range_stop, self._range_step)

    @inline
    def __reversed__(self) -> Any:
        step = self._range_step
        last = int_sub(self._range_stop, 1) if int_eq(step, 1) else range_at(self, int_sub(range_length(self), 1))
        return object_new(RangeIterator, last, int_sub(self._range_start, step), int_sub(0, step))

    def __len__(self) -> int:
        length = range_length(self)
        if not fits_ssize(length):
            overflow_error("Python int too large to convert to C ssize_t")
        return length

    def __bool__(self) -> bool:
        return int_lt(0, range_length(self))

    def __getitem__(self, index: Any, /) -> Any:
        length = range_length(self)
        if has_type(index, slice):
            start, stop, step = exact_slice_indices(index, length)
            return object_new(Range, range_at(self, start), range_at(self, stop), int_mul(self._range_step, step))
        if not is_index(index):
            type_error(f"range indices must be integers or slices, not {type_name(index)}")
        position = to_index(index)
        if int_lt(position, 0):
            position = int_add(position, length)
        if int_lt(position, 0) or int_le(length, position):
            index_error("range object index out of range")
        return range_at(self, position)

    @inline
    def __contains__(self, value: Any, /) -> bool:
        if has_type(value, int) or has_type(value, bool):
            return range_holds(self, as_int(value))
        return int_le(0, search_iterable(self, value))

    def count(self, value: Any, /) -> int:
        if has_type(value, int) or has_type(value, bool):
            return bool_to_int(range_holds(self, as_int(value)))
        return count_in_iterable(self, value)

    def index(self, value: Any, /) -> int:
        if has_type(value, int) or has_type(value, bool):
            number = as_int(value)
            if not range_holds(self, number):
                value_error("range.index(x): x not in range")
            return int_floordiv(int_sub(number, self._range_start), self._range_step)
        position = search_iterable(self, value)
        if int_lt(position, 0):
            value_error("sequence.index(x): x not in sequence")
        return position

    def __eq__(self, other: Any, /) -> Any:
        if not has_type(other, range):
            return NotImplemented
        return range_essence(self) == range_essence(other)

    def __ne__(self, other: Any, /) -> Any:
        if not has_type(other, range):
            return NotImplemented
        return range_essence(self) != range_essence(other)

    def __hash__(self) -> int:
        return hash_of(range_essence(self))

    def __repr__(self) -> str:
        bounds = f"{int_decimal(self._range_start)}, {int_decimal(self._range_stop)}"
        if int_eq(self._range_step, 1):
            return f"range({bounds})"
        return f"range({bounds}, {int_decimal(self._range_step)})"

    def __reduce__(self) -> Any:
        return range, (self._range_start, self._range_stop, self._range_step)


@builtin("range_iterator", public=False, final=True)
class RangeIterator(BuiltinIterator):
    _upcoming: int
    _boundary: int
    _increment: int

    @inline
    def _advance(self) -> Any:
        current = self._upcoming
        step = self._increment
        if int_lt(0, step):
            if not int_lt(current, self._boundary):
                return UNBOUND
        elif not int_lt(self._boundary, current):
            return UNBOUND
        self._upcoming = int_add(current, step)
        return current

    def __length_hint__(self) -> int:
        return count_steps(self._upcoming, self._boundary, self._increment)

    def __reduce__(self) -> Any:
        return iter, (range(self._upcoming, self._boundary, self._increment),)


@inline
def range_length(numbers: Any) -> int:
    return count_steps(numbers._range_start, numbers._range_stop, numbers._range_step)


@inline
def range_at(numbers: Any, position: int) -> int:
    return int_add(numbers._range_start, int_mul(position, numbers._range_step))


@inline
def range_holds(numbers: Any, number: int) -> bool:
    start = numbers._range_start
    step = numbers._range_step
    if int_lt(0, step):
        inside = int_le(start, number) and int_lt(number, numbers._range_stop)
    else:
        inside = int_le(number, start) and int_lt(numbers._range_stop, number)
    return inside and (int_eq(step, 1) or int_eq(int_mod(int_sub(number, start), step), 0))


def range_essence(numbers: Any) -> tuple[int, Any, Any]:
    """What equal ranges have in common."""
    length = range_length(numbers)
    start = numbers._range_start if int_lt(0, length) else None
    return length, start, numbers._range_step if int_lt(1, length) else None
