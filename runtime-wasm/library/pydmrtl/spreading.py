"""`*iterable` in a display or a call."""

from typing import Any, NoReturn

from .calls import has_special
from .errors import type_error, type_error_about, type_name
from .functions import describe_callable
from .lists import extend_list
from .markers import inline, outline
from .tuples import to_tuple


@inline
def spread_into(items: list[Any], iterable: Any) -> None:
    if not has_special(iterable, "__iter__") and not has_special(iterable, "__getitem__"):
        type_error_about("Value after * must be an iterable, not ", type_name(iterable), "")
    extend_list(items, iterable)


@inline
def spread_arguments(iterable: Any, callee: Any) -> Any:
    if not has_special(iterable, "__iter__") and not has_special(iterable, "__getitem__"):
        cannot_spread(callee, type_name(iterable))
    return to_tuple(iterable)


@outline
def cannot_spread(callee: Any, kind: str) -> NoReturn:
    type_error(f"{describe_callable(callee)} argument after * must be an iterable, not {kind}")
