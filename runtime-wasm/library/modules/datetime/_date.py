"""`date`."""

from typing import Any, NoReturn

from _civil import (
    EPOCH_ORDINAL,
    LAST_ORDINAL,
    check_date,
    from_iso_week_date,
    from_ordinal,
    iso_week_date,
    padded,
    to_ordinal,
    weekday_of,
)
from _native import ABSENT, read_only

from pydmrtl.calls import has_special
from pydmrtl.classes import make_native
from pydmrtl.errors import overflow_error, type_error, type_name, value_error
from pydmrtl.floats import as_float
from pydmrtl.intrinsics import is_instance
from pydmrtl.ints import to_index
from pydmrtl.primitives.system import clock_nanoseconds
from pydmrtl.strings import str_parameter

from ._delta import DAY, HOUR, MINUTE, SECOND, new_delta, timedelta
from ._formatting import format_time, format_with
from ._iso import invalid, iso_argument, read_date


def c_int(value: Any) -> int:
    number = to_index(value)
    if not -(1 << 31) <= number < 1 << 31:
        if number >> 63 != 0 and number >> 63 != -1:
            overflow_error("Python int too large to convert to C long")
        overflow_error(
            "signed integer is less than minimum" if number < 0 else "signed integer is greater than maximum"
        )
    return number


def _missing(name: str, place: int) -> NoReturn:
    type_error(f"function missing required argument '{name}' (pos {place})")


def packed_date(year: Any, month: Any, day: Any) -> int:
    """The fields in one int, which sorts as the dates do."""
    if year is ABSENT:
        _missing("year", 1)
    years = c_int(year)
    if month is ABSENT:
        _missing("month", 2)
    months = c_int(month)
    if day is ABSENT:
        _missing("day", 3)
    days = c_int(day)
    check_date(years, months, days)
    return years << 16 | months << 8 | days


def timestamp_microseconds(timestamp: Any, floors: bool) -> int:
    if is_instance(timestamp, float):
        seconds = as_float(timestamp)
        if seconds != seconds:
            value_error("Invalid value NaN (not a number)")
        if -9.3e18 < seconds < 9.3e18:
            whole = int(seconds)
            fraction = (seconds - whole) * 1e6
            return whole * SECOND + (-(fraction < 0) if floors else round(fraction))
    elif not has_special(timestamp, "__index__"):
        type_error(f"argument must be int or float, not {type_name(timestamp)}")
    elif -(1 << 63) <= (whole := to_index(timestamp)) < 1 << 63:
        return whole * SECOND
    overflow_error("timestamp out of range for platform time_t")


def time_record(ordinal: int, of_day: int, is_dst: int) -> Any:
    from time import struct_time

    year, month, day = from_ordinal(ordinal)
    clock = of_day // HOUR, of_day // MINUTE % 60, of_day // SECOND % 60
    of_year = ordinal - to_ordinal(year, 1, 1) + 1
    return struct_time((year, month, day, clock[0], clock[1], clock[2], weekday_of(ordinal), of_year, is_dst))


class IsoCalendarDate(tuple):  # type: ignore[type-arg]
    __slots__ = ()

    def __new__(cls, year: int, week: int, weekday: int) -> Any:
        return tuple.__new__(cls, (year, week, weekday))

    @read_only("datetime.IsoCalendarDate")
    def year(self) -> int:
        return self[0]

    @read_only("datetime.IsoCalendarDate")
    def week(self) -> int:
        return self[1]

    @read_only("datetime.IsoCalendarDate")
    def weekday(self) -> int:
        return self[2]

    def __repr__(self) -> str:
        return f"datetime.IsoCalendarDate(year={self[0]}, week={self[1]}, weekday={self[2]})"

    def __reduce__(self) -> Any:
        return tuple, (tuple(self),)


def _is_plain_date(value: Any) -> bool:
    return not has_special(value, "_since_year_one")


