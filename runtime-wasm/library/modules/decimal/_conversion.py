"""Making numbers from other values."""

from typing import Any

from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.floats import as_float, float_has_sign, float_is_finite
from pydmrtl.intrinsics import is_instance
from pydmrtl.ints import as_int
from pydmrtl.strings import as_str

from . import _rounding
from ._rounding import FINITE, INFINITE, QUIET, SIGNALING, invalid, make
from ._signals import BAD_SYNTAX, FLOAT_OPERATION
from ._text import parse, parse_plain, value_of


def from_int(value: int) -> Any:
    return make(1, -value, 0) if value < 0 else make(0, value, 0)


def from_float(value: float) -> Any:
    sign = 1 if float_has_sign(value) else 0
    if not float_is_finite(value):
        return make(sign, 0, 0, INFINITE) if value == value else make(0, 0, 0, QUIET)
    numerator, denominator = abs(value).as_integer_ratio()
    places = denominator.bit_length() - 1
    return make(sign, numerator * (_rounding.ten_to(places) >> places), -places)


def from_real(value: Any) -> Any:
    if is_instance(value, float):
        return from_float(as_float(value))
    if not is_instance(value, int):
        type_error("argument must be int or float")
    return from_int(as_int(value))


def operand(value: Any) -> Any:
    if is_instance(value, _rounding.Decimal):
        return value
    if not is_instance(value, int):
        type_error(f"conversion from {type_name(value)} to Decimal is not supported")
    return from_int(as_int(value))


def _from_parts(parts: Any) -> Any:
    if len(parts) != 3:
        value_error("argument must be a sequence of length 3")
    sign, digits, exponent = parts
    if not is_instance(sign, int) or not 0 <= sign <= 1:
        value_error("sign must be an integer with the value 0 or 1")
    kind = FINITE
    if is_instance(exponent, str):
        if exponent not in ("F", "n", "N"):
            value_error("string argument in the third position must be 'F', 'n' or 'N'")
        kind = INFINITE if exponent == "F" else QUIET if exponent == "n" else SIGNALING
    elif not is_instance(exponent, int):
        value_error("exponent must be an integer")
    if not is_instance(digits, tuple) and not is_instance(digits, list):
        value_error("coefficient must be a tuple of digits")
    text = "0"
    for digit in digits:
        if not is_instance(digit, int) or not 0 <= digit <= 9:
            value_error("coefficient must be a tuple of digits")
        text += chr(48 + as_int(digit))
    places = as_int(exponent) if is_instance(exponent, int) else 0
    return make(as_int(sign), 0 if kind == INFINITE else value_of(text), places, kind)


def converted(value: Any, context: Any, is_lenient: bool) -> Any:
    if is_instance(value, str):
        number = parse_plain(as_str(value))
        if number is None:
            number = parse(as_str(value).strip().replace("_", "") if is_lenient else as_str(value))
        return invalid(context, BAD_SYNTAX) if number is None else number
    if is_instance(value, float):
        context._status |= FLOAT_OPERATION
        return from_float(as_float(value))
    return _from_parts(value) if is_instance(value, tuple) or is_instance(value, list) else operand(value)
