"""Dates and times in a library's messages. They travel as ISO 8601 text, or as microseconds."""

from datetime import date, datetime, time, timedelta
from typing import Any

import _wire as wire

from pydmrtl.errors import overflow_error
from pydmrtl.intrinsics import is_instance, is_small


def get_date() -> date:
    tag = wire.read_byte()
    if tag != wire.DATE and tag != wire.DATETIME and tag != wire.STR:
        wire.wrong_tag("date", tag)
    text = wire.read_text()
    try:
        # JavaScript has no other form of a date than a moment within it.
        return date.fromisoformat(text[:10] if tag == wire.DATETIME else text)
    except ValueError:
        return wire.refuse(" is not a valid date")


def get_datetime() -> datetime:
    tag = wire.read_byte()
    if tag != wire.DATETIME and tag != wire.STR:
        wire.wrong_tag("datetime", tag)
    try:
        return datetime.fromisoformat(wire.read_text())
    except ValueError:
        return wire.refuse(" is not a valid datetime")


def get_time() -> time:
    tag = wire.read_byte()
    if tag != wire.TIME and tag != wire.STR:
        wire.wrong_tag("time", tag)
    try:
        return time.fromisoformat(wire.read_text())
    except ValueError:
        return wire.refuse(" is not a valid time")


def get_timedelta() -> timedelta:
    if wire.peek() != wire.TIMEDELTA:
        return timedelta(milliseconds=wire.get_float("timedelta"))
    wire.read_byte()
    return timedelta(microseconds=wire.read_int())


def put_date(value: Any) -> None:
    if not is_instance(value, date):
        wire.wrong_value("date", value)
    wire.write_text(wire.DATE, date.isoformat(value))


def put_datetime(value: Any) -> None:
    if not is_instance(value, datetime):
        wire.wrong_value("datetime", value)
    wire.write_text(wire.DATETIME, value.isoformat())


def put_time(value: Any) -> None:
    if not is_instance(value, time):
        wire.wrong_value("time", value)
    wire.write_text(wire.TIME, value.isoformat())


def put_timedelta(value: Any) -> None:
    if not is_instance(value, timedelta):
        wire.wrong_value("timedelta", value)
    microseconds = (value.days * 86400 + value.seconds) * 1_000_000 + value.microseconds
    if not is_small(microseconds):
        overflow_error("the timedelta is too long to leave the module")
    wire.write_byte(wire.TIMEDELTA)
    wire.write_int(microseconds)
