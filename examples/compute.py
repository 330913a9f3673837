"""The example from IREE's PyDM."""


def compute(a: int, b: int, c: int) -> int:
    if a - b:
        return 3 * a + 22 * b
    else:
        return 4 * c
