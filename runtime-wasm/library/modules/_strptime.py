"""Reads a time by a format, in the C locale. It backtracks as CPython's regular expressions do."""

from typing import Any

from _civil import (
    DAY_NAMES,
    MONTH_NAMES,
    check_date,
    from_iso_week_date,
    from_ordinal,
    to_ordinal,
    weekday_of,
)

from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import is_instance

_WEEKDAY_NEEDED = "and a weekday directive ('%A', '%a', '%w', or '%u')."
_MONTH_STARTS = tuple([name[:3] for name in MONTH_NAMES])
_DAY_STARTS = tuple([name[:3] for name in DAY_NAMES])


def _expansion(code: str) -> str:
    if code in "TX":
        return "%H:%M:%S"
    if code in "Rr":
        return "%H:%M" if code == "R" else "%I:%M:%S %p"
    return "%m/%d/%y" if code == "x" else "%a %b %d %H:%M:%S %Y"


def _add_steps(steps: list[str], format: str) -> None:
    """A step is a character, a space for any run of them, or `%` and a letter."""
    place = 0
    while place < len(format):
        letter = format[place]
        place += 1
        if letter.isspace():
            if not steps or steps[-1] != " ":
                steps.append(" ")
        elif letter != "%":
            steps.append(letter)
        else:
            while place < len(format) and format[place] in "-_^#0123456789":
                place += 1
            code = format[place : place + (2 if format[place : place + 1] in ("O", "E") else 1)]
            place += len(code)
            if not code or code.isspace():
                value_error(f"stray % in format '{format}'")
            if len(code) == 2 and code[0] == "O" and code[1] in "demyHIMSwp":
                code = code[1]
            if len(code) == 2 or code not in "%TXRrxcdefHkIlGjmMSUWwuVyYzAaBbpPZ":
                value_error(f"'{code}' is a bad directive in format '{format}'")
            if code in "TXRrxc":
                _add_steps(steps, _expansion(code))
            else:
                steps.append("%" if code == "%" else "%" + ("dHIp"["eklP".find(code)] if code in "eklP" else code))


def _limits(code: str) -> tuple[int, int, int, int]:
    """The fewest and the most digits, and the least and the greatest value."""
    if code in "YGy":
        return (2, 2, 0, 99) if code == "y" else (4, 4, 0, 9999)
    if code in "dmIj":
        return 1, 3 if code == "j" else 2, 1, 31 if code == "d" else 366 if code == "j" else 12
    if code in "wuf":
        return (1, 6, 0, 999_999) if code == "f" else (1, 1, 0, 6) if code == "w" else (1, 1, 1, 7)
    return 1, 2, 0, 23 if code == "H" else 59 if code == "M" else 61 if code == "S" else 53


def _names(code: str) -> tuple[str, ...]:
    if code in "AaBb":
        return (
            DAY_NAMES if code == "A" else _DAY_STARTS if code == "a" else MONTH_NAMES if code == "B" else _MONTH_STARTS
        )
    return ("am", "pm") if code == "p" else ("utc", "gmt")


def _digits(text: str, start: int, count: int) -> int:
    """-1 if there are not that many."""
    value = 0
    for place in range(start, start + count):
        digit = ord(text[place]) - 48 if place < len(text) else -1
        if not 0 <= digit <= 9:
            return -1
        value = value * 10 + digit
    return value


def _is_same(first: str, second: str) -> bool:
    """Ignores the case of ASCII letters."""
    return first == second or (ord(first) ^ ord(second) == 32 and 97 <= ord(first) | 32 <= 122)


def _has_word(text: str, start: int, word: str) -> bool:
    if start + len(word) > len(text):
        return False
    for index in range(len(word)):
        if not _is_same(text[start + index], word[index]):
            return False
    return True


