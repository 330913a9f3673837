"""`float`. An operator's own code uses only intrinsics, since the operator would lead back here."""

from typing import Any, NoReturn

from .buffers import buffer_bytes, is_bytes_like
from .calls import call_special, has_special
from .complexes import complex_root_of_negative, complex_square_root
from .errors import overflow_error, type_error, type_name, unwrap, value_error, zero_division
from .formatting import format_float
from .intrinsics import (
    UNBOUND,
    float_abs,
    float_add,
    float_ceil,
    float_copysign,
    float_div,
    float_eq,
    float_floor,
    float_le,
    float_lt,
    float_mul,
    float_nearest,
    float_neg,
    float_sqrt,
    float_sub,
    float_to_small,
    float_trunc,
    has_type,
    int_add,
    int_and,
    int_eq,
    int_lt,
    int_shl,
    int_shr,
    int_sub,
    is_instance,
    is_small,
    object_new,
    small_to_float,
    text_len,
)
from .ints import argument_type_name, as_int, check_number_class, int_abs, int_hash, number_format_spec, to_index
from .markers import builtin, getter, inline, keyed, outline
from .number_text import float_from_hex, float_from_text, float_hex
from .primitives.numbers import (
    float_exponent,
    float_fmod,
    float_fraction_hash,
    float_ldexp,
    float_pow,
    float_pow_small,
    float_repr,
    float_round,
    float_to_big,
    int_bit_length,
    int_nearest_float,
)
from .primitives.text import str_equal
from .strings import as_str, to_str

FLOAT_INFINITY = 1e999
# 2**53: every int up to here is a float.
FLOAT_EXACT_LIMIT = 9007199254740992.0
# 2**62: the first float that is not a small int.
FLOAT_SMALL_LIMIT = 4611686018427387904.0


def float_nan() -> float:
    # Wasm leaves the sign of a computed NaN open.
    return float_abs(float_sub(FLOAT_INFINITY, FLOAT_INFINITY))


@inline
def float_is_finite(value: float) -> bool:
    return float_lt(float_abs(value), FLOAT_INFINITY)


@inline
def float_is_infinite(value: float) -> bool:
    return float_eq(float_abs(value), FLOAT_INFINITY)


@inline
def float_is_nan(value: float) -> bool:
    return not float_eq(value, value)


@inline
def float_has_sign(value: float) -> bool:
    return float_lt(float_copysign(1.0, value), 0.0)


@inline
def as_float(value: Any) -> float:
    if has_type(value, float):
        return value
    return unwrap(value, float)


@inline
def int_to_float(value: int) -> float:
    if is_small(value):
        return small_to_float(value)
    return big_to_float(value)


@outline
def big_to_float(value: int) -> float:
    result = int_nearest_float(value)
    if float_is_infinite(result):
        overflow_error("int too large to convert to float")
    return result


@inline
def float_to_int(value: float) -> int:
    """Truncates."""
    if float_lt(float_abs(value), FLOAT_SMALL_LIMIT):
        return float_to_small(value)
    return huge_float_to_int(value)


@outline
def huge_float_to_int(value: float) -> int:
    if float_is_nan(value):
        value_error("cannot convert float NaN to integer")
    if float_is_infinite(value):
        overflow_error("cannot convert float infinity to integer")
    return float_to_big(value)


@inline
def to_float(value: Any) -> float:
    """What a function that wants a real number makes of its argument."""
    if has_type(value, float):
        return value
    if has_type(value, int):
        return int_to_float(value)
    return real_of_other(value)


def real_of_other(value: Any) -> float:
    if is_instance(value, float):
        return as_float(value)
    result = float_by_protocol(value)
    if result is UNBOUND:
        type_error(f"must be real number, not {type_name(value)}")
    return result


def float_by_protocol(value: Any) -> Any:
    """An exact float from `__float__` or `__index__`, or `UNBOUND`."""
    result = call_special(value, "__float__")
    if result is UNBOUND:
        return int_to_float(to_index(value)) if has_special(value, "__index__") else UNBOUND
    if not is_instance(result, float):
        type_error(f"{type_name(value)}.__float__ returned non-float (type {type_name(result)})")
    return as_float(result)


def float_of(value: Any) -> float:
    """`float(value)`"""
    if has_type(value, float):
        return value
    if has_type(value, int):
        return int_to_float(value)
    if has_type(value, str):
        return float_from_text(value, value)
    result = float_by_protocol(value)
    if result is not UNBOUND:
        return result
    if is_instance(value, str):
        return float_from_text(as_str(value), value)
    if is_bytes_like(value):
        return float_from_text(buffer_bytes(value), value)
    type_error(f"float() argument must be a string or a real number, not '{type_name(value)}'")


@inline
def float_operand(other: Any) -> Any:
    """The other side of an arithmetic operator as a float, or `UNBOUND`."""
    if is_instance(other, float):
        return as_float(other)
    if is_instance(other, int):
        return int_to_float(as_int(other))
    return UNBOUND


