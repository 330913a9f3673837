"""The standard streams, `print` and `input`, and the recursion limit that `sys` shows."""

from typing import Any, NoReturn

from .attributes import own_attr
from .binary_streams import BINARY_ERROR, BINARY_INPUT, BINARY_OUTPUT
from .calls import has_special
from .codecs import decode_utf8
from .errors import overflow_error, runtime_error, type_error, type_name, value_error
from .intrinsics import (
    UNBOUND,
    has_type,
    int_add,
    int_and,
    int_eq,
    int_le,
    int_lt,
    int_or,
    int_shr,
    int_sub,
    is_constant,
    is_instance,
    list_append,
    text_at,
    text_len,
    tuple_get,
    tuple_len,
)
from .ints import to_index, to_small
from .iteration import BuiltinIterator
from .main import finish_program, shows_uncaught_plainly
from .markers import Small, builtin, getter, inline, keyed, outline
from .os_errors import new_os_error
from .primitives.files import file_is_terminal
from .primitives.system import (
    process_exit,
    set_recursion_limit,
    stdin_read,
    stream_flush,
    stream_write,
)
from .primitives.text import str_concat, str_isascii, str_slice
from .raising import nothing_catches
from .strings import as_str, to_str

recursion_limit = 1000

# One bit for each stream. In a program that closes none, the checks of this fold away.
closed_streams = 0
STDIN_BIT = 1
STDOUT_BIT = 2
STDERR_BIT = 4

UNFLUSHED = "Exception ignored while flushing sys.stdout:\n"

stream_wrappers: Any = None
"""By descriptor, the `io.TextIOWrapper` that does the work of a stream once it has been reconfigured."""


@builtin("UnsupportedOperation", public=False, has_dict=True, module="io")
class UnsupportedOperation(OSError, ValueError):
    pass


@builtin("TextIOWrapper", public=False, final=True, has_dict=True, module="_io")
class TextStream(BuiltinIterator):
    """The three instances differ only in identity, so they can be constants."""

    def reconfigure(
        self,
        *,
        encoding: Any = None,
        errors: Any = None,
        newline: Any = ...,
        line_buffering: Any = None,
        write_through: Any = None,
    ) -> None:
        wrapper = wrap_standard(self)
        wrapper.reconfigure(encoding=encoding, errors=errors, newline=newline, line_buffering=line_buffering)

    def detach(self) -> Any:
        flush_standard(self)
        return self.buffer

    def write(self, text: Any, /) -> int:
        if not is_instance(text, str):
            type_error("write() argument must be str, not " + ("None" if text is None else type_name(text)))
        exact = as_str(text)
        write_standard(self, exact)
        return text_len(exact)

    def writelines(self, lines: Any, /) -> None:
        require_open(self)
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        flush_standard(self)

    def read(self, size: Any = -1, /) -> str:
        return read_characters(self, optional_size(size), False)

    def readline(self, size: Any = -1, /) -> str:
        return read_characters(self, to_small(size), True)

    def readlines(self, hint: Any = -1, /) -> list[str]:
        limit = optional_size(hint)
        lines: list[str] = []
        total = 0
        while int_le(limit, 0) or int_le(total, limit):
            line = read_characters(self, -1, True)
            if int_eq(text_len(line), 0):
                break
            list_append(lines, line)
            total = int_add(total, text_len(line))
        return lines

    def _advance(self) -> Any:
        line = read_characters(self, -1, True)
        return UNBOUND if int_eq(text_len(line), 0) else line

    def close(self) -> None:
        close_standard(self)

    def fileno(self) -> int:
        return standard_descriptor(self)

    def isatty(self) -> bool:
        return file_is_terminal(standard_descriptor(self))

    def readable(self) -> bool:
        return self is STANDARD_INPUT

    def writable(self) -> bool:
        return self is not STANDARD_INPUT

    def seekable(self) -> bool:
        return False

    def seek(self, cookie: Any, whence: Any = 0, /) -> int:
        refuse_seeking(self)

    def tell(self) -> int:
        refuse_seeking(self)

    def truncate(self, pos: Any = None, /) -> int:
        raise new_os_error(OSError, 22, "Invalid argument")

    def __enter__(self) -> Any:
        require_open(self)
        return self

    def __exit__(self, *exception: Any) -> None:
        close_standard(self)

    def __repr__(self) -> str:
        mode = "r" if self is STANDARD_INPUT else "w"
        return (
            "<_io.TextIOWrapper name='"
            + standard_name(self)
            + "' mode='"
            + mode
            + "' encoding='"
            + self.encoding
            + "'>"
        )

    @getter
    def buffer(self) -> Any:
        if self is STANDARD_INPUT:
            return BINARY_INPUT
        return BINARY_OUTPUT if self is STANDARD_OUTPUT else BINARY_ERROR

    @getter
    def closed(self) -> bool:
        return is_closed(self)

    @getter
    def encoding(self) -> Any:
        wrapper = wrapper_of(self)
        return "utf-8" if wrapper is None else wrapper.encoding

    @getter
    def newlines(self) -> Any:
        wrapper = wrapper_of(self)
        return None if wrapper is None else wrapper.newlines

    @getter
    def line_buffering(self) -> Any:
        wrapper = wrapper_of(self)
        if wrapper is not None:
            return wrapper.line_buffering
        return self is STANDARD_ERROR or file_is_terminal(0 if self is STANDARD_INPUT else 1)

    @getter
    def write_through(self) -> bool:
        return False

    @getter
    def errors(self) -> Any:
        wrapper = wrapper_of(self)
        if wrapper is not None:
            return wrapper.errors
        return "backslashreplace" if self is STANDARD_ERROR else "strict"

    @getter
    def mode(self) -> str:
        return "r" if self is STANDARD_INPUT else "w"

    @getter
    def name(self) -> str:
        return standard_name(self)


