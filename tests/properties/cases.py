"""Seeded choices, and a line of output for each case. A program's arguments are its seed and how many rounds to run."""

import sys

SEED, ROUNDS = int(sys.argv[1]), int(sys.argv[2])
state = SEED


def bits(count):
    """SplitMix64, which needs no module and gives the same numbers everywhere."""
    global state
    result = 0
    for _ in range((count + 63) // 64):
        state = (state + 0x9E3779B97F4A7C15) & 0xFFFFFFFFFFFFFFFF
        mixed = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & 0xFFFFFFFFFFFFFFFF
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & 0xFFFFFFFFFFFFFFFF
        result = result << 64 | mixed ^ mixed >> 31
    return result & (1 << count) - 1


def below(limit):
    return bits(32) % limit


def pick(options):
    return options[below(len(options))]


def integer():
    """Most have limbs of all zeros or all ones, where carries and estimates of a quotient go wrong."""
    size = pick((3, 10, 31, 32, 53, 62, 63, 64, 96, 128, 200, 1100, 3000))
    form = below(4)
    if form == 0:
        number = bits(size)
    elif form == 1:
        number = (1 << size) + below(5) - 2
    else:
        number = 0
        for _ in range(size // 32 + 1):
            number = number << 32 | pick((0, 0, 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0xFFFFFFFF, bits(32)))
    return -number if below(2) else number


def real():
    form = below(5)
    if form == 0:
        number = float.fromhex(f"0x1.{bits(52):013x}p{below(2098) - 1074}")
    elif form == 1:
        number = float(f"{below(10 ** below(9) + 1)}e{below(44) - 24}")
    elif form == 2:
        number = below(4000) / pick((2, 8, 16, 100, 1000))
    elif form == 3:
        number = float.fromhex(f"0x1.{pick((0, 1, 2**52 - 1)):013x}p{below(300) - 150}")
    else:
        number = pick((0.0, 5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 1e16, 1e22, 1e23, float("inf")))
    return -number if below(3) == 0 else number


def show(label, compute):
    try:
        print(label, ascii(compute()))
    except Exception as error:
        print(label, type(error).__name__, ascii(str(error)))
