"""The codecs from bytes to bytes, and `rot_13`."""

from typing import Any

from pydmrtl.buffers import buffer_bytes
from pydmrtl.errors import not_implemented, type_error, type_name, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.markers import keyed
from pydmrtl.primitives.text import str_equal, str_from_points
from pydmrtl.strings import as_str


def _rotated(point: int) -> int:
    place = (point | 0x20) - ord("a")
    return point if not 0 <= place < 26 else point + 13 if place < 13 else point - 13


@keyed("name")
def transform(value: Any, name: str, errors: str, is_encoding: bool) -> Any:
    if str_equal(name, "rot_13"):
        if not is_instance(value, str):
            type_error(f"descriptor 'translate' for 'str' objects doesn't apply to a '{type_name(value)}' object")
        return str_from_points([_rotated(ord(character)) for character in as_str(value)])
    if errors != "strict":
        raise AssertionError
    if str_equal(name, "zlib_codec"):
        import zlib

        return zlib.compress(value) if is_encoding else zlib.decompress(value)
    import binascii

    if str_equal(name, "hex_codec"):
        return binascii.b2a_hex(value) if is_encoding else binascii.a2b_hex(value)
    if str_equal(name, "base64_codec"):
        if not isinstance(value, (bytes, bytearray, memoryview)):
            type_error(f"expected bytes-like object, not {type_name(value)}")
        if not is_encoding:
            return binascii.a2b_base64(value)
        return b"".join([binascii.b2a_base64(line) for line in _lines(buffer_bytes(value), 57)])
    data = buffer_bytes(value)
    if str_equal(name, "quopri_codec"):
        return binascii.b2a_qp(data, quotetabs=True) if is_encoding else binascii.a2b_qp(data)
    if not str_equal(name, "uu_codec"):
        not_implemented(f"the encoding '{name}' is not supported")
    if is_encoding:
        return b"begin 666 <data>\n" + b"".join([binascii.b2a_uu(line) for line in _lines(data, 45)]) + b" \nend\n"
    return b"".join([binascii.a2b_uu(line) for line in _uu_body(data.splitlines(True))])


def _lines(data: bytes, length: int) -> list[bytes]:
    return [data[start : start + length] for start in range(0, len(data), length)]


def _uu_body(lines: list[bytes]) -> list[bytes]:
    starts = [index for index, line in enumerate(lines) if line.startswith(b"begin")]
    if not starts:
        value_error('Missing "begin" line in input data')
    body = lines[starts[0] + 1 :]
    if b"end\n" not in body:
        value_error("Truncated input data")
    # A line's first byte gives its length. Some encoders write more.
    return [line[: ((line[0] - 32 & 63) * 4 + 5) // 3] for line in body[: body.index(b"end\n")]]
