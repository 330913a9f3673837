"""The items of a `memoryview`, by `struct` format code, as 64-bit Linux stores them."""

from typing import Any, NoReturn

from .bytes_ import as_bytes
from .calls import has_special
from .errors import type_error, value_error
from .floats import FLOAT_INFINITY, float_has_sign, float_is_finite, float_nan, to_float
from .intrinsics import float_abs, float_copysign, float_nearest, float_to_small, is_instance, small_to_float, text_len
from .ints import to_index
from .markers import Small, outline
from .primitives.numbers import float_exponent, float_ldexp, int_pack, int_unpack


def native_size(code: str) -> Small:
    """0 if there is no such code."""
    if text_len(code) != 1:
        return 0
    if code in "bBc?":
        return 1
    if code in "hHe":
        return 2
    if code in "iIf":
        return 4
    return 8 if code in "lLqQnNPd" else 0


def unpack_native(code: str, data: bytes) -> Any:
    if code == "c":
        return data
    number = int_unpack(data, True, code in "bhilqn")
    if code == "?":
        return number != 0
    return float_from_bits(number, text_len(data)) if code in "efd" else number


def pack_native(code: str, value: Any) -> bytes:
    size = native_size(code)
    if code == "?":
        return b"\1" if value else b"\0"
    if code == "c":
        if not is_instance(value, bytes):
            invalid_item_type(code)
        if text_len(as_bytes(value)) != 1:
            invalid_item_value(code)
        return as_bytes(value)
    if not has_special(value, "__index__") and not (code in "efd" and has_special(value, "__float__")):
        invalid_item_type(code)
    if code in "efd":
        return int_pack(native_float_bits(code, value), size, True)
    number = to_index(value)
    half = 1 << size * 8 - 1
    if not (-half if code in "bhilqnP" else 0) <= number < (half if code in "bhilqn" else half + half):
        invalid_item_value(code)
    return int_pack(number, size, True)


@outline
def invalid_item_type(code: str) -> NoReturn:
    type_error(f"memoryview: invalid type for format '{code}'")


@outline
def invalid_item_value(code: str) -> NoReturn:
    value_error(f"memoryview: invalid value for format '{code}'")


def float_field_widths(size: Small) -> tuple[Small, Small]:
    """The bits in the exponent and in the fraction of an IEEE 754 number of this many bytes."""
    if size == 2:
        return 5, 10
    return (8, 23) if size == 4 else (11, 52)


def float_from_bits(bits: int, size: Small) -> float:
    exponent_width, fraction_width = float_field_widths(size)
    highest = (1 << exponent_width) - 1
    exponent = bits >> fraction_width & highest
    fraction = bits & (1 << fraction_width) - 1
    if exponent == highest:
        magnitude = float_nan() if fraction else FLOAT_INFINITY
    else:
        significand = fraction + (1 << fraction_width) if exponent else fraction
        magnitude = float_ldexp(small_to_float(significand), (exponent or 1) - (highest >> 1) - fraction_width)
    return float_copysign(magnitude, -1.0 if bits >> size * 8 - 1 else 1.0)


def native_float_bits(code: str, item: Any) -> int:
    try:
        value = to_float(item)
    except OverflowError:
        value = None
    if value is None:
        invalid_item_value(code)
    size = native_size(code)
    exponent_width, fraction_width = float_field_widths(size)
    bias = (1 << exponent_width - 1) - 1
    infinity = (1 << exponent_width) - 1 << fraction_width
    if value != value:
        bits = infinity + (1 << fraction_width - 1)
    elif not float_is_finite(value):
        bits = infinity
    elif value == 0.0:
        bits = 0
    else:
        exponent = float_exponent(value) - 1
        if exponent < 1 - bias:
            exponent = 1 - bias
        # The leading bit adds the last 1 to the exponent, and rounding up carries into it.
        significand = float_to_small(float_nearest(float_ldexp(float_abs(value), fraction_width - exponent)))
        bits = (exponent + bias - 1 << fraction_width) + significand
        if bits >= infinity:
            if code == "e":
                invalid_item_value(code)
            bits = infinity
    return bits + (1 << size * 8 - 1) if float_has_sign(value) else bits
