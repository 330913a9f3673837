"""`time`'s calendar: `struct_time`, and converting it to and from seconds and text. Local time is UTC."""

from typing import Any

from pydmrtl.errors import overflow_error, type_error, value_error
from pydmrtl.floats import as_float
from pydmrtl.intrinsics import is_instance
from pydmrtl.ints import to_index
from pydmrtl.os_errors import new_os_error
from pydmrtl.primitives.text import str_ascii_case
from pydmrtl.text_search import c_int_argument

DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH_NAMES = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)
FIELDS = ("tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst")
COMPOUND_CODES = "cDxFTXRr"
COMPOUNDS = ("%a %b %e %T %Y", "%m/%d/%y", "%m/%d/%y", "%Y-%m-%d", "%H:%M:%S", "%H:%M:%S", "%H:%M", "%I:%M:%S %p")
DAYS_IN_400_YEARS = 146097
# From 1 March of the year 0. In years that start in March, the leap day comes last.
DAYS_BEFORE_1970 = 719468


def _field(index: int) -> property:
    return property(lambda self: self[index])


class struct_time(tuple):
    __module__ = "time"
    __match_args__ = FIELDS

    n_fields = 11
    n_sequence_fields = 9
    n_unnamed_fields = 0

    tm_year = _field(0)
    tm_mon = _field(1)
    tm_mday = _field(2)
    tm_hour = _field(3)
    tm_min = _field(4)
    tm_sec = _field(5)
    tm_wday = _field(6)
    tm_yday = _field(7)
    tm_isdst = _field(8)
    tm_zone: Any = None
    tm_gmtoff: Any = None

    def __new__(cls, sequence: Any, dict: Any = None) -> Any:
        items = tuple(sequence)
        if not 9 <= len(items) <= 11:
            bound = "least 9" if len(items) < 9 else "most 11"
            type_error(f"time.struct_time() takes an at {bound}-sequence ({len(items)}-sequence given)")
        self = tuple.__new__(cls, items[:9])
        if dict is not None:
            self.tm_zone, self.tm_gmtoff = dict.get("tm_zone"), dict.get("tm_gmtoff")
        if len(items) > 9:
            self.tm_zone = items[9]
        if len(items) > 10:
            self.tm_gmtoff = items[10]
        return self

    def __repr__(self) -> str:
        return "time.struct_time(" + ", ".join([f"{FIELDS[index]}={self[index]!r}" for index in range(9)]) + ")"

    def __reduce__(self) -> tuple[Any, ...]:
        return struct_time, (tuple(self), {"tm_zone": self.tm_zone, "tm_gmtoff": self.tm_gmtoff})


def days_before(year: int, month: int) -> int:
    """From 1970 to the start of a month, which may be outside 1 to 12."""
    year += (month - 3) // 12
    leap_days = year // 4 - year // 100 + year // 400
    return year * 365 + leap_days + ((month - 3) % 12 * 153 + 2) // 5 - DAYS_BEFORE_1970


