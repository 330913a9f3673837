"""`set` and `frozenset`."""

from typing import Any

from .dicts import hash_for_table
from .errors import key_error, runtime_error, type_name, unwrap
from .generics import generic_alias
from .intrinsics import (
    UNBOUND,
    dict_len,
    has_type,
    in_bounds,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_sub,
    is_instance,
    object_new,
    type_lookup,
    type_of,
)
from .iteration import BuiltinIterator
from .markers import Small, builtin, fresh, inline
from .operators import same_or_equal
from .primitives.containers import (
    frozenset_new,
    set_add,
    set_add_plain,
    set_capacity,
    set_clear,
    set_fill,
    set_find,
    set_find_plain,
    set_hash,
    set_key_at,
    set_len,
    set_new,
    set_next_to_pop,
    set_remove_at,
    set_reserve,
    set_skip_unused,
)
from .sequences import (
    BEYOND_ANY_LENGTH,
    COMPARE_EQ,
    COMPARE_GE,
    COMPARE_GT,
    COMPARE_LE,
    COMPARE_LT,
    COMPARE_NE,
    container_of_class,
    enter_repr,
    is_optimized,
    join_reprs,
    leave_repr,
)
from .set_algebra import (
    compare_sets,
    copy_set,
    intersect_sets,
    intersect_with_all,
    merge_set,
    restrict_set,
    restrict_to_all,
    set_covers,
    set_within,
    sets_disjoint,
    subtract_all,
    subtract_from_set,
    subtract_sets,
    toggle_in_set,
    toggle_sets,
    unite_sets,
    unite_with_all,
)
from .tuples import to_tuple


