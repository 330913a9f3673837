"""Calling any object."""

from typing import Any, NoReturn

from .attributes import descriptor_get, get_attr_or_unbound
from .binding import binding_error, keyword_names
from .classes import allocate, no_arguments
from .descriptors import StaticMethod
from .dicts import as_dict, dict_lookup, dict_store, iterates_as_dict
from .errors import type_error, type_error_about, type_name
from .finalizers import watch_for_finalizer
from .functions import Detached, Function, Method, MethodDescriptor, describe_callable
from .intrinsics import (
    UNBOUND,
    dict_len,
    has_type,
    int_eq,
    int_lt,
    invoke,
    invoke_method,
    invoke_unpacked,
    is_function,
    is_instance,
    keywords,
    positional,
    tuple_len,
    type_lookup,
    type_of,
)
from .markers import builtin, fresh, inline, keyed, outline, split, variadic
from .primitives.containers import dict_fill, tuple_concat
from .strings import as_str


@variadic
@inline
@fresh
@split("callee")
def call(callee: Any, *args: Any) -> Any:
    if is_function(callee):
        result = invoke(callee, *args)
        if result is UNBOUND:
            binding_error(callee, tuple_len(positional(*args)), keyword_names(keywords(*args)))
        return result
    if has_type(callee, Method):
        return call_bound(callee._method_function, callee._method_receiver, *args)
    found = type_lookup(type_of(callee), "__call__")
    if found is type_lookup(type, "__call__"):
        if is_instance(callee, type):
            return construct(callee, *args)
    elif found is not UNBOUND:
        return call_found(found, callee, "__call__", *args)
    not_callable(type_name(callee))


@outline
def not_callable(name: str) -> NoReturn:
    type_error_about("'", name, "' object is not callable")


@variadic
@inline
@fresh
def call_bound(callee: Any, first: Any, *args: Any) -> Any:
    if is_function(callee):
        result = invoke(callee, first, *args)
        if result is UNBOUND:
            binding_error(callee, tuple_len(positional(*args)) + 1, keyword_names(keywords(*args)))
        return result
    return call_unpacked(callee, tuple_concat((first,), positional(*args)), keywords(*args))


@variadic
@inline
@keyed("name")
def call_found(found: Any, instance: Any, name: str, *args: Any) -> Any:
    """Calls what `type_lookup` found on the instance's class. `name` keeps inference from mixing methods."""
    if has_type(found, Function) or has_type(found, MethodDescriptor):
        result = invoke_method(found, instance, *args)
        if result is UNBOUND:
            binding_error(found, tuple_len(positional(*args)) + 1, keyword_names(keywords(*args)))
        return result
    return call(descriptor_get(found, instance, type_of(instance)), *args)


@variadic
@inline
@split("instance")
@keyed("name")
def call_special(instance: Any, name: str, *args: Any) -> Any:
    found = type_lookup(type_of(instance), name)
    if found is UNBOUND:
        return UNBOUND
    return call_found(found, instance, name, *args)


@inline
@split("instance")
@keyed("name")
def has_special(instance: Any, name: str) -> bool:
    return type_lookup(type_of(instance), name) is not UNBOUND


@variadic
@inline
@fresh
@split("instance")
def call_method(instance: Any, method: Any, *args: Any) -> Any:
    """Calls what `load_method` gave."""
    if is_function(method):
        result = invoke_method(method, instance, *args)
        if result is UNBOUND:
            binding_error(method, tuple_len(positional(*args)) + 1, keyword_names(keywords(*args)))
        return result
    if has_type(method, Detached):
        return call(method._detached, *args)
    return call(method, *args)


@inline
def constructor_of(found: Any, cls: Any) -> Any:
    if is_function(found):
        return found
    if has_type(found, StaticMethod):
        return found._wrapped
    return descriptor_get(found, UNBOUND, cls)


@inline
def check_initializer(result: Any) -> None:
    if result is not None:
        type_error_about("__init__() should return None, not '", type_name(result), "'")


@inline
@keyed("own", "other")
def leaves_keywords(cls: Any, own: str, other: str) -> bool:
    """Whether a built-in `__new__` or `__init__` ignores keywords, since a subclass has replaced only the other."""
    if type_lookup(cls, ".leaves_keywords") is not own:
        return False
    base = cls._class_layout
    return type_lookup(cls, own) is type_lookup(base, own) and type_lookup(cls, other) is not type_lookup(base, other)


