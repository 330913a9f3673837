"""Base16, Base32, Base64 and Base85 encodings."""

import binascii
from typing import Any, NoReturn

from pydmrtl.buffers import buffer_bytes, is_bytes_like
from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.primitives.numbers import int_pack, int_unpack
from pydmrtl.primitives.text import latin1_as_bytes
from pydmrtl.strings import as_str

__all__ = [
    "encode", "decode", "encodebytes", "decodebytes", "b64encode", "b64decode", "b32encode", "b32decode",
    "b32hexencode", "b32hexdecode", "b16encode", "b16decode", "b85encode", "b85decode", "a85encode", "a85decode",
    "z85encode", "z85decode", "standard_b64encode", "standard_b64decode", "urlsafe_b64encode", "urlsafe_b64decode",
]  # fmt: skip

MAXLINESIZE = 76
MAXBINSIZE = 57

_BASE32 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_BASE32_HEX = b"0123456789ABCDEFGHIJKLMNOPQRSTUV"
_BASE85 = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
_Z85 = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
_ASCII85 = latin1_as_bytes("".join([chr(33 + digit) for digit in range(85)]))


def _fail(message: str) -> NoReturn:
    raise binascii.Error(message)


def _encoded(value: Any) -> bytes:
    if is_instance(value, str):
        if not as_str(value).isascii():
            value_error("string argument should contain only ASCII characters")
        return latin1_as_bytes(as_str(value))
    if not is_bytes_like(value):
        type_error(f"argument should be a bytes-like object or ASCII string, not '{type(value).__name__}'")
    return buffer_bytes(value)


def _plain(value: Any) -> bytes:
    if not is_bytes_like(value):
        type_error(f"memoryview: a bytes-like object is required, not '{type(value).__name__}'")
    return buffer_bytes(value)


def _sized(value: bytes, size: int) -> bytes:
    assert len(value) == size, repr(value)
    return value


def b64encode(s: Any, altchars: Any = None) -> bytes:
    text = binascii.b2a_base64(s, newline=False)
    return text if altchars is None else text.translate(bytes.maketrans(b"+/", _sized(altchars, 2)))


def b64decode(s: Any, altchars: Any = None, validate: Any = False) -> bytes:
    text = _encoded(s)
    if altchars is not None:
        text = text.translate(bytes.maketrans(_sized(_encoded(altchars), 2), b"+/"))
    return binascii.a2b_base64(text, strict_mode=validate)


def standard_b64encode(s: Any) -> bytes:
    return b64encode(s)


def standard_b64decode(s: Any) -> bytes:
    return b64decode(s)


def urlsafe_b64encode(s: Any) -> bytes:
    return b64encode(s).replace(b"+", b"-").replace(b"/", b"_")


def urlsafe_b64decode(s: Any) -> bytes:
    return b64decode(_encoded(s).replace(b"-", b"+").replace(b"_", b"/"))


def _to_base32(data: bytes, alphabet: bytes) -> bytes:
    digits = []
    for start in range(0, len(data), 5):
        group = data[start : start + 5]
        bits = int_unpack(group.ljust(5, b"\0"), False, False)
        for place in range(8):
            digits.append(alphabet[bits >> 35 - place * 5 & 31] if place * 5 < len(group) * 8 else 61)
    return bytes(digits)


def _from_base32(text: bytes, alphabet: bytes, casefold: Any, one: Any) -> bytes:
    if len(text) % 8:
        _fail("Incorrect padding")
    if one is not None:
        text = text.translate(bytes.maketrans(b"01", b"O" + _sized(_encoded(one), 1)))
    digits = (text.upper() if casefold else text).rstrip(b"=")
    data = []
    bits = count = 0
    for digit in digits:
        value = alphabet.find(digit)
        if value < 0:
            _fail("Non-base32 digit found")
        bits, count = (bits << 5 | value) & 0xFFF, count + 5
        if count >= 8:
            count -= 8
            data.append(bits >> count & 255)
    if len(text) - len(digits) not in (0, 1, 3, 4, 6):
        _fail("Incorrect padding")
    return bytes(data)


def b32encode(s: Any) -> bytes:
    return _to_base32(_plain(s), _BASE32)


def b32decode(s: Any, casefold: Any = False, map01: Any = None) -> bytes:
    return _from_base32(_encoded(s), _BASE32, casefold, map01)


def b32hexencode(s: Any) -> bytes:
    return _to_base32(_plain(s), _BASE32_HEX)


def b32hexdecode(s: Any, casefold: Any = False) -> bytes:
    return _from_base32(_encoded(s), _BASE32_HEX, casefold, None)


