"""`dict`."""

from typing import Any, NoReturn

from .calls import call_special
from .dict_views import (
    DictItems,
    DictKeyIterator,
    DictKeys,
    DictReverseKeyIterator,
    DictValues,
    walk_dict,
    walk_dict_backward,
)
from .errors import key_error, runtime_error, type_error, type_name, unwrap, value_error
from .generics import generic_alias
from .intrinsics import (
    UNBOUND,
    dict_key_at,
    dict_len,
    dict_set_at,
    dict_used,
    dict_value_at,
    has_type,
    in_bounds,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_sub,
    is_instance,
    list_append,
    object_new,
    tuple_get,
    tuple_len,
    type_lookup,
    type_of,
)
from .ints import int_hash
from .iterators import is_iterable
from .markers import Small, builtin, fresh, inline, keyed, outline
from .operators import hash_of, same_or_equal
from .primitives.containers import (
    dict_add,
    dict_clear,
    dict_fill,
    dict_find,
    dict_find_text,
    dict_remove_at,
    dict_remove_last,
)
from .primitives.text import str_equal, str_hash, str_join
from .sequences import container_of_class, enter_repr, is_optimized, leave_repr
from .strings import to_repr, to_str
from .tuples import hash_tuple_key, to_tuple


@builtin("dict")
class Dict:
    _value: dict[Any, Any]

    __hash__ = None  # type: ignore[assignment]

    @inline
    @fresh
    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return container_of_class(cls, dict, {})

    @inline
    def __init__(self, source: Any = UNBOUND, /, **kwargs: Any) -> None:
        update_dict_from_call(as_dict(self), source, kwargs)

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @classmethod
    @fresh
    def fromkeys(cls: Any, iterable: Any, value: Any = None, /) -> Any:
        result = {} if cls is dict else cls()
        for key in iterable:
            result[key] = value
        return result

    @inline
    def __len__(self) -> int:
        return dict_len(as_dict(self))

    @inline
    def __getitem__(self, key: Any, /) -> Any:
        table = as_dict(self)
        index = find_key(table, key)
        if int_le(0, index):
            return dict_value_at(table, index)
        if has_type(self, dict):
            key_error(key)
        return value_for_missing(self, key)

    @inline
    def __setitem__(self, key: Any, value: Any, /) -> None:
        dict_store(as_dict(self), key, value)

    def __delitem__(self, key: Any, /) -> None:
        table = as_dict(self)
        index = find_key(table, key)
        if int_lt(index, 0):
            key_error(key)
        dict_remove_at(table, index)

    @inline
    def __contains__(self, key: Any, /) -> bool:
        return int_le(0, find_key(as_dict(self), key))

    @inline
    def __iter__(self) -> Any:
        return walk_dict(DictKeyIterator, as_dict(self))

    @inline
    def __reversed__(self) -> Any:
        return walk_dict_backward(DictReverseKeyIterator, as_dict(self))

    def __eq__(self, other: Any, /) -> Any:
        table = as_dict(self)
        if not is_instance(other, dict):
            return NotImplemented
        return dicts_equal(table, as_dict(other))

    def __ne__(self, other: Any, /) -> Any:
        table = as_dict(self)
        if not is_instance(other, dict):
            return NotImplemented
        return not dicts_equal(table, as_dict(other))

    def __or__(self, other: Any, /) -> Any:
        as_dict(self)
        if not is_instance(other, dict):
            return NotImplemented
        return unite_dicts(self, other)

    def __ror__(self, other: Any, /) -> Any:
        as_dict(self)
        if not is_instance(other, dict):
            return NotImplemented
        return unite_dicts(other, self)

    def __ior__(self, other: Any, /) -> Any:
        update_dict(as_dict(self), other)
        return self

    def __repr__(self) -> str:
        table = as_dict(self)
        if not enter_repr(table):
            return "{...}"
        parts: list[str] = []
        try:
            index = 0
            while int_lt(index, dict_used(table)):
                key = dict_key_at(table, index)
                if key is not UNBOUND:
                    value = dict_value_at(table, index)
                    list_append(parts, f"{to_repr(key)}: {to_repr(value)}")
                index = int_add(index, 1)
        finally:
            leave_repr()
        return f"{{{str_join(', ', parts)}}}"

    @inline
    def get(self, key: Any, default: Any = None, /) -> Any:
        table = as_dict(self)
        index = find_key(table, key)
        return dict_value_at(table, index) if int_le(0, index) else default

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        table = as_dict(self)
        hashed = hash_dict_key(key)
        index = find_entry(table, key, hashed)
        if int_le(0, index):
            return dict_value_at(table, index)
        dict_add(table, key, hashed, default)
        return default

    def pop(self, key: Any, default: Any = UNBOUND, /) -> Any:
        table = as_dict(self)
        # An empty dict does not hash the key.
        index = -1 if int_eq(dict_len(table), 0) else find_key(table, key)
        if int_lt(index, 0):
            if default is UNBOUND:
                key_error(key)
            return default
        value = dict_value_at(table, index)
        dict_remove_at(table, index)
        return value

    def popitem(self) -> tuple[Any, Any]:
        table = as_dict(self)
        if int_eq(dict_len(table), 0):
            key_error("popitem(): dictionary is empty")
        index = int_sub(dict_used(table), 1)
        while dict_key_at(table, index) is UNBOUND:
            index = int_sub(index, 1)
        item = live_key_at(table, index), dict_value_at(table, index)
        dict_remove_last(table, index)
        return item

    @inline
    def keys(self) -> Any:
        return object_new(DictKeys, as_dict(self))

    @inline
    def values(self) -> Any:
        return object_new(DictValues, as_dict(self))

    @inline
    def items(self) -> Any:
        return object_new(DictItems, as_dict(self))

    @inline
    def update(self, source: Any = UNBOUND, /, **kwargs: Any) -> None:
        update_dict_from_call(as_dict(self), source, kwargs)

    def clear(self) -> None:
        dict_clear(as_dict(self))

    def copy(self) -> dict[Any, Any]:
        result: dict[Any, Any] = {}
        if not int_eq(dict_len(as_dict(self)), 0):
            dict_merge(result, self)
        return result


