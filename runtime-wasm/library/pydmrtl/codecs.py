"""Finding a codec; UTF-8, ASCII and Latin-1, with the standard error handlers."""

from typing import Any, NoReturn

from .codec_names import CODEC_NAMES
from .errors import not_implemented, type_error
from .intrinsics import int_add, int_eq, int_le, text_at, text_len
from .markers import Small, keyed, outline
from .primitives.text import (
    decode_checked,
    decode_failure,
    encode_checked,
    encode_failure,
    str_concat,
    str_equal,
    str_find,
    str_lower,
    str_replace,
    str_rfind,
    str_slice,
)
from .wide_codecs import decode_wide, encode_wide

# A codec is known by the first code point that it lacks.
ASCII_CODEC = 0x80
LATIN1_CODEC = 0x100
UTF8_CODEC = 0x110000
# The others have small numbers. That of UTF-16 or UTF-32 is the bytes in a unit, plus any fixed byte order.
OTHER_CODEC = 0
UTF8_SIG_CODEC = 1
UTF16_CODEC = 2
UTF32_CODEC = 4
LITTLE_ENDIAN_CODEC = 8
BIG_ENDIAN_CODEC = 16
UTF8_SIGNATURE = b"\xef\xbb\xbf"

# The position of a name here is the handler's number in the primitives.
ERROR_HANDLERS = (
    "strict",
    "ignore",
    "replace",
    "surrogateescape",
    "backslashreplace",
    "surrogatepass",
    "xmlcharrefreplace",
    "namereplace",
)
NAMING_HANDLER = 7
UNKNOWN_HANDLER = 8

handled_coding: Any = None
"""The module that applies other error handlers to the codecs here, once a program can have one."""

unicode_services: Any = None
"""What gives codecs and `re` the large tables of `unicodedata`, if the program's text asks for them."""


def install_handled_coding(module: Any) -> None:
    global handled_coding
    handled_coding = module


def install_unicode_services(module: Any) -> None:
    global unicode_services
    unicode_services = module


def needed_unicode_services(feature: str) -> Any:
    if unicode_services is None:
        not_implemented(f"{feature} is supported only in a program whose source text has it")
    return unicode_services


def character_named(name: str) -> str:
    """What a `\\N{name}` escape that is read at run time stands for; empty if there is no such name."""
    character: str = needed_unicode_services("the escape \\N{...}").character_named(name)
    return character


@keyed("encoding")
def codec_number(encoding: str) -> Small:
    """This folds for a constant, so that a program links only the codec that it names."""
    if str_equal(encoding, "utf-8") or str_equal(encoding, "utf8") or str_equal(encoding, "UTF-8"):
        return UTF8_CODEC
    if str_equal(encoding, "ascii"):
        return ASCII_CODEC
    if str_equal(encoding, "latin-1") or str_equal(encoding, "latin1"):
        return LATIN1_CODEC
    return number_of_codec(codec_name(encoding))


@keyed("name")
def number_of_codec(name: str) -> Small:
    if str_equal(name, "utf_8"):
        return UTF8_CODEC
    if str_equal(name, "ascii"):
        return ASCII_CODEC
    if str_equal(name, "latin_1"):
        return LATIN1_CODEC
    if str_equal(name, "utf_8_sig"):
        return UTF8_SIG_CODEC
    if name_has_part(name, "utf_16"):
        return int_add(UTF16_CODEC, named_byte_order(name))
    if name_has_part(name, "utf_32"):
        return int_add(UTF32_CODEC, named_byte_order(name))
    return OTHER_CODEC


@keyed("name", "part")
def name_has_part(name: str, part: str) -> bool:
    return int_le(0, str_find(name, part, 0, text_len(name)))


@keyed("name")
def named_byte_order(name: str) -> Small:
    if name_has_part(name, "_le"):
        return LITTLE_ENDIAN_CODEC
    return BIG_ENDIAN_CODEC if name_has_part(name, "_be") else 0


@keyed("encoding")
def codec_name(encoding: str) -> str:
    """The name of the codec's module in CPython's `encodings`; empty if there is none."""
    name = listed_codec(str_replace(str_lower(encoding), "-", "_", -1))
    if int_le(1, text_len(name)):
        return name
    spelling = normalized_encoding(encoding)
    return listed_codec(spelling) or listed_codec(str_replace(spelling, ".", "_", -1))


@keyed("alias")
def listed_codec(alias: str) -> str:
    if name_has_part(alias, " ") or name_has_part(alias, "|"):
        return ""
    found = str_find(CODEC_NAMES, str_concat(" ", str_concat(alias, " ")), 0, text_len(CODEC_NAMES))
    if int_le(found, 0):
        return ""
    start = int_add(str_rfind(CODEC_NAMES, "|", 0, found), 2)
    return str_slice(CODEC_NAMES, start, str_find(CODEC_NAMES, " ", start, text_len(CODEC_NAMES)))


def normalized_encoding(encoding: str) -> str:
    """Lower case, with one underscore for each inner run of punctuation."""
    spelling = gap = ""
    for character in encoding:
        if character == "." or "0" <= character <= "9" or ("A" <= character <= "Z") or ("a" <= character <= "z"):
            spelling += gap + character
            gap = ""
        elif spelling:
            gap = "_"
    return str_lower(spelling)


