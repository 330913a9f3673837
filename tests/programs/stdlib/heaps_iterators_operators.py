import heapq
import itertools as it
import operator as op
from types import SimpleNamespace

numbers = [n * 37 % 23 for n in range(12)]
heap = numbers[:]
heapq.heapify(heap)
heapq.heappush(heap, -1)
print(heap, heapq.heappop(heap), heapq.heappushpop(heap, 4), heapq.heapreplace(heap, 30), heap)
print(heapq.nsmallest(3, numbers), heapq.nlargest(2, numbers, key=op.neg), list(heapq.merge([5, 1], [4, 2], reverse=True)))
try:
    heapq.heappop([])
except IndexError as error:
    print(error)

print(list(it.accumulate(numbers[1:5], op.mul, initial=2)), list(it.batched("abcde", 2)), list(it.pairwise("abc")))
print(list(it.islice(it.cycle("xy"), 1, 6, 2)), list(it.zip_longest("ab", "c", fillvalue="-")), it.count(3, 2))
print([(odd, list(group)) for odd, group in it.groupby(numbers[:6], lambda n: n % 2)], list(it.compress("abc", [1, 0, 1])))
print(list(it.product("ab", repeat=2)), list(it.permutations(range(3), 2)), list(it.combinations("abc", 2)))
first, second = it.tee(it.takewhile(lambda n: n < 19, numbers))
print(list(it.chain(first, it.dropwhile(lambda n: n < 6, second))), list(it.starmap(op.pow, [(2, 70), (3, 2)])))

rows = [SimpleNamespace(name=name, size=len(name), home=SimpleNamespace(city=name[::-1])) for name in ("fig", "pear", "yam")]
print([op.attrgetter("size", "home.city")(row) for row in rows], op.attrgetter("name", "size", "name")(rows[1]))
print(op.itemgetter(1, -1)(numbers), op.methodcaller("split", "e", maxsplit=1)("level"), op.attrgetter("a.b"))
print(op.floordiv(-7, 2), op.contains(numbers, 14), op.countOf("banana", "a"), op.iadd([1], (2,)), op.index(True))
try:
    op.attrgetter("home.street")(rows[0])
except AttributeError as error:
    print(error)


from collections import Counter, deque
from itertools import combinations, combinations_with_replacement, permutations, product, repeat

for select in (combinations, combinations_with_replacement, permutations, lambda pool, size: product(pool, repeat=size)):
    for pool in ("", "a", "abc"):
        print([" ".join(map("".join, select(pool, size))) + str(len(list(select(pool, size)))) for size in range(5)])


class Doubled(product):
    def __next__(self):
        return super().__next__() * 2


class Folded(Counter):
    def __setitem__(self, key, count):
        super().__setitem__(key.lower(), count)


spent = repeat(1, 0)
print(list(Doubled("ab", [1])), next(spent, "over"), iter(spent) is spent, next(iter(deque([4]))), list(zip(*["abc"] * 5)))
halves = Counter(a=0.5)
halves.update("aab")
print(Folded("aAb"), halves, Counter("abba").most_common(1), Counter().most_common(1))
try:
    Counter([[]])
except TypeError as error:
    print(error)
