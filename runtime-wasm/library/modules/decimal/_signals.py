"""The conditions that arithmetic can meet, as bits and as exceptions."""

from typing import Any, NoReturn

from pydmrtl.errors import type_error, value_error

# In the order in which a context prints them.
CLAMPED, INVALID, DIVISION_BY_ZERO, INEXACT, FLOAT_OPERATION, OVERFLOW = 1, 2, 4, 8, 16, 32
ROUNDED, SUBNORMAL, UNDERFLOW = 64, 128, 256
SIGNAL_BITS = 511
# The kinds of invalid operation.
BAD_SYNTAX, IMPOSSIBLE, UNDEFINED = 512 + INVALID, 1024 + INVALID, 2048 + INVALID


class DecimalException(ArithmeticError):
    __module__ = "decimal"


class Clamped(DecimalException):
    __module__ = "decimal"


class InvalidOperation(DecimalException):
    __module__ = "decimal"


class ConversionSyntax(InvalidOperation):
    __module__ = "decimal"


class DivisionByZero(DecimalException, ZeroDivisionError):
    __module__ = "decimal"


class DivisionImpossible(InvalidOperation):
    __module__ = "decimal"


class DivisionUndefined(InvalidOperation, ZeroDivisionError):
    __module__ = "decimal"


class Inexact(DecimalException):
    __module__ = "decimal"


class InvalidContext(InvalidOperation):
    __module__ = "decimal"


class Rounded(DecimalException):
    __module__ = "decimal"


class Subnormal(DecimalException):
    __module__ = "decimal"


class Overflow(Inexact, Rounded):
    __module__ = "decimal"


class Underflow(Inexact, Rounded, Subnormal):
    __module__ = "decimal"


class FloatOperation(DecimalException, TypeError):
    __module__ = "decimal"


_BY_BIT = (Clamped, InvalidOperation, DivisionByZero, Inexact, FloatOperation, Overflow, Rounded, Subnormal, Underflow)
_BY_PRIORITY = (INVALID, FLOAT_OPERATION, DIVISION_BY_ZERO, OVERFLOW, UNDERFLOW, SUBNORMAL, INEXACT, ROUNDED, CLAMPED)
_VALID_SIGNALS = (
    "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n"
    "   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]"
)


def _signal(bit: int) -> Any:
    return _BY_BIT[bit.bit_length() - 1]


def _bit(signal: Any) -> int:
    for index in range(len(_BY_BIT)):
        if _BY_BIT[index] is signal:
            return 1 << index
    raise KeyError(_VALID_SIGNALS)


def signals_in(bits: int) -> list[Any]:
    return [_signal(bit) for bit in _BY_PRIORITY if bit & bits]


def signal_names(bits: int) -> str:
    return ", ".join([signal.__name__ for index, signal in enumerate(_BY_BIT) if bits >> index & 1])


def raise_trapped(status: int, traps: int) -> NoReturn:
    conditions = signals_in(status & traps)
    kind = conditions[0]
    if kind is InvalidOperation and status > SIGNAL_BITS:
        is_syntax, is_impossible = status & BAD_SYNTAX == BAD_SYNTAX, status & IMPOSSIBLE == IMPOSSIBLE
        conditions[0] = ConversionSyntax if is_syntax else DivisionImpossible if is_impossible else DivisionUndefined
    raise kind(conditions)


class SignalDict:
    """The flags or the traps of a context."""

    __module__ = "abc"
    __slots__ = ("_bits",)
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __len__(self) -> int:
        return len(_BY_BIT)

    def __iter__(self) -> Any:
        return iter(signals_in(SIGNAL_BITS))

    def __contains__(self, signal: Any) -> bool:
        return signal in _BY_BIT

    def __getitem__(self, signal: Any) -> bool:
        return self._bits & _bit(signal) != 0

    def __setitem__(self, signal: Any, value: Any) -> None:
        self._bits = self._bits | _bit(signal) if value else self._bits & ~_bit(signal)

    def __delitem__(self, signal: Any) -> None:
        value_error("signal keys cannot be deleted")

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, SignalDict):
            return self._bits == other._bits
        return self.copy() == other if isinstance(other, dict) else NotImplemented

    def __repr__(self) -> str:
        return "{" + ", ".join([f"{signal!r}:{self[signal]}" for signal in self]) + "}"

    def copy(self) -> dict[Any, bool]:
        return {signal: self[signal] for signal in self}

    def keys(self) -> Any:
        return self.copy().keys()

    def values(self) -> Any:
        return self.copy().values()

    def items(self) -> Any:
        return self.copy().items()

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in _BY_BIT else default

    def update(self, other: Any = ()) -> None:
        for signal, value in dict(other).items():
            self[signal] = value


def bits_of_mapping(signals: Any) -> int:
    if isinstance(signals, SignalDict):
        return signals._bits
    if not isinstance(signals, dict):
        type_error("argument must be a signal dict")
    if len(signals) != len(_BY_BIT) or not all([signal in signals for signal in _BY_BIT]):
        raise KeyError("invalid signal dict")
    return sum([_bit(signal) for signal in _BY_BIT if signals[signal]])


def bits_of(signals: Any) -> int:
    if not isinstance(signals, list):
        return bits_of_mapping(signals)
    bits = 0
    for signal in signals:
        bits |= _bit(signal)
    return bits
