"""A function to call from outside: pydm-wasm run examples/collatz.py --invoke steps -- 27

A file that only defines things keeps its public functions as entry points, and checks their annotations on entry.
"""


def steps(n: int) -> int:
    """How many steps of the Collatz map take n to 1."""
    count = 0
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        count += 1
    return count
