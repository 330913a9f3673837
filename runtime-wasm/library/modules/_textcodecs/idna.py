"""International domain names (RFC 3490)."""

import unicodedata

from .punycode import decode_punycode, encode_punycode

_PREFIX = b"xn--"
_LONGEST_LABEL = 63
# RFC 3454's table B.1, but for the variation selectors.
_DROPPED = "\xad\u034f\u1806\u180b\u180c\u180d\u200b\u200c\u200d\u2060\ufeff"


def _is_prohibited(character: str) -> bool:
    """RFC 3491 lets unassigned characters pass."""
    point = ord(character)
    if 0xFDD0 <= point <= 0xFDEF or point & 0xFFFE == 0xFFFE or 0x2FF0 <= point <= 0x2FFB or 0xFFF9 <= point <= 0xFFFD:
        return True
    return point > 0x7F and unicodedata.category(character) in "Zs Zl Zp Cc Cf Co Cs"


def nameprep(label: str) -> str:
    label = "".join([kept for kept in label if kept not in _DROPPED and not "\ufe00" <= kept <= "\ufe0f"])
    label = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", label.casefold()).casefold())
    for index, character in enumerate(label):
        if _is_prohibited(character):
            raise UnicodeEncodeError("idna", label, index, index + 1, f"Invalid character {character!r}")
    directions = [unicodedata.bidirectional(character).replace("AL", "R") for character in label]
    if "R" in directions:
        if "L" in directions:
            index = directions.index("L")
            raise UnicodeEncodeError("idna", label, index, index + 1, "Violation of BIDI requirement 2")
        for index in (0, len(label) - 1):
            if directions[index] != "R":
                raise UnicodeEncodeError("idna", label, index, index + 1, "Violation of BIDI requirement 3")
    return label


def encode_label(label: str) -> bytes:
    if not label.isascii():
        label = nameprep(label)
    if not label:
        raise UnicodeEncodeError("idna", label, 0, 1, "label empty")
    if not label.isascii() and label.startswith("xn--"):
        raise UnicodeEncodeError("idna", label, 0, len(_PREFIX), "Label starts with ACE prefix")
    data = label.encode() if label.isascii() else _PREFIX + encode_punycode(label)
    if len(data) > _LONGEST_LABEL:
        raise UnicodeEncodeError("idna", label, 0, len(label), "label too long")
    return data


def decode_label(label: bytes) -> str:
    if len(label) > 1024:
        raise UnicodeDecodeError("idna", label, 0, len(label), "label way too long")
    if not label.lower().startswith(_PREFIX):
        return label.decode("ascii")
    try:
        text = decode_punycode(label[len(_PREFIX) :], "strict")
    except UnicodeDecodeError as error:
        raise UnicodeDecodeError("idna", label, error.start + len(_PREFIX), error.end + len(_PREFIX), error.reason)
    again = encode_label(text)
    if again.lower() != label.lower():
        raise UnicodeDecodeError("idna", label, 0, len(label), f"IDNA does not round-trip, '{label!r}' != '{again!r}'")
    return text


def _require_strict(errors: str) -> None:
    if errors != "strict":
        raise UnicodeError("Unsupported error handling: " + errors)


def encode_idna(text: str, errors: str) -> bytes:
    _require_strict(errors)
    parts = []
    start = 0
    for label in text.replace("\u3002", ".").replace("\uff0e", ".").replace("\uff61", ".").split("."):
        try:
            parts.append(b"" if start == len(text) else encode_label(label))
        except UnicodeEncodeError as error:
            raise UnicodeEncodeError("idna", text, start + error.start, start + error.end, error.reason)
        start += len(label) + 1
    return b".".join(parts)


def decode_idna(data: bytes, errors: str) -> str:
    _require_strict(errors)
    parts = []
    start = 0
    for label in data.split(b"."):
        try:
            parts.append(decode_label(label))
        except (UnicodeEncodeError, UnicodeDecodeError) as error:
            raise UnicodeDecodeError("idna", data, start + error.start, start + error.end, error.reason)
        start += len(label) + 1
    return ".".join(parts)
