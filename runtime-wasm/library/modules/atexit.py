"""Functions to call when the program ends."""

from typing import Any

from pydmrtl.errors import type_error
from pydmrtl.main import report_ignored, set_exit_hook

__native__ = True

_callbacks: list[tuple[Any, tuple[Any, ...], dict[str, Any]]] = []


def register(func: Any, /, *args: Any, **kwargs: Any) -> Any:
    if not callable(func):
        type_error("the first argument must be callable")
    _callbacks.append((func, args, kwargs))
    set_exit_hook(_run_exitfuncs)
    return func


def _register_last(func: Any) -> None:
    _callbacks.insert(0, (func, (), {}))
    set_exit_hook(_run_exitfuncs)


def unregister(func: Any, /) -> None:
    _callbacks[:] = [entry for entry in _callbacks if not (entry[0] is func or entry[0] == func)]


def _run_exitfuncs() -> None:
    for func, args, kwargs in _callbacks[::-1]:
        try:
            func(*args, **kwargs)
        except BaseException as error:
            report_ignored(f"in atexit callback {func!r}", error)
    _callbacks.clear()


def _clear() -> None:
    _callbacks.clear()


def _ncallbacks() -> int:
    return len(_callbacks)
