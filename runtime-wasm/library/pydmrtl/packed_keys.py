"""Two or three modest ints as one, so that a cache of results need not keep a tuple for each.

The ints, each with a bias, are the digits of the number. The bases are odd, so every digit affects a hash's low bits.
"""

from typing import Any

from .intrinsics import bool_to_int, has_type, in_bounds, int_add, int_eq, int_lt, is_small, tuple_get, tuple_len
from .markers import Small, inline, keyed

PAIR_BASE = 0x2545_F491
TRIPLE_BASE = 0xC_A62D
FIRST_TRIPLE = 0x800_0000_0000_0000
"""Above every pair. With a triple added, it is still an int that hashes to itself."""
DIGIT_BIAS = 0x1_0000


@inline
@keyed("base")
def packed_digit(value: Any, base: Small) -> Small:
    """Gives -1 if the value is no digit."""
    if has_type(value, bool):
        return int_add(bool_to_int(value), DIGIT_BIAS)
    if is_small(value):
        digit = int_add(value, DIGIT_BIAS)
        if in_bounds(digit, base):
            return digit
    return -1


@inline
def packed_arguments(args: tuple[Any, ...]) -> Small:
    """Gives -1 if they do not fit."""
    if int_eq(tuple_len(args), 2):
        high = packed_digit(tuple_get(args, 0), PAIR_BASE)
        low = packed_digit(tuple_get(args, 1), PAIR_BASE)
        return -1 if int_lt(high, 0) or int_lt(low, 0) else high * PAIR_BASE + low
    if int_eq(tuple_len(args), 3):
        high = packed_digit(tuple_get(args, 0), TRIPLE_BASE)
        middle = packed_digit(tuple_get(args, 1), TRIPLE_BASE)
        low = packed_digit(tuple_get(args, 2), TRIPLE_BASE)
        if not (int_lt(high, 0) or int_lt(middle, 0) or int_lt(low, 0)):
            return FIRST_TRIPLE + (high * TRIPLE_BASE + middle) * TRIPLE_BASE + low
    return -1


def unpacked_arguments(number: Small) -> tuple[int, ...]:
    if number < FIRST_TRIPLE:
        return number // PAIR_BASE - DIGIT_BIAS, number % PAIR_BASE - DIGIT_BIAS
    upper = (number - FIRST_TRIPLE) // TRIPLE_BASE
    low = (number - FIRST_TRIPLE) % TRIPLE_BASE
    return upper // TRIPLE_BASE - DIGIT_BIAS, upper % TRIPLE_BASE - DIGIT_BIAS, low - DIGIT_BIAS
