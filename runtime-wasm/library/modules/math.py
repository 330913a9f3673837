"""This module provides access to the mathematical functions
defined by the C standard."""

from typing import Any, NoReturn

from pydmrtl.calls import call_special
from pydmrtl.errors import memory_error, overflow_error, type_error, type_name, value_error
from pydmrtl.floats import (
    FLOAT_INFINITY,
    float_is_finite,
    float_is_infinite,
    float_is_nan,
    float_nan,
    float_to_int,
    to_float,
)
from pydmrtl.intrinsics import (
    UNBOUND,
    float_abs,
    float_add,
    float_ceil,
    float_copysign,
    float_eq,
    float_floor,
    float_le,
    float_lt,
    float_mul,
    float_sqrt,
    float_sub,
    float_to_small,
    float_trunc,
    has_type,
    int_eq,
    int_le,
    is_instance,
    is_small,
    list_append,
    list_get,
    list_len,
    list_set,
    list_truncate,
    small_to_float,
    tuple_get,
    tuple_len,
)
from pydmrtl.ints import as_int, int_abs, to_index
from pydmrtl.iteration import get_iter, iter_next
from pydmrtl.primitives.numbers import (
    float_acos,
    float_acosh,
    float_asin,
    float_asinh,
    float_atan,
    float_atan2,
    float_atanh,
    float_cbrt,
    float_cos,
    float_cosh,
    float_erf,
    float_erfc,
    float_exp,
    float_exp2,
    float_expm1,
    float_exponent,
    float_fma,
    float_fmod,
    float_gamma,
    float_hypot,
    float_hypot3,
    float_ldexp,
    float_lgamma,
    float_log,
    float_log1p,
    float_log2,
    float_log10,
    float_norm,
    float_pow,
    float_remainder,
    float_repr,
    float_sin,
    float_sinh,
    float_step,
    float_tan,
    float_tanh,
    int_bit_length,
    int_gcd,
    int_long_mul,
    int_nearest_float,
    int_ratio,
)
from pydmrtl.tuples import to_tuple

__native__ = True

pi = 3.141592653589793
e = 2.718281828459045
tau = 6.283185307179586
inf = FLOAT_INFINITY
nan = float_nan()


def _refuse(expected: str, value: float) -> NoReturn:
    value_error(f"expected {expected}, got {float_repr(value)}")


def _in_range(result: float, argument: float) -> float:
    if float_is_infinite(result) and float_is_finite(argument):
        overflow_error("math range error")
    return result


def _in_domain(result: float, x: float, y: float) -> float:
    if float_is_nan(result) and not float_is_nan(x) and not float_is_nan(y):
        value_error("math domain error")
    return result


def sqrt(x: Any, /) -> float:
    value = to_float(x)
    if float_lt(value, 0.0):
        _refuse("a nonnegative input", value)
    return float_sqrt(value)


def sin(x: Any, /) -> float:
    value = to_float(x)
    if float_is_infinite(value):
        _refuse("a finite input", value)
    return float_sin(value)


def cos(x: Any, /) -> float:
    value = to_float(x)
    if float_is_infinite(value):
        _refuse("a finite input", value)
    return float_cos(value)


def tan(x: Any, /) -> float:
    value = to_float(x)
    if float_is_infinite(value):
        _refuse("a finite input", value)
    return float_tan(value)


def asin(x: Any, /) -> float:
    value = to_float(x)
    if float_lt(1.0, float_abs(value)):
        _refuse("a number in range from -1 up to 1", value)
    return float_asin(value)


def acos(x: Any, /) -> float:
    value = to_float(x)
    if float_lt(1.0, float_abs(value)):
        _refuse("a number in range from -1 up to 1", value)
    return float_acos(value)


def acosh(x: Any, /) -> float:
    value = to_float(x)
    if float_lt(value, 1.0):
        _refuse("argument value not less than 1", value)
    return float_acosh(value)


