# ruff: noqa
# mypy: ignore-errors
"""Each construct once, for the front end's tests. It is lowered and never run."""

import sys as system
from sys import *
from sys import argv

type Pair[T = int, *Rest = *tuple[int]] = tuple[T, *Rest]


@decorate
class Shape[T](Base, *bases, metaclass=Meta, **options):
    """A docstring."""

    Unit = int
    __size: Unit = 0
    squares = [n * n for n in range(__size)]

    def __init__[U](self, size: Unit, /, other: U = (), *rest: T, key=len, **more) -> None:
        super().__init__(*rest, key=key, **more, last=1)
        self.__size = size

    del Unit


def displays(a, b):
    first, *middle, last = a, b = b, a
    a[1:2, ::3] += [*a, 1], (*a, ...), {1, 2, 3}, {a, *b}, {a: b, **a}, -1j
    del a.x, a[0], (b, first)
    assert a < b <= last and not a in b or a is not None, f"{a!r:>{b}} {a!s} {a!a} {b}"
    return {k: lambda: (k, a) for k in b if (seen := k)}, {x for y in a for x in y}, seen if a else b


def generator(items):
    for item in (x + len(items) for x in items):
        try:
            with open_it() as first, item:
                if (yield item):
                    break
                continue
        except KeyError, IndexError:
            raise
        except ValueError as error:
            yield from items
            raise TypeError from error
        else:
            return 1
        finally:
            while items:
                yield
    else:
        import absent

        raise StopIteration


async def coroutine(source):
    async with source as stream:
        async for item in stream:
            return [await x async for x in item]


def patterns(subject):
    match subject,:
        case [1 | -2.0 | 1 + 2j, *_, last] | (None, last):
            pass
        case [first, *rest] if first:
            pass
        case {"key": Shape(a, size=b) as shape, system.argv: _, **rest}:
            pass
        case _:
            pass
