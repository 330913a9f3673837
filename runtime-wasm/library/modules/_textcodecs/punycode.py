"""Punycode (RFC 3492)."""

from pydmrtl.primitives.text import bytes_as_latin1, latin1_as_bytes

_DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789"
_FIRST_POINT = 0x80
_FIRST_BIAS = 72


def _threshold(place: int, bias: int) -> int:
    return min(max(36 * place - bias, 1), 26)


def _next_bias(delta: int, is_first: bool, length: int) -> int:
    delta //= 700 if is_first else 2
    delta += delta // length
    bias = 0
    while delta > 455:
        delta //= 35
        bias += 36
    return bias + 36 * delta // (delta + 38)


def encode_punycode(text: str) -> bytes:
    basic = "".join([character for character in text if character < "\x80"])
    out = basic + "-" if basic else ""
    point, bias, delta, length = _FIRST_POINT, _FIRST_BIAS, 0, len(basic)
    while length < len(text):
        following = min([ord(character) for character in text if ord(character) >= point])
        delta += (following - point) * (length + 1)
        for character in text:
            if ord(character) < following:
                delta += 1
            elif ord(character) == following:
                rest, place = delta, 1
                while rest >= (least := _threshold(place, bias)):
                    rest, digit = divmod(rest - least, 36 - least)
                    out += _DIGITS[least + digit]
                    place += 1
                out += _DIGITS[rest]
                bias = _next_bias(delta, length == len(basic), length + 1)
                delta, length = 0, length + 1
        point, delta = following + 1, delta + 1
    return latin1_as_bytes(out)


def decode_punycode(data: bytes, errors: str) -> str:
    if errors != "strict" and errors != "replace" and errors != "ignore":
        raise UnicodeError("Unsupported error handling: " + errors)
    index = first = data.rfind(b"-") + 1
    try:
        out = list(data[: max(index - 1, 0)].decode("ascii", errors))
    except UnicodeDecodeError as error:
        raise UnicodeDecodeError("ascii", data, error.start, error.end, error.reason) from None
    digits = bytes_as_latin1(data.lower())
    point, bias, position = _FIRST_POINT, _FIRST_BIAS, 0
    while index < len(data):
        start, delta, weight, place = index, 0, 1, 1
        while True:
            digit = _DIGITS.find(digits[index]) if index < len(data) else -1
            if digit < 0:
                if errors != "strict":
                    return "".join(out)
                reason = "incomplete punycode string"
                if index < len(data):
                    reason = f"Invalid extended code point '{data.upper()[index]}'"
                raise UnicodeDecodeError("punycode", data, index, index + 1, reason)
            index, delta = index + 1, delta + digit * weight
            if digit < _threshold(place, bias):
                break
            weight *= 36 - _threshold(place, bias)
            place += 1
        step, position = divmod(position + delta, len(out) + 1)
        point += step
        if point > 0x10FFFF:
            if errors == "strict":
                raise UnicodeDecodeError("punycode", data, index - 1, index, f"Invalid character U+{point:x}")
            point = ord("?")
        out.insert(position, chr(point))
        position += 1
        bias = _next_bias(delta, start == first, len(out))
    return "".join(out)
