"""The text of a document as it arrives, and the tokens that all of its parts share."""

import re
from typing import Any, NoReturn

from . import errors

_FIRST = (
    ":A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f\u2c00-\u2fef"
    "\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd"
)
NAME = re.compile(f"[{_FIRST}][-.0-9\xb7\u0300-\u036f\u203f\u2040{_FIRST}]*")
SPACE = re.compile("[ \t\r\n]*")
ILLEGAL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile("x[0-9a-fA-F]*|[0-9]*")
_DECLARED = re.compile(rb"""<\?xml\s[^>]*?encoding\s*=\s*["']([A-Za-z][-\w.]*)["']""")


class Fault(Exception):
    """A mistake in the document, at an index of the source's text."""

    def __init__(self, text: str, at: int) -> None:
        self.text = text
        self.at = at


class Unfinished(Exception):
    """The text ends inside a token."""


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Source:
    """A place in the document, or in the value of an entity."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def reject(self) -> NoReturn:
        if self.at >= len(self.text):
            raise Unfinished
        raise Fault(errors.XML_ERROR_INVALID_TOKEN, self.at)

    def takes(self, word: str) -> bool:
        if self.text.startswith(word, self.at):
            self.at += len(word)
            return True
        if len(self.text) - self.at < len(word) and word.startswith(self.text[self.at :]):
            raise Unfinished
        return False

    def expect(self, word: str) -> None:
        for letter in word:
            if not self.takes(letter):
                self.reject()

    def matched(self, pattern: Any) -> str:
        found = pattern.match(self.text, self.at)
        word: str = "" if found is None else found.group()
        self.at += len(word)
        return word

    def name(self) -> str:
        name = self.matched(NAME)
        if not name or self.at == len(self.text):
            self.reject()
        return name

    def until(self, closing: str) -> str:
        start, end = self.at, self.text.find(closing, self.at)
        illegal = ILLEGAL.search(self.text, start, len(self.text) if end < 0 else end)
        if illegal is not None:
            raise Fault(errors.XML_ERROR_INVALID_TOKEN, illegal.start())
        if end < 0:
            raise Unfinished
        self.at = end + len(closing)
        return self.text[start:end]

    def quoted(self) -> str:
        if self.takes('"'):
            return self.until('"')
        self.expect("'")
        return self.until("'")

    def character(self) -> str:
        """What follows `&#`."""
        start, digits = self.at - 2, self.matched(_NUMBER)
        if digits in ("", "x"):
            self.reject()
        self.expect(";")
        significant = digits.lstrip("x0") or "0"
        point = int(significant, 16 if digits[0] == "x" else 10) if len(significant) < 8 else 0
        if point > 0x10FFFF or ILLEGAL.match(chr(point)):
            raise Fault(errors.XML_ERROR_BAD_CHAR_REF, start)
        return chr(point)


class Document(Source):
    """Decodes what it is fed, drops what has been read, and counts lines."""

    def __init__(self, encoding: str | None) -> None:
        super().__init__("")
        self.encoding = encoding
        self.undecoded = b""
        self.size = 0
        self.counted = 0
        self.line = 1
        self.column = 0
        self.bytes_before = 0

    def count_to(self, end: int) -> None:
        passed = self.text[self.counted : end]
        self.counted += len(passed)
        self.bytes_before += len(passed.encode(self.encoding or "utf-8", "replace"))
        passed = with_newlines(passed)
        last = passed.rfind("\n")
        self.line += passed.count("\n")
        self.column = self.column + len(passed) if last < 0 else len(passed) - last - 1

    def feed(self, data: Any, is_last: bool) -> None:
        self.count_to(self.at)
        if isinstance(data, str):
            self.encoding = "utf-8"
            data = data.encode()
        added = self.decoded(self.undecoded + memoryview(data).tobytes(), is_last)
        self.text = self.text[self.at :] + added
        self.at = self.counted = int(self.size == 0 and added.startswith("\ufeff"))
        self.size += len(added)

    def decoded(self, data: bytes, is_last: bool) -> str:
        self.undecoded = data
        if self.size == 0 and (self.encoding is None or self.encoding.lower() == "utf-16"):
            if not is_last and (len(data) < 5 or (data.startswith(b"<?xml") and b">" not in data)):
                return ""
            self.encoding = _encoding_of(data)
        self.undecoded = b""
        encoding = self.encoding or "utf-8"
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            sound = data[: error.start].decode(encoding)
            if error.end == len(data) and not is_last:
                self.undecoded = data[error.start :]
                return sound
            # The mistake is reported when the parser comes to this, after the events before it.
            return sound + "\0"


def _encoding_of(start: bytes) -> str:
    if start.startswith((b"\xff\xfe", b"<\0")):
        return "utf-16-le"
    if start.startswith((b"\xfe\xff", b"\0<")):
        return "utf-16-be"
    declared = _DECLARED.match(start)
    return "utf-8" if declared is None else declared[1].decode()
