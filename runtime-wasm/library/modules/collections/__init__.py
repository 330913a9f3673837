"""Specialised containers."""

from typing import Any

from pydmrtl.calls import has_special
from pydmrtl.dict_views import DictKeyIterator, OrderedDictItems, OrderedDictKeys, OrderedDictValues, walk_dict
from pydmrtl.dicts import as_dict, count_keys, dict_merge, find_key, live_key_at
from pydmrtl.errors import type_name
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import (
    UNBOUND,
    dict_key_at,
    dict_used,
    dict_value_at,
    has_type,
    object_new,
    type_lookup,
    type_of,
)
from pydmrtl.markers import keyed
from pydmrtl.primitives.containers import dict_move_to_front, dict_remove_at, dict_skip_removed
from pydmrtl.sequences import COMPARE_EQ, COMPARE_GE, COMPARE_LE, compare_by, enter_repr, join_reprs, leave_repr

from ._deque import deque
from ._namedtuple import namedtuple
from ._views import ItemsView, KeysView, ValuesView

__all__ = [
    "ChainMap",
    "Counter",
    "OrderedDict",
    "UserDict",
    "UserList",
    "UserString",
    "defaultdict",
    "deque",
    "namedtuple",
]


@keyed("name")
def __getattr__(name: str) -> Any:
    """These classes need `collections.abc`, which the others do without."""
    if name == "UserDict" or name == "UserList" or name == "UserString":
        from ._user import UserDict, UserList, UserString

        return UserDict if name == "UserDict" else UserList if name == "UserList" else UserString
    raise AttributeError("module 'collections' has no attribute '" + name + "'")


def _is_mapping(value: Any) -> bool:
    return isinstance(value, dict) or (has_special(value, "keys") and has_special(value, "items"))


def _store_all(target: Any, source: Any, named: dict[str, Any]) -> None:
    """`update`, through the target's own `__setitem__`."""
    if hasattr(source, "keys"):
        for key in source.keys():
            target[key] = source[key]
    else:
        for key, value in source:
            target[key] = value
    for key, value in named.items():
        target[key] = value


class defaultdict(dict):
    __slots__ = ("default_factory",)

    default_factory: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        self = dict.__new__(cls)
        self.default_factory = None
        return self

    def __init__(self, default_factory: Any = None, /, *args: Any, **kwargs: Any) -> None:
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = default_factory
        dict.__init__(self, *args, **kwargs)

    def __missing__(self, key: Any, /) -> Any:
        factory = self.default_factory
        if factory is None:
            raise KeyError(key)
        return as_dict(self).setdefault(key, factory())

    def __repr__(self) -> str:
        contents = dict.__repr__(self)
        factory = self.default_factory
        if factory is None:
            return f"{type_name(self)}(None, {contents})"
        if not enter_repr(factory):
            return f"{type_name(self)}(..., {contents})"
        try:
            return f"{type_name(self)}({factory!r}, {contents})"
        finally:
            leave_repr()

    def __reduce__(self) -> Any:
        arguments = () if self.default_factory is None else (self.default_factory,)
        return type(self), arguments, None, None, iter(self.items())

    def __or__(self, other: Any, /) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        result = type(self)(self.default_factory, self)
        dict_merge(as_dict(result), other)
        return result

    def __ror__(self, other: Any, /) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        result = type(self)(self.default_factory, other)
        dict_merge(as_dict(result), self)
        return result

    def copy(self) -> Any:
        return type(self)(self.default_factory, self)

    __copy__ = copy


