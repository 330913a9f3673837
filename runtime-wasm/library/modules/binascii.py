"""Conversions between binary data and ASCII."""

from typing import Any, NoReturn

from _native import ABSENT

from pydmrtl.buffers import buffer_bytes, is_bytes_like
from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import buffer_set, is_instance, text_at, text_len
from pydmrtl.ints import to_index
from pydmrtl.primitives.data import checksum_crc32
from pydmrtl.primitives.text import buffer_new, buffer_read, latin1_as_bytes
from pydmrtl.strings import as_str

__native__ = True

_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_BASE64_VALUES = latin1_as_bytes("".join([chr(_BASE64.find(byte) & 255) for byte in range(256)]))
_EQUALS, _LINE_FEED, _RETURN, _SPACE, _TAB = 61, 10, 13, 32, 9
_QUOTED_LINE = 76


class Error(ValueError):
    pass


class Incomplete(Exception):
    pass


def _fail(message: str) -> NoReturn:
    raise Error(message)


def _ascii_bytes(value: Any) -> bytes:
    if is_instance(value, str):
        if not as_str(value).isascii():
            value_error("string argument should contain only ASCII characters")
        return latin1_as_bytes(as_str(value))
    if not is_bytes_like(value):
        type_error(f"argument should be bytes, buffer or ASCII string, not '{type_name(value)}'")
    return buffer_bytes(value)


def _hex_value(byte: int) -> int:
    if 48 <= byte <= 57:
        return byte - 48
    return (byte | 32) - 87 if 97 <= byte | 32 <= 102 else -1


def b2a_hex(data: Any, sep: Any = ABSENT, bytes_per_sep: Any = 1) -> bytes:
    source = buffer_bytes(data)
    return latin1_as_bytes(source.hex() if sep is ABSENT else source.hex(sep, bytes_per_sep))


def hexlify(data: Any, sep: Any = ABSENT, bytes_per_sep: Any = 1) -> bytes:
    source = buffer_bytes(data)
    return latin1_as_bytes(source.hex() if sep is ABSENT else source.hex(sep, bytes_per_sep))


def a2b_hex(hexstr: Any, /) -> bytes:
    source = _ascii_bytes(hexstr)
    if text_len(source) % 2:
        _fail("Odd-length string")
    size = text_len(source) // 2
    store = buffer_new(size)
    for index in range(size):
        byte = _hex_value(text_at(source, index * 2)) << 4 | _hex_value(text_at(source, index * 2 + 1))
        if byte < 0:
            _fail("Non-hexadecimal digit found")
        buffer_set(store, index, byte)
    return buffer_read(store, 0, size)


def unhexlify(hexstr: Any, /) -> bytes:
    return a2b_hex(hexstr)


