"""Checks a jitted function's arguments against its annotations. One that is not understood here lets anything by."""

import inspect
import math
import types
import typing
from collections.abc import Callable
from typing import Any

from .._marks import FixedFloat, FixedInt

CHECKED = (bool, int, str, bytes, list, tuple, dict, set, frozenset, type(None))


def _is_class(annotation: Any, base: type) -> bool:
    return type(annotation) is type and issubclass(annotation, base)


def _fits(value: Any, annotation: Any) -> bool:
    origin, parts = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin is typing.Union or origin is types.UnionType:
        return any(_fits(value, part) for part in parts)
    if origin is typing.Literal:
        return value in parts
    if _is_class(origin, FixedInt):
        return isinstance(value, int) and origin.least <= value <= origin.most
    if origin is float or _is_class(origin, FixedFloat):
        return isinstance(value, int | float)
    if origin not in CHECKED:
        return True
    if not isinstance(value, origin):
        return False
    if origin is dict and len(parts) == 2:
        return _all_fit(value, parts[0]) and _all_fit(value.values(), parts[1])
    if origin is tuple and parts and parts[-1] is not ...:
        return len(value) == len(parts) and all(map(_fits, value, parts))
    return not parts or _all_fit(value, parts[0])


def _all_fit(values: Any, annotation: Any) -> bool:
    return set(map(type, values)) == {annotation} or all(_fits(value, annotation) for value in values)


class Checks:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.name = getattr(function, "__name__", "function")
        try:
            self.hints = typing.get_type_hints(function)
            self.signature = inspect.signature(function)
        except (NameError, TypeError, ValueError):
            self.hints = {}

    def arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        try:
            given = self.signature.bind(*args, **kwargs).arguments if self.hints else {}
        except TypeError:
            # The call itself has CPython's message for this.
            return
        for name, value in given.items():
            parameter, hint = self.signature.parameters[name], self.hints.get(name, Any)
            is_spread = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            for item in (value.values() if isinstance(value, dict) else value) if is_spread else [value]:
                if item is not parameter.default and not _fits(item, hint):
                    expected = hint.__name__ if type(hint) is type else str(hint)
                    is_outer = isinstance(item, int if _is_class(hint, FixedInt) else ()) or (
                        type(item) is typing.get_origin(hint)
                    )
                    complaint = (
                        f"does not fit {expected}" if is_outer else f"must be {expected}, not {type(item).__name__}"
                    )
                    raise TypeError(f"{self.name}() argument {name!r} {complaint}")

    def result(self, value: Any) -> Any:
        hint: Any = self.hints.get("return")
        if _is_class(hint, FixedFloat) and isinstance(value, int | float):
            if math.isinf(hint(value)) == math.isinf(value):
                return hint(value)
        elif not _is_class(hint, FixedInt) or not isinstance(value, int) or _fits(value, hint):
            return value
        raise OverflowError(f"{self.name}() result does not fit {hint.__name__}")
