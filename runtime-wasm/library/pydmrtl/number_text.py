"""Ints and floats to and from text. A `text` is an exact `str` or `bytes`."""

from typing import Any, NoReturn

from .errors import overflow_error, value_error
from .floats import FLOAT_INFINITY, float_has_sign, float_is_finite, float_nan
from .intrinsics import (
    bool_to_int,
    float_abs,
    float_copysign,
    float_eq,
    float_to_small,
    has_type,
    in_bounds,
    int_eq,
    int_lt,
    int_shr,
    int_sub,
    is_small,
    text_at,
    text_len,
)
from .ints import int_abs, int_divmod
from .markers import Small, inline, outline
from .primitives.numbers import (
    float_exponent,
    float_ldexp,
    float_parse,
    float_repr,
    float_scan,
    int_bit_length,
    int_long_mul,
    int_nearest_float,
    int_parse,
    int_parse_plain,
    int_ratio,
    int_scan,
    int_to_text,
    number_skip_spaces,
)
from .primitives.text import str_concat, str_slice
from .strings import to_repr
from .text_search import c_int_argument

DEFAULT_DIGIT_LIMIT = 4300
# Longer text is converted in pieces of this many digits.
DECIMAL_PIECE = 360

int_digit_limit = DEFAULT_DIGIT_LIMIT


def get_int_digit_limit() -> int:
    return int_digit_limit


def set_int_digit_limit(digits: Any) -> None:
    """Zero means no limit."""
    global int_digit_limit
    limit = c_int_argument(digits)
    if limit != 0 and limit < 640:
        value_error("maxdigits must be >= 640 or 0 for unlimited")
    int_digit_limit = limit


def exceeds_digit_limit(digits: int) -> bool:
    return int_lt(int_digit_limit, digits) and int_lt(0, int_digit_limit)


@outline
def digit_limit_error(detail: str) -> NoReturn:
    value_error(
        f"Exceeds the limit ({int_to_text(int_digit_limit, 10)} digits) for integer string conversion{detail}; "
        "use sys.set_int_max_str_digits() to increase the limit"
    )


@inline
def allows_long_text() -> bool:
    """False at build time unless the program can change the limit, so only such programs link long conversions."""
    return not int_eq(int_digit_limit, DEFAULT_DIGIT_LIMIT)


def decimal_units(digits: int) -> list[int]:
    """10 to the power of `DECIMAL_PIECE`, its square, and so on, until the next would have this many zeros."""
    units = [int_parse("1" + "0" * DECIMAL_PIECE, 10)]
    while DECIMAL_PIECE << len(units) < digits:
        units.append(int_long_mul(units[-1], units[-1]))
    return units


def int_long_decimal(value: int) -> str:
    """Divides the value in halves, and those again, which takes less than quadratic time."""
    bits = int_bit_length(value)
    if bits < 5000:
        return int_to_text(value, 10)
    pieces = [int_abs(value)]
    # The fraction is just over log10(2).
    units = decimal_units((bits * 1234 >> 12) + 1)
    while units:
        unit = units.pop()
        halves: list[int] = []
        for piece in pieces:
            high, low = int_divmod(piece, unit)
            if high or halves:
                halves.append(high)
            halves.append(low)
        pieces = halves
    texts = ["-" if value < 0 else ""]
    for piece in pieces:
        text = int_to_text(piece, 10)
        texts.append(text if len(texts) == 1 else "0" * (DECIMAL_PIECE - text_len(text)) + text)
    return "".join(texts)


def int_long_parse(digits: str) -> int:
    """The inverse of `int_long_decimal`, for a text of nothing but digits."""
    count = text_len(digits)
    if count < 1500:
        return int_parse(digits, 10)
    pieces: list[int] = []
    while count > 0:
        start = count - DECIMAL_PIECE if count > DECIMAL_PIECE else 0
        pieces.append(int_parse(str_slice(digits, start, count), 10))
        count = start
    for unit in decimal_units(text_len(digits)):
        pieces.append(0)
        pieces = [pieces[index - 1] + pieces[index] * unit for index in range(1, len(pieces), 2)]
    return pieces[0]


