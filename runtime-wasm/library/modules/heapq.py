"""Heap queues. Items end up in the same places as on CPython, since programs print heaps."""

from typing import Any

from pydmrtl.errors import index_error, runtime_error, type_error, type_name
from pydmrtl.intrinsics import (
    UNBOUND,
    int_add,
    int_eq,
    int_lt,
    int_shr,
    int_sub,
    is_instance,
    list_append,
    list_get,
    list_len,
    list_set,
    list_truncate,
)
from pydmrtl.iteration import get_iter, iter_next
from pydmrtl.lists import as_list
from pydmrtl.markers import inline, keyed
from pydmrtl.operators import less_than

__native__ = True

__all__ = [
    "heappush", "heappop", "heapify", "heapreplace", "heappushpop", "heappush_max", "heappop_max", "heapify_max",
    "heapreplace_max", "heappushpop_max", "nlargest", "nsmallest", "merge",
]  # fmt: skip


@inline
def _items(heap: Any, what: str) -> Any:
    if not is_instance(heap, list):
        type_error(f"{what} must be list, not {'None' if heap is None else type_name(heap)}")
    return as_list(heap)


@inline
def _precedes(first: Any, second: Any, largest_first: bool) -> bool:
    return less_than(second, first) if largest_first else less_than(first, second)


@inline
def _expect_size(items: list[Any], size: int) -> None:
    if not int_eq(list_len(items), size):
        runtime_error("list changed size during iteration")


@inline
def _swap(items: list[Any], first: int, second: int) -> None:
    item = list_get(items, first)
    list_set(items, first, list_get(items, second))
    list_set(items, second, item)


@keyed("largest_first")
def _rise(items: list[Any], top: int, position: int, largest_first: bool) -> None:
    size = list_len(items)
    while int_lt(top, position):
        parent = int_shr(int_sub(position, 1), 1)
        rises = _precedes(list_get(items, position), list_get(items, parent), largest_first)
        _expect_size(items, size)
        if not rises:
            return
        _swap(items, parent, position)
        position = parent


@keyed("largest_first")
def _sink(items: list[Any], top: int, largest_first: bool) -> None:
    """Takes the item down to a leaf and lets it rise, which needs fewer comparisons than stopping on the way."""
    size = list_len(items)
    position = top
    while int_lt(position, int_shr(size, 1)):
        child = int_add(int_add(position, position), 1)
        sibling = int_add(child, 1)
        if int_lt(sibling, size):
            if not _precedes(list_get(items, child), list_get(items, sibling), largest_first):
                child = sibling
            _expect_size(items, size)
        _swap(items, position, child)
        position = child
    _rise(items, top, position, largest_first)


@keyed("largest_first")
def _push(items: list[Any], item: Any, largest_first: bool) -> None:
    list_append(items, item)
    _rise(items, 0, int_sub(list_len(items), 1), largest_first)


@keyed("largest_first")
def _replace(items: list[Any], item: Any, largest_first: bool) -> Any:
    if int_eq(list_len(items), 0):
        index_error("index out of range")
    first = list_get(items, 0)
    list_set(items, 0, item)
    _sink(items, 0, largest_first)
    return first


@keyed("largest_first")
def _pop(items: list[Any], largest_first: bool) -> Any:
    last = int_sub(list_len(items), 1)
    if int_lt(last, 0):
        index_error("index out of range")
    item = list_get(items, last)
    list_truncate(items, last)
    return item if int_eq(last, 0) else _replace(items, item, largest_first)


@keyed("largest_first")
def _push_pop(items: list[Any], item: Any, largest_first: bool) -> Any:
    if int_lt(0, list_len(items)) and _precedes(list_get(items, 0), item, largest_first):
        return _replace(items, item, largest_first)
    return item


@keyed("largest_first")
def _heapify(items: list[Any], largest_first: bool) -> None:
    position = int_shr(list_len(items), 1)
    while int_lt(0, position):
        position = int_sub(position, 1)
        _sink(items, position, largest_first)


def heappush(heap: Any, item: Any, /) -> None:
    _push(_items(heap, "heappush() argument 1"), item, False)


def heappop(heap: Any, /) -> Any:
    return _pop(_items(heap, "heappop() argument"), False)


def heapify(heap: Any, /) -> None:
    _heapify(_items(heap, "heapify() argument"), False)


def heapreplace(heap: Any, item: Any, /) -> Any:
    return _replace(_items(heap, "heapreplace() argument 1"), item, False)


def heappushpop(heap: Any, item: Any, /) -> Any:
    return _push_pop(_items(heap, "heappushpop() argument 1"), item, False)


def heappush_max(heap: Any, item: Any, /) -> None:
    _push(_items(heap, "heappush_max() argument 1"), item, True)


def heappop_max(heap: Any, /) -> Any:
    return _pop(_items(heap, "heappop_max() argument"), True)


def heapify_max(heap: Any, /) -> None:
    _heapify(_items(heap, "heapify_max() argument"), True)


def heapreplace_max(heap: Any, item: Any, /) -> Any:
    return _replace(_items(heap, "heapreplace_max() argument 1"), item, True)


def heappushpop_max(heap: Any, item: Any, /) -> Any:
    return _push_pop(_items(heap, "heappushpop_max() argument 1"), item, True)


def nsmallest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return _best(n, iterable, key, False)


def nlargest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return _best(n, iterable, key, True)


def _best(count: int, iterable: Any, key: Any, largest: bool) -> list[Any]:
    """Holds only `count` items at a time. The heap's top is the worst of them, and among equals the latest."""
    if count <= 0:
        return []
    direction = -1 if largest else 1
    kept: list[tuple[Any, int, Any]] = []
    for order, item in enumerate(iterable):
        rank = item if key is None else key(item)
        if order < count:
            _push(kept, (rank, order * direction, item), not largest)
        elif _precedes(rank, kept[0][0], largest):
            _replace(kept, (rank, order * direction, item), not largest)
    kept.sort(reverse=largest)
    return [entry[2] for entry in kept]


def merge(*iterables: Any, key: Any = None, reverse: bool = False) -> Any:
    largest_first = bool(reverse)
    direction = -1 if largest_first else 1
    heads: list[tuple[Any, int, Any, Any]] = []
    for order, iterable in enumerate(iterables):
        iterator = get_iter(iterable)
        item = iter_next(iterator)
        if item is not UNBOUND:
            heads.append((item if key is None else key(item), order * direction, item, iterator))
    _heapify(heads, largest_first)
    while heads:
        _, order, item, iterator = heads[0]
        yield item
        item = iter_next(iterator)
        if item is UNBOUND:
            _pop(heads, largest_first)
        else:
            rank = item if key is None or len(heads) == 1 else key(item)
            _replace(heads, (rank, order, item, iterator), largest_first)