def atanh(x: Any, /) -> float:
    value = to_float(x)
    if float_le(1.0, float_abs(value)):
        _refuse("a number between -1 and 1", value)
    return float_atanh(value)


def log1p(x: Any, /) -> float:
    value = to_float(x)
    if float_le(value, -1.0):
        _refuse("argument value > -1", value)
    return float_log1p(value)


def atan(x: Any, /) -> float:
    return float_atan(to_float(x))


def asinh(x: Any, /) -> float:
    return float_asinh(to_float(x))


def tanh(x: Any, /) -> float:
    return float_tanh(to_float(x))


def cbrt(x: Any, /) -> float:
    return float_cbrt(to_float(x))


def erf(x: Any, /) -> float:
    return float_erf(to_float(x))


def erfc(x: Any, /) -> float:
    return float_erfc(to_float(x))


def exp(x: Any, /) -> float:
    value = to_float(x)
    return _in_range(float_exp(value), value)


def exp2(x: Any, /) -> float:
    value = to_float(x)
    return _in_range(float_exp2(value), value)


def expm1(x: Any, /) -> float:
    value = to_float(x)
    return _in_range(float_expm1(value), value)


def sinh(x: Any, /) -> float:
    value = to_float(x)
    return _in_range(float_sinh(value), value)


def cosh(x: Any, /) -> float:
    value = to_float(x)
    return _in_range(float_cosh(value), value)


def atan2(y: Any, x: Any, /) -> float:
    return float_atan2(to_float(y), to_float(x))


def degrees(x: Any, /) -> float:
    return float_mul(to_float(x), 57.29577951308232)


def radians(x: Any, /) -> float:
    return float_mul(to_float(x), 0.017453292519943295)


def _log_argument(x: Any) -> float:
    """For an int that no float can hold, only the fraction: `_log_exponent` gives the rest."""
    if is_instance(x, int):
        whole = as_int(x)
        if int_le(whole, 0):
            value_error("expected a positive input")
        if is_small(whole):
            return small_to_float(whole)
        excess = _log_exponent(whole)
        return int_ratio(whole, 1 << excess) if excess else int_nearest_float(whole)
    value = to_float(x)
    if float_le(value, 0.0):
        _refuse("a positive input", value)
    return value


def _log_exponent(x: Any) -> int:
    if is_instance(x, int):
        whole = as_int(x)
        if not is_small(whole) and float_is_infinite(int_nearest_float(whole)):
            bits = int_bit_length(whole)
            return bits + 1 if int_ratio(whole, 1 << bits) == 1.0 else bits
    return 0


def _log(x: Any) -> float:
    result = float_log(_log_argument(x))
    return result + 0.6931471805599453 * _log_exponent(x) if is_instance(x, int) else result


def log(x: Any, base: Any = UNBOUND, /) -> float:
    return _log(x) if base is UNBOUND else _log(x) / _log(base)


def log2(x: Any, /) -> float:
    result = float_log2(_log_argument(x))
    return result + _log_exponent(x) if is_instance(x, int) else result


def log10(x: Any, /) -> float:
    result = float_log10(_log_argument(x))
    return result + 0.3010299956639812 * _log_exponent(x) if is_instance(x, int) else result


def pow(x: Any, y: Any, /) -> float:
    base = to_float(x)
    exponent = to_float(y)
    result = float_mul(base, base) if float_eq(exponent, 2.0) else float_pow(base, exponent)
    if not float_is_finite(result) and float_is_finite(base) and float_is_finite(exponent):
        if float_is_nan(result) or float_eq(base, 0.0):
            value_error("math domain error")
        overflow_error("math range error")
    return result


def gamma(x: Any, /) -> float:
    value = to_float(x)
    if value <= 0.0 and value == float_floor(value):
        _refuse("a noninteger or positive integer", value)
    return _in_range(float_gamma(value), value)


def lgamma(x: Any, /) -> float:
    value = to_float(x)
    if value <= 0.0 and value == float_floor(value) and float_is_finite(value):
        _refuse("a noninteger or positive integer", value)
    return _in_range(float_lgamma(value), value)


