import copy
from datetime import UTC, date, datetime, time, timedelta, timezone

moment = datetime(2020, 1, 2, 3, fold=1, tzinfo=timezone(timedelta(hours=1), "A"))
print(copy.deepcopy([moment, time(1, tzinfo=UTC), date(2020, 1, 2), timedelta(3)]))
print(copy.copy(moment) is moment, copy.copy(moment).tzinfo is moment.tzinfo, copy.deepcopy(UTC) is UTC)
