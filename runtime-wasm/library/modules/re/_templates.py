"""The replacements that `sub` and `expand` take."""

from typing import Any, NoReturn

from pydmrtl.errors import index_error
from pydmrtl.intrinsics import has_type, list_append, text_at, text_len, tuple_get
from pydmrtl.markers import Small
from pydmrtl.primitives.numbers import int_parse
from pydmrtl.primitives.text import (
    str_find,
    str_from_char,
    str_isascii,
    str_isidentifier,
    str_repr,
    str_slice,
)

from ._compiling import as_text, syntax_error

_BACKSLASH = 0x5C


def _digits_end(text: str, index: Small, limit: Small, base: Small) -> Small:
    while index < limit and index < text_len(text) and 0 <= text_at(text, index) - 0x30 < base:
        index += 1
    return index


class Template:
    """Literal texts, and the number of the group that comes between each two."""

    def __init__(self, source: Any, groups: Small, names: dict[str, int]) -> None:
        self.source = source
        self.literals: list[str] = []
        self.numbers: list[int] = []
        self._groups = groups
        self._pending = ""
        text = as_text(source)
        # CPython meets a last, lone backslash as soon as it has read the token before.
        length = text_len(text)
        self._length = length - (length - text_len(text.rstrip("\\"))) % 2
        text = str_slice(text, 0, self._length)
        index = 0
        while (escape := str_find(text, "\\", index, self._length)) >= 0:
            self._pending += str_slice(text, index, escape)
            index = self._read_escape(text, escape, names)
        self._check_end(self._length)
        list_append(self.literals, self._pending + str_slice(text, index, self._length))

    def _check_end(self, reached: Small) -> None:
        if reached == self._length != text_len(self.source):
            syntax_error("bad escape (end of pattern)", self.source, reached)

    def _fail(self, message: str, position: Small, reached: Small) -> NoReturn:
        self._check_end(reached)
        syntax_error(message, self.source, position)

    def _read_escape(self, text: str, start: Small, names: dict[str, int]) -> Small:
        letter = text[start + 1]
        stop = _digits_end(text, start + 1, start + 4, 8)
        if letter == "0" or stop == start + 4:
            point = int_parse(str_slice(text, start + 1, stop), 8)
            if point > 0o377:
                self._fail(f"octal escape value {str_slice(text, start, stop)} outside of range 0-0o377", start, stop)
            self._pending += str_from_char(point)
            return stop
        stop = _digits_end(text, start + 1, start + 3, 10)
        if stop > start + 1:
            self._add_group(int_parse(str_slice(text, start + 1, stop), 10), start + 1, stop)
            return stop
        if letter == "g":
            return self._read_name(text, start + 2, names)
        known = str_find("abtnvfr\\", letter, 0, 8)
        if known < 0 and 0x61 <= text_at(letter, 0) | 0x20 <= 0x7A:
            self._fail("bad escape \\" + letter, start, start + 2)
        self._pending += "\\" + letter if known < 0 else "\a\b\t\n\v\f\r\\"[known]
        return start + 2

    def _read_name(self, text: str, opening: Small, names: dict[str, int]) -> Small:
        length = text_len(text)
        if opening == length or text[opening] != "<":
            self._fail("missing <", opening, opening)
        start = stop = opening + 1
        while stop < length and text[stop] != ">":
            stop += 2 if text_at(text, stop) == _BACKSLASH else 1
        reached = stop if stop == length else stop + 1
        if stop == start or stop == length:
            self._fail("missing group name" if stop == start else "missing >, unterminated name", start, reached)
        name = str_slice(text, start, stop)
        if _digits_end(text, start, stop, 10) == stop:
            self._add_group(int_parse(name, 10), start, reached)
        elif not str_isidentifier(name) or not (has_type(self.source, str) or str_isascii(name)):
            self._fail("bad character in group name " + str_repr(name), start, reached)
        elif name in names:
            self._add_group(names[name], start, reached)
        else:
            self._check_end(reached)
            index_error("unknown group name " + str_repr(name))
        return reached

    def _add_group(self, number: int, position: Small, reached: Small) -> None:
        if number > self._groups:
            self._fail(f"invalid group reference {number}", position, reached)
        list_append(self.literals, self._pending)
        list_append(self.numbers, number)
        self._pending = ""

    def write(self, parts: list[str], text: str, spans: tuple[Small, ...]) -> None:
        """A group that has not matched counts as empty."""
        literals = self.literals
        list_append(parts, literals[0])
        index = 1
        for number in self.numbers:
            list_append(parts, str_slice(text, tuple_get(spans, 2 * number), tuple_get(spans, 2 * number + 1)))
            list_append(parts, literals[index])
            index += 1
