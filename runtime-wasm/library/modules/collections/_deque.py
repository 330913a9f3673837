"""`deque`, as a ring in a list whose length is zero or a power of two.

Free places hold copies of some item and not `None`, so that the ring has the items' type.
"""

from typing import Any

from pydmrtl.copying import default_state
from pydmrtl.errors import index_error, type_name
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import UNBOUND
from pydmrtl.ints import to_index
from pydmrtl.iteration import ModuleIterator
from pydmrtl.iterators import count_in_iterable
from pydmrtl.markers import inline, outline
from pydmrtl.operators import same_or_equal
from pydmrtl.sequences import (
    BEYOND_ANY_LENGTH,
    COMPARE_EQ,
    COMPARE_GE,
    COMPARE_GT,
    COMPARE_LE,
    COMPARE_LT,
    COMPARE_NE,
    compare_by,
    enter_repr,
    index_bound,
    is_index,
    join_reprs,
    leave_repr,
    position_in,
    repeat_times,
    to_ssize,
)
from pydmrtl.slices import fit_slice_bound


class deque:
    __module__ = "collections"
    __slots__ = ("_ring", "_ring_head", "_ring_size", "_ring_limit", "_ring_changes", "__weakref__")

    _ring: list[Any]
    _ring_head: int
    _ring_size: int
    _ring_limit: int
    _ring_changes: int

    __hash__ = None  # type: ignore[assignment]
    __match_sequence__ = True

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        self = object.__new__(cls)
        self._ring = []
        self._ring_head = 0
        self._ring_size = 0
        self._ring_limit = -1
        self._ring_changes = 0
        return self

    def __init__(self, iterable: Any = UNBOUND, maxlen: Any = None) -> None:
        if maxlen is None:
            self._ring_limit = -1
        elif not isinstance(maxlen, int):
            raise TypeError("an integer is required")
        elif maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        else:
            self._ring_limit = to_ssize(maxlen)
        _clear(self)
        if iterable is not UNBOUND:
            _extend(self, iterable)

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @property
    def maxlen(self) -> Any:
        return None if self._ring_limit < 0 else self._ring_limit

    def __len__(self) -> int:
        return self._ring_size

    def __getitem__(self, index: Any, /) -> Any:
        return self._ring[_place(self, _position(self, index))]

    def __setitem__(self, index: Any, value: Any, /) -> None:
        self._ring[_place(self, _position(self, index))] = value

    def __delitem__(self, index: Any, /) -> None:
        _delete(self, _position(self, index))

    def __contains__(self, value: Any, /) -> bool:
        return _search(self, value, 0, self._ring_size, RuntimeError) >= 0

    def __iter__(self) -> Any:
        return _deque_iterator(self, 0, 1)

    def __reversed__(self) -> Any:
        return _deque_reverse_iterator(self, self._ring_size - 1, -1)

    def __add__(self, other: Any, /) -> Any:
        if not isinstance(other, deque):
            raise TypeError(f'can only concatenate deque (not "{type_name(other)}") to deque')
        result = deque.copy(self)
        _extend(result, other)
        return result

    def __iadd__(self, other: Any, /) -> Any:
        _extend(self, other)
        return self

    def __mul__(self, count: Any, /) -> Any:
        return deque.__imul__(deque.copy(self), count)

    __rmul__ = __mul__

    def __imul__(self, count: Any, /) -> Any:
        if not is_index(count):
            raise TypeError(f"can't multiply sequence by non-int of type '{type_name(count)}'")
        times = repeat_times(count)
        items = _items(self) * (times if self._ring_limit < 0 else min(times, self._ring_limit))
        _clear(self)
        _extend(self, items)
        return self

    def __eq__(self, other: Any, /) -> Any:
        return compare_by(_items(self), _items(other), COMPARE_EQ) if isinstance(other, deque) else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        return compare_by(_items(self), _items(other), COMPARE_NE) if isinstance(other, deque) else NotImplemented

    def __lt__(self, other: Any, /) -> Any:
        return compare_by(_items(self), _items(other), COMPARE_LT) if isinstance(other, deque) else NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return compare_by(_items(self), _items(other), COMPARE_LE) if isinstance(other, deque) else NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return compare_by(_items(self), _items(other), COMPARE_GT) if isinstance(other, deque) else NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return compare_by(_items(self), _items(other), COMPARE_GE) if isinstance(other, deque) else NotImplemented

    def __repr__(self) -> str:
        if not enter_repr(self):
            return "[...]"
        try:
            limit = "" if self._ring_limit < 0 else f", maxlen={self._ring_limit}"
            return f"{type_name(self)}([{join_reprs(list(self))}]{limit})"
        finally:
            leave_repr()

    def __reduce__(self) -> Any:
        arguments = () if self._ring_limit < 0 else ((), self._ring_limit)
        return type(self), arguments, self.__getstate__(), iter(self)

    def __getstate__(self) -> Any:
        table, slots = default_state(self)
        added = {name: value for name, value in slots.items() if name not in deque.__slots__}
        return (table, added) if added else table

    def append(self, item: Any, /) -> None:
        _append(self, item)

    def appendleft(self, item: Any, /) -> None:
        _append_left(self, item)

    def pop(self) -> Any:
        return _pop(self)

    def popleft(self) -> Any:
        return _pop_left(self)

    def extend(self, iterable: Any, /) -> None:
        _extend(self, iterable)

    def extendleft(self, iterable: Any, /) -> None:
        for item in _items(self) if iterable is self else iterable:
            _append_left(self, item)

    def clear(self) -> None:
        _clear(self)

    def copy(self) -> Any:
        return type(self)(self) if self._ring_limit < 0 else type(self)(self, self._ring_limit)

    __copy__ = copy

    def count(self, value: Any, /) -> int:
        return count_in_iterable(_deque_iterator(self, 0, 1), value)

    def index(self, value: Any, start: Any = 0, stop: Any = BEYOND_ANY_LENGTH, /) -> int:
        first = index_bound(start, self._ring_size)
        end = index_bound(stop, self._ring_size)
        position = _search(self, value, first, min(end, self._ring_size), RuntimeError)
        if position < 0:
            raise ValueError("deque.index(x): x not in deque")
        return position

    def insert(self, index: Any, value: Any, /) -> None:
        position = fit_slice_bound(to_ssize(index), self._ring_size, 1)
        if self._ring_size == self._ring_limit:
            raise IndexError("deque already at its maximum size")
        _rotate(self, -position)
        _append_left(self, value)
        _rotate(self, position)

    def remove(self, value: Any, /) -> None:
        position = _search(self, value, 0, self._ring_size, IndexError)
        if position < 0:
            raise ValueError("deque.remove(x): x not in deque")
        _delete(self, position)

    def reverse(self) -> None:
        items = _items(self)
        _clear(self)
        for item in items:
            _append_left(self, item)

    def rotate(self, n: Any = 1, /) -> None:
        _rotate(self, to_ssize(n))


