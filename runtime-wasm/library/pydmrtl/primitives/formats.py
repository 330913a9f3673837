"""Regular expressions, and the strings of JSON."""

from ..markers import Small, fallible, pure


@pure
@fallible
def regex_compile(pattern: str, flags: Small, named: str) -> bytes:
    """A program or an error, in little-endian 32-bit words. `primitives/src/regex` describes both.

    `named` holds the characters of the `\\N{name}` escapes.
    """


@pure
@fallible
def regex_search(program: bytes, text: str, start: Small, stop: Small, mode: Small) -> tuple[Small, ...]:
    """The start and end of each group and then the last group closed, with -1 for none. Empty if nothing matches."""


@pure
def json_scan(text: str, start: Small, strict: bool) -> Small:
    """Gives `index << 3 | outcome` for the closing quote, or the fault, of the string whose contents start here."""


@pure
@fallible
def json_unescape(text: str, start: Small, stop: Small) -> str:
    """The value of contents that `json_scan` accepts."""


@pure
@fallible
def json_quote(text: str, ascii_only: bool) -> str: ...
