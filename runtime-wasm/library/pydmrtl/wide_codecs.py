"""UTF-16 and UTF-32. Without a byte order in the codec's name, they write a mark and read one if it is there."""

from .codecs import (
    BIG_ENDIAN_CODEC,
    LITTLE_ENDIAN_CODEC,
    UTF8_CODEC,
    UTF16_CODEC,
    UTF32_CODEC,
    check_decoding_handler,
    check_handler,
    encode_with,
)
from .intrinsics import list_append, text_at, text_len
from .markers import Small
from .primitives.text import latin1_as_bytes, str_from_char, str_from_points

BYTE_ORDER_MARK = 0xFEFF
HIGH_SURROGATES = 0xD800
LOW_SURROGATES = 0xDC00
AFTER_SURROGATES = 0xE000


def wide_unit_size(codec: Small) -> Small:
    return codec & (UTF16_CODEC | UTF32_CODEC)


def wide_codec_name(codec: Small) -> str:
    name = "utf-16" if codec & UTF16_CODEC else "utf-32"
    if codec & LITTLE_ENDIAN_CODEC:
        return name + "-le"
    return name + "-be" if codec & BIG_ENDIAN_CODEC else name


def write_wide_unit(out: list[int], unit: Small, codec: Small) -> None:
    size = wide_unit_size(codec)
    for index in range(size):
        list_append(out, unit >> 8 * (size - 1 - index if codec & BIG_ENDIAN_CODEC else index) & 255)


def read_wide_unit(data: bytes, start: Small, codec: Small) -> Small:
    size = wide_unit_size(codec)
    unit = 0
    for index in range(size):
        unit = unit * 256 + text_at(data, start + (index if codec & BIG_ENDIAN_CODEC else size - 1 - index))
    return unit


def encode_wide(text: str, codec: Small, errors: str) -> bytes:
    out: list[int] = []
    if codec == wide_unit_size(codec):
        write_wide_unit(out, BYTE_ORDER_MARK, codec)
    for index in range(text_len(text)):
        point = text_at(text, index)
        if point > 0xFFFF and codec & UTF16_CODEC:
            write_wide_unit(out, HIGH_SURROGATES + (point - 0x10000 >> 10), codec)
            write_wide_unit(out, LOW_SURROGATES + (point & 0x3FF), codec)
        elif not HIGH_SURROGATES <= point < AFTER_SURROGATES or errors == "surrogatepass":
            write_wide_unit(out, point, codec)
        elif errors == "strict" or errors == "surrogateescape":
            # An escaped byte is less than a unit.
            raise UnicodeEncodeError(wide_codec_name(codec), text, index, index + 1, "surrogates not allowed")
        else:
            check_handler(errors)
            for unit in encode_with(str_from_char(point), UTF8_CODEC, errors):
                write_wide_unit(out, unit, codec)
    return latin1_as_bytes(str_from_points(out))


def decode_wide(data: bytes, codec: Small, errors: str) -> str:
    size = wide_unit_size(codec)
    length = text_len(data)
    index = 0
    if codec == size:
        has_room = length >= size
        is_big = has_room and read_wide_unit(data, 0, size + BIG_ENDIAN_CODEC) == BYTE_ORDER_MARK
        codec += BIG_ENDIAN_CODEC if is_big else LITTLE_ENDIAN_CODEC
        if has_room and read_wide_unit(data, 0, codec) == BYTE_ORDER_MARK:
            index = size
    points: list[int] = []
    while index + size <= length:
        unit = read_wide_unit(data, index, codec)
        stop = index + size
        reason = ""
        if unit > 0x10FFFF:
            reason = "code point not in range(0x110000)"
        elif not HIGH_SURROGATES <= unit < AFTER_SURROGATES:
            list_append(points, unit)
        elif size == UTF32_CODEC:
            reason = "code point in surrogate code point range(0xd800, 0xe000)"
        elif unit >= LOW_SURROGATES:
            reason = "illegal encoding"
        elif stop + size > length:
            reason = "unexpected end of data"
            stop = length
        elif LOW_SURROGATES <= read_wide_unit(data, stop, codec) < AFTER_SURROGATES:
            list_append(points, 0x10000 + ((unit & 0x3FF) << 10) + (read_wide_unit(data, stop, codec) & 0x3FF))
            stop += size
        else:
            reason = "illegal UTF-16 surrogate"
        index = recover_wide(points, data, index, stop, codec, errors, reason) if reason else stop
    while index < length:
        index = recover_wide(points, data, index, length, codec, errors, "truncated data")
    return str_from_points(points)


def recover_wide(
    points: list[int], data: bytes, start: Small, stop: Small, codec: Small, errors: str, reason: str
) -> Small:
    """Applies the error handler to bytes that cannot be decoded, and gives the index at which to go on."""
    check_decoding_handler(errors)
    if errors == "ignore":
        return stop
    if errors == "replace":
        list_append(points, 0xFFFD)
        return stop
    if errors == "backslashreplace":
        for index in range(start, stop):
            byte = text_at(data, index)
            for point in (92, 120, text_at("0123456789abcdef", byte >> 4), text_at("0123456789abcdef", byte & 15)):
                list_append(points, point)
        return stop
    following = start + wide_unit_size(codec)
    if errors == "surrogatepass" and following <= text_len(data):
        unit = read_wide_unit(data, start, codec)
        if HIGH_SURROGATES <= unit < AFTER_SURROGATES:
            list_append(points, unit)
            return following
    index = start
    while errors == "surrogateescape" and index < stop and text_at(data, index) >= 0x80:
        list_append(points, LOW_SURROGATES + text_at(data, index))
        index += 1
    if index == start:
        raise UnicodeDecodeError(wide_codec_name(codec), data, start, stop, reason)
    return index
