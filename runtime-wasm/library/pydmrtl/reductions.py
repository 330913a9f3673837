"""`sum`, `min`, `max`, `any`, `all` and `sorted`."""

from typing import Any

from .buffers import is_bytearray
from .errors import type_error, value_error
from .floats import as_float, int_to_float
from .intrinsics import (
    UNBOUND,
    bool_to_int,
    float_abs,
    float_add,
    float_eq,
    float_le,
    float_sub,
    has_type,
    int_add,
    int_eq,
    is_instance,
    tuple_len,
)
from .ints import as_int
from .iteration import get_iter, iter_next
from .lists import extend_list
from .markers import Small, builtin, fresh, inline, keyed
from .operators import object_as_bool
from .primitives.containers import tuple_concat
from .sequences import COMPARE_GT, COMPARE_LT, compare_by, fits_ssize
from .sorting import sort_private_list


@builtin("sum")
def builtin_sum(iterable: Any, /, start: Any = 0) -> Any:
    """Like CPython's, it adds ints, then floats, then anything, and never goes back a stage."""
    iterator = get_iter(iterable)
    if has_type(start, float):
        return sum_floats(iterator, start, True)
    if not has_type(start, int):
        refuse_text_sum(start)
        return sum_objects(iterator, start)
    total = start
    while True:
        item = iter_next(iterator)
        if item is UNBOUND:
            return total
        if has_type(item, int):
            total = int_add(total, item)
        elif has_type(item, bool):
            total = int_add(total, bool_to_int(item))
        else:
            mixed = total + item
            if has_type(mixed, float):
                # CPython does not compensate after an int that overflows a C long.
                return sum_floats(iterator, mixed, fits_ssize(total))
            return sum_objects(iterator, mixed)


def refuse_text_sum(start: Any) -> None:
    if is_instance(start, str):
        type_error("sum() can't sum strings [use ''.join(seq) instead]")
    if is_instance(start, bytes):
        type_error("sum() can't sum bytes [use b''.join(seq) instead]")
    if is_bytearray(start):
        type_error("sum() can't sum bytearray [use b''.join(seq) instead]")


@inline
def rounding_error(left: float, right: float) -> float:
    """What `left + right` loses, as in Neumaier's summation."""
    rounded = float_add(left, right)
    if float_le(float_abs(right), float_abs(left)):
        return float_add(float_sub(left, rounded), right)
    return float_add(float_sub(right, rounded), left)


@inline
def add_compensation(total: float, error: float) -> float:
    # A zero would lose the sign of -0.0, and an error that is not finite would turn an infinity into a NaN.
    if float_eq(error, 0.0) or not float_eq(float_sub(error, error), 0.0):
        return total
    return float_add(total, error)


@inline
def sum_floats(iterator: Any, total: float, compensated: bool) -> Any:
    error = 0.0
    while True:
        item = iter_next(iterator)
        if item is UNBOUND:
            return add_compensation(total, error)
        if has_type(item, float):
            term = item
        elif is_instance(item, int):
            term = int_to_float(as_int(item))
        else:
            return sum_objects(iterator, add_compensation(total, error) + item)
        if compensated:
            error = float_add(error, rounding_error(total, term))
        total = float_add(total, term)


def sum_objects(iterator: Any, start: Any) -> Any:
    total = sum_complex(iterator, start) if has_type(start, complex) else start
    while True:
        item = iter_next(iterator)
        if item is UNBOUND:
            return total
        total = total + item


def sum_complex(iterator: Any, start: Any) -> Any:
    """Adds items up to and including the first that is not a built-in number."""
    real = start.real
    imag = start.imag
    real_error = 0.0
    imag_error = 0.0
    while True:
        item = iter_next(iterator)
        if has_type(item, complex):
            term = item.real
            imag_error += rounding_error(imag, item.imag)
            imag += item.imag
        elif is_instance(item, int):
            term = int_to_float(as_int(item))
        elif is_instance(item, float):
            term = as_float(item)
        else:
            total = complex(add_compensation(real, real_error), add_compensation(imag, imag_error))
            return total if item is UNBOUND else total + item
        real_error += rounding_error(real, term)
        real += term


@builtin("min")
@inline
def builtin_min(
    first: Any = UNBOUND,
    second: Any = UNBOUND,
    third: Any = UNBOUND,
    /,
    *rest: Any,
    key: Any = None,
    default: Any = UNBOUND,
) -> Any:
    return pick_extreme(COMPARE_LT, first, second, third, rest, key, default)


@builtin("max")
@inline
def builtin_max(
    first: Any = UNBOUND,
    second: Any = UNBOUND,
    third: Any = UNBOUND,
    /,
    *rest: Any,
    key: Any = None,
    default: Any = UNBOUND,
) -> Any:
    return pick_extreme(COMPARE_GT, first, second, third, rest, key, default)


@inline
@keyed("op")
def pick_extreme(op: Small, first: Any, second: Any, third: Any, rest: tuple[Any, ...], key: Any, default: Any) -> Any:
    if first is UNBOUND:
        type_error(f"{extreme_name(op)} expected at least 1 argument, got 0")
    if second is UNBOUND:
        return extreme_item(op, first, key, default)
    if default is not UNBOUND:
        type_error(f"Cannot specify a default for {extreme_name(op)}() with multiple positional arguments")
    if key is not None:
        arguments = (first, second) if third is UNBOUND else tuple_concat((first, second, third), rest)
        return extreme_item(op, arguments, key, UNBOUND)
    best = second if compare_by(second, first, op) else first
    if third is not UNBOUND and compare_by(third, best, op):
        best = third
    if not int_eq(tuple_len(rest), 0):
        for item in rest:
            if compare_by(item, best, op):
                best = item
    return best


def extreme_name(op: Small) -> str:
    return "min" if int_eq(op, COMPARE_LT) else "max"


@keyed("op")
def extreme_item(op: Small, iterable: Any, key: Any, default: Any) -> Any:
    iterator = get_iter(iterable)
    best = iter_next(iterator)
    if best is UNBOUND:
        if default is UNBOUND:
            value_error(f"{extreme_name(op)}() iterable argument is empty")
        return default
    best_rank = best if key is None else key(best)
    while True:
        item = iter_next(iterator)
        if item is UNBOUND:
            return best
        rank = item if key is None else key(item)
        if compare_by(rank, best_rank, op):
            best = item
            best_rank = rank


@builtin("any")
def builtin_any(iterable: Any, /) -> bool:
    for item in iterable:
        if item:
            return True
    return False


@builtin("all")
def builtin_all(iterable: Any, /) -> bool:
    for item in iterable:
        if not item:
            return False
    return True


@builtin("sorted")
@fresh
def builtin_sorted(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> list[Any]:
    items: list[Any] = []
    extend_list(items, iterable)
    sort_private_list(items, key, object_as_bool(reverse))
    return items