def handler_number(errors: str) -> Small:
    number = 0
    while number < UNKNOWN_HANDLER and not str_equal(errors, ERROR_HANDLERS[number]):
        number += 1
    return number


def check_handler(errors: str) -> None:
    """CPython looks a handler up only when it is needed."""
    if handler_number(errors) == UNKNOWN_HANDLER:
        raise LookupError(f"unknown error handler name '{errors}'")


@keyed("encoding")
def encode_text(text: str, encoding: str, errors: str) -> bytes:
    codec = codec_number(encoding)
    if int_eq(codec, OTHER_CODEC):
        import _textcodecs  # type: ignore[import-not-found]

        return _textcodecs.encode_other(text, codec_name(encoding), encoding, errors)  # type: ignore[no-any-return]
    return encode_numbered(text, codec, errors)


@keyed("codec")
def encode_numbered(text: str, codec: Small, errors: str) -> bytes:
    if int_le(ASCII_CODEC, codec):
        return encode_with(text, codec, errors)
    if handled_coding is not None and int_le(NAMING_HANDLER, handler_number(errors)):
        return handled_coding.encode_handled(text, codec, errors)  # type: ignore[no-any-return]
    if codec == UTF8_SIG_CODEC:
        return UTF8_SIGNATURE + encode_with(text, UTF8_CODEC, errors)
    return encode_wide(text, codec, errors)


def encode_with(text: str, codec: Small, errors: str) -> bytes:
    if handled_coding is not None and int_le(NAMING_HANDLER, handler_number(errors)):
        return handled_coding.encode_handled(text, codec, errors)  # type: ignore[no-any-return]
    # UTF-8 lacks only the surrogates, which have no names.
    unnamed = int_eq(codec, UTF8_CODEC) and str_equal(errors, "namereplace")
    handler = handler_number("backslashreplace" if unnamed else errors)
    failure = encode_failure(text, codec, handler)
    if int_le(0, failure):
        cannot_encode(text, codec, errors, failure)
    return encode_checked(text, codec, handler)


@outline
def cannot_encode(text: str, codec: Small, errors: str, start: Small) -> NoReturn:
    check_handler(errors)
    if str_equal(errors, "namereplace"):
        needed_unicode_services("the error handler 'namereplace'")
    stop = start + 1
    if codec == UTF8_CODEC:
        while stop < text_len(text) and 0xD800 <= text_at(text, stop) <= 0xDFFF:
            stop += 1
        raise UnicodeEncodeError("utf-8", text, start, stop, "surrogates not allowed")
    while stop < text_len(text) and text_at(text, stop) >= codec:
        stop += 1
    name = "ascii" if codec == ASCII_CODEC else "latin-1"
    raise UnicodeEncodeError(name, text, start, stop, f"ordinal not in range({codec})")


@keyed("encoding")
def decode_bytes(data: bytes, encoding: str, errors: str) -> str:
    if text_len(data) == 0:
        return ""
    codec = codec_number(encoding)
    if int_eq(codec, OTHER_CODEC):
        import _textcodecs

        return _textcodecs.decode_other(data, codec_name(encoding), encoding, errors)  # type: ignore[no-any-return]
    return decode_numbered(data, codec, errors)


@keyed("codec")
def decode_numbered(data: bytes, codec: Small, errors: str) -> str:
    if int_le(ASCII_CODEC, codec):
        return decode_with(data, codec, errors)
    if handled_coding is not None and int_le(NAMING_HANDLER, handler_number(errors)):
        return handled_coding.decode_handled(data, codec, errors)  # type: ignore[no-any-return]
    if codec == UTF8_SIG_CODEC:
        return decode_utf8(data.removeprefix(UTF8_SIGNATURE), errors)
    return decode_wide(data, codec, errors)


def decode_utf8(data: bytes, errors: str) -> str:
    return decode_with(data, UTF8_CODEC, errors)


def decode_with(data: bytes, codec: Small, errors: str) -> str:
    if handled_coding is not None and int_le(NAMING_HANDLER, handler_number(errors)):
        return handled_coding.decode_handled(data, codec, errors)  # type: ignore[no-any-return]
    handler = handler_number(errors)
    failure = decode_failure(data, codec, handler)
    if int_le(0, failure):
        cannot_decode(data, codec, errors, failure)
    return decode_checked(data, codec, handler)


def check_decoding_handler(errors: str) -> None:
    check_handler(errors)
    if str_equal(errors, "xmlcharrefreplace") or str_equal(errors, "namereplace"):
        type_error("don't know how to handle UnicodeDecodeError in error callback")


@outline
def cannot_decode(data: bytes, codec: Small, errors: str, failure: Small) -> NoReturn:
    check_decoding_handler(errors)
    start = failure >> 4
    stop = start + (failure >> 2 & 3)
    if codec == ASCII_CODEC:
        raise UnicodeDecodeError("ascii", data, start, stop, "ordinal not in range(128)")
    reason = ("invalid start byte", "invalid continuation byte", "unexpected end of data")[failure & 3]
    raise UnicodeDecodeError("utf-8", data, start, stop, reason)
