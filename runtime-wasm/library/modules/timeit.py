"""Timing small pieces of code. They must be callables, since a statement in a string needs a compiler."""

import time
from typing import Any

from pydmrtl.errors import not_implemented, value_error

__all__ = ["Timer", "timeit", "repeat", "default_timer"]

default_number = 1000000
default_repeat = 5
default_timer = time.perf_counter


def _nothing() -> None:
    pass


def _as_callable(code: Any, role: str) -> Any:
    if isinstance(code, str):
        if code.strip() not in ("pass", ""):
            not_implemented(f"timeit: a {role} in a string needs `exec`, which is not supported; pass a function")
        return _nothing
    if not callable(code):
        value_error(f"{role} is neither a string nor callable")
    return code


class Timer:
    def __init__(
        self, stmt: Any = "pass", setup: Any = "pass", timer: Any = default_timer, globals: Any = None
    ) -> None:
        self.timer = timer
        self._setup = _as_callable(setup, "setup")
        self._statement = _as_callable(stmt, "stmt")

    def timeit(self, number: int = default_number) -> Any:
        setup, statement, timer = self._setup, self._statement, self.timer
        setup()
        start = timer()
        for _ in range(number):
            statement()
        return timer() - start

    def repeat(self, repeat: int = default_repeat, number: int = default_number) -> list[Any]:
        return [self.timeit(number) for _ in range(repeat)]

    def autorange(self, callback: Any = None) -> tuple[int, Any]:
        """Tries 1, 2, 5, 10, 20... calls until they take a fifth of a second."""
        scale = 1
        while True:
            for number in (scale, 2 * scale, 5 * scale):
                taken = self.timeit(number)
                if callback:
                    callback(number, taken)
                if taken >= 0.2:
                    return number, taken
            scale *= 10

    def print_exc(self, file: Any = None) -> None:
        import traceback

        traceback.print_exc(file=file)


def timeit(
    stmt: Any = "pass",
    setup: Any = "pass",
    timer: Any = default_timer,
    number: int = default_number,
    globals: Any = None,
) -> Any:
    return Timer(stmt, setup, timer).timeit(number)


def repeat(
    stmt: Any = "pass",
    setup: Any = "pass",
    timer: Any = default_timer,
    repeat: int = default_repeat,
    number: int = default_number,
    globals: Any = None,
) -> list[Any]:
    return Timer(stmt, setup, timer).repeat(repeat, number)
