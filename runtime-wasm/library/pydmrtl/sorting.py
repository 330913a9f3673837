"""A stable, adaptive merge sort that uses only `<`.

It finds the runs that are in order already, lengthens short ones by binary insertion, and merges
neighbours until one is left. A list of fewer than 64 items sees the same comparisons as on CPython.

In optimised code, a primitive takes over a disordered list whose keys are numbers, strs, or tuples or lists of them.

`keys` is what gets compared. `values` moves in step with it, or is `None` if the keys are the items.
No callback can reach either list, so their lengths hold.
"""

from typing import Any

from .errors import value_error
from .intrinsics import (
    has_type,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_shr,
    int_sub,
    is_instance,
    list_append,
    list_get,
    list_len,
    list_set,
    list_truncate,
    type_lookup,
    type_of,
)
from .lists import copy_list, reverse_list
from .markers import Small, inline
from .operators import less_than
from .primitives.containers import list_extend, list_sort_plain
from .sequences import is_optimized
from .tuples import as_tuple

SHORTEST_FOR_PRIMITIVE = 8
LONGEST_FOR_SINKING = 16


def sort_shared_list(items: list[Any], key: Any, reverse: bool) -> None:
    """`list.sort`: callbacks see an empty list, and must leave it so."""
    private = copy_list(items)
    list_truncate(items, 0)
    try:
        sort_private_list(private, key, reverse)
        if not int_eq(list_len(items), 0):
            value_error("list modified during sort")
    finally:
        list_truncate(items, 0)
        list_extend(items, private, 0, list_len(private))


def sort_private_list(items: list[Any], key: Any, reverse: bool) -> None:
    if key is None:
        sort_in_direction(items, None, reverse)
        return
    keys: list[Any] = []
    for item in items:
        list_append(keys, key(item))
    sort_in_direction(keys, items, reverse)


def sort_in_direction(keys: list[Any], values: Any, reverse: bool) -> None:
    # Reversing both before and after keeps equal items in their first order.
    if reverse:
        reverse_run(keys, values, 0, list_len(keys))
    try:
        sort_ascending(keys, values)
    finally:
        if reverse:
            reverse_run(keys, values, 0, list_len(keys))


def sort_ascending(keys: list[Any], values: Any) -> None:
    length = list_len(keys)
    if int_lt(length, 2) or (int_le(length, LONGEST_FOR_SINKING) and sort_by_sinking(keys, values)):
        return
    shortest = length
    while int_le(64, shortest):
        shortest = int_shr(int_add(shortest, 1), 1)
    ends: list[Small] = []
    start = 0
    while int_lt(start, length):
        stop = find_run(keys, values, start, length)
        if int_eq(start, 0) and sort_by_primitive(keys, values, stop):
            return
        wanted = int_add(start, shortest)
        if int_lt(length, wanted):
            wanted = length
        while int_lt(stop, wanted):
            insert_into_run(keys, values, start, stop)
            stop = int_add(stop, 1)
        if int_eq(int_sub(stop, start), length):
            return
        list_append(ends, stop)
        start = stop
    merge_all_runs(keys, values, ends)


@inline
def sort_by_sinking(keys: list[Any], values: Any) -> bool:
    """Sorts a few keys if they are all ints or all strs, whose comparisons nothing can observe."""
    if not is_optimized():
        return False
    first = list_get(keys, 0)
    if has_type(first, int):
        return sink_all(keys, values, int)
    return has_type(first, str) and sink_all(keys, values, str)


def sink_all(keys: list[Any], values: Any, cls: Any) -> bool:
    for key in keys:
        if not has_type(key, cls):
            return False
    index = 1
    while int_lt(index, list_len(keys)):
        key = list_get(keys, index)
        place = index
        while int_lt(0, place):
            before = list_get(keys, int_sub(place, 1))
            if not (has_type(key, cls) and has_type(before, cls) and less_than(key, before)):
                break
            list_set(keys, place, before)
            place = int_sub(place, 1)
        list_set(keys, place, key)
        if values is not None:
            move_item_back(values, index, place)
        index = int_add(index, 1)
    return True


@inline
def sort_by_primitive(keys: list[Any], values: Any, ordered: Small) -> bool:
    if not is_optimized():
        return False
    length = list_len(keys)
    # Merging is faster for a list that is mostly in order.
    if int_lt(length, SHORTEST_FOR_PRIMITIVE) or int_lt(int_sub(length, int_shr(length, 2)), ordered):
        return False
    first = list_get(keys, 0)
    if is_instance(first, tuple) and not has_type(first, tuple):
        return sort_as_tuples(keys, keys) if values is None else sort_as_tuples(keys, values)
    return list_sort_plain(keys, keys) if values is None else list_sort_plain(values, keys)


