"""`time`, and what `datetime` shares with it: a time of day in microseconds, a zone and a fold."""

from typing import Any

from _civil import padded, to_ordinal
from _native import ABSENT, read_only

from pydmrtl.classes import make_native
from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.strings import str_parameter

from ._date import c_int, parsed
from ._delta import HOUR, MINUTE, SECOND, new_delta
from ._formatting import format_time, format_with
from ._iso import iso_argument, read_time
from ._zones import checked_zone, offset_text, timezone, zone_dst, zone_name, zone_offset


def _below(value: Any, limit: int, name: str) -> int:
    number = c_int(value)
    if not 0 <= number < limit:
        value_error(f"{name} must be in 0..{limit - 1}, not {number}")
    return number


def set_clock(self: Any, hour: Any, minute: Any, second: Any, microsecond: Any, zone: Any, fold: Any) -> None:
    seconds = (_below(hour, 24, "hour") * 60 + _below(minute, 60, "minute")) * 60 + _below(second, 60, "second")
    self._of_day = seconds * SECOND + _below(microsecond, SECOND, "microsecond")
    self._fold_bit = bit = c_int(fold)
    if bit != 0 and bit != 1:
        value_error(f"fold must be either 0 or 1, not {bit}")
    self._zone = checked_zone(zone)


def clock_text(of_day: int, timespec: Any, parameter: str) -> str:
    spec = str_parameter(timespec, parameter)
    text = f"{padded(of_day // HOUR, 2)}:{padded(of_day // MINUTE % 60, 2)}:{padded(of_day // SECOND % 60, 2)}"
    if spec == "seconds" or (spec == "auto" and of_day % SECOND == 0):
        return text
    if spec == "auto" or spec == "microseconds":
        return f"{text}.{padded(of_day % SECOND, 6)}"
    if spec == "milliseconds":
        return f"{text}.{padded(of_day % SECOND // 1000, 3)}"
    if spec != "hours" and spec != "minutes":
        value_error("Unknown timespec value")
    return text[:2] if spec == "hours" else text[:5]


def clock_arguments(of_day: int) -> str:
    text = f"{of_day // HOUR}, {of_day // MINUTE % 60}"
    if of_day % MINUTE:
        text += f", {of_day // SECOND % 60}"
    return f"{text}, {of_day % SECOND}" if of_day % SECOND else text


