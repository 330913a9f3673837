"""Getting, setting and deleting attributes: the descriptor protocol, and instances' own storage."""

from typing import Any, NoReturn

from .calls import call_found, call_special
from .descriptors import Getter
from .errors import attribute_error, type_error, type_error_about, type_name
from .functions import Detached, Function, Method, MethodDescriptor
from .intrinsics import (
    UNBOUND,
    dict_key_at,
    dict_used,
    dict_value_at,
    has_type,
    int_add,
    int_eq,
    int_le,
    int_lt,
    invoke,
    invoke_method,
    is_function,
    is_instance,
    name_get,
    name_set,
    object_new,
    observe_order,
    order_observed,
    slot_get,
    slot_index,
    slot_set,
    text_at,
    text_len,
    type_lookup,
    type_of,
)
from .markers import Small, builtin, inline, keyed, outline, split
from .modules import Module, module_names
from .strings import as_str

DICT_SLOT = ".dict"
DOT = 46
SLASH = 47

keeps_searched_object = False
"""The linker sets this if the program reads an attribute `obj`. Otherwise an error need not hold the instance."""


@inline
@split("found")
def descriptor_get(found: Any, instance: Any, cls: Any) -> Any:
    """`instance` is `UNBOUND` for a lookup on the class, since `None` has methods too."""
    if has_type(found, Function) or has_type(found, MethodDescriptor):
        return found if instance is UNBOUND else object_new(Method, found, instance)
    if has_type(found, Getter):
        return found if instance is UNBOUND else invoke(found._getter_read, instance)
    get = type_lookup(type_of(found), "__get__")
    if get is UNBOUND:
        return found
    return call_found(get, found, "__get__", None if instance is UNBOUND else instance, cls)


@inline
def is_data_descriptor(found: Any) -> bool:
    cls = type_of(found)
    return type_lookup(cls, "__set__") is not UNBOUND or type_lookup(cls, "__delete__") is not UNBOUND


@inline
@split("found")
def overrides_instance(found: Any) -> bool:
    if found is UNBOUND:
        return False
    return is_data_descriptor(found) and type_lookup(type_of(found), "__get__") is not UNBOUND


@inline
def existing_dict(instance: Any) -> Any:
    index = slot_index(type_of(instance), DICT_SLOT)
    return slot_get(instance, index, DICT_SLOT) if int_le(0, index) else UNBOUND


@inline
@keyed("name")
def own_attr(instance: Any, name: str) -> Any:
    index = slot_index(type_of(instance), name)
    if int_le(0, index):
        value = slot_get(instance, index, name)
        if value is not UNBOUND:
            return value
    table = existing_dict(instance)
    return UNBOUND if table is UNBOUND else name_get(table, name)


@inline
@split("instance")
@keyed("name")
def object_lookup(instance: Any, name: str) -> Any:
    """`object.__getattribute__`, with `UNBOUND` for a missing attribute."""
    cls = type_of(instance)
    found = type_lookup(cls, name)
    if not overrides_instance(found):
        value = own_attr(instance, name)
        if value is not UNBOUND:
            return value
    return UNBOUND if found is UNBOUND else descriptor_get(found, instance, cls)


@inline
def looks_up_plainly(cls: Any) -> bool:
    inherits = type_lookup(cls, "__getattribute__") is type_lookup(object, "__getattribute__")
    return inherits and type_lookup(cls, "__getattr__") is UNBOUND


@outline
def no_attribute(class_name: str, name: str) -> NoReturn:
    attribute_error(f"'{class_name}' object has no attribute '{name}'", name)


@inline
def lacks_attribute(instance: Any, class_name: str, name: str) -> NoReturn:
    global keeps_searched_object
    if keeps_searched_object:
        no_attribute_on(instance, name)
    no_attribute(class_name, name)


@outline
def no_attribute_on(instance: Any, name: str) -> NoReturn:
    raise AttributeError(f"'{type_name(instance)}' object has no attribute '{name}'", name=name, obj=instance)


@inline
@split("instance")
@keyed("name")
def get_attr(instance: Any, name: str) -> Any:
    cls = type_of(instance)
    if not looks_up_plainly(cls):
        return get_hooked(instance, name)
    value = object_lookup(instance, name)
    if value is UNBOUND:
        lacks_attribute(instance, cls._class_name, name)
    return value


