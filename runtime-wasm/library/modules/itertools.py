"""Iterator building blocks.

They are classes, not generators: they check their arguments when called, survive an exception from a
callback, and can be subclassed.
"""

from typing import Any

from pydmrtl.calls import has_special
from pydmrtl.errors import type_name
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import UNBOUND, has_type, list_get, list_set
from pydmrtl.ints import as_int, to_index
from pydmrtl.iteration import ModuleIterator, get_iter, iter_next
from pydmrtl.lists import reverse_list
from pydmrtl.operators import same_or_equal
from pydmrtl.primitives.containers import tuple_from_list
from pydmrtl.sequences import fits_ssize, is_index, to_ssize

__native__ = True


class _Iterator:
    __slots__ = ()

    def __iter__(self) -> Any:
        return self


class _ShortIterator(ModuleIterator):
    """For those that inner loops often exhaust, and that call nothing that may raise `StopIteration`."""

    __slots__ = ()


def _is_number(value: Any) -> bool:
    return (
        is_index(value) or has_special(value, "__float__") or has_special(value, "__int__") or has_type(value, complex)
    )


class count(_Iterator):
    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        if not _is_number(start) or not _is_number(step):
            raise TypeError("a number is required")
        self._upcoming = as_int(start) if isinstance(start, int) and isinstance(step, int) and step == 1 else start
        self._step = step

    def __next__(self) -> Any:
        current = self._upcoming
        self._upcoming = current + self._step
        return current

    def __repr__(self) -> str:
        if isinstance(self._step, int) and self._step == 1:
            return f"{type_name(self)}({self._upcoming!r})"
        return f"{type_name(self)}({self._upcoming!r}, {self._step!r})"


class cycle(_Iterator):
    def __init__(self, iterable: Any, /) -> None:
        self._source = get_iter(iterable)
        self._saved: list[Any] = []
        self._position = -1

    def __next__(self) -> Any:
        if self._position < 0:
            item = iter_next(self._source)
            if item is not UNBOUND:
                self._saved.append(item)
                return item
            self._position = 0
        if not self._saved:
            raise StopIteration
        position = self._position
        self._position = (position + 1) % len(self._saved)
        return self._saved[position]


class repeat(_ShortIterator):
    def __init__(self, object: Any, times: Any = UNBOUND) -> None:
        self._item = object
        self._left = -1 if times is UNBOUND else max(to_ssize(times), 0)

    def _next_item(self) -> Any:
        if self._left == 0:
            return UNBOUND
        if self._left > 0:
            self._left -= 1
        return self._item

    def __length_hint__(self) -> int:
        if self._left < 0:
            raise TypeError("len() of unsized object")
        return self._left

    def __repr__(self) -> str:
        if self._left < 0:
            return f"{type_name(self)}({self._item!r})"
        return f"{type_name(self)}({self._item!r}, {self._left})"


class accumulate(_Iterator):
    def __init__(self, iterable: Any, func: Any = None, *, initial: Any = None) -> None:
        self._source = get_iter(iterable)
        self._combine = func
        self._started = False
        self._has_initial = initial is not None
        if initial is not None:
            self._total = initial

    def __next__(self) -> Any:
        if self._started:
            item = next(self._source)
            combine = self._combine
            self._total = self._total + item if combine is None else combine(self._total, item)
        elif not self._has_initial:
            self._total = next(self._source)
        self._started = True
        return self._total


class batched(_Iterator):
    def __init__(self, iterable: Any, n: Any, *, strict: Any = False) -> None:
        self._size = to_ssize(n)
        if self._size < 1:
            raise ValueError("n must be at least one")
        self._source = get_iter(iterable)
        self._strict = bool(strict)

    def __next__(self) -> Any:
        batch: list[Any] = []
        while len(batch) < self._size:
            item = iter_next(self._source)
            if item is UNBOUND:
                if not batch:
                    raise StopIteration
                if self._strict:
                    raise ValueError("batched(): incomplete batch")
                break
            batch.append(item)
        return tuple(batch)


class chain(_Iterator):
    def __init__(self, /, *iterables: Any) -> None:
        self._sources: Any = get_iter(iterables)
        self._current: Any = None

    @classmethod
    def from_iterable(cls, iterable: Any, /) -> Any:
        result = object.__new__(cls)
        result._sources = get_iter(iterable)
        result._current = None
        return result

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    def __next__(self) -> Any:
        while True:
            current = self._current
            if current is not None:
                item = iter_next(current)
                if item is not UNBOUND:
                    return item
                self._current = None
            sources = self._sources
            if sources is None:
                raise StopIteration
            try:
                self._current = get_iter(next(sources))
            except BaseException:
                self._sources = None
                raise


class compress(_Iterator):
    def __init__(self, data: Any, selectors: Any) -> None:
        self._source = get_iter(data)
        self._selectors = get_iter(selectors)

    def __next__(self) -> Any:
        while True:
            item = next(self._source)
            if next(self._selectors):
                return item


