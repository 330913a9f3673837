"""Any built-in codec by name, on input that may be only the start of a stream."""

from typing import Any

from pydmrtl.buffers import buffer_bytes
from pydmrtl.codecs import (
    OTHER_CODEC,
    UTF8_CODEC,
    UTF16_CODEC,
    decode_numbered,
    encode_numbered,
    number_of_codec,
)
from pydmrtl.markers import keyed
from pydmrtl.primitives.text import decode_failure, str_equal
from pydmrtl.strings import str_parameter
from pydmrtl.wide_codecs import HIGH_SURROGATES, LOW_SURROGATES, read_wide_unit, wide_unit_size

from . import decode_other, encode_other
from .escapes import decode_escapes
from .handled import byte_order_of
from .utf7 import decode_utf7

_STRICT = 0
_CUT_SHORT = 2


def handler_name(errors: Any) -> str:
    return "strict" if errors is None else str_parameter(errors, "argument 'errors'")


@keyed("name")
def encode_named(value: Any, name: str, errors: Any) -> Any:
    text = str_parameter(value, name.removesuffix("_sig") + "_encode() argument 1")
    codec = number_of_codec(name)
    if codec == OTHER_CODEC:
        return encode_other(text, name, name, handler_name(errors))
    return encode_numbered(text, codec, handler_name(errors))


def _whole_length(data: bytes, codec: int) -> int:
    """The length without a last character that lacks its end."""
    length = len(data)
    size = wide_unit_size(codec)
    if codec == UTF8_CODEC:
        for count in range(1, min(length, 3) + 1):
            # The start of a surrogate waits too, since the handler may accept it.
            tail = data[-count:].replace(b"\xed", b"\xee")
            if decode_failure(tail, codec, _STRICT) == count << 2 | _CUT_SHORT:
                return length - count
    elif size:
        length -= length % size
        order = byte_order_of(data, size) if codec == size else 0
        if size == UTF16_CODEC and length:
            if HIGH_SURROGATES <= read_wide_unit(data, length - size, codec + order) < LOW_SURROGATES:
                return length - size
    return length


def decode_numbered_piece(value: Any, codec: int, errors: Any, final: Any) -> tuple[str, int]:
    data = buffer_bytes(value)
    length = len(data) if final else _whole_length(data, codec)
    return decode_numbered(data[:length], codec, handler_name(errors)), length


@keyed("name")
def decode_named(value: Any, name: str, errors: Any, final: Any) -> tuple[str, int]:
    codec = number_of_codec(name)
    if codec != OTHER_CODEC:
        return decode_numbered_piece(value, codec, errors, final)
    is_raw = str_equal(name, "raw_unicode_escape")
    if is_raw or str_equal(name, "unicode_escape"):
        data = value.encode() if isinstance(value, str) else buffer_bytes(value)
        return decode_escapes(data, handler_name(errors), is_raw, bool(final))
    data = buffer_bytes(value)
    if str_equal(name, "utf_7"):
        return decode_utf7(data, handler_name(errors), bool(final))
    return decode_other(data, name, name, handler_name(errors)), len(data)
