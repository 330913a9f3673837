"""An `OrderedDict` keeps its order while keys move to either end, among other changes."""

import sys
from collections import OrderedDict


def churn(seed, keys, steps):
    table, check = OrderedDict(), 0
    for step in range(steps):
        seed = (seed * 1103515245 + 12345) % 2**31
        action, key = (seed >> 8) % 16, keys[(seed >> 14) % len(keys)]
        if action < 5 or key not in table:
            table[key] = step
        elif action < 10:
            table.move_to_end(key, last=False)
        elif action == 10:
            table.move_to_end(key)
        elif action < 13:
            check += table.popitem(last=action == 11)[1]
        elif action == 13:
            del table[key]
        elif action == 14:
            check += next(iter(table.values())) + table[next(iter(table))] + table[next(reversed(table))]
        elif step % 50 == 0:
            table = table.copy() if step % 100 else OrderedDict(dict(table))
        else:
            check = (check * 31 + sum(place * value for place, value in enumerate(table.values()))) % 1000003
    return check, len(table), list(table.items())[:3]


EARLY = OrderedDict(a=1, b=2, c=3, d=4)
del EARLY["b"]
EARLY.move_to_end("d", last=False)
del EARLY["d"]

for size in (1, 2, 9, 40, 300):
    print(churn(size + len(sys.argv), list(range(size)), 1500))
    print(churn(size + len(sys.argv), [f"k{n}" for n in range(size)], 1500))
EARLY.move_to_end("c", last=False)
print(EARLY, EARLY.popitem(last=False), EARLY)
