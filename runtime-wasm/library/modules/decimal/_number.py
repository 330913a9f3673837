"""`Decimal`."""

import numbers
from collections import namedtuple
from typing import Any

from _native import read_only

from pydmrtl.classes import make_native
from pydmrtl.errors import overflow_error, type_error, value_error
from pydmrtl.floats import as_float
from pydmrtl.intrinsics import has_type, is_instance
from pydmrtl.ints import INT_HASH_MODULUS, as_int
from pydmrtl.strings import as_str

from . import _arithmetic, _digitwise, _powers, _rounding
from ._context import context_or_current, getcontext
from ._conversion import converted, from_float, from_int, from_real, operand
from ._rounding import (
    CEILING,
    DOWN,
    FINITE,
    FLOOR,
    HALF_EVEN,
    INFINITE,
    MAX_EMAX,
    MIN_ETINY,
    QUIET,
    SIGNALING,
    adjusted,
    at_exponent,
    has_nan,
    invalid,
    make,
    rounding_mode,
    ten_to,
    with_sign,
)
from ._signals import FLOAT_OPERATION, INVALID
from ._text import digits_of, formatted, to_text

DecimalTuple = namedtuple("DecimalTuple", ("sign", "digits", "exponent"), module="decimal")  # type: ignore[misc]

# The inverse of 10 in the field of hashes.
_TENTH = 2_075_258_708_292_324_556


def _unary(operation: Any, a: Any, context: Any) -> Any:
    chosen = context_or_current(context)
    return chosen._done(operation(a, chosen))


def _binary(operation: Any, a: Any, b: Any, context: Any) -> Any:
    chosen = context_or_current(context)
    return chosen._done(operation(a, operand(b), chosen))


def _operator(operation: Any, a: Any, b: Any) -> Any:
    if not (is_instance(a, Decimal) or is_instance(a, int)) or not (is_instance(b, Decimal) or is_instance(b, int)):
        return NotImplemented
    context = getcontext()
    return context._done(operation(operand(a), operand(b), context))


def _power(a: Any, b: Any, modulus: Any) -> Any:
    if modulus is None:
        return _operator(_powers.power, a, b)
    for value in (a, b, modulus):
        if not is_instance(value, Decimal) and not is_instance(value, int):
            return NotImplemented
    return getcontext().power(a, b, modulus)


def _order(a: Any, other: Any, is_equality: bool) -> Any:
    """Negative, zero or positive; `None` if there is no order; or `NotImplemented`."""
    if is_instance(other, Decimal) or is_instance(other, int):
        b = operand(other)
    elif is_instance(other, float) or (is_equality and is_instance(other, complex) and other.imag == 0):
        context = getcontext()
        if is_equality:
            context._flags._bits |= FLOAT_OPERATION
        else:
            context._status |= FLOAT_OPERATION
        b = context._done(from_float(as_float(other.real)))
    elif isinstance(other, numbers.Rational):
        b = from_int(int(other.numerator))
        a = make(a._sign, a._coefficient * int(other.denominator), a._exponent, a._kind)
    else:
        return NotImplemented
    if not has_nan(a, b):
        return _arithmetic.order(a, b)
    if not is_equality or a._kind == SIGNALING or b._kind == SIGNALING:
        context = getcontext()
        context._status |= INVALID
        context._settle()
    return None


def _whole(number: Any, mode: int) -> int:
    _check_finite(number, "integer")
    size = at_exponent(number, 0, mode)[0]
    return -size if number._sign else size


def _check_finite(number: Any, target: str) -> None:
    if number._kind == INFINITE:
        overflow_error("cannot convert Infinity to " + target)
    if number._kind:
        value_error("cannot convert NaN to " + target)


def _mode(rounding: Any, context: Any) -> int:
    return context._mode if rounding is None else rounding_mode(rounding)


def _as_class(cls: Any, number: Any) -> Any:
    return number if cls is Decimal else cls(number)


