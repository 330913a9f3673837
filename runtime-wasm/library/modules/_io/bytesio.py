"""`BytesIO`, over a `bytearray` so that `getbuffer` can share it."""

from typing import Any

from pydmrtl.buffers import buffer_bytes
from pydmrtl.byte_stores import (
    bytearray_contents,
    bytearray_line_end,
    bytearray_part,
    new_bytearray,
    overwrite_bytes,
    resize_bytearray,
)
from pydmrtl.errors import value_error
from pydmrtl.ints import to_small
from pydmrtl.markers import inline
from pydmrtl.streams import optional_size

from .base import _BufferedIOBase, fill_view, writable_view


class BytesIO(_BufferedIOBase):
    __module__ = "_io"
    __slots__ = ("_io_array", "_io_position")

    _io_array: Any
    """`None` once the stream is closed."""
    _io_position: int

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        self = object.__new__(cls)
        self._io_array = new_bytearray(b"")
        self._io_position = 0
        return self

    def __init__(self, initial_bytes: Any = b"") -> None:
        self._io_array = new_bytearray(b"" if initial_bytes is None else buffer_bytes(initial_bytes))
        self._io_position = 0

    def getvalue(self) -> bytes:
        return bytearray_contents(_array(self))

    def getbuffer(self) -> memoryview:
        return memoryview(_array(self))

    def write(self, data: Any, /) -> int:
        return _write(self, data)

    def writelines(self, lines: Any, /) -> None:
        _array(self)
        for line in lines:
            _write(self, line)

    def read(self, size: Any = -1, /) -> bytes:
        return _take(self, _stop(self, optional_size(size)))

    read1 = read

    def readinto(self, buffer: Any, /) -> int:
        view = writable_view(buffer, "readinto")
        return fill_view(view, _take(self, _stop(self, len(view))))

    def readline(self, size: Any = -1, /) -> bytes:
        return _line(self, optional_size(size))

    def readlines(self, size: Any = None, /) -> list[bytes]:
        limit = optional_size(size)
        start = self._io_position
        lines = []
        while line := _line(self, -1):
            lines.append(line)
            if 0 < limit <= self._io_position - start:
                break
        return lines

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> bytes:
        line = _line(self, -1)
        if not line:
            raise StopIteration
        return line

    def tell(self) -> int:
        _array(self)
        return self._io_position

    def seek(self, pos: Any, whence: Any = 0, /) -> int:
        position, origin = to_small(pos), to_small(whence)
        length = len(_array(self))
        if origin == 1:
            position += self._io_position
        elif origin == 2:
            position += length
        elif origin != 0:
            value_error(f"invalid whence ({origin}, should be 0, 1 or 2)")
        elif position < 0:
            value_error(f"negative seek value {position}")
        self._io_position = to_small(position) if position > 0 else 0
        return self._io_position

    def truncate(self, size: Any = None, /) -> int:
        length = self._io_position if size is None else optional_size(size)
        array = _array(self)
        if length < 0:
            value_error(f"negative size value {length}")
        if length < len(array):
            resize_bytearray(array, length)
        return length

    def close(self) -> None:
        self._io_array = None

    def flush(self) -> None:
        _array(self)

    def readable(self) -> bool:
        _array(self)
        return True

    writable = seekable = readable

    @property
    def closed(self) -> bool:
        return self._io_array is None

    def __getstate__(self) -> tuple[Any, ...]:
        return bytearray_contents(_array(self)), self._io_position, dict(self.__dict__) or None

    def __setstate__(self, state: Any, /) -> None:
        data, position, attributes = state
        BytesIO.__init__(self, data)
        BytesIO.seek(self, position)
        if attributes is not None:
            self.__dict__.update(attributes)


@inline
def _array(stream: BytesIO) -> Any:
    array = stream._io_array
    if array is None:
        value_error("I/O operation on closed file.")
    return array


def _write(stream: BytesIO, data: Any) -> int:
    exact = buffer_bytes(data)
    array = _array(stream)
    if exact:
        overwrite_bytes(array, stream._io_position, exact)
        stream._io_position += len(exact)
    return len(exact)


@inline
def _stop(stream: BytesIO, limit: int) -> int:
    length = len(_array(stream))
    return stream._io_position + limit if 0 <= limit < length - stream._io_position else length


@inline
def _take(stream: BytesIO, stop: int) -> bytes:
    start = stream._io_position
    if start >= stop:
        return b""
    stream._io_position = stop
    return bytearray_part(_array(stream), start, stop - start)


def _line(stream: BytesIO, limit: int) -> bytes:
    return _take(stream, bytearray_line_end(_array(stream), stream._io_position, _stop(stream, limit)))
