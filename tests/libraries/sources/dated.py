from datetime import date, datetime, time, timedelta
from decimal import Decimal


def third(amount: Decimal) -> Decimal:
    return (amount / 3).quantize(Decimal("0.01"))


def later(day: date, by: timedelta) -> date:
    return day + by


def moment(when: datetime) -> tuple[datetime, time, str, timedelta]:
    return when, when.time(), when.isoformat(), timedelta(seconds=1.5)
