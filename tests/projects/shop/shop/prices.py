class PriceError(ValueError):
    pass


def total(prices):
    """
    >>> total([])
    0
    >>> for size in range(2):
    ...     total([5] * size)
    0
    5
    >>> _ + 1
    6
    >>> total([-1])
    Traceback (most recent call last):
        ...
    shop.prices.PriceError: negative price: -1
    >>> total([-2])  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    PriceError: anything
    """
    for price in prices:
        if price < 0:
            raise PriceError(f"negative price: {price}")
    return sum(prices)


def wrong_output():
    """
    >>> 1 + 1
    3
    """


def wrong_exception():
    """
    >>> total([-1])
    Traceback (most recent call last):
    KeyError: 1
    """


def unexpected_exception():
    """
    >>> total(None)
    0
    """


def invalid_example():
    """
    >>> 1 +
    """


def all_skipped():
    """
    >>> 1  # doctest: +SKIP
    2
    """


def first_namespace():
    """
    >>> total = left_over = 1
    >>> TAX
    20
    """


def second_namespace():
    """
    >>> total([2])
    2
    >>> left_over
    Traceback (most recent call last):
    NameError: name 'left_over' is not defined
    """


class Receipt:
    """
    >>> print("a\\n\\nb   c")  # doctest: +NORMALIZE_WHITESPACE
    a b c
    >>> print("a\\n\\nb")
    a
    <BLANKLINE>
    b
    >>> list(range(50))
    [0, 1, ..., 49]
    >>> 22 / 7  # doctest: +NUMBER
    3.14
    """

    @property
    def size(self):
        """
        >>> Receipt().size
        0
        """
        return 0

    @staticmethod
    def strict():
        """
        >>> list(range(50))  # doctest: -ELLIPSIS
        [0, 1, ..., 49]
        """
