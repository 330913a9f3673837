"""Abstract base classes for containers, iterators and awaitables."""

from abc import ABCMeta, abstractmethod
from typing import Any

from pydmrtl.errors import key_error, runtime_error, type_error, type_name
from pydmrtl.generics import GenericAlias, annotations_text, generic_alias
from pydmrtl.intrinsics import UNBOUND, has_type, type_lookup

# The library's classes that count as each kind. They go by name, so that asking links none of them.
_MUTABLE_SEQUENCES = ("builtins.list", "builtins.bytearray", "collections.deque")
_SEQUENCES = _MUTABLE_SEQUENCES + (
    "builtins.tuple", "builtins.str", "builtins.bytes", "builtins.range", "builtins.memoryview",
)  # fmt: skip
_MUTABLE_MAPPINGS = ("builtins.dict", "builtins.module_dict", "builtins.module_table", "collections.ChainMap")
_KEYS = ("builtins.dict_keys", "collections.abc.KeysView")
_ITEMS = ("builtins.dict_items", "collections.abc.ItemsView")
_VALUES = ("builtins.dict_values", "collections.abc.ValuesView")
_SEARCHED_BY_ITERATING = ("builtins.dict_values", "builtins.memoryview")


def _descends(cls: Any, names: tuple[str, ...]) -> bool:
    for base in cls.__mro__:
        if f"{base.__module__}.{base.__name__}" in names:
            return True
    return False


def _defines(*methods: str, also: Any = None) -> Any:
    """A `__subclasshook__` that accepts any class with these methods, and `also` some classes that lack them."""

    def __subclasshook__(cls: Any, other: Any) -> Any:
        if cls.__dict__.get("__subclasshook__") is not hook:
            return NotImplemented
        for name in methods:
            found = type_lookup(other, name)
            if found is UNBOUND or found is None:
                return True if also is not None and _descends(other, also) else NotImplemented
        return True

    hook: Any = classmethod(__subclasshook__)
    return hook


def _includes(names: tuple[str, ...]) -> Any:
    """A `__subclasshook__` that accepts these classes and their subclasses."""

    def __subclasshook__(cls: Any, other: Any) -> Any:
        if cls.__dict__.get("__subclasshook__") is hook and _descends(other, names):
            return True
        return NotImplemented

    hook: Any = classmethod(__subclasshook__)
    return hook


_subscript: Any = classmethod(lambda cls, item: generic_alias(cls, item))


class Hashable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _defines("__hash__")

    @abstractmethod
    def __hash__(self) -> int:
        return 0


