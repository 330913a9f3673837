"""Codecs that look each character or byte up."""

from typing import Any

from pydmrtl.errors import type_error, type_name
from pydmrtl.intrinsics import has_type, is_instance, list_append, text_at, text_len
from pydmrtl.primitives.text import latin1_as_bytes, str_from_points

from .handlers import recover_decoding, recover_encoding
from .pages import PAGES

_UNDEFINED = 0xFFFE
_REASON = "character maps to <undefined>"

_decoding_pages: dict[str, str] = {}
_encoding_pages: dict[str, dict[int, int]] = {}


def decoding_page(name: str) -> str:
    """Empty if the codec is not a code page."""
    page = _decoding_pages.get(name, "")
    if not page and (name in PAGES or name == "charmap"):
        upper = PAGES[name][1] if name in PAGES else ""
        page = _decoding_pages[name] = str_from_points(list(range(256 - len(upper)))) + upper
    return page


def encoding_page(name: str) -> dict[int, int]:
    if name not in _encoding_pages:
        _encoding_pages[name] = inverted(decoding_page(name))
    return _encoding_pages[name]


def inverted(page: str) -> dict[int, int]:
    return {ord(character): byte for byte, character in enumerate(page) if ord(character) != _UNDEFINED}


def _entry(mapping: Any, key: int) -> Any:
    if has_type(mapping, dict):
        return mapping.get(key)
    try:
        return mapping[key]
    except LookupError:
        return None


def _write(out: list[int], mapping: Any, point: int) -> bool:
    entry = _entry(mapping, point)
    if entry is None:
        return False
    if is_instance(entry, bytes):
        out.extend(entry)
    elif not is_instance(entry, int):
        type_error(f"character mapping must return integer, bytes or None, not {type_name(entry)}")
    elif 0 <= entry < 256:
        list_append(out, int(entry))
    else:
        type_error("character mapping must be in range(256)")
    return True


def encode_mapped(text: str, errors: str, mapping: Any) -> bytes:
    out: list[int] = []
    index = 0
    while index < text_len(text):
        stop = index + 1
        if not _write(out, mapping, text_at(text, index)):
            while stop < text_len(text) and _entry(mapping, text_at(text, stop)) is None:
                stop += 1
            error = UnicodeEncodeError("charmap", text, index, stop, _REASON)
            replacement, stop = recover_encoding(error, errors)
            if has_type(replacement, bytes):
                out.extend(replacement)
            elif not all([_write(out, mapping, ord(character)) for character in replacement]):
                raise error
        index = stop
    return latin1_as_bytes(str_from_points(out))


def _decoded(mapping: Any, byte: int) -> str:
    if has_type(mapping, str):
        return mapping[byte] if byte < text_len(mapping) else "\ufffe"
    entry = _entry(mapping, byte)
    if entry is None:
        return "\ufffe"
    if is_instance(entry, str):
        return str(entry)
    if not is_instance(entry, int):
        type_error("character mapping must return integer, None or str")
    if not 0 <= entry < 0x110000:
        type_error("character mapping must be in range(0x110000)")
    return chr(entry)


def decode_mapped(data: bytes, errors: str, mapping: Any) -> str:
    parts: list[str] = []
    index = 0
    while index < text_len(data):
        text = _decoded(mapping, text_at(data, index))
        if text_len(text) == 1 and text_at(text, 0) == _UNDEFINED:
            index = recover_decoding(parts, UnicodeDecodeError("charmap", data, index, index + 1, _REASON), errors)
        else:
            list_append(parts, text)
            index += 1
    return "".join(parts)
