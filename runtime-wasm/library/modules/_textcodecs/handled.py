"""The core's codecs with any error handler: they run strictly, from one error to the next."""

from pydmrtl.codecs import (
    BIG_ENDIAN_CODEC,
    LATIN1_CODEC,
    LITTLE_ENDIAN_CODEC,
    UTF8_CODEC,
    UTF8_SIG_CODEC,
    UTF8_SIGNATURE,
    decode_numbered,
    encode_numbered,
)
from pydmrtl.intrinsics import has_type
from pydmrtl.wide_codecs import BYTE_ORDER_MARK, read_wide_unit, wide_unit_size

from .handlers import recover_decoding, recover_encoding


def byte_order_of(data: bytes, size: int) -> int:
    """What the mark at the start says, or 0."""
    for order in (LITTLE_ENDIAN_CODEC, BIG_ENDIAN_CODEC):
        if len(data) >= size and read_wide_unit(data, 0, size + order) == BYTE_ORDER_MARK:
            return order
    return 0


def encode_handled(text: str, codec: int, errors: str) -> bytes:
    parts = [encode_numbered("", codec, "strict")]
    unmarked = codec
    if parts[0]:
        unmarked = UTF8_CODEC if codec == UTF8_SIG_CODEC else codec + LITTLE_ENDIAN_CODEC
    done = 0
    while True:
        try:
            encode_numbered(text[done:], codec, "strict")
        except UnicodeEncodeError as caught:
            error = UnicodeEncodeError(caught.encoding, text, done + caught.start, done + caught.end, caught.reason)
        else:
            return b"".join(parts) + encode_numbered(text[done:], unmarked, "strict")
        parts.append(encode_numbered(text[done : error.start], unmarked, "strict"))
        replacement, done = recover_encoding(error, errors)
        if has_type(replacement, bytes):
            if len(replacement) % (wide_unit_size(codec) or 1):
                raise error
            parts.append(replacement)
        elif replacement.isascii() or (codec == LATIN1_CODEC and max(replacement) <= "\xff"):
            parts.append(encode_numbered(replacement, unmarked, "strict"))
        else:
            raise error


def decode_handled(data: bytes, codec: int, errors: str) -> str:
    done = 0
    if codec == UTF8_SIG_CODEC:
        data, codec = data.removeprefix(UTF8_SIGNATURE), UTF8_CODEC
    elif codec == wide_unit_size(codec):
        order = byte_order_of(data, codec)
        done = codec if order else 0
        codec += order or LITTLE_ENDIAN_CODEC
    parts: list[str] = []
    while True:
        try:
            parts.append(decode_numbered(data[done:], codec, "strict"))
            return "".join(parts)
        except UnicodeDecodeError as caught:
            error = UnicodeDecodeError(caught.encoding, data, done + caught.start, done + caught.end, caught.reason)
        parts.append(decode_numbered(data[done : error.start], codec, "strict"))
        done = recover_decoding(parts, error, errors)
