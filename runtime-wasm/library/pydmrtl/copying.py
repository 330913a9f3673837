"""What `object` tells `copy` about an instance: how to make another, and the state to give it."""

from typing import Any

from .attributes import DICT_SLOT, existing_dict, instance_dict, needed_dict
from .calls import call_special
from .classes import is_builtin_class
from .errors import type_error_about, type_name
from .intrinsics import UNBOUND, is_instance, slot_get, slot_index, slot_set, type_of
from .markers import split


def default_state(instance: Any) -> Any:
    cls = type_of(instance)
    table = instance_dict(instance) if slot_index(cls, DICT_SLOT) >= 0 else None
    members = {}
    for name, index in cls._class_slots.items():
        if name[:1] == "/":
            value = slot_get(instance, index, name)
            if value is not UNBOUND:
                members[name[1:]] = value
    state = table if table else None
    return (state, members) if members else state


def recreate(cls: Any, /, *args: Any) -> Any:
    return cls.__new__(cls, *args)


def recreate_with_keywords(cls: Any, args: Any, kwargs: Any, /) -> Any:
    return cls.__new__(cls, *args, **kwargs)


def creation_arguments(instance: Any) -> Any:
    arguments = call_special(instance, "__getnewargs__")
    if arguments is not UNBOUND:
        return arguments
    cls = type_of(instance)
    layout = cls._class_layout
    if layout is object or layout is list or layout is dict:
        return ()
    is_value = layout is int or layout is float or layout is str or layout is bytes or layout is tuple
    if not is_value:
        type_error_about("cannot pickle '", type_name(instance), "' object")
    return (instance if is_builtin_class(cls) else instance._value,)


def default_reduction(instance: Any) -> tuple[Any, ...]:
    cls = type_of(instance)
    both = call_special(instance, "__getnewargs_ex__")
    make = recreate if both is UNBOUND else recreate_with_keywords
    arguments = (cls, *(creation_arguments(instance) if both is UNBOUND else both))
    items = iter(instance) if is_instance(instance, list) else None
    pairs = iter(instance.items()) if is_instance(instance, dict) else None
    return make, arguments, instance.__getstate__(), items, pairs


@split("value")
def for_its_class(function: Any, value: Any, first: Any, second: Any) -> Any:
    """`function(value, first, second)`, cloned for each class so that tests on the class are decided."""
    return function(value, first, second)


def copy_slots(source: Any, target: Any, convert: Any) -> Any:
    """Fills a new instance of the same class without asking for `__dict__`, which would slow the class down."""
    for name, index in type_of(source)._class_slots.items():
        value = UNBOUND if name == DICT_SLOT else slot_get(source, index, name)
        if value is not UNBOUND:
            slot_set(target, index, name, convert(value))
    table = existing_dict(source)
    if table is not UNBOUND:
        needed_dict(target).update({name: convert(value) for name, value in table.items()})
    return target
