"""The operations on a number's digits and exponent, and on its neighbours."""

from typing import Any

from ._arithmetic import add, order
from ._rounding import (
    CEILING,
    FINITE,
    FLOOR,
    INFINITE,
    QUIET,
    adjusted,
    digit_count,
    fit,
    fit_number,
    has_nan,
    infinity,
    invalid,
    is_zero,
    largest,
    make,
    pass_nan,
    ten_to,
    with_sign,
)
from ._signals import CLAMPED, DIVISION_BY_ZERO, INEXACT, OVERFLOW, ROUNDED, SUBNORMAL, UNDERFLOW
from ._text import digits_of, value_of


def copy_sign(a: Any, b: Any, context: Any) -> Any:
    return with_sign(a, b._sign)


def same_quantum(a: Any, b: Any, context: Any) -> bool:
    return min(a._kind, QUIET) == min(b._kind, QUIET) and a._exponent == b._exponent


def is_subnormal(a: Any, context: Any) -> bool:
    return a._kind == FINITE and a._coefficient != 0 and adjusted(a) < context._emin


def is_normal(a: Any, context: Any) -> bool:
    return a._kind == FINITE and a._coefficient != 0 and adjusted(a) >= context._emin


def number_class(a: Any, context: Any) -> str:
    if a._kind >= QUIET:
        return "NaN" if a._kind == QUIET else "sNaN"
    name = "Infinity" if a._kind else "Zero" if is_zero(a) else "Normal" if is_normal(a, context) else "Subnormal"
    return ("-" if a._sign else "+") + name


def logb(a: Any, context: Any) -> Any:
    if a._kind:
        return infinity(0) if a._kind == INFINITE else pass_nan(a, a, context)
    if a._coefficient == 0:
        context._status |= DIVISION_BY_ZERO
        return infinity(1)
    return fit(1 if adjusted(a) < 0 else 0, abs(adjusted(a)), 0, context)


def _count(b: Any, most: int) -> int | None:
    if b._kind or b._exponent or b._coefficient > most:
        return None
    return -b._coefficient if b._sign else b._coefficient


def scaleb(a: Any, b: Any, context: Any) -> Any:
    if has_nan(a, b):
        return pass_nan(a, b, context)
    count = _count(b, 2 * (context._emax + context._precision))
    if count is None:
        return invalid(context)
    return infinity(a._sign) if a._kind else fit(a._sign, a._coefficient, a._exponent + count, context)


def _last_digits(coefficient: int, count: int) -> int:
    return coefficient % ten_to(count) if digit_count(coefficient) > count else coefficient


def _moved(a: Any, b: Any, context: Any, wraps: bool) -> Any:
    if has_nan(a, b):
        return pass_nan(a, b, context)
    precision = context._precision
    count = _count(b, precision)
    if count is None:
        return invalid(context)
    digits = _last_digits(a._coefficient, precision)
    if wraps:
        count %= precision
        digits = _last_digits(digits * ten_to(count), precision) + digits // ten_to(precision - count)
    else:
        digits = _last_digits(digits * ten_to(count), precision) if count >= 0 else digits // ten_to(-count)
    return make(a._sign, digits, a._exponent, a._kind)


def rotate(a: Any, b: Any, context: Any) -> Any:
    return _moved(a, b, context, True)


def shift(a: Any, b: Any, context: Any) -> Any:
    return _moved(a, b, context, False)


def _bits(a: Any) -> int:
    """-1 if the number is not a logical operand."""
    text = digits_of(a._coefficient)
    return -1 if a._kind or a._sign or a._exponent or text.strip("01") else int(text, 2)


def _logical(left: int, right: int, result: int, context: Any) -> Any:
    if left < 0 or right < 0:
        return invalid(context)
    return make(0, value_of(bin(result)[2:][-context._precision :]), 0)


def logical_and(a: Any, b: Any, context: Any) -> Any:
    return _logical(_bits(a), _bits(b), _bits(a) & _bits(b), context)


def logical_or(a: Any, b: Any, context: Any) -> Any:
    return _logical(_bits(a), _bits(b), _bits(a) | _bits(b), context)


def logical_xor(a: Any, b: Any, context: Any) -> Any:
    return _logical(_bits(a), _bits(b), _bits(a) ^ _bits(b), context)


def logical_invert(a: Any, context: Any) -> Any:
    return _logical(_bits(a), 0, _bits(a) ^ (1 << context._precision) - 1, context)


def _next(a: Any, sign: int, context: Any) -> Any:
    if a._kind >= QUIET:
        return pass_nan(a, a, context)
    if a._kind:
        return infinity(sign) if a._sign == sign else largest(a._sign, context)
    working = context._working(context._precision, FLOOR if sign else CEILING)
    working._clamps = context._clamps
    fitted = fit_number(a, working)
    if working._status & INEXACT:
        return fitted
    return add(a, make(sign, 1, context._emin - context._precision), working)


def next_plus(a: Any, context: Any) -> Any:
    return _next(a, 0, context)


def next_minus(a: Any, context: Any) -> Any:
    return _next(a, 1, context)


def next_toward(a: Any, b: Any, context: Any) -> Any:
    if has_nan(a, b):
        return pass_nan(a, b, context)
    if order(a, b) == 0:
        return with_sign(a, b._sign)
    result = _next(a, 1 if order(a, b) > 0 else 0, context)
    if result._kind:
        context._status |= OVERFLOW | INEXACT | ROUNDED
    elif adjusted(result) < context._emin:
        context._status |= UNDERFLOW | SUBNORMAL | INEXACT | ROUNDED | (0 if result._coefficient else CLAMPED)
    return result