class OrderedDict(dict):
    """The order is the dict's own: moving a key removes and adds it."""

    __slots__ = ("__dict__", "__weakref__")

    def __init__(self, other: Any = (), /, **kwargs: Any) -> None:
        _store_all(self, other, kwargs)

    def __setitem__(self, key: Any, value: Any, /) -> None:
        as_dict(self)[key] = value

    def __eq__(self, other: Any, /) -> Any:
        equal = dict.__eq__(self, other)
        if equal is True and isinstance(other, OrderedDict):
            return list(as_dict(self)) == list(as_dict(other))
        return equal

    def __ne__(self, other: Any, /) -> Any:
        equal = OrderedDict.__eq__(self, other)
        return NotImplemented if equal is NotImplemented else not equal

    def __or__(self, other: Any, /) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        result = type(self)(self)
        _store_all(result, other, {})
        return result

    def __ror__(self, other: Any, /) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        result = type(self)(other)
        _store_all(result, self, {})
        return result

    def __ior__(self, other: Any, /) -> Any:  # type: ignore[misc]
        _store_all(self, other, {})
        return self

    def __iter__(self) -> Any:
        return walk_dict(DictKeyIterator, as_dict(self))

    def __repr__(self) -> str:
        if not self:
            return f"{type_name(self)}()"
        if not enter_repr(self):
            return "..."
        try:
            return f"{type_name(self)}({dict(self)!r})"
        finally:
            leave_repr()

    def __reduce__(self) -> Any:
        return type(self), (), vars(self).copy() or None, None, iter(self.items())

    def keys(self) -> Any:
        return object_new(OrderedDictKeys, as_dict(self))

    def values(self) -> Any:
        return object_new(OrderedDictValues, as_dict(self))

    def items(self) -> Any:
        return object_new(OrderedDictItems, as_dict(self))

    def update(self, other: Any = (), /, **kwargs: Any) -> None:
        _store_all(self, other, kwargs)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default

    def pop(self, key: Any, default: Any = UNBOUND) -> Any:
        return dict.pop(self, key) if default is UNBOUND else dict.pop(self, key, default)

    def popitem(self, last: Any = True) -> tuple[Any, Any]:
        table = as_dict(self)
        if not table:
            raise KeyError("dictionary is empty")
        if last:
            return table.popitem()
        index = _first_entry(table)
        item = live_key_at(table, index), dict_value_at(table, index)
        dict_remove_at(table, index)
        return item

    def move_to_end(self, key: Any, last: Any = True) -> None:
        table = as_dict(self)
        index = find_key(table, key)
        if index < 0:
            raise KeyError(key)
        if index == (dict_used(table) - 1 if last else _first_entry(table)):
            return
        if last:
            stored = live_key_at(table, index)
            value = dict_value_at(table, index)
            dict_remove_at(table, index)
            table[stored] = value
        else:
            dict_move_to_front(table, index)

    def copy(self) -> Any:
        result = type(self)()
        _store_all(result, self, {})
        return result


def _first_entry(table: dict[Any, Any]) -> int:
    """Of a dict that is not empty."""
    return dict_skip_removed(table, 0) if dict_key_at(table, 0) is UNBOUND else 0


class Counter(dict):
    def __init__(self, iterable: Any = None, /, **kwargs: Any) -> None:
        self.update(iterable, **kwargs)

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        if key in self:
            dict.__delitem__(self, key)

    def __repr__(self) -> str:
        if not self:
            return f"{type_name(self)}()"
        try:
            contents = dict(self.most_common())
        except TypeError:
            contents = dict(self)
        return f"{type_name(self)}({contents!r})"

    def __reduce__(self) -> Any:
        return type(self), (dict(self),)

    @classmethod
    def fromkeys(cls, iterable: Any, v: Any = None) -> Any:
        raise NotImplementedError("Counter.fromkeys() is undefined.  Use Counter(iterable) instead.")

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: Any = None) -> list[tuple[Any, Any]]:
        if has_type(n, int) and n == 1 and self:
            return [max(self.items(), key=lambda item: item[1])]
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self) -> Any:
        return (key for key, count in self.items() for _ in range(count))

    def update(self, iterable: Any = None, /, **kwargs: Any) -> None:
        if iterable is None:
            pass
        elif not _is_mapping(iterable):
            if _stores_as_dict(type_of(self)):
                count_keys(as_dict(self), iterable)
            else:
                for key in iterable:
                    self[key] = self.get(key, 0) + 1
        elif self:
            for key, count in iterable.items():
                self[key] = count + self.get(key, 0)
        else:
            dict.update(self, iterable)
        if kwargs:
            self.update(kwargs)

    def subtract(self, iterable: Any = None, /, **kwargs: Any) -> None:
        if iterable is None:
            pass
        elif _is_mapping(iterable):
            for key, count in iterable.items():
                self[key] = self.get(key, 0) - count
        else:
            for key in iterable:
                self[key] = self.get(key, 0) - 1
        if kwargs:
            self.subtract(kwargs)

    def copy(self) -> Any:
        return type(self)(self)

    def __eq__(self, other: Any) -> Any:
        return _all_counts(self, other, COMPARE_EQ) if isinstance(other, Counter) else NotImplemented

    def __ne__(self, other: Any) -> Any:
        return not self == other if isinstance(other, Counter) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return _all_counts(self, other, COMPARE_LE) if isinstance(other, Counter) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return _all_counts(self, other, COMPARE_GE) if isinstance(other, Counter) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other if isinstance(other, Counter) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self >= other and self != other if isinstance(other, Counter) else NotImplemented

    def __add__(self, other: Any) -> Any:
        return _combine_counts(self, other, lambda a, b: a + b)

    def __sub__(self, other: Any) -> Any:
        return _combine_counts(self, other, lambda a, b: a - b)

    def __or__(self, other: Any) -> Any:
        return _combine_counts(self, other, lambda a, b: b if a < b else a)

    def __and__(self, other: Any) -> Any:
        return _combine_counts(self, other, lambda a, b: a if a < b else b)

    def __pos__(self) -> Any:
        return Counter({key: count for key, count in self.items() if count > 0})

    def __neg__(self) -> Any:
        return Counter({key: 0 - count for key, count in self.items() if count < 0})

    def __iadd__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] += count
        return _drop_spent(self)

    def __isub__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] -= count
        return _drop_spent(self)

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return _drop_spent(self)

    def __iand__(self, other: Any) -> Any:
        for key, count in self.items():
            if other[key] < count:
                self[key] = other[key]
        return _drop_spent(self)