def _sextets(source: bytes, alphabet: bytes, padding: int) -> bytes:
    length = text_len(source)
    store = buffer_new((length + 2) // 3 * 4)
    place = 0
    for index in range(0, length, 3):
        second = text_at(source, index + 1) if index + 1 < length else 0
        third = text_at(source, index + 2) if index + 2 < length else 0
        bits = text_at(source, index) << 16 | second << 8 | third
        buffer_set(store, place, text_at(alphabet, bits >> 18))
        buffer_set(store, place + 1, text_at(alphabet, bits >> 12 & 63))
        buffer_set(store, place + 2, text_at(alphabet, bits >> 6 & 63) if index + 1 < length else padding)
        buffer_set(store, place + 3, text_at(alphabet, bits & 63) if index + 2 < length else padding)
        place += 4
    return buffer_read(store, 0, place)


def b2a_base64(data: Any, /, *, newline: Any = True) -> bytes:
    text = _sextets(buffer_bytes(data), _BASE64, _EQUALS)
    return text + b"\n" if newline else text


def a2b_base64(data: Any, /, *, strict_mode: Any = False) -> bytes:
    source = _ascii_bytes(data)
    strict = bool(strict_mode)
    store = buffer_new(text_len(source) // 4 * 3 + 3)
    size = in_group = bits = pads = 0
    for index in range(text_len(source)):
        byte = text_at(source, index)
        if byte == _EQUALS:
            pads += 1
            if strict and in_group != 1 and (in_group == 0 or in_group + pads > 4):
                _fail("Leading padding not allowed" if index == 0 else "Excess padding not allowed")
            if strict and in_group == 1:
                break
            continue
        value = text_at(_BASE64_VALUES, byte)
        if value >= 64:
            if strict:
                _fail("Only base64 data is allowed")
            continue
        if pads and strict:
            _fail("Excess data after padding" if in_group + pads == 4 else "Discontinuous padding not allowed")
        pads = 0
        bits = (bits << 6 | value) & 0xFFF
        if in_group:
            buffer_set(store, size, bits >> 6 - in_group * 2 & 255)
            size += 1
        in_group = in_group + 1 & 3
    if in_group == 1:
        count = f"number of data characters ({size // 3 * 4 + 1})"
        _fail(f"Invalid base64-encoded string: {count} cannot be 1 more than a multiple of 4")
    if in_group and in_group + pads < 4:
        _fail("Incorrect padding")
    return buffer_read(store, 0, size)


def b2a_uu(data: Any, /, *, backtick: Any = False) -> bytes:
    source = buffer_bytes(data)
    if len(source) > 45:
        _fail("At most 45 bytes at once")
    alphabet = (b"`" if backtick else b" ") + bytes(range(33, 96))
    return alphabet[len(source) : len(source) + 1] + _sextets(source, alphabet, alphabet[0]) + b"\n"


def a2b_uu(data: Any, /) -> bytes:
    source = _ascii_bytes(data)
    size = (source[0] if source else 0) - _SPACE & 63
    end = 1 + (size * 4 + 2) // 3
    bits = 0
    for index in range(1, end):
        byte = source[index] if index < len(source) and source[index] not in b"\r\n" else _SPACE
        if not _SPACE <= byte <= _SPACE + 64:
            _fail("Illegal char")
        bits = bits << 6 | byte - _SPACE & 63
    if source[end:].strip(b" `\r\n"):
        _fail("Trailing garbage")
    return (bits >> (end - 1) * 6 - size * 8).to_bytes(size)


def crc32(data: Any, crc: Any = 0, /) -> int:
    return checksum_crc32(buffer_bytes(data), to_index(crc) & 0xFFFF_FFFF)


def crc_hqx(data: Any, crc: Any, /) -> int:
    source = buffer_bytes(data)
    value = to_index(crc) & 0xFFFF
    for byte in source:
        top = value >> 8 ^ byte
        top ^= top >> 4
        value = (value << 8 ^ top << 12 ^ top << 5 ^ top) & 0xFFFF
    return value


def a2b_qp(data: Any, header: Any = False) -> bytes:
    source = _ascii_bytes(data)
    out = bytearray()
    index = 0
    while index < len(source):
        byte = source[index]
        index += 1
        if byte != _EQUALS:
            out.append(_SPACE if header and byte == 95 else byte)
        elif index == len(source):
            break
        elif source[index] in b"\r\n":
            index = source.find(b"\n", index) + 1 or len(source)
        elif index + 1 < len(source) and _hex_value(source[index]) | _hex_value(source[index + 1]) >= 0:
            out.append(_hex_value(source[index]) << 4 | _hex_value(source[index + 1]))
            index += 2
        else:
            out.append(_EQUALS)
            index += source[index] == _EQUALS
    return bytes(out)


def _needs_quoting(byte: int, following: int, column: int, quote_tabs: bool, is_text: bool, header: bool) -> bool:
    """`following` is -1 at the end."""
    if byte == _LINE_FEED or byte == _RETURN:
        return not is_text
    if byte == _SPACE or byte == _TAB:
        return quote_tabs or following < 0
    if byte == 46:
        return column == 0 and following in (-1, 0, _LINE_FEED, _RETURN)
    return not 33 <= byte <= 126 or byte == _EQUALS or (header and byte == 95)


def b2a_qp(data: Any, quotetabs: Any = False, istext: Any = True, header: Any = False) -> bytes:
    source = buffer_bytes(data)
    first_break = source.find(b"\n")
    newline = b"\r\n" if first_break > 0 and source[first_break - 1] == _RETURN else b"\n"
    out = bytearray()
    index = column = 0
    while index < len(source):
        byte = source[index]
        index += 1
        following = source[index] if index < len(source) else -1
        if _needs_quoting(byte, following, column, bool(quotetabs), bool(istext), bool(header)):
            if column + 3 >= _QUOTED_LINE:
                out += b"=" + newline
                column = 0
            out += latin1_as_bytes(f"={byte:02X}")
            column += 3
        elif istext and (byte == _LINE_FEED or (byte == _RETURN and following == _LINE_FEED)):
            if out and out[-1] in b" \t":
                out += latin1_as_bytes(f"={out.pop():02X}")
            out += newline
            column = 0
            index += byte == _RETURN
        else:
            if following >= 0 and following != _LINE_FEED and column + 1 >= _QUOTED_LINE:
                out += b"=" + newline
                column = 0
            out.append(95 if header and byte == _SPACE else byte)
            column += 1
    return bytes(out)
