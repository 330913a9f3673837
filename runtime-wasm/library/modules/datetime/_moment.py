"""`datetime`."""

from typing import Any

from _civil import EPOCH_ORDINAL, LAST_ORDINAL, check_date, from_ordinal, to_ordinal
from _native import ABSENT, read_only

from pydmrtl.classes import make_native
from pydmrtl.errors import overflow_error, type_error, type_name
from pydmrtl.intrinsics import is_instance
from pydmrtl.ints import argument_type_name
from pydmrtl.primitives.system import clock_nanoseconds

from . import _clock, _date
from ._clock import clock_arguments, clock_state, clock_text, new_time, parsed_zone, set_clock
from ._date import packed_date, parsed, time_record, timestamp_microseconds
from ._delta import DAY, HOUR, MINUTE, SECOND, new_delta, timedelta
from ._formatting import format_time
from ._iso import date_length, iso_argument, read_date, read_time
from ._zones import LOCAL, checked_zone, offset_text, zone_dst, zone_name, zone_offset

_EPOCH = EPOCH_ORDINAL * DAY


def _new(
    cls: Any, year: Any, month: Any, day: Any, hour: Any, minute: Any, second: Any, micro: Any, zone: Any, fold: Any
) -> Any:
    if cls is not datetime and fold == 0:
        # A subclass need not know of folds.
        return cls(year, month, day, hour, minute, second, micro, zone)
    return cls(year, month, day, hour, minute, second, micro, zone, fold=fold)


def _on_day(cls: Any, year: int, month: int, day: int, of_day: int, zone: Any, fold: int) -> Any:
    if cls is not datetime:
        hour, minute, second = of_day // HOUR, of_day // MINUTE % 60, of_day // SECOND % 60
        return _new(cls, year, month, day, hour, minute, second, of_day % SECOND, zone, fold)
    made = object.__new__(datetime)
    made._packed, made._of_day, made._zone, made._fold_bit = year << 16 | month << 8 | day, of_day, zone, fold
    return made


def _in_range(instant: int) -> int:
    if not DAY <= instant < (LAST_ORDINAL + 1) * DAY:
        overflow_error("date value out of range")
    return instant


