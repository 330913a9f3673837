"""Big ints, numbers as text, and libm. A `text` is an exact `str` or `bytes`."""

from ..markers import Small, allocates, fallible, pure, reads


@pure
def int_bit_length(value: int) -> Small: ...


@pure
def int_bit_count(value: int) -> Small: ...


@pure
@fallible
def int_shift_far(value: int, count: Small) -> int:
    """Shifts left by any count that is not negative."""


@pure
@allocates
def int_long_mul(a: int, b: int) -> int:
    """The product. From then on, the operators too use the methods that suit thousands of digits."""


@pure
def int_leftover(dividend: int, divisor: Small, quotient: int) -> Small:
    """The remainder, given the floored quotient."""


@pure
@allocates
def int_gcd(a: int, b: int) -> int: ...


@pure
@allocates
def int_mul_add_mod(a: int, b: int, addend: int, modulus: int) -> int:
    """`(a * b + addend) % modulus`, for a modulus that is not zero. The optimiser calls it."""


@pure
@fallible
def int_odd_power(base: int, exponent: int, modulus: int) -> int:
    """`pow`, for a positive exponent, and a base from zero up to a modulus that is odd."""


@pure
def int_nearest_float(value: int) -> float:
    """Correctly rounded; infinite if too large."""


@pure
@allocates
def int_ratio(dividend: int, divisor: int) -> float:
    """The correctly rounded quotient; infinite if too large. The divisor is not zero."""


@pure
@fallible
def int_to_text(value: int, base: Small) -> str:
    """For base 10 or a power of two: lower-case digits, after a `-` if the value is negative."""


@pure
@fallible
def int_to_binary(value: Small) -> str:
    """`bin`, for a value that is not negative."""


@pure
def int_parse_plain(text: object) -> Small:
    """The value of at most 18 ASCII digits, perhaps after a minus sign. For other text, the largest small int."""


@pure
def int_scan(text: object, base: Small) -> Small:
    """-1 if `int(text, base)` is invalid; else the number of digits that count toward the limit."""


@pure
@fallible
def int_parse(text: object, base: Small) -> int:
    """The value of a text that `int_scan` accepts."""


@pure
@fallible
def int_pack(value: int, length: Small, little: bool) -> bytes:
    """The low bytes of the two's complement."""


@pure
@fallible
def int_unpack(data: bytes, little: bool, signed: bool) -> int: ...


@pure
@allocates
def float_repr(value: float) -> str: ...


@pure
@fallible
def float_format(value: float, style: Small, precision: Small) -> str:
    """C's `%.*e` or `%.*f`, by the code of the letter, for a finite value."""


@pure
def number_skip_spaces(text: object, start: Small) -> Small: ...


@pure
def float_scan(text: object, start: Small) -> Small:
    """The end of the longest float that starts here, or `start` if there is none."""


@pure
def float_parse(text: object, start: Small) -> float:
    """The value of what `float_scan` found."""


@pure
def float_round(value: float, places: Small) -> float:
    """`round(value, places)` for a finite value and -308 to 323 places; infinite if too large."""


@pure
@allocates
def float_to_big(value: float) -> int:
    """The value of a finite float whose magnitude is at least 2**53."""


@pure
def float_fraction_hash(value: float) -> Small:
    """The hash of any float."""


@pure
def float_exponent(value: float) -> Small:
    """The exponent that `frexp` gives, for a finite value that is not zero."""


@pure
def float_ldexp(value: float, exponent: Small) -> float: ...


@pure
def float_step(start: float, target: float, steps: int) -> float:
    """`nextafter`, for two numbers and a count that is not negative."""


@pure
def float_pow_small(base: float, exponent: Small) -> float:
    """C's `pow`, for an exponent whose magnitude is below 2**32."""


@pure
def float_hypot(x: float, y: float) -> float: ...


@pure
def float_hypot3(x: float, y: float, z: float) -> float: ...


@pure
def float_magnitude(x: float, y: float) -> float:
    """C's `hypot`, which is faster than that of `math`, and now and then differs from it in the last bit."""


@reads
def float_norm(values: list[float]) -> float:
    """`hypot` of any number of values."""


@pure
def float_fma(x: float, y: float, z: float) -> float: ...


@pure
def float_atan2(x: float, y: float) -> float: ...


@pure
def float_fmod(x: float, y: float) -> float: ...


@pure
def float_pow(x: float, y: float) -> float: ...


@pure
def float_remainder(x: float, y: float) -> float: ...


@pure
def float_acos(x: float) -> float: ...


@pure
def float_acosh(x: float) -> float: ...


@pure
def float_asin(x: float) -> float: ...


@pure
def float_asinh(x: float) -> float: ...


@pure
def float_atan(x: float) -> float: ...


@pure
def float_atanh(x: float) -> float: ...


@pure
def float_cbrt(x: float) -> float: ...


@pure
def float_cos(x: float) -> float: ...


@pure
def float_cosh(x: float) -> float: ...


@pure
def float_erf(x: float) -> float: ...


@pure
def float_erfc(x: float) -> float: ...


@pure
def float_exp(x: float) -> float: ...


@pure
def float_exp2(x: float) -> float: ...


@pure
def float_expm1(x: float) -> float: ...


@pure
def float_gamma(x: float) -> float: ...


@pure
def float_lgamma(x: float) -> float: ...


@pure
def float_log(x: float) -> float: ...


@pure
def float_log10(x: float) -> float: ...


@pure
def float_log1p(x: float) -> float: ...


@pure
def float_log2(x: float) -> float: ...


@pure
def float_sin(x: float) -> float: ...


@pure
def float_sinh(x: float) -> float: ...


@pure
def float_tan(x: float) -> float: ...


@pure
def float_tanh(x: float) -> float: ...
