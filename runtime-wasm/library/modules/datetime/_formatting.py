"""`strftime`, as the GNU C library has it in the C locale."""

from typing import Any

from _civil import DAY_NAMES, EPOCH_ORDINAL, MONTH_NAMES, from_ordinal, iso_week_date, padded, to_ordinal, weekday_of

from pydmrtl.strings import str_parameter

from ._delta import HOUR, MINUTE, SECOND
from ._zones import offset_text, zone_name, zone_offset


def _number(code: str, ordinal: int, of_day: int) -> tuple[int, int, str]:
    """The value of a numeric directive, with its width and padding; the width is 0 for any other."""
    if code in "HkIl":
        hour = of_day // HOUR
        return hour if code in "Hk" else (hour + 11) % 12 + 1, 2, "0" if code in "HI" else " "
    if code in "MS":
        return of_day // (MINUTE if code == "M" else SECOND) % 60, 2, "0"
    year, month, day = from_ordinal(ordinal)
    if code in "GgV":
        year, week, _ = iso_week_date(ordinal)
        if code == "V":
            return week, 2, "0"
    if code in "YG":
        return year, 4, "0"
    if code in "mdeygC":
        value = month if code == "m" else day if code in "de" else year // 100 if code == "C" else year % 100
        return value, 2, " " if code == "e" else "0"
    weekday, before = weekday_of(ordinal), ordinal - to_ordinal(year, 1, 1)
    if code in "UW":
        return (before + 7 - (weekday if code == "W" else (weekday + 1) % 7)) // 7, 2, "0"
    if code in "uw":
        return weekday + 1 if code == "u" else (weekday + 1) % 7, 1, "0"
    if code == "s":
        return (ordinal - EPOCH_ORDINAL) * 86400 + of_day // SECOND, 1, " "
    return before + 1, 3 if code == "j" else 0, "0"


def _common_field(code: str, year: int, month: int, day: int, of_day: int) -> int:
    """A short cut for most formats; -1 for any other directive."""
    if code == "Y" or code == "m" or code == "d":
        return year if code == "Y" else month if code == "m" else day
    if code == "M" or code == "S":
        return of_day // (MINUTE if code == "M" else SECOND) % 60
    return of_day // HOUR if code == "H" else -1


def _expansion(code: str) -> str:
    if code in "Dx":
        return "%m/%d/%y"
    if code in "TX":
        return "%H:%M:%S"
    if code in "FR":
        return "%Y-%m-%d" if code == "F" else "%H:%M"
    return "%I:%M:%S %p" if code == "r" else "%a %b %e %H:%M:%S %-Y"


def _directive(code: str, flags: str, width: int, ordinal: int, of_day: int) -> str | None:
    padding = flags.replace("^", "").replace("#", "")[-1:]
    if code in "aAbBh":
        text = DAY_NAMES[weekday_of(ordinal)] if code in "aA" else MONTH_NAMES[from_ordinal(ordinal)[1] - 1]
        text = text if code in "AB" else text[:3]
    elif code in "pP":
        is_lower = code == "P" or "#" in flags
        text = ("am" if is_lower else "AM") if of_day < 12 * HOUR else ("pm" if is_lower else "PM")
        flags = ""
    elif code in "DxTXFRrc":
        text = format_time(_expansion(code), ordinal, of_day, None, None)
    elif code in "%ntzZ":
        text = "%" if code == "%" else "\n" if code == "n" else "\t" if code == "t" else ""
    else:
        value, digits, fill = _number(code, ordinal, of_day)
        if digits == 0:
            return None
        if padding:
            fill = "0" if padding == "0" else " "
        return str(value).rjust(width if padding == "-" else max(width, digits), fill)
    if "^" in flags or ("#" in flags and code in "aAbBh"):
        text = "".join([chr(ord(letter) - 32) if "a" <= letter <= "z" else letter for letter in text])
    return text.rjust(width, "0" if padding == "0" else " ")


def format_time(format: Any, ordinal: int, of_day: int, zone: Any, moment: Any) -> str:
    template = str_parameter(format, "strftime() argument 1")
    year, month, day = from_ordinal(ordinal)
    parts = []
    done = 0
    while 0 <= (start := template.find("%", done)) < len(template) - 1:
        parts.append(template[done:start])
        place = start + 1
        if (common := _common_field(template[place], year, month, day, of_day)) >= 0:
            parts.append(padded(common, 4 if template[place] == "Y" else 2))
            done = place + 1
            continue
        while place < len(template) and template[place] in "-_0^#":
            place += 1
        flags = template[start + 1 : place]
        width = 0
        while place < len(template) and template[place] in "0123456789":
            width = width * 10 + ord(template[place]) - 48
            place += 1
        if template[place : place + 1] in ("E", "O") or template[start : place + 2] == "%:z":
            place += 1
        done = place + 1
        whole = template[start:done]
        text: str | None = None
        if whole == "%f":
            text = padded(of_day % SECOND, 6)
        elif whole == "%z" or whole == "%:z":
            text = offset_text(zone_offset(zone, moment), whole[1:-1])
        elif whole == "%Z":
            text = zone_name(zone, moment) or ""
        elif place < len(template) and width < 4096:
            text = _directive(template[place], flags, width, ordinal, of_day)
        parts.append(whole if text is None else text)
    parts.append(template[done:])
    return "".join(parts)


def format_with(value: Any, spec: Any) -> Any:
    return value.strftime(spec) if str_parameter(spec, "__format__() argument 1") else str(value)
