from abc import ABC, ABCMeta, abstractmethod


class Shape(ABC):
    @abstractmethod
    def area(self): ...

    @property
    @abstractmethod
    def name(self): ...


class Named(Shape):
    name = "named"


class Square(Named):
    def area(self):
        return 4


class Sized(metaclass=ABCMeta):
    @classmethod
    def __subclasshook__(cls, other):
        return hasattr(other, "__len__") or NotImplemented


for cls in (Shape, Named, Square):
    try:
        print(cls().area())
    except TypeError as error:
        print(error)
print(Named.__abstractmethods__, Square.__abstractmethods__)
print(isinstance(Square(), Shape), isinstance(1, Shape), issubclass(Shape, Square))
Named.register(int)
print(isinstance(True, Shape), issubclass(int, Named), issubclass(int, Square))
print(isinstance([], Sized), isinstance(1, Sized))
