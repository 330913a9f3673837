"""Making numbers, and fitting them to a context.

A finite number is `(-1) ** _sign * _coefficient * 10 ** _exponent`. A NaN's coefficient is its payload.
An operation notes what it meets in the context's `_status`, and its caller then settles that.
"""

from typing import Any

from pydmrtl.errors import memory_error, type_error
from pydmrtl.int_powers import int_long_power
from pydmrtl.intrinsics import in_bounds, is_instance, is_small, list_get, list_len
from pydmrtl.primitives.numbers import float_log10, int_bit_length, int_nearest_float

from ._signals import CLAMPED, INEXACT, INVALID, OVERFLOW, ROUNDED, SUBNORMAL, UNDERFLOW

FINITE, INFINITE, QUIET, SIGNALING = 0, 1, 2, 3
UP, DOWN, CEILING, FLOOR, HALF_UP, HALF_DOWN, HALF_EVEN, ZERO_FIVE_UP = 0, 1, 2, 3, 4, 5, 6, 7
ROUNDINGS = (
    "ROUND_UP", "ROUND_DOWN", "ROUND_CEILING", "ROUND_FLOOR",
    "ROUND_HALF_UP", "ROUND_HALF_DOWN", "ROUND_HALF_EVEN", "ROUND_05UP",
)  # fmt: skip
MAX_PREC = MAX_EMAX = 999_999_999_999_999_999
MIN_EMIN = -MAX_EMAX
MIN_ETINY = MIN_EMIN - MAX_PREC + 1

Decimal: Any
"""Set by the module that defines the class, which needs this one."""

_powers = [1]
# A computation at a high precision asks for the same few long powers again and again.
_long_powers: dict[int, int] = {}


def rounding_mode(name: Any) -> int:
    if is_instance(name, str):
        for mode in (HALF_UP, HALF_EVEN, DOWN, UP, CEILING, FLOOR, HALF_DOWN, ZERO_FIVE_UP):
            if ROUNDINGS[mode] == name:
                return mode
    type_error(
        "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n"
        "   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]"
    )


def make(sign: int, coefficient: int, exponent: int, kind: int = FINITE) -> Any:
    number = object.__new__(Decimal)  # noqa: F821
    number._sign, number._coefficient, number._exponent, number._kind = sign, coefficient, exponent, kind
    return number


def with_sign(number: Any, sign: int) -> Any:
    return make(sign, number._coefficient, number._exponent, number._kind)


def infinity(sign: int) -> Any:
    return make(sign, 0, 0, INFINITE)


def invalid(context: Any, status: int = INVALID) -> Any:
    context._status |= status
    return make(0, 0, 0, QUIET)


def ten_to(count: int) -> int:
    return list_get(_powers, count) if in_bounds(count, list_len(_powers)) else _new_power(count)


def _new_power(count: int) -> int:
    if count > 1 << 31:
        memory_error()
    if count > 400:
        return _long_powers[count] if count in _long_powers else _new_long_power(count)
    while len(_powers) <= count:
        _powers.append(_powers[-1] * 10)
    return _powers[count]


def _new_long_power(count: int) -> int:
    nearest = 0
    for known in _long_powers:
        if nearest < known < count:
            nearest = known
    power = _long_powers[nearest] * ten_to(count - nearest) if count - nearest < 100 else int_long_power(10, count)
    if len(_long_powers) >= 16 or count > 100_000:
        _long_powers.clear()
    _long_powers[count] = power
    return power


for _ in range(18):
    _powers.append(_powers[-1] * 10)


def digit_count(number: int) -> int:
    bits = int_bit_length(number)
    if in_bounds(bits, 1200):
        # The fraction is just over log10(2), so this is the count or one less.
        count = bits * 646_456_994 >> 31
        return count + 1 if count == 0 or number >= ten_to(count) else count
    return _long_digit_count(number, bits)


def _long_digit_count(number: int, bits: int) -> int:
    """A long power of ten is costly, and needed only for a number that is very close to one."""
    size = float_log10(int_nearest_float(number >> bits - 60)) + (bits - 60) * 0.3010299956639812
    count = round(size)
    if abs(size - count) > size * 1e-14:
        return int(size) + 1
    return count + 1 if number >= ten_to(count) else count


def adjusted(number: Any) -> int:
    return number._exponent + digit_count(number._coefficient) - 1


def is_zero(number: Any) -> bool:
    return number._kind == FINITE and number._coefficient == 0


