"""`int` and `bool`. An operator's own code uses only intrinsics, since the operator would lead back here."""

from typing import Any

from .buffers import buffer_bytes, is_byte_string, is_bytes_like
from .bytes_ import as_bytes, bytes_from_iterable, call_bytes
from .calls import call_special, has_special
from .errors import memory_error, overflow_error, type_error, type_name, unwrap, value_error, zero_division
from .floats import FLOAT_EXACT_LIMIT, float_is_infinite, float_to_int, int_to_float
from .formatting import format_int
from .int_powers import int_modular_power, int_power, int_raise
from .intrinsics import (
    UNBOUND,
    bool_to_int,
    float_abs,
    float_div,
    float_lt,
    has_type,
    in_bounds,
    int_add,
    int_and,
    int_eq,
    int_floordiv,
    int_le,
    int_lt,
    int_mod,
    int_mul,
    int_or,
    int_shl,
    int_shr,
    int_sub,
    int_xor,
    is_instance,
    is_small,
    is_subtype,
    object_new,
    small_to_float,
    text_len,
)
from .markers import Small, builtin, getter, inline, keyed, outline
from .number_text import int_decimal, int_from_str, int_from_text
from .operators import object_as_bool
from .primitives.numbers import (
    int_bit_count,
    int_bit_length,
    int_leftover,
    int_pack,
    int_ratio,
    int_shift_far,
    int_unpack,
)
from .primitives.text import str_equal
from .strings import as_str, to_str


@inline
def as_int(value: Any) -> int:
    if has_type(value, int):
        return value
    if has_type(value, bool):
        return bool_to_int(value)
    return unwrap(value, int)


@inline
def to_index(value: Any) -> int:
    """`operator.index`, which always gives an exact int."""
    if has_type(value, int):
        return value
    return index_of_other(value)


def index_of_other(value: Any) -> int:
    if is_instance(value, int):
        return as_int(value)
    result = call_special(value, "__index__")
    if result is UNBOUND:
        type_error(f"'{type_name(value)}' object cannot be interpreted as an integer")
    if not is_instance(result, int):
        type_error(f"__index__ returned non-int (type {type_name(result)})")
    return as_int(result)


@inline
def to_small(value: Any) -> Small:
    index = to_index(value)
    if is_small(index):
        return index
    return saturated_small(index)


@inline
def index_sized(index: int) -> int:
    """The index unchanged, if it fits a C `ssize_t`."""
    if not is_small(index):
        saturated_small(index)
    return index


@outline
def saturated_small(index: int) -> Small:
    """CPython's sizes have one more bit than ours. No object is that large, so the nearest one serves."""
    if int_lt(0x7FFF_FFFF_FFFF_FFFF, index) or int_lt(index, int_sub(0, 0x8000_0000_0000_0000)):
        overflow_error("cannot fit 'int' into an index-sized integer")
    return int_sub(0, 0x3FFF_FFFF_FFFF_FFFF) if int_lt(index, 0) else 0x3FFF_FFFF_FFFF_FFFF


INT_HASH_MODULUS = 0x1FFF_FFFF_FFFF_FFFF


@inline
def int_hash(value: int) -> int:
    if in_bounds(value, INT_HASH_MODULUS):
        return value
    return int_reduced_hash(value)


def int_reduced_hash(value: int) -> int:
    reduced = int_mod(int_abs(value), INT_HASH_MODULUS)
    if int_le(0, value):
        return reduced
    return int_sub(0, 2 if int_eq(reduced, 1) else reduced)


@inline
def int_abs(value: int) -> int:
    return int_sub(0, value) if int_lt(value, 0) else value


@inline
def int_divisor(value: int) -> int:
    if int_eq(value, 0):
        zero_division("division by zero")
    return value


@inline
def int_divmod(dividend: int, divisor: int) -> tuple[int, int]:
    quotient = int_floordiv(dividend, int_divisor(divisor))
    if is_small(divisor):
        rest = int_mod(dividend if is_small(dividend) else int_leftover(dividend, divisor, quotient), divisor)
    else:
        rest = int_wide_leftover(dividend, divisor, quotient)
    return quotient, rest


