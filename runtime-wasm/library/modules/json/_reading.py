"""The parser."""

from typing import Any, NoReturn

from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.floats import FLOAT_INFINITY, float_nan
from pydmrtl.intrinsics import in_bounds, is_instance, list_append, text_at, text_len
from pydmrtl.markers import Small, inline, outline
from pydmrtl.number_text import int_from_text
from pydmrtl.primitives.formats import json_scan, json_unescape
from pydmrtl.primitives.numbers import float_parse
from pydmrtl.primitives.text import str_slice
from pydmrtl.strings import as_str
from pydmrtl.text_search import size_argument


class JSONDecodeError(ValueError):
    """A text is not valid JSON."""

    __module__ = "json.decoder"

    def __init__(self, msg: Any, doc: Any, pos: Any) -> None:
        self.msg = msg
        self.doc = doc
        self.pos = pos
        self.lineno = doc.count("\n", 0, pos) + 1
        self.colno = pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")

    def __reduce__(self) -> Any:
        return type(self), (self.msg, self.doc, self.pos)


@outline
def fail(message: str, text: str, position: Small) -> NoReturn:
    raise JSONDecodeError(message, text, position)


def document_text(document: Any) -> str:
    if not is_instance(document, str):
        type_error(f"first argument must be a string, not {type_name(document)}")
    return as_str(document)


@inline
def _peek(text: str, index: Small) -> Small:
    return text_at(text, index) if in_bounds(index, text_len(text)) else -1


@inline
def _after_space(text: str, index: Small) -> Small:
    """Most tokens follow no space, or one."""
    point = _peek(text, index)
    if point > 0x20:
        return index
    return index + 1 if point == 0x20 and _peek(text, index + 1) > 0x20 else skip_space(text, index)


def skip_space(text: str, index: Small) -> Small:
    while in_bounds(index, text_len(text)):
        point = text_at(text, index)
        if point > 0x20 or not (point == 0x20 or point == 0x0A or point == 0x0D or point == 0x09):
            break
        index += 1
    return index


def _skip_digits(text: str, index: Small) -> Small:
    while 0x30 <= _peek(text, index) <= 0x39:
        index += 1
    return index


def string_at(text: str, start: Small, found: Small) -> str:
    """The string whose contents start here, given what `json_scan` has found."""
    outcome = found & 7
    if outcome == 0:
        return str_slice(text, start, found >> 3)
    if outcome == 1:
        return json_unescape(text, start, found >> 3)
    if outcome == 2:
        fail("Unterminated string starting at", text, start - 1)
    if outcome == 3:
        fail("Invalid control character at", text, found >> 3)
    fail("Invalid \\escape" if outcome == 4 else "Invalid \\uXXXX escape", text, found >> 3)


def constant_value(name: Any) -> float:
    if name == "NaN":
        return float_nan()
    if name != "Infinity" and name != "-Infinity":
        raise KeyError(name)
    return FLOAT_INFINITY if name == "Infinity" else -FLOAT_INFINITY


class Scanner:
    """A decoder's options as they were when it was made. Calling it reads one value."""

    def __init__(self, context: Any) -> None:
        self.strict = bool(context.strict)
        self.object_hook = context.object_hook
        self.object_pairs_hook = context.object_pairs_hook
        self.parse_float = context.parse_float
        self.parse_int = context.parse_int
        self.parse_constant = context.parse_constant

    def __call__(self, string: Any, idx: Any) -> tuple[Any, int]:
        text = document_text(string)
        start = size_argument(idx)
        if start < 0:
            value_error("idx cannot be negative")
        reader = _ValueReader(self)
        return reader.value(text, start), reader.end


