"""`slice`, and the arithmetic of slicing."""

from typing import Any

from .errors import type_error, value_error
from .intrinsics import UNBOUND, has_type, int_add, int_eq, int_floordiv, int_le, int_lt, int_sub, object_new
from .ints import to_index
from .markers import Small, builtin, getter, inline, keyed
from .operators import hash_of
from .primitives.containers import hash_finish, hash_start, hash_step
from .sequences import (
    BEFORE_ANY_START,
    BEYOND_ANY_LENGTH,
    COMPARE_EQ,
    COMPARE_GE,
    COMPARE_GT,
    COMPARE_LE,
    COMPARE_LT,
    COMPARE_NE,
    is_index,
    saturate_index,
)
from .strings import to_repr
from .tuples import compare_tuples

SLICE_HASH_LENGTH = 2870177450013471926
"""A slice hashes as a tuple does, less the term for the length. This length makes that term zero."""


@builtin("slice", final=True)
class Slice:
    _slice_start: Any
    _slice_stop: Any
    _slice_step: Any

    @inline
    def __new__(cls, first: Any = UNBOUND, stop: Any = UNBOUND, step: Any = None, /) -> Any:
        if first is UNBOUND:
            type_error("slice expected at least 1 argument, got 0")
        if stop is UNBOUND:
            return make_slice(None, first, None)
        return make_slice(first, stop, step)

    @getter
    def start(self) -> Any:
        return self._slice_start

    @getter
    def stop(self) -> Any:
        return self._slice_stop

    @getter
    def step(self) -> Any:
        return self._slice_step

    def indices(self, length: Any, /) -> tuple[int, int, int]:
        size = to_index(length)
        if int_lt(size, 0):
            value_error("length should not be negative")
        return exact_slice_indices(self, size)

    def __repr__(self) -> str:
        return f"slice({to_repr(self._slice_start)}, {to_repr(self._slice_stop)}, {to_repr(self._slice_step)})"

    def __hash__(self) -> int:
        state = hash_step(hash_start(), hash_of(self._slice_start))
        state = hash_step(state, hash_of(self._slice_stop))
        return hash_finish(hash_step(state, hash_of(self._slice_step)), SLICE_HASH_LENGTH)

    def __reduce__(self) -> Any:
        return slice, slice_parts(self)

    def __eq__(self, other: Any, /) -> Any:
        return compare_slices(self, other, COMPARE_EQ)

    def __ne__(self, other: Any, /) -> Any:
        return compare_slices(self, other, COMPARE_NE)

    def __lt__(self, other: Any, /) -> Any:
        return compare_slices(self, other, COMPARE_LT)

    def __le__(self, other: Any, /) -> Any:
        return compare_slices(self, other, COMPARE_LE)

    def __gt__(self, other: Any, /) -> Any:
        return compare_slices(self, other, COMPARE_GT)

    def __ge__(self, other: Any, /) -> Any:
        return compare_slices(self, other, COMPARE_GE)


@inline
def make_slice(start: Any, stop: Any, step: Any) -> Any:
    return object_new(Slice, start, stop, step)


@inline
def slice_parts(key: Any) -> tuple[Any, Any, Any]:
    return key._slice_start, key._slice_stop, key._slice_step


@keyed("op")
def compare_slices(left: Any, right: Any, op: Small) -> Any:
    if not has_type(right, slice):
        return NotImplemented
    return compare_tuples(slice_parts(left), slice_parts(right), op)


def exact_slice_part(value: Any) -> int:
    if not is_index(value):
        type_error("slice indices must be integers or None or have an __index__ method")
    return to_index(value)


@inline
def small_slice_part(value: Any, default: Small) -> Small:
    if value is None:
        return default
    if has_type(value, int):
        return saturate_index(value)
    return saturate_index(exact_slice_part(value))


@inline
def slice_stride(step: Any) -> Small:
    if step is None:
        return 1
    stride = small_slice_part(step, 1)
    if int_eq(stride, 0):
        value_error("slice step cannot be zero")
    return stride


@inline
def slice_begin(start: Any, stride: Small) -> Small:
    return small_slice_part(start, BEYOND_ANY_LENGTH if int_lt(stride, 0) else 0)


@inline
def slice_end(stop: Any, stride: Small) -> Small:
    return small_slice_part(stop, BEFORE_ANY_START if int_lt(stride, 0) else BEYOND_ANY_LENGTH)


@inline
def fit_slice_bound(bound: int, length: int, stride: int) -> int:
    if int_lt(bound, 0):
        wrapped = int_add(bound, length)
        if int_le(0, wrapped):
            return wrapped
        return -1 if int_lt(stride, 0) else 0
    if int_lt(bound, length):
        return bound
    return int_sub(length, 1) if int_lt(stride, 0) else length


@inline
def count_steps(start: int, stop: int, step: int) -> int:
    """`len(range(start, stop, step))`"""
    if int_eq(step, 1):
        return int_sub(stop, start) if int_lt(start, stop) else 0
    if int_eq(step, -1):
        return int_sub(start, stop) if int_lt(stop, start) else 0
    return count_strides(start, stop, step)


def count_strides(start: int, stop: int, step: int) -> int:
    count = int_sub(0, int_floordiv(int_sub(start, stop), step))
    return count if int_lt(0, count) else 0


@inline
def slice_bounds(key: Any, length: Small) -> tuple[Small, Small, Small, Small]:
    """The start, stop, step and item count in a sequence whose length no `__index__` method can change."""
    step = slice_stride(key._slice_step)
    start = fit_slice_bound(slice_begin(key._slice_start, step), length, step)
    stop = fit_slice_bound(slice_end(key._slice_stop, step), length, step)
    return start, stop, step, count_steps(start, stop, step)


def exact_slice_indices(key: Any, length: int) -> tuple[int, int, int]:
    """`key.indices(length)`, for numbers of any size."""
    start, stop, step = slice_parts(key)
    stride = 1 if step is None else exact_slice_part(step)
    if int_eq(stride, 0):
        value_error("slice step cannot be zero")
    before = int_sub(-1, length)
    backward = int_lt(stride, 0)
    begin = (length if backward else before) if start is None else exact_slice_part(start)
    end = (before if backward else length) if stop is None else exact_slice_part(stop)
    return fit_slice_bound(begin, length, stride), fit_slice_bound(end, length, stride), stride


@inline
def clamp_index(index: Any, length: Small, default: Small) -> Small:
    """A `start` or `end` argument as a position from 0 to `length`; `default` if it is `None` or absent."""
    if index is None or index is UNBOUND:
        return default
    return fit_slice_bound(small_slice_part(index, 0), length, 1)