class dropwhile(_Iterator):
    def __init__(self, predicate: Any, iterable: Any, /) -> None:
        self._predicate = predicate
        self._source = get_iter(iterable)
        self._dropping = True

    def __next__(self) -> Any:
        item = next(self._source)
        while self._dropping and self._predicate(item):
            item = next(self._source)
        self._dropping = False
        return item


class takewhile(_Iterator):
    def __init__(self, predicate: Any, iterable: Any, /) -> None:
        self._predicate = predicate
        self._source = get_iter(iterable)
        self._taking = True

    def __next__(self) -> Any:
        if self._taking:
            item = next(self._source)
            if self._predicate(item):
                return item
            self._taking = False
        raise StopIteration


class filterfalse(_Iterator):
    def __init__(self, function: Any, iterable: Any, /) -> None:
        self._predicate = function
        self._source = get_iter(iterable)

    def __next__(self) -> Any:
        predicate = self._predicate
        while True:
            item = next(self._source)
            if not (item if predicate is None else predicate(item)):
                return item


class groupby(_Iterator):
    # These are unset until the first item is read: `None` would become part of their types.
    _item: Any
    _item_key: Any
    _group_key: Any

    def __init__(self, iterable: Any, key: Any = None) -> None:
        self._source = get_iter(iterable)
        self._key_function = key
        self._holds_item = False
        self._group = 0
        self._in_group = False

    def _read(self) -> None:
        item = next(self._source)
        key = self._key_function
        self._item_key = item if key is None else key(item)
        self._item = item
        self._holds_item = True

    def __next__(self) -> Any:
        self._group += 1
        if not self._holds_item:
            self._read()
        while self._in_group and same_or_equal(self._group_key, self._item_key):
            self._read()
        self._in_group = True
        self._group_key = self._item_key
        return self._item_key, _grouper(self)


class _grouper(_Iterator):
    def __init__(self, parent: groupby) -> None:
        self._parent = parent
        self._group = parent._group

    def __next__(self) -> Any:
        parent = self._parent
        if parent._group != self._group:
            raise StopIteration
        if not parent._holds_item:
            parent._read()
        if not same_or_equal(parent._group_key, parent._item_key):
            raise StopIteration
        parent._holds_item = False
        return parent._item


def _islice_number(value: Any, default: int, least: int, message: str) -> int:
    if value is None:
        return default
    if is_index(value):
        number = to_index(value)
        if number >= least and fits_ssize(number):
            return number
    raise ValueError(message)


class islice(_Iterator):
    def __init__(self, iterable: Any, first: Any, second: Any = UNBOUND, step: Any = None, /) -> None:
        allowed = "for islice() must be None or an integer: 0 <= x <= sys.maxsize."
        self._stop = _islice_number(first if second is UNBOUND else second, -1, 0, "Stop argument " + allowed)
        self._wanted = 0 if second is UNBOUND else _islice_number(first, 0, 0, "Indices " + allowed)
        self._step = _islice_number(step, 1, 1, "Step for islice() must be a positive integer or None.")
        self._source: Any = get_iter(iterable)
        self._taken = 0

    def __next__(self) -> Any:
        source = self._source
        if source is None:
            raise StopIteration
        try:
            while self._taken < self._wanted:
                next(source)
                self._taken += 1
            stop = self._stop
            if 0 <= stop <= self._taken:
                raise StopIteration
            item = next(source)
        except BaseException:
            self._source = None
            raise
        self._taken += 1
        wanted = self._wanted + self._step
        self._wanted = stop if 0 <= stop < wanted else wanted
        return item


class pairwise(_Iterator):
    def __init__(self, iterable: Any, /) -> None:
        self._source: Any = get_iter(iterable)
        self._started = False

    def __next__(self) -> Any:
        source = self._source
        if source is None:
            raise StopIteration
        try:
            if not self._started:
                self._previous = next(source)
                self._started = True
            pair = self._previous, next(source)
        except BaseException:
            self._source = None
            raise
        self._previous = pair[1]
        return pair


class starmap(_Iterator):
    def __init__(self, function: Any, iterable: Any, /) -> None:
        self._function = function
        self._source = get_iter(iterable)

    def __next__(self) -> Any:
        return self._function(*tuple(next(self._source)))


class _TeeLink:
    """One item of a shared stream. Links that every copy has passed become garbage."""

    item: Any

    def __init__(self) -> None:
        self.following: Any = None


class _tee(_Iterator):
    def __init__(self, iterable: Any, /) -> None:
        source = get_iter(iterable)
        is_copy = isinstance(source, _tee)
        self._source: Any = source._source if is_copy else source
        self._link: Any = source._link if is_copy else _TeeLink()

    def __next__(self) -> Any:
        link = self._link
        if link.following is None:
            link.item = next(self._source)
            link.following = _TeeLink()
        self._link = link.following
        return link.item

    def __copy__(self) -> Any:
        return _tee(self)


