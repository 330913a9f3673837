"""Powers of ints, plain and modular."""

from typing import Any

from .errors import memory_error, value_error
from .floats import float_integral_power, int_to_float
from .intrinsics import (
    int_and,
    int_eq,
    int_floordiv,
    int_le,
    int_lt,
    int_mod,
    int_mul,
    int_shl,
    int_shr,
    int_sub,
    is_constant,
    is_instance,
)
from .ints import as_int, int_abs, int_shift_left
from .markers import inline, keyed, outline
from .primitives.numbers import int_bit_length, int_long_mul, int_odd_power


@inline
@keyed("exponent")
def int_raise(base: int, exponent: int) -> Any:
    if int_lt(exponent, 0):
        return int_negative_power(base, exponent)
    if is_constant(exponent):
        if int_eq(exponent, 2):
            return int_mul(base, base)
        if int_eq(exponent, 3):
            return int_mul(int_mul(base, base), base)
    # These tests are inline so that a program with modest powers links nothing for long ones.
    if int_eq(base, 2):
        return int_shl(1, exponent) if int_le(exponent, 200) else int_long_power_of_two(exponent)
    return int_power(base, exponent) if int_le(exponent, 200) else int_long_power(base, exponent)


@outline
def int_negative_power(base: int, exponent: int) -> float:
    return float_integral_power(int_to_float(base), exponent)


def int_power(base: int, exponent: int) -> int:
    """The exponent is not negative."""
    result = 1
    while True:
        if int_eq(int_and(exponent, 1), 1):
            result = int_mul(result, base)
        exponent = int_shr(exponent, 1)
        if int_eq(exponent, 0):
            return result
        base = int_mul(base, base)


def check_power_size(base: int, exponent: int) -> None:
    # A 32-bit memory cannot hold the result and its square root.
    if int_lt(0x4_0000_0000, int_mul(int_sub(int_bit_length(base), 1), exponent)):
        memory_error()


@outline
def int_long_power_of_two(exponent: int) -> int:
    check_power_size(2, exponent)
    return int_shift_left(1, exponent)


@outline
def int_long_power(base: int, exponent: int) -> int:
    """From the high bit down, so that every long product is a square. Factors of two become a shift."""
    if int_le(int_bit_length(base), 1):
        return base if int_eq(int_and(exponent, 1), 1) else int_abs(base)
    check_power_size(base, exponent)
    twos = int_sub(int_bit_length(int_and(base, int_sub(0, base))), 1)
    result = odd = int_shr(base, twos)
    bit = int_sub(int_bit_length(exponent), 1)
    while int_lt(0, bit):
        bit = int_sub(bit, 1)
        result = int_long_mul(result, result)
        if int_eq(int_and(int_shr(exponent, bit), 1), 1):
            result = int_mul(result, odd)
    return result if int_eq(twos, 0) else int_shift_left(result, int_mul(twos, exponent))


def int_modular_power(base: int, exponent: int, modulus: Any) -> Any:
    if not is_instance(modulus, int):
        return NotImplemented
    signed = as_int(modulus)
    if int_eq(signed, 0):
        value_error("pow() 3rd argument cannot be 0")
    size = int_abs(signed)
    base = int_mod(base, size)
    if int_lt(exponent, 0):
        base = int_mod(int_modular_inverse(base, size), size)
        exponent = int_sub(0, exponent)
    if int_eq(int_and(size, 1), 1) and int_lt(2, exponent):
        return int_mod(int_odd_power(base, exponent, size), signed)
    result = 1
    while True:
        if int_eq(int_and(exponent, 1), 1):
            result = int_mod(int_mul(result, base), size)
        exponent = int_shr(exponent, 1)
        if int_eq(exponent, 0):
            return int_mod(result, signed)
        base = int_mod(int_mul(base, base), size)


def int_modular_inverse(value: int, modulus: int) -> int:
    """The extended Euclidean algorithm. The result is not reduced."""
    factor = 1
    other = 0
    while not int_eq(modulus, 0):
        quotient = int_floordiv(value, modulus)
        following = int_sub(factor, int_mul(quotient, other))
        factor = other
        other = following
        rest = int_sub(value, int_mul(quotient, modulus))
        value = modulus
        modulus = rest
    if not int_eq(value, 1):
        value_error("base is not invertible for the given modulus")
    return factor
