"""The buffered binary streams. One holds either input that it has read ahead or output, never both.

The standard streams' buffers are the core's own objects, so two classes here claim them through `ABCMeta`.
"""

from abc import ABCMeta
from typing import Any, NoReturn

from _wasi.unclosed import holds_nothing, holds_output

from pydmrtl.binary_streams import BinaryReader, BinaryWriter
from pydmrtl.buffers import buffer_bytes
from pydmrtl.errors import value_error
from pydmrtl.intrinsics import has_type, text_len
from pydmrtl.ints import to_small
from pydmrtl.markers import inline
from pydmrtl.primitives.text import bytes_as_latin1, str_find
from pydmrtl.streams import optional_size

from .base import (
    DEFAULT_BUFFER_SIZE,
    _BufferedIOBase,
    class_label,
    fill_view,
    refuse_pickling,
    unsupported,
    writable_view,
)
from .fileio import FileIO

EAGAIN = 11


class _Buffered(_BufferedIOBase):
    __slots__ = ("_io_raw", "_io_capacity", "_io_input", "_io_taken", "_io_output")

    _io_raw: Any
    _io_capacity: int
    _io_input: bytes
    _io_taken: int
    """How much of the input has been handed out."""
    _io_output: bytes

    def close(self) -> None:
        raw = _raw(self)
        if not raw.closed:
            try:
                self.flush()
            finally:
                _drop_input(self)
                self._io_output = b""
                holds_nothing(self)
                raw.close()

    def detach(self) -> Any:
        raw = _raw(self)
        self.flush()
        self._io_raw = None
        return raw

    def tell(self) -> int:
        position: int = _raw(self).tell()
        return max(0, position - _ahead(self) + len(self._io_output))

    def seek(self, target: Any, whence: Any = 0, /) -> int:
        origin = to_small(whence)
        if not 0 <= origin <= 2:
            value_error(f"whence value {origin} unsupported")
        raw = _open_raw(self, "seek of closed file")
        _require(raw.seekable(), "seekable")
        offset = to_small(target)
        if origin != 2 and self._io_input:
            # A place in what has been read costs no new read.
            start: int = raw.tell() - len(self._io_input)
            index = offset - start if origin == 0 else self._io_taken + offset
            if 0 <= index <= len(self._io_input):
                self._io_taken = index
                return start + index
        _drain(self)
        position: int = raw.seek(offset - _ahead(self) if origin == 1 else offset, origin)
        _drop_input(self)
        return position

    def truncate(self, pos: Any = None, /) -> Any:
        _open_raw(self, "truncate of closed file")
        unsupported("truncate")

    def fileno(self) -> Any:
        return _raw(self).fileno()

    def isatty(self) -> Any:
        return _raw(self).isatty()

    def seekable(self) -> Any:
        return _raw(self).seekable()

    @property
    def raw(self) -> Any:
        return self._io_raw

    @property
    def closed(self) -> Any:
        return _raw(self).closed

    @property
    def name(self) -> Any:
        return _raw(self).name

    @property
    def mode(self) -> Any:
        return _raw(self).mode

    def __repr__(self) -> str:
        if hasattr(self._io_raw, "name"):
            return f"<{class_label(self)} name={self.name!r}>"
        return f"<{class_label(self)}>"

    def __getstate__(self) -> NoReturn:
        refuse_pickling(self)


class _Reading(_Buffered):
    __slots__ = ()

    def readable(self) -> Any:
        return _raw(self).readable()

    def read(self, size: Any = -1, /) -> Any:
        limit = optional_size(size)
        if limit < -1:
            value_error("read length must be non-negative or -1")
        raw = _open_raw(self, "read of closed file")
        if 0 <= limit <= _ahead(self):
            return _take(self, limit)
        data = _take(self, _ahead(self))
        _drop_input(self)
        _drain(self)
        if limit < 0 and hasattr(raw, "readall"):
            rest = raw.readall()
            return (data or None) if rest is None else data + rest
        while len(data) != limit:
            missing = self._io_capacity if limit < 0 else limit - len(data)
            has_more = _fill(self, max(missing, self._io_capacity))
            if not has_more:
                return data if data or has_more is False else None
            data += _take(self, min(missing, _ahead(self)))
        return data

    def read1(self, size: Any = -1, /) -> bytes:
        limit = to_small(size)
        _open_raw(self, "read of closed file")
        if limit < 0:
            limit = self._io_capacity
        if _ahead(self) == 0 and limit > 0:
            # Reading no more than was asked for keeps the raw stream's position where CPython has it.
            _fill(self, limit)
        return _take(self, min(limit, _ahead(self)))

    def peek(self, size: Any = 0, /) -> bytes:
        to_small(size)
        _open_raw(self, "peek of closed file")
        if _ahead(self) == 0:
            _fill(self, self._io_capacity)
        return self._io_input[self._io_taken :]

    def readinto(self, buffer: Any, /) -> Any:
        view = writable_view(buffer, "readinto")
        _open_raw(self, "readinto of closed file")
        data = _Reading.read(self, len(view))
        return None if data is None else fill_view(view, data)

    def readline(self, size: Any = -1, /) -> bytes:
        limit = optional_size(size)
        _open_raw(self, "readline of closed file")
        line = b""
        while len(line) != limit and (_ahead(self) > 0 or _fill(self, self._io_capacity)):
            start = self._io_taken
            stop = start + (_ahead(self) if limit < 0 else min(_ahead(self), limit - len(line)))
            found = str_find(bytes_as_latin1(self._io_input), "\n", start, stop)
            if found >= 0:
                return line + _take(self, found + 1 - start)
            line += _take(self, stop - start)
        return line


