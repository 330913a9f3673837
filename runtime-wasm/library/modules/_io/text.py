"""`TextIOWrapper`.

What `tell` gives is a byte position, with the decoder's flags and a count of characters to skip in the bits
above it. Both are zero wherever the decoder has no state, as at the start of most lines.
"""

from abc import ABCMeta
from typing import Any, NoReturn

from _wasi.unclosed import holds_nothing, holds_output

from pydmrtl.buffers import buffer_bytes, is_bytes_like
from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import has_type, is_instance, text_len
from pydmrtl.ints import argument_type_name, to_index, to_small
from pydmrtl.markers import inline, outline
from pydmrtl.primitives.text import str_concat, str_replace, str_slice
from pydmrtl.streams import TextStream, optional_size
from pydmrtl.strings import as_str

from .base import _TextIOBase, class_label, lines_up_to, refuse_pickling, unsupported
from .bytesio import BytesIO
from .coders import make_coders
from .newlines import IncrementalNewlineDecoder, find_line_end, is_newline_mode

# CPython's, which shows in the position that a `UnicodeDecodeError` gives.
CHUNK_SIZE = 8192
FLAGS_SHIFT = 64
SKIP_SHIFT = 192


class TextIOWrapper(_TextIOBase, metaclass=ABCMeta):
    __module__ = "_io"
    __slots__ = (
        "_io_buffer",
        "_io_encoding",
        "_io_errors",
        "_io_newline",
        "_io_ending",
        "_io_decoder",
        "_io_encoder",
        "_io_by_line",
        "_io_through",
        "_io_seeks",
        "_io_iterating",
        "_io_has_read",
        "_io_text",
        "_io_taken",
        "_io_chunk",
        "_io_chunk_flags",
        "_io_output",
    )

    _io_buffer: Any
    _io_encoding: str
    _io_errors: str
    _io_newline: str | None
    _io_ending: str
    """What ends a line of the decoded text."""
    _io_decoder: Any
    _io_encoder: Any
    _io_by_line: bool
    _io_through: bool
    _io_seeks: bool
    _io_iterating: bool
    _io_has_read: bool
    _io_text: str
    """What the last chunk decoded to. The first `_io_taken` characters have been handed out."""
    _io_taken: int
    _io_chunk: bytes
    _io_chunk_flags: int
    """The decoder's flags before the chunk."""
    _io_output: bytes

    def __init__(
        self,
        buffer: Any,
        encoding: Any = None,
        errors: Any = None,
        newline: Any = None,
        line_buffering: Any = False,
        write_through: Any = False,
    ) -> None:
        _check_settings("TextIOWrapper", encoding, errors, newline)
        self._io_buffer = buffer
        self._io_encoding = "UTF-8" if encoding is None else encoding
        self._io_errors = "strict" if errors is None else errors
        self._io_newline = newline
        self._io_by_line = bool(line_buffering)
        self._io_through = bool(write_through)
        self._io_seeks = bool(buffer.seekable())
        self._io_iterating = False
        self._io_output = b""
        _drop_text(self)
        _choose_coders(self)

    def reconfigure(
        self,
        *,
        encoding: Any = None,
        errors: Any = None,
        newline: Any = ...,
        line_buffering: Any = None,
        write_through: Any = None,
    ) -> None:
        _check_settings("reconfigure", encoding, errors, None if newline is ... else newline)
        recodes = encoding is not None or errors is not None or newline is not ...
        if recodes and self._io_has_read:
            unsupported("It is not possible to set the encoding or newline of stream after the first read")
        self.flush()
        if encoding is not None:
            make_coders(encoding, "strict")
            self._io_encoding = encoding
            self._io_errors = "strict"
        if errors is not None:
            self._io_errors = errors
        if newline is not ...:
            self._io_newline = newline
        if recodes:
            _choose_coders(self)
        if line_buffering is not None:
            self._io_by_line = bool(line_buffering)
        if write_through is not None:
            self._io_through = bool(write_through)

    def write(self, text: Any, /) -> int:
        if not is_instance(text, str):
            type_error("write() argument must be str, not " + argument_type_name(text))
        exact = as_str(text)
        buffer = _open_buffer(self)
        encoder = self._io_encoder
        if encoder is None:
            unsupported("not writable")
        newline = self._io_newline
        translates = newline is not None and newline != "" and newline != "\n"
        data = encoder.encode(str_replace(exact, "\n", as_str(newline), -1) if translates else exact)
        flushes = self._io_by_line and ("\n" in exact or "\r" in exact)
        if flushes or self._io_through or text_len(self._io_output) + text_len(data) >= CHUNK_SIZE:
            _drain(self)
            buffer.write(data)
            if flushes:
                buffer.flush()
        elif data:
            if not self._io_output and not has_type(buffer, BytesIO):
                holds_output(self)
            self._io_output += data
        if self._io_has_read:
            _drop_text(self)
            self._io_decoder.reset()
        return text_len(exact)

    def read(self, size: Any = -1, /) -> str:
        limit = optional_size(size)
        buffer = _for_reading(self)
        if limit < 0:
            data = buffer.read()
            if data is None:
                raise BlockingIOError("Read returned None.")
            rest = self._io_decoder.decode(buffer_bytes(data), True)
            text = str_concat(_take(self, text_len(self._io_text)), as_str(rest))
            _drop_text(self)
            return text
        text = ""
        has_more = True
        while True:
            text = str_concat(text, _take(self, _stop(self, limit - text_len(text))))
            if text_len(text) == limit or not has_more:
                return text
            has_more = _read_chunk(self, max(CHUNK_SIZE, limit - text_len(text)))

    def readline(self, size: Any = -1, /) -> str:
        return _line(self, to_small(size))

    def readlines(self, hint: Any = -1, /) -> list[Any]:
        return lines_up_to(self, optional_size(hint))

    def __next__(self) -> Any:
        self._io_iterating = True
        line = _line(self, -1) if has_type(self, TextIOWrapper) else self.readline()
        if len(line) == 0:
            self._io_iterating = False
            raise StopIteration
        return line

    def tell(self) -> int:
        buffer = _for_seeking(self)
        if self._io_iterating:
            raise OSError("telling position disabled by next() call")
        self.flush()
        position: int = buffer.tell()
        return _cookie(self, position - len(self._io_chunk)) if self._io_has_read else position

    def seek(self, cookie: Any, whence: Any = 0, /) -> int:
        target, origin = to_index(cookie), to_small(whence)
        buffer = _for_seeking(self)
        if not 0 <= origin <= 2:
            value_error(f"invalid whence ({origin}, should be 0, 1 or 2)")
        if origin != 0 and target != 0:
            unsupported("can't do nonzero " + ("cur" if origin == 1 else "end") + "-relative seeks")
        if origin == 1:
            target = self.tell()
        if target < 0:
            value_error(f"negative seek position {target}")
        self.flush()
        position = buffer.seek(0, 2) if origin == 2 else buffer.seek(target & (1 << FLAGS_SHIFT) - 1)
        if origin == 2:
            target = to_index(position)
        _drop_text(self)
        _place_encoder(self, target == 0)
        decoder = self._io_decoder
        if decoder is not None:
            if target == 0 or origin == 2:
                decoder.reset()
            else:
                self._io_chunk_flags = (target & (1 << SKIP_SHIFT) - 1) >> FLAGS_SHIFT
                self._io_has_read = self._io_chunk_flags != 0
                decoder.setstate((b"", self._io_chunk_flags))
            skipped = target >> SKIP_SHIFT
            if skipped and len(TextIOWrapper.read(self, skipped)) < skipped:
                raise OSError("can't restore logical file position")
        return target

    def truncate(self, pos: Any = None, /) -> Any:
        self.flush()
        return _buffer(self).truncate(pos)

    def flush(self) -> None:
        buffer = _open_buffer(self)
        self._io_iterating = False
        _drain(self)
        buffer.flush()

    def close(self) -> None:
        buffer = _buffer(self)
        if not buffer.closed:
            try:
                self.flush()
            finally:
                buffer.close()

    def detach(self) -> Any:
        buffer = _buffer(self)
        self.flush()
        self._io_buffer = None
        return buffer

    def fileno(self) -> Any:
        return _buffer(self).fileno()

    def isatty(self) -> Any:
        return _buffer(self).isatty()

    def readable(self) -> Any:
        return _buffer(self).readable()

    def writable(self) -> Any:
        return _buffer(self).writable()

    def seekable(self) -> Any:
        return _buffer(self).seekable()

    @property
    def buffer(self) -> Any:
        return self._io_buffer

    @property
    def closed(self) -> Any:
        return _buffer(self).closed

    @property
    def name(self) -> Any:
        return _buffer(self).name

    @property
    def encoding(self) -> str:
        return "UTF-8" if self._io_encoding == "locale" else self._io_encoding

    @property
    def errors(self) -> str:
        return self._io_errors

    @property
    def newlines(self) -> Any:
        return getattr(self._io_decoder, "newlines", None)

    @property
    def line_buffering(self) -> bool:
        return self._io_by_line

    @property
    def write_through(self) -> bool:
        return self._io_through

    def __repr__(self: Any) -> str:
        name = f" name={self.name!r}" if hasattr(self._io_buffer, "name") else ""
        mode = f" mode={self.mode!r}" if hasattr(self, "mode") else ""
        return f"<{class_label(self)}{name}{mode} encoding={self.encoding!r}>"

    def __getstate__(self) -> NoReturn:
        refuse_pickling(self)


