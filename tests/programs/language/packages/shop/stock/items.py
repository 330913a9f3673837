from .. import __name__ as parent

PRICE = len(parent)
