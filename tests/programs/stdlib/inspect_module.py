import functools
import inspect
from collections import namedtuple
from dataclasses import dataclass, field
from inspect import Parameter, Signature, signature
from typing import NamedTuple, Optional


def attempt(function, *args, **kwargs):
    try:
        print(function(*args, **kwargs))
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)


def full(a, b: int = 1, /, c: "str" = "x", *rest: float, d, e: Optional[list[int]] = None, **more) -> dict:
    """First line.

        Indented.
    Last.
    """


def plain(x, y=2, *, z):
    yield x


class Base:
    def __init__(self, size, name="n"):
        pass

    def method(self, a, *, b=1):
        "Inherited."

    @classmethod
    def make(cls, n):
        pass

    @staticmethod
    def tool(p, q):
        pass

    async def __call__(self, key):
        pass


class Child(Base):
    def method(self, a):
        pass


@dataclass
class Item:
    name: str
    tags: list = field(default_factory=list)
    price: float = field(default=0.0, kw_only=True)


class Point(NamedTuple):
    x: int
    y: int = 0


@functools.wraps(plain)
def wrapper(*args, **kwargs):
    pass


base = Base(1)
for target in full, wrapper, Base, base, base.method, Base.method, Base.make, base.tool, Item, Point, lambda: 0:
    print(signature(target))
print(signature(namedtuple("Pair", "a b", defaults=[1])), signature(wrapper, follow_wrapped=False))
print(signature(functools.partial(plain, 1)), signature(functools.partial(plain, x=1)), signature(full, eval_str=True))
print([(p.name, p.kind, str(p.kind), p.default is p.empty) for p in signature(plain).parameters.values()])
print(signature(plain) == signature(wrapper), signature(plain).parameters["y"].replace(name="w", annotation=int))
bound = signature(full).bind(1, 2, 3, 4, d=5, f=6)
print(bound, bound.args, bound.kwargs)
bound = signature(full).bind_partial(1)
bound.apply_defaults()
print(bound.arguments)
for args, kwargs in ((), {}), ((1, 2, 3), {}), ((1,), {"x": 1}), ((1, 2), {}), ((1,), {"z": 1, "w": 2}):
    attempt(signature(plain).bind, *args, **kwargs)
attempt(signature, 3)
attempt(Parameter, "class", Parameter.KEYWORD_ONLY)
attempt(Signature, [Parameter("a", Parameter.KEYWORD_ONLY), Parameter("b", Parameter.POSITIONAL_ONLY)])
print(inspect.getfullargspec(full), inspect.getfullargspec(base.method).args, inspect.getcallargs(plain, 1, z=3))
print(repr(inspect.getdoc(full)), inspect.getdoc(Child(1).method), repr(inspect.cleandoc("  a\n\t b\n\t  c\n\n")))
print(inspect.unwrap(wrapper) is plain, inspect.getmodule(Base).__name__, inspect.currentframe().f_lineno)
print([name for name, _ in inspect.getmembers(Base, inspect.isfunction)], inspect.stack()[0].function)

generator = plain(1, z=2)
tests = [inspect.isclass, inspect.isfunction, inspect.ismethod, inspect.isbuiltin, inspect.isroutine]
tests += [inspect.ismodule, inspect.isgenerator, inspect.isgeneratorfunction, inspect.iscoroutinefunction]
for value in Base, plain, base.method, base.__call__, len, [].append, inspect, generator, functools.partial(plain):
    print(*[test.__name__ for test in tests if test(value)])
print(inspect.getgeneratorstate(generator), next(generator), inspect.getgeneratorstate(generator))
