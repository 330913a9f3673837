"""`JSONEncoder`."""

from typing import Any

from pydmrtl.errors import type_error, type_name
from pydmrtl.floats import FLOAT_INFINITY
from pydmrtl.primitives.formats import json_quote
from pydmrtl.primitives.text import str_join

from ._reading import document_text
from ._writing import Writer

INFINITY = FLOAT_INFINITY


def encode_basestring(s: Any) -> str:
    """A str as JSON."""
    return json_quote(document_text(s), False)


def encode_basestring_ascii(s: Any) -> str:
    """A str as JSON in ASCII."""
    return json_quote(document_text(s), True)


py_encode_basestring = c_encode_basestring = encode_basestring
py_encode_basestring_ascii = c_encode_basestring_ascii = encode_basestring_ascii


class JSONEncoder:
    """Writes JSON. Override `default` to write more types."""

    item_separator = ", "
    key_separator = ": "

    def __init__(
        self,
        *,
        skipkeys: Any = False,
        ensure_ascii: Any = True,
        check_circular: Any = True,
        allow_nan: Any = True,
        sort_keys: Any = False,
        indent: Any = None,
        separators: Any = None,
        default: Any = None,
    ) -> None:
        self.skipkeys = skipkeys
        self.ensure_ascii = ensure_ascii
        self.check_circular = check_circular
        self.allow_nan = allow_nan
        self.sort_keys = sort_keys
        self.indent = indent
        if separators is not None:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator = ","
        if default is not None:
            self.default = default  # type: ignore[method-assign]

    def default(self, o: Any) -> Any:
        """Gives a value to write in place of one that JSON has no form for."""
        type_error(f"Object of type {type_name(o)} is not JSON serializable")

    def encode(self, o: Any) -> str:
        """A value as JSON text."""
        if isinstance(o, str):
            return json_quote(document_text(o), bool(self.ensure_ascii))
        return "".join(self.iterencode(o, _one_shot=True))

    def iterencode(self, o: Any, _one_shot: Any = False) -> Any:
        """The text in pieces."""
        if not _one_shot:
            return _chunks(Writer(self, True), o)
        writer = Writer(self, False)
        writer.write(o, writer.margin)
        return [str_join("", writer.parts)]


def _chunks(writer: Writer, value: Any) -> Any:
    try:
        writer.write(value, writer.margin)
    except BaseException:
        yield from writer.parts
        raise
    yield from writer.parts