STANDARD_INPUT = TextStream()
STANDARD_OUTPUT = TextStream()
STANDARD_ERROR = TextStream()


@inline
def wrapper_of(stream: TextStream) -> Any:
    wrappers = stream_wrappers
    return None if wrappers is None else wrappers[int_shr(standard_bit(stream), 1)]


def wrap_standard(stream: TextStream) -> Any:
    global stream_wrappers
    import _io

    if stream_wrappers is None:
        stream_wrappers = [None, None, None]
    if wrapper_of(stream) is None:
        layers: Any = _io
        wrapper = layers.TextIOWrapper(stream.buffer, "utf-8", stream.errors, "\n", stream.line_buffering, True)
        stream_wrappers[int_shr(standard_bit(stream), 1)] = wrapper
    return wrapper_of(stream)


def refuse_seeking(stream: TextStream) -> NoReturn:
    require_open(stream)
    raise UnsupportedOperation("underlying stream is not seekable")


def standard_name(stream: TextStream) -> str:
    if stream is STANDARD_INPUT:
        return "<stdin>"
    return "<stdout>" if stream is STANDARD_OUTPUT else "<stderr>"


def standard_bit(stream: TextStream) -> Small:
    if stream is STANDARD_INPUT:
        return STDIN_BIT
    return STDOUT_BIT if stream is STANDARD_OUTPUT else STDERR_BIT


def standard_descriptor(stream: TextStream) -> Small:
    require_open(stream)
    if stream is STANDARD_INPUT:
        return 0
    return 1 if stream is STANDARD_OUTPUT else 2


def is_closed(stream: TextStream) -> bool:
    return not int_eq(closed_streams, 0) and not int_eq(int_and(closed_streams, standard_bit(stream)), 0)


def require_open(stream: TextStream) -> None:
    if is_closed(stream):
        value_error("I/O operation on closed file.")