class _Writing(_Buffered):
    __slots__ = ()

    def writable(self) -> Any:
        return _raw(self).writable()

    def write(self, buffer: Any, /) -> int:
        data = buffer_bytes(buffer)
        _open_raw(self, "write to closed file")
        if self._io_input:
            _rewind(self)
        if len(self._io_output) + len(data) > self._io_capacity:
            _drain(self)
        if data and not self._io_output:
            holds_output(self)
        self._io_output += data
        if len(data) > self._io_capacity:
            _drain(self)
        return len(data)

    def flush(self) -> None:
        _open_raw(self, "flush of closed file")
        _drain(self)
        _rewind(self)

    def truncate(self, pos: Any = None, /) -> Any:
        raw = _open_raw(self, "truncate of closed file")
        _Writing.flush(self)
        return raw.truncate(pos)


class BufferedReader(_Reading, metaclass=ABCMeta):
    __module__ = "_io"

    def __init__(self, raw: Any, buffer_size: Any = DEFAULT_BUFFER_SIZE) -> None:
        _require(raw.readable(), "readable")
        _attach(self, raw, buffer_size)

    def flush(self) -> None:
        _raw(self).flush()


class BufferedWriter(_Writing, metaclass=ABCMeta):
    __module__ = "_io"

    def __init__(self, raw: Any, buffer_size: Any = DEFAULT_BUFFER_SIZE) -> None:
        _require(raw.writable(), "writable")
        _attach(self, raw, buffer_size)


class BufferedRandom(_Reading, _Writing):
    __module__ = "_io"

    def __init__(self, raw: Any, buffer_size: Any = DEFAULT_BUFFER_SIZE) -> None:
        _require(raw.seekable(), "seekable")
        _require(raw.readable(), "readable")
        _require(raw.writable(), "writable")
        _attach(self, raw, buffer_size)


BufferedReader.register(BinaryReader)
BufferedWriter.register(BinaryWriter)


class BufferedRWPair(_BufferedIOBase):
    __module__ = "_io"
    __slots__ = ("_io_reader", "_io_writer")

    def __init__(self, reader: Any, writer: Any, buffer_size: Any = DEFAULT_BUFFER_SIZE, /) -> None:
        self._io_reader = BufferedReader(reader, buffer_size)
        self._io_writer = BufferedWriter(writer, buffer_size)

    def read(self, size: Any = -1, /) -> Any:
        return self._io_reader.read(size)

    def read1(self, size: Any = -1, /) -> bytes:
        return self._io_reader.read1(size)

    def peek(self, size: Any = 0, /) -> bytes:
        return self._io_reader.peek(size)

    def write(self, buffer: Any, /) -> int:
        return self._io_writer.write(buffer)

    def flush(self) -> None:
        self._io_writer.flush()

    def readable(self) -> Any:
        return self._io_reader.readable()

    def writable(self) -> Any:
        return self._io_writer.writable()

    def isatty(self) -> Any:
        return self._io_writer.isatty() or self._io_reader.isatty()

    def close(self) -> None:
        try:
            self._io_writer.close()
        finally:
            self._io_reader.close()

    @property
    def closed(self) -> Any:
        return self._io_writer.closed


def _require(answer: Any, ability: str) -> None:
    if answer is not True:
        unsupported(f"File or stream is not {ability}.")


def _attach(stream: _Buffered, raw: Any, buffer_size: Any) -> None:
    stream._io_capacity = to_small(buffer_size)
    if stream._io_capacity <= 0:
        value_error("buffer size must be strictly positive")
    stream._io_raw = raw
    stream._io_output = b""
    _drop_input(stream)


@inline
def _raw(stream: _Buffered) -> Any:
    raw = stream._io_raw
    if raw is None:
        value_error("raw stream has been detached")
    return raw


@inline
def _open_raw(stream: _Buffered, complaint: str) -> Any:
    raw = _raw(stream)
    if raw.closed:
        value_error(complaint)
    return raw


@inline
def _ahead(stream: _Buffered) -> int:
    return text_len(stream._io_input) - stream._io_taken


@inline
def _take(stream: _Buffered, count: int) -> bytes:
    start = stream._io_taken
    stream._io_taken = start + count
    return stream._io_input[start : start + count]


def _drop_input(stream: _Buffered) -> None:
    stream._io_input = b""
    stream._io_taken = 0


def _rewind(stream: _Buffered) -> None:
    """Gives back what has been read ahead."""
    if _ahead(stream) > 0:
        _raw(stream).seek(-_ahead(stream), 1)
    _drop_input(stream)


def _fill(stream: _Buffered, count: int) -> bool | None:
    """Replaces the input, all of which is taken. Gives whether there was more, or `None` if reading would block."""
    _drain(stream)
    _drop_input(stream)
    raw = _raw(stream)
    if has_type(raw, FileIO):
        stream._io_input = raw.read(count)
    else:
        target = bytearray(min(count, max(stream._io_capacity, DEFAULT_BUFFER_SIZE)))
        filled = raw.readinto(memoryview(target))
        if filled is None:
            return None
        _check_count("readinto", filled, len(target))
        stream._io_input = bytes(target[:filled])
    return len(stream._io_input) > 0


def _drain(stream: _Buffered) -> None:
    while data := stream._io_output:
        raw = _raw(stream)
        if has_type(raw, FileIO):
            count = raw.write(data)
        else:
            count = raw.write(memoryview(data))
            if count is None:
                raise BlockingIOError(EAGAIN, "write could not complete without blocking", 0)
            _check_count("write", count, len(data))
        stream._io_output = data[count:]
        if count == len(data):
            holds_nothing(stream)


def _check_count(method: str, count: Any, most: int) -> None:
    if not 0 <= to_small(count) <= most:
        raise OSError(f"raw {method}() returned invalid length {count} (should have been between 0 and {most})")
