"""The iterators and views of a dict, and `mappingproxy`."""

from typing import Any

from .calls import has_special
from .dicts import dict_lookup, find_entry, hash_dict_key, live_key_at
from .errors import runtime_error, type_error, type_name
from .generics import generic_alias
from .intrinsics import (
    UNBOUND,
    dict_key_at,
    dict_len,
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
    object_new,
    tuple_get,
    tuple_len,
)
from .iteration import BuiltinIterator, get_iter
from .markers import Small, builtin, getter, inline, keyed
from .operators import hash_of, length_of, same_or_equal
from .primitives.containers import dict_skip_removed, set_len, set_new
from .sequences import (
    BEYOND_ANY_LENGTH,
    COMPARE_EQ,
    COMPARE_GE,
    COMPARE_GT,
    COMPARE_LE,
    COMPARE_LT,
    COMPARE_NE,
    compare_by,
    enter_repr,
    join_reprs,
    leave_repr,
)
from .set_algebra import intersect_sets, subtract_from_set, toggle_in_set
from .sets import extend_set, is_any_set, set_include
from .strings import to_repr, to_str
from .tuples import as_tuple, to_tuple


@builtin("dict_iterator", public=False)
class DictIterator(BuiltinIterator):
    # The compiler's evaluator reads the first two fields.
    _walked: dict[Any, Any]
    _cursor: Small
    _expected_size: Small
    _unvisited: Small

    @inline
    def _next_entry(self, stride: Small) -> Small:
        """The index of the next entry, or -1."""
        table = self._walked
        index = self._cursor
        if not int_eq(dict_len(table), self._expected_size) and int_lt(index, BEYOND_ANY_LENGTH):
            self._expected_size = -1
            runtime_error("dictionary changed size during iteration")
        while in_bounds(index, dict_used(table)):
            if dict_key_at(table, index) is not UNBOUND:
                if int_le(self._unvisited, 0):
                    runtime_error("dictionary keys changed during iteration")
                self._unvisited = int_sub(self._unvisited, 1)
                self._cursor = int_add(index, stride)
                return index
            # A dict that serves as a queue starts with many removed entries.
            index = dict_skip_removed(table, index) if int_eq(stride, 1) else int_add(index, stride)
        self._cursor = BEYOND_ANY_LENGTH
        return -1

    def __length_hint__(self) -> int:
        return self._unvisited if int_eq(dict_len(self._walked), self._expected_size) else 0

    def __reduce__(self: Any) -> Any:
        cursor, unvisited = self._cursor, self._unvisited
        rest = list(self)
        self._cursor, self._unvisited = cursor, unvisited
        return iter, (rest,)


@builtin("dict_keyiterator", public=False, final=True)
class DictKeyIterator(DictIterator):
    @inline
    def _advance(self) -> Any:
        index = self._next_entry(1)
        if int_lt(index, 0):
            return UNBOUND
        return live_key_at(self._walked, index)


@builtin("dict_valueiterator", public=False, final=True)
class DictValueIterator(DictIterator):
    @inline
    def _advance(self) -> Any:
        index = self._next_entry(1)
        if int_lt(index, 0):
            return UNBOUND
        return dict_value_at(self._walked, index)


@builtin("dict_itemiterator", public=False, final=True)
class DictItemIterator(DictIterator):
    @inline
    def _advance(self) -> Any:
        index = self._next_entry(1)
        if int_lt(index, 0):
            return UNBOUND
        return live_key_at(self._walked, index), dict_value_at(self._walked, index)


@builtin("dict_reversekeyiterator", public=False, final=True)
class DictReverseKeyIterator(DictIterator):
    @inline
    def _advance(self) -> Any:
        index = self._next_entry(-1)
        if int_lt(index, 0):
            return UNBOUND
        return live_key_at(self._walked, index)


@builtin("dict_reversevalueiterator", public=False, final=True)
class DictReverseValueIterator(DictIterator):
    @inline
    def _advance(self) -> Any:
        index = self._next_entry(-1)
        if int_lt(index, 0):
            return UNBOUND
        return dict_value_at(self._walked, index)


@builtin("dict_reverseitemiterator", public=False, final=True)
class DictReverseItemIterator(DictIterator):
    @inline
    def _advance(self) -> Any:
        index = self._next_entry(-1)
        if int_lt(index, 0):
            return UNBOUND
        return live_key_at(self._walked, index), dict_value_at(self._walked, index)


