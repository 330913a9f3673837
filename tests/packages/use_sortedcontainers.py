import copy
from operator import neg

from sortedcontainers import SortedDict, SortedKeyList, SortedList, SortedSet

state = 1


def draw(limit):
    global state
    state = state * 48271 % 2147483647
    return state % limit


def digest(values):
    total = 0
    for value in values:
        total = (total * 31 + value) % 1000000007
    return total


def attempt(action):
    try:
        print(action())
    except (ValueError, IndexError, KeyError, TypeError, NotImplementedError) as error:
        print(type(error).__name__, error)


# A small load makes the lists split and merge, and the positional index deep.
for items in SortedList(), SortedKeyList(key=lambda value: value % 97):
    items._reset(8)
    seen = []
    for _ in range(4000):
        choice, value = draw(10), draw(500)
        if choice < 5 or not items:
            items.add(value)
        elif choice == 5:
            items.discard(value)
        elif choice == 6:
            seen.append(items.pop(draw(len(items))))
        elif choice == 7:
            seen += [items.bisect_left(value), items.bisect_right(value), items.count(value), value in items]
        elif choice == 8:
            start = draw(len(items))
            seen += items[start : start + 20 : 3] + list(items.islice(start, start + 5, reverse=True))
            del items[start : start + 2]
        else:
            items.update(draw(500) for _ in range(3))
            seen.append(items.index(items[-draw(len(items)) - 1]))
    items._check()
    print(len(items), digest(items), digest(reversed(items)), digest(seen), digest(items.irange(10, 60, (False, True))))

small = SortedList("banana")
print(small, small + "xy", small * 2, small == sorted("banana"), small < ["b"], small.copy()[::-2], copy.copy(small))
for action in lambda: small.remove("z"), lambda: small[9], lambda: small.append("a"), lambda: small.add(1):
    attempt(action)
print(type(SortedList([1, 2], key=neg)).__name__, list(SortedKeyList([1, 2, 3], neg).irange_key(-2, 0)))

table = SortedDict({draw(1000): index for index in range(300)})
for key in list(table.keys()[::3]):
    del table[key]
table.update([(5, 5)], **{})
table |= {1001: 0}
table._check()
print(len(table), table.peekitem(0), table.popitem(), table.index(5), table.setdefault(7, 8), table.values()[:4])
print(digest(table), table.items()[-2:], list(table.irange(100, 130)), table.keys() & {5, 7, 2000}, table.pop(-1, None))
print(SortedDict(b=1, a=2), SortedDict.fromkeys("cab"), {"z": 0} | SortedDict(a=1), list(SortedDict(neg, {1: 0, 2: 0})))
print(copy.deepcopy(SortedDict(a=[1])), SortedDict(a=1).items(), isinstance(table, dict))
attempt(lambda: SortedDict().popitem())
nested = SortedDict()
nested["self"] = nested
print(nested)

evens, thirds = SortedSet(range(0, 30, 2)), SortedSet(range(0, 30, 3), key=neg)
print(evens & thirds, evens - thirds, evens ^ {1, 2}, {1} | evens, list(thirds), sep="\n")
evens -= range(10)
evens.symmetric_difference_update([10, 11])
print(evens.pop(), evens[1:3], evens.bisect(15), evens <= set(range(40)), evens.isdisjoint([1]), evens == set(evens))
attempt(lambda: evens.remove(99))
attempt(lambda: hash(evens))