@outline
def int_wide_leftover(dividend: int, divisor: int, quotient: int) -> int:
    """The remainder, without a second long division. Of a long quotient, only the low bits matter."""
    bits = int_bit_length(divisor)
    if int_lt(divisor, 0) or int_le(int_bit_length(quotient), int_add(bits, bits)):
        return int_sub(dividend, int_mul(quotient, divisor))
    mask = int_sub(int_shl(1, bits), 1)
    return int_and(int_sub(int_and(dividend, mask), int_mul(int_and(quotient, mask), divisor)), mask)


@inline
def int_true_divide(dividend: int, divisor: int) -> float:
    if int_eq(divisor, 0):
        zero_division("division by zero")
    if is_small(dividend) and is_small(divisor):
        top = small_to_float(dividend)
        bottom = small_to_float(divisor)
        # Random number generators divide by the limit itself.
        if float_lt(float_abs(bottom), FLOAT_EXACT_LIMIT) or int_eq(divisor, 0x20_0000_0000_0000):
            if float_lt(float_abs(top), FLOAT_EXACT_LIMIT):
                return float_div(top, bottom)
    return int_wide_divide(dividend, divisor)


@outline
def int_wide_divide(dividend: int, divisor: int) -> float:
    quotient = int_ratio(dividend, divisor)
    if float_is_infinite(quotient):
        overflow_error("integer division result too large for a float")
    return quotient


@inline
def int_shift_left(value: int, count: int) -> int:
    if in_bounds(count, 4097):
        return int_shl(value, count)
    return int_shift_left_far(value, count)


@outline
def int_shift_left_far(value: int, count: int) -> int:
    if int_lt(count, 0):
        value_error("negative shift count")
    if is_small(count):
        return int_shift_far(value, count)
    if int_eq(value, 0):
        return 0
    # CPython allows 2**63 / 30 digits of 30 bits before it asks for memory.
    if int_lt(count, 0x7FFF_FFFF_FFFF_FFDA):
        memory_error()
    overflow_error("too many digits in integer")


@inline
def int_shift_right(value: int, count: int) -> int:
    if int_lt(count, 0):
        value_error("negative shift count")
    if is_small(count):
        return int_shr(value, count)
    return int_shr(value, 0x100_0000_0000)


def int_round(value: int, places: int) -> int:
    if int_le(0, places):
        return value
    if int_lt(int_bit_length(value), int_sub(0, places)):
        return 0
    unit = int_power(10, int_sub(0, places))
    units = int_floordiv(value, unit)
    # Adding the low bit breaks a tie toward the even multiple.
    if int_lt(unit, int_add(int_mul(int_mod(value, unit), 2), int_and(units, 1))):
        units = int_add(units, 1)
    return int_mul(units, unit)


def int_of(value: Any) -> int:
    """`int(value)`"""
    if has_type(value, int):
        return value
    if has_type(value, float):
        return float_to_int(value)
    if has_type(value, bool):
        return bool_to_int(value)
    if has_type(value, str):
        return int_from_str(value)
    result = call_special(value, "__int__")
    if result is not UNBOUND:
        if not is_instance(result, int):
            type_error(f"__int__ returned non-int (type {type_name(result)})")
        return as_int(result)
    if has_special(value, "__index__"):
        return to_index(value)
    if is_instance(value, str):
        return int_from_text(as_str(value), 10, value)
    if is_bytes_like(value):
        data = buffer_bytes(value)
        return int_from_text(data, 10, data)
    type_error(f"int() argument must be a string, a bytes-like object or a real number, not '{type_name(value)}'")


def int_in_base(value: Any, base: Any) -> int:
    """`int(value, base)`"""
    if value is UNBOUND:
        type_error("int() missing string argument")
    radix = to_index(base)
    if not in_bounds(radix, 37) or int_eq(radix, 1):
        value_error("int() base must be >= 2 and <= 36, or 0")
    if is_instance(value, str):
        return int_from_text(as_str(value), radix, value)
    if is_byte_string(value):
        data = buffer_bytes(value)
        return int_from_text(data, radix, data)
    type_error("int() can't convert non-string with explicit base")


def is_little_endian(byteorder: Any, method: str) -> bool:
    if not is_instance(byteorder, str):
        type_error(f"{method}() argument 'byteorder' must be str, not {argument_type_name(byteorder)}")
    if str_equal(as_str(byteorder), "little"):
        return True
    if not str_equal(as_str(byteorder), "big"):
        value_error("byteorder must be either 'little' or 'big'")
    return False