@builtin("set")
class Set:
    _value: set[Any]

    __hash__ = None  # type: ignore[assignment]

    @inline
    @fresh
    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return container_of_class(cls, set, set_new())

    @inline
    def __init__(self, iterable: Any = UNBOUND, /) -> None:
        members = as_set(self)
        set_clear(members)
        if iterable is not UNBOUND:
            extend_set(members, iterable)

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @inline
    def __len__(self) -> int:
        return set_len(as_set(self))

    @inline
    def __contains__(self, key: Any, /) -> bool:
        return int_le(0, find_member(as_set(self), key))

    @inline
    def __iter__(self) -> Any:
        return walk_set(as_set(self))

    def __repr__(self) -> str:
        return describe_set(self, as_set(self))

    def __reduce__(self) -> Any:
        return type_of(self), (list(self),), getattr(self, "__dict__", None) or None

    def __eq__(self, other: Any, /) -> Any:
        return compare_sets(as_set(self), other, COMPARE_EQ)

    def __ne__(self, other: Any, /) -> Any:
        return compare_sets(as_set(self), other, COMPARE_NE)

    def __lt__(self, other: Any, /) -> Any:
        return compare_sets(as_set(self), other, COMPARE_LT)

    def __le__(self, other: Any, /) -> Any:
        return compare_sets(as_set(self), other, COMPARE_LE)

    def __gt__(self, other: Any, /) -> Any:
        return compare_sets(as_set(self), other, COMPARE_GT)

    def __ge__(self, other: Any, /) -> Any:
        return compare_sets(as_set(self), other, COMPARE_GE)

    def __or__(self, other: Any, /) -> Any:
        return unite_sets(as_set(self), as_any_set(other)) if is_any_set(other) else NotImplemented

    def __ror__(self, other: Any, /) -> Any:
        return unite_sets(as_any_set(other), as_set(self)) if is_any_set(other) else NotImplemented

    def __and__(self, other: Any, /) -> Any:
        return intersect_sets(as_set(self), as_any_set(other)) if is_any_set(other) else NotImplemented

    def __rand__(self, other: Any, /) -> Any:
        return intersect_sets(as_any_set(other), as_set(self)) if is_any_set(other) else NotImplemented

    def __sub__(self, other: Any, /) -> Any:
        return subtract_sets(as_set(self), as_any_set(other)) if is_any_set(other) else NotImplemented

    def __rsub__(self, other: Any, /) -> Any:
        return subtract_sets(as_any_set(other), as_set(self)) if is_any_set(other) else NotImplemented

    def __xor__(self, other: Any, /) -> Any:
        return toggle_sets(as_set(self), as_any_set(other)) if is_any_set(other) else NotImplemented

    def __rxor__(self, other: Any, /) -> Any:
        return toggle_sets(as_any_set(other), as_set(self)) if is_any_set(other) else NotImplemented

    def union(self, /, *others: Any) -> Any:
        return unite_with_all(as_set(self), others)

    def intersection(self, /, *others: Any) -> Any:
        return intersect_with_all(as_set(self), others)

    def difference(self, /, *others: Any) -> Any:
        return subtract_all(as_set(self), others)

    def symmetric_difference(self, other: Any, /) -> Any:
        return toggle_sets(as_set(self), other)

    def isdisjoint(self, other: Any, /) -> bool:
        return sets_disjoint(as_set(self), other)

    def issubset(self, other: Any, /) -> bool:
        return set_within(as_set(self), other)

    def issuperset(self, other: Any, /) -> bool:
        return set_covers(as_set(self), other)

    def __ior__(self, other: Any, /) -> Any:
        if not is_any_set(other):
            return NotImplemented
        extend_set(as_set(self), as_any_set(other))
        return self

    def __iand__(self, other: Any, /) -> Any:
        if not is_any_set(other):
            return NotImplemented
        restrict_set(as_set(self), as_any_set(other))
        return self

    def __isub__(self, other: Any, /) -> Any:
        if not is_any_set(other):
            return NotImplemented
        subtract_from_set(as_set(self), as_any_set(other))
        return self

    def __ixor__(self, other: Any, /) -> Any:
        if not is_any_set(other):
            return NotImplemented
        toggle_in_set(as_set(self), as_any_set(other))
        return self

    def copy(self) -> Any:
        return copy_set(as_set(self))

    @inline
    def add(self, key: Any, /) -> None:
        set_include(as_set(self), key)

    def discard(self, key: Any, /) -> None:
        discard_member(as_set(self), key)

    def remove(self, key: Any, /) -> None:
        if not discard_member(as_set(self), key):
            key_error(key)

    def pop(self) -> Any:
        members = as_set(self)
        if int_eq(set_len(members), 0):
            key_error("pop from an empty set")
        slot = set_next_to_pop(members)
        key = live_member_at(members, slot)
        set_remove_at(members, slot)
        return key

    def clear(self) -> None:
        set_clear(as_set(self))

    def update(self, /, *others: Any) -> None:
        members = as_set(self)
        for other in others:
            extend_set(members, other)

    def intersection_update(self, /, *others: Any) -> None:
        restrict_to_all(as_set(self), others)

    def difference_update(self, /, *others: Any) -> None:
        members = as_set(self)
        for other in others:
            subtract_from_set(members, other)

    def symmetric_difference_update(self, other: Any, /) -> None:
        toggle_in_set(as_set(self), other)


