"""`StringIO`. Its text is a str, since appending to one takes amortised constant time.

Consecutive writes anywhere but at the end gather in a patch, which is applied when the text is next read.
"""

from typing import Any

from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import has_type, is_instance, text_len
from pydmrtl.ints import to_small
from pydmrtl.markers import inline, outline
from pydmrtl.primitives.text import str_concat, str_pad, str_replace, str_slice
from pydmrtl.streams import optional_size
from pydmrtl.strings import as_str

from .base import _TextIOBase, lines_up_to
from .newlines import IncrementalNewlineDecoder, find_line_end, is_newline_mode


class StringIO(_TextIOBase):
    __module__ = "_io"
    __slots__ = ("_io_text", "_io_position", "_io_patch", "_io_patch_start", "_io_ending", "_io_decoder", "_io_open")

    _io_text: str
    _io_position: int
    _io_patch: str
    _io_patch_start: int
    _io_ending: str
    _io_decoder: Any
    _io_open: bool

    def __init__(self, initial_value: Any = "", newline: Any = "\n") -> None:
        if newline is not None:
            if not is_instance(newline, str):
                type_error("newline must be str or None, not " + type_name(newline))
            if not is_newline_mode(newline):
                value_error(f"illegal newline value: {newline!r}")
        if initial_value is not None and not is_instance(initial_value, str):
            type_error("initial_value must be str or None, not " + type_name(initial_value))
        self._io_ending = "\n" if newline is None else as_str(newline)
        is_universal = newline is None or newline == ""
        self._io_decoder = IncrementalNewlineDecoder(None, newline is None) if is_universal else None
        self._io_text = "" if initial_value is None else _translated(self, as_str(initial_value))
        self._io_patch = ""
        self._io_position = self._io_patch_start = 0
        self._io_open = True

    def getvalue(self) -> str:
        return _text(self)

    def write(self, text: Any, /) -> int:
        if not is_instance(text, str):
            type_error(f"string argument expected, got '{type_name(text)}'")
        _check(self)
        exact = as_str(text)
        stored = _translated(self, exact)
        if self._io_position == text_len(self._io_text) and text_len(self._io_patch) == 0:
            self._io_text = str_concat(self._io_text, stored)
        else:
            _overwrite(self, stored)
        self._io_position += text_len(stored)
        return text_len(exact)

    def read(self, size: Any = -1, /) -> str:
        limit = optional_size(size)
        text = _text(self)
        return _take(self, text, _stop(self, text, limit))

    def readline(self, size: Any = -1, /) -> str:
        return _line(self, optional_size(size))

    def readlines(self, hint: Any = -1, /) -> list[Any]:
        return lines_up_to(self, optional_size(hint))

    def __next__(self) -> Any:
        line = _line(self, -1) if has_type(self, StringIO) else self.readline()
        if len(line) == 0:
            raise StopIteration
        return line

    def tell(self) -> int:
        _check(self)
        return self._io_position

    def seek(self, pos: Any, whence: Any = 0, /) -> int:
        position, origin = to_small(pos), to_small(whence)
        _check(self)
        if not 0 <= origin <= 2:
            value_error(f"Invalid whence ({origin}, should be 0, 1 or 2)")
        if origin == 0:
            if position < 0:
                value_error(f"Negative seek position {position}")
            self._io_position = position
        elif position != 0:
            raise OSError("Can't do nonzero cur-relative seeks")
        elif origin == 2:
            self._io_position = text_len(_text(self))
        return self._io_position

    def truncate(self, pos: Any = None, /) -> int:
        size = self._io_position if pos is None else optional_size(pos)
        text = _text(self)
        if size < 0:
            value_error(f"Negative size value {size}")
        if size < text_len(text):
            self._io_text = str_slice(text, 0, size)
        return size

    def close(self) -> None:
        self._io_open = False
        self._io_text = self._io_patch = ""

    def readable(self) -> bool:
        _check(self)
        return True

    writable = seekable = readable

    @property
    def closed(self) -> bool:
        return not self._io_open

    @property
    def line_buffering(self) -> bool:
        _check(self)
        return False

    @property
    def newlines(self) -> Any:
        _check(self)
        return None if self._io_decoder is None else self._io_decoder.newlines

    def __getstate__(self) -> tuple[Any, ...]:
        translates = self._io_decoder is not None and self._io_ending == "\n"
        return _text(self), None if translates else self._io_ending, self._io_position, dict(self.__dict__) or None

    def __setstate__(self, state: Any, /) -> None:
        text, newline, position, attributes = state
        StringIO.__init__(self, None, newline)
        self._io_text = as_str(text)
        StringIO.seek(self, position)
        if attributes is not None:
            self.__dict__.update(attributes)


@inline
def _check(stream: StringIO) -> None:
    if not stream._io_open:
        value_error("I/O operation on closed file")


@inline
def _translated(stream: StringIO, text: str) -> str:
    decoder = stream._io_decoder
    if decoder is not None:
        decoded: str = decoder.decode(text, True)
        return decoded
    ending = stream._io_ending
    return text if ending == "\n" else str_replace(text, "\n", ending, -1)


@inline
def _text(stream: StringIO) -> str:
    _check(stream)
    if text_len(stream._io_patch) > 0:
        _apply_patch(stream)
    return stream._io_text


@outline
def _overwrite(stream: StringIO, text: str) -> None:
    if stream._io_position != stream._io_patch_start + text_len(stream._io_patch):
        _text(stream)
        stream._io_patch_start = stream._io_position
    stream._io_patch = str_concat(stream._io_patch, text)


@outline
def _apply_patch(stream: StringIO) -> None:
    text, start = stream._io_text, stream._io_patch_start
    length = text_len(text)
    before = str_slice(text, 0, start) if start <= length else str_pad(text, 0, start - length, 0)
    patched = str_concat(before, stream._io_patch)
    if text_len(patched) < length:
        patched = str_concat(patched, str_slice(text, text_len(patched), length))
    stream._io_text = patched
    stream._io_patch = ""


@inline
def _stop(stream: StringIO, text: str, limit: int) -> int:
    return stream._io_position + limit if 0 <= limit < text_len(text) - stream._io_position else text_len(text)


@inline
def _take(stream: StringIO, text: str, stop: int) -> str:
    start = stream._io_position
    if start >= stop:
        return ""
    stream._io_position = stop
    return str_slice(text, start, stop)


def _line(stream: StringIO, limit: int) -> str:
    text = _text(stream)
    stop = _stop(stream, text, limit)
    end = find_line_end(text, stream._io_position, stop, stream._io_ending)
    return _take(stream, text, stop if end < 0 else end)
