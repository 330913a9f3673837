"""The methods that `dataclass` adds to a class.

CPython writes their source and runs `exec`. Here each is a closure over constant tuples, and walks them by
recursion with a `@keyed` index. Inference unrolls that into the code that CPython would have written, so
each field keeps a type of its own.
"""

from typing import Any, NoReturn

from pydmrtl.attributes import get_attr, object_set_attr, set_attr
from pydmrtl.errors import type_error
from pydmrtl.intrinsics import (
    UNBOUND,
    dict_len,
    has_type,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_sub,
    name_get,
    name_set,
    tuple_get,
    tuple_len,
    type_of,
)
from pydmrtl.markers import keyed, outline
from pydmrtl.primitives.containers import tuple_concat
from pydmrtl.primitives.system import address_of
from pydmrtl.strings import to_repr

type Names = tuple[str, ...]
type Values = tuple[Any, ...]
type Sources = tuple[Names, tuple[int, ...], Values, Values]


class FrozenInstanceError(AttributeError):
    __module__ = "dataclasses"


# In place of a position in `args`.
KEYWORD_ONLY = -1
NOT_A_PARAMETER = -2

# A function outside the core cannot return `UNBOUND`: to its caller that means that the arguments did not fit.
_ABSENT = object()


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
        if int_lt(positional, given) or not _keywords_fit(parameters, required, kwargs, given, 0):
            _reject_call(qualname, parameters, required, positional, given, kwargs)
        _store_fields(self, args, kwargs, names, positions, defaults, factories, frozen, 0)
        if has_post_init:
            if int_eq(tuple_len(passed_names), 0):
                self.__post_init__()
            else:
                self.__post_init__(*_gather(args, kwargs, passed_names, passed_positions, passed_defaults, 0))

    return __init__


@keyed("parameters", "required", "index")
def _keywords_fit(parameters: Names, required: tuple[bool, ...], kwargs: Any, index: int, used: int) -> bool:
    """Whether the keywords name only parameters from this index on, and all the required ones of those."""
    if int_le(tuple_len(parameters), index):
        return int_eq(used, dict_len(kwargs))
    if name_get(kwargs, tuple_get(parameters, index)) is not UNBOUND:
        return _keywords_fit(parameters, required, kwargs, int_add(index, 1), int_add(used, 1))
    if tuple_get(required, index):
        return False
    return _keywords_fit(parameters, required, kwargs, int_add(index, 1), used)


@keyed("name", "position")
def _argument(args: Values, kwargs: Any, name: str, position: int) -> Any:
    if int_eq(position, NOT_A_PARAMETER):
        return _ABSENT
    if int_le(0, position) and int_lt(position, tuple_len(args)):
        return tuple_get(args, position)
    value = name_get(kwargs, name)
    return _ABSENT if value is UNBOUND else value


@keyed("names", "positions", "defaults", "factories", "frozen", "index")
def _store_fields(
    self: Any,
    args: Values,
    kwargs: Any,
    names: Names,
    positions: tuple[int, ...],
    defaults: Values,
    factories: Values,
    frozen: bool,
    index: int,
) -> None:
    if int_le(tuple_len(names), index):
        return
    name = tuple_get(names, index)
    value = _argument(args, kwargs, name, tuple_get(positions, index))
    if value is _ABSENT:
        factory = tuple_get(factories, index)
        value = tuple_get(defaults, index) if factory is None else factory()
    if frozen:
        object_set_attr(self, name, value)
    else:
        set_attr(self, name, value)
    _store_fields(self, args, kwargs, names, positions, defaults, factories, frozen, int_add(index, 1))


@keyed("names", "positions", "defaults", "index")
def _gather(
    args: Values, kwargs: Any, names: Names, positions: tuple[int, ...], defaults: Values, index: int
) -> Values:
    value = _argument(args, kwargs, tuple_get(names, index), tuple_get(positions, index))
    if value is _ABSENT:
        value = tuple_get(defaults, index)
    following = int_add(index, 1)
    if int_eq(following, tuple_len(names)):
        return (value,)
    return tuple_concat((value,), _gather(args, kwargs, names, positions, defaults, following))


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


@keyed("names", "index")
def field_values(self: Any, names: Names, index: int) -> Values:
    """The tuple of these attributes. Up to four make one tuple, which the optimiser can take apart again."""
    left = int_sub(tuple_len(names), index)
    if int_eq(left, 0):
        return ()
    first = get_attr(self, tuple_get(names, index))
    if int_eq(left, 1):
        return (first,)
    second = get_attr(self, tuple_get(names, int_add(index, 1)))
    if int_eq(left, 2):
        return first, second
    third = get_attr(self, tuple_get(names, int_add(index, 2)))
    if int_eq(left, 3):
        return first, second, third
    fourth = get_attr(self, tuple_get(names, int_add(index, 3)))
    if int_eq(left, 4):
        return first, second, third, fourth
    return tuple_concat((first, second, third, fourth), field_values(self, names, int_add(index, 4)))


# The instances whose `repr` is being made.
_in_progress: list[int] = []


def make_repr(names: Names) -> Any:
    def __repr__(self: Any) -> str:
        address = address_of(self)
        if address in _in_progress:
            return "..."
        _in_progress.append(address)
        try:
            return _describe(self, type_of(self).__qualname__ + "(", names, 0)
        finally:
            _in_progress.pop()

    return __repr__


@keyed("names", "index")
def _describe(self: Any, text: str, names: Names, index: int) -> str:
    if int_le(tuple_len(names), index):
        return text + ")"
    name = tuple_get(names, index)
    label = (", " if int_lt(0, index) else "") + name + "="
    return _describe(self, text + label + to_repr(get_attr(self, name)), names, int_add(index, 1))


def make_eq(names: Names) -> Any:
    def __eq__(self: Any, other: Any) -> Any:
        if self is other:
            return True
        if not has_type(other, type_of(self)):
            return NotImplemented
        return int_eq(tuple_len(names), 0) or _fields_equal(self, other, names, 0)

    return __eq__


@keyed("names", "index")
def _fields_equal(self: Any, other: Any, names: Names, index: int) -> Any:
    name = tuple_get(names, index)
    equal = get_attr(self, name) == get_attr(other, name)
    following = int_add(index, 1)
    if int_eq(following, tuple_len(names)):
        return equal
    return equal and _fields_equal(self, other, names, following)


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


def make_replace(copied: Names, needed: Names, fixed: Names) -> Any:
    """`copied` are the parameters that default to the instance's values, `needed` those with no value to copy."""

    def __replace__(self: Any, /, **changes: Any) -> Any:
        for name in fixed:
            if name in changes:
                type_error("field " + name + " is declared with init=False, it cannot be specified with replace()")
        for name in needed:
            if name not in changes:
                type_error("InitVar '" + name + "' must be specified with replace()")
        _copy_unchanged(self, changes, copied, 0)
        return type_of(self)(**changes)

    return __replace__


@keyed("names", "index")
def _copy_unchanged(self: Any, changes: Any, names: Names, index: int) -> None:
    if int_lt(index, tuple_len(names)):
        name = tuple_get(names, index)
        if name_get(changes, name) is UNBOUND:
            name_set(changes, name, get_attr(self, name))
        _copy_unchanged(self, changes, names, int_add(index, 1))
