"""The basic operations of the General Decimal Arithmetic specification."""

from typing import Any

from ._rounding import (
    FINITE,
    FLOOR,
    INFINITE,
    QUIET,
    SIGNALING,
    ZERO_FIVE_UP,
    adjusted,
    at_exponent,
    digit_count,
    drop_digits,
    fit,
    fit_number,
    has_nan,
    infinity,
    invalid,
    is_zero,
    make,
    pass_nan,
    strip_zeros,
    ten_to,
)
from ._signals import CLAMPED, DIVISION_BY_ZERO, IMPOSSIBLE, INEXACT, ROUNDED, UNDEFINED


def _signed(number: Any, sign: int, context: Any) -> Any:
    if number._kind >= QUIET:
        return pass_nan(number, number, context)
    if number._kind == INFINITE:
        return infinity(sign)
    return fit(
        sign if number._coefficient or context._mode == FLOOR else 0, number._coefficient, number._exponent, context
    )


def plus(a: Any, context: Any) -> Any:
    return _signed(a, a._sign, context)


def minus(a: Any, context: Any) -> Any:
    return _signed(a, 1 - a._sign, context)


def absolute(a: Any, context: Any) -> Any:
    return _signed(a, 0, context)


def _sum(a: Any, b: Any, b_sign: int, context: Any) -> Any:
    if a._kind or b._kind:
        if has_nan(a, b):
            return pass_nan(a, b, context)
        if a._kind and b._kind and a._sign != b_sign:
            return invalid(context)
        return infinity(a._sign if a._kind else b_sign)
    left, right, exponent = a._coefficient, b._coefficient, a._exponent
    if exponent > b._exponent:
        left, right, exponent = _aligned(a, b, context._precision)
    elif exponent < b._exponent:
        right, left, exponent = _aligned(b, a, context._precision)
    if a._sign == b_sign:
        return fit(b_sign, left + right, exponent, context)
    if left == right:
        return fit(1 if context._mode == FLOOR else 0, 0, exponent, context)
    return (
        fit(a._sign, left - right, exponent, context) if left > right else fit(b_sign, right - left, exponent, context)
    )


def _aligned(high: Any, low: Any, precision: int) -> tuple[int, int, int]:
    """Both coefficients at one exponent. Digits that are far below the result's last only affect rounding."""
    coefficient, exponent = low._coefficient, low._exponent
    if high._coefficient == 0:
        return 0, coefficient, exponent
    if high._exponent - exponent > 18:
        floor = min(high._exponent - 1, adjusted(high) - precision - 2)
        if adjusted(low) < floor:
            coefficient, exponent = min(coefficient, 1), floor
        elif exponent < floor and adjusted(low) < adjusted(high) - 1:
            coefficient, exponent = drop_digits(0, coefficient, floor - exponent, ZERO_FIVE_UP)[0], floor
    return high._coefficient * ten_to(high._exponent - exponent), coefficient, exponent


def add(a: Any, b: Any, context: Any) -> Any:
    return _sum(a, b, b._sign, context)


def subtract(a: Any, b: Any, context: Any) -> Any:
    return _sum(a, b, 1 - b._sign, context)


def multiply(a: Any, b: Any, context: Any) -> Any:
    if a._kind or b._kind:
        if has_nan(a, b):
            return pass_nan(a, b, context)
        return invalid(context) if is_zero(a) or is_zero(b) else infinity(a._sign ^ b._sign)
    return fit(a._sign ^ b._sign, a._coefficient * b._coefficient, a._exponent + b._exponent, context)


def fma(a: Any, b: Any, c: Any, context: Any) -> Any:
    if not (a._kind or b._kind):
        return add(make(a._sign ^ b._sign, a._coefficient * b._coefficient, a._exponent + b._exponent), c, context)
    product = multiply(a, b, context)
    return product if context._status else add(product, c, context)


def _by_zero(a: Any, b: Any, context: Any) -> Any:
    if a._coefficient == 0:
        return invalid(context, UNDEFINED)
    context._status |= DIVISION_BY_ZERO
    return infinity(a._sign ^ b._sign)


def _ends_within(dividend: int, divisor: int, places: int) -> bool:
    return dividend % divisor * ten_to(places) % divisor == 0