@variadic
@inline
@fresh
def construct(cls: Any, *args: Any) -> Any:
    if keywords(*args) is not None and (
        leaves_keywords(cls, "__new__", "__init__") or leaves_keywords(cls, "__init__", "__new__")
    ):
        return construct_unpacked(cls, positional(*args), keywords(*args))
    new = type_lookup(cls, "__new__")
    if new is type_lookup(object, "__new__"):
        instance = allocate(cls)
        if type_lookup(cls, "__init__") is type_lookup(object, "__init__"):
            if int_lt(0, tuple_len(positional(*args))) or keywords(*args) is not None:
                no_arguments(cls._class_name)
            return instance
    else:
        instance = call_bound(constructor_of(new, cls), cls, *args)
        if (cls is type and int_eq(tuple_len(positional(*args)), 1)) or not is_instance(instance, cls):
            return instance
        watch_for_finalizer(instance, cls)
    init = type_lookup(type_of(instance), "__init__")
    if init is not type_lookup(object, "__init__"):
        check_initializer(call_found(init, instance, "__init__", *args))
    return instance


@fresh
def construct_unpacked(cls: Any, args: tuple[Any, ...], kwargs: Any) -> Any:
    new = type_lookup(cls, "__new__")
    if new is type_lookup(object, "__new__"):
        instance = allocate(cls)
        if type_lookup(cls, "__init__") is type_lookup(object, "__init__"):
            if int_lt(0, tuple_len(args)) or (kwargs is not None and int_lt(0, dict_len(kwargs))):
                no_arguments(cls._class_name)
            return instance
    else:
        for_new = None if leaves_keywords(cls, "__new__", "__init__") else kwargs
        instance = call_unpacked(constructor_of(new, cls), tuple_concat((cls,), args), for_new)
        if (cls is type and int_eq(tuple_len(args), 1)) or not is_instance(instance, cls):
            return instance
        watch_for_finalizer(instance, cls)
    init = type_lookup(type_of(instance), "__init__")
    if leaves_keywords(type_of(instance), "__init__", "__new__"):
        kwargs = None
    if init is not type_lookup(object, "__init__"):
        check_initializer(call_unpacked(descriptor_get(init, instance, type_of(instance)), args, kwargs))
    return instance


@fresh
@split("callee")
def call_unpacked(callee: Any, args: tuple[Any, ...], kwargs: Any) -> Any:
    if is_function(callee):
        result = invoke_unpacked(callee, args, kwargs)
        if result is UNBOUND:
            binding_error(callee, tuple_len(args), keyword_names(kwargs))
        return result
    if has_type(callee, Method):
        return call_unpacked(callee._method_function, tuple_concat((callee._method_receiver,), args), kwargs)
    found = type_lookup(type_of(callee), "__call__")
    if found is type_lookup(type, "__call__"):
        if is_instance(callee, type):
            return construct_unpacked(callee, args, kwargs)
    elif found is not UNBOUND:
        return call_unpacked(descriptor_get(found, callee, type_of(callee)), args, kwargs)
    not_callable(type_name(callee))


@inline
def spread_keywords(mapping: Any, callee: Any) -> Any:
    """The keywords of `callee(**mapping)`. A wrapper mostly has none to pass on."""
    if has_type(mapping, dict) and int_eq(dict_len(mapping), 0):
        return None
    kwargs: dict[Any, Any] = {}
    merge_keywords(kwargs, mapping, callee)
    return kwargs


def merge_keywords(kwargs: dict[Any, Any], mapping: Any, callee: Any) -> None:
    if has_type(mapping, dict):
        if int_lt(dict_len(kwargs), 1):
            for key in mapping:
                if not is_instance(key, str):
                    type_error("keywords must be strings")
            dict_fill(kwargs, mapping)
            return
    elif is_instance(mapping, dict) and iterates_as_dict(mapping):
        mapping = as_dict(mapping)
    elif get_attr_or_unbound(mapping, "keys") is UNBOUND:
        type_error(f"{describe_callable(callee)} argument after ** must be a mapping, not {type_name(mapping)}")
    for key in mapping.keys():
        if not is_instance(key, str):
            type_error("keywords must be strings")
        if dict_lookup(kwargs, key) is not UNBOUND:
            type_error(f"{describe_callable(callee)} got multiple values for keyword argument '{key}'")
        dict_store(kwargs, as_str(key), mapping[key])


@builtin("callable")
def builtin_callable(value: Any, /) -> bool:
    return has_special(value, "__call__")
