"""`Context`, and the one that is current."""

from contextvars import ContextVar
from typing import Any

from pydmrtl.classes import make_native
from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.ints import as_int, to_index

from . import _arithmetic, _digitwise, _powers, _rounding
from ._conversion import converted, from_int, from_real, operand
from ._rounding import (
    HALF_EVEN,
    HALF_UP,
    MAX_EMAX,
    MAX_PREC,
    MIN_EMIN,
    QUIET,
    ROUNDINGS,
    digit_count,
    fit_number,
    invalid,
    rounding_mode,
    with_sign,
)
from ._signals import (
    BAD_SYNTAX,
    CLAMPED,
    DIVISION_BY_ZERO,
    INVALID,
    OVERFLOW,
    SIGNAL_BITS,
    UNDERFLOW,
    SignalDict,
    bits_of,
    bits_of_mapping,
    raise_trapped,
    signal_names,
    signals_in,
)
from ._text import to_text

IEEE_CONTEXT_MAX_BITS = 512


def _setting(value: Any, least: int, most: int, complaint: str) -> int:
    if not is_instance(value, int):
        type_error("an integer is required")
    if not least <= as_int(value) <= most:
        value_error(complaint)
    return as_int(value)


def _own(value: Any) -> Any:
    if not is_instance(value, _rounding.Decimal):
        type_error("argument must be a Decimal")
    return value


def _new_context(cls: Any, precision: int, mode: int, traps: int) -> Any:
    made = object.__new__(cls)
    made._precision, made._mode, made._emin, made._emax = precision, mode, -999_999, 999_999
    made._capitals, made._clamps, made._status = 1, 0, 0
    made._flags, made._traps = SignalDict(0), SignalDict(traps)
    return made


def _copy_context(cls: Any, model: Any) -> Any:
    made = _new_context(cls, model._precision, model._mode, model._traps._bits)
    made._emin, made._emax, made._capitals, made._clamps = model._emin, model._emax, model._capitals, model._clamps
    made._flags._bits = model._flags._bits
    return made


