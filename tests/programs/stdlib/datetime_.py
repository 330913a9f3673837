import calendar
from datetime import date, datetime, time, timedelta, timezone, tzinfo

D = datetime(2020, 1, 2, 3, 4, 5, 6)
d = date(2020, 1, 2)
U = timezone.utc


class T(tzinfo):
    def __init__(self, v=None):
        self.v = v

    def utcoffset(self, moment):
        return self.v

    dst = tzname = utcoffset


class Summer(tzinfo):
    def utcoffset(self, moment):
        return timedelta(hours=1) + self.dst(moment)

    def dst(self, moment):
        return timedelta(hours=3 < moment.month < 11)

    def tzname(self, moment):
        return "CEST" if self.dst(moment) else "CET"


class Later(datetime):
    pass


for action in [
    lambda: date(0,1,1),
    lambda: date(1,13,1),
    lambda: date(2021,2,30),
    lambda: date(2**40,1,1),
    lambda: date(1.0,1,1),
    lambda: date(2020,1),
    lambda: time(24),
    lambda: time(0,60),
    lambda: time(0,0,60),
    lambda: time(0,0,0,10**6),
    lambda: time(fold=2),
    lambda: time(tzinfo=1),
    lambda: timedelta(10**9),
    lambda: timedelta(10**20),
    lambda: timedelta('a'),
    lambda: timedelta(seconds=float('nan')),
    lambda: timedelta(seconds=float('inf')),
    lambda: timedelta(1)/0,
    lambda: timedelta(1)//0,
    lambda: timedelta(1)%timedelta(),
    lambda: timedelta(1)/0.0,
    lambda: timedelta(1)/timedelta(),
    lambda: date.max+timedelta(1),
    lambda: date.fromordinal(0),
    lambda: date.fromordinal(4000000),
    lambda: date.fromisoformat('x'),
    lambda: date.fromisoformat(1),
    lambda: date.fromisoformat('2020-13-01'),
    lambda: date.fromisoformat('2020-W54-1'),
    lambda: datetime.fromisoformat('2020-01-01T24:00'),
    lambda: datetime.fromisoformat('2020-01-01T24:01'),
    lambda: datetime.fromisoformat('2020-01-01T25:01'),
    lambda: time.fromisoformat('24:00'),
    lambda: time.fromisoformat('T0102+03'),
    lambda: time.fromisoformat('01:02+24:00'),
    lambda: time.fromisoformat('01:02:03,1234567Z'),
    lambda: time.fromisoformat('01.5'),
    lambda: time.fromisoformat('01:02.5'),
    lambda: time.fromisoformat('01:02 +01:00'),
    lambda: time.fromisoformat('01:02+01:99'),
    lambda: date.fromisocalendar(0,1,1),
    lambda: date.fromisocalendar(2020,54,1),
    lambda: date.fromisocalendar(2020,1,8),
    lambda: d<D,
    lambda: d==D,
    lambda: D<D.replace(tzinfo=U),
    lambda: time()<time(tzinfo=U),
    lambda: D-D.replace(tzinfo=U),
    lambda: d-D,
    lambda: D-d,
    lambda: d<1,
    lambda: timezone(timedelta(1)),
    lambda: timezone(1),
    lambda: timezone(timedelta(),1),
    lambda: timezone(timedelta(),None),
    lambda: U.utcoffset(1),
    lambda: U.fromutc(D),
    lambda: U.fromutc(1),
    lambda: tzinfo().dst(None),
    lambda: tzinfo().fromutc(D),
    lambda: D.replace(tzinfo=T(1)).utcoffset(),
    lambda: D.replace(tzinfo=T(timedelta(2))).utcoffset(),
    lambda: D.replace(tzinfo=T(1)).tzname(),
    lambda: D.isoformat(timespec='x'),
    lambda: D.isoformat('ab'),
    lambda: D.isoformat(timespec=1),
    lambda: d.strftime(1),
    lambda: d.__format__(1),
    lambda: datetime.combine(1,2),
    lambda: datetime.combine(d,2),
    lambda: datetime.fromtimestamp(1e20),
    lambda: datetime.fromtimestamp(1e12),
    lambda: datetime.fromtimestamp('a'),
    lambda: datetime.fromtimestamp(float('nan')),
    lambda: date.fromtimestamp(-1e11),
    lambda: D.astimezone(1),
    lambda: d.isocalendar(),
    lambda: type(d.isocalendar()),
    lambda: hash(timedelta(1,2,3))==hash((1,2,3)),
    lambda: date(5,1,2).strftime('%Y|%C|%F|%G|%y|%c|%x|%X|%D|%e|%h|%k|%l|%P|%r|%R|%T|%u|%U|%V|%W|%g|%j|%-d|%_m|%^a|%#b|%#p|%5d|%05e|%10A|%010A|%Ey|%Od|%q|%:z|%Z|%+|%n|%-Y|%-j|%'),
    lambda: datetime.strptime(1,''),
    lambda: datetime.strptime('a','%Y'),
    lambda: datetime.strptime('20201','%Y'),
    lambda: datetime.strptime('1','%Q'),
    lambda: datetime.strptime('1','%'),
    lambda: datetime.strptime('02-30','%m-%d'),
    lambda: datetime.strptime('02-29','%m-%d'),
    lambda: datetime.strptime('1','%-d'),
    lambda: timedelta(1)*'a',
    lambda: timedelta(1)*float('nan'),
    lambda: timedelta(microseconds=.5,milliseconds=.001),
    lambda: timedelta(days=.1,hours=1e-9),
    lambda: D.utctimetuple(),
    lambda: datetime.now(1),
]:
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)

