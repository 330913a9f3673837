"""The registry of codecs and error handlers, and the functions that `codecs` exports for the built-in ones."""

from typing import Any

import _textcodecs  # type: ignore[import-not-found]
from _textcodecs import charmaps, escapes, handled, handlers, transforms
from _textcodecs.pieces import decode_named, encode_named, handler_name  # type: ignore[import-not-found]

from pydmrtl.buffers import buffer_bytes
from pydmrtl.codecs import LITTLE_ENDIAN_CODEC, codec_name, install_handled_coding, normalized_encoding
from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.markers import keyed
from pydmrtl.primitives.text import str_equal
from pydmrtl.strings import str_parameter

__native__ = True

_searches: list[Any] = []
_found: dict[str, Any] = {}


def register(search_function: Any, /) -> None:
    """Adds a function that gives a `CodecInfo`, or `None`, for the name of an encoding."""
    import _codecs

    if not callable(search_function):
        type_error("argument must be callable")
    _searches.append(search_function)
    _textcodecs.registry = _codecs


def unregister(search_function: Any, /) -> None:
    if search_function in _searches:
        _searches.remove(search_function)
        _found.clear()


def _lookup_registered(encoding: str) -> Any:
    spelling = normalized_encoding(encoding)
    if spelling in _found:
        return _found[spelling]
    for search in _searches:
        info = search(spelling)
        if info is not None:
            if not is_instance(info, tuple) or len(info) != 4:
                type_error("codec search functions must return 4-tuples")
            _found[spelling] = info
            return info
    raise LookupError("unknown encoding: " + encoding)


def lookup(encoding: Any, /) -> Any:
    """The `CodecInfo` of an encoding."""
    from encodings import search_function

    name = str_parameter(encoding, "lookup() argument")
    if "\0" in name:
        value_error("embedded null character")
    return search_function(name) or _lookup_registered(name)


def _apply(function: Any, value: Any, errors: Any, complaint: str) -> Any:
    result = function(value) if errors is None else function(value, errors)
    if not is_instance(result, tuple) or len(result) != 2:
        type_error(complaint)
    return result[0]


def _text_codec(encoding: str, verb: str) -> Any:
    info = _lookup_registered(encoding)
    if not getattr(info, "_is_text_encoding", True):
        raise LookupError(f"'{encoding}' is not a text encoding; use codecs.{verb}() to handle arbitrary codecs")
    return info


def _encode_registered(text: str, encoding: str, errors: str) -> bytes:
    result = _apply(_text_codec(encoding, "encode")[0], text, errors, "encoder must return a tuple (object, integer)")
    if not isinstance(result, (bytes, bytearray)):
        advice = "use codecs.encode() to encode to arbitrary types"
        type_error(f"'{encoding}' encoder returned '{type_name(result)}' instead of 'bytes'; {advice}")
    return buffer_bytes(result)


def _decode_registered(data: bytes, encoding: str, errors: str) -> str:
    decoder = _text_codec(encoding, "decode")[1]
    result = _apply(decoder, memoryview(data), errors, "decoder must return a tuple (object,integer)")
    if not is_instance(result, str):
        advice = "use codecs.decode() to decode to arbitrary types"
        type_error(f"'{encoding}' decoder returned '{type_name(result)}' instead of 'str'; {advice}")
    return str(result)


@keyed("encoding")
def encode(obj: Any, encoding: Any = "utf-8", errors: Any = None) -> Any:
    """Encodes with a codec of any kind."""
    name = codec_name(str_parameter(encoding, "encode() argument 'encoding'"))
    if str_equal(name, ""):
        return _apply(_lookup_registered(encoding)[0], obj, errors, "encoder must return a tuple (object, integer)")
    if _textcodecs.is_transform(name):
        return transforms.transform(obj, name, handler_name(errors), True)
    return encode_named(obj, name, errors)


@keyed("encoding")
def decode(obj: Any, encoding: Any = "utf-8", errors: Any = None) -> Any:
    """Decodes with a codec of any kind."""
    name = codec_name(str_parameter(encoding, "decode() argument 'encoding'"))
    if str_equal(name, ""):
        return _apply(_lookup_registered(encoding)[1], obj, errors, "decoder must return a tuple (object,integer)")
    if _textcodecs.is_transform(name):
        return transforms.transform(obj, name, handler_name(errors), False)
    return decode_named(obj, name, errors, True)[0]


def register_error(errors: Any, handler: Any, /) -> None:
    """Names a function that takes a codec's exception, and gives a replacement and the index at which to go on."""
    name = str_parameter(errors, "register_error() argument 1")
    if not callable(handler):
        type_error("handler must be callable")
    handlers.registered[name] = handler
    install_handled_coding(handled)


def lookup_error(name: Any, /) -> Any:
    return handlers.find_handler(str_parameter(name, "lookup_error() argument"))


def charmap_build(table: Any, /) -> Any:
    return charmaps.inverted(str_parameter(table, "charmap_build() argument")[:256])


def charmap_encode(text: Any, errors: Any = None, mapping: Any = None, /) -> tuple[bytes, int]:
    if mapping is None:
        return latin_1_encode(text, errors)
    return charmaps.encode_mapped(
        str_parameter(text, "charmap_encode() argument 1"), handler_name(errors), mapping
    ), len(text)


def charmap_decode(data: Any, errors: Any = None, mapping: Any = None, /) -> tuple[str, int]:
    if mapping is None:
        return latin_1_decode(data, errors)
    contents = buffer_bytes(data)
    return charmaps.decode_mapped(contents, handler_name(errors), mapping), len(contents)