@inline
def as_dict(value: Any) -> Any:
    if has_type(value, dict):
        return value
    return unwrap(value, dict)


@inline
def hash_dict_key(key: Any) -> int:
    return hash_for_table(key, True)


@inline
@keyed("for_dict")
def hash_for_table(key: Any, for_dict: bool) -> int:
    if has_type(key, str):
        return str_hash(key)
    if has_type(key, int):
        return int_hash(key)
    return hash_or_explain(key, for_dict)


@keyed("for_dict")
def hash_or_explain(key: Any, for_dict: bool) -> int:
    try:
        return hash_tuple_key(key) if for_dict and has_type(key, tuple) else hash_of(key)
    except TypeError as error:
        if not has_type(error, TypeError):
            raise
        reason = to_str(error)
    unusable_key(type_of(key), "dict key" if for_dict else "set element", reason)


@outline
def unusable_key(cls: Any, role: str, reason: str) -> NoReturn:
    name = cls.__qualname__
    module = cls.__module__
    if has_type(module, str) and not str_equal(module, "builtins") and not str_equal(module, "__main__"):
        name = f"{module}.{name}"
    type_error(f"cannot use '{name}' as a {role} ({reason})")


@inline
def live_key_at(table: dict[Any, Any], index: Small) -> Any:
    """The key of an entry that is known not to be removed. The test tells inference so."""
    key = dict_key_at(table, index)
    if key is UNBOUND:
        runtime_error("dictionary changed size during iteration")
    return key


@inline
def find_entry(table: dict[Any, Any], key: Any, hashed: int) -> Small:
    """The index of the key's entry, or -1."""
    found = dict_find(table, key, hashed, 0)
    if int_lt(found, -1):
        return find_entry_by_equality(table, key, hashed, found)
    return found


@inline
def find_key(table: dict[Any, Any], key: Any) -> Small:
    if is_optimized() and has_type(key, str):
        found = dict_find_text(table, key)
        return find_entry_by_equality(table, key, str_hash(key), found) if int_lt(found, -1) else found
    return find_entry(table, key, hash_dict_key(key))


def find_entry_by_equality(table: dict[Any, Any], key: Any, hashed: int, found: Small) -> Small:
    skip = 0
    while int_lt(found, -1):
        index = int_sub(-2, found)
        candidate = live_key_at(table, index)
        equal = same_or_equal(candidate, key)
        if not in_bounds(index, dict_used(table)) or dict_key_at(table, index) is not candidate:
            # `__eq__` changed the dict, so the search starts again.
            skip = 0
        elif equal:
            return index
        else:
            skip = int_add(skip, 1)
        found = dict_find(table, key, hashed, skip)
    return found


