"""Calendars as numbers, text and HTML. Names are those of the C locale."""

import datetime
from enum import IntEnum
from typing import Any

from _civil import DAY_NAMES, EPOCH_ORDINAL, MONTH_NAMES, days_in_month

from pydmrtl.intrinsics import is_instance

__all__ = [
    "IllegalMonthError", "IllegalWeekdayError", "setfirstweekday", "firstweekday", "isleap", "leapdays", "weekday",
    "monthrange", "monthcalendar", "prmonth", "month", "prcal", "calendar", "timegm", "month_name", "month_abbr",
    "day_name", "day_abbr", "Calendar", "TextCalendar", "HTMLCalendar", "LocaleTextCalendar", "LocaleHTMLCalendar",
    "weekheader", "Day", "Month", "JANUARY", "FEBRUARY", "MARCH", "APRIL", "MAY", "JUNE", "JULY", "AUGUST", "SEPTEMBER",
    "OCTOBER", "NOVEMBER", "DECEMBER", "MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY",
]  # fmt: skip

EPOCH = 1970
error = ValueError
mdays = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


class IllegalMonthError(ValueError, IndexError):
    def __init__(self, month: Any) -> None:
        self.month = month

    def __str__(self) -> str:
        return f"bad month number {self.month!r}; must be 1-12"


class IllegalWeekdayError(ValueError):
    def __init__(self, weekday: Any) -> None:
        self.weekday = weekday

    def __str__(self) -> str:
        return f"bad weekday number {self.weekday!r}; must be 0 (Monday) to 6 (Sunday)"


def _global_name(member: Any) -> str:
    return f"calendar.{member._name_}"


class Month(IntEnum):
    JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE, JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER = range(1, 13)

    __repr__ = _global_name


class Day(IntEnum):
    MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = range(7)

    __repr__ = _global_name


JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE, JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER = Month
_DAYS = MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = tuple(Day)


class _Names:
    def __init__(self, names: list[str]) -> None:
        self._names = names

    def __getitem__(self, index: Any) -> Any:
        return self._names[index]

    def __len__(self) -> int:
        return len(self._names)


day_name = _Names(list(DAY_NAMES))
day_abbr = _Names([name[:3] for name in DAY_NAMES])
month_name = _Names(["", *MONTH_NAMES])
month_abbr = _Names([name[:3] for name in ("", *MONTH_NAMES)])


def isleap(year: Any) -> Any:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def _leap_years_before(year: Any) -> Any:
    return (year - 1) // 4 - (year - 1) // 100 + (year - 1) // 400


def leapdays(y1: Any, y2: Any) -> Any:
    """The number of leap years in `range(y1, y2)`."""
    return _leap_years_before(y2) - _leap_years_before(y1)


def _weekday(year: Any, month: Any, day: Any) -> int:
    return datetime.date(year if 1 <= year <= 9999 else 2000 + year % 400, month, day).weekday()


def weekday(year: Any, month: Any, day: Any) -> Day:
    return _DAYS[_weekday(year, month, day)]


def _check_month(month: Any) -> None:
    if not 1 <= month <= 12:
        raise IllegalMonthError(month)


def monthrange(year: Any, month: Any) -> tuple[Day, int]:
    """The weekday on which the month starts, and its length."""
    _check_month(month)
    return weekday(year, month, 1), days_in_month(year, month)


def timegm(tuple: Any) -> Any:
    """The timestamp of a time in UTC."""
    days = datetime.date(tuple[0], tuple[1], 1).toordinal() - EPOCH_ORDINAL + tuple[2] - 1
    return ((days * 24 + tuple[3]) * 60 + tuple[4]) * 60 + tuple[5]


def _rows(items: list[Any], width: int) -> list[list[Any]]:
    return [items[start : start + width] for start in range(0, len(items), width)]