# The standard streams are the core's own objects, which is all that most programs link.
TextIOWrapper.register(TextStream)


def _check_setting(function: str, name: str, value: Any) -> None:
    if value is not None and not is_instance(value, str):
        type_error(f"{function}() argument '{name}' must be str or None, not {type_name(value)}")


def _check_settings(function: str, encoding: Any, errors: Any, newline: Any) -> None:
    _check_setting(function, "encoding", encoding)
    _check_setting(function, "errors", errors)
    _check_setting(function, "newline", newline)
    if newline is not None and not is_newline_mode(newline):
        value_error("illegal newline value: " + newline)


def _choose_coders(stream: TextIOWrapper) -> None:
    buffer, newline = _buffer(stream), stream._io_newline
    encoding = stream._io_encoding
    decoder, encoder = make_coders(encoding if has_type(encoding, str) else as_str(encoding), as_str(stream._io_errors))
    if not buffer.readable():
        stream._io_decoder = None
    elif newline:
        stream._io_decoder = decoder
    else:
        stream._io_decoder = IncrementalNewlineDecoder(decoder, newline is None)
    stream._io_ending = "\n" if newline is None else as_str(newline)
    stream._io_encoder = encoder if buffer.writable() else None
    if stream._io_seeks and stream._io_encoder is not None and buffer.tell() != 0:
        _place_encoder(stream, False)