try:
    d.year = 1
except AttributeError as error:
    print(error)
print(D.__reduce_ex__(4)[1], d.__reduce__()[1], time(1, fold=1).__reduce_ex__(4)[1])

check = 0
for ordinal in [*range(1, 3652060, 997), *range(730000, 731500)]:
    day = date.fromordinal(ordinal)
    assert day.toordinal() == ordinal and date.fromisocalendar(*day.isocalendar()) == day
    check = (check * 31 + sum(map(ord, day.strftime("%F %j %U %W %V %G %a")))) % 1000003
print(check, D, D.date(), D.time(), D.ctime(), f"{D:%H:%M:%S.%f %-I}|{d}", D.isoformat(" ", "milliseconds"))
span = D - datetime(2019, 2, 28, 23)
print(span, -span, repr(span * 1.5), span / 7, span // timedelta(hours=1), divmod(span, timedelta(7)), span.total_seconds())
print(timedelta.max, repr(timedelta.min), d - timedelta(hours=1), timedelta(weeks=1) + d, sorted({d, date.min, d.replace(day=1)}))
aware = D.replace(month=7, tzinfo=U).astimezone(Summer())
print(aware, aware.strftime("%Z %z %:z"), aware == D.replace(month=7, tzinfo=U), aware.timestamp(), aware.timetuple())
print(len({aware, aware.astimezone(U)}), datetime.fromtimestamp(1e9 + 0.5, timezone(-timedelta(hours=3.5))), datetime.now().year > 2000)
print(repr(Later(2020, 1, 31, fold=1) + timedelta(1)), repr(D.replace(fold=1, tzinfo=U)), d.__replace__(year=1))
for text in ["2020-01-02", "20200102T0304", "2020-W01-4 03:04:05.12+01:00", "2020W014", "2020-01-02T03Z", "2020-01-02T3", "2020-1-2"]:
    try:
        print(repr(datetime.fromisoformat(text)))
    except ValueError as error:
        print(error)
for text, format in [
    ("2 jan  99 12:05 AM", "%d %b %y %I:%M %p"), ("2020111", "%Y%m%d"), ("1:2:3.45 -0130 utc", "%T.%f %z %Z"),
    ("2020 60", "%Y %j"), ("2021 00 Sunday", "%Y %W %A"), ("2020 53 5", "%G %V %u"), ("2020 5", "%G %V"),
    ("Thu Jan  2 03:04:05 2020", "%c"), ("2020-02-30", "%Y-%m-%d"), ("2020-13-01", "%Y-%m-%d"), ("+01:0203", "%z"),
]:
    try:
        print(repr(datetime.strptime(text, format)))
    except ValueError as error:
        print(error)

print(calendar.month(2024, 2), calendar.monthrange(2023, 2), calendar.weekday(2020, 1, 2), repr(calendar.MAY))
print(calendar.month_name[1:3], list(calendar.day_abbr), calendar.leapdays(1900, 2024), calendar.timegm(D.timetuple()))
print(calendar.Calendar(6).monthdatescalendar(2021, 1)[0], calendar.monthcalendar(2021, 2))
for page in (calendar.calendar(2020, 3, 2, 1, 5), calendar.HTMLCalendar(2).formatyearpage(2020, 5).decode()):
    print(len(page), sum(index * ord(letter) for index, letter in enumerate(page)))