class Context:
    """The precision, rounding and limits of arithmetic, and which conditions it has met or must raise."""

    __slots__ = ("_capitals", "_clamps", "_emax", "_emin", "_flags", "_mode", "_precision", "_status", "_traps")

    _capitals: int
    _clamps: int
    _emax: int
    _emin: int
    _flags: SignalDict
    _mode: int
    _precision: int
    _status: int
    _traps: SignalDict

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return _copy_context(cls, DefaultContext)

    def __init__(
        self,
        prec: Any = None,
        rounding: Any = None,
        Emin: Any = None,
        Emax: Any = None,
        capitals: Any = None,
        clamp: Any = None,
        flags: Any = None,
        traps: Any = None,
    ) -> None:
        if prec is not None:
            self.prec = prec
        if rounding is not None:
            self.rounding = rounding
        if Emin is not None:
            self.Emin = Emin
        if Emax is not None:
            self.Emax = Emax
        if capitals is not None:
            self.capitals = capitals
        if clamp is not None:
            self.clamp = clamp
        if traps is not None:
            self._traps._bits = bits_of(traps)
        if flags is not None:
            self._flags._bits = bits_of(flags)

    @property
    def prec(self) -> int:
        return self._precision

    @prec.setter
    def prec(self, value: Any) -> None:
        self._precision = _setting(value, 1, MAX_PREC, "valid range for prec is [1, MAX_PREC]")

    @property
    def rounding(self) -> str:
        return ROUNDINGS[self._mode]

    @rounding.setter
    def rounding(self, value: Any) -> None:
        self._mode = rounding_mode(value)

    @property
    def Emin(self) -> int:
        return self._emin

    @Emin.setter
    def Emin(self, value: Any) -> None:
        self._emin = _setting(value, MIN_EMIN, 0, "valid range for Emin is [MIN_EMIN, 0]")

    @property
    def Emax(self) -> int:
        return self._emax

    @Emax.setter
    def Emax(self, value: Any) -> None:
        self._emax = _setting(value, 0, MAX_EMAX, "valid range for Emax is [0, MAX_EMAX]")

    @property
    def capitals(self) -> int:
        return self._capitals

    @capitals.setter
    def capitals(self, value: Any) -> None:
        self._capitals = _setting(value, 0, 1, "valid values for capitals are 0 or 1")

    @property
    def clamp(self) -> int:
        return self._clamps

    @clamp.setter
    def clamp(self, value: Any) -> None:
        self._clamps = _setting(value, 0, 1, "valid values for clamp are 0 or 1")

    @property
    def flags(self) -> Any:
        return self._flags

    @flags.setter
    def flags(self, value: Any) -> None:
        self._flags._bits = bits_of_mapping(value)

    @property
    def traps(self) -> Any:
        return self._traps

    @traps.setter
    def traps(self, value: Any) -> None:
        self._traps._bits = bits_of_mapping(value)

    def _settle(self) -> None:
        status, self._status = self._status, 0
        self._flags._bits |= status & SIGNAL_BITS
        if status & self._traps._bits:
            raise_trapped(status, self._traps._bits)

    def _done(self, result: Any) -> Any:
        if self._status:
            self._settle()
        return result

    def _working(self, precision: int, mode: int) -> Any:
        """A context for the steps of an operation."""
        made = _new_context(Context, precision, mode, 0)
        made._emin, made._emax = self._emin, self._emax
        return made

    def __repr__(self) -> str:
        limits = f"Emin={self._emin}, Emax={self._emax}, capitals={self._capitals}, clamp={self._clamps}"
        signals = f"flags=[{signal_names(self._flags._bits)}], traps=[{signal_names(self._traps._bits)}]"
        return f"Context(prec={self._precision}, rounding={self.rounding}, {limits}, {signals})"

    def __reduce__(self) -> Any:
        settings = self._precision, self.rounding, self._emin, self._emax, self._capitals, self._clamps
        return type(self), (*settings, signals_in(self._flags._bits), signals_in(self._traps._bits))

    def copy(self) -> Any:
        return _copy_context(Context, self)

    __copy__ = copy

    def clear_flags(self) -> None:
        self._flags._bits = 0

    def clear_traps(self) -> None:
        self._traps._bits = 0

    def Etiny(self) -> int:
        return self._emin - self._precision + 1

    def Etop(self) -> int:
        return self._emax - self._precision + 1

    def create_decimal(self, num: Any = "0", /) -> Any:
        number = self._done(converted(num, self, False))
        if (
            number._kind >= QUIET
            and number._coefficient
            and digit_count(number._coefficient) > self._precision - self._clamps
        ):
            return self._done(invalid(self, BAD_SYNTAX))
        return self._done(fit_number(number, self))

    def create_decimal_from_float(self, f: Any, /) -> Any:
        return self._done(fit_number(from_real(f), self))

    def radix(self) -> Any:
        return from_int(10)

    def canonical(self, x: Any, /) -> Any:
        return _own(x)

    def is_canonical(self, x: Any, /) -> bool:
        _own(x)
        return True

    def copy_decimal(self, x: Any, /) -> Any:
        return operand(x)

    def copy_abs(self, x: Any, /) -> Any:
        return with_sign(operand(x), 0)

    def copy_negate(self, x: Any, /) -> Any:
        return with_sign(operand(x), 1 - operand(x)._sign)

    def to_sci_string(self, x: Any, /) -> str:
        return to_text(operand(x), self._capitals, False)

    def to_eng_string(self, x: Any, /) -> str:
        return to_text(operand(x), self._capitals, True)

    def to_integral_value(self, x: Any, /) -> Any:
        return self._done(_arithmetic.to_integral(operand(x), self, self._mode, False))

    to_integral = to_integral_value

    def to_integral_exact(self, x: Any, /) -> Any:
        return self._done(_arithmetic.to_integral(operand(x), self, self._mode, True))

    def quantize(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.quantize(operand(x), operand(y), self, self._mode))

    def fma(self, x: Any, y: Any, z: Any, /) -> Any:
        return self._done(_arithmetic.fma(operand(x), operand(y), operand(z), self))

    def power(self, a: Any, b: Any, modulo: Any = None) -> Any:
        if modulo is None:
            return self._done(_powers.power(operand(a), operand(b), self))
        return self._done(_powers.modular_power(operand(a), operand(b), operand(modulo), self))

    def is_finite(self, x: Any, /) -> Any:
        return _rounding.Decimal.is_finite(operand(x))

    def is_infinite(self, x: Any, /) -> Any:
        return _rounding.Decimal.is_infinite(operand(x))

    def is_nan(self, x: Any, /) -> Any:
        return _rounding.Decimal.is_nan(operand(x))

    def is_qnan(self, x: Any, /) -> Any:
        return _rounding.Decimal.is_qnan(operand(x))

    def is_snan(self, x: Any, /) -> Any:
        return _rounding.Decimal.is_snan(operand(x))

    def is_signed(self, x: Any, /) -> Any:
        return _rounding.Decimal.is_signed(operand(x))

    def is_zero(self, x: Any, /) -> Any:
        return _rounding.Decimal.is_zero(operand(x))

    def abs(self, x: Any, /) -> Any:
        return self._done(_arithmetic.absolute(operand(x), self))

    def minus(self, x: Any, /) -> Any:
        return self._done(_arithmetic.minus(operand(x), self))

    def plus(self, x: Any, /) -> Any:
        return self._done(_arithmetic.plus(operand(x), self))

    def exp(self, x: Any, /) -> Any:
        return self._done(_powers.exp(operand(x), self))

    def ln(self, x: Any, /) -> Any:
        return self._done(_powers.ln(operand(x), self))

    def log10(self, x: Any, /) -> Any:
        return self._done(_powers.log10(operand(x), self))

    def sqrt(self, x: Any, /) -> Any:
        return self._done(_powers.sqrt(operand(x), self))

    def normalize(self, x: Any, /) -> Any:
        return self._done(_arithmetic.normalize(operand(x), self))

    def logb(self, x: Any, /) -> Any:
        return self._done(_digitwise.logb(operand(x), self))

    def logical_invert(self, x: Any, /) -> Any:
        return self._done(_digitwise.logical_invert(operand(x), self))

    def next_minus(self, x: Any, /) -> Any:
        return self._done(_digitwise.next_minus(operand(x), self))

    def next_plus(self, x: Any, /) -> Any:
        return self._done(_digitwise.next_plus(operand(x), self))

    def is_normal(self, x: Any, /) -> Any:
        return self._done(_digitwise.is_normal(operand(x), self))

    def is_subnormal(self, x: Any, /) -> Any:
        return self._done(_digitwise.is_subnormal(operand(x), self))

    def number_class(self, x: Any, /) -> Any:
        return self._done(_digitwise.number_class(operand(x), self))

    def add(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.add(operand(x), operand(y), self))

    def subtract(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.subtract(operand(x), operand(y), self))

    def multiply(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.multiply(operand(x), operand(y), self))

    def divide(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.divide(operand(x), operand(y), self))

    def divide_int(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.divide_int(operand(x), operand(y), self))

    def remainder(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.remainder(operand(x), operand(y), self))

    def divmod(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.divide_both(operand(x), operand(y), self))

    def compare(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.compare(operand(x), operand(y), self))

    def compare_signal(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.compare_signal(operand(x), operand(y), self))

    def compare_total(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.compare_total(operand(x), operand(y), self))

    def compare_total_mag(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.compare_total_mag(operand(x), operand(y), self))

    def max_mag(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.max_mag(operand(x), operand(y), self))

    def min_mag(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.min_mag(operand(x), operand(y), self))

    def remainder_near(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.remainder_near(operand(x), operand(y), self))

    def max(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.maximum(operand(x), operand(y), self))

    def min(self, x: Any, y: Any, /) -> Any:
        return self._done(_arithmetic.minimum(operand(x), operand(y), self))

    def copy_sign(self, x: Any, y: Any, /) -> Any:
        return self._done(_digitwise.copy_sign(operand(x), operand(y), self))

    def logical_and(self, x: Any, y: Any, /) -> Any:
        return self._done(_digitwise.logical_and(operand(x), operand(y), self))

    def logical_or(self, x: Any, y: Any, /) -> Any:
        return self._done(_digitwise.logical_or(operand(x), operand(y), self))

    def logical_xor(self, x: Any, y: Any, /) -> Any:
        return self._done(_digitwise.logical_xor(operand(x), operand(y), self))

    def next_toward(self, x: Any, y: Any, /) -> Any:
        return self._done(_digitwise.next_toward(operand(x), operand(y), self))

    def rotate(self, x: Any, y: Any, /) -> Any:
        return self._done(_digitwise.rotate(operand(x), operand(y), self))

    def same_quantum(self, x: Any, y: Any, /) -> Any:
        return self._done(_digitwise.same_quantum(operand(x), operand(y), self))

    def scaleb(self, x: Any, y: Any, /) -> Any:
        return self._done(_digitwise.scaleb(operand(x), operand(y), self))

    def shift(self, x: Any, y: Any, /) -> Any:
        return self._done(_digitwise.shift(operand(x), operand(y), self))


