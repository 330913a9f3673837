"""Clocks."""

from pydmrtl.calls import has_special
from pydmrtl.errors import overflow_error, type_error, type_name, value_error
from pydmrtl.floats import as_float
from pydmrtl.intrinsics import is_instance
from pydmrtl.ints import to_index
from pydmrtl.primitives.system import clock_nanoseconds, stream_flush

__native__ = True

_slept = 0


def time_ns() -> int:
    return clock_nanoseconds(False)


def time() -> float:
    return clock_nanoseconds(False) / 1e9


def monotonic_ns() -> int:
    return clock_nanoseconds(True)


def monotonic() -> float:
    return clock_nanoseconds(True) / 1e9


def perf_counter_ns() -> int:
    return clock_nanoseconds(True)


def perf_counter() -> float:
    return clock_nanoseconds(True) / 1e9


def process_time_ns() -> int:
    # Not every host has a CPU clock, and a module is busy whenever it is not asleep or reading.
    return clock_nanoseconds(True) - _slept


def process_time() -> float:
    return process_time_ns() / 1e9


def sleep(seconds: object, /) -> None:
    global _slept
    duration: float
    if is_instance(seconds, float):
        duration = as_float(seconds) * 1e9
    elif has_special(seconds, "__index__"):
        duration = to_index(seconds) * 1_000_000_000
    else:
        type_error("'" + type_name(seconds) + "' object cannot be interpreted as an integer or float")
    if duration != duration:
        value_error("Invalid value NaN (not a number)")
    if not -9.223372036854775e18 <= duration <= 9.223372036854775e18:
        overflow_error("timestamp out of range for platform time_t")
    if duration < 0:
        value_error("sleep length must be non-negative")
    stream_flush()
    # Browsers have no call that blocks, so this watches the clock.
    start = now = clock_nanoseconds(True)
    while now - start < duration:
        now = clock_nanoseconds(True)
    _slept += now - start
