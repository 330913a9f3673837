"""Turns values into pieces of JSON text."""

from typing import Any

from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.floats import as_float, float_is_finite
from pydmrtl.intrinsics import has_type, is_instance, list_append, list_get, list_len, list_truncate, text_len
from pydmrtl.ints import as_int
from pydmrtl.markers import inline, outline
from pydmrtl.number_text import int_decimal
from pydmrtl.primitives.formats import json_quote
from pydmrtl.primitives.numbers import float_repr
from pydmrtl.primitives.text import str_join
from pydmrtl.strings import as_str, str_parameter

# Each level searches those above it for a cycle, which takes time with the square of the depth.
_DEEPEST = 10_000
_MOST_LOOSE_PARTS = 1000


def _key_of(pair: Any) -> Any:
    return pair[0]


@outline
def _note(error: BaseException, container: str, part: str) -> None:
    error.add_note(f"when serializing {container} {part}")


class Writer:
    """A margin is a newline and the indentation of the current level, or empty if there is no `indent`."""

    def __init__(self, encoder: Any, is_chunked: bool) -> None:
        self.parts: list[str] = []
        self.merged = 0
        self.encoder = encoder
        # Whether the parts must be the pieces that CPython's `iterencode` gives.
        self.is_chunked = is_chunked
        self.ascii_only = bool(encoder.ensure_ascii)
        self.key_separator = str_parameter(encoder.key_separator, "make_encoder() argument 5")
        self.item_separator = str_parameter(encoder.item_separator, "make_encoder() argument 6")
        indent = encoder.indent
        self.margin = "" if indent is None else "\n"
        self.indent = "" if indent is None else as_str(indent if is_instance(indent, str) else " " * indent)
        self.open_values: list[Any] = []

    @inline
    def merge_parts(self) -> None:
        """Many small strs that stay alive would make each collection slow."""
        if list_len(self.parts) - self.merged > _MOST_LOOSE_PARTS and not self.is_chunked:
            text = str_join("", self.parts[self.merged :])
            list_truncate(self.parts, self.merged)
            list_append(self.parts, text)
            self.merged += 1

    def float_text(self, value: Any) -> str:
        number = as_float(value)
        if float_is_finite(number):
            return float_repr(number)
        if not self.encoder.allow_nan:
            value_error(f"Out of range float values are not JSON compliant: {value!r}")
        return "NaN" if number != number else "Infinity" if number > 0 else "-Infinity"

    @inline
    def plain_text(self, value: Any) -> str | None:
        """The text of a number, a bool or `None`."""
        if value is None:
            return "null"
        if has_type(value, bool):
            return "true" if value else "false"
        if is_instance(value, int):
            return int_decimal(as_int(value))
        return self.float_text(value) if is_instance(value, float) else None

    def write(self, value: Any, margin: str) -> bool:
        """Tells whether the value was written as one part without looking into it."""
        if is_instance(value, str):
            list_append(self.parts, json_quote(as_str(value), self.ascii_only))
            return True
        text = self.plain_text(value)
        if text is not None:
            list_append(self.parts, text)
            return True
        depth = list_len(self.open_values)
        if depth == _DEEPEST:
            raise RecursionError("maximum recursion depth exceeded while encoding a JSON object")
        if self.encoder.check_circular:
            for index in range(depth):
                if list_get(self.open_values, index) is value:
                    value_error("Circular reference detected")
            list_append(self.open_values, value)
        if is_instance(value, list) or is_instance(value, tuple):
            self.write_array(value, margin)
        elif is_instance(value, dict):
            self.write_object(value, margin)
        else:
            self.write_other(value, margin)
        list_truncate(self.open_values, depth)
        return False

    def write_other(self, value: Any, margin: str) -> None:
        substitute = self.encoder.default(value)
        try:
            self.write(substitute, margin)
        except BaseException as error:
            _note(error, type_name(value), "object")
            raise

    def write_array(self, items: Any, margin: str) -> None:
        parts = self.parts
        inner = margin + self.indent if text_len(margin) else ""
        separator = self.item_separator + inner if text_len(margin) else self.item_separator
        count = 0
        for item in items:
            list_append(parts, separator if count else "[" + inner if text_len(margin) else "[")
            try:
                if self.write(item, inner) and self.is_chunked:
                    text = parts.pop()
                    parts[-1] += text
            except BaseException as error:
                _note(error, type_name(items), f"item {count}")
                raise
            count += 1
            self.merge_parts()
        if count and text_len(margin):
            list_append(parts, margin)
        list_append(parts, "]" if count else "[]")

    def write_object(self, members: Any, margin: str) -> None:
        parts = self.parts
        if not members:
            list_append(parts, "{}")
            return
        list_append(parts, "{")
        inner = margin + self.indent if text_len(margin) else ""
        separator = self.item_separator + inner if text_len(margin) else self.item_separator
        count = 0
        if self.encoder.sort_keys:
            for key, value in sorted(members.items(), key=_key_of):
                count += self.write_member(type_name(members), key, value, inner, separator if count else inner)
        else:
            for key, value in members.items():
                count += self.write_member(type_name(members), key, value, inner, separator if count else inner)
        if count and text_len(margin):
            list_append(parts, margin)
        list_append(parts, "}")

    def write_member(self, container: str, key: Any, value: Any, margin: str, before: str) -> int:
        """Gives 0 if it skips the member, else 1."""
        name = as_str(key) if is_instance(key, str) else self.plain_text(key)
        if name is None:
            if self.encoder.skipkeys:
                return 0
            type_error(f"keys must be str, int, float, bool or None, not {type_name(key)}")
        if text_len(before):
            list_append(self.parts, before)
        list_append(self.parts, json_quote(name, self.ascii_only))
        list_append(self.parts, self.key_separator)
        try:
            self.write(value, margin)
        except BaseException as error:
            _note(error, container, f"item {key!r}")
            raise
        self.merge_parts()
        return 1
