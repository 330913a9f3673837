"""Operations on whole sets.

A set's order depends on the order of its insertions and on when its table grew, so each operation
walks the same operand as on CPython. `members` is an exact set or frozenset; `other` is any iterable.
"""

from typing import Any

from .intrinsics import (
    UNBOUND,
    dict_len,
    has_type,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_shr,
    int_sub,
    is_instance,
    list_append,
    list_len,
    tuple_get,
    tuple_len,
)
from .markers import Small, inline, keyed
from .operators import hash_of
from .primitives.containers import (
    frozenset_new,
    set_add,
    set_any_plain,
    set_capacity,
    set_clear,
    set_compact,
    set_fill,
    set_hash_at,
    set_key_at,
    set_len,
    set_merge_plain,
    set_new,
    set_reserve,
    set_select_plain,
    set_skip_unused,
)
from .sequences import COMPARE_GT, COMPARE_NE, compare_by, is_optimized
from .sets import (
    as_any_set,
    discard_hashed,
    extend_set,
    find_slot,
    hash_set_key,
    include_hashed,
    is_any_set,
    live_member_at,
    set_include,
)


def next_used_slot(members: Any, slot: Small) -> Small:
    """The first slot from this one that holds a key, or -1."""
    capacity = set_capacity(members)
    if is_optimized():
        slot = set_skip_unused(members, slot)
        return slot if int_lt(slot, capacity) else -1
    while int_lt(slot, capacity):
        if set_key_at(members, slot) is not UNBOUND:
            return slot
        slot = int_add(slot, 1)
    return -1


@inline
def empty_set_like(members: Any) -> Any:
    if has_type(members, set):
        return set_new()
    return frozenset_new()


def copy_set(members: Any) -> Any:
    result = empty_set_like(members)
    set_fill(result, members)
    return result


def merge_set(members: Any, source: Any) -> None:
    if source is members or int_eq(set_len(source), 0):
        return
    if int_eq(set_len(members), 0):
        set_fill(members, source)
        return
    set_reserve(members, set_len(source))
    if is_optimized() and int_eq(set_merge_plain(members, source), 1):
        return
    slot = next_used_slot(source, 0)
    while int_le(0, slot):
        include_hashed(members, live_member_at(source, slot), set_hash_at(source, slot))
        slot = next_used_slot(source, int_add(slot, 1))


def unite_sets(members: Any, other: Any) -> Any:
    result = copy_set(members)
    if other is not members:
        extend_set(result, other)
    return result


def unite_with_all(members: Any, others: tuple[Any, ...]) -> Any:
    result = copy_set(members)
    for other in others:
        if other is not members:
            extend_set(result, other)
    return result


@inline
def add_and_log(result: Any, key: Any, hashed: int, log: Any) -> None:
    include_hashed(result, key, hashed)
    if log is not None:
        list_append(log, (key, hashed))


def add_by_presence(result: Any, source: Any, tested: Any, wanted: bool, log: Any = None) -> None:
    """Adds the members of `source` that are in the set `tested`, or those that are not."""
    if is_optimized() and log is None and int_eq(set_select_plain(result, source, tested, wanted), 1):
        return
    slot = next_used_slot(source, 0)
    while int_le(0, slot):
        key = live_member_at(source, slot)
        hashed = set_hash_at(source, slot)
        if int_le(0, find_slot(tested, key, hashed)) is wanted:
            add_and_log(result, key, hashed, log)
        slot = next_used_slot(source, int_add(slot, 1))


def intersect_sets(members: Any, other: Any, log: Any = None) -> Any:
    """A `log` receives each key with its hash, in the order of insertion, unless the operands are one set."""
    result = empty_set_like(members)
    if is_instance(other, set) or is_instance(other, frozenset):
        second = as_any_set(other)
        if second is members:
            set_fill(result, members)
        elif int_lt(set_len(members), set_len(second)):
            add_by_presence(result, members, second, True, log)
        else:
            add_by_presence(result, second, members, True, log)
        return result
    for key in other:
        hashed = hash_of(key)
        if int_le(0, find_slot(members, key, hashed)):
            add_and_log(result, key, hashed, log)
            if int_le(set_len(members), set_len(result)):
                break
    return result


def intersect_with_all(members: Any, others: tuple[Any, ...]) -> Any:
    if int_eq(tuple_len(others), 0):
        return copy_set(members)
    result = intersect_sets(members, tuple_get(others, 0))
    if int_lt(1, tuple_len(others)):
        for other in others[1:]:
            result = intersect_sets(result, other)
    return result


def restrict_set(members: Any, other: Any) -> None:
    become_intersection(members, members, other)


def restrict_to_all(members: Any, others: tuple[Any, ...]) -> None:
    last = int_sub(tuple_len(others), 1)
    if int_lt(last, 0):
        become_intersection(members, members, members)
    else:
        earlier = members if int_eq(last, 0) else intersect_with_all(members, others[:-1])
        become_intersection(members, earlier, tuple_get(others, last))


