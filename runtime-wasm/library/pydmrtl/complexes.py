"""`complex`. As in C's Annex G, a real operand is not made complex first, and infinities survive."""

from typing import Any, NoReturn

from .calls import call_special, has_special
from .errors import overflow_error, type_error, type_name, value_error, zero_division
from .floats import (
    FLOAT_INFINITY,
    float_by_protocol,
    float_comparand,
    float_divisor,
    float_has_sign,
    float_hash,
    float_is_finite,
    float_is_infinite,
    float_is_nan,
    float_nan,
    float_operand,
    to_float,
)
from .formatting import format_float
from .intrinsics import (
    UNBOUND,
    float_abs,
    float_add,
    float_copysign,
    float_div,
    float_eq,
    float_floor,
    float_le,
    float_lt,
    float_mul,
    float_neg,
    float_sqrt,
    float_sub,
    float_to_small,
    has_type,
    int_eq,
    int_sub,
    is_instance,
    object_new,
    text_len,
)
from .ints import check_number_class, int_abs, number_format_spec
from .markers import builtin, getter, inline, outline
from .primitives.numbers import (
    float_atan2,
    float_cos,
    float_exp,
    float_log,
    float_magnitude,
    float_parse,
    float_pow,
    float_repr,
    float_scan,
    float_sin,
    int_parse,
    number_skip_spaces,
)
from .primitives.text import real_spec_error, str_concat, str_slice
from .strings import as_str, to_repr, to_str


@inline
def make_complex(real: float, imag: float) -> Any:
    return object_new(Complex, real, imag)


def infinity_direction(value: float) -> float:
    return float_copysign(1.0 if float_is_infinite(value) else 0.0, value)


def nan_to_zero(value: float) -> float:
    return float_copysign(0.0, value) if float_is_nan(value) else value


def either_infinite(a: float, b: float) -> bool:
    return float_is_infinite(a) or float_is_infinite(b)


@inline
def complex_product(a: float, b: float, c: float, d: float) -> Any:
    """`(a + bj) * (c + dj)`"""
    real = float_sub(float_mul(a, c), float_mul(b, d))
    imag = float_add(float_mul(a, d), float_mul(b, c))
    if float_is_nan(real) and float_is_nan(imag):
        real, imag = infinite_product(a, b, c, d)
    return make_complex(real, imag)


@outline
def infinite_product(a: float, b: float, c: float, d: float) -> tuple[float, float]:
    left = either_infinite(a, b)
    right = either_infinite(c, d)
    if not (left or right or either_infinite(a * c, b * d) or either_infinite(a * d, b * c)):
        return float_nan(), float_nan()
    a = infinity_direction(a) if left else nan_to_zero(a)
    b = infinity_direction(b) if left else nan_to_zero(b)
    c = infinity_direction(c) if right else nan_to_zero(c)
    d = infinity_direction(d) if right else nan_to_zero(d)
    return FLOAT_INFINITY * (a * c - b * d), FLOAT_INFINITY * (a * d + b * c)


def complex_quotient(a: float, b: float, c: float, d: float) -> Any:
    """`(a + bj) / (c + dj)`, by Smith's method, which avoids needless overflow."""
    if float_le(float_abs(d), float_abs(c)):
        ratio = float_div(d, float_divisor(c))
        scale = c + d * ratio
        real = float_div(a + b * ratio, scale)
        imag = float_div(b - a * ratio, scale)
    else:
        ratio = float_div(c, d)
        scale = c * ratio + d
        real = float_div(a * ratio + b, scale)
        imag = float_div(b * ratio - a, scale)
    if float_is_nan(real) and float_is_nan(imag):
        if either_infinite(a, b) and float_is_finite(c) and float_is_finite(d):
            x = infinity_direction(a)
            y = infinity_direction(b)
            real = FLOAT_INFINITY * (x * c + y * d)
            imag = FLOAT_INFINITY * (y * c - x * d)
        elif either_infinite(c, d) and float_is_finite(a) and float_is_finite(b):
            x = infinity_direction(c)
            y = infinity_direction(d)
            real = 0.0 * (a * x + b * y)
            imag = 0.0 * (b * x - a * y)
    return make_complex(real, imag)


def real_over_complex(a: float, c: float, d: float) -> Any:
    if float_le(float_abs(d), float_abs(c)):
        ratio = float_div(d, float_divisor(c))
        scale = c + d * ratio
        real = float_div(a, scale)
        imag = float_div(-a * ratio, scale)
    else:
        ratio = float_div(c, d)
        scale = c * ratio + d
        real = float_div(a * ratio, scale)
        imag = float_div(-a, scale)
    if float_is_nan(real) and float_is_nan(imag) and float_is_finite(a) and either_infinite(c, d):
        real = 0.0 * (a * infinity_direction(c))
        imag = 0.0 * (-a * infinity_direction(d))
    return make_complex(real, imag)


