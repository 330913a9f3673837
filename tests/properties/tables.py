"""Dicts and sets. The order of a set shows its whole history, so it checks probing, deletion and growth."""

from cases import ROUNDS, below, pick, show


def key():
    n = below(40)
    return pick((n, n, n * 8, n * 1024, -n, n / 2, n == 1, n + 2**61 - 1, n << 64, (n % 3, n % 5), frozenset((n % 4, 9))))


def keys():
    return [key() for _ in range(pick((0, 1, 3, 8, 30)))]


def swap():
    global first, second
    first, second = second, first


def rebuild(members):
    global first
    first = members


table, first, second = {}, set(), set()
DICT_STEPS = (
    lambda k: table.__setitem__(k, below(9)),
    lambda k: table.__setitem__(str(k), 0),
    lambda k: table.setdefault(k, 1),
    lambda k: table.pop(k),
    lambda k: [table.pop(each) for each in list(table)[::2]],
    lambda k: table.popitem(),
    lambda k: table.update(dict.fromkeys(keys(), 2)),
    lambda k: (table.get(k), k in table, (k, 1) in table.items(), table == table.copy()),
    lambda k: (list(reversed(table))[:3], {k: 3} | table),
    lambda k: table.clear() if below(8) == 0 else None,
)
SET_STEPS = (
    lambda k: first.add(k),
    lambda k: first.add(k),
    lambda k: first.remove(k),
    lambda k: first.pop(),
    lambda k: first.update(pick((keys(), second, dict.fromkeys(keys())))),
    lambda k: first.difference_update(pick((keys(), second))),
    lambda k: first.symmetric_difference_update(pick((keys(), second))),
    lambda k: first.intersection_update(pick((keys() + list(second), second))),
    lambda k: rebuild(pick((first | second, first & second, first - second, first ^ second, first.copy(), set(keys())))),
    lambda k: (k in first, first <= second, first == second, first.isdisjoint(second), hash(frozenset(first))),
    lambda k: swap(),
)

for _ in range(ROUNDS):
    for steps in (DICT_STEPS, SET_STEPS):
        step, k = below(len(steps)), key()
        show(f"{step} {k}", lambda: steps[step](k))
    print(table, first)
