"""Dates, times and the intervals between them. The local time zone is UTC."""

from ._clock import time
from ._date import date
from ._delta import timedelta
from ._moment import datetime
from ._zones import UTC, timezone, tzinfo

__all__ = ("date", "datetime", "time", "timedelta", "timezone", "tzinfo", "MINYEAR", "MAXYEAR", "UTC")

MINYEAR = 1
MAXYEAR = 9999