def close_standard(stream: TextStream) -> None:
    global closed_streams
    if not is_closed(stream):
        try:
            flush_standard(stream)
        finally:
            closed_streams = int_or(closed_streams, standard_bit(stream))


@keyed("is_ascii")
def write_standard(stream: TextStream, text: str, is_ascii: bool = False) -> None:
    descriptor = standard_descriptor(stream)
    if stream is STANDARD_INPUT:
        raise UnsupportedOperation("not writable")
    wrapper = wrapper_of(stream)
    if wrapper is not None:
        wrapper.write(text)
        return
    status = stream_write(descriptor, text)
    if not int_eq(status, 0):
        if is_ascii or int_lt(0, status):
            fail_to_write(status)
        fail_to_encode(status, text)


def flush_standard(stream: TextStream) -> None:
    require_open(stream)
    if stream is STANDARD_OUTPUT:
        status = stream_flush()
        if not int_eq(status, 0):
            fail_to_write(status)


@outline
def fail_to_write(status: Small) -> NoReturn:
    if nothing_catches() and shows_uncaught_plainly():
        # The program would only print the exception, so it need not link the class.
        write_stream_error(status)
        finish_program()
        process_exit(1)
    raise stream_error(status)


@outline
def fail_to_encode(status: Small, text: str) -> NoReturn:
    start = int_sub(-1, status)
    stop = int_add(start, 1)
    while int_lt(stop, text_len(text)) and int_eq(int_and(text_at(text, stop), 0x1FF800), 0xD800):
        stop = int_add(stop, 1)
    raise UnicodeEncodeError("utf-8", text, start, stop, "surrogates not allowed")


@outline
def stream_error(status: Small) -> Any:
    """The exception for a WASI errno, under Linux's number."""
    if int_eq(status, 64):
        return new_os_error(BrokenPipeError, 32, "Broken pipe")
    number, message = 5, "Input/output error"
    if int_eq(status, 51):
        number, message = 28, "No space left on device"
    elif int_eq(status, 8):
        number, message = 9, "Bad file descriptor"
    return new_os_error(OSError, number, message)


@outline
def write_stream_error(status: Small) -> None:
    """The last line of the report of `stream_error`."""
    line = "OSError: [Errno 5] Input/output error\n"
    if int_eq(status, 64):
        line = "BrokenPipeError: [Errno 32] Broken pipe\n"
    elif int_eq(status, 51):
        line = "OSError: [Errno 28] No space left on device\n"
    elif int_eq(status, 8):
        line = "OSError: [Errno 9] Bad file descriptor\n"
    stream_write(2, line)


def optional_size(size: Any) -> Small:
    if size is None:
        return -1
    if not is_instance(size, int) and not has_special(size, "__index__"):
        type_error("argument should be integer or None, not '" + type_name(size) + "'")
    return to_small(size)


def read_characters(stream: TextStream, limit: Small, one_line: bool) -> str:
    require_open(stream)
    if stream is not STANDARD_INPUT:
        raise UnsupportedOperation("not readable")
    wrapper = wrapper_of(stream)
    if wrapper is not None:
        return as_str(wrapper.readline(limit) if one_line else wrapper.read(limit))
    if int_lt(limit, 0):
        return decode_utf8(stdin_read(-1, one_line), "strict")
    # A byte gives at most one character, so asking for a byte per missing character never reads too far.
    text = ""
    while int_lt(text_len(text), limit):
        data = stdin_read(int_sub(limit, text_len(text)), one_line)
        if int_eq(text_len(data), 0):
            break
        missing = missing_continuations(data)
        if int_lt(0, missing):
            data += stdin_read(missing, one_line)
        text = str_concat(text, decode_utf8(data, "strict"))
        if one_line and ends_line(text):
            break
    return text


