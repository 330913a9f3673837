"""A built-in `__new__` or `__init__` leaves keywords to the one that a subclass defines."""


class Measure(float):
    def __init__(self, value, unit=None):
        self.unit = unit


class Row(tuple):
    def __init__(self, items, unit=None):
        self.unit = unit


class Frozen(frozenset):
    def __init__(self, items, unit=None):
        self.unit = unit


class Made(list):
    def __new__(cls, items, unit=None):
        made = super().__new__(cls)
        made.unit = unit
        return made


class Plain(tuple):
    pass


print(Measure(1.5, unit="m"), Measure(1.5, unit="m").unit)
for cls in (Row, Frozen, Made):
    print(list(cls([1], unit="a")), cls([1], unit="a").unit, cls([1], **{"unit": "b"}).unit)
try:
    Plain([1], unit="a")
except TypeError:
    print("TypeError")