def _stores_as_dict(cls: Any) -> bool:
    if type_lookup(cls, "get") is not type_lookup(dict, "get"):
        return False
    return type_lookup(cls, "__setitem__") is type_lookup(dict, "__setitem__")


@keyed("op")
def _all_counts(left: Counter, right: Counter, op: int) -> bool:
    return all(compare_by(left[key], right[key], op) for counter in (left, right) for key in counter)


def _combine_counts(left: Counter, right: Any, combine: Any) -> Any:
    if not isinstance(right, Counter):
        return NotImplemented
    result = Counter()
    for key in [*left, *[key for key in right if key not in left]]:
        count = combine(left[key], right[key])
        if count > 0:
            result[key] = count
    return result


def _drop_spent(counter: Counter) -> Counter:
    for key in [key for key, count in counter.items() if not count > 0]:
        del counter[key]
    return counter


class ChainMap:
    __hash__ = None  # type: ignore[assignment]
    __match_mapping__ = True
    __reversed__ = None

    def __init__(self, *maps: Any) -> None:
        self.maps = list(maps) or [{}]

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None, /) -> Any:
        return cls(dict.fromkeys(iterable, value))

    @property
    def parents(self) -> Any:
        return type(self)(*self.maps[1:])

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __getitem__(self, key: Any) -> Any:
        for mapping in self.maps:
            # Only an exact dict can be asked first: others may have a `__missing__`.
            if type(mapping) is not dict or key in mapping:
                try:
                    return mapping[key]
                except KeyError:
                    pass
        return self.__missing__(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        try:
            del self.maps[0][key]
        except KeyError:
            raise KeyError(f"Key not found in the first mapping: {key!r}")

    def __contains__(self, key: Any) -> bool:
        return any(key in mapping for mapping in self.maps)

    def __iter__(self) -> Any:
        return iter({key: None for mapping in reversed(self.maps) for key in mapping})

    def __len__(self) -> int:
        return len({key: None for mapping in self.maps for key in mapping})

    def __bool__(self) -> bool:
        return any(self.maps)

    def __eq__(self, other: Any) -> Any:
        return dict(self.items()) == dict(other.items()) if _is_mapping(other) else NotImplemented

    def __or__(self, other: Any) -> Any:
        if not _is_mapping(other):
            return NotImplemented
        result = self.copy()
        result.maps[0].update(other)
        return result

    def __ror__(self, other: Any) -> Any:
        if not _is_mapping(other):
            return NotImplemented
        merged = dict(other)
        for mapping in reversed(self.maps):
            merged.update(mapping)
        return type(self)(merged)

    def __ior__(self, other: Any) -> Any:
        self.maps[0].update(other)
        return self

    def __repr__(self) -> str:
        if not enter_repr(self):
            return "..."
        try:
            return f"{type_name(self)}({join_reprs(self.maps)})"
        finally:
            leave_repr()

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def keys(self) -> Any:
        return KeysView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def new_child(self, m: Any = None, **kwargs: Any) -> Any:
        if m is None:
            return type(self)(kwargs, *self.maps)
        if kwargs:
            m.update(kwargs)
        return type(self)(m, *self.maps)

    def copy(self) -> Any:
        return type(self)(self.maps[0].copy(), *self.maps[1:])

    __copy__ = copy

    def setdefault(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            self[key] = default
        return default

    def update(self, other: Any = (), /, **kwargs: Any) -> None:
        _store_all(self, other, kwargs)

    def pop(self, key: Any, *default: Any) -> Any:
        try:
            return self.maps[0].pop(key, *default)
        except KeyError:
            raise KeyError(f"Key not found in the first mapping: {key!r}")

    def popitem(self) -> Any:
        try:
            return self.maps[0].popitem()
        except KeyError:
            raise KeyError("No keys found in the first mapping.")

    def clear(self) -> None:
        self.maps[0].clear()