def argument_type_name(value: Any) -> str:
    return "None" if value is None else type_name(value)


def number_format_spec(spec: Any) -> str:
    if not is_instance(spec, str):
        type_error(f"__format__() argument must be str, not {argument_type_name(spec)}")
    return as_str(spec)


def check_number_class(cls: Any, base: Any, name: str) -> None:
    if not is_instance(cls, type):
        type_error(f"{name}.__new__(X): X is not a type object ({type_name(cls)})")
    if not is_subtype(cls, base):
        type_error(f"{name}.__new__({cls.__name__}): {cls.__name__} is not a subtype of {name}")


@builtin("int")
class Int:
    _value: int

    @inline
    def __new__(cls: Any, x: Any = UNBOUND, /, base: Any = UNBOUND) -> Any:
        if base is not UNBOUND:
            value = int_in_base(x, base)
        elif x is UNBOUND:
            value = 0
        else:
            value = int_of(x)
        if cls is int:
            return value
        if cls is bool:
            type_error("int.__new__(bool) is not safe, use bool.__new__()")
        check_number_class(cls, int, "int")
        return object_new(cls, value)

    def __repr__(self, /) -> str:
        return int_decimal(as_int(self))

    def __format__(self, format_spec: Any, /) -> str:
        as_int(self)
        spec = number_format_spec(format_spec)
        if int_eq(text_len(spec), 0):
            return to_str(self)
        return format_int(self, spec)

    @inline
    def __hash__(self, /) -> int:
        return int_hash(as_int(self))

    @inline
    def __bool__(self, /) -> bool:
        return not int_eq(as_int(self), 0)

    def __int__(self, /) -> int:
        return as_int(self)

    __index__ = __int__
    __pos__ = __int__
    __trunc__ = __int__
    __floor__ = __int__
    __ceil__ = __int__
    conjugate = __int__

    def __float__(self, /) -> float:
        return int_to_float(as_int(self))

    @inline
    def __neg__(self, /) -> int:
        return int_sub(0, as_int(self))

    @inline
    def __abs__(self, /) -> int:
        return int_abs(as_int(self))

    @inline
    def __invert__(self, /) -> int:
        return int_xor(as_int(self), int_sub(0, 1))

    @inline
    def __eq__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_eq(value, as_int(other))
        return NotImplemented

    @inline
    def __ne__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return not int_eq(value, as_int(other))
        return NotImplemented

    @inline
    def __lt__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_lt(value, as_int(other))
        return NotImplemented

    @inline
    def __le__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_le(value, as_int(other))
        return NotImplemented

    @inline
    def __gt__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_lt(as_int(other), value)
        return NotImplemented

    @inline
    def __ge__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_le(as_int(other), value)
        return NotImplemented

    @inline
    def __add__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_add(value, as_int(other))
        return NotImplemented

    @inline
    def __mul__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_mul(value, as_int(other))
        return NotImplemented

    @inline
    def __and__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_and(value, as_int(other))
        return NotImplemented

    @inline
    def __or__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_or(value, as_int(other))
        return NotImplemented

    @inline
    def __xor__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_xor(value, as_int(other))
        return NotImplemented

    __radd__ = __add__
    __rmul__ = __mul__
    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    @inline
    def __sub__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_sub(value, as_int(other))
        return NotImplemented

    def __rsub__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_sub(as_int(other), value)
        return NotImplemented

    @inline
    def __floordiv__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_floordiv(value, int_divisor(as_int(other)))
        return NotImplemented

    def __rfloordiv__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_floordiv(as_int(other), int_divisor(value))
        return NotImplemented

    @inline
    def __mod__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_mod(value, int_divisor(as_int(other)))
        return NotImplemented

    def __rmod__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_mod(as_int(other), int_divisor(value))
        return NotImplemented

    @inline
    def __divmod__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_divmod(value, as_int(other))
        return NotImplemented

    def __rdivmod__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_divmod(as_int(other), value)
        return NotImplemented

    @inline
    def __truediv__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_true_divide(value, as_int(other))
        return NotImplemented

    def __rtruediv__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_true_divide(as_int(other), value)
        return NotImplemented

    @inline
    def __lshift__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_shift_left(value, as_int(other))
        return NotImplemented

    def __rlshift__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_shift_left(as_int(other), value)
        return NotImplemented

    @inline
    def __rshift__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_shift_right(value, as_int(other))
        return NotImplemented

    def __rrshift__(self, other: Any, /) -> Any:
        value = as_int(self)
        if is_instance(other, int):
            return int_shift_right(as_int(other), value)
        return NotImplemented

    @inline
    @keyed("other")
    def __pow__(self, other: Any, mod: Any = None, /) -> Any:
        value = as_int(self)
        if not is_instance(other, int):
            return NotImplemented
        if mod is None:
            return int_raise(value, as_int(other))
        return int_modular_power(value, as_int(other), mod)

    def __rpow__(self, other: Any, mod: Any = None, /) -> Any:
        value = as_int(self)
        if not is_instance(other, int):
            return NotImplemented
        if mod is None:
            return int_raise(as_int(other), value)
        return int_modular_power(as_int(other), value, mod)

    def __round__(self, ndigits: Any = None, /) -> int:
        value = as_int(self)
        return value if ndigits is None else int_round(value, to_index(ndigits))

    def __getnewargs__(self, /) -> tuple[int]:
        return (as_int(self),)

    def __sizeof__(self, /) -> int:
        digits = int_floordiv(int_add(int_bit_length(as_int(self)), 29), 30)
        return 28 if int_eq(digits, 0) else int_add(24, int_mul(digits, 4))

    @getter
    def real(self) -> int:
        return as_int(self)

    @getter
    def imag(self) -> int:
        return 0

    @getter
    def numerator(self) -> int:
        return as_int(self)

    @getter
    def denominator(self) -> int:
        return 1

    def as_integer_ratio(self, /) -> tuple[int, int]:
        return as_int(self), 1

    def is_integer(self, /) -> bool:
        as_int(self)
        return True

    def bit_length(self, /) -> int:
        return int_bit_length(as_int(self))

    def bit_count(self, /) -> int:
        return int_bit_count(as_int(self))

    def to_bytes(self, /, length: Any = 1, byteorder: Any = "big", *, signed: Any = False) -> bytes:
        value = as_int(self)
        size = to_small(length)
        little = is_little_endian(byteorder, "to_bytes")
        if int_lt(size, 0):
            value_error("length argument must be non-negative")
        bits = int_bit_length(value)
        if signed:
            if int_lt(value, 0):
                bits = int_add(int_bit_length(int_add(value, 1)), 1)
            elif int_lt(0, value):
                bits = int_add(bits, 1)
        elif int_lt(value, 0):
            overflow_error("can't convert negative int to unsigned")
        if int_lt(int_mul(size, 8), bits):
            overflow_error("int too big to convert")
        return int_pack(value, size, little)

    @classmethod
    def from_bytes(cls: Any, /, bytes: Any, byteorder: Any = "big", *, signed: Any = False) -> Any:
        little = is_little_endian(byteorder, "from_bytes")
        value = int_unpack(int_source_bytes(bytes), little, object_as_bool(signed))
        return value if cls is int else cls(value)


def int_source_bytes(source: Any) -> bytes:
    if has_type(source, bytes):
        return source
    return as_bytes(call_bytes(source)) if has_special(source, "__bytes__") else bytes_from_iterable(source)


@builtin("bool", final=True)
class Bool(Int):
    @inline
    def __new__(cls: Any, x: Any = False, /) -> Any:
        return object_as_bool(x)

    def __repr__(self, /) -> str:
        return "False" if int_eq(as_int(self), 0) else "True"

    @inline
    def __and__(self, other: Any, /) -> Any:
        if not is_instance(other, int):
            return NotImplemented
        bits = int_and(as_int(self), as_int(other))
        if has_type(other, bool):
            return int_eq(bits, 1)
        return bits

    @inline
    def __or__(self, other: Any, /) -> Any:
        if not is_instance(other, int):
            return NotImplemented
        bits = int_or(as_int(self), as_int(other))
        if has_type(other, bool):
            return int_eq(bits, 1)
        return bits

    @inline
    def __xor__(self, other: Any, /) -> Any:
        if not is_instance(other, int):
            return NotImplemented
        bits = int_xor(as_int(self), as_int(other))
        if has_type(other, bool):
            return int_eq(bits, 1)
        return bits

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__
