"""`isinstance` and `issubclass`."""

from typing import Any

from .attributes import (
    get_attr_or_unbound,
)
from .calls import call_found, call_special
from .errors import type_error
from .generics import Union
from .intrinsics import (
    UNBOUND,
    has_type,
    int_add,
    int_eq,
    is_constant,
    is_instance,
    is_subtype,
    tuple_get,
    tuple_len,
    type_lookup,
    type_of,
)
from .markers import Small, builtin, inline, keyed, split

classes_may_lie = False
"""The linker sets this if one of the program's classes defines `__class__`."""


def let_classes_lie() -> None:
    global classes_may_lie
    classes_may_lie = True


@inline
def is_or_claims_instance(value: Any, cls: Any) -> bool:
    global classes_may_lie
    if classes_may_lie and not is_instance(value, cls):
        claimed = get_attr_or_unbound(value, "__class__")
        return claimed is not UNBOUND and is_instance(claimed, type) and is_subtype(claimed, cls)
    return is_instance(value, cls)


@builtin("isinstance")
@inline
def builtin_isinstance(value: Any, classes: Any, /) -> bool:
    if has_type(classes, type):
        return is_or_claims_instance(value, classes)
    if has_type(classes, tuple):
        if is_constant(tuple_len(classes)):
            return instance_of_any(value, classes, 0)
        for cls in classes:
            if builtin_isinstance(value, cls):
                return True
        return False
    if is_instance(classes, tuple):
        return builtin_isinstance(value, classes._value)
    if has_type(classes, Union):
        return builtin_isinstance(value, classes._union_members)
    if type_of(value) is classes:
        return True
    check = type_lookup(type_of(classes), "__instancecheck__")
    if check is UNBOUND:
        type_error("isinstance() arg 2 must be a type, a tuple of types, or a union")
    return True if call_found(check, classes, "__instancecheck__", value) else False


@inline
@keyed("index")
def instance_of_any(value: Any, classes: tuple[Any, ...], index: Small) -> bool:
    if int_eq(index, tuple_len(classes)):
        return False
    if builtin_isinstance(value, tuple_get(classes, index)):
        return True
    return instance_of_any(value, classes, int_add(index, 1))


@builtin("issubclass")
@split("classes")
def builtin_issubclass(cls: Any, classes: Any, /) -> bool:
    if has_type(classes, tuple):
        for base in classes:
            if builtin_issubclass(cls, base):
                return True
        return False
    if has_type(classes, Union):
        return builtin_issubclass(cls, classes._union_members)
    result = call_special(classes, "__subclasscheck__", cls)
    if result is UNBOUND:
        type_error("issubclass() arg 2 must be a class, a tuple of classes, or a union")
    return True if result else False