class Parsed:
    """The fields of a time that matches a format."""

    def __init__(self, text: str, format: str) -> None:
        self.text = text
        self.steps: list[str] = []
        _add_steps(self.steps, format)
        self.values = [0] * len(self.steps)
        self.zone_name = self.offset_text = ""
        end = self.match(0, 0)
        if end < 0:
            value_error(f"time data {text!r} does not match format {format!r}")
        if end < len(text):
            value_error(f"unconverted data remains: {text[end:]}")
        self.offset = None if self.field("z", -1) < 0 else self.checked_offset()
        self.read_clock()
        self.read_date()

    def match(self, index: int, place: int) -> int:
        """The end of the first way in which the steps from `index` match, or -1."""
        text, steps = self.text, self.steps
        while index < len(steps) and len(steps[index]) == 1 and steps[index] != " ":
            if place >= len(text) or not _is_same(text[place], steps[index]):
                return -1
            index += 1
            place += 1
        if index == len(steps):
            return place
        code = steps[index][-1]
        if code == " ":
            stop = place
            while stop < len(text) and text[stop].isspace():
                stop += 1
            for after in range(stop, place, -1):
                if (end := self.match(index + 1, after)) >= 0:
                    return end
        elif code in "AaBbpZ":
            for value, name in enumerate(_names(code)):
                if _has_word(text, place, name):
                    if code == "Z":
                        self.zone_name = text[place : place + 3]
                    return self.accept(index, value, place + len(name))
        elif code == "z":
            return self.match_offset(index, place)
        else:
            fewest, most, least, greatest = _limits(code)
            if code in "dHI" and text[place : place + 1] == " ":
                place, most = place + 1, 1
            for count in range(most, fewest - 1, -1):
                value = _digits(text, place, count)
                if least <= value <= greatest and not (code == "V" and count == 2 and value == 0):
                    for _ in range(6 - count if code == "f" else 0):
                        value *= 10
                    if (end := self.accept(index, value, place + count)) >= 0:
                        return end
        return -1

    def accept(self, index: int, value: int, place: int) -> int:
        self.values[index] = value
        return self.match(index + 1, place)

    def match_offset(self, index: int, start: int) -> int:
        text = self.text
        ends = [start + 1] if text[start : start + 1] == "Z" else []
        if text[start : start + 1] in ("+", "-") and _digits(text, start + 1, 2) >= 0:
            place = start + 3
            while len(ends) < 2:
                place += text[place : place + 1] == ":"
                if not 0 <= _digits(text, place, 2) <= 59:
                    break
                place += 2
                ends.append(place)
            if len(ends) == 2 and text[place : place + 1] == ".":
                ends += [place + 1 + count for count in range(1, 7) if _digits(text, place + 1, count) >= 0]
        for after in reversed(ends):
            self.offset_text = text[start:after]
            if (end := self.accept(index, 0, after)) >= 0:
                return end
        return -1

    def checked_offset(self) -> int:
        """In microseconds."""
        text = self.offset_text
        if text == "Z":
            return 0
        if text[3] == ":" and len(text) > 6 and text[6] != ":":
            value_error(f"Inconsistent use of : in {text}")
        if text[3] != ":" and ":" in text:
            value_error(f"invalid literal for int() with base 10: {text[5:7]!r}")
        plain = text.replace(":", "").replace(".", "").ljust(13, "0")
        seconds = (_digits(plain, 1, 2) * 60 + _digits(plain, 3, 2)) * 60 + _digits(plain, 5, 2)
        return (seconds * 1_000_000 + _digits(plain, 7, 6)) * (-1 if text[0] == "-" else 1)

    def last_of(self, codes: str) -> tuple[str, int]:
        """The last of these directives in the format, with its value; or no code."""
        for index in range(len(self.steps) - 1, -1, -1):
            step = self.steps[index]
            if len(step) == 2 and step[1] in codes:
                return step[1], self.values[index]
        return "", -1

    def field(self, codes: str, default: int) -> int:
        code, value = self.last_of(codes)
        return value if code else default

    def read_clock(self) -> None:
        code, hour = self.last_of("HI")
        self.hour = hour % 12 + 12 * self.field("p", 0) if code == "I" else max(hour, 0)
        self.minute, self.second, self.microsecond = self.field("M", 0), self.field("S", 0), self.field("f", 0)

    def read_date(self) -> None:
        code, year = self.last_of("Yy")
        if code == "y":
            year += 2000 if year <= 68 else 1900
        code, month = self.last_of("mBb")
        month = month if code == "m" else max(month, 0) + 1
        code, weekday = self.last_of("Aawu")
        if code == "w" or code == "u":
            weekday = (weekday + 6) % 7
        day, of_year, iso_year, iso_week = (
            self.field("d", 1),
            self.field("j", 0),
            self.field("G", -1),
            self.field("V", -1),
        )
        if iso_year >= 0:
            if of_year:
                value_error(
                    "Day of the year directive '%j' is not compatible with ISO year directive '%G'. Use '%Y' instead."
                )
            if iso_week < 0 or weekday < 0:
                value_error("ISO year directive '%G' must be used with the ISO week directive '%V' " + _WEEKDAY_NEEDED)
        elif iso_week >= 0:
            if year < 0 or weekday < 0:
                value_error("ISO week directive '%V' must be used with the ISO year directive '%G' " + _WEEKDAY_NEEDED)
            value_error(
                "ISO week directive '%V' is incompatible with the year directive '%Y'. Use the ISO year '%G' instead."
            )
        # `time.strptime` accepts a leap day without a year.
        borrows_year = year < 0 and month == 2 and day == 29
        if year < 0:
            year = 1904 if borrows_year else 1900
        check_date(year, 1, 1)
        code, week = self.last_of("UW")
        first = to_ordinal(year, 1, 1)
        if of_year:
            year, month, day = from_ordinal(first + of_year - 1)
        elif weekday >= 0 and code:
            shift = 1 if code == "U" else 0
            into_week = (weekday_of(first) + shift) % 7
            start = first - into_week if week == 0 else first + -into_week % 7 + 7 * (week - 1)
            year, month, day = from_ordinal(start + (weekday + shift) % 7)
        elif iso_year >= 0:
            year, month, day = from_iso_week_date(iso_year, iso_week, weekday + 1)
        check_date(year, month, day)
        ordinal = to_ordinal(year, month, day)
        self.of_year = of_year or ordinal - to_ordinal(year, 1, 1) + 1
        self.weekday = weekday if weekday >= 0 else weekday_of(ordinal)
        self.year, self.month, self.day = 1900 if borrows_year else year, month, day


def _strptime_time(data_string: Any, format: Any = "%a %b %d %H:%M:%S %Y") -> Any:
    from time import struct_time

    if not is_instance(data_string, str):
        type_error(f"strptime() argument 0 must be str, not {type(data_string)}")
    if not is_instance(format, str):
        type_error(f"strptime() argument 1 must be str, not {type(format)}")
    found = Parsed(str(data_string), str(format))
    offset = found.offset
    seconds = None if offset is None else -(-offset // 1_000_000) if offset < 0 else offset // 1_000_000
    fields = found.year, found.month, found.day, found.hour, found.minute, found.second, found.weekday, found.of_year
    return struct_time((*fields, 0 if found.zone_name else -1, found.zone_name or None, seconds))
