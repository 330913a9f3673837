import enum
from collections import namedtuple

Point = namedtuple("Point", "x y")
Given = namedtuple("Given", "x", module="elsewhere")
Colour = enum.Enum("Colour", "RED")
Made = type("Made", (), {})

if __name__ == "__main__":
    import numpy

    exec("never")