def strip_zeros(coefficient: int, exponent: int, highest: int) -> tuple[int, int]:
    """Raises the exponent of a number that is not zero as far as it can, up to `highest`."""
    step = 8
    while step:
        if exponent + step <= highest and coefficient % _powers[step] == 0:
            coefficient //= _powers[step]
            exponent += step
        else:
            step >>= 1
    return coefficient, exponent


def drop_digits(sign: int, coefficient: int, count: int, mode: int) -> tuple[int, bool]:
    """The rounded coefficient, and whether that changed the value."""
    if count > 18 and count > digit_count(coefficient):
        coefficient, count = min(coefficient, 1), 1
    unit = ten_to(count)
    kept, rest = divmod(coefficient, unit)
    if rest == 0:
        return kept, False
    if HALF_UP <= mode <= HALF_EVEN:
        rest += rest
        grows = rest > unit or (rest == unit and (mode == HALF_UP or (mode == HALF_EVEN and kept & 1 == 1)))
    elif mode == ZERO_FIVE_UP:
        grows = kept % 5 == 0
    else:
        grows = mode == UP or mode == CEILING + sign
    return kept + 1 if grows else kept, True


def at_exponent(number: Any, exponent: int, mode: int) -> tuple[int, bool]:
    """The coefficient that a finite number has with another exponent, and whether it is inexact."""
    if number._exponent < exponent:
        return drop_digits(number._sign, number._coefficient, exponent - number._exponent, mode)
    return number._coefficient and number._coefficient * ten_to(number._exponent - exponent), False


def largest(sign: int, context: Any) -> Any:
    return make(sign, ten_to(context._precision) - 1, context._emax - context._precision + 1)


def _overflow(sign: int, context: Any, mode: int) -> Any:
    context._status |= OVERFLOW | INEXACT | ROUNDED
    return largest(sign, context) if mode == DOWN or mode == ZERO_FIVE_UP or mode == FLOOR - sign else infinity(sign)


def _has_room(coefficient: int, precision: int) -> bool:
    if precision > 400:
        return digit_count(coefficient) <= precision
    return (precision > 18 and is_small(coefficient)) or coefficient < ten_to(precision)


def fit(sign: int, coefficient: int, exponent: int, context: Any) -> Any:
    """The nearest number that the context allows."""
    precision = context._precision
    if context._emin <= exponent <= context._emax - precision and _has_room(coefficient, precision):
        return make(sign, coefficient, exponent)
    return fit_by(sign, coefficient, exponent, context, context._mode)


def fit_by(sign: int, coefficient: int, exponent: int, context: Any, mode: int) -> Any:
    precision = context._precision
    tiny, top = context._emin - precision + 1, context._emax - precision + 1
    if coefficient == 0:
        allowed = min(max(exponent, tiny), top if context._clamps else context._emax)
        if allowed != exponent:
            context._status |= CLAMPED
        return make(sign, 0, allowed)
    least = exponent + digit_count(coefficient) - precision
    status = SUBNORMAL if least < tiny else 0
    least = max(least, tiny)
    if exponent < least <= top:
        coefficient, is_inexact = drop_digits(sign, coefficient, least - exponent, mode)
        if is_inexact:
            status |= INEXACT | UNDERFLOW if status else INEXACT
        status |= ROUNDED if coefficient else ROUNDED | CLAMPED
        if is_inexact and not _has_room(coefficient, precision):
            coefficient //= 10
            least += 1
        exponent = least
    if least > top:
        return _overflow(sign, context, mode)
    if context._clamps and exponent > top:
        coefficient, exponent = coefficient * ten_to(exponent - top), top
        status |= CLAMPED
    context._status |= status
    return make(sign, coefficient, exponent)


def fit_number(number: Any, context: Any) -> Any:
    if number._kind == FINITE:
        return fit(number._sign, number._coefficient, number._exponent, context)
    payload, room = number._coefficient, context._precision - context._clamps
    if digit_count(payload) > room:
        payload %= ten_to(room)
    return make(number._sign, payload, 0, number._kind)


def has_nan(a: Any, b: Any) -> bool:
    return a._kind >= QUIET or b._kind >= QUIET


def pass_nan(a: Any, b: Any, context: Any) -> Any:
    """The result of an operation on two operands, of which at least one is a NaN."""
    source = b if b._kind > a._kind else a
    if source._kind == SIGNALING:
        context._status |= INVALID
    return fit_number(make(source._sign, source._coefficient, 0, QUIET), context)
