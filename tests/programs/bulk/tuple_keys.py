"""Each way to hash and compare a tuple key must find what the others stored."""

from collections import namedtuple

Point = namedtuple("Point", "x y")
MODULUS = 2**61 - 1
ITEMS = [0, -1, -2, 7, MODULUS - 1, MODULUS, -MODULUS, MODULUS + 1, 2**70, True, 7.0, 0.5, None, "", "ab", (1, 2)]

table = {(0, 7): "static", (7, 7, 7): "triple"}
members = set()
for first in ITEMS:
    for second in ITEMS:
        table.setdefault((first, second), len(table))
        members.add(tuple([first, second]))
print(len(table), len(members), table[0, 7], table[7.0, 7, 7], table[tuple([7] * 3)])
print(all(table[tuple([a, b])] == table[Point(a, b)] == table[a, b] for a in ITEMS for b in ITEMS))
print(all((a, b) in members and Point(a, b) in members for a in ITEMS for b in ITEMS), (1, 2, 3) in members)
print([hash(tuple([item] * 3)) for item in ITEMS[:12]], hash(tuple(ITEMS[:0])))
print({tuple(range(length)) for length in range(12)})
print([(number**5 + 3) % modulus for number in (2**13 + 1, 2**25 + 1, -(2**20) - 1) for modulus in (1, 2**32, 2**64)])
try:
    table[tuple([1, [2]])]
except TypeError as error:
    print(error)

nested = [0, (None, True), ((-1, "a"[:0]), 2), (((((((1,),),),),),),), (1, (2.0,)), (1, (2,)), (None, 1)]
print(len(set(nested)), [hash(each) for each in nested if each != nested[2]], ((-1, ""), 2) in set(nested), (-2,) in {(-1,)})
ints, mixed = {*range(-3, 40, 2)}, {1.0, 2, 3, (1, 2), (5.0,), True, 2**70}
print(ints & mixed, ints - mixed, ints | mixed, {1, 3} <= mixed, ints.isdisjoint({1.0}), hash(frozenset(ints | mixed)))

queue = dict.fromkeys(range(40))
for step in range(400):
    del queue[next(iter(queue))]
    queue[step % 97 + 40] = step
    if step % 7 == 0:
        queue[queue.popitem()[0] + 1000] = step
    if step % 50 == 0:
        queue = queue.copy()
        queue[-step] = queue.pop(list(queue)[3])
print(list(queue)[::4], all(key in queue.copy() for key in queue), {**dict.fromkeys(range(10)), 10: 1}[10])
