"""Decimal arithmetic, with the results and messages of CPython's C version."""

from ._context import (
    IEEE_CONTEXT_MAX_BITS,
    BasicContext,
    Context,
    DefaultContext,
    ExtendedContext,
    IEEEContext,
    getcontext,
    localcontext,
    setcontext,
)
from ._number import Decimal, DecimalTuple
from ._rounding import MAX_EMAX, MAX_PREC, MIN_EMIN, MIN_ETINY
from ._signals import (
    Clamped,
    ConversionSyntax,
    DecimalException,
    DivisionByZero,
    DivisionImpossible,
    DivisionUndefined,
    FloatOperation,
    Inexact,
    InvalidContext,
    InvalidOperation,
    Overflow,
    Rounded,
    Subnormal,
    Underflow,
)

__all__ = [
    "BasicContext", "Clamped", "Context", "ConversionSyntax", "Decimal", "DecimalException", "DecimalTuple",
    "DefaultContext", "DivisionByZero", "DivisionImpossible", "DivisionUndefined", "ExtendedContext", "FloatOperation",
    "HAVE_CONTEXTVAR", "HAVE_THREADS", "IEEEContext", "IEEE_CONTEXT_MAX_BITS", "Inexact", "InvalidContext",
    "InvalidOperation", "MAX_EMAX", "MAX_PREC", "MIN_EMIN", "MIN_ETINY", "Overflow", "ROUND_05UP", "ROUND_CEILING",
    "ROUND_DOWN", "ROUND_FLOOR", "ROUND_HALF_DOWN", "ROUND_HALF_EVEN", "ROUND_HALF_UP", "ROUND_UP", "Rounded",
    "Subnormal", "Underflow", "getcontext", "localcontext", "setcontext",
]  # fmt: skip
__version__ = "1.70"

HAVE_CONTEXTVAR = HAVE_THREADS = True
ROUND_05UP = "ROUND_05UP"
ROUND_CEILING = "ROUND_CEILING"
ROUND_DOWN = "ROUND_DOWN"
ROUND_FLOOR = "ROUND_FLOOR"
ROUND_HALF_DOWN = "ROUND_HALF_DOWN"
ROUND_HALF_EVEN = "ROUND_HALF_EVEN"
ROUND_HALF_UP = "ROUND_HALF_UP"
ROUND_UP = "ROUND_UP"
