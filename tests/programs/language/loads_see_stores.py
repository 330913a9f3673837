"""A load that is reused or hoisted must still see each store that can reach it."""

import sys

N = len(sys.argv) + 3


class Box:
    def __init__(self, value):
        self.value = value


def through_alias(a, b):
    total = 0
    for i in range(N):
        total += a.value + len(a.__class__.__name__)
        b.value = i
    return total


def rows(table, other):
    total = 0
    for j in range(N):
        total += table[0][j] + table[1][j]
        other[0] = other[1]
    return total


def shrinking(xs, ys):
    seen = []
    try:
        for i in range(len(xs)):
            seen.append(xs[i] + xs[0])
            ys.pop()
    except IndexError as error:
        seen.append(str(error))
    return seen


def fail_after(box):
    box.value += 10
    raise ValueError


def handled(box):
    before = box.value
    try:
        fail_after(box)
    except ValueError:
        pass
    return before, box.value


def empty_loop_checks_nothing(table, count):
    total = 0
    for j in range(count):
        total += table[5][j] + table[6][j]
    return total


def retyped(xs, ys):
    seen = []
    for i in range(N):
        seen.append(xs[0])
        ys[0] = "text" if i % 2 else 1.5
    return seen


def swapped(n):
    return (n, "low") if n < 2 else swapped(n - 1)[::-1]


box, grid, items, mixed = Box(7), [list(range(N)), [10] * N], list(range(N)), [0]
print(through_alias(box, box), through_alias(box, Box(0)))
print(rows(grid, [[0], [1]]), rows(grid, grid))
print(shrinking(items, items), handled(box), empty_loop_checks_nothing(grid, N - 4), retyped(mixed, mixed), swapped(N))