def readbuffer_encode(data: Any, errors: Any = None, /) -> tuple[bytes, int]:
    contents = data.encode() if is_instance(data, str) else buffer_bytes(data)
    return contents, len(contents)


def escape_encode(data: Any, errors: Any = None, /) -> tuple[bytes, int]:
    if not is_instance(data, bytes):
        type_error(f"escape_encode() argument 1 must be bytes, not {type_name(data)}")
    return escapes.escape_bytes(buffer_bytes(data)), len(data)


def escape_decode(data: Any, errors: Any = None, /) -> tuple[bytes, int]:
    contents, length = readbuffer_encode(data)
    return escapes.unescape_bytes(contents, handler_name(errors)), length


def _suffix(byteorder: Any) -> str:
    return "_le" if byteorder < 0 else "_be" if byteorder > 0 else ""


def _marked_order(data: Any, size: int) -> int:
    order = handled.byte_order_of(buffer_bytes(data), size)
    return -1 if order == LITTLE_ENDIAN_CODEC else 1 if order else 0


def ascii_encode(text: Any, errors: Any = None, /) -> tuple[bytes, int]:
    return encode_named(text, "ascii", errors), len(text)


def ascii_decode(data: Any, errors: Any = None, /) -> tuple[str, int]:
    return decode_named(data, "ascii", errors, True)


def latin_1_encode(text: Any, errors: Any = None, /) -> tuple[bytes, int]:
    return encode_named(text, "latin_1", errors), len(text)


def latin_1_decode(data: Any, errors: Any = None, /) -> tuple[str, int]:
    return decode_named(data, "latin_1", errors, True)


def unicode_escape_encode(text: Any, errors: Any = None, /) -> tuple[bytes, int]:
    return encode_named(text, "unicode_escape", errors), len(text)


def unicode_escape_decode(data: Any, errors: Any = None, final: Any = True, /) -> tuple[str, int]:
    return decode_named(data, "unicode_escape", errors, final)


def raw_unicode_escape_encode(text: Any, errors: Any = None, /) -> tuple[bytes, int]:
    return encode_named(text, "raw_unicode_escape", errors), len(text)


def raw_unicode_escape_decode(data: Any, errors: Any = None, final: Any = True, /) -> tuple[str, int]:
    return decode_named(data, "raw_unicode_escape", errors, final)


def utf_7_encode(text: Any, errors: Any = None, /) -> tuple[bytes, int]:
    return encode_named(text, "utf_7", errors), len(text)


def utf_7_decode(data: Any, errors: Any = None, final: Any = False, /) -> tuple[str, int]:
    return decode_named(data, "utf_7", errors, final)


def utf_8_encode(text: Any, errors: Any = None, /) -> tuple[bytes, int]:
    return encode_named(text, "utf_8", errors), len(text)


def utf_8_decode(data: Any, errors: Any = None, final: Any = False, /) -> tuple[str, int]:
    return decode_named(data, "utf_8", errors, final)


def utf_16_encode(text: Any, errors: Any = None, byteorder: Any = 0, /) -> tuple[bytes, int]:
    return encode_named(text, "utf_16" + _suffix(byteorder), errors), len(text)


def utf_16_ex_decode(data: Any, errors: Any = None, byteorder: Any = 0, final: Any = False, /) -> tuple[str, int, int]:
    text, length = decode_named(data, "utf_16" + _suffix(byteorder), errors, final)
    return text, length, byteorder or _marked_order(data, 2)


def utf_16_decode(data: Any, errors: Any = None, final: Any = False, /) -> tuple[str, int]:
    return decode_named(data, "utf_16", errors, final)


def utf_16_le_encode(text: Any, errors: Any = None, /) -> tuple[bytes, int]:
    return encode_named(text, "utf_16_le", errors), len(text)


def utf_16_le_decode(data: Any, errors: Any = None, final: Any = False, /) -> tuple[str, int]:
    return decode_named(data, "utf_16_le", errors, final)


def utf_16_be_encode(text: Any, errors: Any = None, /) -> tuple[bytes, int]:
    return encode_named(text, "utf_16_be", errors), len(text)


def utf_16_be_decode(data: Any, errors: Any = None, final: Any = False, /) -> tuple[str, int]:
    return decode_named(data, "utf_16_be", errors, final)


def utf_32_encode(text: Any, errors: Any = None, byteorder: Any = 0, /) -> tuple[bytes, int]:
    return encode_named(text, "utf_32" + _suffix(byteorder), errors), len(text)


def utf_32_ex_decode(data: Any, errors: Any = None, byteorder: Any = 0, final: Any = False, /) -> tuple[str, int, int]:
    text, length = decode_named(data, "utf_32" + _suffix(byteorder), errors, final)
    return text, length, byteorder or _marked_order(data, 4)


def utf_32_decode(data: Any, errors: Any = None, final: Any = False, /) -> tuple[str, int]:
    return decode_named(data, "utf_32", errors, final)


def utf_32_le_encode(text: Any, errors: Any = None, /) -> tuple[bytes, int]:
    return encode_named(text, "utf_32_le", errors), len(text)


def utf_32_le_decode(data: Any, errors: Any = None, final: Any = False, /) -> tuple[str, int]:
    return decode_named(data, "utf_32_le", errors, final)


def utf_32_be_encode(text: Any, errors: Any = None, /) -> tuple[bytes, int]:
    return encode_named(text, "utf_32_be", errors), len(text)


def utf_32_be_decode(data: Any, errors: Any = None, final: Any = False, /) -> tuple[str, int]:
    return decode_named(data, "utf_32_be", errors, final)
