"""Keys that a primitive sorts must land where comparisons put them, and other keys must still be compared."""

from collections import namedtuple

state = 12345


def below(limit):
    global state
    state = state * 48271 % 2147483647
    return state % limit


def pick(choices):
    return choices[below(len(choices))]


def word(letters, longest):
    return "".join([pick(letters) for _ in range(below(longest + 1))])


class Rank:
    def __init__(self, rank):
        self.rank = rank

    def __eq__(self, other):
        return self.rank == other.rank

    def __lt__(self, other):
        return self.rank < other.rank


INFINITY = float("inf")
Pair = namedtuple("Pair", "number text")


class Backward(Pair):
    def __lt__(self, other):
        return self.number > other.number


MAKERS = {
    "few ints": lambda: below(5) - 2,
    "far ints": lambda: pick([-(2**62), 2**62 - 1, 0, -1]) if below(9) == 0 else (below(999) - 500) << below(50),
    "big ints": lambda: below(99) << below(70),
    "bools and ints": lambda: pick([True, False, 1, 0, 2, -1]),
    "floats": lambda: pick([0.0, -0.0, INFINITY, -INFINITY, 1e-300, -1e300]) if below(4) == 0 else below(999) / 7 - 50,
    "ints and floats": lambda: pick([below(9), below(18) / 2]),
    "short strs": lambda: word("\0a\xff", 9),
    "prefixed strs": lambda: "prefix-" * below(4) + word("ab", 3),
    "long ties": lambda: "x" * 300 + word("ab", 3),
    "wide strs": lambda: word("a\xff\u0100\U0010ffff", 5),
    "tuples": lambda: (below(3), word("ab", 8), below(4) / 2)[: below(4)],
    "kind by branch": lambda: (0, below(9)) if below(2) else (1, word("ab", 2)),
    "lists": lambda: [below(3), word("ab", 8), below(4) / 2][: below(4)],
    "lists of floats": lambda: [below(3) / 2, below(4) / 2],
    "named tuples": lambda: Pair(below(4), word("ab", 2)),
    "own order": lambda: Backward(below(4), ""),
    "nested": lambda: (below(9), (below(3), below(3))),
    "objects after ties": lambda: (below(9), Rank(below(9))),
}

for name, make in MAKERS.items():
    check = 0
    for length in (3, 8, 16, 17, 24, 25, 70, 700):
        keys = [make() for _ in range(length)]
        for reverse in (False, True):
            for index in sorted(range(length), key=lambda index: keys[index], reverse=reverse):
                check = (check * 31 + index) % 1000000007
    print(name, check)

print(sorted([below(9) / 2 - 2 for _ in range(12)] + [0.0, -0.0, 0.0]))
print(sorted([below(2) == 0 for _ in range(12)]))
print(sorted([pick([1, True, 0, False]) for _ in range(12)]))
print(sorted([3.0, 1.0, 2.0, INFINITY - INFINITY, 0.5, 7.0, 4.0, 6.0, 5.0]))
for odd in ((4, "a"), 4):
    try:
        sorted([(below(3), 0) for _ in range(9)] + [(4, 0), odd])
    except TypeError as error:
        print(error)
