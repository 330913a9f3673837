"""The `buffer` of each standard stream. It shares the text stream's buffer, and closes with it."""

from typing import Any, NoReturn

from .buffers import buffer_bytes
from .errors import value_error
from .intrinsics import UNBOUND, int_add, int_eq, int_le, int_lt, list_append, text_len
from .ints import to_small
from .iteration import BuiltinIterator
from .markers import builtin, getter
from .primitives.files import file_is_terminal
from .primitives.system import stdin_read, stdin_waiting, stream_write_bytes
from .streams import (
    STANDARD_ERROR,
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    TextStream,
    UnsupportedOperation,
    close_standard,
    flush_standard,
    is_closed,
    optional_size,
    require_open,
    standard_descriptor,
    standard_name,
    stream_error,
)


@builtin("BufferedReader", public=False, final=True, module="_io")
class BinaryReader(BuiltinIterator):
    mode = "rb"
    name = "<stdin>"

    def read(self, size: Any = -1, /) -> bytes:
        limit = optional_size(size)
        if int_lt(limit, -1):
            value_error("read length must be non-negative or -1")
        require_open(STANDARD_INPUT)
        return stdin_read(limit, False)

    def read1(self, size: Any = -1, /) -> bytes:
        limit = to_small(size)
        ready = 0 if int_eq(limit, 0) else text_len(self.peek())
        return stdin_read(limit if 0 <= limit < ready else ready, False)

    def peek(self, size: Any = 0, /) -> bytes:
        require_open(STANDARD_INPUT)
        return stdin_waiting()

    def readinto(self, buffer: Any, /) -> Any:
        from _io.base import fill_view, writable_view

        view = writable_view(buffer, "readinto")
        return fill_view(view, self.read(len(view)))

    def readline(self, size: Any = -1, /) -> bytes:
        limit = optional_size(size)
        require_open(STANDARD_INPUT)
        return stdin_read(limit, True)

    def readlines(self, hint: Any = -1, /) -> list[bytes]:
        limit = optional_size(hint)
        require_open(STANDARD_INPUT)
        lines: list[bytes] = []
        total = 0
        while int_le(limit, 0) or int_le(total, limit):
            line = stdin_read(-1, True)
            if int_eq(text_len(line), 0):
                break
            list_append(lines, line)
            total = int_add(total, text_len(line))
        return lines

    def _advance(self) -> Any:
        require_open(STANDARD_INPUT)
        line = stdin_read(-1, True)
        return UNBOUND if int_eq(text_len(line), 0) else line

    def write(self, data: Any, /) -> int:
        raise UnsupportedOperation("write")

    def flush(self) -> None:
        require_open(STANDARD_INPUT)

    def close(self) -> None:
        close_standard(STANDARD_INPUT)

    def fileno(self) -> int:
        return standard_descriptor(STANDARD_INPUT)

    def isatty(self) -> bool:
        return file_is_terminal(standard_descriptor(STANDARD_INPUT))

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return False

    seekable = writable

    def seek(self, target: Any, whence: Any = 0, /) -> int:
        not_seekable()

    def tell(self) -> int:
        not_seekable()

    def __enter__(self) -> Any:
        require_open(STANDARD_INPUT)
        return self

    def __exit__(self, *exception: Any) -> None:
        close_standard(STANDARD_INPUT)

    def __repr__(self) -> str:
        return "<_io.BufferedReader name='<stdin>'>"

    @getter
    def closed(self) -> bool:
        return is_closed(STANDARD_INPUT)

    @getter
    def raw(self) -> Any:
        return self


@builtin("BufferedWriter", public=False, final=True, module="_io")
class BinaryWriter:
    mode = "wb"

    def write(self, data: Any, /) -> int:
        exact = buffer_bytes(data)
        status = stream_write_bytes(standard_descriptor(text_stream_over(self)), exact)
        if not int_eq(status, 0):
            raise stream_error(status)
        return text_len(exact)

    def writelines(self, lines: Any, /) -> None:
        for line in lines:
            self.write(line)

    def read(self, size: Any = -1, /) -> bytes:
        raise UnsupportedOperation("read")

    def flush(self) -> None:
        flush_standard(text_stream_over(self))

    def close(self) -> None:
        close_standard(text_stream_over(self))

    def fileno(self) -> int:
        return standard_descriptor(text_stream_over(self))

    def isatty(self) -> bool:
        return file_is_terminal(standard_descriptor(text_stream_over(self)))

    def writable(self) -> bool:
        return True

    def readable(self) -> bool:
        return False

    seekable = readable

    def seek(self, target: Any, whence: Any = 0, /) -> int:
        not_seekable()

    def tell(self) -> int:
        not_seekable()

    def __enter__(self) -> Any:
        require_open(text_stream_over(self))
        return self

    def __exit__(self, *exception: Any) -> None:
        close_standard(text_stream_over(self))

    def __repr__(self) -> str:
        return "<_io.BufferedWriter name='" + standard_name(text_stream_over(self)) + "'>"

    @getter
    def closed(self) -> bool:
        return is_closed(text_stream_over(self))

    @getter
    def name(self) -> str:
        return standard_name(text_stream_over(self))

    @getter
    def raw(self) -> Any:
        return self


BINARY_INPUT = BinaryReader()
BINARY_OUTPUT = BinaryWriter()
BINARY_ERROR = BinaryWriter()


def text_stream_over(writer: BinaryWriter) -> TextStream:
    return STANDARD_OUTPUT if writer is BINARY_OUTPUT else STANDARD_ERROR


def not_seekable() -> NoReturn:
    raise UnsupportedOperation("File or stream is not seekable.")
