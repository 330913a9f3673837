"""Powers of constants are folded, and a loop's first values must not be taken for constants."""

import sys


def powers():
    print(0**0, 0**1, 2**31, 10**9 + 7, (-3) ** 3, (-2) ** 62, 2**64, 3**128, 3**129, 2**-1, True**2, 2**True)
    base = 2
    for exponent in range(5):
        print(base**exponent, 3**exponent, base**2)
        base += 1
    state = len(sys.argv)
    for _ in range(9):
        state = (state * 6364136223846793005 + 1) % 2**64
    print(state, -state % 2**31, state // 10**18)


powers()