class Sized(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _defines("__len__")

    @abstractmethod
    def __len__(self) -> int:
        return 0


class Container(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _defines("__contains__", also=_SEARCHED_BY_ITERATING)
    __class_getitem__ = _subscript

    @abstractmethod
    def __contains__(self, x: Any) -> bool:
        return False


class Buffer(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _defines(
        "__buffer__", also=("builtins.bytes", "builtins.bytearray", "builtins.memoryview", "array.array")
    )

    @abstractmethod
    def __buffer__(self, flags: int, /) -> Any:
        raise NotImplementedError


class Iterable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _defines("__iter__")
    __class_getitem__ = _subscript

    @abstractmethod
    def __iter__(self) -> Any:
        return iter(())


class Iterator(Iterable):
    __slots__ = ()
    __subclasshook__ = _defines("__iter__", "__next__")

    @abstractmethod
    def __next__(self) -> Any:
        raise StopIteration

    def __iter__(self) -> Any:
        return self


class Reversible(Iterable):
    __slots__ = ()
    __subclasshook__ = _defines("__reversed__", "__iter__", also=_SEQUENCES)

    @abstractmethod
    def __reversed__(self) -> Any:
        return iter(())


class Collection(Sized, Iterable, Container):
    __slots__ = ()
    __subclasshook__ = _defines("__len__", "__iter__", "__contains__", also=_SEARCHED_BY_ITERATING)


class Generator(Iterator):
    __slots__ = ()
    __subclasshook__ = _defines("__iter__", "__next__", "send", "throw", "close")

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        raise typ if val is None else val

    def __next__(self) -> Any:
        return self.send(None)

    def close(self) -> None:
        try:
            self.throw(GeneratorExit)
        except GeneratorExit, StopIteration:
            return
        runtime_error("generator ignored GeneratorExit")


class Awaitable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _defines("__await__")
    __class_getitem__ = _subscript

    @abstractmethod
    def __await__(self) -> Any:
        yield


class Coroutine(Awaitable):
    __slots__ = ()
    __subclasshook__ = _defines("__await__", "send", "throw", "close")

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        raise typ if val is None else val

    def close(self) -> None:
        try:
            self.throw(GeneratorExit)
        except GeneratorExit, StopIteration:
            return
        runtime_error("coroutine ignored GeneratorExit")


class AsyncIterable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _defines("__aiter__")
    __class_getitem__ = _subscript

    @abstractmethod
    def __aiter__(self) -> Any:
        raise NotImplementedError


class AsyncIterator(AsyncIterable):
    __slots__ = ()
    __subclasshook__ = _defines("__aiter__", "__anext__")

    @abstractmethod
    async def __anext__(self) -> Any:
        raise StopAsyncIteration

    def __aiter__(self) -> Any:
        return self


class AsyncGenerator(AsyncIterator):
    __slots__ = ()
    __subclasshook__ = _defines("__aiter__", "__anext__", "asend", "athrow", "aclose")

    @abstractmethod
    async def asend(self, value: Any) -> Any:
        raise StopAsyncIteration

    @abstractmethod
    async def athrow(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        raise typ if val is None else val

    async def __anext__(self) -> Any:
        return await self.asend(None)

    async def aclose(self) -> None:
        try:
            await self.athrow(GeneratorExit)
        except GeneratorExit, StopAsyncIteration:
            return
        runtime_error("asynchronous generator ignored GeneratorExit")


class _CallableGenericAlias(GenericAlias):
    __slots__ = ()

    def __repr__(self) -> str:
        hints = self.__args__
        is_whole = len(hints) == 2 and (hints[0] is ... or type_name(hints[0]) == "ParamSpec")
        return annotations_text(hints if is_whole else (list(hints[:-1]), hints[-1]), "collections.abc.Callable[", "]")


class Callable(metaclass=ABCMeta):
    __slots__ = ()
    __subclasshook__ = _defines("__call__")

    @abstractmethod
    def __call__(self, *args: Any, **kwds: Any) -> Any:
        return False

    def __class_getitem__(cls, item: Any) -> Any:
        if not has_type(item, tuple) or len(item) != 2:
            type_error("Callable must be used as Callable[[arg, ...], result].")
        return _CallableGenericAlias(cls, (*item[0], item[1]) if has_type(item[0], list) else item)


class Set(Collection):
    __slots__ = ()
    __subclasshook__ = _includes(("builtins.set", "builtins.frozenset") + _KEYS + _ITEMS)

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) <= len(other) and all(item in other for item in self)

    def __ge__(self, other: Any) -> Any:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) >= len(other) and all(item in self for item in other)

    def __lt__(self, other: Any) -> Any:
        return len(self) < len(other) and self.__le__(other) if isinstance(other, Set) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return len(self) > len(other) and self.__ge__(other) if isinstance(other, Set) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return len(self) == len(other) and self.__le__(other) if isinstance(other, Set) else NotImplemented

    @classmethod
    def _from_iterable(cls: Any, it: Any) -> Any:
        return cls(it)

    def _as_set(self, other: Any) -> Any:
        return other if isinstance(other, Set) else self._from_iterable(other)

    def __and__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in other if item in self)

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for items in (self, other) for item in items)

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        removed = self._as_set(other)
        return self._from_iterable(item for item in self if item not in removed)

    def __rsub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in self._as_set(other) if item not in self)

    def __xor__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        members = self._as_set(other)
        return (self - members) | (members - self)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def _hash(self) -> int:
        return hash(frozenset(self))


class MutableSet(Set):
    __slots__ = ()
    __subclasshook__ = _includes(("builtins.set",))

    @abstractmethod
    def add(self, value: Any) -> None:
        raise NotImplementedError

    @abstractmethod
    def discard(self, value: Any) -> None:
        raise NotImplementedError

    def remove(self, value: Any) -> None:
        if value not in self:
            key_error(value)
        self.discard(value)

    def pop(self) -> Any:
        for value in self:
            self.discard(value)
            return value
        raise KeyError from None

    def clear(self) -> None:
        _drain(self.pop, KeyError)

    def __ior__(self, it: Any) -> Any:
        for value in it:
            self.add(value)
        return self

    def __iand__(self, it: Any) -> Any:
        for value in self - it:
            self.discard(value)
        return self

    def __ixor__(self, it: Any) -> Any:
        if it is self:
            self.clear()
            return self
        for value in self._as_set(it):
            (self.discard if value in self else self.add)(value)
        return self

    def __isub__(self, it: Any) -> Any:
        if it is self:
            self.clear()
            return self
        for value in it:
            self.discard(value)
        return self


def _drain(pop: Any, when_empty: Any) -> None:
    try:
        while True:
            pop()
    except when_empty:
        pass


