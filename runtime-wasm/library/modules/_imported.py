"""`sys.modules`. The compiler calls `record` only in a program that names it."""

import sys
from typing import Any, NoReturn


def _refuse(*args: Any) -> NoReturn:
    raise NotImplementedError("changing sys.modules is not supported: imports are resolved when the program is built")


class Modules(dict):  # type: ignore[type-arg]
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse  # type: ignore[assignment]


_modules = sys.modules = Modules()


def record(name: str, module: Any) -> None:
    dict.__setitem__(_modules, name, module)
