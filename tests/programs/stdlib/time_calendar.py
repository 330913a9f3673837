import time


def attempt(action):
    try:
        print(action())
    except (OSError, OverflowError, ValueError, TypeError) as error:
        print(type(error).__name__, error)


ALL = " ".join("%" + code for code in "aAbBcCdDeFgGhHIjklmMpPrRSTuUVwWxXyYzZ%")
for seconds in (0, -0.5, 951782400, 1104537600, 1230681599.9, 1609459200, 4102444799, -30000000000):
    moment = time.gmtime(seconds)
    print(moment, time.strftime(ALL, moment), time.asctime(moment))
moment = time.gmtime(1700000000)
year, month, *_ = moment
print(year, month, moment.tm_yday, moment[-3:], moment.tm_zone, moment.tm_gmtoff, moment > time.gmtime(0))
print(time.strftime("%-d|%_m|%-I|%05Y|%^a|%#p|%10B|%Ey|%Od|%Q|é%n%t|%", (2024, 3, 5, 15, 4, 9, 1, 65, -1)))
print(time.mktime((2024, 14, 0, 25, -1, 0, 0, 0, -1)) - time.mktime((2025, 1, 1, 0, 0, 0, 0, 0, -1)))
print(time.mktime(time.localtime(86400.5)), time.ctime(0) == time.asctime(time.localtime(0)))
print(time.struct_time(range(9)).tm_zone, time.struct_time(range(11)).tm_gmtoff, time.strftime("%m %d %j", (0,) * 9))
attempt(lambda: time.strftime("%d", (2024, 13, 1, 0, 0, 0, 0, 1, 0)))
attempt(lambda: time.strftime("%d", [2024]))
attempt(lambda: time.mktime((1, 2)))
attempt(lambda: time.struct_time((1, 2)))
attempt(lambda: time.gmtime(1e30))
attempt(lambda: time.gmtime(1e18))
attempt(lambda: time.gmtime(float("nan")))
attempt(lambda: time.gmtime("now"))
print(time.strptime("2024-03-05 7", "%Y-%m-%d %H"))
start = time.monotonic()
time.sleep(0.02)
print(time.monotonic() - start >= 0.02, time.gmtime().tm_year >= 2024, time.get_clock_info("monotonic").monotonic)