def complex_in_range(real: float, imag: float) -> Any:
    if either_infinite(real, imag):
        overflow_error("complex exponentiation")
    return make_complex(real, imag)


def refuse_complex_power() -> NoReturn:
    zero_division("zero to a negative or complex power")


@outline
def complex_square_root(base: float) -> Any:
    """`base ** 0.5` for a negative base. The factor is `cos(pi / 2)`: every `x ** 0.5` would else link `cos`."""
    length = float_sqrt(float_neg(base))
    return make_complex(float_mul(length, 6.123233995736766e-17), length)


@outline
def complex_root_of_negative(base: float, exponent: float) -> Any:
    length = float_pow(float_neg(base), exponent)
    phase = float_mul(3.141592653589793, exponent)
    return complex_in_range(float_mul(length, float_cos(phase)), float_mul(length, float_sin(phase)))


def complex_whole_power(a: float, b: float, exponent: int) -> Any:
    real = 1.0
    imag = 0.0
    count = int_abs(exponent)
    while count:
        if count & 1:
            product = complex_product(real, imag, a, b)
            real = product._real
            imag = product._imag
        count >>= 1
        square = complex_product(a, b, a, b)
        a = square._real
        b = square._imag
    if exponent < 0:
        if real == 0.0 and imag == 0.0:
            refuse_complex_power()
        inverse = complex_quotient(1.0, 0.0, real, imag)
        return complex_in_range(inverse._real, inverse._imag)
    return complex_in_range(real, imag)


def complex_power(a: float, b: float, c: float, d: float, modulus: Any) -> Any:
    """`pow(a + bj, c + dj, modulus)`"""
    if modulus is not None:
        value_error("complex modulo")
    if d == 0.0 and c == float_floor(c) and float_abs(c) <= 100.0:
        return complex_whole_power(a, b, float_to_small(c))
    if a == 0.0 and b == 0.0:
        if d != 0.0 or c < 0.0:
            refuse_complex_power()
        return make_complex(0.0, 0.0)
    radius = float_magnitude(a, b)
    angle = float_atan2(b, a)
    length = float_pow(radius, c)
    phase = angle * c
    if d != 0.0:
        length *= float_exp(-angle * d)
        phase += d * float_log(radius)
    # CPython mistakes the `EDOM` of `cos(inf)` for its own.
    if float_is_infinite(phase):
        refuse_complex_power()
    return complex_in_range(length * float_cos(phase), length * float_sin(phase))


def complex_part_text(value: float) -> str:
    text = float_repr(value)
    if float_lt(float_abs(value), 1e16) and float_eq(float_floor(value), value):
        return str_slice(text, 0, int_sub(text_len(text), 2))
    return text


def complex_by_protocol(value: Any) -> Any:
    """What `__complex__` gives, or `UNBOUND`."""
    result = call_special(value, "__complex__")
    if result is not UNBOUND and not is_instance(result, Complex):
        type_error(f"__complex__ returned non-complex (type {type_name(result)})")
    return result


def to_complex(value: Any) -> Any:
    """What a function that wants a complex number makes of its argument."""
    if is_instance(value, Complex):
        return value
    result = complex_by_protocol(value)
    return make_complex(to_float(value), 0.0) if result is UNBOUND else result


def complex_of(value: Any) -> Any:
    """`complex(value)`, though perhaps of a subclass."""
    if is_instance(value, str):
        return complex_from_text(as_str(value))
    result = complex_by_protocol(value)
    if result is not UNBOUND:
        return result
    if not has_special(value, "__float__") and not has_special(value, "__index__"):
        type_error(f"complex() argument must be a string or a number, not {type_name(value)}")
    return make_complex(to_float(value), 0.0)


def complex_argument(value: Any, name: str) -> float:
    result = float_by_protocol(value)
    if result is UNBOUND:
        type_error(f"complex() argument '{name}' must be a real number, not {type_name(value)}")
    return result


def complex_of_parts(real: Any, imag: Any) -> Any:
    """`complex(real, imag)`. Either may itself be complex."""
    first = complex_by_protocol(real)
    x = complex_argument(real, "real") if first is UNBOUND else first._real
    if imag is UNBOUND:
        return make_complex(x, 0.0 if first is UNBOUND else first._imag)
    if is_instance(imag, Complex):
        x = float_sub(x, imag._imag)
        y = imag._real
    else:
        y = complex_argument(imag, "imag")
    return make_complex(x, y if first is UNBOUND else float_add(y, first._imag))