def floor(x: Any, /) -> Any:
    result = call_special(x, "__floor__")
    return float_to_int(float_floor(to_float(x))) if result is UNBOUND else result


def ceil(x: Any, /) -> Any:
    result = call_special(x, "__ceil__")
    return float_to_int(float_ceil(to_float(x))) if result is UNBOUND else result


def trunc(x: Any, /) -> Any:
    result = call_special(x, "__trunc__")
    if result is UNBOUND:
        type_error(f"type {type_name(x)} doesn't define __trunc__ method")
    return result


def fabs(x: Any, /) -> float:
    return float_abs(to_float(x))


def copysign(x: Any, y: Any, /) -> float:
    return float_copysign(to_float(x), to_float(y))


def isfinite(x: Any, /) -> bool:
    return float_is_finite(to_float(x))


def isinf(x: Any, /) -> bool:
    return float_is_infinite(to_float(x))


def isnan(x: Any, /) -> bool:
    return float_is_nan(to_float(x))


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> bool:
    x = to_float(a)
    y = to_float(b)
    relative = to_float(rel_tol)
    absolute = to_float(abs_tol)
    if relative < 0.0 or absolute < 0.0:
        value_error("tolerances must be non-negative")
    if x == y:
        return True
    if float_is_infinite(x) or float_is_infinite(y):
        return False
    gap = float_abs(y - x)
    return gap <= float_abs(relative * y) or gap <= float_abs(relative * x) or gap <= absolute


def fmod(x: Any, y: Any, /) -> float:
    dividend = to_float(x)
    divisor = to_float(y)
    return _in_domain(float_fmod(dividend, divisor), dividend, divisor)


def remainder(x: Any, y: Any, /) -> float:
    dividend = to_float(x)
    divisor = to_float(y)
    return _in_domain(float_remainder(dividend, divisor), dividend, divisor)


def modf(x: Any, /) -> tuple[float, float]:
    value = to_float(x)
    whole = float_trunc(value)
    return float_copysign(0.0 if float_is_infinite(value) else value - whole, value), whole


def frexp(x: Any, /) -> tuple[float, int]:
    value = to_float(x)
    exponent = float_exponent(value) if value != 0.0 and float_is_finite(value) else 0
    return float_ldexp(value, -exponent), exponent


def ldexp(x: Any, i: Any, /) -> float:
    value = to_float(x)
    if not is_instance(i, int):
        type_error("Expected an int as second argument to ldexp.")
    exponent = as_int(i)
    if not is_small(exponent):
        exponent = -10000 if exponent < 0 else 10000
    return _in_range(float_ldexp(value, exponent), value)


def fma(x: Any, y: Any, z: Any, /) -> float:
    a = to_float(x)
    b = to_float(y)
    c = to_float(z)
    result = float_fma(a, b, c)
    if float_is_nan(result):
        if not (float_is_nan(a) or float_is_nan(b) or float_is_nan(c)):
            value_error("invalid operation in fma")
    elif float_is_infinite(result) and float_is_finite(a) and float_is_finite(b) and float_is_finite(c):
        overflow_error("overflow in fma")
    return result


def nextafter(x: Any, y: Any, /, *, steps: Any = None) -> float:
    start = to_float(x)
    target = to_float(y)
    count = 1 if steps is None else to_index(steps)
    if count < 0:
        value_error("steps must be a non-negative integer")
    if count == 0:
        return start
    if float_is_nan(start) or float_is_nan(target):
        return start + target
    result = float_step(start, target, count)
    # C's `nextafter` keeps the sign when it reaches zero; CPython's own stepping takes the target's.
    return float_copysign(0.0, start) if steps is None and result == 0.0 and start != 0.0 else result


def ulp(x: Any, /) -> float:
    value = float_abs(to_float(x))
    if not float_is_finite(value):
        return value
    return 5e-324 if value < 2.2250738585072014e-308 else float_ldexp(1.0, float_exponent(value) - 53)


