from dataclasses import asdict, dataclass, field, fields, replace


@dataclass
class Item:
    a: int
    b: int
    c: int
    d: int = 0
    e: int = field(kw_only=True)
    f: int = field(init=False, default=1)


@dataclass
class Empty:
    pass


def mutable_default():
    @dataclass
    class Bad:
        items: list = []


def default_first():
    @dataclass
    class Bad:
        a: int = 0
        b: int


def no_annotation():
    @dataclass
    class Bad:
        a = field()


def frozen_child():
    @dataclass(frozen=True)
    class Bad(Item):
        pass


def own_ordering():
    @dataclass(order=True)
    class Bad:
        def __lt__(self, other):
            return True


for attempt in (
    lambda: Item(),
    lambda: Item(1),
    lambda: Item(1, c=3),
    lambda: Item(1, 2, 3),
    lambda: Item(1, 2, 3, 4, 5),
    lambda: Item(1, 2, 3, 4, 5, e=6),
    lambda: Item(1, 2, 3, a=1, e=1),
    lambda: Item(1, 2, 3, e=1, unknown=1),
    lambda: Empty(1),
    lambda: Item(1, 2, 3, e=1) < Item(1, 2, 3, e=1),
    lambda: hash(Empty()),
    lambda: replace(Item(1, 2, 3, e=1), f=2),
    lambda: asdict(Item),
    lambda: fields(1),
    mutable_default,
    default_first,
    no_annotation,
    frozen_child,
    own_ordering,
):
    try:
        attempt()
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
print(Empty(), Empty() == Empty())
