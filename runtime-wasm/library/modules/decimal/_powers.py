"""Roots, exponentials, logarithms and powers. A fixed-point number here is a value times `2 ** bits`."""

from math import isqrt
from typing import Any

from ._arithmetic import divide, multiply, order
from ._rounding import (
    DOWN,
    FINITE,
    HALF_EVEN,
    INFINITE,
    MAX_EMAX,
    QUIET,
    adjusted,
    at_exponent,
    digit_count,
    fit,
    fit_by,
    fit_number,
    has_nan,
    infinity,
    invalid,
    is_zero,
    make,
    pass_nan,
    strip_zeros,
    ten_to,
    with_sign,
)
from ._signals import INEXACT, ROUNDED, SUBNORMAL, UNDERFLOW

# Beyond any exponent that a context allows.
_FAR = 4 * MAX_EMAX
_GUARD_BITS = 16

_ln10 = _ln10_bits = 0


def sqrt(a: Any, context: Any) -> Any:
    if a._kind >= QUIET:
        return pass_nan(a, a, context)
    ideal = a._exponent >> 1
    if is_zero(a):
        return fit(a._sign, 0, ideal, context)
    if a._sign or a._kind:
        return invalid(context) if a._sign else infinity(0)
    square = a._coefficient * 10 if a._exponent & 1 else a._coefficient
    root = isqrt(square)
    if root * root == square:
        return fit_by(0, root, ideal, context, HALF_EVEN)
    shift = max(context._precision + 1 - digit_count(root), 0)
    root = isqrt(square * ten_to(2 * shift))
    return fit_by(0, root + 1 if root % 5 == 0 else root, ideal - shift, context, HALF_EVEN)


def _to_fixed(coefficient: int, exponent: int, bits: int) -> int:
    return coefficient * ten_to(exponent) << bits if exponent >= 0 else (coefficient << bits) // ten_to(-exponent)


def _fixed_ln(coefficient: int, exponent: int, bits: int) -> int:
    """Of a value from 1 to 10. Square roots bring it near 1, where the series for atanh is short."""
    roots = isqrt(bits) // 4 + 2
    extra = roots + bits.bit_length() + _GUARD_BITS
    bits += extra
    value = _to_fixed(coefficient, exponent, bits)
    for _ in range(roots):
        value = isqrt(value << bits)
    total = power = (value - (1 << bits) << bits) // (value + (1 << bits))
    square = power * power >> bits
    odd = 1
    while power:
        power = power * square >> bits
        odd += 2
        total += power // odd
    return total << roots + 1 >> extra


def _fixed_ln10(bits: int) -> int:
    global _ln10, _ln10_bits
    if _ln10_bits < bits:
        _ln10, _ln10_bits = _fixed_ln(10, 0, bits), bits
    return _ln10 >> _ln10_bits - bits


def _approximate_ln(a: Any, bits: int) -> tuple[int, int]:
    tens = adjusted(a)
    return _fixed_ln(a._coefficient, a._exponent - tens, bits) + (tens * _fixed_ln10(bits + 64) >> 64), 0


def _approximate_log10(a: Any, bits: int) -> tuple[int, int]:
    tens = adjusted(a)
    return (tens << bits) + (_fixed_ln(a._coefficient, a._exponent - tens, bits) << bits) // _fixed_ln10(bits), 0


def _approximate_exp(a: Any, bits: int) -> tuple[int, int]:
    halvings = isqrt(bits) + 2
    extra = halvings + bits.bit_length() + _GUARD_BITS
    bits += extra
    argument = _to_fixed(-a._coefficient if a._sign else a._coefficient, a._exponent, bits + 80)
    tens, rest = divmod(argument, _fixed_ln10(bits + 80))
    rest >>= 80 + halvings
    total = term = 1 << bits
    index = 0
    while term:
        index += 1
        term = (term * rest >> bits) // index
        total += term
    for _ in range(halvings):
        total = total * total >> bits
    return total >> extra, tens


def _rounded(approximate: Any, a: Any, context: Any) -> Any:
    """Ziv's method. `approximate` gives a fixed-point value, off by a few units, and a power of ten."""
    places = context._precision + 8
    while True:
        scale = ten_to(places)
        bits = scale.bit_length() + _GUARD_BITS
        value, tens = approximate(a, bits)
        digits = abs(value) * scale >> bits
        spare = digit_count(digits) - context._precision - 1
        if spare > 0 and 1 < digits % (5 * ten_to(spare)) < 5 * ten_to(spare) - 2:
            return fit_by(1 if value < 0 else 0, digits, tens - places, context, HALF_EVEN)
        places += places // 2


def exp(a: Any, context: Any) -> Any:
    if a._kind:
        return pass_nan(a, a, context) if a._kind >= QUIET else make(0, 0, 0) if a._sign else infinity(0)
    if a._coefficient == 0:
        return make(0, 1, 0)
    if adjusted(a) > 19:
        return fit_by(0, 1, -_FAR if a._sign else _FAR, context, HALF_EVEN)
    places = context._precision + 2
    if adjusted(a) < -places:
        return fit_by(0, ten_to(places) + (-1 if a._sign else 1), -places, context, HALF_EVEN)
    return _rounded(_approximate_exp, a, context)


