"""Binary search in sorted sequences."""

from typing import Any

from pydmrtl.errors import value_error
from pydmrtl.intrinsics import int_add, int_eq, int_lt, int_shr
from pydmrtl.ints import index_sized, to_index
from pydmrtl.sequences import is_index
from pydmrtl.streams import optional_size

__native__ = True


def _lower_bound(lo: Any) -> int:
    low = index_sized(to_index(lo))
    if int_lt(low, 0):
        value_error("lo must be non-negative")
    return low


def _upper_bound(a: Any, hi: Any) -> int:
    high = index_sized(to_index(hi)) if is_index(hi) else optional_size(hi)
    return len(a) if int_eq(high, -1) else high


def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    """The first index at which `x` could be inserted to keep `a` sorted."""
    low = _lower_bound(lo)
    high = _upper_bound(a, hi)
    while int_lt(low, high):
        middle = int_shr(int_add(low, high), 1)
        if (a[middle] if key is None else key(a[middle])) < x:
            low = int_add(middle, 1)
        else:
            high = middle
    return low


def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    """The last index at which `x` could be inserted to keep `a` sorted."""
    low = _lower_bound(lo)
    high = _upper_bound(a, hi)
    while int_lt(low, high):
        middle = int_shr(int_add(low, high), 1)
        if x < (a[middle] if key is None else key(a[middle])):
            high = middle
        else:
            low = int_add(middle, 1)
    return low


def insort_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    """Inserts `x` into sorted `a`, before any equal items."""
    index = bisect_left(a, x if key is None else key(x), lo, hi, key=key)
    a.insert(index, x)


def insort_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    """Inserts `x` into sorted `a`, after any equal items."""
    index = bisect_right(a, x if key is None else key(x), lo, hi, key=key)
    a.insert(index, x)


bisect = bisect_right
insort = insort_right