def divide(a: Any, b: Any, context: Any) -> Any:
    sign = a._sign ^ b._sign
    if a._kind or b._kind:
        if has_nan(a, b):
            return pass_nan(a, b, context)
        if a._kind:
            return invalid(context) if b._kind else infinity(sign)
        context._status |= CLAMPED
        return make(sign, 0, context._emin - context._precision + 1)
    dividend, divisor, ideal = a._coefficient, b._coefficient, a._exponent - b._exponent
    if divisor == 0:
        return _by_zero(a, b, context)
    if dividend == 0:
        return fit(sign, 0, ideal, context)
    shift = max(digit_count(divisor) - digit_count(dividend) + context._precision + 1, 0)
    # If the quotient ends at all, it does so within this many places.
    enough = divisor.bit_length()
    if enough < shift and (enough < 12 or shift > 1000) and _ends_within(dividend, divisor, enough):
        shift = enough
    quotient, rest = divmod(dividend * ten_to(shift), divisor)
    if rest:
        # A last digit that is neither 0 nor 5 shows that more follow.
        return fit(sign, quotient + 1 if quotient % 5 == 0 else quotient, ideal - shift, context)
    quotient, exponent = strip_zeros(quotient, ideal - shift, ideal)
    return fit(sign, quotient, exponent, context)


def _whole_division(a: Any, b: Any, context: Any) -> tuple[int, int, int]:
    """The quotient, or -1 if it is too long, then the remainder and the divisor at the lesser exponent."""
    gap = adjusted(a) - adjusted(b)
    exponent = min(a._exponent, b._exponent)
    if a._coefficient and gap > context._precision:
        return -1, 0, 0
    dividend = at_exponent(a, exponent, FLOOR)[0]
    if a._coefficient == 0 or gap < -1:
        return 0, dividend, dividend * 2 + 1
    divisor = at_exponent(b, exponent, FLOOR)[0]
    quotient, rest = divmod(dividend, divisor)
    return -1 if digit_count(quotient) > context._precision else quotient, rest, divisor


def divide_int(a: Any, b: Any, context: Any) -> Any:
    sign = a._sign ^ b._sign
    if a._kind or b._kind:
        return make(sign, 0, 0) if a._kind == FINITE and b._kind == INFINITE else divide(a, b, context)
    if b._coefficient == 0:
        return _by_zero(a, b, context)
    quotient = _whole_division(a, b, context)[0]
    return invalid(context, IMPOSSIBLE) if quotient < 0 else fit(sign, quotient, 0, context)


def _remainder(a: Any, b: Any, context: Any, is_nearest: bool) -> Any:
    if a._kind or b._kind:
        return pass_nan(a, b, context) if has_nan(a, b) else invalid(context) if a._kind else fit_number(a, context)
    if b._coefficient == 0:
        return invalid(context) if a._coefficient else invalid(context, UNDEFINED)
    quotient, rest, divisor = _whole_division(a, b, context)
    sign = a._sign
    if is_nearest and quotient >= 0 and rest * 2 + (quotient & 1) > divisor:
        quotient, rest, sign = quotient + 1, divisor - rest, 1 - sign
    if quotient < 0 or digit_count(quotient) > context._precision:
        return invalid(context, IMPOSSIBLE)
    return fit(sign, rest, min(a._exponent, b._exponent), context)


def remainder(a: Any, b: Any, context: Any) -> Any:
    return _remainder(a, b, context, False)


def remainder_near(a: Any, b: Any, context: Any) -> Any:
    return _remainder(a, b, context, True)


def divide_both(a: Any, b: Any, context: Any) -> tuple[Any, Any]:
    return divide_int(a, b, context), remainder(a, b, context)


def quantize(a: Any, b: Any, context: Any, mode: int) -> Any:
    if a._kind or b._kind:
        return (
            pass_nan(a, b, context) if has_nan(a, b) else infinity(a._sign) if a._kind == b._kind else invalid(context)
        )
    exponent, precision = b._exponent, context._precision
    if not context._emin - precision < exponent <= context._emax:
        return invalid(context)
    if a._coefficient and adjusted(a) - exponent >= precision:
        return invalid(context)
    coefficient, is_inexact = at_exponent(a, exponent, mode)
    count = digit_count(coefficient)
    if count > precision or exponent + count - 1 > context._emax:
        return invalid(context)
    if a._coefficient and a._exponent < exponent:
        context._status |= ROUNDED | INEXACT if is_inexact else ROUNDED
    return fit(a._sign, coefficient, exponent, context)


