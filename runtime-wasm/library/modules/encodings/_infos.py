"""The `CodecInfo` of a built-in codec. Except for UTF-8, all share the classes here, through factories."""

import codecs
from typing import Any

from _textcodecs import is_transform, refuse  # type: ignore[import-not-found]
from _textcodecs.handled import byte_order_of  # type: ignore[import-not-found]
from _textcodecs.pages import PAGES  # type: ignore[import-not-found]
from _textcodecs.pieces import decode_named, encode_named  # type: ignore[import-not-found]
from _textcodecs.transforms import transform  # type: ignore[import-not-found]

from pydmrtl.codecs import BIG_ENDIAN_CODEC, OTHER_CODEC, UTF8_SIGNATURE, number_of_codec

_OTHER_NAMES = " charmap idna punycode raw_unicode_escape undefined unicode_escape utf_7 "


class _Coder:
    """A codec and its place in a stream. Those with a byte order mark become another codec after it."""

    def __init__(self, name: str) -> None:
        self.name = self.current = name
        self.start_state = 1 if name == "utf_8_sig" else 2 if name == "utf_16" or name == "utf_32" else 0

    def state(self) -> int:
        if not self.start_state:
            return 0
        return self.start_state if self.current == self.name else int(self.current.endswith("_be"))

    def set_state(self, state: int) -> None:
        if not self.start_state or state >= self.start_state:
            self.current = self.name
        else:
            self.current = "utf_8" if self.name == "utf_8_sig" else self.name + ("_be" if state else "_le")

    def encode(self, value: Any, errors: Any) -> tuple[Any, int]:
        if is_transform(self.name):
            return transform(value, self.name, errors, True), len(value)
        data = encode_named(value, self.current, errors)
        self.set_state(0)
        return data, len(value)

    def decode(self, data: Any, errors: Any, final: Any) -> Any:
        if is_transform(self.name):
            return transform(data, self.name, errors, False), len(data)
        name = self.current
        if name == "utf_8_sig":
            if len(data) < len(UTF8_SIGNATURE) and UTF8_SIGNATURE.startswith(data):
                return "", 0
            self.set_state(0)
            skipped = len(UTF8_SIGNATURE) if data[:3] == UTF8_SIGNATURE else 0
            text, length = decode_named(data[skipped:], "utf_8", errors, final)
            return text, skipped + length
        text, length = decode_named(data, name, errors, final)
        if self.state() == 2 and length >= number_of_codec(name):
            size = number_of_codec(name)
            order = byte_order_of(data, size)
            if not order:
                raise UnicodeDecodeError(_shown_name(name), data, 0, size, "Stream does not start with BOM")
            self.set_state(int(order == BIG_ENDIAN_CODEC))
        return text, length


class IncrementalEncoder(codecs.IncrementalEncoder):
    def __init__(self, name: str, errors: str) -> None:
        super().__init__(errors)
        self._coder = _Coder(name)

    def encode(self, input: Any, final: bool = False) -> Any:
        return self._coder.encode(input, self.errors)[0]

    def reset(self) -> None:
        self._coder.current = self._coder.name

    def getstate(self) -> int:
        return self._coder.state()

    def setstate(self, state: Any) -> None:
        self._coder.set_state(self._coder.start_state if state else 0)


class IncrementalDecoder(codecs.IncrementalDecoder):
    def __init__(self, name: str, errors: str) -> None:
        super().__init__(errors)
        self._coder = _Coder(name)
        self.buffer = b""

    def decode(self, input: Any, final: bool = False) -> Any:
        if is_transform(self._coder.name):
            return self._coder.decode(input, self.errors, final)[0]
        data = self.buffer + input
        text, length = self._coder.decode(data, self.errors, final)
        self.buffer = data[length:]
        return text

    def reset(self) -> None:
        self.setstate((b"", self._coder.start_state))

    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, self._coder.state()

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.buffer = state[0]
        self._coder.set_state(state[1])


class StreamWriter(codecs.StreamWriter):
    def __init__(self, name: str, stream: Any, errors: str) -> None:
        super().__init__(stream, errors)
        self._coder = _Coder(name)

    def encode(self, input: Any, errors: str = "strict") -> Any:
        return self._coder.encode(input, errors)

    def reset(self) -> None:
        self._coder.current = self._coder.name


class StreamReader(codecs.StreamReader):
    def __init__(self, name: str, stream: Any, errors: str) -> None:
        if is_transform(name) and name != "rot_13":
            self.charbuffertype = bytes  # type: ignore[misc]
        super().__init__(stream, errors)
        self._coder = _Coder(name)

    def decode(self, input: Any, errors: str = "strict") -> Any:
        return self._coder.decode(input, errors, False)

    def reset(self) -> None:
        super().reset()
        self._coder.current = self._coder.name


def _shown_name(name: str) -> str:
    if name in PAGES:
        return str(PAGES[name][0])
    return "iso8859-1" if name == "latin_1" else name.removesuffix("_codec").replace("_", "-")


def make_info(name: str) -> Any:
    if name == "utf_8":
        from encodings import utf_8

        return utf_8.getregentry()
    is_text = not is_transform(name)
    if is_text and number_of_codec(name) == OTHER_CODEC and name not in PAGES and f" {name} " not in _OTHER_NAMES:
        refuse(name, name, "lookup")

    def encode(input: Any, errors: Any = "strict") -> Any:
        return _Coder(name).encode(input, errors)

    def decode(input: Any, errors: Any = "strict") -> Any:
        return decode_named(input, name, errors, True) if is_text else _Coder(name).decode(input, errors, True)

    return codecs.CodecInfo(
        encode,
        decode,
        lambda stream, errors="strict": StreamReader(name, stream, errors),  # type: ignore[misc]
        lambda stream, errors="strict": StreamWriter(name, stream, errors),  # type: ignore[misc]
        lambda errors="strict": IncrementalEncoder(name, errors),  # type: ignore[misc]
        lambda errors="strict": IncrementalDecoder(name, errors),  # type: ignore[misc]
        _shown_name(name),
        _is_text_encoding=is_text,
    )
