"""Explains why arguments do not fit a function's parameters, in CPython's words."""

from typing import Any, NoReturn

from .errors import type_error
from .functions import function_attribute
from .intrinsics import (
    UNBOUND,
    dict_key_at,
    dict_used,
    int_add,
    int_and,
    int_eq,
    int_lt,
    name_get,
    tuple_get,
    tuple_len,
)
from .markers import Small, inline, outline, shared

TAKES_ARGS = 1
TAKES_KWARGS = 2


@inline
def keyword_names(kwargs: Any) -> Any:
    return None if kwargs is None else names_in(kwargs)


@outline
def names_in(kwargs: dict[str, Any]) -> list[str]:
    names = []
    index = 0
    while int_lt(index, dict_used(kwargs)):
        name = dict_key_at(kwargs, index)
        if name is not UNBOUND:
            names.append(name)
        index = int_add(index, 1)
    return names


@outline
@shared
def binding_error(function: Any, given: Small, names: Any) -> NoReturn:
    name = function_attribute(function, "__qualname__", function._function_code._code_qualname)
    type_error(f"{name}() {binding_problem(function, given, [] if names is None else names)}")


@shared
def binding_problem(function: Any, given: Small, names: list[str]) -> str:
    code = function._function_code
    count = code._code_positional
    total = count + code._code_keyword_only
    if int_eq(int_and(code._code_flags, TAKES_KWARGS), 0):
        for name in names:
            if parameter_index(code, name, code._code_positional_only, total) < 0:
                wrong = [other for other in names if parameter_index(code, other, 0, code._code_positional_only) >= 0]
                if wrong:
                    return f"got some positional-only arguments passed as keyword arguments: '{', '.join(wrong)}'"
                return f"got an unexpected keyword argument '{name}'"
    for name in names:
        if parameter_index(code, name, code._code_positional_only, given if given < count else count) >= 0:
            return f"got multiple values for argument '{name}'"
    defaults = function._function_defaults
    required = count if defaults is None else count - tuple_len(defaults)
    if given > count and int_eq(int_and(code._code_flags, TAKES_ARGS), 0):
        takes = f"from {required} to {count} positional arguments" if required < count else counted(count, "positional")
        named = len([name for name in names if parameter_index(code, name, count, total) >= 0])
        if named:
            return f"takes {takes} but {counted(given, 'positional')} (and {counted(named, 'keyword-only')}) were given"
        return f"takes {takes} but {given} {'was' if given == 1 else 'were'} given"
    kind = "required positional"
    missing = missing_names(code, given, required, names, None)
    if not missing:
        kind = "required keyword-only"
        missing = missing_names(code, count, total, names, function._function_keyword_defaults)
    listed = ""
    for index in range(len(missing)):
        last = index + 1 == len(missing)
        separator = "" if index == 0 else ", " if not last else " and " if index == 1 else ", and "
        listed = f"{listed}{separator}'{missing[index]}'"
    return f"missing {counted(len(missing), kind)}: {listed}"


@outline
def counted(count: int, kind: str) -> str:
    return f"{count} {kind} argument{'' if count == 1 else 's'}"


@outline
@shared
def parameter_index(code: Any, name: str, start: Small, stop: Small) -> Small:
    while int_lt(start, stop):
        if tuple_get(code._code_parameters, start) == name:
            return start
        start = int_add(start, 1)
    return -1


@outline
@shared
def missing_names(code: Any, start: Small, stop: Small, names: list[str], defaults: Any) -> list[str]:
    missing = []
    while int_lt(start, stop):
        name = tuple_get(code._code_parameters, start)
        named = start >= code._code_positional_only and name in names
        if not named and (defaults is None or name_get(defaults, name) is UNBOUND):
            missing.append(name)
        start = int_add(start, 1)
    return missing