def hypot(*coordinates: Any) -> float:
    if int_eq(tuple_len(coordinates), 2):
        return float_hypot(to_float(tuple_get(coordinates, 0)), to_float(tuple_get(coordinates, 1)))
    if int_eq(tuple_len(coordinates), 3):
        x = to_float(tuple_get(coordinates, 0))
        return float_hypot3(x, to_float(tuple_get(coordinates, 1)), to_float(tuple_get(coordinates, 2)))
    return float_norm([to_float(coordinate) for coordinate in coordinates])


def dist(p: Any, q: Any, /) -> float:
    first = to_tuple(p)
    second = to_tuple(q)
    count = tuple_len(first)
    if not int_eq(count, tuple_len(second)):
        value_error("both points must have the same number of dimensions")
    if int_eq(count, 2) or int_eq(count, 3):
        x = to_float(tuple_get(first, 0)) - to_float(tuple_get(second, 0))
        y = to_float(tuple_get(first, 1)) - to_float(tuple_get(second, 1))
        z = to_float(tuple_get(first, 2)) - to_float(tuple_get(second, 2)) if int_eq(count, 3) else 0.0
        return float_hypot3(x, y, z)
    return float_norm([to_float(tuple_get(first, axis)) - to_float(tuple_get(second, axis)) for axis in range(count)])


def _sum_error(a: float, b: float) -> float:
    """What rounding took from `a + b`."""
    total = float_add(a, b)
    share = float_sub(total, a)
    return float_add(float_sub(a, float_sub(total, share)), float_sub(b, share))


def fsum(seq: Any, /) -> float:
    # Shewchuk's expansion: floats that do not overlap, smallest first, whose exact sum is the total.
    parts: list[float] = []
    specials = 0.0
    infinities = 0.0
    for item in seq:
        value = to_float(item)
        if not float_is_finite(value):
            specials += value
            if float_is_infinite(value):
                infinities += value
            list_truncate(parts, 0)
            continue
        kept = 0
        for part in parts:
            total = value + part
            error = part - (total - value) if float_abs(part) <= float_abs(value) else value - (total - part)
            if error != 0.0:
                list_set(parts, kept, error)
                kept += 1
            value = total
        if not float_is_finite(value):
            overflow_error("intermediate overflow in fsum")
        list_truncate(parts, kept)
        if value != 0.0:
            list_append(parts, value)
    if float_is_nan(infinities):
        value_error("-inf + inf in fsum")
    return _round_expansion(parts) if specials == 0.0 else specials


def _round_expansion(parts: list[float]) -> float:
    total = 0.0
    error = 0.0
    left = list_len(parts)
    while left > 0 and error == 0.0:
        left -= 1
        part = list_get(parts, left)
        rounded = total + part
        error = part - (rounded - total)
        total = rounded
    # What looked like a tie is none if the next part lies on the same side.
    if left > 0 and (error < 0.0) == (list_get(parts, left - 1) < 0.0):
        beyond = total + error * 2.0
        if beyond - total == error * 2.0:
            return beyond
    return total


def _float_term(a: Any, b: Any) -> bool:
    if has_type(a, float):
        return has_type(b, float) or has_type(b, int) or has_type(b, bool)
    return has_type(b, float) and (has_type(a, int) or has_type(a, bool))


def sumprod(p: Any, q: Any, /) -> Any:
    # Like CPython: leading int terms are exact, and the run of float terms after them has triple precision.
    lefts = get_iter(p)
    rights = get_iter(q)
    total: Any = 0
    high = low = tiny = 0.0
    precise = True
    pending = False
    while True:
        a = iter_next(lefts)
        b = iter_next(rights)
        if a is UNBOUND or b is UNBOUND:
            if a is not b:
                value_error("Inputs are not the same length")
            break
        if precise and _float_term(a, b):
            x = to_float(a)
            y = to_float(b)
            product = x * y
            if float_is_finite(high + product):
                error = float_fma(x, y, -product)
                carried = _sum_error(high, product)
                high += product
                tiny = tiny + _sum_error(low, error) + _sum_error(low + error, carried)
                low = low + error + carried
                pending = True
                continue
        if pending:
            total = total + (tiny + _sum_error(low, high) + (low + high))
            pending = False
            precise = False
        elif not (has_type(a, int) and has_type(b, int)):
            precise = False
        total = total + a * b
    return total + (tiny + _sum_error(low, high) + (low + high)) if pending else total