def complex_from_text(text: str) -> Any:
    at = number_skip_spaces(text, 0)
    bracketed = text[at : at + 1] == "("
    if bracketed:
        at = number_skip_spaces(text, at + 1)
    real = 0.0
    imag = 0.0
    stop = float_scan(text, at)
    imaginary = True
    if stop > at and text[stop : stop + 1] not in ("j", "J"):
        real = float_parse(text, at)
        at = stop
        imaginary = text[at : at + 1] in ("+", "-")
    if imaginary:
        stop = float_scan(text, at)
        if stop > at:
            imag = float_parse(text, at)
        else:
            imag = -1.0 if text[at : at + 1] == "-" else 1.0
            stop = at + 1 if text[at : at + 1] in ("+", "-") else at
        if text[stop : stop + 1] not in ("j", "J"):
            malformed_complex(text)
        at = stop + 1
    at = number_skip_spaces(text, at)
    if bracketed:
        if text[at : at + 1] != ")":
            malformed_complex(text)
        at = number_skip_spaces(text, at + 1)
    if at < text_len(text):
        malformed_complex(text)
    return make_complex(real, imag)


@outline
def malformed_complex(text: str) -> NoReturn:
    for at in range(text_len(text)):
        if text[at] == "_" and not (text[at - 1 : at].isdecimal() and text[at + 1 : at + 2].isdecimal()):
            value_error(f"could not convert string to complex: {to_repr(text)}")
    value_error("complex() arg is a malformed string")


def complex_equals(value: Any, other: Any) -> Any:
    if is_instance(other, Complex):
        return float_eq(value._real, other._real) and float_eq(value._imag, other._imag)
    operand = float_comparand(value._real, other)
    if operand is UNBOUND:
        return NotImplemented
    return float_eq(value._real, operand) and float_eq(value._imag, 0.0)


@builtin("complex")
class Complex:
    _real: float
    _imag: float

    @inline
    def __new__(cls: Any, lone: Any = UNBOUND, /, imag: Any = UNBOUND, *, real: Any = UNBOUND) -> Any:
        # Only a lone positional argument may be a string, so `real=` is a parameter of its own.
        if lone is UNBOUND:
            value = complex_of_parts(0.0 if real is UNBOUND else real, imag)
        elif real is not UNBOUND:
            type_error("argument for complex() given by name ('real') and position (1)")
        elif imag is UNBOUND:
            value = complex_of(lone)
        elif (has_type(lone, float) or has_type(lone, int)) and (has_type(imag, float) or has_type(imag, int)):
            value = make_complex(to_float(lone), to_float(imag))
        else:
            value = complex_of_parts(lone, imag)
        if cls is not Complex:
            check_number_class(cls, Complex, "complex")
        return object_new(cls, value._real, value._imag)

    def __repr__(self, /) -> str:
        imag = complex_part_text(self._imag)
        if float_eq(self._real, 0.0) and not float_has_sign(self._real):
            return str_concat(imag, "j")
        plus = "" if float_has_sign(self._imag) and not float_is_nan(self._imag) else "+"
        return f"({complex_part_text(self._real)}{plus}{imag}j)"

    def __format__(self, format_spec: Any, /) -> str:
        spec = number_format_spec(format_spec)
        if int_eq(text_len(spec), 0):
            return to_str(self)
        return format_complex(self._real, self._imag, spec)

    def __hash__(self, /) -> int:
        mixed = float_hash(self._real) + 1000003 * float_hash(self._imag)
        wrapped = ((mixed + 0x8000_0000_0000_0000) & 0xFFFF_FFFF_FFFF_FFFF) - 0x8000_0000_0000_0000
        return -2 if wrapped == -1 else wrapped

    def __bool__(self, /) -> bool:
        return not (float_eq(self._real, 0.0) and float_eq(self._imag, 0.0))

    def __eq__(self, other: Any, /) -> Any:
        return complex_equals(self, other)

    def __ne__(self, other: Any, /) -> Any:
        equal = complex_equals(self, other)
        return NotImplemented if equal is NotImplemented else not equal

    def __complex__(self, /) -> Any:
        return make_complex(self._real, self._imag)

    __pos__ = __complex__

    @inline
    def __neg__(self, /) -> Any:
        return make_complex(float_neg(self._real), float_neg(self._imag))

    @inline
    def __abs__(self, /) -> float:
        length = float_magnitude(self._real, self._imag)
        if float_is_infinite(length) and not either_infinite(self._real, self._imag):
            overflow_error("absolute value too large")
        return length

    @inline
    def __add__(self, other: Any, /) -> Any:
        if is_instance(other, Complex):
            return make_complex(float_add(self._real, other._real), float_add(self._imag, other._imag))
        operand = float_operand(other)
        if operand is UNBOUND:
            return NotImplemented
        return make_complex(float_add(self._real, operand), self._imag)

    @inline
    def __mul__(self, other: Any, /) -> Any:
        if is_instance(other, Complex):
            return complex_product(self._real, self._imag, other._real, other._imag)
        operand = float_operand(other)
        if operand is UNBOUND:
            return NotImplemented
        return make_complex(float_mul(self._real, operand), float_mul(self._imag, operand))

    __radd__ = __add__
    __rmul__ = __mul__

    @inline
    def __sub__(self, other: Any, /) -> Any:
        if is_instance(other, Complex):
            return make_complex(float_sub(self._real, other._real), float_sub(self._imag, other._imag))
        operand = float_operand(other)
        if operand is UNBOUND:
            return NotImplemented
        return make_complex(float_sub(self._real, operand), self._imag)

    def __rsub__(self, other: Any, /) -> Any:
        if is_instance(other, Complex):
            return make_complex(float_sub(other._real, self._real), float_sub(other._imag, self._imag))
        operand = float_operand(other)
        if operand is UNBOUND:
            return NotImplemented
        return make_complex(float_sub(operand, self._real), float_neg(self._imag))

    def __truediv__(self, other: Any, /) -> Any:
        if is_instance(other, Complex):
            return complex_quotient(self._real, self._imag, other._real, other._imag)
        operand = float_operand(other)
        if operand is UNBOUND:
            return NotImplemented
        return make_complex(float_div(self._real, float_divisor(operand)), float_div(self._imag, operand))

    def __rtruediv__(self, other: Any, /) -> Any:
        if is_instance(other, Complex):
            return complex_quotient(other._real, other._imag, self._real, self._imag)
        operand = float_operand(other)
        if operand is UNBOUND:
            return NotImplemented
        return real_over_complex(operand, self._real, self._imag)

    def __pow__(self, other: Any, mod: Any = None, /) -> Any:
        if is_instance(other, Complex):
            return complex_power(self._real, self._imag, other._real, other._imag, mod)
        operand = float_operand(other)
        if operand is UNBOUND:
            return NotImplemented
        return complex_power(self._real, self._imag, operand, 0.0, mod)

    def __rpow__(self, other: Any, mod: Any = None, /) -> Any:
        if is_instance(other, Complex):
            return complex_power(other._real, other._imag, self._real, self._imag, mod)
        operand = float_operand(other)
        if operand is UNBOUND:
            return NotImplemented
        return complex_power(operand, 0.0, self._real, self._imag, mod)

    def __getnewargs__(self, /) -> tuple[float, float]:
        return self._real, self._imag

    @getter
    def real(self) -> float:
        return self._real

    @getter
    def imag(self) -> float:
        return self._imag

    def conjugate(self, /) -> Any:
        return make_complex(self._real, float_neg(self._imag))

    @classmethod
    def from_number(cls: Any, number: Any, /) -> Any:
        source = to_complex(number)
        value = make_complex(source._real, source._imag)
        return value if cls is Complex else cls(value)