@inline
def walk_dict(cls: Any, table: dict[Any, Any]) -> Any:
    size = dict_len(table)
    return object_new(cls, table, 0, size, size)


@inline
def walk_dict_backward(cls: Any, table: dict[Any, Any]) -> Any:
    size = dict_len(table)
    return object_new(cls, table, int_sub(dict_used(table), 1), size, size)


@builtin("dict_view", public=False)
class DictView:
    _viewed: dict[Any, Any]

    @getter
    def mapping(self) -> Any:
        return object_new(MappingProxy, self._viewed)

    @inline
    def __len__(self) -> int:
        return dict_len(self._viewed)

    def __repr__(self) -> str:
        if not enter_repr(self):
            return "..."
        try:
            return f"{type_name(self)}([{join_reprs(to_tuple(self))}])"
        finally:
            leave_repr()


@builtin("dict_set_view", public=False)
class DictSetView(DictView):
    __hash__ = None  # type: ignore[assignment]

    def __eq__(self, other: Any, /) -> Any:
        return compare_view(self, other, COMPARE_EQ)

    def __ne__(self, other: Any, /) -> Any:
        return compare_view(self, other, COMPARE_NE)

    def __lt__(self, other: Any, /) -> Any:
        return compare_view(self, other, COMPARE_LT)

    def __le__(self, other: Any, /) -> Any:
        return compare_view(self, other, COMPARE_LE)

    def __gt__(self, other: Any, /) -> Any:
        return compare_view(self, other, COMPARE_GT)

    def __ge__(self, other: Any, /) -> Any:
        return compare_view(self, other, COMPARE_GE)

    def __and__(self, other: Any, /) -> Any:
        return intersect_view(self, other)

    __rand__ = __and__

    def __or__(self, other: Any, /) -> Any:
        result = view_to_set(self)
        extend_set(result, other)
        return result

    def __ror__(self, other: Any, /) -> Any:
        result = view_to_set(other)
        extend_set(result, self)
        return result

    def __sub__(self, other: Any, /) -> Any:
        result = view_to_set(self)
        subtract_from_set(result, other)
        return result

    def __rsub__(self, other: Any, /) -> Any:
        result = view_to_set(other)
        subtract_from_set(result, self)
        return result

    def __xor__(self, other: Any, /) -> Any:
        if is_instance(self, DictItems) and is_instance(other, DictItems):
            return differing_items(self._viewed, other._viewed)
        result = view_to_set(self)
        toggle_in_set(result, other)
        return result

    def __rxor__(self, other: Any, /) -> Any:
        result = view_to_set(other)
        toggle_in_set(result, self)
        return result

    def isdisjoint(self, other: Any, /) -> bool:
        if is_set_like(other) and int_lt(length_of(self), length_of(other)):
            return not any_contained(self, other)
        return not any_contained(other, self)


@builtin("dict_keys", public=False)
class DictKeys(DictSetView):
    @inline
    def __iter__(self) -> Any:
        return walk_dict(DictKeyIterator, self._viewed)

    @inline
    def __reversed__(self) -> Any:
        return walk_dict_backward(DictReverseKeyIterator, self._viewed)

    @inline
    def __contains__(self, key: Any, /) -> bool:
        return int_le(0, find_entry(self._viewed, key, hash_dict_key(key)))


@builtin("dict_values", public=False)
class DictValues(DictView):
    @inline
    def __iter__(self) -> Any:
        return walk_dict(DictValueIterator, self._viewed)

    @inline
    def __reversed__(self) -> Any:
        return walk_dict_backward(DictReverseValueIterator, self._viewed)


@builtin("dict_items", public=False)
class DictItems(DictSetView):
    @inline
    def __iter__(self) -> Any:
        return walk_dict(DictItemIterator, self._viewed)

    @inline
    def __reversed__(self) -> Any:
        return walk_dict_backward(DictReverseItemIterator, self._viewed)

    def __contains__(self, item: Any, /) -> bool:
        if not is_instance(item, tuple):
            return False
        pair = as_tuple(item)
        if not int_eq(tuple_len(pair), 2):
            return False
        value = dict_lookup(self._viewed, tuple_get(pair, 0))
        return value is not UNBOUND and same_or_equal(value, tuple_get(pair, 1))


@builtin("odict_keys", public=False, final=True)
class OrderedDictKeys(DictKeys):
    pass


@builtin("odict_values", public=False, final=True)
class OrderedDictValues(DictValues):
    pass


@builtin("odict_items", public=False, final=True)
class OrderedDictItems(DictItems):
    pass


