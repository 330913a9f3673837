"""`JSONDecoder`."""

from typing import Any

from pydmrtl.errors import value_error
from pydmrtl.floats import FLOAT_INFINITY, float_nan
from pydmrtl.intrinsics import text_len
from pydmrtl.markers import keyed
from pydmrtl.primitives.formats import json_scan
from pydmrtl.text_search import size_argument

from . import scanner
from ._hooked import JSONArray, JSONObject
from ._reading import JSONDecodeError, constant_value, document_text, fail, skip_space, string_at

__all__ = ["JSONDecoder", "JSONDecodeError"]

NaN = float_nan()
PosInf = FLOAT_INFINITY
NegInf = -FLOAT_INFINITY
WHITESPACE_STR = " \t\n\r"
BACKSLASH = {'"': '"', "\\": "\\", "/": "/", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}


@keyed("name")
def __getattr__(name: str) -> Any:
    """These need `re`, which the decoder does without."""
    if name == "FLAGS" or name == "WHITESPACE":
        import re

        flags = re.VERBOSE | re.MULTILINE | re.DOTALL
        return flags if name == "FLAGS" else re.compile(r"[ \t\n\r]*", flags)
    raise AttributeError("module 'json.decoder' has no attribute '" + name + "'")


def scanstring(s: Any, end: Any, strict: Any = True) -> tuple[str, int]:
    """The string whose contents start at `end`, and the index after its closing quote."""
    text, start = document_text(s), size_argument(end)
    if not 0 <= start <= text_len(text):
        value_error("end is out of bounds")
    found = json_scan(text, start, bool(strict))
    return string_at(text, start, found), (found >> 3) + 1


py_scanstring = c_scanstring = scanstring


class JSONDecoder:
    """Reads JSON, with hooks that make other values of its objects and numbers."""

    def __init__(
        self,
        *,
        object_hook: Any = None,
        parse_float: Any = None,
        parse_int: Any = None,
        parse_constant: Any = None,
        strict: Any = True,
        object_pairs_hook: Any = None,
    ) -> None:
        self.object_hook = object_hook
        self.parse_float = parse_float or float
        self.parse_int = parse_int or int
        self.parse_constant = parse_constant or constant_value
        self.strict = strict
        self.object_pairs_hook = object_pairs_hook
        self.parse_object = JSONObject
        self.parse_array = JSONArray
        self.parse_string = scanstring
        self.memo: dict[str, str] = {}
        self.scan_once = scanner.make_scanner(self)

    def decode(self, s: Any, _w: Any = None) -> Any:
        """The value of a whole document."""
        text = document_text(s)
        value, end = self.raw_decode(s, idx=skip_space(text, 0) if _w is None else _w(s, 0).end())
        end = skip_space(text, size_argument(end)) if _w is None else _w(s, end).end()
        if end != text_len(text):
            fail("Extra data", text, end)
        return value

    def raw_decode(self, s: Any, idx: Any = 0) -> tuple[Any, int]:
        """The value that starts at `idx`, and the index after it."""
        try:
            return self.scan_once(s, idx)
        except StopIteration as missing:
            raise JSONDecodeError("Expecting value", s, missing.value) from None