@inline
def float_comparand(value: float, other: Any) -> Any:
    """A float that compares with `value` exactly as `other` does, or `UNBOUND`."""
    if is_instance(other, float):
        return as_float(other)
    if not is_instance(other, int):
        return UNBOUND
    whole = as_int(other)
    if is_small(whole):
        nearest = small_to_float(whole)
        if float_lt(float_abs(nearest), FLOAT_EXACT_LIMIT):
            return nearest
    return wide_comparand(value, whole)


@outline
def wide_comparand(value: float, whole: int) -> float:
    if not float_is_finite(value):
        return 0.0
    # Rounding keeps order, so only a tie needs the exact values.
    nearest = int_nearest_float(whole)
    if not float_eq(nearest, value):
        return nearest
    exact = float_to_big(value)
    if int_eq(whole, exact):
        return value
    return FLOAT_INFINITY if int_lt(exact, whole) else float_neg(FLOAT_INFINITY)


def float_hash(value: float) -> int:
    if float_lt(float_abs(value), FLOAT_SMALL_LIMIT) and float_eq(float_trunc(value), value):
        return int_hash(float_to_small(value))
    return float_fraction_hash(value)


@inline
def float_divisor(value: float) -> float:
    if float_eq(value, 0.0):
        zero_division("division by zero")
    return value


def float_modulo(dividend: float, divisor: float) -> float:
    rest = float_fmod(dividend, float_divisor(divisor))
    if float_eq(rest, 0.0):
        return float_copysign(0.0, divisor)
    if float_lt(rest, 0.0) is float_lt(divisor, 0.0):
        return rest
    return float_add(rest, divisor)


def float_floor_divide(dividend: float, divisor: float) -> float:
    # Flooring the rounded quotient would be wrong: 1 // 0.1 is 9.0.
    rest = float_fmod(dividend, float_divisor(divisor))
    quotient = float_div(float_sub(dividend, rest), divisor)
    if not float_eq(rest, 0.0) and float_lt(rest, 0.0) is not float_lt(divisor, 0.0):
        quotient = float_sub(quotient, 1.0)
    if float_eq(quotient, 0.0):
        return float_copysign(0.0, float_div(dividend, divisor))
    whole = float_floor(quotient)
    return float_add(whole, 1.0) if float_lt(0.5, float_sub(quotient, whole)) else whole


@outline
def check_float_power(base: float, exponent: float) -> None:
    """Raises if a power that is not finite is an error."""
    if float_is_finite(base) and float_is_finite(exponent):
        if float_eq(base, 0.0):
            zero_division("zero to a negative power")
        raise OverflowError(34, "Numerical result out of range")


@inline
@keyed("exponent")
def float_integral_power(base: float, exponent: int) -> float:
    """Kept apart from `float_power` because its result is never complex."""
    if int_eq(exponent, 2):
        result = float_mul(base, base)
    elif int_lt(int_abs(exponent), 0x1_0000_0000):
        result = float_pow_small(base, exponent)
    else:
        result = float_pow(base, int_to_float(exponent))
    if not float_is_finite(result):
        check_float_power(base, 1.0)
    return result


@inline
@keyed("exponent")
def float_power(base: float, exponent: float) -> Any:
    if float_eq(exponent, 2.0):
        return float_integral_power(base, 2)
    if float_eq(exponent, 0.5):
        if float_lt(base, 0.0) and float_is_finite(base):
            return complex_square_root(base)
        return float_sqrt(float_abs(base))
    if float_lt(float_floor(exponent), exponent) and float_lt(base, 0.0) and float_is_finite(base):
        return complex_root_of_negative(base, exponent)
    result = float_pow(base, exponent)
    if not float_is_finite(result):
        check_float_power(base, exponent)
    return result


def refuse_float_modulus() -> NoReturn:
    type_error("pow() 3rd argument not allowed unless all arguments are integers")


def float_round_to(value: float, places: int) -> float:
    if int_lt(323, places) or not float_is_finite(value):
        return value
    if int_lt(int_add(places, 308), 0):
        return float_mul(0.0, value)
    result = float_round(value, places)
    if float_is_infinite(result):
        overflow_error("rounded value too large to represent")
    return result


