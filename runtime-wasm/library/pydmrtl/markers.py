"""Decorators and types that instruct the compiler. They never run."""

from collections.abc import Callable
from typing import Any

type Small = int
"""An int that is known to fit 63 bits. A primitive takes and returns it as a raw i64."""

type Missing = Any
"""In a primitive's result, `X | Missing` says that it may be `UNBOUND`."""


def builtin[T](
    name: str, *, public: bool = True, final: bool = False, has_dict: bool = False, module: str = "builtins"
) -> Callable[[T], T]:
    """Gives a class or function its Python name; a public one is in `builtins`."""


def inline[T](function: T) -> T:
    """Inlines the function wherever it is not on an error path."""


def outline[T](function: T) -> T:
    """Never inlines the function, and treats calls of it as rare: for slow paths."""


def split[T](*parameters: str) -> Callable[[T], T]:
    """Clones the function for each class that arrives at these parameters, behind a type switch."""


def keyed[T](*parameters: str) -> Callable[[T], T]:
    """Clones the function for each constant that arrives at these parameters."""


def fresh[T](function: T) -> T:
    """Clones the function for each call that constructs a container, so that each has its own item type."""


def shared[T](function: T) -> T:
    """Never clones the function. Containers that reach it come to share one item type."""


def variadic[T](function: T) -> T:
    """Makes `*args` stand for all further arguments of a call, keywords included, without a tuple.

    The function can only pass `*args` on, last, to `invoke`, `invoke_method`, `positional`, `keywords`
    or another variadic function.
    """


def getter[T](function: Callable[[Any], T]) -> T:
    """Makes a read-only attribute of a built-in class. A method `_set_NAME` makes it writable."""


def pure[T](primitive: T) -> T:
    """The primitive's result depends only on its arguments' immutable parts."""


def reads[T](primitive: T) -> T:
    """The primitive reads mutable state and changes none."""


def writes[T](primitive: T) -> T:
    """The primitive changes its first argument or the world."""


def allocates[T](primitive: T) -> T:
    """The primitive may allocate a little, which cannot fail."""


def fallible[T](primitive: T) -> T:
    """The primitive may allocate any amount, so a call may raise `MemoryError`."""
