"""Comparison, truth, hashing, length and subscripts."""

from typing import Any, NoReturn

from .attributes import get_attr_or_unbound
from .binary import try_method
from .calls import call_found, call_special, has_special
from .classes import is_builtin_class
from .errors import type_error, type_error_about, type_name, value_error
from .functions import MethodDescriptor
from .generics import generic_alias
from .intrinsics import (
    UNBOUND,
    float_eq,
    float_le,
    float_lt,
    has_type,
    int_eq,
    int_le,
    int_lt,
    invoke_method,
    is_instance,
    is_small,
    is_subtype,
    text_at,
    text_len,
    type_lookup,
    type_of,
)
from .ints import as_int, index_sized, int_hash, to_index
from .markers import Small, builtin, inline, keyed, outline, split
from .primitives.text import str_equal, str_hash


@inline
@split("value")
@keyed("value")
def object_as_bool(value: Any) -> Any:
    if has_type(value, bool):
        return value
    if value is None:
        return False
    if has_type(value, int):
        return not int_eq(value, 0)
    if has_type(value, str):
        return int_lt(0, text_len(value))
    result = call_special(value, "__bool__")
    if has_type(result, bool):
        return result
    if result is not UNBOUND:
        type_error_about("__bool__ should return bool, returned ", type_name(result), "")
    if type_lookup(type_of(value), "__len__") is UNBOUND:
        return True
    return int_lt(0, length_of(value))


@inline
@split("value")
def length_of(value: Any) -> Small:
    found = type_lookup(type_of(value), "__len__")
    if found is UNBOUND:
        type_error_about("object of type '", type_name(value), "' has no len()")
    if has_type(found, MethodDescriptor):
        length: Small = call_found(found, value, "__len__")
        return length
    length = to_index(call_found(found, value, "__len__"))
    if int_lt(length, 0):
        value_error("__len__() should return >= 0")
    return index_sized(length)


@builtin("len")
@inline
def builtin_len(value: Any, /) -> int:
    return length_of(value)


@inline
@split("value")
def hash_of(value: Any) -> int:
    if has_type(value, str):
        return str_hash(value)
    if has_type(value, int):
        return int_hash(value)
    found = type_lookup(type_of(value), "__hash__")
    if found is None:
        type_error_about("unhashable type: '", type_name(value), "'")
    result = call_found(found, value, "__hash__")
    if has_type(found, MethodDescriptor) and has_type(result, int):
        return result
    if not is_instance(result, int):
        type_error("__hash__ method should return an integer")
    exact = as_int(result)
    if is_small(exact):
        return -2 if int_eq(exact, -1) else exact
    return exact if int_le(-0x8000000000000000, exact) and int_lt(exact, 0x8000000000000000) else int_hash(exact)


@builtin("hash")
def builtin_hash(value: Any, /) -> int:
    return hash_of(value)


@inline
@keyed("left", "right")
def same_text(left: str, right: str) -> bool:
    """Most comparisons end at the lengths, or are of single characters, and those need no call."""
    length = text_len(right)
    if not int_eq(text_len(left), length):
        return False
    return int_eq(text_at(left, 0), text_at(right, 0)) if int_eq(length, 1) else str_equal(left, right)


@inline
@keyed("name", "reflected")
def try_compare(left: Any, right: Any, name: str, reflected: str) -> Any:
    left_class, right_class = type_of(left), type_of(right)
    other = type_lookup(right_class, reflected)
    if left_class is not right_class and is_subtype(right_class, left_class):
        result = try_method(other, right, reflected, left)
        if result is not NotImplemented:
            return result
        other = UNBOUND
    result = try_method(type_lookup(left_class, name), left, name, right)
    if result is not NotImplemented:
        return result
    return try_method(other, right, reflected, left)


@inline
@keyed("name", "reflected", "symbol")
def compare_order(left: Any, right: Any, name: str, reflected: str, symbol: str) -> Any:
    result = try_compare(left, right, name, reflected)
    if result is NotImplemented:
        unordered(symbol, type_name(left), type_name(right))
    return result


