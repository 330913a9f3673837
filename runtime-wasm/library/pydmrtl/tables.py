"""Large displays that hold only data. Each function makes one depth of them from the next."""

from typing import Any

from .dicts import dict_store
from .intrinsics import list_append
from .markers import fresh
from .primitives.containers import tuple_from_list


@fresh
def table_lists(lengths: tuple[int, ...], items: list[Any]) -> list[list[Any]]:
    rows: list[list[Any]] = []
    start = 0
    for length in lengths:
        list_append(rows, [items[start + index] for index in range(length)])
        start += length
    return rows


@fresh
def table_tuples(lengths: tuple[int, ...], items: list[Any]) -> list[tuple[Any, ...]]:
    return [tuple_from_list(row) for row in table_lists(lengths, items)]


@fresh
def table_dicts(lengths: tuple[int, ...], keys: tuple[Any, ...], values: list[Any]) -> list[dict[Any, Any]]:
    rows: list[dict[Any, Any]] = []
    start = 0
    for length in lengths:
        row: dict[Any, Any] = {}
        for index in range(start, start + length):
            dict_store(row, keys[index], values[index])
        list_append(rows, row)
        start += length
    return rows


@fresh
def table_merge(choices: tuple[bool, ...], first: list[Any], second: list[Any]) -> list[Any]:
    """Takes from `first` for each true choice, and from `second` for each other."""
    merged: list[Any] = []
    taken = 0
    for is_first in choices:
        list_append(merged, first[taken] if is_first else second[len(merged) - taken])
        taken += is_first
    return merged
