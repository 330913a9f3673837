from dataclasses import dataclass, field


def attempt(action):
    try:
        print(action())
    except (TypeError, AttributeError, ValueError) as error:
        print(type(error).__name__, error)


class Plugin:
    pass


class First(Plugin):
    pass


print(Plugin.__subclasses__())


class Second(Plugin):
    pass


print(Plugin.__subclasses__(), Second.__subclasses__())


class Meta(type):
    def __init__(cls, *args):
        print("init", cls.__name__)

    def __call__(cls, *args):
        return ("made", super().__call__(*args).__class__.__name__)

    def __getattr__(cls, name):
        return name * 2

    def __instancecheck__(cls, value):
        return value == 3

    def mro(cls):
        return [cls, Plugin, *super().mro()[1:]] if cls.__name__ == "Odd" else super().mro()


class Odd(metaclass=Meta):
    pass


print(type("Made", (Odd,), {})(), Odd.__mro__, Odd.ab, isinstance(3, Odd), type("Plain", (), {})().__module__)


class Proxy:
    @property
    def __class__(self):
        return First

    @staticmethod
    def helper():
        "Helps."


def kind(value):
    return value.__class__.__name__ if isinstance(value, Plugin) else "other"


wrapper = vars(Proxy)["helper"]
print(kind(Proxy()), kind(1), wrapper.__doc__, wrapper.__qualname__, Plugin().__weakref__, hasattr(iter([]), ".advance"))


def counter(step):
    count = 0
    return lambda: count + step


function = counter(5)
function.__closure__[0].cell_contents = 10
print([cell.cell_contents for cell in function.__closure__], function(), counter.__closure__, function.__call__())


@dataclass(slots=True)
class Base:
    x: int
    tags: list[str] = field(default_factory=list, kw_only=True)

    def __str__(self):
        return "via " + super().__str__()


print(Base(1), Base.__doc__)
try:
    First().nothing
except AttributeError as error:
    print(error.name, type(error.obj))

globals()["late"] = 4
print(late, [name for name, value in globals().items() if isinstance(value, type)], globals().pop("late"), "late" in globals())


class Right(list):
    def __radd__(self, other):
        return "radd"


class Count(int):
    def __rsub__(self, other):
        return "rsub"


class Twice(int):
    def __rmul__(self, other):
        return "rmul"


class Unmade(Exception):
    def __new__(cls):
        return 1


class Slotted:
    __slots__ = ("a",)


def raise_unmade():
    raise Unmade


for action in (raise_unmade, lambda: (x for x in ()).throw(Unmade), lambda: [0] * Twice(2), lambda: Slotted().a,
               lambda: type("Both", (Slotted, Base), {})):
    attempt(action)
items, own = [1], Right()
items += Right([2])
own += [1]
print(items, [1] + Right(), own, type(own), 1 - Count(2), Count(2) + Count(3), type(Count(2) * 1), True - Count(1))
for action in (lambda: object.__new__(Right), lambda: type("T", (tuple,), {"__slots__": ("a",)}), lambda: super(First, 1),
               lambda: setattr(First, "__name__", 1), lambda: type("T", (), {"p": property()})().p):
    attempt(action)


class Resource:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("released", self.name)


kept = Resource("kept")
print("end")
