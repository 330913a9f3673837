"""Walks over the fields of a dataclass or named tuple, which inference unrolls so that each keeps its own type.

They are in the core because only a direct call keeps a `@keyed` argument constant.
"""

from typing import Any

from .attributes import get_attr, get_attr_or_unbound, object_set_attr, set_attr
from .errors import type_error
from .intrinsics import (
    UNBOUND,
    dict_len,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_sub,
    is_constant,
    name_get,
    name_set,
    tuple_get,
    tuple_len,
)
from .markers import Small, inline, keyed
from .primitives.containers import tuple_concat
from .strings import to_repr

NOT_A_PARAMETER = -2
"""In place of a field's position among the arguments."""


@inline
@keyed("index")
def next_field(names: tuple[str, ...], index: Small) -> Small:
    """`index + 1`, which inference knows only if it knows where unrolling will end."""
    count = tuple_len(names)
    return int_add(index, 1) if is_constant(count) else int_sub(int_add(count, int_add(index, 1)), count)


@keyed("index")
def keywords_fit(parameters: tuple[str, ...], required: tuple[bool, ...], kwargs: Any, index: Small, used: int) -> bool:
    """Whether the keywords name only parameters from this index on, and all the required ones of those."""
    if int_le(tuple_len(parameters), index):
        return int_eq(used, dict_len(kwargs))
    if name_get(kwargs, tuple_get(parameters, index)) is not UNBOUND:
        return keywords_fit(parameters, required, kwargs, next_field(parameters, index), int_add(used, 1))
    if tuple_get(required, index):
        return False
    return keywords_fit(parameters, required, kwargs, next_field(parameters, index), used)


@keyed("name", "position")
def field_argument(args: tuple[Any, ...], kwargs: Any, name: str, position: int) -> Any:
    if int_eq(position, NOT_A_PARAMETER):
        return UNBOUND
    if int_le(0, position) and int_lt(position, tuple_len(args)):
        return tuple_get(args, position)
    return name_get(kwargs, name)


@keyed("index")
def store_fields(
    record: Any,
    args: tuple[Any, ...],
    kwargs: Any,
    names: tuple[str, ...],
    positions: tuple[int, ...],
    defaults: tuple[Any, ...],
    factories: tuple[Any, ...],
    frozen: bool,
    index: Small,
) -> None:
    if int_le(tuple_len(names), index):
        return
    name = tuple_get(names, index)
    value = field_argument(args, kwargs, name, tuple_get(positions, index))
    if value is UNBOUND:
        factory = tuple_get(factories, index)
        value = tuple_get(defaults, index) if factory is None else factory()
    if frozen:
        object_set_attr(record, name, value)
    else:
        set_attr(record, name, value)
    store_fields(record, args, kwargs, names, positions, defaults, factories, frozen, next_field(names, index))


@keyed("index")
def gather_passed(
    args: tuple[Any, ...],
    kwargs: Any,
    names: tuple[str, ...],
    positions: tuple[int, ...],
    defaults: tuple[Any, ...],
    index: Small,
) -> tuple[Any, ...]:
    value = field_argument(args, kwargs, tuple_get(names, index), tuple_get(positions, index))
    if value is UNBOUND:
        value = tuple_get(defaults, index)
    following = next_field(names, index)
    if int_eq(following, tuple_len(names)):
        return (value,)
    return tuple_concat((value,), gather_passed(args, kwargs, names, positions, defaults, following))


@keyed("index")
def field_values(record: Any, names: tuple[str, ...], index: Small) -> tuple[Any, ...]:
    """The tuple of these attributes. Up to four make one tuple, which the optimiser can take apart again."""
    left = int_sub(tuple_len(names), index)
    if int_eq(left, 0):
        return ()
    first = get_attr(record, tuple_get(names, index))
    if int_eq(left, 1):
        return (first,)
    second = get_attr(record, tuple_get(names, int_add(index, 1)))
    if int_eq(left, 2):
        return first, second
    third = get_attr(record, tuple_get(names, int_add(index, 2)))
    if int_eq(left, 3):
        return first, second, third
    fourth = get_attr(record, tuple_get(names, int_add(index, 3)))
    if int_eq(left, 4):
        return first, second, third, fourth
    return tuple_concat(
        (first, second, third, fourth), field_values(record, names, next_field(names, int_add(index, 3)))
    )


@keyed("index")
def describe_fields(record: Any, text: str, names: tuple[str, ...], index: Small) -> str:
    if int_le(tuple_len(names), index):
        return text + ")"
    name = tuple_get(names, index)
    label = (", " if int_lt(0, index) else "") + name + "="
    return describe_fields(record, text + label + to_repr(get_attr(record, name)), names, next_field(names, index))


@keyed("index")
def fields_equal(record: Any, other: Any, names: tuple[str, ...], index: Small) -> Any:
    name = tuple_get(names, index)
    equal = get_attr(record, name) == get_attr(other, name)
    following = next_field(names, index)
    if int_eq(following, tuple_len(names)):
        return equal
    return equal and fields_equal(record, other, names, following)


@keyed("index")
def copy_unchanged(record: Any, changes: Any, names: tuple[str, ...], index: Small) -> None:
    if int_lt(index, tuple_len(names)):
        name = tuple_get(names, index)
        if name_get(changes, name) is UNBOUND:
            name_set(changes, name, get_attr(record, name))
        copy_unchanged(record, changes, names, next_field(names, index))


@keyed("index")
def fills_fields(fields: tuple[str, ...], defaults: Any, kwargs: Any, index: Small, given: int, used: int) -> bool:
    """Whether each field from this index on gets one value, and no keyword is left over."""
    if int_eq(index, tuple_len(fields)):
        return int_eq(used, dict_len(kwargs))
    if int_le(given, index):
        if name_get(kwargs, tuple_get(fields, index)) is not UNBOUND:
            return fills_fields(fields, defaults, kwargs, next_field(fields, index), given, int_add(used, 1))
        if int_lt(int_add(index, tuple_len(defaults)), tuple_len(fields)):
            return False
    return fills_fields(fields, defaults, kwargs, next_field(fields, index), given, used)


@keyed("index")
def gather_fields(fields: tuple[str, ...], defaults: Any, args: Any, kwargs: Any, index: Small) -> tuple[Any, ...]:
    """Inference unrolls this, so that each field keeps a type of its own."""
    if int_eq(index, tuple_len(fields)):
        return ()
    value = tuple_get(args, index) if int_lt(index, tuple_len(args)) else name_get(kwargs, tuple_get(fields, index))
    if value is UNBOUND:
        position = int_sub(int_add(index, tuple_len(defaults)), tuple_len(fields))
        if int_lt(position, 0):
            type_error("a field has no value")
        value = tuple_get(defaults, position)
    return tuple_concat((value,), gather_fields(fields, defaults, args, kwargs, next_field(fields, index)))


@keyed("index")
def copy_attributes(wrapper: Any, wrapped: Any, names: tuple[str, ...], index: Small) -> None:
    # A store under a computed name would make every attribute of the wrapper unknown.
    if int_lt(index, tuple_len(names)):
        value = get_attr_or_unbound(wrapped, tuple_get(names, index))
        if value is not UNBOUND:
            set_attr(wrapper, tuple_get(names, index), value)
        copy_attributes(wrapper, wrapped, names, next_field(names, index))
