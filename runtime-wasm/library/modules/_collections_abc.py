"""The name under which CPython's own modules import `collections.abc`."""

# The compiler takes `from collections.abc import` in the library to be for the type checker.
from collections import abc as _abc

AsyncGenerator = _abc.AsyncGenerator
AsyncIterable = _abc.AsyncIterable
AsyncIterator = _abc.AsyncIterator
Awaitable = _abc.Awaitable
Buffer = _abc.Buffer
ByteString = _abc.ByteString
Callable = _abc.Callable
Collection = _abc.Collection
Container = _abc.Container
Coroutine = _abc.Coroutine
Generator = _abc.Generator
Hashable = _abc.Hashable
ItemsView = _abc.ItemsView
Iterable = _abc.Iterable
Iterator = _abc.Iterator
KeysView = _abc.KeysView
Mapping = _abc.Mapping
MappingView = _abc.MappingView
MutableMapping = _abc.MutableMapping
MutableSequence = _abc.MutableSequence
MutableSet = _abc.MutableSet
Reversible = _abc.Reversible
Sequence = _abc.Sequence
Set = _abc.Set
Sized = _abc.Sized
ValuesView = _abc.ValuesView
