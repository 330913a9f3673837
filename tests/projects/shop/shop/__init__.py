"""A sample project whose tests pass, fail, are skipped and break on purpose.

>>> from shop.prices import total
>>> total([1, 2])
3
"""

import warnings

RATE = 20


def old_rate():
    warnings.warn("use RATE", DeprecationWarning, stacklevel=2)
    return RATE