def _place_encoder(stream: TextIOWrapper, is_at_start: bool) -> None:
    """A byte order mark belongs only at the start."""
    encoder = stream._io_encoder
    if encoder is not None:
        if is_at_start:
            encoder.reset()
        else:
            encoder.setstate(0)


@inline
def _buffer(stream: TextIOWrapper) -> Any:
    buffer = stream._io_buffer
    if buffer is None:
        value_error("underlying buffer has been detached")
    return buffer


@inline
def _open_buffer(stream: TextIOWrapper) -> Any:
    buffer = _buffer(stream)
    if buffer.closed:
        value_error("I/O operation on closed file.")
    return buffer


@inline
def _for_reading(stream: TextIOWrapper) -> Any:
    buffer = _open_buffer(stream)
    if stream._io_decoder is None:
        unsupported("not readable")
    if stream._io_output:
        _drain(stream)
    return buffer


def _for_seeking(stream: TextIOWrapper) -> Any:
    buffer = _open_buffer(stream)
    if not stream._io_seeks:
        unsupported("underlying stream is not seekable")
    return buffer


@outline
def _drain(stream: TextIOWrapper) -> None:
    data = stream._io_output
    if data:
        stream._io_output = b""
        holds_nothing(stream)
        _buffer(stream).write(data)