def to_integral(a: Any, context: Any, mode: int, is_exact: bool) -> Any:
    if a._kind >= QUIET:
        return pass_nan(a, a, context)
    if a._exponent >= 0:
        return make(a._sign, a._coefficient, a._exponent, a._kind)
    coefficient, is_inexact = at_exponent(a, 0, mode)
    if is_exact and a._coefficient:
        context._status |= ROUNDED | INEXACT if is_inexact else ROUNDED
    return make(a._sign, coefficient, 0)


def normalize(a: Any, context: Any) -> Any:
    if a._kind >= QUIET:
        return pass_nan(a, a, context)
    fitted = fit_number(a, context)
    if fitted._coefficient == 0:
        return make(a._sign, 0, 0, fitted._kind)
    highest = context._emax - (context._precision - 1 if context._clamps else 0)
    coefficient, exponent = strip_zeros(fitted._coefficient, fitted._exponent, highest)
    return make(a._sign, coefficient, exponent)


def _magnitude_order(a: Any, b: Any) -> int:
    if a._kind or b._kind:
        return a._kind - b._kind
    left, right, gap = a._coefficient, b._coefficient, a._exponent - b._exponent
    if gap and left and right:
        if not -18 <= gap <= 18 and adjusted(a) != adjusted(b):
            return adjusted(a) - adjusted(b)
        if gap > 0:
            left *= ten_to(gap)
        else:
            right *= ten_to(-gap)
    return -1 if left < right else 1 if left > right else 0


def order(a: Any, b: Any) -> int:
    """Negative, zero or positive, for two numbers that are not NaNs."""
    if a._sign != b._sign:
        return 0 if is_zero(a) and is_zero(b) else 1 - 2 * a._sign
    return -_magnitude_order(a, b) if a._sign else _magnitude_order(a, b)


def _of_order(difference: int) -> Any:
    return make(1 if difference < 0 else 0, 1 if difference else 0, 0)


def compare(a: Any, b: Any, context: Any) -> Any:
    return pass_nan(a, b, context) if has_nan(a, b) else _of_order(order(a, b))


def compare_signal(a: Any, b: Any, context: Any) -> Any:
    if has_nan(a, b):
        invalid(context)
    return compare(a, b, context)


def _total_magnitude_order(a: Any, b: Any) -> int:
    if not has_nan(a, b):
        return _magnitude_order(a, b) or a._exponent - b._exponent
    # A quiet NaN comes after a signaling one.
    left, right = (4 if a._kind == QUIET else a._kind), (4 if b._kind == QUIET else b._kind)
    return left - right or (a._coefficient > b._coefficient) - (a._coefficient < b._coefficient)


def _total_order(a: Any, b: Any) -> int:
    return (1 - 2 * a._sign) * (1 if a._sign != b._sign else _total_magnitude_order(a, b))


def compare_total(a: Any, b: Any, context: Any) -> Any:
    return _of_order(_total_order(a, b))


def compare_total_mag(a: Any, b: Any, context: Any) -> Any:
    return _of_order(_total_magnitude_order(a, b))


def _extreme(a: Any, b: Any, context: Any, direction: int, by_magnitude: bool) -> Any:
    if has_nan(a, b):
        if a._kind == b._kind or a._kind == SIGNALING or b._kind == SIGNALING:
            return pass_nan(a, b, context)
        return fit_number(b if a._kind == QUIET else a, context)
    difference = (_magnitude_order(a, b) if by_magnitude else 0) or _total_order(a, b)
    return fit_number(a if difference * direction > 0 else b, context)


def maximum(a: Any, b: Any, context: Any) -> Any:
    return _extreme(a, b, context, 1, False)


def minimum(a: Any, b: Any, context: Any) -> Any:
    return _extreme(a, b, context, -1, False)


def max_mag(a: Any, b: Any, context: Any) -> Any:
    return _extreme(a, b, context, 1, True)


def min_mag(a: Any, b: Any, context: Any) -> Any:
    return _extreme(a, b, context, -1, True)