def int_decimal(value: int) -> str:
    if is_small(value):
        return int_to_text(value, 10)
    # Conversion is slow, so what is plainly too long is refused first.
    if not exceeds_digit_limit(int_shr(int_bit_length(value), 2)):
        text = int_long_decimal(value) if allows_long_text() else int_to_text(value, 10)
        if not exceeds_digit_limit(int_sub(text_len(text), bool_to_int(int_lt(value, 0)))):
            return text
    digit_limit_error("")


def int_prefixed(value: int, base: Small, prefix: str) -> str:
    text = str_concat(prefix, int_to_text(int_abs(value), base))
    return str_concat("-", text) if int_lt(value, 0) else text


@inline
def int_from_str(text: str) -> int:
    if int_eq(text_len(text), 1):
        digit = int_sub(text_at(text, 0), 48)
        if in_bounds(digit, 10):
            return digit
    value = int_parse_plain(text)
    return int_from_text(text, 10, text) if int_eq(value, 0x3FFF_FFFF_FFFF_FFFF) else value


def int_from_text(text: Any, base: Small, original: Any) -> int:
    digits = int_scan(text, base)
    if int_lt(digits, 0):
        invalid_int_literal(original, base)
    if exceeds_digit_limit(digits):
        digit_limit_error(f": value has {int_to_text(digits, 10)} digits")
    if allows_long_text() and int_eq(base, 10) and has_type(text, str) and int_eq(digits, text_len(text)):
        return int_long_parse(text)
    return int_parse(text, base)


@outline
def invalid_int_literal(text: Any, base: Small) -> NoReturn:
    shown = to_repr(text)
    if int_lt(200, text_len(shown)):
        shown = str_slice(shown, 0, 200)
    value_error(f"invalid literal for int() with base {int_to_text(base, 10)}: {shown}")


def float_from_text(text: Any, original: Any) -> float:
    start = number_skip_spaces(text, 0)
    stop = float_scan(text, start)
    if int_eq(start, stop) or int_lt(number_skip_spaces(text, stop), text_len(text)):
        value_error(f"could not convert string to float: {to_repr(original)}")
    return float_parse(text, start)


def float_hex(value: float) -> str:
    if not float_is_finite(value):
        return float_repr(value)
    sign = "-" if float_has_sign(value) else ""
    if float_eq(value, 0.0):
        return f"{sign}0x0.0p+0"
    exponent = float_exponent(value) - 1
    if exponent < -1022:
        exponent = -1022
    # A marker bit above the mantissa keeps its leading zeros.
    digits = int_to_text(float_to_small(float_ldexp(float_abs(value), 52 - exponent)) + 0x100_0000_0000_0000, 16)
    plus = "" if exponent < 0 else "+"
    return f"{sign}0x{str_slice(digits, 1, 2)}.{str_slice(digits, 2, 15)}p{plus}{int_to_text(exponent, 10)}"


def float_from_hex(text: str) -> float:
    body = text.strip(" \t\n\r\v\f")
    if not body.isascii():
        value_error("invalid hexadecimal floating-point string")
    body = body.lower()
    sign = -1.0 if body.startswith("-") else 1.0
    if body.startswith(("+", "-")):
        body = body[1:]
    if body == "inf" or body == "infinity" or body == "nan":
        return float_copysign(float_nan() if body == "nan" else FLOAT_INFINITY, sign)
    mantissa, marker, power = body.removeprefix("0x").partition("p")
    whole, _, fraction = mantissa.partition(".")
    digits = whole + fraction
    unsigned_power = power[1:] if power.startswith(("+", "-")) else power
    if not digits or digits.strip("0123456789abcdef") or (marker and not unsigned_power.isdigit()):
        value_error("invalid hexadecimal floating-point string")
    value = int_parse(digits, 16)
    exponent = (int_parse(power, 10) if marker else 0) - 4 * text_len(fraction)
    top = int_bit_length(value) + exponent
    if value == 0 or top < -1080:
        return float_copysign(0.0, sign)
    if top <= 1024:
        result = int_ratio(value, 1 << -exponent) if exponent < 0 else int_nearest_float(value << exponent)
        if float_is_finite(result):
            return float_copysign(result, sign)
    overflow_error("hexadecimal value too large to represent as a float")
