"""Reading ISO 8601. A result is only well formed: constructors check its ranges."""

from typing import Any, NoReturn

from _civil import from_iso_week_date

from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.strings import as_str

from ._delta import SECOND, new_delta
from ._zones import timezone


def iso_argument(text: Any) -> str:
    if not is_instance(text, str):
        type_error("fromisoformat: argument must be str")
    return as_str(text)


def invalid(text: str) -> NoReturn:
    value_error(f"Invalid isoformat string: {text!r}")


def _is_digit(text: str, place: int) -> bool:
    return place < len(text) and 48 <= ord(text[place]) <= 57


def _number(text: str, start: int, count: int) -> int:
    value = 0
    for place in range(start, start + count):
        if not _is_digit(text, place):
            invalid(text)
        value = value * 10 + ord(text[place]) - 48
    return value


def date_length(text: str) -> int:
    """Where the date ends in a date and time, whose separator can be any character."""
    if len(text) < 7:
        invalid(text)
    if len(text) == 7:
        return 7
    if text[4] == "-":
        return 8 if text[5] == "W" and (text[8:9] != "-" or _is_digit(text, 10)) else 10
    if text[4] != "W":
        return 8
    end = 7
    while _is_digit(text, end):
        end += 1
    return end if end < 9 else 7 + end % 2


def read_date(text: str, end: int) -> tuple[int, int, int]:
    year = _number(text, 0, 4)
    dash = 1 if text[4:5] == "-" else 0
    is_week = text[4 + dash : 5 + dash] == "W"
    place = 5 + dash if is_week else 4 + dash
    middle = _number(text, place, 2)
    place += 2
    day = 1
    if not is_week or place < end:
        width = 1 if is_week else 2
        if (dash and text[place : place + 1] != "-") or place + dash + width != end:
            invalid(text)
        day = _number(text, place + dash, width)
    if not is_week:
        return year, middle, day
    try:
        return from_iso_week_date(year, middle, day)
    except ValueError:
        pass
    invalid(text)


def _read_clock(text: str, place: int, end: int, has_zone: bool) -> tuple[int, int, int, int]:
    hour, minute, second = _number(text, place, 2), 0, 0
    place += 2
    colon = 1 if text[place : place + 1] == ":" else 0
    for part in range(2):
        # CPython lets any one character stand before a zone.
        if place + has_zone >= end:
            return hour, minute, second, 0
        if colon and text[place] != ":":
            invalid(text)
        value = _number(text, place + colon, 2)
        minute, second = (minute, value) if part else (value, 0)
        place += colon + 2
    if place + has_zone >= end:
        return hour, minute, second, 0
    if text[place] != "." and text[place] != "," or place + 1 == end:
        invalid(text)
    count = min(end - place - 1, 6)
    fraction = _number(text, place + 1, count) * 10 ** (6 - count)
    place += 1 + count
    while _is_digit(text, place):
        place += 1
    if place < end and not has_zone:
        invalid(text)
    return hour, minute, second, int(fraction)


def read_time(text: str, start: int) -> tuple[int, int, int, int, Any]:
    end = start
    while end < len(text) and text[end] not in "Z+-":
        end += 1
    hour, minute, second, microsecond = _read_clock(text, start, end, end < len(text))
    zone = None
    if text[end:] == "Z":
        zone = timezone.utc
    elif end < len(text):
        if text[end] == "Z":
            invalid(text)
        hours, minutes, seconds, fraction = _read_clock(text, end + 1, len(text), False)
        offset = ((hours * 60 + minutes) * 60 + seconds) * SECOND + fraction
        zone = timezone(new_delta(-offset if text[end] == "-" else offset))
    if hour == 24 and (minute or second or microsecond):
        value_error("minute, second, and microsecond must be 0 when hour is 24")
    return hour, minute, second, microsecond, zone