@builtin("frozenset")
class FrozenSet:
    _value: frozenset[Any]

    _leaves_keywords = "__new__"

    @fresh
    def __new__(cls, iterable: Any = UNBOUND, /) -> Any:
        if cls is frozenset and has_type(iterable, frozenset):
            return iterable
        members: Any = frozenset_new()
        if iterable is not UNBOUND:
            extend_set(members, iterable)
        return container_of_class(cls, frozenset, members)

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @inline
    def __len__(self) -> int:
        return set_len(as_frozenset(self))

    @inline
    def __contains__(self, key: Any, /) -> bool:
        return int_le(0, find_member(as_frozenset(self), key))

    @inline
    def __iter__(self) -> Any:
        return walk_set(as_frozenset(self))

    def __repr__(self) -> str:
        return describe_set(self, as_frozenset(self))

    def __reduce__(self) -> Any:
        return type_of(self), (list(self),), getattr(self, "__dict__", None) or None

    def __eq__(self, other: Any, /) -> Any:
        return compare_sets(as_frozenset(self), other, COMPARE_EQ)

    def __ne__(self, other: Any, /) -> Any:
        return compare_sets(as_frozenset(self), other, COMPARE_NE)

    def __lt__(self, other: Any, /) -> Any:
        return compare_sets(as_frozenset(self), other, COMPARE_LT)

    def __le__(self, other: Any, /) -> Any:
        return compare_sets(as_frozenset(self), other, COMPARE_LE)

    def __gt__(self, other: Any, /) -> Any:
        return compare_sets(as_frozenset(self), other, COMPARE_GT)

    def __ge__(self, other: Any, /) -> Any:
        return compare_sets(as_frozenset(self), other, COMPARE_GE)

    def __or__(self, other: Any, /) -> Any:
        return unite_sets(as_frozenset(self), as_any_set(other)) if is_any_set(other) else NotImplemented

    def __ror__(self, other: Any, /) -> Any:
        return unite_sets(as_any_set(other), as_frozenset(self)) if is_any_set(other) else NotImplemented

    def __and__(self, other: Any, /) -> Any:
        return intersect_sets(as_frozenset(self), as_any_set(other)) if is_any_set(other) else NotImplemented

    def __rand__(self, other: Any, /) -> Any:
        return intersect_sets(as_any_set(other), as_frozenset(self)) if is_any_set(other) else NotImplemented

    def __sub__(self, other: Any, /) -> Any:
        return subtract_sets(as_frozenset(self), as_any_set(other)) if is_any_set(other) else NotImplemented

    def __rsub__(self, other: Any, /) -> Any:
        return subtract_sets(as_any_set(other), as_frozenset(self)) if is_any_set(other) else NotImplemented

    def __xor__(self, other: Any, /) -> Any:
        return toggle_sets(as_frozenset(self), as_any_set(other)) if is_any_set(other) else NotImplemented

    def __rxor__(self, other: Any, /) -> Any:
        return toggle_sets(as_any_set(other), as_frozenset(self)) if is_any_set(other) else NotImplemented

    def union(self, /, *others: Any) -> Any:
        return unite_with_all(as_frozenset(self), others)

    def intersection(self, /, *others: Any) -> Any:
        return intersect_with_all(as_frozenset(self), others)

    def difference(self, /, *others: Any) -> Any:
        return subtract_all(as_frozenset(self), others)

    def symmetric_difference(self, other: Any, /) -> Any:
        return toggle_sets(as_frozenset(self), other)

    def isdisjoint(self, other: Any, /) -> bool:
        return sets_disjoint(as_frozenset(self), other)

    def issubset(self, other: Any, /) -> bool:
        return set_within(as_frozenset(self), other)

    def issuperset(self, other: Any, /) -> bool:
        return set_covers(as_frozenset(self), other)

    def __hash__(self) -> int:
        return set_hash(as_frozenset(self))

    def copy(self) -> Any:
        return self if has_type(self, frozenset) else copy_set(as_frozenset(self))


@builtin("set_iterator", public=False, final=True)
class SetIterator(BuiltinIterator):
    _walked: set[Any]
    _cursor: Small
    _expected_size: Small
    _unvisited: Small

    @inline
    def _advance(self) -> Any:
        members = self._walked
        slot = self._cursor
        if not int_eq(set_len(members), self._expected_size) and int_lt(slot, BEYOND_ANY_LENGTH):
            self._expected_size = -1
            runtime_error("Set changed size during iteration")
        capacity = set_capacity(members)
        if is_optimized():
            slot = set_skip_unused(members, slot)
        while int_lt(slot, capacity):
            key = set_key_at(members, slot)
            slot = int_add(slot, 1)
            if key is not UNBOUND:
                self._cursor = slot
                self._unvisited = int_sub(self._unvisited, 1)
                return key
        self._cursor = BEYOND_ANY_LENGTH
        return UNBOUND

    def __length_hint__(self) -> int:
        return self._unvisited if int_eq(set_len(self._walked), self._expected_size) else 0

    def __reduce__(self: Any) -> Any:
        cursor, unvisited = self._cursor, self._unvisited
        rest = list(self)
        self._cursor, self._unvisited = cursor, unvisited
        return iter, (rest,)


@inline
def walk_set(members: Any) -> Any:
    size = set_len(members)
    return object_new(SetIterator, members, 0, size, size)


@inline
def as_set(value: Any) -> Any:
    if has_type(value, set):
        return value
    return unwrap(value, set)


@inline
def as_frozenset(value: Any) -> Any:
    if has_type(value, frozenset):
        return value
    return unwrap(value, frozenset)


