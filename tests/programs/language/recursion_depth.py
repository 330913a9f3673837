"""RecursionError comes at the depth at which CPython raises it."""

import sys


def deepest(n):
    try:
        return deepest(n + 1)
    except RecursionError:
        return n


def main():
    print(deepest(0))
    sys.setrecursionlimit(300)
    print(deepest(0))


main()
