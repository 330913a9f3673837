"""`timedelta`, which is a number of microseconds."""

from typing import Any

from _civil import padded
from _native import read_only_member

from pydmrtl.classes import make_native
from pydmrtl.errors import overflow_error, type_error, type_name
from pydmrtl.floats import as_float
from pydmrtl.intrinsics import has_type, is_instance
from pydmrtl.ints import as_int

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
_MOST_DAYS = 999_999_999


def new_delta(microseconds: int, cls: Any = None) -> Any:
    if not -(1 << 61) < microseconds < 1 << 61:
        days = microseconds // DAY
        if days >> 31 != 0 and days >> 31 != -1:
            overflow_error("Python int too large to convert to C int")
        if not -_MOST_DAYS <= days <= _MOST_DAYS:
            overflow_error(f"days={days}; must have magnitude <= 999999999")
    made = object.__new__(timedelta if cls is None else cls)
    made._span = microseconds
    return made


def _whole(amount: Any, unit: int, name: str) -> int:
    """The whole microseconds in a number of units."""
    if has_type(amount, int):
        return amount * unit
    if is_instance(amount, int):
        return as_int(amount) * unit
    if not is_instance(amount, float):
        type_error(f"unsupported type for timedelta {name} component: {type_name(amount)}")
    units = int(as_float(amount))
    return units * unit + int((as_float(amount) - units) * unit)


def _fraction(amount: Any, unit: int) -> float:
    if not is_instance(amount, float):
        return 0.0
    part = (as_float(amount) - int(as_float(amount))) * unit
    return part - int(part)


def _nearest(dividend: int, divisor: int) -> int:
    quotient, rest = divmod(dividend, divisor)
    return quotient + 1 if abs(rest) * 2 + (quotient & 1) > abs(divisor) else quotient


class timedelta:
    """The difference between two times."""

    __slots__ = ("_span",)

    _span: int

    def __new__(
        cls,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> Any:
        total = _whole(microseconds, 1, "microseconds") + _whole(milliseconds, 1000, "milliseconds")
        total += _whole(seconds, SECOND, "seconds") + _whole(minutes, MINUTE, "minutes")
        total += _whole(hours, HOUR, "hours") + _whole(days, DAY, "days") + _whole(weeks, 7 * DAY, "weeks")
        rest = _fraction(microseconds, 1) + _fraction(milliseconds, 1000) + _fraction(seconds, SECOND)
        rest = rest + _fraction(minutes, MINUTE) + _fraction(hours, HOUR) + _fraction(days, DAY)
        rest += _fraction(weeks, 7 * DAY)
        if rest:
            # A tie makes the total even.
            odd = total & 1 if abs(rest - round(rest)) == 0.5 else 0
            total += round(rest + odd) - odd
        return new_delta(total, cls)

    @read_only_member
    def days(self) -> int:
        return self._span // DAY

    @read_only_member
    def seconds(self) -> int:
        return self._span % DAY // SECOND

    @read_only_member
    def microseconds(self) -> int:
        return self._span % SECOND

    def total_seconds(self) -> float:
        return self._span / SECOND

    def _parts(self) -> tuple[int, int, int]:
        return self._span // DAY, self._span % DAY // SECOND, self._span % SECOND

    def __repr__(self) -> str:
        days, seconds, microseconds = self._parts()
        text = f", days={days}" if days else ""
        text += f", seconds={seconds}" if seconds else ""
        text += f", microseconds={microseconds}" if microseconds else ""
        return f"{type_name(self)}({text[2:] or '0'})"

    def __str__(self) -> str:
        days, seconds, microseconds = self._parts()
        text = f"{seconds // 3600}:{padded(seconds // 60 % 60, 2)}:{padded(seconds % 60, 2)}"
        if microseconds:
            text += "." + padded(microseconds, 6)
        return f"{days} day{'' if abs(days) == 1 else 's'}, {text}" if days else text

    def __reduce__(self) -> Any:
        return type(self), self._parts()

    def _duplicate(self, convert: Any) -> Any:
        return new_delta(self._span)

    def __hash__(self) -> int:
        return hash(self._parts())

    def __bool__(self) -> bool:
        return self._span != 0

    def __eq__(self, other: Any, /) -> Any:
        return self._span == other._span if is_instance(other, timedelta) else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return self._span != other._span if is_instance(other, timedelta) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        return self._span < other._span if is_instance(other, timedelta) else NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return self._span <= other._span if is_instance(other, timedelta) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return self._span > other._span if is_instance(other, timedelta) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return self._span >= other._span if is_instance(other, timedelta) else NotImplemented

    def __neg__(self) -> Any:
        return new_delta(-self._span)

    def __pos__(self) -> Any:
        return new_delta(self._span)

    def __abs__(self) -> Any:
        return new_delta(abs(self._span))

    def __add__(self, other: Any, /) -> Any:
        return new_delta(self._span + other._span) if is_instance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any, /) -> Any:
        return new_delta(self._span - other._span) if is_instance(other, timedelta) else NotImplemented

    def __rsub__(self, other: Any, /) -> Any:
        return new_delta(other._span - self._span) if is_instance(other, timedelta) else NotImplemented

    def __mul__(self, other: Any, /) -> Any:
        if is_instance(other, int):
            return new_delta(self._span * as_int(other))
        if not is_instance(other, float):
            return NotImplemented
        numerator, denominator = other.as_integer_ratio()
        return new_delta(_nearest(self._span * numerator, denominator))

    __rmul__ = __mul__

    def __truediv__(self, other: Any, /) -> Any:
        if is_instance(other, timedelta):
            return self._span / other._span
        if is_instance(other, int):
            return new_delta(_nearest(self._span, as_int(other)))
        if not is_instance(other, float):
            return NotImplemented
        numerator, denominator = other.as_integer_ratio()
        return new_delta(_nearest(self._span * denominator, numerator))

    def __floordiv__(self, other: Any, /) -> Any:
        if is_instance(other, timedelta):
            return self._span // other._span
        return new_delta(self._span // as_int(other)) if is_instance(other, int) else NotImplemented

    def __mod__(self, other: Any, /) -> Any:
        return new_delta(self._span % other._span) if is_instance(other, timedelta) else NotImplemented

    def __divmod__(self, other: Any, /) -> Any:
        if not is_instance(other, timedelta):
            return NotImplemented
        return self._span // other._span, new_delta(self._span % other._span)

    min: Any
    max: Any
    resolution: Any


timedelta.min = new_delta(-_MOST_DAYS * DAY)
timedelta.max = new_delta((_MOST_DAYS + 1) * DAY - 1)
timedelta.resolution = new_delta(1)
make_native(timedelta, "datetime")
