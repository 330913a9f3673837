"""What was deleted from a dict at build time does not shift a place in it that the run time goes on from."""

from collections import OrderedDict


def shortened():
    queue = OrderedDict(a=1, b=2, c=3, d=4)
    queue.popitem(last=False)
    queue.popitem(last=False)
    return queue


def begun():
    table = {"a": 1, "b": 2, "c": 3, "d": 4, "e": 5, 6: 6}
    del table["a"], table["b"], table["d"]
    forward, backward = iter(table.items()), reversed(table)
    return table, forward, backward, next(forward), next(backward)


def rename(table):
    del table["a"]
    table["z"] = 0


queue = shortened()
table, forward, backward, first, last = begun()
other = {"a": 1, "b": 2, "c": 3}
walk = iter(other)
seen = next(walk)
rename(other)

print(list(queue), queue.popitem(last=False), queue)
print(first, list(forward), last, list(backward), table.popitem(), table)
print(seen, next(walk), next(walk))