def sort_as_tuples(keys: list[Any], items: list[Any]) -> bool:
    """For keys of one subclass that orders them as `tuple` does, such as named tuples."""
    cls = type_of(list_get(keys, 0))
    if type_lookup(cls, "__lt__") is not type_lookup(tuple, "__lt__"):
        return False
    exact: list[Any] = []
    for key in keys:
        if not is_instance(key, tuple) or type_of(key) is not cls:
            return False
        list_append(exact, as_tuple(key))
    return list_sort_plain(items, exact)


def reverse_run(keys: list[Any], values: Any, start: Small, stop: Small) -> None:
    reverse_list(keys, start, stop)
    if values is not None:
        reverse_list(values, start, stop)


def ascent_end(keys: list[Any], index: Small, length: Small) -> Small:
    while int_lt(index, length) and not less_than(list_get(keys, index), list_get(keys, int_sub(index, 1))):
        index = int_add(index, 1)
    return index


def find_run(keys: list[Any], values: Any, start: Small, length: Small) -> Small:
    """The end of the run that begins at `start`. One that descends is turned round."""
    index = ascent_end(keys, int_add(start, 1), length)
    if int_eq(index, length):
        return index
    if int_lt(int_add(start, 1), index):
        if less_than(list_get(keys, start), list_get(keys, int_sub(index, 1))):
            return index
        reverse_run(keys, values, start, index)
    # Each stretch of equal keys is reversed by itself, so that reversing the whole run restores it.
    equal_from = index
    index = int_add(index, 1)
    while int_lt(index, length):
        previous = list_get(keys, int_sub(index, 1))
        current = list_get(keys, index)
        if less_than(current, previous):
            reverse_run(keys, values, equal_from, index)
            equal_from = index
        elif less_than(previous, current):
            break
        index = int_add(index, 1)
    reverse_run(keys, values, equal_from, index)
    reverse_run(keys, values, start, index)
    return ascent_end(keys, index, length)


def place_after_equals(keys: list[Any], key: Any, low: Small, high: Small) -> Small:
    while int_lt(low, high):
        middle = int_shr(int_add(low, high), 1)
        if less_than(key, list_get(keys, middle)):
            high = middle
        else:
            low = int_add(middle, 1)
    return low


def insert_into_run(keys: list[Any], values: Any, start: Small, index: Small) -> None:
    place = place_after_equals(keys, list_get(keys, index), start, index)
    move_item_back(keys, index, place)
    if values is not None:
        move_item_back(values, index, place)


@inline
def move_item_back(items: list[Any], index: Small, place: Small) -> None:
    item = list_get(items, index)
    while int_lt(place, index):
        before = int_sub(index, 1)
        list_set(items, index, list_get(items, before))
        index = before
    list_set(items, place, item)


def merge_all_runs(keys: list[Any], values: Any, ends: list[Small]) -> None:
    spare_keys: list[Any] = []
    spare_values: list[Any] = []
    while int_lt(1, list_len(ends)):
        start = 0
        run = 0
        while int_lt(run, list_len(ends)):
            stop = list_get(ends, run)
            if int_lt(int_add(run, 1), list_len(ends)):
                middle = stop
                stop = list_get(ends, int_add(run, 1))
                merge_runs(keys, values, spare_keys, spare_values, start, middle, stop)
            list_set(ends, int_shr(run, 1), stop)
            start = stop
            run = int_add(run, 2)
        list_truncate(ends, int_shr(run, 1))


def merge_runs(
    keys: list[Any],
    values: Any,
    spare_keys: list[Any],
    spare_values: list[Any],
    start: Small,
    right: Small,
    stop: Small,
) -> None:
    # The left run's keys up to the right run's first are in place.
    target = place_after_equals(keys, list_get(keys, right), start, right)
    count = int_sub(right, target)
    list_truncate(spare_keys, 0)
    list_extend(spare_keys, keys, target, right)
    if values is not None:
        list_truncate(spare_values, 0)
        list_extend(spare_values, values, target, right)
    left = 0
    try:
        while int_lt(left, count) and int_lt(right, stop):
            left_key = list_get(spare_keys, left)
            right_key = list_get(keys, right)
            if less_than(right_key, left_key):
                list_set(keys, target, right_key)
                if values is not None:
                    list_set(values, target, list_get(values, right))
                right = int_add(right, 1)
            else:
                list_set(keys, target, left_key)
                if values is not None:
                    list_set(values, target, list_get(spare_values, left))
                left = int_add(left, 1)
            target = int_add(target, 1)
    finally:
        # The gap is just as wide as the rest of the left run, so a comparison that raises loses no item.
        copy_items_back(keys, target, spare_keys, left)
        if values is not None:
            copy_items_back(values, target, spare_values, left)


def copy_items_back(items: list[Any], target: Small, spare: list[Any], index: Small) -> None:
    while int_lt(index, list_len(spare)):
        list_set(items, target, list_get(spare, index))
        target = int_add(target, 1)
        index = int_add(index, 1)
