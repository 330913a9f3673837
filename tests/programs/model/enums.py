from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto, unique


class Colour(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1
    value = 7

    def shout(self):
        return self.name + "!"

    @classmethod
    def _missing_(cls, value):
        return cls.GREEN if value == "g" else None


class Level(IntEnum):
    LOW = 1
    HIGH = auto()


class Word(StrEnum):
    HELLO = auto()


class Text(str, Enum):
    A = "a"


class Planet(Enum):
    EARTH = (5.9, 6.3)

    def __init__(self, mass, radius):
        self.mass = mass


class Coin(Enum):
    def __new__(cls, value, label):
        made = object.__new__(cls)
        made._value_, made.label = value, label
        return made

    DIME = 10, "dime"


class Mode(Flag):
    R = auto()
    W = auto()
    X = auto()
    RW = R | W


class Bits(IntFlag):
    A = 1
    B = 2


def attempt(action):
    try:
        print(action())
    except (TypeError, ValueError, KeyError, AttributeError) as error:
        print(type(error).__name__, error)


print(list(Colour), Colour.CRIMSON, Colour(2), Colour["RED"].shout(), Colour("g"), len(Colour), Colour.value.value, Colour)
print(Level.HIGH + 1, Level.LOW, repr(Level.LOW), f"{Level.HIGH:03}", sorted([Level.HIGH, Level.LOW]), 2 in Level)
print(Word.HELLO, repr(Word.HELLO), Word.HELLO.upper(), Text.A, f"{Text.A}", Text.A == "a", {Colour.RED: 1}[Colour(1)])
print(Planet.EARTH.mass, Planet((5.9, 6.3)), Coin(10).label, repr(Coin.DIME), list(Colour.__members__), Level.LOW.value)
print(Mode.R | Mode.X, repr(Mode.RW), repr(~Mode.R), Mode.R in Mode.RW, list(Mode), list(Mode.RW), Mode(0), bool(Mode(0)))
print(repr(Bits.A | 8), Bits.A | Bits.B, repr(~Bits.A), repr(Bits(4)), repr(2 & Bits.B), Bits)
print(list(Enum("Way", "UP DOWN")), Enum("Pairs", {"A": 5}).A.value, isinstance(Colour.RED, Enum), type(Level.LOW))
match Colour.GREEN:
    case Colour.RED:
        print("red")
    case Colour.GREEN:
        print("green")
for action in (lambda: Colour(9), lambda: Colour["X"], lambda: Colour.X, lambda: setattr(Colour, "RED", 3), lambda: Mode(8),
               lambda: setattr(Colour.RED, "name", 3), lambda: unique(Colour), lambda: Colour.RED < Colour.GREEN):
    attempt(action)
