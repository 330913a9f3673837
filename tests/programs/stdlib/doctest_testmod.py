"""
>>> double(2)
4
>>> LIMIT = 0
>>> def limit():
...     return LIMIT
>>> limit(), limit.__module__
(0, '__main__')
>>> # Only a comment.
>>> None
>>> "text"
'text'
"""

import contextlib
import doctest
import functools
import io

LIMIT = 10


def compile(text):
    """
    >>> compile("ours"), LIMIT
    ('OURS', 10)
    """
    return text.upper()


@functools.cache
def double(n):
    """
    >>> double(1)
    3
    >>> print("a\\n\\nb")
    >>> double(None)
    Traceback (most recent call last):
      ...
    TypeError: unsupported operand type(s) for *: 'int' and 'NoneType'
    >>> double(3)  # doctest: +SKIP
    >>> list(range(9))  # doctest: +ELLIPSIS, +NORMALIZE_WHITESPACE
    [0,   1, ...]
    >>> 1 == 1
    1
    """
    return 2 * n


class Box:
    @classmethod
    def make(cls):
        """
        >>> extra
        5
        >>> class Local(Box): ...
        >>> Local.make()  # doctest: +ELLIPSIS
        <__main__.Local object at 0x...>
        """
        return cls()

    def undocumented(self):
        pass


__test__ = {"table": ">>> 6 * 7\n42\n"}

for verbose in (False, True):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        results = doctest.testmod(verbose=verbose, extraglobs={"extra": 5})
    print(out.getvalue().replace(__file__, "FILE"), results, results.failed)
print(LIMIT, [(test.name, len(test.examples)) for test in doctest.DocTestFinder().find(Box)])