def _special_logarithm(a: Any, context: Any) -> Any:
    if a._kind >= QUIET:
        return pass_nan(a, a, context)
    return infinity(1) if is_zero(a) else invalid(context) if a._sign else infinity(0)


def _is_power_of_ten(a: Any) -> bool:
    return a._coefficient == ten_to(digit_count(a._coefficient) - 1)


def ln(a: Any, context: Any) -> Any:
    if a._kind or a._sign or a._coefficient == 0:
        return _special_logarithm(a, context)
    return make(0, 0, 0) if adjusted(a) == 0 and _is_power_of_ten(a) else _rounded(_approximate_ln, a, context)


def log10(a: Any, context: Any) -> Any:
    if a._kind or a._sign or a._coefficient == 0:
        return _special_logarithm(a, context)
    if _is_power_of_ten(a):
        return fit_by(1 if adjusted(a) < 0 else 0, abs(adjusted(a)), 0, context, HALF_EVEN)
    return _rounded(_approximate_log10, a, context)


def _is_whole(a: Any) -> bool:
    return a._kind == FINITE and (a._exponent >= 0 or not at_exponent(a, 0, DOWN)[1])


def _is_odd(a: Any) -> bool:
    return a._exponent <= 0 and _is_whole(a) and at_exponent(a, 0, DOWN)[0] & 1 == 1


def _power_of_one(a: Any, b: Any, sign: int, context: Any) -> Any:
    places = context._precision - 1
    if not _is_whole(b):
        context._status |= INEXACT | ROUNDED
    elif b._sign or a._exponent == 0:
        places = 0
    elif adjusted(b) > 19 or at_exponent(b, 0, DOWN)[0] * -a._exponent > places:
        context._status |= ROUNDED
    else:
        places = at_exponent(b, 0, DOWN)[0] * -a._exponent
    return make(sign, ten_to(places), -places)


def _whole_power(a: Any, b: Any, sign: int, context: Any) -> Any:
    """Rounds each step as libmpdec does, since its result is only nearly always the nearest."""
    working = context._working(context._precision + adjusted(b) + 3 + b._sign, HALF_EVEN)
    result = base = divide(make(0, 1, 0), a, working) if b._sign else a
    count = at_exponent(b, 0, DOWN)[0]
    for bit in range(count.bit_length() - 2, -1, -1):
        result = multiply(result, result, working)
        if count >> bit & 1:
            result = multiply(result, base, working)
        if result._coefficient == 0:
            break
    if result._coefficient == 0:
        return fit(sign, 1, _FAR if result._kind else -_FAR, context)
    context._status |= working._status
    return fit(sign, result._coefficient, result._exponent, context)


def _real_power(a: Any, b: Any, sign: int, context: Any) -> Any:
    working = context._working(max(digit_count(a._coefficient), context._precision) + 23, HALF_EVEN)
    working._emax, working._emin = MAX_EMAX, -MAX_EMAX
    result = exp(multiply(ln(a, working), b, working), working)
    if result._coefficient == 0:
        return fit(sign, 1, _FAR if result._kind else -_FAR, context)
    result = fit(sign, result._coefficient, result._exponent, context)
    context._status |= INEXACT | ROUNDED | (UNDERFLOW if context._status & SUBNORMAL else 0)
    return result


def power(a: Any, b: Any, context: Any) -> Any:
    if has_nan(a, b):
        return pass_nan(a, b, context)
    if is_zero(b):
        return invalid(context) if is_zero(a) else make(0, 1, 0)
    if a._sign and not is_zero(a) and not _is_whole(b):
        return invalid(context)
    sign = 1 if a._sign and _is_odd(b) else 0
    base = with_sign(a, 0)
    size = order(base, make(0, 1, 0))
    if size == 0:
        return _power_of_one(base, b, sign, context)
    if a._coefficient == 0 or b._kind == INFINITE:
        return infinity(sign) if (size > 0) != b._sign else make(sign, 0, 0)
    if _is_whole(b) and adjusted(b) < 19:
        return _whole_power(base, b, sign, context)
    return _real_power(base, b, sign, context)


def modular_power(a: Any, b: Any, c: Any, context: Any) -> Any:
    if has_nan(a, b) or c._kind >= QUIET:
        return pass_nan(b if b._kind > a._kind else a, c, context)
    if not (_is_whole(a) and _is_whole(b) and _is_whole(c)) or is_zero(c) or adjusted(c) >= context._precision:
        return invalid(context)
    if is_zero(a) if is_zero(b) else b._sign:
        return invalid(context)
    modulus = at_exponent(c, 0, DOWN)[0]
    coefficient, exponent = strip_zeros(a._coefficient, a._exponent, 0) if a._coefficient else (0, 0)
    base = coefficient * pow(10, exponent, modulus)
    result = pow(base, at_exponent(b, 0, DOWN)[0], modulus)
    return fit_number(make(1 if a._sign and _is_odd(b) else 0, result, 0), context)
