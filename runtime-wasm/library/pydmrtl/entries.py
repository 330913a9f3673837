"""Calling an entry point with arguments from the command line, written as Python literals."""

from typing import Any, NoReturn

from .codecs import decode_utf8
from .errors import overflow_error, type_error, type_name, value_error
from .intrinsics import has_type, is_small, object_new
from .markers import Small, builtin, outline
from .primitives.system import argument_at, argument_count

SIMPLE_ESCAPES = "\\'\"abfnrtv"
ESCAPED = "\\'\"\a\b\f\n\r\t\v"


def entry_argument_count(function: str, least: Small, most: Small) -> Small:
    given = argument_count() - 1
    if given < least or given > most:
        takes = f"{most}" if least == most else f"from {least} to {most}"
        plural = "" if least == most == 1 else "s"
        type_error(f"{function}() takes {takes} argument{plural} but {given} {'was' if given == 1 else 'were'} given")
    return given


def entry_argument(index: Small, cls: Any, description: str) -> Any:
    """`cls` is the class that the parameter's annotation names, or `None`. An int passes as a float."""
    value = parse_argument(index)
    if cls is None:
        return value
    if has_type(value, cls):
        return value
    if cls is float and has_type(value, int):
        return value
    wrong_argument(description, cls._class_name, type_name(value))


@outline
def wrong_argument(description: str, expected: str, got: str) -> NoReturn:
    type_error(f"{description} must be {expected}, not {got}")


def fit_width(value: int, bits: Small) -> Small:
    if not is_small(value) or not -(1 << bits - 1) <= value < 1 << bits - 1:
        overflow_error(f"{value} does not fit the entry point's integer<{bits}>")
    return value


def print_result(value: Any) -> None:
    print(repr(value))


def parse_argument(index: Small) -> Any:
    reader = object_new(LiteralReader, decode_utf8(argument_at(index + 1), "surrogateescape"), 0)
    value = reader._literal()
    if reader._peek():
        reader._refuse()
    return value


@builtin("literal_reader", public=False, final=True)
class LiteralReader:
    _literal_text: str
    _literal_position: int

    def _refuse(self) -> NoReturn:
        value_error(f"not a Python literal: {self._literal_text} (a string needs quotes)")

    def _take(self) -> str:
        if self._literal_position >= len(self._literal_text):
            self._refuse()
        self._literal_position += 1
        return self._literal_text[self._literal_position - 1]

    def _peek(self) -> str:
        """The next character other than a space; empty at the end."""
        while self._literal_position < len(self._literal_text):
            character = self._literal_text[self._literal_position]
            if character not in " \t\n":
                return character
            self._literal_position += 1
        return ""

    def _accept(self, character: str) -> bool:
        if self._peek() != character:
            return False
        self._literal_position += 1
        return True

    def _literal(self) -> Any:
        if self._accept("["):
            return self._sequence("]", [])
        if self._accept("("):
            if self._accept(")"):
                return ()
            first = self._literal()
            if self._accept(")"):
                return first
            return tuple(self._sequence(")", [first]))
        if self._accept("{"):
            return self._mapping()
        if self._peek() == "'" or self._peek() == '"':
            return self._quoted()
        return self._word()

    def _sequence(self, end: str, items: list[Any]) -> list[Any]:
        while not self._accept(end):
            if items and not self._accept(","):
                self._refuse()
            if self._peek() != end:
                items.append(self._literal())
        return items

    def _mapping(self) -> Any:
        table: dict[Any, Any] = {}
        while not self._accept("}"):
            key = self._literal()
            if not self._accept(":"):
                if table:
                    self._refuse()
                return set(self._sequence("}", [key]))
            table[key] = self._literal()
            if not self._accept(",") and self._peek() != "}":
                self._refuse()
        return table

    def _quoted(self) -> str:
        quote = self._take()
        text = ""
        while (character := self._take()) != quote:
            if character == "\\":
                character = self._take()
                if character in SIMPLE_ESCAPES:
                    character = ESCAPED[SIMPLE_ESCAPES.find(character)]
                elif character in "xuU":
                    digits = "".join([self._take() for _ in range(2 << "xuU".find(character))])
                    character = chr(int(digits, 16))
                else:
                    character = "\\" + character
            text += character
        return text

    def _word(self) -> Any:
        word = ""
        while (character := self._peek()) and character not in ",:)]}'\"":
            word += self._take()
        if word == "b" and (character == "'" or character == '"'):
            return self._quoted().encode("latin-1")
        if word == "None":
            return None
        if word == "True" or word == "False":
            return word == "True"
        digits = word[1:] if word[:1] == "-" or word[:1] == "+" else word
        if not digits or digits[0] not in "0123456789.":
            self._refuse()
        if "x" not in word and "X" not in word and ("." in word or "e" in word or "E" in word):
            return float(word)
        return int(word, 0)


def join_halves(high: int, low: int) -> int:
    return high << 32 | low


def check_unboxed(fits: bool) -> None:
    if not fits:
        value_error("the object does not hold the type that `unbox` asks for")