@inline
@keyed("name")
def get_hooked(instance: Any, name: str) -> Any:
    cls = type_of(instance)
    hook = type_lookup(cls, "__getattribute__")
    fallback = type_lookup(cls, "__getattr__")
    if fallback is UNBOUND:
        return call_with_name(hook, instance, name)
    try:
        if hook is not type_lookup(object, "__getattribute__"):
            return call_with_name(hook, instance, name)
        value = object_lookup(instance, name)
        if value is not UNBOUND:
            return value
    except AttributeError:
        pass
    if has_type(fallback, Function):
        # A direct call lets inference see a constant name.
        value = invoke_method(fallback, instance, name)
        if value is not UNBOUND:
            return value
    return call_found(fallback, instance, "__getattr__", name)


@inline
@keyed("name")
def call_with_name(hook: Any, instance: Any, name: str) -> Any:
    """A built-in hook is called directly, so that inference sees a constant name."""
    if has_type(hook, MethodDescriptor):
        result = invoke_method(hook, instance, name)
        if result is not UNBOUND:
            return result
    return UNBOUND if hook is UNBOUND else call_found(hook, instance, "__getattribute__", name)


@split("instance")
@keyed("name")
def get_attr_or_unbound(instance: Any, name: str) -> Any:
    cls = type_of(instance)
    if looks_up_plainly(cls) and type_lookup(cls, name) is UNBOUND:
        return own_attr(instance, name)
    try:
        return get_attr(instance, name)
    except AttributeError:
        return UNBOUND


@inline
@split("instance")
@keyed("name")
def load_method(instance: Any, name: str) -> Any:
    """A function that wants the instance as its first argument, or else the attribute, never a bare function."""
    cls = type_of(instance)
    found = type_lookup(cls, name)
    if has_type(found, Function) or has_type(found, MethodDescriptor):
        inherits = type_lookup(cls, "__getattribute__") is type_lookup(object, "__getattribute__")
        if inherits and own_attr(instance, name) is UNBOUND:
            return found
    value = get_attr(instance, name)
    return object_new(Detached, value) if is_function(value) else value


@inline
@split("instance")
@keyed("name")
def set_attr(instance: Any, name: str, value: Any) -> None:
    hook = type_lookup(type_of(instance), "__setattr__")
    if hook is type_lookup(object, "__setattr__"):
        object_set_attr(instance, name, value)
    elif has_type(hook, MethodDescriptor):
        invoke_method(hook, instance, name, value)
    else:
        call_found(hook, instance, "__setattr__", name, value)


@inline
@split("instance")
@keyed("name")
def object_set_attr(instance: Any, name: str, value: Any) -> None:
    cls = type_of(instance)
    found = type_lookup(cls, name)
    if found is not UNBOUND and is_data_descriptor(found):
        descriptor_set(found, instance, value)
        return
    index = slot_index(cls, name)
    if int_le(0, index) and (not order_observed(instance) or keeps_order(instance, index, name)):
        slot_set(instance, index, name, value)
    elif int_le(0, slot_index(cls, DICT_SLOT)):
        name_set(needed_dict(instance), name, value)
    else:
        cannot_store(cls._class_name, name, found is not UNBOUND)


@split("found")
def descriptor_set(found: Any, instance: Any, value: Any) -> None:
    if call_special(found, "__set__", instance, value) is UNBOUND:
        attribute_error("__set__", "__set__")


def descriptor_delete(found: Any, instance: Any) -> None:
    if call_special(found, "__delete__", instance) is UNBOUND:
        attribute_error("__delete__", "__delete__")


@outline
def cannot_store(class_name: str, name: str, on_class: bool) -> NoReturn:
    if on_class:
        attribute_error(f"'{class_name}' object attribute '{name}' is read-only", name)
    attribute_error(f"'{class_name}' object has no attribute '{name}' and no __dict__ for setting new attributes", name)


@inline
def is_hidden(name: str) -> bool:
    """Whether a slot or a class's entry is the library's (`.name`), or a member of `__slots__` (`/name`)."""
    return int_lt(0, text_len(name)) and (int_eq(text_at(name, 0), DOT) or int_eq(text_at(name, 0), SLASH))


@keyed("name")
def keeps_order(instance: Any, index: Small, name: str) -> bool:
    """Attributes are ordered by slot, and then by the dict. Does writing this slot keep that true?"""
    if slot_get(instance, index, name) is not UNBOUND:
        return True
    if existing_dict(instance) is not UNBOUND:
        return False
    slots = type_of(instance)._class_slots
    entry = dict_used(slots)
    while True:
        entry = int_add(entry, -1)
        later = dict_value_at(slots, entry)
        if int_le(later, index):
            return True
        other = dict_key_at(slots, entry)
        if other is not UNBOUND and slot_get(instance, later, other) is not UNBOUND and not is_hidden(other):
            return False


def needed_dict(instance: Any) -> Any:
    table = existing_dict(instance)
    if table is UNBOUND:
        table = {}
        slot_set(instance, slot_index(type_of(instance), DICT_SLOT), DICT_SLOT, table)
    return table