@outline
def unordered(symbol: str, left: str, right: str) -> NoReturn:
    type_error(f"'{symbol}' not supported between instances of '{left}' and '{right}'")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_compare_eq(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_eq(left, right)
    if has_type(left, str) and has_type(right, str):
        return same_text(left, right)
    if has_type(left, float) and has_type(right, float):
        return float_eq(left, right)
    result = try_compare(left, right, "__eq__", "__eq__")
    return left is right if result is NotImplemented else result


@inline
@split("left", "right")
@keyed("left", "right")
def apply_compare_ne(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return not int_eq(left, right)
    if has_type(left, str) and has_type(right, str):
        return not same_text(left, right)
    if has_type(left, float) and has_type(right, float):
        return not float_eq(left, right)
    result = try_compare(left, right, "__ne__", "__ne__")
    return left is not right if result is NotImplemented else result


@inline
@split("left", "right")
@keyed("left", "right")
def apply_compare_lt(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_lt(left, right)
    if has_type(left, float) and has_type(right, float):
        return float_lt(left, right)
    return compare_order(left, right, "__lt__", "__gt__", "<")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_compare_le(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_le(left, right)
    if has_type(left, float) and has_type(right, float):
        return float_le(left, right)
    return compare_order(left, right, "__le__", "__ge__", "<=")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_compare_gt(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_lt(right, left)
    if has_type(left, float) and has_type(right, float):
        return float_lt(right, left)
    return compare_order(left, right, "__gt__", "__lt__", ">")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_compare_ge(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_le(right, left)
    if has_type(left, float) and has_type(right, float):
        return float_le(right, left)
    return compare_order(left, right, "__ge__", "__le__", ">=")


@inline
@split("left", "right")
def same_or_equal(left: Any, right: Any) -> bool:
    if has_type(left, int) and has_type(right, int):
        return int_eq(left, right)
    if has_type(left, str) and has_type(right, str):
        return same_text(left, right)
    return True if left is right or left == right else False


@inline
def less_than(left: Any, right: Any) -> bool:
    return True if left < right else False


@inline
@split("container")
def apply_compare_in(item: Any, container: Any) -> bool:
    found = type_lookup(type_of(container), "__contains__")
    if found is not UNBOUND and found is not None:
        return True if call_found(found, container, "__contains__", item) else False
    if found is None or not (has_special(container, "__iter__") or has_special(container, "__getitem__")):
        type_error_about("argument of type '", type_name(container), "' is not a container or iterable")
    for candidate in container:
        if same_or_equal(candidate, item):
            return True
    return False


@inline
@split("container")
@keyed("key")
def get_item(container: Any, key: Any) -> Any:
    found = type_lookup(type_of(container), "__getitem__")
    if has_type(found, MethodDescriptor):
        # Called directly, so that a constant index into a tuple stays one.
        result = invoke_method(found, container, key)
        if result is UNBOUND:
            type_error("__getitem__ takes exactly one argument")
        return result
    if found is not UNBOUND:
        return call_found(found, container, "__getitem__", key)
    if not is_instance(container, type):
        type_error_about("'", type_name(container), "' object is not subscriptable")
    if container is type:
        return generic_alias(type, key)
    method = get_attr_or_unbound(container, "__class_getitem__")
    if method is UNBOUND or method is None:
        type_error_about("type '", container._class_name, "' is not subscriptable")
    return method(key)


@inline
@split("container")
def set_item(container: Any, key: Any, value: Any) -> None:
    if call_special(container, "__setitem__", key, value) is UNBOUND:
        if has_special(container, "__delitem__"):
            raise AttributeError("__setitem__")
        type_error_about("'", type_name(container), "' object does not support item assignment")


@inline
@split("container")
def del_item(container: Any, key: Any) -> None:
    if call_special(container, "__delitem__", key) is UNBOUND:
        if has_special(container, "__setitem__"):
            raise AttributeError("__delitem__")
        # CPython words this differently for a class that has room for a sequence's methods.
        may_be_sequence = not is_builtin_class(type_of(container)) or has_special(container, "__len__")
        verb = "doesn't" if may_be_sequence and is_instance(key, int) else "does not"
        type_error_about("'", type_name(container), f"' object {verb} support item deletion")
