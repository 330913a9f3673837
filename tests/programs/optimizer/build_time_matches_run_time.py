import sys


def texts(words):
    out = []
    for w in words:
        out.append((w.upper(), w.lower(), w.title(), w.capitalize(), w.swapcase(), w.casefold(), repr(w), ascii(w)))
        out.append(
            [
                w.isalpha(),
                w.isalnum(),
                w.isdigit(),
                w.islower(),
                w.isupper(),
                w.istitle(),
                w.isprintable(),
                w.isidentifier(),
            ]
        )
        out.append(
            (
                w.replace("", "-"),
                w.replace("a", "aa", 1),
                w.count(""),
                w.count("aa"),
                w.rfind("a"),
                w.find("", 99),
                w[::-2],
            )
        )
        out.append(
            (w * 2, w * -1, w.center(9, "*"), w.zfill(5), w.split("a"), w.rpartition("a"), w.strip(), w.isascii())
        )
    return out


def sets(count):
    numbers = {number * 8 - 20 for number in range(count)}
    pairs = {(number, -number) for number in range(count)}
    mixed = {1, True, -1, -2, 2**61, 2**70, (), (1, 2, 3)}
    return (
        numbers,
        pairs,
        mixed,
        numbers | {3, 1000},
        set(numbers),
        frozenset(pairs),
        numbers & {4, 12, 5},
        (1, -1) in pairs,
    )


def numbers():
    return (
        [repr(value) for value in (0.0, -0.0, 0.0001, 0.1, 1.5, 123456789.25, 1e14)],
        hash(()),
        hash((1, (2, 3), -(2**65))),
    )


WORDS = ("", "aaa", "Ab cD", "A1b", "it's", "'\"\\\n\x7f\x00", "_x9", "12", "Ab Cd", " X ")
# These run at build time.
early_texts = texts(WORDS)
early_sets = [sets(count) for count in (0, 4, 5, 21)]
early_numbers = numbers()
keyed = {(1, 2): "pair", (1, "a", ()): "triple"}
seen = {1, 9, 17}
left = {"a": 1, "b": 2, "c": 3, "d": 4}
del left["a"]
rest = iter(left)
first = next(rest)

print(early_texts, early_sets, early_numbers, first, list(rest), sep="\n")
zero = len(sys.argv) - 1
print(early_texts == texts(WORDS[zero:]), repr(early_sets) == repr([sets(count + zero) for count in (0, 4, 5, 21)]))
print(keyed[zero + 1, 2], keyed[zero + 1, "a", ()], (zero + 3, -3) in early_sets[3][5])
seen.discard(9)
seen.update(range(20, 40))
seen.add((2.5, zero))
size = len(seen)
print(seen, size, seen.pop())