def is_set_like(value: Any) -> bool:
    return is_any_set(value) or is_instance(value, DictSetView)


def any_contained(iterable: Any, container: Any) -> bool:
    for item in iterable:
        if item in container:
            return True
    return False


def all_contained(iterable: Any, container: Any) -> bool:
    for item in iterable:
        if item not in container:
            return False
    return True


@keyed("op")
def compare_view(view: Any, other: Any, op: Small) -> Any:
    if not is_set_like(other):
        return NotImplemented
    return compare_as_sets(view, other, op)


@keyed("op")
def compare_as_sets(view: Any, other: Any, op: Small) -> bool:
    if int_eq(op, COMPARE_NE):
        return not (int_eq(length_of(view), length_of(other)) and all_contained(view, other))
    if not compare_by(length_of(view), length_of(other), op):
        return False
    return all_contained(other, view) if int_le(COMPARE_GT, op) else all_contained(view, other)


def view_to_set(iterable: Any) -> set[Any]:
    result: set[Any] = set_new()
    if has_type(iterable, DictKeys):
        extend_set(result, iterable._viewed)
    else:
        extend_set(result, iterable)
    return result


def intersect_view(view: Any, other: Any) -> Any:
    if has_type(other, set) and int_le(length_of(view), set_len(other)):
        return intersect_sets(other, view)
    if is_instance(other, DictSetView) and int_lt(length_of(view), length_of(other)):
        return set_of_contained(view, other)
    return set_of_contained(other, view)


def set_of_contained(iterable: Any, container: Any) -> set[Any]:
    result: set[Any] = set_new()
    for item in iterable:
        if item in container:
            set_include(result, item)
    return result


def differing_items(left: dict[Any, Any], right: dict[Any, Any]) -> set[Any]:
    """`left.items() ^ right.items()`, which never hashes a value that both have."""
    unmatched = left.copy()
    result: set[Any] = set_new()
    for key, value in right.items():
        own = dict_lookup(unmatched, key)
        if own is not UNBOUND and same_or_equal(own, value):
            del unmatched[key]
        else:
            set_include(result, (key, value))
    extend_set(result, unmatched.items())
    return result


@builtin("mappingproxy", public=False, final=True)
class MappingProxy:
    _mapping: Any

    __match_mapping__ = True

    def __new__(cls, mapping: Any) -> Any:
        if not has_special(mapping, "__getitem__") or is_instance(mapping, list) or is_instance(mapping, tuple):
            type_error(f"mappingproxy() argument must be a mapping, not {type_name(mapping)}")
        return object_new(MappingProxy, mapping)

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    def __len__(self) -> int:
        return length_of(self._mapping)

    def __getitem__(self, key: Any, /) -> Any:
        return self._mapping[key]

    def __contains__(self, key: Any, /) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        return get_iter(self._mapping)

    def __reversed__(self) -> Any:
        return self._mapping.__reversed__()

    def __or__(self, other: Any, /) -> Any:
        return self._mapping | (other._mapping if has_type(other, MappingProxy) else other)

    def __ror__(self, other: Any, /) -> Any:
        return other | self._mapping

    def __ior__(self, other: Any, /) -> Any:
        type_error("'|=' is not supported by mappingproxy; use '|' instead")

    def __eq__(self, other: Any, /) -> Any:
        return compare_by(self._mapping, other, COMPARE_EQ)

    def __ne__(self, other: Any, /) -> Any:
        return compare_by(self._mapping, other, COMPARE_NE)

    def __lt__(self, other: Any, /) -> Any:
        return compare_by(self._mapping, other, COMPARE_LT)

    def __le__(self, other: Any, /) -> Any:
        return compare_by(self._mapping, other, COMPARE_LE)

    def __gt__(self, other: Any, /) -> Any:
        return compare_by(self._mapping, other, COMPARE_GT)

    def __ge__(self, other: Any, /) -> Any:
        return compare_by(self._mapping, other, COMPARE_GE)

    def __hash__(self) -> int:
        return hash_of(self._mapping)

    def __str__(self) -> str:
        return to_str(self._mapping)

    def __repr__(self) -> str:
        return f"mappingproxy({to_repr(self._mapping)})"

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self._mapping.get(key, default)

    def keys(self) -> Any:
        return self._mapping.keys()

    def values(self) -> Any:
        return self._mapping.values()

    def items(self) -> Any:
        return self._mapping.items()

    def copy(self) -> Any:
        return self._mapping.copy()