def clock_state(of_day: int) -> bytes:
    return bytes([of_day // HOUR, of_day // MINUTE % 60, of_day // SECOND % 60]) + (of_day % SECOND).to_bytes(3)


def parsed_zone(found: Any) -> Any:
    if found.offset is None:
        return None
    return timezone(new_delta(found.offset), found.zone_name) if found.zone_name else timezone(new_delta(found.offset))


def new_time(cls: Any, hour: Any, minute: Any, second: Any, microsecond: Any, zone: Any, fold: Any) -> Any:
    if cls is not time and fold == 0:
        # A subclass need not know of folds.
        return cls(hour, minute, second, microsecond, zone)
    return cls(hour, minute, second, microsecond, zone, fold=fold)


def _difference(left: Any, right: Any, is_equality: bool) -> int:
    difference: int = left._of_day - right._of_day
    if left._zone is right._zone:
        return difference
    first, second = zone_offset(left._zone, None), zone_offset(right._zone, None)
    if first is not None and second is not None:
        difference -= first._span - second._span
    elif first is not second:
        return 1 if is_equality else type_error("can't compare offset-naive and offset-aware times")
    return difference


class time:
    """A time of day."""

    __slots__ = ("_fold_bit", "_of_day", "_zone")

    _fold_bit: int
    _of_day: int
    _zone: Any

    def __new__(
        cls, hour: Any = 0, minute: Any = 0, second: Any = 0, microsecond: Any = 0, tzinfo: Any = None, *, fold: Any = 0
    ) -> Any:
        self = object.__new__(cls)
        if is_instance(hour, bytes) and len(hour) == 6:
            zone = None if is_instance(minute, int) else minute
            set_clock(self, hour[0] & 127, hour[1], hour[2], int.from_bytes(hour[3:]), zone, hour[0] >> 7)
        else:
            set_clock(self, hour, minute, second, microsecond, tzinfo, fold)
        return self

    @classmethod
    def fromisoformat(cls, string: Any, /) -> Any:
        text = iso_argument(string)
        hour, minute, second, microsecond, zone = read_time(text, 1 if text.startswith("T") else 0)
        return cls(0 if hour == 24 else hour, minute, second, microsecond, zone)

    @classmethod
    def strptime(cls, string: Any, format: Any, /) -> Any:
        found = parsed(string, format)
        return cls(found.hour, found.minute, found.second, found.microsecond, parsed_zone(found))

    @read_only("datetime.time")
    def hour(self) -> int:
        return self._of_day // HOUR

    @read_only("datetime.time")
    def minute(self) -> int:
        return self._of_day // MINUTE % 60

    @read_only("datetime.time")
    def second(self) -> int:
        return self._of_day // SECOND % 60

    @read_only("datetime.time")
    def microsecond(self) -> int:
        return self._of_day % SECOND

    @read_only("datetime.time")
    def tzinfo(self) -> Any:
        return self._zone

    @read_only("datetime.time")
    def fold(self) -> int:
        return self._fold_bit

    def utcoffset(self) -> Any:
        return zone_offset(self._zone, None)

    def dst(self) -> Any:
        return zone_dst(self._zone, None)

    def tzname(self) -> Any:
        return zone_name(self._zone, None)

    def replace(
        self,
        hour: Any = ABSENT,
        minute: Any = ABSENT,
        second: Any = ABSENT,
        microsecond: Any = ABSENT,
        tzinfo: Any = ABSENT,
        *,
        fold: Any = ABSENT,
    ) -> Any:
        return new_time(
            type(self),
            self._of_day // HOUR if hour is ABSENT else hour,
            self._of_day // MINUTE % 60 if minute is ABSENT else minute,
            self._of_day // SECOND % 60 if second is ABSENT else second,
            self._of_day % SECOND if microsecond is ABSENT else microsecond,
            self._zone if tzinfo is ABSENT else tzinfo,
            self._fold_bit if fold is ABSENT else fold,
        )

    __replace__ = replace

    def isoformat(self, timespec: Any = "auto") -> str:
        text = clock_text(self._of_day, timespec, "isoformat() argument 1")
        return text + offset_text(zone_offset(self._zone, None), ":")

    def __str__(self) -> str:
        return self.isoformat()

    def __repr__(self) -> str:
        zone = "" if self._zone is None else f", tzinfo={self._zone!r}"
        return f"{type_name(self)}({clock_arguments(self._of_day)}{zone}{', fold=1' if self._fold_bit else ''})"

    def strftime(self, format: Any) -> str:
        return format_time(format, to_ordinal(1900, 1, 1), self._of_day, self._zone, None)

    def __format__(self, spec: Any, /) -> Any:
        return format_with(self, spec)

    def __reduce_ex__(self, protocol: Any, /) -> Any:
        state = clock_state(self._of_day)
        if self._fold_bit and protocol > 3:
            state = bytes([state[0] | 128]) + state[1:]
        return type(self), (state,) if self._zone is None else (state, self._zone)

    def __reduce__(self) -> Any:
        return time.__reduce_ex__(self, 2)

    def _duplicate(self, convert: Any) -> Any:
        return self.replace(tzinfo=convert(self._zone))

    def __hash__(self) -> int:
        offset = zone_offset(self._zone, None)
        return hash((self._of_day if offset is None else self._of_day - offset._span,))

    def __eq__(self, other: Any, /) -> Any:
        return _difference(self, other, True) == 0 if is_instance(other, time) else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return _difference(self, other, True) != 0 if is_instance(other, time) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        return _difference(self, other, False) < 0 if is_instance(other, time) else NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return _difference(self, other, False) <= 0 if is_instance(other, time) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return _difference(self, other, False) > 0 if is_instance(other, time) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return _difference(self, other, False) >= 0 if is_instance(other, time) else NotImplemented

    min: Any
    max: Any
    resolution: Any


time.min = time(0, 0, 0)
time.max = time(23, 59, 59, 999_999)
time.resolution = new_delta(1)
make_native(time, "datetime")