class Mapping(Collection):
    __slots__ = ()
    __subclasshook__ = _includes(_MUTABLE_MAPPINGS + ("builtins.mappingproxy",))
    __match_mapping__ = True
    __match_sequence__ = False
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: Any) -> Any:
        raise KeyError

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        try:
            self[key]
        except KeyError:
            return False
        return True

    def keys(self) -> Any:
        return KeysView(self)

    def items(self) -> Any:
        return ItemsView(self)

    def values(self) -> Any:
        return ValuesView(self)

    def __eq__(self, other: Any) -> Any:
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented


_ABSENT = object()


class MutableMapping(Mapping):
    __slots__ = ()
    __subclasshook__ = _includes(_MUTABLE_MAPPINGS)

    @abstractmethod
    def __setitem__(self, key: Any, value: Any) -> None:
        raise KeyError

    @abstractmethod
    def __delitem__(self, key: Any) -> None:
        raise KeyError

    def pop(self, key: Any, default: Any = _ABSENT) -> Any:
        try:
            value = self[key]
        except KeyError:
            if default is _ABSENT:
                raise
            return default
        del self[key]
        return value

    def popitem(self) -> tuple[Any, Any]:
        for key in self:
            value = self[key]
            del self[key]
            return key, value
        raise KeyError from None

    def clear(self) -> None:
        _drain(self.popitem, KeyError)

    def update(self, other: Any = (), /, **kwds: Any) -> None:
        if hasattr(other, "keys"):
            for key in other if isinstance(other, Mapping) else other.keys():
                self[key] = other[key]
        else:
            for key, value in other:
                self[key] = value
        for key, value in kwds.items():
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            self[key] = default
        return default


class MappingView(Sized):
    __slots__ = ("_mapping",)
    __subclasshook__ = _includes(_KEYS + _ITEMS + _VALUES)
    __class_getitem__ = _subscript

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type_name(self)}({self._mapping!r})"


class KeysView(MappingView, Set):
    __slots__ = ()
    __subclasshook__ = _includes(_KEYS)

    @classmethod
    def _from_iterable(cls, it: Any) -> Any:
        return set(it)

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        yield from self._mapping


class ItemsView(MappingView, Set):
    __slots__ = ()
    __subclasshook__ = _includes(_ITEMS)

    @classmethod
    def _from_iterable(cls, it: Any) -> Any:
        return set(it)

    def __contains__(self, item: Any) -> bool:
        key, value = item
        try:
            found = self._mapping[key]
        except KeyError:
            return False
        return found is value or found == value

    def __iter__(self) -> Any:
        for key in self._mapping:
            yield key, self._mapping[key]


class ValuesView(MappingView, Collection):
    __slots__ = ()
    __subclasshook__ = _includes(_VALUES)

    def __contains__(self, value: Any) -> bool:
        return any(found is value or found == value for found in self)

    def __iter__(self) -> Any:
        for key in self._mapping:
            yield self._mapping[key]


class Sequence(Reversible, Collection):
    __slots__ = ()
    __subclasshook__ = _includes(_SEQUENCES)
    __match_sequence__ = True
    __match_mapping__ = False

    @abstractmethod
    def __getitem__(self, index: Any) -> Any:
        raise IndexError

    def __iter__(self) -> Any:
        index = 0
        try:
            while True:
                yield self[index]
                index += 1
        except IndexError:
            return

    def __contains__(self, value: Any) -> bool:
        return any(item is value or item == value for item in self)

    def __reversed__(self) -> Any:
        for index in range(len(self) - 1, -1, -1):
            yield self[index]

    def index(self, value: Any, start: int = 0, stop: Any = None) -> int:
        index = max(len(self) + start, 0) if start < 0 else start
        if stop is not None and stop < 0:
            stop += len(self)
        while stop is None or index < stop:
            try:
                item = self[index]
            except IndexError:
                break
            if item is value or item == value:
                return index
            index += 1
        raise ValueError

    def count(self, value: Any) -> int:
        return sum(1 for item in self if item is value or item == value)


class ByteString(Sequence):
    __slots__ = ()
    __subclasshook__ = _includes(("builtins.bytes", "builtins.bytearray"))


class MutableSequence(Sequence):
    __slots__ = ()
    __subclasshook__ = _includes(_MUTABLE_SEQUENCES)

    @abstractmethod
    def __setitem__(self, index: Any, value: Any) -> None:
        raise IndexError

    @abstractmethod
    def __delitem__(self, index: Any) -> None:
        raise IndexError

    @abstractmethod
    def insert(self, index: Any, value: Any) -> None:
        raise IndexError

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def clear(self) -> None:
        _drain(self.pop, IndexError)

    def reverse(self) -> None:
        last = len(self) - 1
        for index in range(len(self) // 2):
            self[index], self[last - index] = self[last - index], self[index]

    def extend(self, values: Any) -> None:
        for value in list(values) if values is self else values:
            self.append(value)

    def pop(self, index: Any = -1) -> Any:
        value = self[index]
        del self[index]
        return value

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self