class Decimal:
    """An exact decimal number. Operations on it round as the current context says."""

    __slots__ = ("_coefficient", "_exponent", "_kind", "_sign")

    _coefficient: int
    _exponent: int
    _kind: int
    _sign: int

    def __new__(cls, value: Any = 0, context: Any = None) -> Any:
        chosen = context_or_current(context)
        number = converted(value, chosen, True)
        if not MIN_ETINY <= number._exponent <= MAX_EMAX - (1 << 32):
            if number._exponent < 0 or adjusted(number) > MAX_EMAX:
                number = invalid(chosen)
        chosen._done(None)
        if cls is Decimal and has_type(number, Decimal):
            return number
        self = object.__new__(cls)
        self._sign, self._coefficient, self._exponent = number._sign, number._coefficient, number._exponent
        self._kind = number._kind
        return self

    @classmethod
    def from_float(cls, f: Any, /) -> Any:
        return _as_class(cls, from_real(f))

    @classmethod
    def from_number(cls, number: Any, /) -> Any:
        return cls(from_float(as_float(number)) if is_instance(number, float) else operand(number))

    @read_only("decimal.Decimal")
    def real(self) -> Any:
        return self

    @read_only("decimal.Decimal")
    def imag(self) -> Any:
        return make(0, 0, 0)

    def __str__(self) -> str:
        return to_text(self, getcontext()._capitals, False)

    def __repr__(self) -> str:
        return f"Decimal('{to_text(self, getcontext()._capitals, False)}')"

    def __format__(self, spec: Any, /) -> str:
        if not is_instance(spec, str):
            type_error("format arg must be str")
        return formatted(self, as_str(spec), getcontext()) if spec else to_text(self, getcontext()._capitals, False)

    def to_eng_string(self, context: Any = None) -> str:
        return to_text(self, context_or_current(context)._capitals, True)

    def __reduce__(self) -> Any:
        return type(self), (Decimal.__str__(self),)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any, /) -> Any:
        return self

    def __hash__(self) -> int:
        if self._kind == SIGNALING:
            type_error("Cannot hash a signaling NaN value")
        if self._kind == QUIET:
            return object.__hash__(self)
        scale = pow(10 if self._exponent >= 0 else _TENTH, abs(self._exponent), INT_HASH_MODULUS)
        size = 314_159 if self._kind else self._coefficient * scale % INT_HASH_MODULUS
        return hash(-size if self._sign else size)

    def __bool__(self) -> bool:
        return self._kind != FINITE or self._coefficient != 0

    def __int__(self) -> int:
        return _whole(self, DOWN)

    __trunc__ = __int__

    def __floor__(self) -> int:
        return _whole(self, FLOOR)

    def __ceil__(self) -> int:
        return _whole(self, CEILING)

    def __round__(self, *places: Any) -> Any:
        if not places:
            return _whole(self, HALF_EVEN)
        if not is_instance(places[0], int):
            type_error("optional arg must be an integer")
        return Decimal.quantize(self, make(0, 1, -as_int(places[0])))

    def __float__(self) -> float:
        if self._kind == SIGNALING:
            value_error("cannot convert signaling NaN to float")
        return float(("-nan" if self._sign else "nan") if self._kind == QUIET else to_text(self, 0, False))

    def __complex__(self) -> complex:
        return complex(Decimal.__float__(self))

    def as_integer_ratio(self) -> tuple[int, int]:
        from math import gcd

        _check_finite(self, "integer ratio")
        if self._exponent >= 0 or self._coefficient == 0:
            return _whole(self, DOWN), 1
        denominator = ten_to(-self._exponent)
        common = gcd(self._coefficient, denominator)
        return (-self._coefficient if self._sign else self._coefficient) // common, denominator // common

    def as_tuple(self) -> Any:
        text = "" if self._kind >= QUIET and self._coefficient == 0 else digits_of(self._coefficient)
        digits = tuple([ord(digit) - 48 for digit in text])
        return DecimalTuple(self._sign, digits, "FnN"[self._kind - 1] if self._kind else self._exponent)

    def adjusted(self) -> int:
        return 0 if self._kind else adjusted(self)

    def canonical(self) -> Any:
        return self

    conjugate = canonical

    def radix(self) -> Any:
        return make(0, 10, 0)

    def copy_abs(self) -> Any:
        return with_sign(self, 0)

    def copy_negate(self) -> Any:
        return with_sign(self, 1 - self._sign)

    def is_canonical(self) -> bool:
        return True

    def is_finite(self) -> bool:
        return self._kind == FINITE

    def is_infinite(self) -> bool:
        return self._kind == INFINITE

    def is_nan(self) -> bool:
        return self._kind >= QUIET

    def is_qnan(self) -> bool:
        return self._kind == QUIET

    def is_snan(self) -> bool:
        return self._kind == SIGNALING

    def is_signed(self) -> bool:
        return self._sign == 1

    def is_zero(self) -> bool:
        return self._kind == FINITE and self._coefficient == 0

    def __eq__(self, other: Any, /) -> Any:
        order = _order(self, other, True)
        return order if order is NotImplemented else order == 0

    def __ne__(self, other: Any, /) -> Any:
        order = _order(self, other, True)
        return order if order is NotImplemented else order != 0

    def __lt__(self, other: Any, /) -> Any:
        order = _order(self, other, False)
        return order if order is NotImplemented else order is not None and order < 0

    def __le__(self, other: Any, /) -> Any:
        order = _order(self, other, False)
        return order if order is NotImplemented else order is not None and order <= 0

    def __gt__(self, other: Any, /) -> Any:
        order = _order(self, other, False)
        return order if order is NotImplemented else order is not None and order > 0

    def __ge__(self, other: Any, /) -> Any:
        order = _order(self, other, False)
        return order if order is NotImplemented else order is not None and order >= 0

    def __abs__(self) -> Any:
        return _unary(_arithmetic.absolute, self, None)

    def __neg__(self) -> Any:
        return _unary(_arithmetic.minus, self, None)

    def __pos__(self) -> Any:
        return _unary(_arithmetic.plus, self, None)

    def __add__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.add, self, other)

    def __radd__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.add, other, self)

    def __sub__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.subtract, self, other)

    def __rsub__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.subtract, other, self)

    def __mul__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.multiply, self, other)

    def __rmul__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.multiply, other, self)

    def __truediv__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.divide, self, other)

    def __rtruediv__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.divide, other, self)

    def __floordiv__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.divide_int, self, other)

    def __rfloordiv__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.divide_int, other, self)

    def __mod__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.remainder, self, other)

    def __rmod__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.remainder, other, self)

    def __divmod__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.divide_both, self, other)

    def __rdivmod__(self, other: Any, /) -> Any:
        return _operator(_arithmetic.divide_both, other, self)

    def __pow__(self, other: Any, modulus: Any = None, /) -> Any:
        return _power(self, other, modulus)

    def __rpow__(self, other: Any, modulus: Any = None, /) -> Any:
        return _power(other, self, modulus)

    def quantize(self, exp: Any, rounding: Any = None, context: Any = None) -> Any:
        chosen = context_or_current(context)
        return chosen._done(_arithmetic.quantize(self, operand(exp), chosen, _mode(rounding, chosen)))

    def to_integral_value(self, rounding: Any = None, context: Any = None) -> Any:
        chosen = context_or_current(context)
        return chosen._done(_arithmetic.to_integral(self, chosen, _mode(rounding, chosen), False))

    to_integral = to_integral_value

    def to_integral_exact(self, rounding: Any = None, context: Any = None) -> Any:
        chosen = context_or_current(context)
        return chosen._done(_arithmetic.to_integral(self, chosen, _mode(rounding, chosen), True))

    def fma(self, other: Any, third: Any, context: Any = None) -> Any:
        return context_or_current(context).fma(self, other, third)

    def exp(self, context: Any = None) -> Any:
        return _unary(_powers.exp, self, context)

    def ln(self, context: Any = None) -> Any:
        return _unary(_powers.ln, self, context)

    def log10(self, context: Any = None) -> Any:
        return _unary(_powers.log10, self, context)

    def sqrt(self, context: Any = None) -> Any:
        return _unary(_powers.sqrt, self, context)

    def normalize(self, context: Any = None) -> Any:
        return _unary(_arithmetic.normalize, self, context)

    def logb(self, context: Any = None) -> Any:
        return _unary(_digitwise.logb, self, context)

    def logical_invert(self, context: Any = None) -> Any:
        return _unary(_digitwise.logical_invert, self, context)

    def next_minus(self, context: Any = None) -> Any:
        return _unary(_digitwise.next_minus, self, context)

    def next_plus(self, context: Any = None) -> Any:
        return _unary(_digitwise.next_plus, self, context)

    def is_normal(self, context: Any = None) -> Any:
        return _unary(_digitwise.is_normal, self, context)

    def is_subnormal(self, context: Any = None) -> Any:
        return _unary(_digitwise.is_subnormal, self, context)

    def number_class(self, context: Any = None) -> Any:
        return _unary(_digitwise.number_class, self, context)

    def compare(self, other: Any, context: Any = None) -> Any:
        return _binary(_arithmetic.compare, self, other, context)

    def compare_signal(self, other: Any, context: Any = None) -> Any:
        return _binary(_arithmetic.compare_signal, self, other, context)

    def compare_total(self, other: Any, context: Any = None) -> Any:
        return _binary(_arithmetic.compare_total, self, other, context)

    def compare_total_mag(self, other: Any, context: Any = None) -> Any:
        return _binary(_arithmetic.compare_total_mag, self, other, context)

    def max_mag(self, other: Any, context: Any = None) -> Any:
        return _binary(_arithmetic.max_mag, self, other, context)

    def min_mag(self, other: Any, context: Any = None) -> Any:
        return _binary(_arithmetic.min_mag, self, other, context)

    def remainder_near(self, other: Any, context: Any = None) -> Any:
        return _binary(_arithmetic.remainder_near, self, other, context)

    def max(self, other: Any, context: Any = None) -> Any:
        return _binary(_arithmetic.maximum, self, other, context)

    def min(self, other: Any, context: Any = None) -> Any:
        return _binary(_arithmetic.minimum, self, other, context)

    def copy_sign(self, other: Any, context: Any = None) -> Any:
        return _binary(_digitwise.copy_sign, self, other, context)

    def logical_and(self, other: Any, context: Any = None) -> Any:
        return _binary(_digitwise.logical_and, self, other, context)

    def logical_or(self, other: Any, context: Any = None) -> Any:
        return _binary(_digitwise.logical_or, self, other, context)

    def logical_xor(self, other: Any, context: Any = None) -> Any:
        return _binary(_digitwise.logical_xor, self, other, context)

    def next_toward(self, other: Any, context: Any = None) -> Any:
        return _binary(_digitwise.next_toward, self, other, context)

    def rotate(self, other: Any, context: Any = None) -> Any:
        return _binary(_digitwise.rotate, self, other, context)

    def same_quantum(self, other: Any, context: Any = None) -> Any:
        return _binary(_digitwise.same_quantum, self, other, context)

    def scaleb(self, other: Any, context: Any = None) -> Any:
        return _binary(_digitwise.scaleb, self, other, context)

    def shift(self, other: Any, context: Any = None) -> Any:
        return _binary(_digitwise.shift, self, other, context)


_rounding.Decimal = Decimal
make_native(Decimal, "decimal")
numbers.Number.register(Decimal)
