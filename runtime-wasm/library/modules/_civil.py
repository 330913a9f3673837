"""The proleptic Gregorian calendar. An ordinal counts days from 1 January of year 1, which is day 1."""

from pydmrtl.errors import value_error

DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH_NAMES = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
EPOCH_ORDINAL = 719_163
LAST_ORDINAL = 3_652_059

_PAIRS = "".join([tens + units for tens in "0123456789" for units in "0123456789"])


def is_leap(year: int) -> bool:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def days_in_month(year: int, month: int) -> int:
    if month == 2:
        return 29 if is_leap(year) else 28
    return 30 + (month + month // 8) % 2


def to_ordinal(year: int, month: int, day: int) -> int:
    # In a year that starts in March, the leap day is last and the months repeat in fives of 153 days.
    if month <= 2:
        year -= 1
        month += 12
    return year * 365 + year // 4 - year // 100 + year // 400 + (153 * (month - 3) + 2) // 5 + day - 306


def from_ordinal(ordinal: int) -> tuple[int, int, int]:
    quarters = (ordinal + 305) * 4 + 3
    century, quarters = quarters // 146_097, quarters % 146_097 | 3
    year, day = century * 100 + quarters // 1461, quarters % 1461 // 4
    month = (day * 5 + 2) // 153
    day -= (month * 153 + 2) // 5 - 1
    return (year, month + 3, day) if month < 10 else (year + 1, month - 9, day)


def weekday_of(ordinal: int) -> int:
    """0 is Monday."""
    return (ordinal + 6) % 7


def iso_week_date(ordinal: int) -> tuple[int, int, int]:
    thursday = ordinal - weekday_of(ordinal) + 3
    year = from_ordinal(thursday)[0]
    return year, (thursday - to_ordinal(year, 1, 1)) // 7 + 1, weekday_of(ordinal) + 1


def from_iso_week_date(year: int, week: int, day: int) -> tuple[int, int, int]:
    check_date(year, 1, 1)
    fourth = to_ordinal(year, 1, 4)
    monday = fourth - weekday_of(fourth) + (week - 1) * 7
    if week < 1 or monday + 3 >= to_ordinal(year + 1, 1, 1):
        value_error(f"Invalid week: {week}")
    if not 1 <= day <= 7:
        value_error(f"Invalid weekday: {day} (range is [1, 7])")
    return from_ordinal(monday + day - 1)


def check_date(year: int, month: int, day: int) -> None:
    if not 1 <= year <= 9999:
        value_error(f"year must be in 1..9999, not {year}")
    if not 1 <= month <= 12:
        value_error(f"month must be in 1..12, not {month}")
    if not 1 <= day <= 28 and not 1 <= day <= days_in_month(year, month):
        value_error(f"day {day} must be in range 1..{days_in_month(year, month)} for month {month} in year {year}")


def padded(number: int, width: int) -> str:
    """Like `%0*d` for a number that is not negative, but links no formatting code."""
    if width == 2 and number < 100:
        return _PAIRS[number * 2 : number * 2 + 2]
    return str(number).rjust(width, "0")
