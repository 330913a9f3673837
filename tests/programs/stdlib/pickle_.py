import collections
import dataclasses
import datetime
import enum
import io
import pickle


@dataclasses.dataclass
class Point:
    x: int
    tags: list


class Colour(enum.Enum):
    RED = 1


class Stack(list):
    pass


class Slotted:
    __slots__ = ("a",)

    def __getstate__(self):
        return [self.a]

    def __setstate__(self, state):
        self.a = state[0]

    def __repr__(self):
        return f"Slotted({self.a})"


Pair = collections.namedtuple("Pair", "a b")
slotted = Slotted()
slotted.a = 5
shared = [1.5]
cycle = ([],)
cycle[0].append(cycle)
values = [
    [None, True, 0, 255, 256, -1, 2**31, -(2**70), "é\n😀\\", b"", b"\xff", (), (1,), (1, 2, 3, 4), {1: 2}, {"a": 1, "b": 2}],
    [shared, shared, cycle, {1, 2}, frozenset([3]), 1j, range(3), Point, type(None), ..., len],
    [Point(1, ["p"]), Colour.RED, Stack([1, 2]), slotted, Pair(1, 2), ValueError("bad"), datetime.date(2020, 1, 2)],
    [collections.OrderedDict(k=1), collections.deque([1, 2]), collections.Counter("zz"), collections.defaultdict(list)],
]
for value in values:
    for protocol in range(6):
        data = pickle.dumps(value, protocol)
        # From protocol 4, CPython shares a module's name only if it is the same object.
        is_comparable = protocol < 4 or value is values[0] or value is values[2]
        print(is_comparable and (data if protocol == 5 else (len(data), sum(data))), repr(pickle.loads(data)) == repr(value))
moment = datetime.datetime(2020, 1, 2, 3, fold=1, tzinfo=datetime.timezone(datetime.timedelta(hours=1), "A"))
print(pickle.loads(pickle.dumps([moment, moment.timetz(), datetime.UTC, moment - moment])))
large = [list(range(1001)), "x" * 70000, dict.fromkeys(range(20000)), set(range(1000)), bytearray(b"ab")]
file = io.BytesIO()
pickle.dump(large, file)
pickle.dump(shared, file, 0)
print(file.tell(), sum(file.getvalue()))
file.seek(0)
print(pickle.load(file) == large, pickle.load(file))
for action in [
    lambda: pickle.load(file),
    lambda: pickle.loads(pickle.dumps("text")[:-3]),
    lambda: pickle.loads(b"\xff"),
    lambda: pickle.loads(b"0"),
    lambda: pickle.loads(b"cnowhere\nx\n."),
    lambda: pickle.dumps(x for x in ()),
    lambda: pickle.dumps(1, 6),
    lambda: pickle.dumps(lambda: 1),
]:
    try:
        action()
    except Exception as error:
        print(type(error).__name__, str(error).split(" at 0x")[0])