def whole_seconds(time: Any) -> int:
    if is_instance(time, float):
        exact = as_float(time)
        if exact != exact:
            value_error("Invalid value NaN (not a number)")
        seconds = int(exact // 1) if -1e19 < exact < 1e19 else 1 << 63
    else:
        seconds = to_index(time)
    if not -(1 << 63) <= seconds < 1 << 63:
        overflow_error("timestamp out of range for platform time_t")
    return seconds


def broken_down(seconds: int, zone: str) -> struct_time:
    days, rest = seconds // 86400, seconds % 86400
    year = 1971 + days * 400 // DAYS_IN_400_YEARS
    while days_before(year, 1) > days:
        year -= 1
    if not -(1 << 31) <= year - 1900 < 1 << 31:
        raise new_os_error(OSError, 75, "Value too large for defined data type")
    month = 12
    while days_before(year, month) > days:
        month -= 1
    day, day_of_year = days - days_before(year, month) + 1, days - days_before(year, 1) + 1
    fields = year, month, day, rest // 3600, rest // 60 % 60, rest % 60, (days + 3) % 7, day_of_year, 0
    result = tuple.__new__(struct_time, fields)
    result.tm_zone, result.tm_gmtoff = zone, 0
    return result


class Moment:
    """The fields of a time tuple."""

    def __init__(self, time: Any, function: str) -> None:
        if not is_instance(time, tuple):
            type_error("Tuple or struct_time argument required")
        if len(time) != 9:
            type_error(function + "(): illegal time tuple argument")
        self.year, self.month, self.day = c_int_argument(time[0]), c_int_argument(time[1]), c_int_argument(time[2])
        self.hour, self.minute, self.second = c_int_argument(time[3]), c_int_argument(time[4]), c_int_argument(time[5])
        self.weekday, self.day_of_year = c_int_argument(time[6]), c_int_argument(time[7])
        self.is_summer = c_int_argument(time[8])
        self.zone = self.offset = None
        if is_instance(time, struct_time):
            self.zone, self.offset = time.tm_zone, time.tm_gmtoff

    def seconds(self) -> int:
        days = days_before(self.year, self.month) + self.day - 1
        # glibc takes summer time in a zone that has none to be an hour ahead.
        return ((days * 24 + self.hour - (1 if self.is_summer > 0 else 0)) * 60 + self.minute) * 60 + self.second

    def check(self) -> None:
        """For printing, where zero stands for the first month or day."""
        _check_range(self.month, 12, "month")
        _check_range(self.day, 31, "day of month")
        _check_range(self.hour, 23, "hour")
        _check_range(self.minute, 59, "minute")
        _check_range(self.second, 61, "seconds")
        _check_range(self.weekday + 1, 1 << 31, "day of week")
        _check_range(self.day_of_year, 366, "day of year")
        self.month, self.day, self.day_of_year = self.month or 1, self.day or 1, self.day_of_year or 1
        self.weekday %= 7


def _check_range(value: int, most: int, name: str) -> None:
    if not 0 <= value <= most:
        value_error(name + " out of range")


def _iso_week(moment: Moment) -> tuple[int, int]:
    """The year and number of a week are those of its Thursday."""
    year, thursday = moment.year, moment.day_of_year - 1 - moment.weekday + 3
    if thursday < 0:
        return year - 1, (thursday + days_before(year, 1) - days_before(year - 1, 1)) // 7 + 1
    if thursday >= days_before(year + 1, 1) - days_before(year, 1):
        return year + 1, 1
    return year, thursday // 7 + 1


def _number(moment: Moment, code: str) -> tuple[int, int]:
    """A numeric directive's value and width. The width is 0 for any other directive."""
    if code == "Y":
        return moment.year, 1
    if code == "y" or code == "C":
        return moment.year % 100 if code == "y" else moment.year // 100, 2
    if code == "m":
        return moment.month, 2
    if code == "d" or code == "e":
        return moment.day, 2
    if code == "H" or code == "k":
        return moment.hour, 2
    if code == "I" or code == "l":
        return moment.hour % 12 or 12, 2
    if code == "M" or code == "S":
        return moment.minute if code == "M" else moment.second, 2
    if code == "j":
        return moment.day_of_year, 3
    if code == "u" or code == "w":
        return moment.weekday + 1 if code == "u" else (moment.weekday + 1) % 7, 1
    if code == "U" or code == "W":
        return (moment.day_of_year + 6 - (moment.weekday if code == "W" else (moment.weekday + 1) % 7)) // 7, 2
    if code == "G" or code == "g" or code == "V":
        year, week = _iso_week(moment)
        return (year, 1) if code == "G" else (year % 100 if code == "g" else week, 2)
    return moment.seconds(), 1 if code == "s" else 0


def _words(moment: Moment, code: str) -> str | None:
    if code == "a" or code == "A":
        return DAY_NAMES[moment.weekday][: 3 if code == "a" else 9]
    if code == "b" or code == "h" or code == "B":
        return MONTH_NAMES[moment.month - 1][: 9 if code == "B" else 3]
    if code == "p":
        return "AM" if moment.hour < 12 else "PM"
    if code == "P":
        return "am" if moment.hour < 12 else "pm"
    if code == "Z":
        return str(moment.zone or ("" if moment.is_summer < 0 else "UTC"))
    if code == "z":
        offset = to_index(moment.offset or 0)
        digits = str(abs(offset) // 3600 * 100 + abs(offset) // 60 % 60).rjust(4, "0")
        return "" if moment.is_summer < 0 else ("-" if offset < 0 else "+") + digits
    index = "%nt".find(code)
    if index >= 0:
        return "%\n\t"[index]
    index = COMPOUND_CODES.find(code)
    return None if index < 0 else formatted(COMPOUNDS[index], moment)


def _directive(moment: Moment, code: str, flags: str, width: int) -> str | None:
    padding = flags.replace("^", "").replace("#", "")[-1:]
    value, least = _number(moment, code)
    if least:
        if padding == "-":
            return str(value).rjust(width)
        if padding == "_" or (not padding and code in "ekls"):
            return str(value).rjust(max(least, width))
        return str(value).zfill(max(least, width))
    text = _words(moment, code)
    if text is None:
        return None
    if "#" in flags and code in "pZ":
        text = str_ascii_case(text, 0)
    elif ("^" in flags and code != "P") or ("#" in flags and code in "aAbBh"):
        text = str_ascii_case(text, 1)
    return text.rjust(width, "0" if padding == "0" else " ")


def formatted(format: str, moment: Moment) -> str:
    """glibc's `strftime` in the C locale, which copies a directive that it does not know."""
    text = ""
    done = 0
    while (start := format.find("%", done)) >= 0:
        text += format[done:start]
        index = start + 1
        while index < len(format) and format[index] in "-_0^#":
            index += 1
        flags, width = format[start + 1 : index], 0
        while index < len(format) and "0" <= format[index] <= "9":
            width = width * 10 + ord(format[index]) - 48
            index += 1
        if format[index : index + 1] in ("E", "O"):
            index += 1
        done = index + 1
        piece = _directive(moment, format[index], flags, width) if index < len(format) else None
        text += format[start:done] if piece is None else piece
    return text + format[done:]
