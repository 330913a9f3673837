"""Streams, and their abstract base classes."""

from _io import (
    BytesIO,
    StringIO,
    _BufferedIOBase,
    _IOBase,
    _RawIOBase,
    _TextIOBase,
)
from abc import ABCMeta

from pydmrtl.streams import BinaryReader, BinaryWriter, TextStream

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


BufferedIOBase.register(BytesIO)
BufferedIOBase.register(BinaryReader)
BufferedIOBase.register(BinaryWriter)
TextIOBase.register(StringIO)
TextIOBase.register(TextStream)