make_native(Context, "decimal")
DefaultContext = _new_context(Context, 28, HALF_EVEN, INVALID | DIVISION_BY_ZERO | OVERFLOW)
BasicContext = _new_context(Context, 9, HALF_UP, INVALID | DIVISION_BY_ZERO | OVERFLOW | UNDERFLOW | CLAMPED)
ExtendedContext = _new_context(Context, 9, HALF_EVEN, 0)

_chosen: ContextVar[Any] = ContextVar("current_context")
# Until a program chooses a context, all its tasks share this one, and nothing need be looked up.
_first: Any = None
_has_chosen = False


def getcontext() -> Any:
    """The current context."""
    global _first
    if _first is None:
        _first = _copy_context(Context, DefaultContext)
        _first._flags._bits = 0
    return _chosen.get(_first) if _has_chosen else _first


def context_or_current(context: Any) -> Any:
    if context is None:
        return getcontext()
    if not is_instance(context, Context):
        type_error("optional argument must be a context")
    return context


def setcontext(c: Any, /) -> None:
    global _has_chosen
    if not is_instance(c, Context):
        type_error("argument must be a context")
    if c is DefaultContext or c is BasicContext or c is ExtendedContext:
        c = c.copy()
        c.clear_flags()
    _has_chosen = True
    _chosen.set(c)