class Calendar:
    """Months as whole weeks. In day numbers, 0 stands for a day of another month."""

    def __init__(self, firstweekday: Any = 0) -> None:
        self.firstweekday = firstweekday

    def getfirstweekday(self) -> Any:
        return self._firstweekday % 7

    def setfirstweekday(self, firstweekday: Any) -> None:
        self._firstweekday = firstweekday

    firstweekday = property(getfirstweekday, setfirstweekday)

    def iterweekdays(self) -> Any:
        for offset in range(7):
            yield (self.firstweekday + offset) % 7

    def _span(self, year: Any, month: Any) -> tuple[range, int]:
        """The days of the weeks, counted from the month's start, and the month's length."""
        _check_month(month)
        before, length = (_weekday(year, month, 1) - self.firstweekday) % 7, days_in_month(year, month)
        return range(1 - before, 1 + length + (-before - length) % 7), length

    def itermonthdays(self, year: Any, month: Any) -> Any:
        days, length = self._span(year, month)
        for day in days:
            yield day if 1 <= day <= length else 0

    def itermonthdays2(self, year: Any, month: Any) -> Any:
        for index, day in enumerate(self.itermonthdays(year, month)):
            yield day, (self.firstweekday + index) % 7

    def itermonthdays3(self, year: Any, month: Any) -> Any:
        days, length = self._span(year, month)
        for day in days:
            if day < 1:
                yield (
                    (year - 1, 12, day + 31) if month == 1 else (year, month - 1, day + days_in_month(year, month - 1))
                )
            elif day > length:
                yield (year + 1, 1, day - length) if month == 12 else (year, month + 1, day - length)
            else:
                yield year, month, day

    def itermonthdays4(self, year: Any, month: Any) -> Any:
        for index, (years, months, days) in enumerate(self.itermonthdays3(year, month)):
            yield years, months, days, (self.firstweekday + index) % 7

    def itermonthdates(self, year: Any, month: Any) -> Any:
        for years, months, days in self.itermonthdays3(year, month):
            yield datetime.date(years, months, days)

    def monthdatescalendar(self, year: Any, month: Any) -> Any:
        return _rows(list(self.itermonthdates(year, month)), 7)

    def monthdays2calendar(self, year: Any, month: Any) -> Any:
        return _rows(list(self.itermonthdays2(year, month)), 7)

    def monthdayscalendar(self, year: Any, month: Any) -> Any:
        return _rows(list(self.itermonthdays(year, month)), 7)

    def yeardatescalendar(self, year: Any, width: int = 3) -> Any:
        return _rows([self.monthdatescalendar(year, number) for number in range(1, 13)], width)

    def yeardays2calendar(self, year: Any, width: int = 3) -> Any:
        return _rows([self.monthdays2calendar(year, number) for number in range(1, 13)], width)

    def yeardayscalendar(self, year: Any, width: int = 3) -> Any:
        return _rows([self.monthdayscalendar(year, number) for number in range(1, 13)], width)


def formatstring(cols: Any, colwidth: int = 20, spacing: int = 6) -> str:
    """Centres each text in a column."""
    return (" " * spacing).join([text.center(colwidth) for text in cols])


def format(cols: Any, colwidth: int = 20, spacing: int = 6) -> None:
    print(formatstring(cols, colwidth, spacing))


def _lines(lines: list[str], spacing: int) -> str:
    return "".join([line.rstrip() + "\n" * max(spacing, 1) for line in lines])


class TextCalendar(Calendar):
    """Lays out months as the `cal` command does."""

    def formatday(self, day: Any, weekday: Any, width: int) -> str:
        return (str(int(day)).rjust(2) if day else "").center(width)

    def formatweek(self, theweek: Any, width: int) -> str:
        return " ".join([self.formatday(day, number, width) for day, number in theweek])

    def formatweekday(self, day: Any, width: int) -> Any:
        return (day_name if width >= 9 else day_abbr)[day][:width].center(width)

    def formatweekheader(self, width: int) -> str:
        return " ".join([self.formatweekday(day, width) for day in self.iterweekdays()])

    def formatmonthname(self, theyear: Any, themonth: Any, width: int, withyear: Any = True) -> Any:
        _check_month(themonth)
        return (f"{month_name[themonth]} {theyear!r}" if withyear else month_name[themonth]).center(width)

    def formatmonth(self, theyear: Any, themonth: Any, w: int = 0, l: int = 0) -> str:  # noqa: E741
        width = max(w, 2)
        heading = [self.formatmonthname(theyear, themonth, width * 7 + 6), self.formatweekheader(width)]
        return _lines(
            heading + [self.formatweek(days, width) for days in self.monthdays2calendar(theyear, themonth)], l
        )

    def formatyear(self, theyear: Any, w: int = 2, l: int = 1, c: int = 6, m: int = 3) -> str:  # noqa: E741
        width, gap = max(w, 2), max(c, 2)
        column = width * 7 + 6
        lines = [repr(theyear).center(column * m + gap * (m - 1))]
        for index, months in enumerate(self.yeardays2calendar(theyear, m)):
            names = [
                self.formatmonthname(theyear, index * m + 1 + i, column, withyear=False) for i in range(len(months))
            ]
            lines += ["", formatstring(names, column, gap)]
            lines.append(formatstring([self.formatweekheader(width)] * len(months), column, gap))
            for row in range(max([len(weeks) for weeks in months])):
                texts = [self.formatweek(weeks[row], width) if row < len(weeks) else "" for weeks in months]
                lines.append(formatstring(texts, column, gap))
        return _lines(lines, l)

    def prweek(self, theweek: Any, width: int) -> None:
        print(self.formatweek(theweek, width), end="")

    def prmonth(self, theyear: Any, themonth: Any, w: int = 0, l: int = 0) -> None:  # noqa: E741
        print(self.formatmonth(theyear, themonth, w, l), end="")

    def pryear(self, theyear: Any, w: int = 0, l: int = 0, c: int = 6, m: int = 3) -> None:  # noqa: E741
        print(self.formatyear(theyear, w, l, c, m), end="")


