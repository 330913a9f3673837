"""Finding a codec; UTF-8, ASCII and Latin-1, with the standard error handlers."""

from typing import NoReturn

from .errors import not_implemented, type_error
from .intrinsics import int_eq, int_le, text_at, text_len
from .markers import Small, keyed, outline
from .primitives.text import (
    decode_checked,
    decode_failure,
    encode_checked,
    encode_failure,
    str_ascii_case,
    str_equal,
    str_find,
    str_replace,
    str_slice,
)
from .wide_codecs import decode_wide, encode_wide

# A codec is known by the first code point that it lacks.
ASCII_CODEC = 0x80
LATIN1_CODEC = 0x100
UTF8_CODEC = 0x110000
# The others have small numbers. That of UTF-16 or UTF-32 is the bytes in a unit, plus any fixed byte order.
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
UNKNOWN_HANDLER = 8

UTF8_NAMES = " utf8 u8 utf cp65001 "
UTF16_NAMES = " utf16 u16 utf16le utf16be unicodelittleunmarked unicodebigunmarked "
UTF32_NAMES = " utf32 u32 utf32le utf32be "
ASCII_NAMES = " ascii usascii us 646 cp367 ibm367 csascii iso646us ansix3.41968 "
LATIN1_NAMES = " latin1 latin l1 iso88591 iso8859 8859 cp819 ibm819 csisolatin1 isoir100 "
# How the names of CPython's other codecs start, to three characters.
OTHER_CODECS = (
    " u7 cp0 cp1 cp2 cp3 cp4 cp5 cp7 cp8 cp9 iso lat win mac koi euc gb1 gb2 gbk big shi sji hz ibm"
    " idn pun raw uni cha joh tis ptc kz1 hpr pal ms9 cyr gre heb ara tha kor chi "
)


@keyed("encoding")
def codec_number(encoding: str) -> Small:
    """The usual spellings fold, so that a program links only the codec that it names."""
    if str_equal(encoding, "utf-8") or str_equal(encoding, "utf8") or str_equal(encoding, "UTF-8"):
        return UTF8_CODEC
    if str_equal(encoding, "ascii"):
        return ASCII_CODEC
    if str_equal(encoding, "latin-1") or str_equal(encoding, "latin1"):
        return LATIN1_CODEC
    return find_codec(encoding)


def is_listed(name: str, names: str) -> bool:
    return int_le(0, str_find(names, f" {name} ", 0, text_len(names)))


@outline
def find_codec(encoding: str) -> Small:
    name = str_ascii_case(encoding, 0)
    name = str_replace(str_replace(str_replace(name, "-", "", -1), "_", "", -1), " ", "", -1)
    if is_listed(name, UTF8_NAMES):
        return UTF8_CODEC
    if is_listed(name, ASCII_NAMES):
        return ASCII_CODEC
    if is_listed(name, LATIN1_NAMES):
        return LATIN1_CODEC
    if is_listed(name, UTF16_NAMES):
        return UTF16_CODEC + named_byte_order(name)
    if is_listed(name, UTF32_NAMES):
        return UTF32_CODEC + named_byte_order(name)
    if str_equal(name, "utf8sig"):
        return UTF8_SIG_CODEC
    if str_equal(name, "utf7") or is_listed(str_slice(name, 0, 3) if text_len(name) > 3 else name, OTHER_CODECS):
        not_implemented(f"the encoding '{encoding}' is not supported; use UTF-8, UTF-16, UTF-32, ASCII or Latin-1")
    raise LookupError("unknown encoding: " + encoding)


def named_byte_order(name: str) -> Small:
    if "le" in name:
        return LITTLE_ENDIAN_CODEC
    return BIG_ENDIAN_CODEC if "b" in name else 0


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
    if int_le(ASCII_CODEC, codec):
        return encode_with(text, codec, errors)
    if codec == UTF8_SIG_CODEC:
        return UTF8_SIGNATURE + encode_with(text, UTF8_CODEC, errors)
    return encode_wide(text, codec, errors)


def encode_with(text: str, codec: Small, errors: str) -> bytes:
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
        not_implemented("the error handler 'namereplace' is not supported")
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
    if int_le(ASCII_CODEC, codec):
        return decode_with(data, codec, errors)
    if codec == UTF8_SIG_CODEC:
        return decode_utf8(data.removeprefix(UTF8_SIGNATURE), errors)
    return decode_wide(data, codec, errors)


def decode_utf8(data: bytes, errors: str) -> str:
    return decode_with(data, UTF8_CODEC, errors)


def decode_with(data: bytes, codec: Small, errors: str) -> str:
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


def character_named(name: str) -> str:
    """What a `\\N{name}` escape that is read at run time stands for; empty if there is no such name."""
    not_implemented(f"the escape \\N{{{name}}} is not supported here")