@split("instance")
def instance_dict(instance: Any) -> Any:
    """`__dict__`. The slots move into it, and it holds all attributes from then on."""
    observe_order(instance)
    cls = type_of(instance)
    moved: dict[str, Any] = {}
    for name, index in cls._class_slots.items():
        if not is_hidden(name):
            value = slot_get(instance, index, name)
            if value is not UNBOUND:
                name_set(moved, name, value)
                slot_set(instance, index, name, UNBOUND)
    if moved:
        for name, value in needed_dict(instance).items():
            moved.setdefault(name, value)
        slot_set(instance, slot_index(cls, DICT_SLOT), DICT_SLOT, moved)
    return needed_dict(instance)


@split("instance")
@keyed("name")
def del_attr(instance: Any, name: str) -> None:
    hook = type_lookup(type_of(instance), "__delattr__")
    if has_type(hook, MethodDescriptor):
        invoke_method(hook, instance, name)
    else:
        call_found(hook, instance, "__delattr__", name)


@keyed("name")
def object_del_attr(instance: Any, name: str) -> None:
    cls = type_of(instance)
    found = type_lookup(cls, name)
    if found is not UNBOUND and is_data_descriptor(found):
        return descriptor_delete(found, instance)
    if own_attr(instance, name) is UNBOUND:
        if int_lt(slot_index(cls, DICT_SLOT), 0):
            cannot_store(cls._class_name, name, found is not UNBOUND)
        no_attribute(cls._class_name, name)
    index = slot_index(cls, name)
    if int_le(0, index):
        slot_set(instance, index, name, UNBOUND)
    table = existing_dict(instance)
    if table is not UNBOUND:
        name_set(table, name, UNBOUND)


@inline
@keyed("name")
def attribute_name(name: Any) -> str:
    if not is_instance(name, str):
        type_error_about("attribute name must be string, not '", type_name(name), "'")
    return name if has_type(name, str) else as_str(name)


@inline
@keyed("name")
def is_reserved(instance: Any, name: str) -> bool:
    """Whether a name that the program computed is that of one of the library's own entries or slots."""
    if not is_hidden(name):
        return False
    return type_lookup(type_of(instance), name) is not UNBOUND or int_le(0, slot_index(type_of(instance), name))


@builtin("getattr")
@inline
@keyed("name")
def builtin_getattr(instance: Any, name: Any, default: Any = UNBOUND, /) -> Any:
    if is_reserved(instance, attribute_name(name)):
        if default is UNBOUND:
            no_attribute(type_name(instance), name)
        return default
    if default is UNBOUND:
        return get_attr(instance, attribute_name(name))
    value = get_attr_or_unbound(instance, attribute_name(name))
    return default if value is UNBOUND else value


@builtin("hasattr")
@keyed("name")
def builtin_hasattr(instance: Any, name: Any, /) -> bool:
    exact = attribute_name(name)
    return not is_reserved(instance, exact) and get_attr_or_unbound(instance, exact) is not UNBOUND


@builtin("setattr")
@inline
@keyed("name")
def builtin_setattr(instance: Any, name: Any, value: Any, /) -> None:
    if is_reserved(instance, attribute_name(name)):
        raise NotImplementedError(f"an attribute named '{name}' is not supported")
    set_attr(instance, attribute_name(name), value)


@builtin("delattr")
@keyed("name")
def builtin_delattr(instance: Any, name: Any, /) -> None:
    if is_reserved(instance, attribute_name(name)):
        no_attribute(type_name(instance), name)
    del_attr(instance, attribute_name(name))


@builtin("vars")
def builtin_vars(instance: Any = UNBOUND, /) -> Any:
    if instance is UNBOUND:
        raise NotImplementedError("vars() without an argument reads a frame's locals, which is not supported")
    table = get_attr_or_unbound(instance, "__dict__")
    if table is UNBOUND:
        type_error("vars() argument must have __dict__ attribute")
    return table


def class_names(cls: Any) -> set[str]:
    return {name for base in cls._class_mro for name in base._class_dict if not is_hidden(name)}


def default_dir(instance: Any) -> list[str]:
    if is_instance(instance, Module):
        return module_names(instance)
    if is_instance(instance, type):
        return list(class_names(instance))
    names = class_names(type_of(instance))
    if int_le(0, slot_index(type_of(instance), DICT_SLOT)):
        names.update(instance_dict(instance))
    return list(names)


@builtin("dir")
def builtin_dir(instance: Any = UNBOUND, /) -> list[Any]:
    if instance is UNBOUND:
        raise NotImplementedError("dir() without an argument reads a frame's locals, which is not supported")
    return sorted(call_special(instance, "__dir__"))