def tee(iterable: Any, n: Any = 2, /) -> tuple[Any, ...]:
    copies = to_ssize(n)
    if copies < 0:
        raise ValueError("n must be >= 0")
    if copies == 0:
        return ()
    first = _tee(iterable)
    return tuple([_tee(first) for _ in range(copies)])


class zip_longest(_Iterator):
    def __init__(self, /, *iterables: Any, fillvalue: Any = None) -> None:
        self._sources: list[Any] = [get_iter(iterable) for iterable in iterables]
        self._active = len(iterables)
        self._filler = fillvalue

    def __next__(self) -> Any:
        row = []
        for position, source in enumerate(self._sources):
            if self._active == 0:
                break
            item = UNBOUND if source is None else iter_next(source)
            if item is UNBOUND:
                if source is not None:
                    self._sources[position] = None
                    self._active -= 1
                item = self._filler
            row.append(item)
        if self._active == 0:
            raise StopIteration
        return tuple(row)


class product(_ShortIterator):
    def __init__(self, /, *iterables: Any, repeat: Any = 1) -> None:
        times = to_ssize(repeat)
        if times < 0:
            raise ValueError("repeat argument cannot be negative")
        pools = self._pools = [list(iterable) for iterable in iterables] * times if times else []
        self._indices = [0] * len(pools)
        self._started = False
        self._finished = not all(pools)
        # The items of the latest result. A step changes only the last few.
        self._row = [] if self._finished else [pool[0] for pool in pools]

    def _next_item(self) -> Any:
        if self._finished or (self._started and not self._step()):
            self._finished = True
            return UNBOUND
        self._started = True
        return tuple_from_list(self._row)

    def _step(self) -> bool:
        pools, indices, row = self._pools, self._indices, self._row
        position = len(pools)
        while position > 0:
            position -= 1
            pool = list_get(pools, position)
            index = list_get(indices, position) + 1
            if index >= len(pool):
                index = 0
            list_set(indices, position, index)
            list_set(row, position, list_get(pool, index))
            if index != 0:
                return True
        return False


class _Selection(_ShortIterator):
    """Yields the items of a pool at the first `_size` of `_indices`.

    In between, `_step` changes those and gives the position of the first change, or -1 if it can make none.
    """

    def _begin(self, pool: list[Any], size: int, repeats: bool) -> None:
        if size < 0:
            raise ValueError("r must be non-negative")
        self._pool = pool
        self._size = size
        self._started = False
        self._finished = size > len(pool) and not (repeats and pool)
        self._indices = [0] * size if repeats else list(range(len(pool)))
        self._row = [] if self._finished else pool[:1] * size if repeats else pool[:size]

    def _next_item(self: Any) -> Any:
        row = self._row
        position = -1 if self._finished else self._step() if self._started else len(row)
        if position < 0:
            self._finished = True
            return UNBOUND
        self._started = True
        pool, indices = self._pool, self._indices
        while position < len(row):
            list_set(row, position, list_get(pool, list_get(indices, position)))
            position += 1
        return tuple_from_list(row)


class combinations(_Selection):
    def __init__(self, iterable: Any, r: Any) -> None:
        size = to_ssize(r)
        self._begin(list(iterable), size, False)

    def _step(self) -> int:
        indices, size = self._indices, self._size
        slack = len(indices) - size
        position = size - 1
        if position >= 0 and list_get(indices, position) + 1 < len(indices):
            list_set(indices, position, list_get(indices, position) + 1)
            return position
        while position >= 0 and list_get(indices, position) == position + slack:
            position -= 1
        if position >= 0:
            offset = list_get(indices, position) + 1 - position
            for later in range(position, size):
                list_set(indices, later, later + offset)
        return position


class combinations_with_replacement(_Selection):
    def __init__(self, iterable: Any, r: Any) -> None:
        size = to_ssize(r)
        self._begin(list(iterable), size, True)

    def _step(self) -> int:
        indices = self._indices
        for position in range(self._size - 1, -1, -1):
            index = indices[position] + 1
            if index < len(self._pool):
                for later in range(position, self._size):
                    indices[later] = index
                return position
        return -1


class permutations(_Selection):
    def __init__(self, iterable: Any, r: Any = None) -> None:
        pool = list(iterable)
        if r is not None and not isinstance(r, int):
            raise TypeError("Expected int as r")
        self._begin(pool, len(pool) if r is None else to_ssize(r), False)

    def _step(self) -> int:
        # The unused indices are kept ascending. Reversed, they make this the last full permutation with its prefix.
        indices = self._indices
        length = len(indices)
        reverse_list(indices, self._size, length)
        pivot = length - 2
        while pivot >= 0 and list_get(indices, pivot) > list_get(indices, pivot + 1):
            pivot -= 1
        if pivot < 0:
            return -1
        moved = list_get(indices, pivot)
        successor = length - 1
        while list_get(indices, successor) < moved:
            successor -= 1
        list_set(indices, pivot, list_get(indices, successor))
        list_set(indices, successor, moved)
        reverse_list(indices, pivot + 1, length)
        return pivot
