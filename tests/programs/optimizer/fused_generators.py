import sys
import traceback

N = len(sys.argv) + 4
log = []


def count(n):
    for i in range(n):
        log.append(i)
        yield i
    return "done"


def pairs(n):
    yield 0
    for i in range(n):
        if i % 2:
            yield -i
        yield i * 2**62
    yield 0.5


def nothing():
    return
    yield


def guarded(n):
    for i in range(n):
        try:
            yield 6 // (i - 2)
        except ZeroDivisionError:
            yield "caught"


def stops(n):
    yield n
    raise StopIteration


def fails(n):
    yield 1
    yield [][n]


def echo():
    got = yield "ready"
    while got:
        got = yield got * 2


def reductions(xs, scale):
    print(sum(x * scale for x in xs), sum(x / 4 for x in xs if x != 2), sum(x if x < 3 else 0.1 for x in xs))
    print(min(-x for x in xs), max((x % 3, x) for x in xs), max((x for x in xs if x > 99), default=None))
    print(any(x > 2 for x in count(N)), log, all(x for x in xs), all(x < 0 for x in nothing()))
    print(list(x + y for x in xs for y in range(x) if y % 2), tuple(pairs(N)), "".join(str(x) for x in xs))
    print(sorted({x % 3 for x in count(N)}), dict((x, x * x) for x in xs), sum(sum(y for y in range(x)) for x in xs))
    print(sum(a * b for a, b in zip(xs, (y + 1 for y in xs))), sum(z for z in (y * 2 for y in count(N)) if z % 3))


def loops():
    for x in pairs(N):
        if x == -3:
            break
        if x == 0:
            continue
        print(x, end=" ")
    else:
        print("never")
    for _ in range(2):
        for x in guarded(N):
            print(x, end=" ")
    step = 1
    for x in (i * step for i in range(N)):
        step += x
    print(step)


def by_hand():
    g = count(N - 3)
    print(next(g), next(g))
    try:
        next(g)
    except StopIteration as stop:
        print(stop.value)
    print(next(g, "finished"))
    e = echo()
    print(next(e), e.send(N), e.send("a"))


def outer(n):
    for x in count(n):
        yield x
        yield sum(y for y in range(x))


def errors():
    g = fails(N)
    for _ in range(3):
        try:
            print(next(g, "finished"))
        except IndexError as error:
            print([(frame.name, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)])
    try:
        print(sum(stops(N)))
    except RuntimeError as error:
        print(error, type(error.__cause__).__name__)
    try:
        print(sum(1 // (x - 3) for x in count(N)))
    except ZeroDivisionError as error:
        print([(frame.name, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)])


reductions(list(range(N)), 2**61)
loops()
by_hand()
print(list(outer(N)))
errors()
xs = list(range(N * 4))
print(xs[::-1][:3], xs[1::7], xs[15:2:-5], xs[2:15:-1], [x / 2 for x in xs][::9], [x > 9 for x in xs][::-9], xs[:: 2**70])
