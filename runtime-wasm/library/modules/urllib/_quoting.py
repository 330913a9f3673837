"""Percent escapes and query strings."""

from typing import Any

from pydmrtl.buffers import buffer_bytes, is_byte_string, is_bytes_like
from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import is_instance, list_append, text_at, text_len
from pydmrtl.primitives.numbers import int_parse
from pydmrtl.primitives.text import bytes_as_latin1, latin1_as_bytes, str_from_points
from pydmrtl.text_search import has_point

from ._splitting import HEXADECIMAL


def _is_unreserved(byte: int) -> bool:
    return 0x61 <= byte | 0x20 <= 0x7A or 0x30 <= byte <= 0x39 or has_point("_.-~", byte)


def quote_from_bytes(bs: Any, safe: Any = "/") -> str:
    """Escapes every byte that is neither unreserved nor in `safe`."""
    if not is_byte_string(bs):
        type_error("quote_from_bytes() expected bytes")
    data = buffer_bytes(bs)
    kept = str(safe) if is_instance(safe, str) else bytes_as_latin1(bytes(safe))
    points: list[int] = []
    for byte in data:
        if _is_unreserved(byte) or (byte < 0x80 and has_point(kept, byte)):
            list_append(points, byte)
        else:
            list_append(points, 0x25)
            list_append(points, text_at(HEXADECIMAL, byte >> 4))
            list_append(points, text_at(HEXADECIMAL, byte & 15))
    return str_from_points(points)


def quote(string: Any, safe: Any = "/", encoding: Any = None, errors: Any = None) -> str:
    """Encodes a str, by default as UTF-8, and escapes it."""
    if is_instance(string, str):
        handler = "strict" if errors is None else errors
        data = string.encode("utf-8", handler) if encoding is None else string.encode(encoding, handler)
        return quote_from_bytes(data, safe)
    if encoding is not None or errors is not None:
        type_error(f"quote() doesn't support '{'errors' if encoding is None else 'encoding'}' for bytes")
    return quote_from_bytes(string, safe)


def quote_plus(string: Any, safe: Any = "", encoding: Any = None, errors: Any = None) -> str:
    """Like `quote`, with `+` for a space."""
    return quote(string, safe + (" " if is_instance(safe, str) else b" "), encoding, errors).replace(" ", "+")


def _unescaped(text: str) -> bytes:
    parts = text.split("%")
    for index in range(1, len(parts)):
        part = parts[index]
        is_escape = text_len(part) >= 2 and part[0] in HEXADECIMAL and part[1] in HEXADECIMAL
        parts[index] = chr(int_parse(part[:2], 16)) + part[2:] if is_escape else "%" + part
    return latin1_as_bytes("".join(parts))


def _require_text(string: Any) -> None:
    if not is_instance(string, str) and not is_byte_string(string):
        raise AttributeError(f"'{type_name(string)}' object has no attribute 'split'")


def unquote_to_bytes(string: Any) -> bytes:
    """Replaces each escape with its byte."""
    _require_text(string)
    return _unescaped(bytes_as_latin1(string.encode() if is_instance(string, str) else buffer_bytes(string)))


def unquote(string: Any, encoding: Any = "utf-8", errors: Any = "replace") -> Any:
    """Replaces the escapes, and decodes them."""
    if is_instance(string, bytes):
        return unquote_to_bytes(string).decode(encoding, errors)
    if "%" not in string:
        _require_text(string)
        return string
    handler = "replace" if errors is None else errors
    parts = []
    start = 0
    while start <= len(string):
        stop = start
        while stop < len(string) and string[stop] < "\x80":
            stop += 1
        data = _unescaped(string[start:stop])
        parts.append(data.decode("utf-8", handler) if encoding is None else data.decode(encoding, handler))
        parts.append(string[stop : stop + 1])
        start = stop + 1
    return "".join(parts)


def unquote_plus(string: Any, encoding: Any = "utf-8", errors: Any = "replace") -> Any:
    """Like `unquote`, with a space for `+`."""
    return unquote(string.replace("+", " "), encoding, errors)


def parse_qsl(
    qs: Any,
    keep_blank_values: Any = False,
    strict_parsing: Any = False,
    encoding: Any = "utf-8",
    errors: Any = "replace",
    max_num_fields: Any = None,
    separator: Any = "&",
) -> list[Any]:
    """The names and values in a query string."""
    if not separator or not isinstance(separator, (str, bytes)):
        value_error("Separator must be of type string or bytes.")
    if not qs:
        return []
    if not is_instance(qs, str) and not is_bytes_like(qs):
        type_error(f"memoryview: a bytes-like object is required, not '{type_name(qs)}'")
    text = qs if is_instance(qs, str) else bytes_as_latin1(buffer_bytes(qs))
    fields = text.split(separator if isinstance(separator, str) else bytes_as_latin1(buffer_bytes(separator)))
    if max_num_fields is not None and len(fields) > max_num_fields:
        value_error("Max number of fields exceeded")
    pairs: list[Any] = []
    for field in fields:
        name, equals, value = field.replace("+", " ").partition("=")
        if strict_parsing and not equals:
            value_error(f"bad query field: {field if is_instance(qs, str) else latin1_as_bytes(field)!r}")
        if value or (field and keep_blank_values):
            if is_instance(qs, str):
                pairs.append((unquote(name, encoding, errors), unquote(value, encoding, errors)))
            else:
                pairs.append((_unescaped(name), _unescaped(value)))
    return pairs


def parse_qs(
    qs: Any,
    keep_blank_values: Any = False,
    strict_parsing: Any = False,
    encoding: Any = "utf-8",
    errors: Any = "replace",
    max_num_fields: Any = None,
    separator: Any = "&",
) -> dict[Any, list[Any]]:
    """The values of each name in a query string."""
    values: dict[Any, list[Any]] = {}
    for name, value in parse_qsl(qs, keep_blank_values, strict_parsing, encoding, errors, max_num_fields, separator):
        values.setdefault(name, []).append(value)
    return values


def urlencode(
    query: Any,
    doseq: Any = False,
    safe: Any = "",
    encoding: Any = None,
    errors: Any = None,
    quote_via: Any = quote_plus,
) -> str:
    """Makes a query string of a mapping, or of a sequence of pairs. With `doseq`, a value can be a sequence."""

    def quoted(value: Any) -> Any:
        return quote_via(value, safe) if is_instance(value, bytes) else quote_via(str(value), safe, encoding, errors)

    if hasattr(query, "items"):
        query = query.items()
    elif not hasattr(query, "__len__") or (
        len(query) and not (hasattr(query, "__getitem__") and is_instance(query[0], tuple))
    ):
        type_error("not a valid non-string sequence or mapping object")
    fields: list[str] = []
    for name, value in query:
        start = quoted(name) + "="
        if doseq and is_instance(value, str):
            fields.append(start + quote_via(value, safe, encoding, errors))
        elif doseq and hasattr(value, "__len__") and not is_instance(value, bytes):
            fields.extend([start + quoted(item) for item in value])
        else:
            fields.append(start + quoted(value))
    return "&".join(fields)
