"""Recognising and translating line endings."""

from typing import Any

from pydmrtl.errors import type_error, type_name
from pydmrtl.intrinsics import is_instance, text_at, text_len
from pydmrtl.primitives.text import str_count, str_find, str_replace, str_slice
from pydmrtl.strings import as_str

WINDOW = 512

SEEN_CR = 1
SEEN_LF = 2
SEEN_CRLF = 4
NEWLINES_SEEN = (None, "\r", "\n", ("\r", "\n"), "\r\n", ("\r", "\r\n"), ("\n", "\r\n"), ("\r", "\n", "\r\n"))


def is_newline_mode(newline: str) -> bool:
    return newline == "\n" or newline == "" or newline == "\r" or newline == "\r\n"


def find_line_end(text: str, start: int, stop: int, ending: str) -> int:
    """The index after the first line ending in `text[start:stop]`, or -1. An empty `ending` stands for any."""
    if text_len(ending) > 0:
        found = str_find(text, ending, start, stop)
        return found if found < 0 else found + text_len(ending)
    while start < stop:
        # A window keeps a text that has only one kind of ending from being searched to its end for each line.
        end = start + WINDOW if start + WINDOW < stop else stop
        feed = str_find(text, "\n", start, end)
        found = str_find(text, "\r", start, end if feed < 0 else feed)
        if found >= 0:
            return found + 2 if found + 1 < stop and text_at(text, found + 1) == 10 else found + 1
        if feed >= 0:
            return feed + 1
        start = end
    return -1


class IncrementalNewlineDecoder:
    __module__ = "_io"
    __slots__ = ("_io_decoder", "_io_translates", "_io_holds_return", "_io_seen")

    def __init__(self, decoder: Any, translate: Any, errors: Any = "strict") -> None:
        self._io_decoder = decoder
        self._io_translates = bool(translate)
        self._io_holds_return = False
        self._io_seen = 0

    def decode(self, input: Any, final: Any = False) -> str:
        decoder = self._io_decoder
        decoded = input if decoder is None else decoder.decode(input, final)
        if not is_instance(decoded, str):
            type_error(f"decoder should return a string result, not '{type_name(decoded)}'")
        text = as_str(decoded)
        if self._io_holds_return and (final or text):
            text = "\r" + text
            self._io_holds_return = False
        length = text_len(text)
        # A line feed may follow in the next input.
        if not final and length > 0 and text_at(text, length - 1) == 13:
            length -= 1
            text = str_slice(text, 0, length)
            self._io_holds_return = True
        if str_find(text, "\r", 0, length) < 0:
            if str_find(text, "\n", 0, length) >= 0:
                self._io_seen |= SEEN_LF
            return text
        pairs = str_count(text, "\r\n", 0, length)
        if pairs:
            self._io_seen |= SEEN_CRLF
        if str_count(text, "\r", 0, length) > pairs:
            self._io_seen |= SEEN_CR
        if str_count(text, "\n", 0, length) > pairs:
            self._io_seen |= SEEN_LF
        return str_replace(str_replace(text, "\r\n", "\n", -1), "\r", "\n", -1) if self._io_translates else text

    def getstate(self) -> tuple[bytes, int]:
        if self._io_decoder is None:
            return b"", int(self._io_holds_return)
        waiting, flags = self._io_decoder.getstate()
        return waiting, flags * 2 + int(self._io_holds_return)

    def setstate(self, state: Any, /) -> None:
        if not isinstance(state, tuple):
            type_error("state argument must be a tuple")
        waiting, flags = state
        self._io_holds_return = flags & 1 == 1
        if self._io_decoder is not None:
            self._io_decoder.setstate((waiting, flags >> 1))

    def reset(self) -> None:
        self._io_holds_return = False
        self._io_seen = 0
        if self._io_decoder is not None:
            self._io_decoder.reset()

    @property
    def newlines(self) -> Any:
        return NEWLINES_SEEN[self._io_seen]