def missing_continuations(data: bytes) -> Small:
    """How many more bytes the last UTF-8 sequence needs."""
    present = 0
    while present < 3 and present < text_len(data):
        present += 1
        byte = text_at(data, text_len(data) - present)
        if byte < 0x80:
            break
        if byte >= 0xC0:
            return (2 if byte < 0xE0 else 3 if byte < 0xF0 else 4) - present
    return 0


def ends_line(text: str) -> bool:
    return int_eq(text_at(text, int_sub(text_len(text), 1)), 10)


@builtin("print")
def builtin_print(*values: Any, sep: Any = None, end: Any = None, file: Any = None, flush: Any = False) -> None:
    if file is None:
        import sys

        file = sys.stdout
        if file is None:
            return
    if sep is not None and not is_instance(sep, str):
        type_error("sep must be None or a string, not " + type_name(sep))
    if end is not None and not is_instance(end, str):
        type_error("end must be None or a string, not " + type_name(end))
    separator = " " if sep is None else sep
    index = 0
    while int_lt(index, tuple_len(values)):
        if int_lt(0, index):
            print_piece(file, separator, sep is None)
        value = tuple_get(values, index)
        print_piece(file, value, is_known_ascii(value))
        index = int_add(index, 1)
    if end is None:
        print_piece(file, "\n", True)
    else:
        print_piece(file, end)
    if flush:
        file.flush()


@inline
@keyed("value")
def is_known_ascii(value: Any) -> bool:
    return is_constant(value) and has_type(value, str) and str_isascii(value)


@keyed("is_ascii")
def print_piece(file: Any, value: Any, is_ascii: bool = False) -> None:
    """Text that is known to be ASCII cannot fail to encode."""
    if has_type(file, TextStream) and own_attr(file, "write") is UNBOUND:
        write_standard(file, to_str(value), is_ascii)
    else:
        file.write(to_str(value))


@builtin("input")
def builtin_input(*prompt: Any) -> Any:
    import sys

    if int_lt(1, tuple_len(prompt)):
        type_error("input expected at most 1 argument, got " + to_str(tuple_len(prompt)))
    source: Any = sys.stdin
    output: Any = sys.stdout
    if source is None:
        runtime_error("lost sys.stdin")
    if output is None:
        runtime_error("lost sys.stdout")
    if int_eq(tuple_len(prompt), 1):
        print_piece(output, tuple_get(prompt, 0))
    # Reading standard input flushes standard output whenever it has to wait.
    if output is not STANDARD_OUTPUT:
        try:
            output.flush()
        except Exception:
            pass
    line = source.readline()
    if not is_instance(line, str):
        type_error("object.readline() returned non-string")
    text = as_str(line)
    if int_eq(text_len(text), 0):
        raise EOFError("EOF when reading a line")
    return str_slice(text, 0, int_sub(text_len(text), 1)) if ends_line(text) else text


def flush_streams() -> None:
    """Flushes at the end of the program. Like CPython, it exits with status 120 if output was lost."""
    import sys

    output: Any = sys.stdout
    if output is not None and not has_type(output, TextStream):
        flush_replaced(output)
    status = stream_flush()
    if not int_eq(status, 0):
        stream_write(2, UNFLUSHED)
        write_stream_error(status)
        process_exit(120)


@outline
def flush_replaced(output: Any) -> None:
    try:
        if not getattr(output, "closed", False):
            output.flush()
    except Exception as error:
        stream_write(2, f"{UNFLUSHED}{type_name(error)}: {to_str(error)}\n")
        process_exit(120)


def get_recursion_limit() -> int:
    return recursion_limit


def change_recursion_limit(limit: Any) -> None:
    global recursion_limit
    depth = to_index(limit)
    if not -0x8000_0000 <= depth <= 0x7FFF_FFFF:
        overflow_error("Python int too large to convert to C int")
    if depth < 1:
        value_error("recursion limit must be greater or equal than 1")
    recursion_limit = to_small(depth)
    set_recursion_limit(recursion_limit)
