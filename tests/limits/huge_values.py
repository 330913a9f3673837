# The memory limit is too small for these. CPython works on the first two until its memory runs out.
import sys

BIG = 10**12 * len(sys.argv)

for name, action in {
    "power": lambda: 2 ** (10**12),
    "odd power": lambda: 3**BIG,
    "powers that fit": lambda: (1**BIG, 0**BIG, (-1) ** (BIG * BIG + 1)),
    "shift": lambda: 1 << BIG,
    "longer shift": lambda: 1 << BIG * BIG,
    "shifts that fit": lambda: (0 << BIG * BIG, 5 >> BIG * BIG),
    "str": lambda: "a" * 10**12,
    "str past 32 bits": lambda: "a" * (2**32 + 1),
    "str past 64 bits": lambda: "ab" * 2**62,
    "empty str": lambda: repr("" * BIG),
    "list": lambda: [0, 1] * 2**31,
    "tuple": lambda: (0,) * 2**29,
    "bytes": lambda: bytes(BIG),
    "range": lambda: list(range(BIG)),
    "length": lambda: len(range(BIG * BIG)),
    "center": lambda: "a".center(2**32 + 5),
    "tabs": lambda: "\t\t\t".expandtabs(2**31 - 1),
    "width": lambda: format(1, f"0{2**32 + 3}"),
    "precision": lambda: format(1.5, f".{BIG}f"),
    "percent": lambda: "%*d" % (BIG, 1),
    "join": lambda: ("a" * 2**20).join(["b"] * 5000),
    "replace": lambda: ("a" * 70000).replace("a", "b" * 70000),
    "digits": lambda: str(10**5000),
    "float": lambda: float(10**400),
}.items():
    try:
        print(name, action())
    except (MemoryError, OverflowError, ValueError) as error:
        print(name, type(error).__name__)