class Reader:
    """Reads strings and punctuation. Each method leaves in `end` the index after what it has read."""

    def __init__(self, strict: bool) -> None:
        self.strict = strict
        self.end = 0

    def string(self, text: str, start: Small) -> str:
        found = json_scan(text, start, self.strict)
        self.end = (found >> 3) + 1
        return string_at(text, start, found)

    def key(self, text: str, start: Small) -> str:
        """Also reads the colon, and the space after it."""
        if _peek(text, start) != 0x22:
            fail("Expecting property name enclosed in double quotes", text, start)
        key = self.string(text, start + 1)
        colon = _after_space(text, self.end)
        if _peek(text, colon) != 0x3A:
            fail("Expecting ':' delimiter", text, colon)
        self.end = _after_space(text, colon + 1)
        return key

    def next_item(self, text: str, closing: Small) -> Small:
        """After an item: the start of the next one, or -1 at the closing bracket."""
        comma = _after_space(text, self.end)
        point = _peek(text, comma)
        if point == closing:
            self.end = comma + 1
            return -1
        if point != 0x2C:
            fail("Expecting ',' delimiter", text, comma)
        index = _after_space(text, comma + 1)
        if _peek(text, index) == closing:
            fail("Illegal trailing comma before end of " + ("array" if closing == 0x5D else "object"), text, comma)
        return index

    def first_item(self, text: str, start: Small, closing: Small) -> Small:
        index = _after_space(text, start)
        self.end = index + 1
        return -1 if _peek(text, index) == closing else index


class _ValueReader(Reader):
    """A missing value raises `StopIteration`."""

    def __init__(self, options: Scanner) -> None:
        super().__init__(options.strict)
        self.options = options

    def value(self, text: str, start: Small) -> Any:
        point = _peek(text, start)
        if point == 0x22:  # "
            return self.string(text, start + 1)
        if point == 0x7B:  # {
            return self.object(text, start + 1)
        if point == 0x5B:  # [
            return self.array(text, start + 1)
        if 0x30 <= (_peek(text, start + 1) if point == 0x2D else point) <= 0x39:
            return self.number(text, start)
        if point == 0x74 and self.has_word(text, start, "true"):
            return True
        if point == 0x66 and self.has_word(text, start, "false"):
            return False
        if self.has_word(text, start, "null"):
            return None
        name = "NaN" if point == 0x4E else "Infinity" if point == 0x49 else "-Infinity"
        if self.has_word(text, start, name):
            return self.options.parse_constant(name)
        raise StopIteration(start)

    def has_word(self, text: str, start: Small, word: str) -> bool:
        self.end = start + text_len(word)
        for index in range(text_len(word)):
            if _peek(text, start + index) != text_at(word, index):
                return False
        return True

    def number(self, text: str, start: Small) -> Any:
        first = start + 1 if text_at(text, start) == 0x2D else start
        whole = stop = first + 1 if text_at(text, first) == 0x30 else _skip_digits(text, first)
        if _peek(text, stop) == 0x2E and 0x30 <= _peek(text, stop + 1) <= 0x39:
            stop = _skip_digits(text, stop + 1)
        if _peek(text, stop) | 0x20 == 0x65:  # e
            sign = _peek(text, stop + 1)
            exponent = stop + 2 if sign == 0x2B or sign == 0x2D else stop + 1
            if 0x30 <= _peek(text, exponent) <= 0x39:
                stop = _skip_digits(text, exponent)
        self.end = stop
        if stop != whole:
            convert = self.options.parse_float
            digits = str_slice(text, start, stop)
            return float_parse(digits, 0) if convert is float else convert(digits)
        convert = self.options.parse_int
        if convert is not int:
            return convert(str_slice(text, start, stop))
        if stop - first > 18:
            digits = str_slice(text, start, stop)
            return int_from_text(digits, 10, digits)
        number = 0
        for index in range(first, stop):
            number = number * 10 + (text_at(text, index) - 0x30)
        return number if first == start else -number

    def array(self, text: str, start: Small) -> list[Any]:
        items: list[Any] = []
        index = self.first_item(text, start, 0x5D)
        while index >= 0:
            list_append(items, self.value(text, index))
            index = self.next_item(text, 0x5D)
        return items

    def object(self, text: str, start: Small) -> Any:
        take_pairs = self.options.object_pairs_hook
        members: Any = {} if take_pairs is None else None
        pairs: Any = None if take_pairs is None else []
        index = self.first_item(text, start, 0x7D)
        while index >= 0:
            key = self.key(text, index)
            value = self.value(text, self.end)
            if members is not None:
                members[key] = value
            elif pairs is not None:
                list_append(pairs, (key, value))
            index = self.next_item(text, 0x7D)
        if take_pairs is not None:
            return take_pairs(pairs)
        convert = self.options.object_hook
        return members if convert is None else convert(members)