@inline
def is_any_set(value: Any) -> bool:
    return is_instance(value, set) or is_instance(value, frozenset)


@inline
def as_any_set(value: Any) -> Any:
    if is_instance(value, frozenset):
        return as_frozenset(value)
    return as_set(value)


@inline
def hash_set_key(key: Any) -> int:
    return hash_for_table(key, False)


@inline
def hash_sought_key(key: Any) -> int:
    """A set cannot be a member, but it can be looked for: it finds the equal frozenset."""
    if is_instance(key, set) and type_lookup(type_of(key), "__hash__") is None:
        return set_hash(as_set(key))
    return hash_set_key(key)


@inline
def live_member_at(members: Any, slot: Small) -> Any:
    """The key in a slot that is known to hold one. The test tells inference so."""
    key = set_key_at(members, slot)
    if key is UNBOUND:
        runtime_error("Set changed size during iteration")
    return key


@inline
def find_slot(members: Any, key: Any, hashed: int) -> Small:
    """The key's slot, or -1."""
    found = set_find(members, key, hashed, 0)
    if int_lt(found, -1):
        return find_slot_by_equality(members, key, hashed, found)
    return found


def find_slot_by_equality(members: Any, key: Any, hashed: int, found: Small) -> Small:
    skip = 0
    while int_lt(found, -1):
        slot = int_sub(-2, found)
        candidate = live_member_at(members, slot)
        equal = same_or_equal(candidate, key)
        if not in_bounds(slot, set_capacity(members)) or set_key_at(members, slot) is not candidate:
            # `__eq__` changed the set, so the search starts again.
            skip = 0
        elif equal:
            return slot
        else:
            skip = int_add(skip, 1)
        found = set_find(members, key, hashed, skip)
    return found


@inline
def include_hashed(members: Any, key: Any, hashed: int) -> None:
    if int_lt(find_slot(members, key, hashed), 0):
        set_add(members, key, hashed)


@inline
def may_be_plain(key: Any) -> bool:
    """Whether the primitives can usually hash such a key and compare it, which saves several calls."""
    return is_optimized() and (has_type(key, int) or has_type(key, str) or has_type(key, tuple))


@inline
def find_member(members: Any, key: Any) -> Small:
    """The key's slot, or -1."""
    if may_be_plain(key):
        found = set_find_plain(members, key)
        if int_le(-1, found):
            return found
    return find_any_member(members, key)


def find_any_member(members: Any, key: Any) -> Small:
    return find_slot(members, key, hash_sought_key(key))


@inline
def set_include(members: Any, key: Any) -> None:
    if not may_be_plain(key) or int_eq(set_add_plain(members, key), 0):
        include_any_key(members, key)


def include_any_key(members: Any, key: Any) -> None:
    include_hashed(members, key, hash_set_key(key))


def discard_member(members: Any, key: Any) -> bool:
    slot = find_member(members, key)
    if int_lt(slot, 0):
        return False
    set_remove_at(members, slot)
    return True


def discard_hashed(members: Any, key: Any, hashed: int) -> bool:
    slot = find_slot(members, key, hashed)
    if int_lt(slot, 0):
        return False
    set_remove_at(members, slot)
    return True


def extend_set(members: Any, iterable: Any) -> None:
    if is_instance(iterable, set) or is_instance(iterable, frozenset):
        merge_set(members, as_any_set(iterable))
        return
    if has_type(iterable, dict):
        set_reserve(members, dict_len(iterable))
    for key in iterable:
        set_include(members, key)


@fresh
def set_from_constants(items: tuple[Any, ...]) -> set[Any]:
    """A display of constants. CPython builds one of 3 to 30 through a frozenset, which affects the order."""
    members: set[Any] = set_new()
    if len(items) < 3 or len(items) > 30:
        extend_set(members, items)
    else:
        constant: Any = frozenset_new()
        extend_set(constant, items)
        set_fill(members, constant)
    return members


def describe_set(owner: Any, members: Any) -> str:
    name = type_name(owner)
    if int_eq(set_len(members), 0):
        return f"{name}()"
    if not enter_repr(members):
        return f"{name}(...)"
    try:
        display = f"{{{join_reprs(to_tuple(members))}}}"
    finally:
        leave_repr()
    return display if has_type(owner, set) else f"{name}({display})"