def b16encode(s: Any) -> bytes:
    return binascii.hexlify(s).upper()


def b16decode(s: Any, casefold: Any = False) -> bytes:
    text = _encoded(s).upper() if casefold else _encoded(s)
    if text.strip(b"0123456789ABCDEF"):
        _fail("Non-base16 digit found")
    return binascii.unhexlify(text)


def _to_base85(data: bytes, alphabet: bytes, pads: Any, folds_zeros: bool, folds_spaces: Any) -> bytes:
    digits = []
    for start in range(0, len(data), 4):
        group = data[start : start + 4]
        word = int_unpack(group.ljust(4, b"\0"), False, False)
        count = 5 if pads else len(group) + 1
        if count == 5 and ((folds_zeros and word == 0) or (folds_spaces and word == 0x20202020)):
            digits.append(121 if word else 122)
            continue
        unit = 85**4
        for _ in range(count):
            digits.append(alphabet[word // unit % 85])
            unit //= 85
    return bytes(digits)


def _from_base85(text: bytes, alphabet: bytes, name: str) -> bytes:
    parts = []
    for start in range(0, len(text), 5):
        word = 0
        for place in range(start, start + 5):
            value = alphabet.find(text[place]) if place < len(text) else 84
            if value < 0:
                value_error(f"bad {name} character at position {place}")
            word = word * 85 + value
        if word >> 32:
            value_error(name + (" overflow" if name == "Ascii85" else f" overflow in hunk starting at byte {start}"))
        parts.append(int_pack(word, 4, False)[: len(text) - start - 1])
    return b"".join(parts)


def a85encode(b: Any, *, foldspaces: Any = False, wrapcol: int = 0, pad: Any = False, adobe: Any = False) -> bytes:
    text = (b"<~" if adobe else b"") + _to_base85(_plain(b), _ASCII85, pad, True, foldspaces)
    if wrapcol:
        width = max(wrapcol, 2 if adobe else 1)
        lines = [text[start : start + width] for start in range(0, len(text), width)]
        text = b"\n".join(lines) + (b"\n" if adobe and len(lines[-1]) + 2 > width else b"")
    return text + b"~>" if adobe else text


def a85decode(b: Any, *, foldspaces: Any = False, adobe: Any = False, ignorechars: Any = b" \t\n\r\v") -> bytes:
    text = _encoded(b)
    if adobe:
        if not text.endswith(b"~>"):
            value_error("Ascii85 encoded byte sequences must end with b'~>'")
        text = text[2:-2] if text.startswith(b"<~") else text[:-2]
    digits = []
    for digit in text:
        if 33 <= digit <= 117:
            digits.append(digit)
        elif digit == 122 or (foldspaces and digit == 121):
            if len(digits) % 5:
                value_error(f"{chr(digit)} inside Ascii85 5-tuple")
            digits.extend(b"!!!!!" if digit == 122 else b"+<VdL")
        elif digit not in ignorechars:
            value_error(f"Non-Ascii85 digit found: {chr(digit)}")
    return _from_base85(bytes(digits), _ASCII85, "Ascii85")


def b85encode(b: Any, pad: Any = False) -> bytes:
    return _to_base85(_plain(b), _BASE85, pad, False, False)


def b85decode(b: Any) -> bytes:
    return _from_base85(_encoded(b), _BASE85, "base85")


def z85encode(s: Any) -> bytes:
    return _to_base85(_plain(s), _Z85, False, False, False)


def z85decode(s: Any) -> bytes:
    return _from_base85(_encoded(s), _Z85, "z85")


def _legacy(value: Any) -> bytes:
    if not is_bytes_like(value):
        type_error(f"expected bytes-like object, not {type(value).__name__}")
    return buffer_bytes(value)


def encodebytes(s: Any) -> bytes:
    """Base64 in lines, as MIME has it."""
    data = _legacy(s)
    starts = range(0, len(data), MAXBINSIZE)
    return b"".join([binascii.b2a_base64(data[start : start + MAXBINSIZE]) for start in starts])


def decodebytes(s: Any) -> bytes:
    return binascii.a2b_base64(_legacy(s))


def encode(input: Any, output: Any) -> None:
    while data := input.read(MAXBINSIZE):
        while len(data) < MAXBINSIZE and (more := input.read(MAXBINSIZE - len(data))):
            data += more
        output.write(binascii.b2a_base64(data))


def decode(input: Any, output: Any) -> None:
    while line := input.readline():
        output.write(binascii.a2b_base64(line))
