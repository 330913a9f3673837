"""Streams, and their abstract base classes."""

from _io import (
    DEFAULT_BUFFER_SIZE,
    BlockingIOError,
    BufferedRandom,
    BufferedReader,
    BufferedRWPair,
    BufferedWriter,
    BytesIO,
    FileIO,
    IncrementalNewlineDecoder,
    StringIO,
    TextIOWrapper,
    UnsupportedOperation,
    _BufferedIOBase,
    _IOBase,
    _RawIOBase,
    _TextIOBase,
    open,
    open_code,
    text_encoding,
)
from abc import ABCMeta, abstractmethod
from typing import Any

from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import UNBOUND, type_lookup

__all__ = [
    "DEFAULT_BUFFER_SIZE",
    "SEEK_CUR",
    "SEEK_END",
    "SEEK_SET",
    "BlockingIOError",
    "BufferedIOBase",
    "BufferedRWPair",
    "BufferedRandom",
    "BufferedReader",
    "BufferedWriter",
    "BytesIO",
    "FileIO",
    "IOBase",
    "IncrementalNewlineDecoder",
    "RawIOBase",
    "Reader",
    "StringIO",
    "TextIOBase",
    "TextIOWrapper",
    "UnsupportedOperation",
    "Writer",
    "open",
    "open_code",
    "text_encoding",
]

SEEK_SET = 0
SEEK_CUR = 1
SEEK_END = 2


class IOBase(_IOBase, metaclass=ABCMeta):
    pass


class RawIOBase(_RawIOBase, IOBase):
    pass


class BufferedIOBase(_BufferedIOBase, IOBase):
    pass


class TextIOBase(_TextIOBase, IOBase):
    pass


RawIOBase.register(FileIO)
BufferedIOBase.register(BytesIO)
BufferedIOBase.register(BufferedReader)
BufferedIOBase.register(BufferedWriter)
BufferedIOBase.register(BufferedRandom)
BufferedIOBase.register(BufferedRWPair)
TextIOBase.register(StringIO)
TextIOBase.register(TextIOWrapper)


def _provides(method: Any) -> Any:
    return NotImplemented if method is UNBOUND or method is None else True


class Reader(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def read(self, size: Any = ..., /) -> Any: ...

    @classmethod
    def __subclasshook__(cls, other: Any) -> Any:
        return _provides(type_lookup(other, "read")) if cls is Reader else NotImplemented

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)


class Writer(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def write(self, data: Any, /) -> Any: ...

    @classmethod
    def __subclasshook__(cls, other: Any) -> Any:
        return _provides(type_lookup(other, "write")) if cls is Writer else NotImplemented

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)
