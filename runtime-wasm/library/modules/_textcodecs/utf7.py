"""UTF-7 (RFC 2152): ASCII, with runs of UTF-16 in base 64 after a `+`."""

from pydmrtl.primitives.text import bytes_as_latin1, latin1_as_bytes

from .handlers import recover_decoding

_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def _is_direct(character: str) -> bool:
    return character in "\t\n\r" or (" " <= character < "~" and character not in "+\\")


def encode_utf7(text: str) -> bytes:
    parts: list[str] = []
    index = 0
    while index < len(text):
        start = index
        index += 1
        if _is_direct(text[start]) or text[start] == "+":
            parts.append("+-" if text[start] == "+" else text[start])
            continue
        while index < len(text) and not _is_direct(text[index]):
            index += 1
        parts.append("+")
        bits = count = 0
        for byte in text[start:index].encode("utf-16-be", "surrogatepass"):
            bits, count = (bits & 63) << 8 | byte, count + 8
            while count >= 6:
                count -= 6
                parts.append(_DIGITS[bits >> count & 63])
        if count:
            parts.append(_DIGITS[bits << 6 - count & 63])
        if index == len(text) or text[index] in _DIGITS or text[index] == "-":
            parts.append("-")
    return latin1_as_bytes("".join(parts))


def _read_run(parts: list[str], text: str, index: int) -> tuple[int, str]:
    """Gives the index after the digits, and what is wrong with them."""
    bits = count = high = 0
    while index < len(text) and (digit := _DIGITS.find(text[index])) >= 0:
        bits, count, index = bits << 6 | digit, count + 6, index + 1
        if count >= 16:
            count -= 16
            unit, bits = bits >> count, bits & (1 << count) - 1
            if high and 0xDC00 <= unit < 0xE000:
                unit = 0x10000 + ((high & 0x3FF) << 10 | unit & 0x3FF)
            elif high:
                parts.append(chr(high))
            high = unit if 0xD800 <= unit < 0xDC00 else 0
            if not high:
                parts.append(chr(unit))
    if index == len(text):
        return index, "unterminated shift sequence" if high or count >= 6 or bits else ""
    if count >= 6 or bits:
        return (
            index + 1,
            "partial character in shift sequence" if count >= 6 else "non-zero padding bits in shift sequence",
        )
    if high and text[index] < "\x80":
        parts.append(chr(high))
    return index + (text[index] == "-"), ""


def decode_utf7(data: bytes, errors: str, final: bool) -> tuple[str, int]:
    """Also gives the number of bytes read, which leaves out an open run unless `final`."""
    text = bytes_as_latin1(data)
    parts: list[str] = []
    index = 0
    while index < len(text):
        start = index
        index += 1
        reason = ""
        if text[start] >= "\x80":
            reason = "unexpected special character"
        elif text[start] != "+":
            parts.append(text[start])
        elif text[index : index + 1] == "-":
            parts.append("+")
            index += 1
        elif index < len(text) and text[index] not in _DIGITS:
            index, reason = index + 1, "ill-formed sequence"
        elif not final and len(text.rstrip(_DIGITS)) <= start:
            return "".join(parts), start
        else:
            index, reason = _read_run(parts, text, index)
        if reason:
            index = recover_decoding(parts, UnicodeDecodeError("utf7", data, start, index, reason), errors)
    return "".join(parts), len(data)
