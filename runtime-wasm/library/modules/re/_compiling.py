"""Calls the pattern compiler, and raises its errors."""

from typing import Any, NoReturn

from pydmrtl.codecs import character_named
from pydmrtl.errors import overflow_error, value_error
from pydmrtl.intrinsics import has_type, is_instance, text_at, text_len
from pydmrtl.markers import Small, outline
from pydmrtl.primitives.formats import regex_compile
from pydmrtl.primitives.numbers import int_to_text
from pydmrtl.primitives.text import bytes_as_latin1, str_escape, str_find, str_repr, str_slice

BYTES_FLAG = 512

# The words that start a program, or an error.
STATUS = 0
FLAGS = 1
GROUPS = 2
NAMES = 3
_POSITION = 1
_QUOTED = 2
_NUMBERS = 4
_MESSAGE = 6

# The statuses.
_UNPLACED = 2
_VALUE_ERROR = 3
_OVERFLOW = 4
_NEEDS_NAME = 5


class PatternError(Exception):
    """A regular expression or a template is not valid."""

    __module__ = "re"

    def __init__(self, msg: Any, pattern: Any = None, pos: Any = None) -> None:
        self.msg = msg
        self.pattern = pattern
        self.pos = pos
        self.lineno = self.colno = None
        if pattern is not None and pos is not None:
            newline = "\n" if is_instance(pattern, str) else b"\n"
            self.lineno = pattern.count(newline, 0, pos) + 1
            self.colno = pos - pattern.rfind(newline, 0, pos)
            place = f" (line {self.lineno}, column {self.colno})" if newline in pattern else ""
            msg = f"{msg} at position {pos}{place}"
        super().__init__(msg)


def word_at(program: bytes, index: Small) -> Small:
    start = 4 * index
    low = text_at(program, start) | text_at(program, start + 1) << 8
    return low | text_at(program, start + 2) << 16 | text_at(program, start + 3) << 24


def as_text(source: Any) -> str:
    """An exact str or bytes, as a str."""
    return source if has_type(source, str) else bytes_as_latin1(source)


def compile_program(source: Any, flags: Small) -> bytes:
    options = flags & BYTES_FLAG - 1 | (0 if has_type(source, str) else BYTES_FLAG)
    program = regex_compile(as_text(source), options, "")
    return program if text_at(program, STATUS) == 0 else _recover(source, options, program)


@outline
def _recover(source: Any, options: Small, report: bytes) -> bytes:
    text = as_text(source)
    named = ""
    while True:
        status = text_at(report, STATUS)
        if status == 0:
            return report
        quoted = str_slice(text, word_at(report, _QUOTED), word_at(report, _QUOTED + 1))
        character = character_named(quoted) if status == _NEEDS_NAME else ""
        if text_len(character) != 1:
            break
        named += character
        report = regex_compile(text, options, named)
    message = _fill_message(str_slice(bytes_as_latin1(report), 4 * _MESSAGE, text_len(report)), quoted, text, report)
    if status == _VALUE_ERROR:
        value_error(message)
    if status == _OVERFLOW:
        overflow_error(message)
    if status == _UNPLACED:
        raise PatternError(message)
    syntax_error(message, source, word_at(report, _POSITION))


def _fill_message(template: str, quoted: str, text: str, report: bytes) -> str:
    mark = str_find(template, "%", 0, text_len(template))
    if mark < 0:
        return template
    letter = template[mark + 1]
    if letter == "s":
        field = quoted
    elif letter == "r":
        field = str_repr(quoted)
    elif letter == "d":
        field = quoted.lstrip("0")
    elif letter == "t":
        field = str_slice(text, word_at(report, _NUMBERS), word_at(report, _NUMBERS + 1))
    else:
        field = int_to_text(word_at(report, _NUMBERS if letter == "1" else _NUMBERS + 1), 10)
    rest = _fill_message(str_slice(template, mark + 2, text_len(template)), quoted, text, report)
    return str_slice(template, 0, mark) + field + rest


def syntax_error(message: str, source: Any, position: Small) -> NoReturn:
    raise PatternError(message if has_type(source, str) else str_escape(message), source, position)
