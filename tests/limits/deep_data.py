import json
import sys


def attempt(name, action):
    try:
        print(name, action())
    except (RecursionError, ValueError) as error:
        print(name, type(error).__name__)


def nest(wrap, depth):
    value = None
    for _ in range(depth):
        value = wrap(value)
    return value


for wrap in (lambda inner: [inner], lambda inner: (inner,), lambda inner: {"a": inner}):
    for depth in (500, 400_000):
        first, second = nest(wrap, depth), nest(wrap, depth)
        attempt("repr", lambda: len(repr(first)))
        attempt("equal", lambda: first == second)
        attempt("dumps", lambda: len(json.dumps(first)))
attempt("loads", lambda: json.loads("[" * 400_000))

first, second, table = [], [], {}
first.append(first)
second.append(second)
table["a"] = table
attempt("cyclic repr", lambda: (first, table))
attempt("cyclic equal", lambda: first == second)
attempt("cyclic dumps", lambda: json.dumps(table))


def descend(n):
    return n and descend(n - 1) + 1


attempt("recursion", lambda: descend(50_000))
sys.setrecursionlimit(60_000)
attempt("recursion", lambda: descend(50_000))
attempt("arguments", lambda: max(*range(500_000)))
