"""Clocks and the calendar. Local time is UTC."""

from typing import Any

import _calendar_time
from _calendar_time import struct_time

from pydmrtl.calls import has_special
from pydmrtl.errors import overflow_error, type_error, type_name, value_error
from pydmrtl.floats import as_float
from pydmrtl.intrinsics import UNBOUND, is_instance
from pydmrtl.ints import to_index
from pydmrtl.primitives.files import clock_pause
from pydmrtl.primitives.system import clock_nanoseconds, stream_flush
from pydmrtl.strings import str_parameter

__native__ = True

CLOCK_REALTIME = 0
CLOCK_MONOTONIC = 1
CLOCK_PROCESS_CPUTIME_ID = 2
CLOCK_THREAD_CPUTIME_ID = 3
CLOCK_MONOTONIC_RAW = 4
CLOCK_BOOTTIME = 7

timezone = altzone = daylight = 0
tzname = ("UTC", "UTC")
_STRUCT_TM_ITEMS = 11

_LONGEST_PAUSE = 3600_000_000_000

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


def thread_time_ns() -> int:
    return process_time_ns()


def thread_time() -> float:
    return process_time()


def clock_gettime_ns(clock: Any, /) -> int:
    number = to_index(clock)
    if number == CLOCK_PROCESS_CPUTIME_ID or number == CLOCK_THREAD_CPUTIME_ID:
        return process_time_ns()
    if not 0 <= number <= CLOCK_BOOTTIME:
        raise OSError(22, "Invalid argument")
    return clock_nanoseconds(number != CLOCK_REALTIME)


def clock_gettime(clock: Any, /) -> float:
    return clock_gettime_ns(clock) / 1e9


def clock_getres(clock: Any, /) -> float:
    clock_gettime_ns(clock)
    return 1e-9


def get_clock_info(name: Any, /) -> Any:
    from types import SimpleNamespace

    if name not in ("time", "monotonic", "perf_counter", "process_time", "thread_time"):
        value_error("unknown clock")
    is_real = name == "time"
    source = f"clock_gettime(CLOCK_{'REALTIME' if is_real else 'MONOTONIC'})"
    return SimpleNamespace(adjustable=is_real, implementation=source, monotonic=not is_real, resolution=1e-9)


def _seconds(time: Any) -> int:
    return clock_nanoseconds(False) // 1_000_000_000 if time is None else _calendar_time.whole_seconds(time)


def gmtime(seconds: Any = None, /) -> struct_time:
    return _calendar_time.broken_down(_seconds(seconds), "GMT")


def localtime(seconds: Any = None, /) -> struct_time:
    return _calendar_time.broken_down(_seconds(seconds), "UTC")


def mktime(time: Any, /) -> float:
    return float(_calendar_time.Moment(time, "mktime").seconds())


def _format(format: str, time: Any, function: str) -> str:
    moment = _calendar_time.Moment(time, function)
    moment.check()
    text: str = _calendar_time.formatted(format, moment)
    return text


def strftime(format: Any, time: Any = UNBOUND, /) -> str:
    exact = str_parameter(format, "strftime() argument 1")
    return _format(exact, localtime() if time is UNBOUND else time, "strftime")


def asctime(time: Any = UNBOUND, /) -> str:
    return _format("%c", localtime() if time is UNBOUND else time, "asctime")


def ctime(seconds: Any = None, /) -> str:
    return asctime(localtime(seconds))


def strptime(string: Any, format: Any = "%a %b %d %H:%M:%S %Y", /) -> Any:
    import _strptime

    return _strptime._strptime_time(string, format)


def tzset() -> None:
    """There is no zone database, so local time stays UTC."""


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
    start = now = clock_nanoseconds(True)
    while now - start < duration:
        # A browser has no call that blocks. There the pause fails at once, and this loop watches the clock.
        left = duration - (now - start)
        clock_pause(int(left) if left < _LONGEST_PAUSE else _LONGEST_PAUSE)
        now = clock_nanoseconds(True)
    _slept += now - start
