import collections
import contextlib
import copy
import enum
import functools
import io
import math
import unittest
from dataclasses import dataclass, field
from heapq import heappush

from pydm_wasm import CompileError, i8, jit

SCALE = 3
NAMES = {"a": (1, 2.5, None), "f": math.floor}
CALLS = []
Pair = collections.namedtuple("Pair", "left right")


class Kind(enum.Enum):
    SMALL = 1
    LARGE = 2


class Shape:
    def grown(self):
        return Box(self.side * SCALE)


@dataclass
class Box(Shape):
    side: float
    notes: list = field(default_factory=list)


class Rejected(Exception):
    def __init__(self, why, count):
        super().__init__(why)
        self.count = count


def doubled(function):
    @functools.wraps(function)
    def wrapper(*args):
        return 2 * function(*args)

    return wrapper


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@doubled
def offset(n, by=SCALE):
    return n + by


def everything(box, grid, same, table, *, kind):
    """A text
    of two lines."""
    CALLS.append(kind)
    box.notes.append(everything.__doc__)
    box.extra = Pair(fibonacci(100), offset(1))
    grid[0][0] += 1
    heappush(same, -1)
    table["new"].append(NAMES["f"](math.pi))
    del table["old"]
    return box.grown(), box, Kind.LARGE if kind is Kind.SMALL else kind, {NAMES["a"]}, b"\xff", 1j


class JitTest(unittest.TestCase):
    def test_agrees_with_cpython(self):
        row = [1, 2]
        ours = Box(1.5), [row, row, [3.5]], row, collections.defaultdict(list, old=[1])
        theirs = copy.deepcopy(ours)
        result = jit(everything)(*ours, kind=Kind.SMALL)
        self.assertEqual(result, everything(*theirs, kind=Kind.SMALL))
        self.assertEqual((ours, ours[0].extra, CALLS), (theirs, theirs[0].extra, [Kind.SMALL] * 2))
        self.assertIs(result[1], ours[0])
        self.assertIs(ours[1][1], row)

    def test_new_types_and_new_constants(self):
        step = 1

        @jit
        def advance(value, times=2):
            return value + step if times == 1 else advance(value + step, times - 1)

        self.assertEqual([advance(1), advance(10**30), advance(0.5, times=1)], [3, 10**30 + 2, 1.5])
        step = "!"
        self.assertEqual(advance("a"), "a!!")

    def test_exceptions(self):
        @jit
        def check(items: list[int], key) -> i8:
            items.append(len(items))
            if key < 0:
                raise Rejected("negative", len(items))
            return {1: 100, 2: 200}[key]

        items = []
        with self.assertRaises(Rejected) as caught:
            check(items, -1)
        self.assertEqual((caught.exception.args, caught.exception.count, items), (("negative",), 1, [0]))
        self.assertIn("test_jit.py", caught.exception.__notes__[0])
        with self.assertRaises(KeyError) as missing:
            check(items, 3)
        self.assertEqual((missing.exception.args, check(items, 1)), ((3,), 100))
        self.assertRaises(OverflowError, check, items, 2)
        self.assertRaisesRegex(TypeError, "argument 'items' does not fit list", check, ["x"], 1)

    def test_refusals(self):
        def evaluates(text):
            return eval(text)

        def assigns():
            global SCALE
            SCALE = 4

        line = evaluates.__code__.co_firstlineno + 1
        self.assertRaisesRegex(
            CompileError, rf"`eval` is not supported\s+--> \S+test_jit.py:{line}:", jit(evaluates), "1"
        )
        self.assertRaisesRegex(CompileError, "assigns to the global `SCALE`", jit(assigns))
        self.assertRaisesRegex(TypeError, "cannot be copied", jit(lambda n: (i for i in range(n))), 1)

    def test_debug_prints_the_stages(self):
        @jit(debug=True)
        def compute(a: int, b: int) -> int:
            print("inside")
            return 3 * a + 22 * b

        with contextlib.redirect_stdout(io.StringIO()) as output:
            self.assertEqual(compute(5, 4), 103)
        self.assertRegex(
            output.getvalue(), r"(?s)parsed.*apply_binary.*linked.*optimized.*lowered.*wat.*\(func.*inside\n$"
        )
