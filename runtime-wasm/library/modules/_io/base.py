"""What every stream inherits.

Programs subclass streams freely, so the names of all private attributes here start with `_io_`.
"""

from typing import Any, NoReturn

from pydmrtl.buffers import buffer_bytes, is_bytes_like
from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.streams import UnsupportedOperation, optional_size

DEFAULT_BUFFER_SIZE = 131072


def unsupported(message: str) -> NoReturn:
    raise UnsupportedOperation(message)


def check_open(stream: Any) -> None:
    if stream.closed:
        value_error("I/O operation on closed file.")


def writable_view(buffer: Any, method: str) -> memoryview:
    """The bytes of the argument of `readinto`."""
    if is_bytes_like(buffer):
        view = memoryview(buffer)
        if not view.readonly and view.c_contiguous:
            return view.cast("B")
    name = "None" if buffer is None else type_name(buffer)
    type_error(f"{method}() argument must be read-write bytes-like object, not {name}")


def fill_view(view: memoryview, data: Any) -> int:
    if not isinstance(data, bytes):
        type_error("read() should return bytes")
    if len(data) > len(view):
        value_error(f"read() returned too much data: {len(view)} bytes requested, {len(data)} returned")
    view[: len(data)] = data
    return len(data)


def class_label(stream: Any) -> str:
    """The class's name in a `repr`."""
    return "_io." + type_name(stream) if type(stream).__module__ == "_io" else type_name(stream)


def refuse_pickling(stream: Any) -> NoReturn:
    type_error(f"cannot pickle '{type_name(stream)}' instances")


class _IOBase:
    __module__ = "_io"

    _io_closed = False

    @property
    def closed(self) -> Any:
        return self._io_closed

    def close(self) -> None:
        if not self._io_closed:
            try:
                self.flush()
            finally:
                self._io_closed = True

    def flush(self) -> None:
        if self._io_closed:
            value_error("I/O operation on closed file.")

    def seek(self, offset: Any, whence: Any = 0, /) -> Any:
        unsupported("seek")

    def tell(self) -> Any:
        return self.seek(0, 1)

    def truncate(self, size: Any = None, /) -> Any:
        unsupported("truncate")

    def fileno(self) -> Any:
        unsupported("fileno")

    def isatty(self) -> Any:
        check_open(self)
        return False

    def readable(self) -> Any:
        return False

    def writable(self) -> Any:
        return False

    def seekable(self) -> Any:
        return False

    def _checkClosed(self) -> None:
        check_open(self)

    def _checkReadable(self) -> bool:
        return self.readable() is True or unsupported("File or stream is not readable.")

    def _checkWritable(self) -> bool:
        return self.writable() is True or unsupported("File or stream is not writable.")

    def _checkSeekable(self) -> bool:
        return self.seekable() is True or unsupported("File or stream is not seekable.")

    def __enter__(self) -> Any:
        check_open(self)
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    def __iter__(self) -> Any:
        check_open(self)
        return self

    def __next__(self) -> Any:
        line = self.readline()
        if len(line) == 0:
            raise StopIteration
        return line

    def readline(self: Any, size: Any = -1, /) -> Any:
        limit = optional_size(size)
        line = b""
        while len(line) != limit and not line.endswith(b"\n"):
            count = 1
            if hasattr(self, "peek"):
                ahead = self.peek(1)
                count = ahead.find(b"\n") + 1 or len(ahead) or 1
            part = self.read(count if limit < 0 else min(count, limit - len(line)))
            if not isinstance(part, bytes):
                raise OSError(f"read() should have returned a bytes object, not '{type_name(part)}'")
            if not part:
                break
            line += part
        return line

    def readlines(self, hint: Any = -1, /) -> list[Any]:
        return lines_up_to(self, optional_size(hint))

    def writelines(self: Any, lines: Any, /) -> None:
        check_open(self)
        for line in lines:
            self.write(line)


def lines_up_to(stream: Any, limit: int) -> list[Any]:
    lines = []
    total = 0
    for line in stream:
        lines.append(line)
        total += len(line)
        if 0 < limit < total:
            break
    return lines


class _RawIOBase(_IOBase):
    __module__ = "_io"

    def read(self, size: Any = -1, /) -> Any:
        limit = optional_size(size)
        if limit < 0:
            return self.readall()
        buffer = bytearray(limit)
        count = self.readinto(buffer)
        if count is None:
            return None
        if not 0 <= count <= limit:
            value_error(f"readinto returned {count} outside buffer size {limit}")
        return bytes(buffer[:count])

    def readall(self) -> Any:
        data = b""
        while True:
            part = self.read(DEFAULT_BUFFER_SIZE)
            if part is None:
                return data or None
            if not isinstance(part, bytes):
                type_error("read() should return bytes")
            if not part:
                return data
            data += part

    def readinto(self, buffer: Any, /) -> Any:
        raise NotImplementedError

    def write(self, data: Any, /) -> Any:
        raise NotImplementedError


class _BufferedIOBase(_IOBase):
    __module__ = "_io"

    def detach(self) -> Any:
        unsupported("detach")

    def read(self, size: Any = -1, /) -> Any:
        unsupported("read")

    def read1(self, size: Any = -1, /) -> Any:
        unsupported("read1")

    def readinto(self, buffer: Any, /) -> Any:
        view = writable_view(buffer, "readinto")
        return fill_view(view, self.read(len(view)))

    def readinto1(self, buffer: Any, /) -> Any:
        view = writable_view(buffer, "readinto1")
        return fill_view(view, self.read1(len(view)))

    def write(self, data: Any, /) -> Any:
        buffer_bytes(data)
        unsupported("write")


class _TextIOBase(_IOBase):
    __module__ = "_io"

    def detach(self) -> Any:
        unsupported("detach")

    def read(self, size: Any = -1, /) -> Any:
        unsupported("read")

    def readline(self, size: Any = -1, /) -> Any:
        unsupported("readline")

    def write(self, text: Any, /) -> Any:
        unsupported("write")

    @property
    def encoding(self) -> Any:
        return None

    @property
    def errors(self) -> Any:
        return None

    @property
    def newlines(self) -> Any:
        return None