def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start


def gcd(*integers: Any) -> int:
    if int_eq(tuple_len(integers), 2):
        return int_gcd(to_index(tuple_get(integers, 0)), to_index(tuple_get(integers, 1)))
    result = 0
    for integer in integers:
        result = int_gcd(to_index(integer), result)
    return result


def _lcm(a: int, b: int) -> int:
    return int_abs(a // int_gcd(a, b) * b) if b else 0


def lcm(*integers: Any) -> int:
    if int_eq(tuple_len(integers), 2):
        return _lcm(to_index(tuple_get(integers, 0)), to_index(tuple_get(integers, 1)))
    result = 1
    for integer in integers:
        result = _lcm(result, to_index(integer))
    return result


def isqrt(n: Any, /) -> int:
    value = to_index(n)
    if value < 0:
        value_error("isqrt() argument must be nonnegative")
    root = float_to_small(float_sqrt(small_to_float(value))) if is_small(value) else _near_root(value)
    while root * root > value:
        root -= 1
    return root


def _near_root(value: int) -> int:
    """The integer square root or a little more: one Newton step from the root of the top half."""
    shift = (int_bit_length(value) >> 2) - 1
    guess = isqrt(value >> 2 * shift)
    return (guess << shift - 1) + (value >> shift + 1) // guess


def _falling(top: int, count: int) -> int:
    """`top * (top - 1) * ...` with `count` factors. Halving keeps the big multiplications balanced."""
    if count > 20:
        if count > 1 << 29:
            memory_error()
        half = count >> 1
        return int_long_mul(_falling(top, half), _falling(top - half, count - half))
    result = 1
    while count > 0:
        count -= 1
        result *= top - count
    return result


def _check_count(count: int, name: str) -> None:
    if count > 0x7FFF_FFFF_FFFF_FFFF:
        overflow_error(f"{name} not exceed 9223372036854775807")


def _check_choice(size: int, chosen: int) -> None:
    if size < 0:
        value_error("n must be a non-negative integer")
    if chosen < 0:
        value_error("k must be a non-negative integer")


def factorial(n: Any, /) -> int:
    count = to_index(n)
    if count < 0:
        value_error("factorial() not defined for negative values")
    _check_count(count, "factorial() argument should")
    return _falling(count, count)


def perm(n: Any, k: Any = None, /) -> int:
    if k is None:
        return factorial(n)
    size = to_index(n)
    chosen = to_index(k)
    _check_choice(size, chosen)
    if chosen > size:
        return 0
    _check_count(chosen, "k must")
    return _falling(size, chosen)


def comb(n: Any, k: Any, /) -> int:
    size = to_index(n)
    chosen = to_index(k)
    _check_choice(size, chosen)
    if chosen > size:
        return 0
    if size - chosen < chosen:
        chosen = size - chosen
    _check_count(chosen, "min(n - k, k) must")
    return _choose(size, chosen)


def _choose(size: int, chosen: int) -> int:
    if chosen > 32:
        if chosen > 1 << 32:
            memory_error()
        half = chosen >> 1
        return _choose(size, half) * _choose(size - half, chosen - half) // _choose(chosen, half)
    # Divisions are slow, so each waits until the product is about to outgrow a word.
    result = divisor = 1
    limit = 1 << (61 - int_bit_length(size) if size < 1 << 61 else 0)
    for taken in range(chosen):
        if result >= limit:
            result //= divisor
            divisor = 1
        result *= size - taken
        divisor *= taken + 1
    return result // divisor