@inline
def dict_lookup(table: dict[Any, Any], key: Any) -> Any:
    """The key's value, or `UNBOUND`."""
    index = find_key(table, key)
    return dict_value_at(table, index) if int_le(0, index) else UNBOUND


@inline
def dict_store(table: dict[Any, Any], key: Any, value: Any) -> None:
    # A str keeps its hash, so the search can fetch it, and an addition can fetch it again.
    hashed = 0 if has_type(key, str) else hash_dict_key(key)
    index = find_key(table, key) if has_type(key, str) else find_entry(table, key, hashed)
    if int_le(0, index):
        dict_set_at(table, index, value)
    else:
        dict_add(table, key, str_hash(key) if has_type(key, str) else hashed, value)


def count_keys(table: dict[Any, Any], keys: Any) -> None:
    """`table[key] = table.get(key, 0) + 1` for each key, with one search while the counts are ints."""
    for key in keys:
        hashed = hash_of(key)
        index = find_entry(table, key, hashed)
        if int_lt(index, 0):
            dict_add(table, key, hashed, 1)
            continue
        count = dict_value_at(table, index)
        if has_type(count, int):
            dict_set_at(table, index, int_add(count, 1))
        else:
            dict_store(table, key, count + 1)


def value_for_missing(mapping: Any, key: Any) -> Any:
    value = call_special(mapping, "__missing__", key)
    if value is UNBOUND:
        key_error(key)
    return value


def dicts_equal(left: dict[Any, Any], right: dict[Any, Any]) -> bool:
    if not int_eq(dict_len(left), dict_len(right)):
        return False
    index = 0
    while int_lt(index, dict_used(left)):
        key = dict_key_at(left, index)
        if key is not UNBOUND:
            value = dict_value_at(left, index)
            other = dict_lookup(right, key)
            if other is UNBOUND or not same_or_equal(value, other):
                return False
        index = int_add(index, 1)
    return True


def unite_dicts(left: Any, right: Any) -> dict[Any, Any]:
    result: dict[Any, Any] = {}
    dict_merge(result, left)
    dict_merge(result, right)
    return result


def dict_merge(table: dict[Any, Any], mapping: Any) -> None:
    """`{**mapping}`"""
    if has_type(mapping, dict):
        merge_exact_dict(table, mapping)
    elif is_instance(mapping, dict) and iterates_as_dict(mapping):
        merge_exact_dict(table, as_dict(mapping))
    elif hasattr(mapping, "keys"):
        for key in to_tuple(mapping.keys()):
            dict_store(table, key, mapping[key])
    else:
        type_error(f"'{type_name(mapping)}' object is not a mapping")


def iterates_as_dict(mapping: Any) -> bool:
    """CPython unpacks such a subclass of `dict` without calling its `keys` or `__getitem__`."""
    return type_lookup(type_of(mapping), "__iter__") is type_lookup(dict, "__iter__")


def merge_exact_dict(table: dict[Any, Any], source: dict[Any, Any]) -> None:
    size = dict_len(source)
    if int_eq(size, 0):
        return
    if int_eq(dict_used(table), 0):
        dict_fill(table, source)
        return
    index = 0
    while int_lt(index, dict_used(source)):
        key = dict_key_at(source, index)
        if key is not UNBOUND:
            dict_store(table, key, dict_value_at(source, index))
            if not int_eq(dict_len(source), size):
                runtime_error("dict mutated during update")
        index = int_add(index, 1)


@inline
def update_dict_from_call(table: dict[Any, Any], source: Any, kwargs: dict[str, Any]) -> None:
    if source is not UNBOUND:
        update_dict(table, source)
    if not int_eq(dict_len(kwargs), 0):
        merge_exact_dict(table, kwargs)


def update_dict(table: dict[Any, Any], source: Any) -> None:
    if has_type(source, dict) or hasattr(source, "keys"):
        dict_merge(table, source)
        return
    number = 0
    for element in source:
        if not is_iterable(element):
            element_is_no_pair(number)
        pair = to_tuple(element)
        length = tuple_len(pair)
        if not int_eq(length, 2):
            value_error(f"dictionary update sequence element #{number} has length {length}; 2 is required")
        dict_store(table, tuple_get(pair, 0), tuple_get(pair, 1))
        number = int_add(number, 1)


@outline
def element_is_no_pair(number: int) -> NoReturn:
    error = TypeError("object is not iterable")
    error.add_note(f"Cannot convert dictionary update sequence element #{number} to a sequence")
    raise error
