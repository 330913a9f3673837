from . import stock
from .stock.items import PRICE


def total():
    return 2 * PRICE, stock.__name__