def _table_start(css_class: str) -> str:
    return f'<table border="0" cellpadding="0" cellspacing="0" class="{css_class}">\n'


class HTMLCalendar(Calendar):
    """Lays out months as tables."""

    cssclasses = cssclasses_weekday_head = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    cssclass_noday = "noday"
    cssclass_month = cssclass_month_head = "month"
    cssclass_year = cssclass_year_head = "year"

    def formatday(self, day: Any, weekday: Any) -> str:
        if day == 0:
            return f'<td class="{self.cssclass_noday}">&nbsp;</td>'
        return f'<td class="{self.cssclasses[weekday]}">{int(day)}</td>'

    def formatweek(self, theweek: Any) -> str:
        return f"<tr>{''.join([self.formatday(day, number) for day, number in theweek])}</tr>"

    def formatweekday(self, day: Any) -> str:
        return f'<th class="{self.cssclasses_weekday_head[day]}">{day_abbr[day]}</th>'

    def formatweekheader(self) -> str:
        return f"<tr>{''.join([self.formatweekday(day) for day in self.iterweekdays()])}</tr>"

    def formatmonthname(self, theyear: Any, themonth: Any, withyear: Any = True) -> str:
        _check_month(themonth)
        title = f"{month_name[themonth]} {theyear}" if withyear else month_name[themonth]
        return f'<tr><th colspan="7" class="{self.cssclass_month_head}">{title}</th></tr>'

    def formatmonth(self, theyear: Any, themonth: Any, withyear: Any = True) -> str:
        rows = [self.formatmonthname(theyear, themonth, withyear=withyear), self.formatweekheader()]
        rows += [self.formatweek(days) for days in self.monthdays2calendar(theyear, themonth)]
        return _table_start(self.cssclass_month) + "\n".join(rows) + "\n</table>\n"

    def formatyear(self, theyear: Any, width: int = 3) -> str:
        across = max(width, 1)
        cells = [f"<td>{self.formatmonth(theyear, number, withyear=False)}</td>" for number in range(1, 13)]
        title = f'<tr><th colspan="{across}" class="{self.cssclass_year_head}">{theyear}</th></tr>'
        rows = "".join([f"<tr>{''.join(row)}</tr>" for row in _rows(cells, across)])
        return f"{_table_start(self.cssclass_year)}{title}{rows}</table>"

    def formatyearpage(self, theyear: Any, width: int = 3, css: Any = "calendar.css", encoding: Any = None) -> bytes:
        charset = "utf-8" if encoding is None else encoding
        link = "" if css is None else f'<link rel="stylesheet" type="text/css" href="{css}" />\n'
        page = (
            f'<?xml version="1.0" encoding="{charset}"?>\n'
            '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" '
            '"http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">\n'
            f'<html>\n<head>\n<meta http-equiv="Content-Type" content="text/html; charset={charset}" />\n{link}'
            f"<title>Calendar for {theyear}</title>\n</head>\n<body>\n"
            f"{self.formatyear(theyear, width)}</body>\n</html>\n"
        )
        return page.encode(charset, "xmlcharrefreplace")


def _c_locale(locale: Any) -> Any:
    name = locale if locale is None or is_instance(locale, str) else locale[0]
    if name and name != "POSIX" and name.partition(".")[0] not in ("C", "en_US"):
        raise NotImplementedError("locales other than C are not supported")
    return "C" if locale is None else locale


class LocaleTextCalendar(TextCalendar):
    def __init__(self, firstweekday: Any = 0, locale: Any = None) -> None:
        super().__init__(firstweekday)
        self.locale = _c_locale(locale)


class LocaleHTMLCalendar(HTMLCalendar):
    def __init__(self, firstweekday: Any = 0, locale: Any = None) -> None:
        super().__init__(firstweekday)
        self.locale = _c_locale(locale)


c = TextCalendar()
calendar = c.formatyear
firstweekday = c.getfirstweekday
month = c.formatmonth
monthcalendar = c.monthdayscalendar
prcal = c.pryear
prmonth = c.prmonth
prweek = c.prweek
week = c.formatweek
weekheader = c.formatweekheader


def setfirstweekday(firstweekday: Any) -> None:
    if not 0 <= firstweekday <= 6:
        raise IllegalWeekdayError(firstweekday)
    c.firstweekday = firstweekday