def become_intersection(target: Any, members: Any, other: Any) -> None:
    """CPython takes over the new set's table. Repeating its insertions gives the same one."""
    log: list[tuple[Any, int]] = []
    common = intersect_sets(members, other, log)
    set_clear(target)
    if int_eq(list_len(log), 0):
        set_fill(target, common)
    for key, hashed in log:
        include_hashed(target, key, hashed)


def subtract_from_set(members: Any, other: Any) -> None:
    if is_instance(other, set) or is_instance(other, frozenset):
        second = as_any_set(other)
        if second is members:
            set_clear(members)
        elif int_lt(set_len(members), int_shr(set_len(second), 3)):
            discard_members(members, intersect_sets(members, second))
        else:
            discard_members(members, second)
    else:
        for key in other:
            discard_hashed(members, key, hash_set_key(key))
    set_compact(members)


def discard_members(members: Any, source: Any) -> None:
    slot = next_used_slot(source, 0)
    while int_le(0, slot):
        discard_hashed(members, live_member_at(source, slot), set_hash_at(source, slot))
        slot = next_used_slot(source, int_add(slot, 1))


def subtract_sets(members: Any, other: Any) -> Any:
    result = empty_set_like(members)
    quarter = int_shr(set_len(members), 2)
    if is_instance(other, set) or is_instance(other, frozenset):
        second = as_any_set(other)
        if int_le(quarter, set_len(second)):
            add_by_presence(result, members, second, False)
            return result
    elif has_type(other, dict) and int_le(quarter, dict_len(other)):
        for key in members:
            if key not in other:
                set_include(result, key)
        return result
    set_fill(result, members)
    subtract_from_set(result, other)
    return result


def subtract_all(members: Any, others: tuple[Any, ...]) -> Any:
    if int_eq(tuple_len(others), 0):
        return copy_set(members)
    result = subtract_sets(members, tuple_get(others, 0))
    if int_lt(1, tuple_len(others)):
        for other in others[1:]:
            subtract_from_set(result, other)
    return result


def toggle_key(members: Any, key: Any, hashed: int) -> None:
    if not discard_hashed(members, key, hashed):
        set_add(members, key, hashed)


def toggle_members(members: Any, source: Any) -> None:
    slot = next_used_slot(source, 0)
    while int_le(0, slot):
        toggle_key(members, live_member_at(source, slot), set_hash_at(source, slot))
        slot = next_used_slot(source, int_add(slot, 1))


def toggle_in_set(members: Any, other: Any) -> None:
    if is_instance(other, set) or is_instance(other, frozenset):
        second = as_any_set(other)
        if second is members:
            set_clear(members)
        else:
            toggle_members(members, second)
    elif has_type(other, dict):
        for key in other:
            toggle_key(members, key, hash_set_key(key))
    else:
        distinct: set[Any] = set_new()
        extend_set(distinct, other)
        toggle_members(members, distinct)


def toggle_sets(members: Any, other: Any) -> Any:
    result = empty_set_like(members)
    extend_set(result, other)
    toggle_members(result, members)
    return result


def any_by_presence(source: Any, tested: Any, wanted: bool) -> bool:
    """Whether some member of `source` is in the set `tested`, or whether some member is not."""
    if is_optimized():
        answer = set_any_plain(source, tested, wanted)
        if int_le(0, answer):
            return int_eq(answer, 1)
    slot = next_used_slot(source, 0)
    while int_le(0, slot):
        if int_le(0, find_slot(tested, live_member_at(source, slot), set_hash_at(source, slot))) is wanted:
            return True
        slot = next_used_slot(source, int_add(slot, 1))
    return False


def sets_disjoint(members: Any, other: Any) -> bool:
    if has_type(other, set) or has_type(other, frozenset):
        if int_lt(set_len(members), set_len(other)):
            return not any_by_presence(members, other, True)
        return not any_by_presence(other, members, True)
    for key in other:
        if int_le(0, find_slot(members, key, hash_set_key(key))):
            return False
    return True


def set_within(members: Any, other: Any) -> bool:
    if is_instance(other, set) or is_instance(other, frozenset):
        second = as_any_set(other)
        return int_le(set_len(members), set_len(second)) and not any_by_presence(members, second, False)
    return int_eq(set_len(intersect_sets(members, other)), set_len(members))


def set_covers(members: Any, other: Any) -> bool:
    if is_instance(other, set) or is_instance(other, frozenset):
        return set_within(as_any_set(other), members)
    for key in other:
        if int_lt(find_slot(members, key, hash_set_key(key)), 0):
            return False
    return True


@keyed("op")
def compare_sets(members: Any, other: Any, op: Small) -> Any:
    if not is_any_set(other):
        return NotImplemented
    second = as_any_set(other)
    if int_eq(op, COMPARE_NE):
        return not (int_eq(set_len(members), set_len(second)) and set_within(members, second))
    if not compare_by(set_len(members), set_len(second), op):
        return False
    return set_within(second, members) if int_le(COMPARE_GT, op) else set_within(members, second)