def _drop_text(stream: TextIOWrapper) -> None:
    stream._io_text = ""
    stream._io_chunk = b""
    stream._io_taken = stream._io_chunk_flags = 0
    stream._io_has_read = False


@outline
def _read_chunk(stream: TextIOWrapper, size: int) -> bool:
    """Replaces the text, all of which is taken. False at the end of the input, which can still give text."""
    buffer, decoder = _buffer(stream), stream._io_decoder
    waiting, flags = decoder.getstate()
    data = buffer.read1(size) if hasattr(buffer, "read1") else buffer.read(size)
    if not is_bytes_like(data):
        method = "read1" if hasattr(buffer, "read1") else "read"
        type_error(f"underlying {method}() should have returned a bytes-like object, not '{type_name(data)}'")
    chunk = buffer_bytes(data)
    stream._io_text = as_str(decoder.decode(chunk, not chunk))
    stream._io_taken = 0
    stream._io_chunk = waiting + chunk
    stream._io_chunk_flags = flags
    stream._io_has_read = True
    return len(chunk) > 0


@inline
def _stop(stream: TextIOWrapper, limit: int) -> int:
    length = text_len(stream._io_text)
    return stream._io_taken + limit if 0 <= limit < length - stream._io_taken else length


@inline
def _take(stream: TextIOWrapper, stop: int) -> str:
    start = stream._io_taken
    stream._io_taken = stop
    return str_slice(stream._io_text, start, stop)


def _line(stream: TextIOWrapper, limit: int) -> str:
    _for_reading(stream)
    end = find_line_end(stream._io_text, stream._io_taken, _stop(stream, limit), stream._io_ending)
    return _take(stream, end) if end >= 0 else _line_across_chunks(stream, limit)


@outline
def _line_across_chunks(stream: TextIOWrapper, limit: int) -> str:
    line = ""
    has_more = True
    while True:
        stop = _stop(stream, limit if limit < 0 else limit - len(line))
        if stream._io_ending == "\r\n" and line.endswith("\r") and stream._io_text.startswith("\n", 0, stop):
            return line + _take(stream, 1)
        end = find_line_end(stream._io_text, stream._io_taken, stop, stream._io_ending)
        line += _take(stream, stop if end < 0 else end)
        if end >= 0 or len(line) == limit:
            return line
        if not has_more:
            _drop_text(stream)
            return line
        has_more = _read_chunk(stream, CHUNK_SIZE)


def _cookie(stream: TextIOWrapper, start: int) -> int:
    """Decodes the chunk again, to the last place before the next character at which no byte is waiting."""
    decoder, chunk, wanted = stream._io_decoder, stream._io_chunk, stream._io_taken
    saved = decoder.getstate()
    position, flags, skipped = 0, stream._io_chunk_flags, wanted
    try:
        decoder.setstate((b"", flags))
        fed = decoded = 0
        while decoded < wanted and fed < len(chunk):
            # A character takes a byte or more, except that one byte can also release a carriage return.
            part = chunk[fed : fed + max(1, wanted - decoded - 1)]
            fed += len(part)
            decoded += len(decoder.decode(part, False))
            waiting, state = decoder.getstate()
            if not waiting and decoded <= wanted:
                position, flags, skipped = fed, state, wanted - decoded
        if decoded < wanted:
            # The end of the input gave the rest.
            return start + len(chunk)
    finally:
        decoder.setstate(saved)
    return (start + position) | flags << FLAGS_SHIFT | skipped << SKIP_SHIFT
