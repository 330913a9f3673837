import abc
import enum
import sys
from enum import CONTINUOUS, NAMED_FLAGS, UNIQUE, Enum, Flag, IntFlag, verify


class Gappy(Enum):
    A, B, C, ALSO = 1, 2, 5, 1


class Bits(Flag):
    R, X, ALL, SOME = 1, 8, 15, 3


@verify(UNIQUE, CONTINUOUS, NAMED_FLAGS)
@enum.global_enum
class Mode(IntFlag):
    READ, WRITE = 1, 2


for check, cls in ((UNIQUE, Gappy), (CONTINUOUS, Gappy), (CONTINUOUS, Bits), (NAMED_FLAGS, Bits)):
    try:
        verify(check)(cls)
    except ValueError as error:
        print(error)
print(repr(READ), repr(READ | WRITE | 8), repr(Mode(0)), WRITE, enum.show_flag_values(13))


class Shape(abc.ABC):
    @abc.abstractproperty
    def area(self): ...

    @abc.abstractclassmethod
    def unit(cls): ...


print(sorted(Shape.__abstractmethods__), sys.flags.optimize, sys.gettrace())


def hook(kind, error, trace):
    print("hook", kind.__name__, error, trace.tb_lineno)
    sys.exit(0)


sys.excepthook = hook
raise KeyError("uncaught")