class ContextManager:
    __slots__ = ("_inner", "_outer")

    def __init__(self, inner: Context) -> None:
        self._inner = inner
        self._outer = getcontext()

    def __enter__(self) -> Context:
        setcontext(self._inner)
        return self._inner

    def __exit__(self, *exception: Any) -> None:
        setcontext(self._outer)


make_native(ContextManager, "decimal", True)


def localcontext(
    ctx: Any = None,
    prec: Any = None,
    rounding: Any = None,
    Emin: Any = None,
    Emax: Any = None,
    capitals: Any = None,
    clamp: Any = None,
    flags: Any = None,
    traps: Any = None,
) -> ContextManager:
    """Makes a copy of a context current in a `with` block."""
    inner = _copy_context(Context, context_or_current(ctx))
    inner.__init__(prec, rounding, Emin, Emax, capitals, clamp, flags, traps)
    return ContextManager(inner)


def IEEEContext(bits: Any, /) -> Any:
    """The context of one of IEEE 754's interchange formats."""
    size = to_index(bits)
    if not 0 < size <= IEEE_CONTEXT_MAX_BITS or size % 32:
        value_error("argument must be a multiple of 32, with a maximum of 512")
    made = _new_context(Context, size // 32 * 9 - 2, HALF_EVEN, 0)
    made._emax = 3 << size // 16 + 3
    made._emin, made._clamps = 1 - made._emax, 1
    return made
