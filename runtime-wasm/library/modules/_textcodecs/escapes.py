"""The backslash escapes of Python's literals."""

from pydmrtl.codecs import character_named
from pydmrtl.errors import value_error
from pydmrtl.primitives.numbers import int_parse
from pydmrtl.primitives.text import bytes_as_latin1, latin1_as_bytes

from .handlers import escape_of, recover_decoding

_LETTERS = "\\tnr'\"abfv"
_MEANINGS = "\\\t\n\r'\"\a\b\f\v"
_HEXADECIMAL = "0123456789abcdefABCDEF"
_OCTAL = "01234567"


def _escaped(character: str, specials: int) -> str:
    known = _MEANINGS.find(character, 0, specials)
    if known >= 0:
        return "\\" + _LETTERS[known]
    return character if " " <= character <= "~" else escape_of(ord(character))


def encode_escapes(text: str, is_raw: bool) -> bytes:
    if is_raw:
        return text.encode("latin-1", "backslashreplace")
    return latin1_as_bytes("".join([_escaped(character, 4) for character in text]))


def escape_bytes(data: bytes) -> bytes:
    return latin1_as_bytes("".join([_escaped(character, 5) for character in bytes_as_latin1(data)]))


def _digits_end(text: str, start: int, count: int, digits: str) -> int:
    stop = start
    while stop < start + count and stop < len(text) and text[stop] in digits:
        stop += 1
    return stop


def _plain_escape(parts: list[str], text: str, start: int, mask: int) -> int:
    """Reads an escape that cannot be wrong. `start` is after the backslash."""
    stop = _digits_end(text, start, 3, _OCTAL)
    if stop > start:
        parts.append(chr(int_parse(text[start:stop], 8) & mask))
        return stop
    known = _LETTERS.find(text[start])
    if text[start] != "\n":
        parts.append("\\" + text[start] if known < 0 else _MEANINGS[known])
    return start + 1


def decode_escapes(data: bytes, errors: str, is_raw: bool, final: bool) -> tuple[str, int]:
    """Also gives the number of bytes read, which leaves out an unfinished escape unless `final`."""
    text = bytes_as_latin1(data)
    parts: list[str] = []
    done = 0
    while (start := text.find("\\", done)) >= 0:
        parts.append(text[done:start])
        letter = text[start + 1 : start + 2]
        done = start + 1 + len(letter)
        count = 8 if letter == "U" else 4 if letter == "u" else 2 if letter == "x" and not is_raw else 0
        is_unfinished = True
        if count:
            done = _digits_end(text, done, count, _HEXADECIMAL)
            reason = f"truncated \\{letter}{'X' * count} escape"
            if done == start + 2 + count:
                point = int_parse(text[start + 2 : done], 16)
                if point < 0x110000:
                    parts.append(chr(point))
                    continue
                reason = "\\Uxxxxxxxx out of range" if is_raw else "illegal Unicode character"
                is_unfinished = False
        elif is_raw and (letter or final):
            parts.append("\\" + letter)
            continue
        elif not letter:
            reason = "\\ at end of string"
        elif letter == "N":
            reason = "malformed \\N character escape"
            if text[done : done + 1] == "{":
                close = text.find("}", done)
                done = len(text) if close < 0 else close
                if close > start + 3:
                    done += 1
                    if character := character_named(text[start + 3 : close]):
                        parts.append(character)
                        continue
                    reason, is_unfinished = "unknown Unicode character name", False
        else:
            done = _plain_escape(parts, text, start + 1, 0o777)
            continue
        if is_unfinished and done == len(text) and not final:
            return "".join(parts), start
        name = "rawunicodeescape" if is_raw else "unicodeescape"
        done = recover_decoding(parts, UnicodeDecodeError(name, data, start, done, reason), errors)
    return "".join(parts) + text[done:], len(data)


def unescape_bytes(data: bytes, errors: str) -> bytes:
    text = bytes_as_latin1(data)
    parts: list[str] = []
    done = 0
    while (start := text.find("\\", done)) >= 0:
        parts.append(text[done:start])
        if start + 1 == len(text):
            value_error("Trailing \\ in string")
        if text[start + 1] != "x":
            done = _plain_escape(parts, text, start + 1, 0xFF)
        elif (done := _digits_end(text, start + 2, 2, _HEXADECIMAL)) == start + 4:
            parts.append(chr(int_parse(text[start + 2 : done], 16)))
        elif errors == "strict":
            value_error(f"invalid \\x escape at position {start}")
        elif errors == "replace":
            parts.append("?")
        elif errors != "ignore":
            value_error("decoding error; unknown error handling code: " + errors)
    return latin1_as_bytes("".join(parts) + text[done:])