class date:
    """A day of the Gregorian calendar."""

    __slots__ = ("_packed",)

    _packed: int

    def __new__(cls, year: Any = ABSENT, month: Any = ABSENT, day: Any = ABSENT) -> Any:
        self = object.__new__(cls)
        if month is ABSENT and is_instance(year, bytes) and len(year) == 4:
            self._packed = packed_date(year[0] << 8 | year[1], year[2], year[3])
        else:
            self._packed = packed_date(year, month, day)
        return self

    @classmethod
    def today(cls) -> Any:
        return cls.fromtimestamp(clock_nanoseconds(False) / 1e9)

    @classmethod
    def fromtimestamp(cls, timestamp: Any, /) -> Any:
        year, month, day = from_ordinal(timestamp_microseconds(timestamp, True) // DAY + EPOCH_ORDINAL)
        return cls(year, month, day)

    @classmethod
    def fromordinal(cls, ordinal: Any, /) -> Any:
        number = c_int(ordinal)
        if number < 1:
            value_error("ordinal must be >= 1")
        year, month, day = from_ordinal(number)
        return cls(year, month, day)

    @classmethod
    def fromisoformat(cls, string: Any, /) -> Any:
        text = iso_argument(string)
        if len(text) != 7 and len(text) != 8 and len(text) != 10:
            invalid(text)
        year, month, day = read_date(text, len(text))
        return cls(year, month, day)

    @classmethod
    def fromisocalendar(cls, year: Any, week: Any, day: Any) -> Any:
        years, months, days = from_iso_week_date(to_index(year), to_index(week), to_index(day))
        return cls(years, months, days)

    @classmethod
    def strptime(cls, string: Any, format: Any, /) -> Any:
        found = parsed(string, format)
        return cls(found.year, found.month, found.day)

    @read_only("datetime.date")
    def year(self) -> int:
        return self._packed >> 16

    @read_only("datetime.date")
    def month(self) -> int:
        return self._packed >> 8 & 255

    @read_only("datetime.date")
    def day(self) -> int:
        return self._packed & 255

    def _ordinal(self) -> int:
        return to_ordinal(self._packed >> 16, self._packed >> 8 & 255, self._packed & 255)

    def toordinal(self) -> int:
        return self._ordinal()

    def weekday(self) -> int:
        return weekday_of(self._ordinal())

    def isoweekday(self) -> int:
        return weekday_of(self._ordinal()) + 1

    def isocalendar(self) -> Any:
        year, week, weekday = iso_week_date(self._ordinal())
        return IsoCalendarDate(year, week, weekday)

    def timetuple(self) -> Any:
        return time_record(self._ordinal(), 0, -1)

    def replace(self, year: Any = ABSENT, month: Any = ABSENT, day: Any = ABSENT) -> Any:
        return type(self)(
            self._packed >> 16 if year is ABSENT else year,
            self._packed >> 8 & 255 if month is ABSENT else month,
            self._packed & 255 if day is ABSENT else day,
        )

    __replace__ = replace

    def _date_text(self) -> str:
        return f"{padded(self._packed >> 16, 4)}-{padded(self._packed >> 8 & 255, 2)}-{padded(self._packed & 255, 2)}"

    def isoformat(self) -> str:
        return self._date_text()

    def __str__(self) -> str:
        return self.isoformat()

    def _date_arguments(self) -> str:
        return f"{self._packed >> 16}, {self._packed >> 8 & 255}, {self._packed & 255}"

    def __repr__(self) -> str:
        return f"{type_name(self)}({self._date_arguments()})"

    def strftime(self, format: Any) -> str:
        return format_time(format, self._ordinal(), 0, None, None)

    def ctime(self) -> str:
        return date.strftime(self, "%a %b %e %T %Y")

    def __format__(self, spec: Any, /) -> Any:
        return format_with(self, spec)

    def __reduce__(self) -> Any:
        return type(self), (self._packed.to_bytes(4),)

    def _duplicate(self, convert: Any) -> Any:
        return self.replace()

    def __hash__(self) -> int:
        return self._packed * 2_654_435_761 >> 8

    def __eq__(self, other: Any, /) -> Any:
        return self._packed == other._packed if is_instance(other, date) and _is_plain_date(other) else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return self._packed != other._packed if is_instance(other, date) and _is_plain_date(other) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        return self._packed < other._packed if is_instance(other, date) and _is_plain_date(other) else NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return self._packed <= other._packed if is_instance(other, date) and _is_plain_date(other) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return self._packed > other._packed if is_instance(other, date) and _is_plain_date(other) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return self._packed >= other._packed if is_instance(other, date) and _is_plain_date(other) else NotImplemented

    def _days_later(self, days: int) -> Any:
        ordinal = self._ordinal() + days
        if not 1 <= ordinal <= LAST_ORDINAL:
            overflow_error("date value out of range")
        year, month, day = from_ordinal(ordinal)
        return type(self)(year, month, day)

    def __add__(self, other: Any, /) -> Any:
        return self._days_later(other._span // DAY) if is_instance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any, /) -> Any:
        if is_instance(other, timedelta):
            return self._days_later(-(other._span // DAY))
        if is_instance(other, date) and _is_plain_date(other):
            return new_delta((self._ordinal() - other._ordinal()) * DAY)
        return NotImplemented

    min: Any
    max: Any
    resolution: Any


def parsed(string: Any, format: Any) -> Any:
    from _strptime import Parsed

    return Parsed(str_parameter(string, "strptime() argument 1"), str_parameter(format, "strptime() argument 2"))


date.min = date(1, 1, 1)
date.max = date(9999, 12, 31)
date.resolution = new_delta(DAY)
make_native(date, "datetime")
make_native(IsoCalendarDate, "datetime", True)