def format_complex(real: float, imag: float, spec: str) -> str:
    """Formats each part as a float, and pads the whole."""
    # A complex takes the types that a float does, but for `%`.
    complaint = real_spec_error(spec, "complex")
    if complaint:
        value_error(complaint)
    fill = ""
    align = ">"
    if spec[1:2] in ("<", ">", "^", "="):
        fill = spec[0]
        spec = spec[1:]
    if spec[:1] in ("<", ">", "^", "="):
        align = spec[0]
        spec = spec[1:]
    sign = spec[0] if spec[:1] in ("+", "-", " ") else ""
    spec = spec.removeprefix(sign)
    flags = "z" if spec.startswith("z") else ""
    if spec.startswith(flags + "#"):
        flags += "#"
    spec = spec.removeprefix(flags)
    rest = spec.lstrip("0123456789")
    width = spec.removesuffix(rest)
    style = rest.lstrip(",_").removeprefix(".").lstrip("0123456789").lstrip(",_")
    if style == "%":
        value_error("Unknown format code '%' for object of type 'complex'")
    if fill == "0" or (not fill and width.startswith("0")):
        value_error("Zero padding is not allowed in complex format specifier")
    if align == "=":
        value_error("'=' alignment flag is not allowed in complex format specifier")
    if not style and rest.partition(".")[2][:1].isdigit():
        rest += "g"
    if not style and real == 0.0 and not float_has_sign(real):
        text = format_complex_part(imag, sign + flags + rest, style) + "j"
    else:
        text = format_complex_part(real, sign + flags + rest, style)
        text += format_complex_part(imag, "+" + flags + rest, style) + "j"
        if not style:
            text = f"({text})"
    gap = (int_parse(width, 10) if width else 0) - text_len(text)
    before = gap if align == ">" else gap // 2 if align == "^" else 0
    fill = fill or " "
    return fill * before + text + fill * (gap - before)


def format_complex_part(value: float, spec: str, style: str) -> str:
    text = format_float(value, spec or "-")
    if style or spec.endswith("g") or not text.endswith(".0"):
        return text
    return text[:-1] if "#" in spec else text[:-2]
