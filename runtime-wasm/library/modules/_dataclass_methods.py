"""The methods that `dataclass` adds to a class.

CPython writes their source and runs `exec`. Here each is a closure over constant tuples, which
`pydmrtl/records.py` walks. Inference unrolls that into the code that CPython would have written.
"""

from typing import Any, NoReturn

from pydmrtl.errors import type_error
from pydmrtl.intrinsics import (
    UNBOUND,
    has_type,
    int_eq,
    int_lt,
    name_get,
    tuple_len,
    type_of,
)
from pydmrtl.markers import outline
from pydmrtl.primitives.system import address_of
from pydmrtl.records import (
    copy_unchanged,
    describe_fields,
    field_values,
    fields_equal,
    gather_passed,
    keywords_fit,
    store_fields,
)

type Names = tuple[str, ...]
type Values = tuple[Any, ...]
type Sources = tuple[Names, tuple[int, ...], Values, Values]


class FrozenInstanceError(AttributeError):
    __module__ = "dataclasses"


# In place of a position in `args`.
KEYWORD_ONLY = -1


def make_init(
    qualname: str,
    parameters: Names,
    required: tuple[bool, ...],
    positional: int,
    stored: Sources,
    passed: Sources | None,
    frozen: bool,
) -> Any:
    """`stored` and `passed` say where the fields and the arguments of `__post_init__` get their values.

    Each is four parallel tuples: names, positions, defaults and factories (`None` where there is none).
    """
    names, positions, defaults, factories = stored
    has_post_init = passed is not None
    passed_names, passed_positions, passed_defaults, _ = passed or ((), (), (), ())

    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> None:
        given = tuple_len(args)
        if int_lt(positional, given) or not keywords_fit(parameters, required, kwargs, given, 0):
            _reject_call(qualname, parameters, required, positional, given, kwargs)
        store_fields(self, args, kwargs, names, positions, defaults, factories, frozen, 0)
        if has_post_init:
            if int_eq(tuple_len(passed_names), 0):
                self.__post_init__()
            else:
                self.__post_init__(*gather_passed(args, kwargs, passed_names, passed_positions, passed_defaults, 0))

    return __init__


@outline
def _reject_call(
    qualname: str, parameters: Names, required: tuple[bool, ...], positional: int, given: int, kwargs: Any
) -> NoReturn:
    """Raises what CPython's binder would for a function with these parameters after `self`."""
    start = qualname + "() "
    keyword_only_given = 0
    for keyword in kwargs:
        index = 0
        while index < len(parameters) and parameters[index] != keyword:
            index += 1
        if index == len(parameters) and keyword != "self":
            type_error(start + "got an unexpected keyword argument '" + keyword + "'")
        if index == len(parameters) or (index < given and index < positional):
            type_error(start + "got multiple values for argument '" + keyword + "'")
        if index >= positional:
            keyword_only_given += 1
    if given > positional:
        least = 0
        while least < positional and required[least]:
            least += 1
        takes = _counted(positional + 1, "positional argument")
        if least < positional:
            takes = "from " + str(least + 1) + " to " + takes
        got = str(given + 1)
        if keyword_only_given:
            got += " positional arguments (and " + _counted(keyword_only_given, "keyword-only argument") + ")"
        type_error(start + "takes " + takes + " but " + got + " were given")
    kind = "positional"
    missing = _missing(parameters, required, kwargs, given, positional)
    if not missing:
        kind = "keyword-only"
        missing = _missing(parameters, required, kwargs, positional, len(parameters))
    count = len(missing)
    listed = missing[0]
    for index in range(1, count):
        listed += (", " if index < count - 1 else " and " if count == 2 else ", and ") + missing[index]
    type_error(start + "missing " + _counted(count, "required " + kind + " argument") + ": " + listed)


def _counted(count: int, noun: str) -> str:
    return str(count) + " " + noun + ("" if count == 1 else "s")


def _missing(parameters: Names, required: tuple[bool, ...], kwargs: Any, start: int, stop: int) -> list[str]:
    absent = []
    for index in range(start, stop):
        if required[index] and name_get(kwargs, parameters[index]) is UNBOUND:
            absent.append("'" + parameters[index] + "'")
    return absent


# The instances whose `repr` is being made.
_in_progress: list[int] = []


def make_repr(names: Names) -> Any:
    def __repr__(self: Any) -> str:
        address = address_of(self)
        if address in _in_progress:
            return "..."
        _in_progress.append(address)
        try:
            return describe_fields(self, type_of(self).__qualname__ + "(", names, 0)
        finally:
            _in_progress.pop()

    return __repr__


def unless_recursive(value: Any, describe: Any) -> Any:
    address = address_of(value)
    if address in _in_progress:
        return "..."
    _in_progress.append(address)
    try:
        return describe(value)
    finally:
        _in_progress.pop()


def make_eq(names: Names) -> Any:
    def __eq__(self: Any, other: Any) -> Any:
        if self is other:
            return True
        if not has_type(other, type_of(self)):
            return NotImplemented
        return int_eq(tuple_len(names), 0) or fields_equal(self, other, names, 0)

    return __eq__


def make_orderings(names: Names) -> tuple[Any, ...]:
    def __lt__(self: Any, other: Any) -> Any:
        if not has_type(other, type_of(self)):
            return NotImplemented
        return field_values(self, names, 0) < field_values(other, names, 0)

    def __le__(self: Any, other: Any) -> Any:
        if not has_type(other, type_of(self)):
            return NotImplemented
        return field_values(self, names, 0) <= field_values(other, names, 0)

    def __gt__(self: Any, other: Any) -> Any:
        if not has_type(other, type_of(self)):
            return NotImplemented
        return field_values(self, names, 0) > field_values(other, names, 0)

    def __ge__(self: Any, other: Any) -> Any:
        if not has_type(other, type_of(self)):
            return NotImplemented
        return field_values(self, names, 0) >= field_values(other, names, 0)

    return __lt__, __le__, __gt__, __ge__


def make_hash(names: Names) -> Any:
    def __hash__(self: Any) -> int:
        return hash(field_values(self, names, 0))

    return __hash__


def make_guards(cls: Any, names: Names) -> tuple[Any, ...]:
    """The methods that freeze a class. An undecorated subclass may still add attributes of its own."""

    def __setattr__(self: Any, name: str, value: Any) -> None:
        if has_type(self, cls) or name in names:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        super(cls, self).__setattr__(name, value)

    def __delattr__(self: Any, name: str) -> None:
        if has_type(self, cls) or name in names:
            raise FrozenInstanceError(f"cannot delete field {name!r}")
        super(cls, self).__delattr__(name)

    return __setattr__, __delattr__


def make_state_methods(names: Names) -> tuple[Any, Any]:
    def __getstate__(self: Any) -> list[Any]:
        return list(field_values(self, names, 0)) if names else []

    def __setstate__(self: Any, state: Any) -> None:
        for name, value in zip(names, state, strict=False):
            object.__setattr__(self, name, value)

    return __getstate__, __setstate__


def make_replace(copied: Names, needed: Names, fixed: Names) -> Any:
    """`copied` are the parameters that default to the instance's values, `needed` those with no value to copy."""

    def __replace__(self: Any, /, **changes: Any) -> Any:
        for name in fixed:
            if name in changes:
                type_error("field " + name + " is declared with init=False, it cannot be specified with replace()")
        for name in needed:
            if name not in changes:
                type_error("InitVar '" + name + "' must be specified with replace()")
        copy_unchanged(self, changes, copied, 0)
        return type_of(self)(**changes)

    return __replace__