class _deque_iterator(ModuleIterator):
    __module__ = "collections"
    __slots__ = ("_queue", "_position", "_stride", "_left", "_changes")

    def __init__(self, queue: deque, position: int, stride: int) -> None:
        self._queue = queue
        self._position = position
        self._stride = stride
        self._left = queue._ring_size
        self._changes = queue._ring_changes

    def _next_item(self) -> Any:
        queue = self._queue
        if queue._ring_changes != self._changes and (self._left > 0 or self._stride > 0):
            self._left = 0
            raise RuntimeError("deque mutated during iteration")
        if self._left == 0:
            return UNBOUND
        position = self._position
        self._position = position + self._stride
        self._left -= 1
        return queue._ring[_place(queue, position)]

    def __length_hint__(self) -> int:
        return self._left


class _deque_reverse_iterator(_deque_iterator):
    __module__ = "collections"
    __slots__ = ()


@inline
def _place(queue: deque, position: int) -> int:
    return (queue._ring_head + position) & (len(queue._ring) - 1)


def _position(queue: deque, index: Any) -> int:
    if not is_index(index):
        raise TypeError(f"sequence index must be integer, not '{type_name(index)}'")
    return position_in(to_index(index), queue._ring_size, "deque index out of range")


def _items(queue: deque) -> list[Any]:
    return [queue._ring[_place(queue, position)] for position in range(queue._ring_size)]


def _clear(queue: deque) -> None:
    if queue._ring_size:
        queue._ring_changes += 1
    queue._ring.clear()
    queue._ring_head = 0
    queue._ring_size = 0


@outline
def _grow(queue: deque, filler: Any) -> None:
    """Doubles a full ring. Each item is then in it twice, and so also at its new place."""
    ring = queue._ring
    if ring:
        ring *= 2
    else:
        ring.append(filler)


@inline
def _append(queue: deque, item: Any) -> None:
    size = queue._ring_size
    if size == len(queue._ring):
        _grow(queue, item)
    queue._ring[_place(queue, size)] = item
    queue._ring_changes += 1
    if size == queue._ring_limit:
        queue._ring_head = _place(queue, 1)
    else:
        queue._ring_size = size + 1


@inline
def _append_left(queue: deque, item: Any) -> None:
    size = queue._ring_size
    if size == len(queue._ring):
        _grow(queue, item)
    head = _place(queue, -1)
    queue._ring[head] = item
    queue._ring_head = head
    queue._ring_changes += 1
    if size != queue._ring_limit:
        queue._ring_size = size + 1


@inline
def _pop(queue: deque) -> Any:
    last = queue._ring_size - 1
    if last < 0:
        index_error("pop from an empty deque")
    queue._ring_size = last
    queue._ring_changes += 1
    return queue._ring[_place(queue, last)]


@inline
def _pop_left(queue: deque) -> Any:
    if queue._ring_size == 0:
        index_error("pop from an empty deque")
    item = queue._ring[queue._ring_head]
    queue._ring_head = _place(queue, 1)
    queue._ring_size -= 1
    queue._ring_changes += 1
    return item


def _extend(queue: deque, iterable: Any) -> None:
    if isinstance(iterable, deque) and iterable is queue:
        for item in _items(queue):
            _append(queue, item)
    else:
        for item in iterable:
            _append(queue, item)


def _rotate(queue: deque, steps: int) -> None:
    size = queue._ring_size
    if size <= 1:
        return
    queue._ring_changes += 1
    steps %= size
    if steps <= size // 2:
        for _ in range(steps):
            _append_left(queue, _pop(queue))
    else:
        for _ in range(size - steps):
            _append(queue, _pop_left(queue))


def _delete(queue: deque, position: int) -> None:
    _rotate(queue, -position)
    _pop_left(queue)
    _rotate(queue, position)


def _search(queue: deque, value: Any, start: int, stop: int, error: Any) -> int:
    changes = queue._ring_changes
    for position in range(start, stop):
        equal = same_or_equal(queue._ring[_place(queue, position)], value)
        if queue._ring_changes != changes:
            raise error("deque mutated during iteration")
        if equal:
            return position
    return -1