def _at(cls: Any, instant: int, zone: Any) -> Any:
    """An instant is a count of microseconds, of which the whole days are an ordinal."""
    year, month, day = from_ordinal(instant // DAY)
    check_date(year, month, day)
    return _on_day(cls, year, month, day, instant % DAY, zone, 0)


def _from_utc(cls: Any, instant: int, zone: Any) -> Any:
    moment = _at(cls, instant, zone)
    return moment if zone is None else zone.fromutc(moment)


def _offset_with_fold(moment: Any, fold: int) -> Any:
    if moment._zone is None or fold == moment._fold_bit:
        return zone_offset(moment._zone, moment)
    packed = moment._packed
    twin = _on_day(datetime, packed >> 16, packed >> 8 & 255, packed & 255, moment._of_day, moment._zone, fold)
    return zone_offset(moment._zone, twin)


def _difference(left: Any, right: Any, action: str) -> int:
    difference: int = left._since_year_one() - right._since_year_one()
    if left._zone is right._zone:
        return difference
    first, second = zone_offset(left._zone, left), zone_offset(right._zone, right)
    if first is not None and second is not None:
        difference -= first._span - second._span
    elif first is not second:
        return type_error(f"can't {action} offset-naive and offset-aware datetimes") if action else 1
    return difference


def _order(left: Any, right: Any, is_equality: bool) -> int:
    if left._zone is right._zone:
        return left._packed - right._packed or left._of_day - right._of_day
    difference = _difference(left, right, "" if is_equality else "compare")
    if is_equality and difference == 0:
        # A time whose offset depends on its fold equals none in another zone, so that hashes can ignore folds.
        for moment in (left, right):
            if _offset_with_fold(moment, 0) != _offset_with_fold(moment, 1):
                return 1
    return difference


class datetime(_date.date):
    """A date and a time of day."""

    __slots__ = ("_fold_bit", "_of_day", "_zone")

    _fold_bit: int
    _of_day: int
    _zone: Any

    def __new__(
        cls,
        year: Any = ABSENT,
        month: Any = ABSENT,
        day: Any = ABSENT,
        hour: Any = 0,
        minute: Any = 0,
        second: Any = 0,
        microsecond: Any = 0,
        tzinfo: Any = None,
        *,
        fold: Any = 0,
    ) -> Any:
        self = object.__new__(cls)
        if day is ABSENT and is_instance(year, bytes) and len(year) == 10:
            self._packed = packed_date(year[0] << 8 | year[1], year[2] & 127, year[3])
            zone = None if month is ABSENT else month
            set_clock(self, year[4], year[5], year[6], int.from_bytes(year[7:]), zone, year[2] >> 7)
        else:
            self._packed = packed_date(year, month, day)
            set_clock(self, hour, minute, second, microsecond, tzinfo, fold)
        return self

    @classmethod
    def now(cls, tz: Any = None) -> Any:
        return _from_utc(cls, _EPOCH + clock_nanoseconds(False) // 1000, checked_zone(tz))

    @classmethod
    def utcnow(cls) -> Any:
        return _at(cls, _EPOCH + clock_nanoseconds(False) // 1000, None)

    @classmethod
    def fromtimestamp(cls, timestamp: Any, tz: Any = None) -> Any:
        zone = checked_zone(tz)
        return _from_utc(cls, _EPOCH + timestamp_microseconds(timestamp, False), zone)

    @classmethod
    def utcfromtimestamp(cls, timestamp: Any, /) -> Any:
        return _at(cls, _EPOCH + timestamp_microseconds(timestamp, False), None)

    @classmethod
    def combine(cls, date: Any, time: Any, tzinfo: Any = ABSENT) -> Any:
        if not is_instance(date, _date.date):
            type_error(f"combine() argument 1 must be datetime.date, not {argument_type_name(date)}")
        if not is_instance(time, _clock.time):
            type_error(f"combine() argument 2 must be datetime.time, not {argument_type_name(time)}")
        zone = time._zone if tzinfo is ABSENT else checked_zone(tzinfo)
        packed = date._packed
        return _on_day(cls, packed >> 16, packed >> 8 & 255, packed & 255, time._of_day, zone, time._fold_bit)

    @classmethod
    def fromisoformat(cls, string: Any, /) -> Any:
        text = iso_argument(string)
        end = date_length(text)
        year, month, day = read_date(text, end)
        if len(text) <= end:
            return cls(year, month, day, 0, 0, 0, 0, None)
        hour, minute, second, microsecond, zone = read_time(text, end + 1)
        if hour == 24:
            check_date(year, month, day)
            year, month, day = from_ordinal(to_ordinal(year, month, day) + 1)
            hour = 0
        return cls(year, month, day, hour, minute, second, microsecond, zone)

    @classmethod
    def strptime(cls, string: Any, format: Any, /) -> Any:
        found = parsed(string, format)
        zone = parsed_zone(found)
        if zone is None:
            return cls(found.year, found.month, found.day, found.hour, found.minute, found.second, found.microsecond)
        return cls(found.year, found.month, found.day, found.hour, found.minute, found.second, found.microsecond, zone)

    @read_only("datetime.datetime")
    def hour(self) -> int:
        return self._of_day // HOUR

    @read_only("datetime.datetime")
    def minute(self) -> int:
        return self._of_day // MINUTE % 60

    @read_only("datetime.datetime")
    def second(self) -> int:
        return self._of_day // SECOND % 60

    @read_only("datetime.datetime")
    def microsecond(self) -> int:
        return self._of_day % SECOND

    @read_only("datetime.datetime")
    def tzinfo(self) -> Any:
        return self._zone

    @read_only("datetime.datetime")
    def fold(self) -> int:
        return self._fold_bit

    def utcoffset(self) -> Any:
        return zone_offset(self._zone, self)

    def dst(self) -> Any:
        return zone_dst(self._zone, self)

    def tzname(self) -> Any:
        return zone_name(self._zone, self)

    def _since_year_one(self) -> int:
        return self._ordinal() * DAY + self._of_day

    def _in_utc(self) -> int:
        offset = zone_offset(self._zone, self)
        return self._since_year_one() - (0 if offset is None else offset._span)

    def _shifted(self, microseconds: int) -> Any:
        return _at(type(self), _in_range(self._since_year_one() + microseconds), self._zone)

    def date(self) -> Any:
        made = object.__new__(_date.date)
        made._packed = self._packed
        return made

    def _time_in(self, zone: Any) -> Any:
        of_day = self._of_day
        hour, minute, second = of_day // HOUR, of_day // MINUTE % 60, of_day // SECOND % 60
        return new_time(_clock.time, hour, minute, second, of_day % SECOND, zone, self._fold_bit)

    def time(self) -> Any:
        return self._time_in(None)

    def timetz(self) -> Any:
        return self._time_in(self._zone)

    def timestamp(self) -> float:
        instant = self._in_utc() - _EPOCH
        # CPython adds the fraction to the seconds if there is no zone, which rounds twice.
        return instant // SECOND + instant % SECOND / 1e6 if self._zone is None else instant / SECOND

    def timetuple(self) -> Any:
        saving = zone_dst(self._zone, self)
        return time_record(self._ordinal(), self._of_day, -1 if saving is None else 1 if saving else 0)

    def utctimetuple(self) -> Any:
        instant = _in_range(self._in_utc())
        return time_record(instant // DAY, instant % DAY, 0)

    def astimezone(self, tz: Any = None) -> Any:
        zone = LOCAL if tz is None else checked_zone(tz)
        return self if zone is self._zone else _from_utc(type(self), _in_range(self._in_utc()), zone)

    def replace(
        self,
        year: Any = ABSENT,
        month: Any = ABSENT,
        day: Any = ABSENT,
        hour: Any = ABSENT,
        minute: Any = ABSENT,
        second: Any = ABSENT,
        microsecond: Any = ABSENT,
        tzinfo: Any = ABSENT,
        *,
        fold: Any = ABSENT,
    ) -> Any:
        return _new(
            type(self),
            self._packed >> 16 if year is ABSENT else year,
            self._packed >> 8 & 255 if month is ABSENT else month,
            self._packed & 255 if day is ABSENT else day,
            self._of_day // HOUR if hour is ABSENT else hour,
            self._of_day // MINUTE % 60 if minute is ABSENT else minute,
            self._of_day // SECOND % 60 if second is ABSENT else second,
            self._of_day % SECOND if microsecond is ABSENT else microsecond,
            self._zone if tzinfo is ABSENT else tzinfo,
            self._fold_bit if fold is ABSENT else fold,
        )

    __replace__ = replace

    def isoformat(self, sep: Any = "T", timespec: Any = "auto") -> str:
        if not is_instance(sep, str) or len(sep) != 1:
            given = f"a string of length {len(sep)}" if is_instance(sep, str) else argument_type_name(sep)
            type_error(f"isoformat() argument 1 must be a unicode character, not {given}")
        clock = clock_text(self._of_day, timespec, "isoformat() argument 2")
        return f"{self._date_text()}{sep}{clock}{offset_text(zone_offset(self._zone, self), ':')}"

    def __str__(self) -> str:
        return self.isoformat(" ")

    def __repr__(self) -> str:
        fold = ", fold=1" if self._fold_bit else ""
        zone = "" if self._zone is None else f", tzinfo={self._zone!r}"
        return f"{type_name(self)}({self._date_arguments()}, {clock_arguments(self._of_day)}{fold}{zone})"

    def strftime(self, format: Any) -> str:
        return format_time(format, self._ordinal(), self._of_day, self._zone, self)

    def ctime(self) -> str:
        return format_time("%a %b %e %T %Y", self._ordinal(), self._of_day, None, None)

    def __reduce_ex__(self, protocol: Any, /) -> Any:
        state = (self._packed | (self._fold_bit << 15 if protocol > 3 else 0)).to_bytes(4) + clock_state(self._of_day)
        return type(self), (state,) if self._zone is None else (state, self._zone)

    def __reduce__(self) -> Any:
        return datetime.__reduce_ex__(self, 2)

    def _duplicate(self, convert: Any) -> Any:
        return self.replace(tzinfo=convert(self._zone))

    def __hash__(self) -> int:
        offset = _offset_with_fold(self, 0)
        return hash((self._since_year_one() - (0 if offset is None else offset._span),))

    def __eq__(self, other: Any, /) -> Any:
        return _order(self, other, True) == 0 if is_instance(other, datetime) else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return _order(self, other, True) != 0 if is_instance(other, datetime) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        return _order(self, other, False) < 0 if is_instance(other, datetime) else NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return _order(self, other, False) <= 0 if is_instance(other, datetime) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return _order(self, other, False) > 0 if is_instance(other, datetime) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return _order(self, other, False) >= 0 if is_instance(other, datetime) else NotImplemented

    def __add__(self, other: Any, /) -> Any:
        return self._shifted(other._span) if is_instance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any, /) -> Any:
        if is_instance(other, timedelta):
            return self._shifted(-other._span)
        return new_delta(_difference(self, other, "subtract")) if is_instance(other, datetime) else NotImplemented


datetime.min = datetime(1, 1, 1)
datetime.max = datetime(9999, 12, 31, 23, 59, 59, 999_999)
datetime.resolution = new_delta(1)
make_native(datetime, "datetime")
