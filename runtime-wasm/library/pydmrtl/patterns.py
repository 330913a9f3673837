"""What `match` statements compile to."""

from typing import Any

from .attributes import get_attr_or_unbound
from .dicts import dict_lookup
from .errors import type_error, type_name, value_error
from .intrinsics import UNBOUND, has_type, is_instance, is_subtype, type_lookup, type_of
from .markers import Small, inline, keyed, split


@inline
@split("subject")
def match_sequence(subject: Any) -> bool:
    if is_instance(subject, list) or is_instance(subject, tuple) or has_type(subject, range):
        return True
    return not is_instance(subject, dict) and type_lookup(type_of(subject), "__match_sequence__") is True


@inline
@split("subject")
def match_mapping(subject: Any) -> bool:
    return is_instance(subject, dict) or type_lookup(type_of(subject), "__match_mapping__") is True


class Absent:
    """The default that a pattern gives to `get`."""


@split("mapping")
def match_key(mapping: Any, key: Any) -> Any:
    if has_type(mapping, dict):
        return dict_lookup(mapping, key)
    value = mapping.get(key, Absent)
    return UNBOUND if value is Absent else value


def match_distinct(keys: tuple[Any, ...], index: Small) -> None:
    """Checks a key against the earlier ones, in a pattern whose keys are not all literals."""
    for earlier in range(index):
        if keys[earlier] == keys[index]:
            value_error(f"mapping pattern checks duplicate key ({keys[index]!r})")


def match_rest(mapping: Any, keys: tuple[Any, ...]) -> dict[Any, Any]:
    return {key: mapping[key] for key in mapping.keys() if key not in keys}


@inline
def match_class(subject: Any, cls: Any) -> bool:
    if not is_instance(cls, type):
        type_error("called match pattern must be a class")
    return isinstance(subject, cls)


@inline
def matches_itself(cls: Any) -> bool:
    if is_subtype(cls, int) or is_subtype(cls, float) or is_subtype(cls, str) or is_subtype(cls, bytes):
        return True
    if is_subtype(cls, list) or is_subtype(cls, tuple) or is_subtype(cls, dict):
        return True
    return is_subtype(cls, set) or is_subtype(cls, frozenset) or type_lookup(cls, ".is_bytearray") is not UNBOUND


@inline
@keyed("index", "count")
def match_positional(subject: Any, cls: Any, index: Small, count: Small) -> Any:
    names = type_lookup(cls, "__match_args__")
    if names is UNBOUND:
        allowed = 1 if matches_itself(cls) else 0
    elif has_type(names, tuple):
        allowed = len(names)
    else:
        type_error(f"{cls._class_name}.__match_args__ must be a tuple (got {type_name(names)})")
    if count > allowed:
        plural = "" if allowed == 1 else "s"
        type_error(f"{cls._class_name}() accepts {allowed} positional sub-pattern{plural} ({count} given)")
    if names is UNBOUND:
        return subject
    name = names[index]
    if not has_type(name, str):
        type_error(f"__match_args__ elements must be strings (got {type_name(name)})")
    return get_attr_or_unbound(subject, name)


@inline
@keyed("name", "index")
def match_unclaimed(cls: Any, name: str, index: Small) -> None:
    """Checks that a class pattern's positional part does not stand for an attribute that it also names."""
    names = type_lookup(cls, "__match_args__")
    if names is not UNBOUND and names[index] == name:
        type_error(f"{cls._class_name}() got multiple sub-patterns for attribute '{name}'")


@inline
@keyed("name")
def match_attribute(subject: Any, name: str) -> Any:
    return get_attr_or_unbound(subject, name)