@builtin("float")
class Float:
    _value: float

    _leaves_keywords = "__new__"

    @inline
    def __new__(cls: Any, x: Any = 0.0, /) -> Any:
        value = float_of(x)
        if cls is float:
            return value
        check_number_class(cls, float, "float")
        return object_new(cls, value)

    def __repr__(self, /) -> str:
        return float_repr(as_float(self))

    def __format__(self, format_spec: Any, /) -> str:
        as_float(self)
        spec = number_format_spec(format_spec)
        if int_eq(text_len(spec), 0):
            return to_str(self)
        return format_float(self, spec)

    def __hash__(self, /) -> int:
        return float_hash(as_float(self))

    @inline
    def __bool__(self, /) -> bool:
        return not float_eq(as_float(self), 0.0)

    def __float__(self, /) -> float:
        return as_float(self)

    __pos__ = __float__
    conjugate = __float__

    def __int__(self, /) -> int:
        return float_to_int(as_float(self))

    __trunc__ = __int__

    def __floor__(self, /) -> int:
        return float_to_int(float_floor(as_float(self)))

    def __ceil__(self, /) -> int:
        return float_to_int(float_ceil(as_float(self)))

    def __round__(self, ndigits: Any = None, /) -> Any:
        value = as_float(self)
        if ndigits is None:
            return float_to_int(float_nearest(value))
        return float_round_to(value, to_index(ndigits))

    @inline
    def __neg__(self, /) -> float:
        return float_neg(as_float(self))

    @inline
    def __abs__(self, /) -> float:
        return float_abs(as_float(self))

    @inline
    def __eq__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_comparand(value, other)
        if operand is not UNBOUND:
            return float_eq(value, operand)
        return NotImplemented

    @inline
    def __ne__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_comparand(value, other)
        if operand is not UNBOUND:
            return not float_eq(value, operand)
        return NotImplemented

    @inline
    def __lt__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_comparand(value, other)
        if operand is not UNBOUND:
            return float_lt(value, operand)
        return NotImplemented

    @inline
    def __le__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_comparand(value, other)
        if operand is not UNBOUND:
            return float_le(value, operand)
        return NotImplemented

    @inline
    def __gt__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_comparand(value, other)
        if operand is not UNBOUND:
            return float_lt(operand, value)
        return NotImplemented

    @inline
    def __ge__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_comparand(value, other)
        if operand is not UNBOUND:
            return float_le(operand, value)
        return NotImplemented

    @inline
    def __add__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_add(value, operand)
        return NotImplemented

    @inline
    def __mul__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_mul(value, operand)
        return NotImplemented

    __radd__ = __add__
    __rmul__ = __mul__

    @inline
    def __sub__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_sub(value, operand)
        return NotImplemented

    @inline
    def __rsub__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_sub(operand, value)
        return NotImplemented

    @inline
    def __truediv__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_div(value, float_divisor(operand))
        return NotImplemented

    @inline
    def __rtruediv__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_div(operand, float_divisor(value))
        return NotImplemented

    def __floordiv__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_floor_divide(value, operand)
        return NotImplemented

    def __rfloordiv__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_floor_divide(operand, value)
        return NotImplemented

    def __mod__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_modulo(value, operand)
        return NotImplemented

    def __rmod__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_modulo(operand, value)
        return NotImplemented

    def __divmod__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_floor_divide(value, operand), float_modulo(value, operand)
        return NotImplemented

    def __rdivmod__(self, other: Any, /) -> Any:
        value = as_float(self)
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_floor_divide(operand, value), float_modulo(operand, value)
        return NotImplemented

    @inline
    @keyed("other")
    def __pow__(self, other: Any, mod: Any = None, /) -> Any:
        value = as_float(self)
        if mod is not None:
            refuse_float_modulus()
        if is_instance(other, int):
            return float_integral_power(value, as_int(other))
        if is_instance(other, float):
            return float_power(value, as_float(other))
        return NotImplemented

    @inline
    @keyed("self")
    def __rpow__(self, other: Any, mod: Any = None, /) -> Any:
        value = as_float(self)
        if mod is not None:
            refuse_float_modulus()
        operand = float_operand(other)
        if operand is not UNBOUND:
            return float_power(operand, value)
        return NotImplemented

    def __getnewargs__(self, /) -> tuple[float]:
        return (as_float(self),)

    @classmethod
    def __getformat__(cls: Any, typestr: Any, /) -> str:
        if not is_instance(typestr, str):
            type_error(f"__getformat__() argument must be str, not {argument_type_name(typestr)}")
        if not str_equal(as_str(typestr), "double") and not str_equal(as_str(typestr), "float"):
            value_error("__getformat__() argument 1 must be 'double' or 'float'")
        return "IEEE, little-endian"

    @getter
    def real(self) -> float:
        return as_float(self)

    @getter
    def imag(self) -> float:
        return 0.0

    def is_integer(self, /) -> bool:
        value = as_float(self)
        return float_eq(float_sub(value, float_floor(value)), 0.0)

    def as_integer_ratio(self, /) -> tuple[int, int]:
        value = as_float(self)
        if float_is_infinite(value):
            overflow_error("cannot convert Infinity to integer ratio")
        if float_is_nan(value):
            value_error("cannot convert NaN to integer ratio")
        if float_eq(float_floor(value), value):
            return float_to_int(value), 1
        shift = int_sub(53, float_exponent(value))
        mantissa = float_to_small(float_ldexp(value, shift))
        zeros = int_sub(int_bit_length(int_and(mantissa, int_sub(0, mantissa))), 1)
        return int_shr(mantissa, zeros), int_shl(1, int_sub(shift, zeros))

    def hex(self, /) -> str:
        return float_hex(as_float(self))

    @classmethod
    def fromhex(cls: Any, string: Any, /) -> Any:
        if not is_instance(string, str):
            type_error("bad argument type for built-in operation")
        value = float_from_hex(as_str(string))
        return value if cls is float else cls(value)

    @classmethod
    def from_number(cls: Any, number: Any, /) -> Any:
        value = to_float(number)
        return value if cls is float else cls(value)
