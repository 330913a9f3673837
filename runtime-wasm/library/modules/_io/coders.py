"""The encoders and decoders of text streams. The common encodings do not link `codecs`."""

from typing import Any

from pydmrtl.codecs import ASCII_CODEC, LATIN1_CODEC, UTF8_CODEC, decode_with, encode_with
from pydmrtl.intrinsics import text_at, text_len
from pydmrtl.primitives.text import str_equal

SIGNATURE = b"\xef\xbb\xbf"


def _complete_length(data: bytes) -> int:
    """The length without a last UTF-8 sequence that lacks its end."""
    length = index = text_len(data)
    while index > 0 and length - index < 3:
        index -= 1
        byte = text_at(data, index)
        if not 0x80 <= byte < 0xC0:
            needed = 1 if byte < 0xC2 or byte > 0xF4 else 2 if byte < 0xE0 else 3 if byte < 0xF0 else 4
            return index if index + needed > length else length
    return length


class Utf8Decoder:
    def __init__(self, errors: str, has_signature: bool) -> None:
        self.errors = errors
        self.has_signature = self.expects_signature = has_signature
        self.waiting = b""

    def decode(self, input: bytes, final: bool = False) -> str:
        data = self.waiting + input
        length = len(data) if final else _complete_length(data)
        start = 0
        if self.expects_signature and length > 0:
            self.expects_signature = False
            start = len(SIGNATURE) if data[:3] == SIGNATURE else 0
        text = decode_with(data[start:length], UTF8_CODEC, self.errors)
        self.waiting = data[length:]
        return text

    def getstate(self) -> tuple[bytes, int]:
        return self.waiting, int(self.expects_signature)

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.waiting = state[0]
        self.expects_signature = state[1] != 0

    def reset(self) -> None:
        self.waiting = b""
        self.expects_signature = self.has_signature


class Utf8Encoder:
    def __init__(self, errors: str, has_signature: bool) -> None:
        self.errors = errors
        self.has_signature = self.owes_signature = has_signature

    def encode(self, text: str) -> bytes:
        data = encode_with(text, UTF8_CODEC, self.errors)
        if self.owes_signature:
            self.owes_signature = False
            return SIGNATURE + data
        return data

    def setstate(self, state: int) -> None:
        self.owes_signature = state != 0

    def reset(self) -> None:
        self.owes_signature = self.has_signature


class ByteCoder:
    """For ASCII and Latin-1, in both directions. They have no state."""

    def __init__(self, errors: str, codec: int) -> None:
        self.errors = errors
        self.codec = codec

    def decode(self, input: bytes, final: bool = False) -> str:
        return decode_with(input, self.codec, self.errors)

    def encode(self, text: str) -> bytes:
        return encode_with(text, self.codec, self.errors)

    def getstate(self) -> tuple[bytes, int]:
        return b"", 0

    def setstate(self, state: Any) -> None:
        pass

    def reset(self) -> None:
        pass


def make_coders(encoding: str, errors: str) -> tuple[Any, Any]:
    """A decoder and an encoder. The tests fold when a program's encodings are constants."""
    if (
        str_equal(encoding, "utf-8")
        or str_equal(encoding, "utf8")
        or str_equal(encoding, "UTF-8")
        or str_equal(encoding, "locale")
    ):
        return Utf8Decoder(errors, False), Utf8Encoder(errors, False)
    if str_equal(encoding, "utf-8-sig"):
        return Utf8Decoder(errors, True), Utf8Encoder(errors, True)
    if str_equal(encoding, "ascii"):
        return ByteCoder(errors, ASCII_CODEC), ByteCoder(errors, ASCII_CODEC)
    if str_equal(encoding, "latin-1") or str_equal(encoding, "latin1") or str_equal(encoding, "iso-8859-1"):
        return ByteCoder(errors, LATIN1_CODEC), ByteCoder(errors, LATIN1_CODEC)
    import codecs

    codec: Any = codecs.lookup(encoding)
    if not codec._is_text_encoding:
        raise LookupError(f"'{encoding}' is not a text encoding")
    return codec.incrementaldecoder(errors), codec.incrementalencoder(errors)
