"""Extracting, formatting and printing tracebacks."""

import sys
from typing import Any

from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import has_type, is_instance

from ._exceptions import TracebackException
from ._stacks import FrameSummary, StackSummary, walk_stack, walk_tb

__all__ = [
    "extract_stack", "extract_tb", "format_exception", "format_exception_only", "format_list", "format_stack",
    "format_tb", "print_exc", "format_exc", "print_exception", "print_last", "print_stack", "print_tb",
    "clear_frames", "FrameSummary", "StackSummary", "TracebackException", "walk_stack", "walk_tb", "print_list",
]  # fmt: skip


class _Implicit:
    def __repr__(self) -> str:
        return "<implicit>"


_IMPLICIT = _Implicit()


def _write(parts: list[str], file: Any) -> None:
    for text in parts:
        print(text, file=sys.stderr if file is None else file, end="")


def format_list(extracted_list: Any) -> list[str]:
    return StackSummary.from_list(extracted_list).format()


def print_list(extracted_list: Any, file: Any = None) -> None:
    _write(format_list(extracted_list), file)


def extract_tb(tb: Any, limit: Any = None) -> Any:
    return StackSummary.extract(walk_tb(tb), limit=limit)


def format_tb(tb: Any, limit: Any = None) -> Any:
    return extract_tb(tb, limit).format()


def print_tb(tb: Any, limit: Any = None, file: Any = None) -> None:
    _write(format_tb(tb, limit), file)


def extract_stack(f: Any = None, limit: Any = None) -> Any:
    stack = StackSummary.extract(walk_stack(f), limit=limit)
    stack.reverse()
    return stack


def format_stack(f: Any = None, limit: Any = None) -> Any:
    return extract_stack(f, limit).format()


def print_stack(f: Any = None, limit: Any = None, file: Any = None) -> None:
    _write(format_stack(f, limit), file)


def _snapshot(exc: Any, value: Any, tb: Any, limit: Any) -> TracebackException:
    if has_type(value, _Implicit) and has_type(tb, _Implicit):
        if exc is None:
            return TracebackException(type(None), None, None)
        if not is_instance(exc, BaseException):
            type_error(f"Exception expected for value, {type_name(exc)} found")
        return TracebackException(type(exc), exc, exc.__traceback__, limit=limit, compact=True)
    if has_type(value, _Implicit) or has_type(tb, _Implicit):
        value_error("Both or neither of value and tb must be given")
    return TracebackException(type(value), value, tb, limit=limit, compact=True)


def format_exception(
    exc: Any, /, value: Any = _IMPLICIT, tb: Any = _IMPLICIT, limit: Any = None, chain: Any = True, **kwargs: Any
) -> list[str]:
    return list(_snapshot(exc, value, tb, limit).format(chain=chain))


def print_exception(
    exc: Any,
    /,
    value: Any = _IMPLICIT,
    tb: Any = _IMPLICIT,
    limit: Any = None,
    file: Any = None,
    chain: Any = True,
    **kwargs: Any,
) -> None:
    _write(format_exception(exc, value, tb, limit, chain), file)


def format_exception_only(exc: Any, /, value: Any = _IMPLICIT, *, show_group: Any = False, **kwargs: Any) -> list[str]:
    snapshot = _snapshot(None, exc if has_type(value, _Implicit) else value, None, None)
    return list(snapshot.format_exception_only(show_group=show_group))


def format_exc(limit: Any = None, chain: Any = True) -> str:
    return "".join(format_exception(sys.exception(), limit=limit, chain=chain))


def print_exc(limit: Any = None, file: Any = None, chain: Any = True) -> None:
    print_exception(sys.exception(), limit=limit, file=file, chain=chain)


def print_last(limit: Any = None, file: Any = None, chain: Any = True) -> None:
    if not hasattr(sys, "last_exc"):
        value_error("no last exception")
    print_exception(sys.last_exc, limit=limit, file=file, chain=chain)


def clear_frames(tb: Any) -> None:
    """A traceback here keeps no variables, so there is nothing to clear."""
