"""Numbers to and from text."""

from typing import Any, NoReturn

from pydmrtl.errors import value_error
from pydmrtl.intrinsics import text_at
from pydmrtl.number_text import int_long_decimal, int_long_parse
from pydmrtl.primitives.numbers import int_parse, int_scan

from ._rounding import FINITE, INFINITE, QUIET, SIGNALING, adjusted, at_exponent, digit_count, make


def digits_of(coefficient: int) -> str:
    """Unlike `str`, this has no limit on length."""
    return int_long_decimal(coefficient)


def value_of(digits: str) -> int:
    """-1 unless there are only digits, and at least one."""
    value = 0
    for digit in digits:
        if not "0" <= digit <= "9":
            return _value_of_any_script(digits)
        if len(digits) <= 18:
            value = value * 10 + ord(digit) - 48
    return int_long_parse(digits) if len(digits) > 18 else value if digits else -1


def _value_of_any_script(digits: str) -> int:
    for digit in digits:
        if (digit < "\x80" and not "0" <= digit <= "9") or int_scan(digit, 10) < 0:
            return -1
    return int_parse(digits, 10)


def _parse_special(sign: int, text: str) -> Any:
    word = "".join([chr(ord(letter) + 32) if "A" <= letter <= "Z" else letter for letter in text])
    if word == "inf" or word == "infinity":
        return make(sign, 0, 0, INFINITE)
    start = 3 if word.startswith("nan") else 4 if word.startswith("snan") else 0
    payload = value_of("0" + text[start:]) if start else -1
    return None if payload < 0 else make(sign, payload, 0, QUIET if start == 3 else SIGNALING)


def parse_plain(text: str) -> Any:
    """Reads the commonest kind of text, a few ASCII digits with perhaps a point and a minus sign; else `None`."""
    size = len(text)
    if not 0 < size <= 18:
        return None
    sign = 1 if text_at(text, 0) == 45 else 0
    coefficient, point = 0, -1
    for index in range(sign, size):
        digit = text_at(text, index) - 48
        if 0 <= digit <= 9:
            coefficient = coefficient * 10 + digit
        elif digit == -2 and point < 0:
            point = index
        else:
            return None
    if size - sign == (0 if point < 0 else 1):
        return None
    return make(sign, coefficient, 0 if point < 0 else point + 1 - size)


def parse(text: str) -> Any:
    """`None` if the text is not a number."""
    sign = 1 if text.startswith("-") else 0
    if sign or text.startswith("+"):
        text = text[1:]
    if "A" <= text[:1] <= "z":
        return _parse_special(sign, text)
    exponent = 0
    mark = max(text.find("e"), text.find("E"))
    if mark >= 0:
        is_negative = text[mark + 1 : mark + 2] == "-"
        exponent = value_of(text[mark + 2 :] if is_negative or text[mark + 1 : mark + 2] == "+" else text[mark + 1 :])
        if exponent < 0:
            return None
        text, exponent = text[:mark], -exponent if is_negative else exponent
    whole, _, fraction = text.partition(".")
    coefficient = value_of(whole + fraction)
    return None if coefficient < 0 else make(sign, coefficient, exponent - len(fraction))


def _special_text(number: Any) -> str:
    if number._kind == INFINITE:
        return "Infinity"
    return ("NaN" if number._kind == QUIET else "sNaN") + (
        digits_of(number._coefficient) if number._coefficient else ""
    )


def _split(digits: str, point: int) -> tuple[str, str]:
    if point <= 0:
        return "0", "0" * -point + digits
    return digits[:point] + "0" * (point - len(digits)), digits[point:]


def _exponent_text(exponent: int, capitals: int) -> str:
    return f"{'E' if capitals else 'e'}{'' if exponent < 0 else '+'}{exponent}"


def to_text(number: Any, capitals: int, is_engineering: bool) -> str:
    sign = "-" if number._sign else ""
    if number._kind:
        return sign + _special_text(number)
    digits = digits_of(number._coefficient)
    point = size = number._exponent + len(digits)
    if number._exponent == 0:
        return sign + digits
    if number._exponent < 0 < point:
        return f"{sign}{digits[:point]}.{digits[point:]}"
    if number._exponent > 0 or size <= -6:
        point = 1 if not is_engineering else (size - 1) % 3 + 1 if number._coefficient else (size + 1) % 3 - 1
    whole, fraction = _split(digits, point)
    text = f"{sign}{whole}.{fraction}" if fraction else sign + whole
    return text if point == size else text + _exponent_text(size - point, capitals)


def _bad_format() -> NoReturn:
    value_error("invalid format string")


class _Spec:
    def __init__(self, text: str) -> None:
        self.text, self.place = text, 0
        has_fill = len(text) > 1 and text[1] in "<>=^"
        self.fill = self.take(text[:1]) if has_fill else " "
        self.align = self.take("<>=^")
        self.sign = self.take("+- ")
        self.drops_zero_sign = self.take("z") != ""
        self.keeps_point = self.take("#") != ""
        self.pads_zeros = self.take("0") != ""
        if self.pads_zeros and (self.align or not "1" <= text[self.place : self.place + 1] <= "9"):
            _bad_format()
        self.width = self.number()
        self.separator = self.take(",_")
        self.precision, self.fraction_separator = -1, ""
        if self.take("."):
            self.precision, self.fraction_separator = self.number(), self.take(",_")
            if self.precision < 0 and not self.fraction_separator:
                _bad_format()
        self.style = self.take("eEfFgG%nN")
        if self.place < len(text) or (self.separator and self.style in ("n", "N")):
            _bad_format()

    def take(self, choices: str) -> str:
        if self.place == len(self.text) or self.text[self.place] not in choices:
            return ""
        self.place += 1
        return self.text[self.place - 1]

    def number(self) -> int:
        start = self.place
        while self.take("0123456789"):
            pass
        return value_of(self.text[start : self.place])

    def padded(self, is_negative: int, body: str) -> str:
        sign = "-" if is_negative else self.sign.replace("-", "")
        room = max(self.width - len(sign) - len(body), 0)
        if self.align == "=":
            return sign + self.fill * room + body
        before = 0 if self.align == "<" else room // 2 if self.align == "^" else room
        return self.fill * before + sign + body + self.fill * (room - before)


def _grouped(digits: str, separator: str, width: int) -> str:
    if not separator:
        return digits.rjust(width, "0")
    digits = digits.rjust(width - (width - 1) // 4, "0")
    first = (len(digits) - 1) % 3 + 1
    return separator.join([digits[:first]] + [digits[start : start + 3] for start in range(first, len(digits), 3)])


def formatted(number: Any, text: str, context: Any) -> str:
    spec = _Spec(text)
    letter = spec.style or ("G" if context._capitals else "g")
    style = "e" if letter in "eE" else "f" if letter in "fF%" else "g"
    suffix = "%" if letter == "%" else ""
    if number._kind != FINITE:
        return spec.padded(number._sign, _special_text(number) + suffix)
    if suffix:
        number = make(number._sign, number._coefficient, number._exponent + 2)
    coefficient, exponent, precision = number._coefficient, number._exponent, spec.precision
    wanted = precision + 1 if style == "e" else max(precision, 1)
    if precision >= 0 and style == "f":
        coefficient, exponent = at_exponent(number, -precision, context._mode)[0], -precision
    elif precision >= 0 and coefficient and (style == "e" or digit_count(coefficient) > wanted):
        exponent = adjusted(number) + 1 - wanted
        coefficient = at_exponent(number, exponent, context._mode)[0]
        if digit_count(coefficient) > wanted:
            coefficient, exponent = coefficient // 10, exponent + 1
    if coefficient == 0 and style == "f":
        exponent = min(exponent, 0)
    digits = digits_of(coefficient)
    point = size = exponent + len(digits)
    if style == "e":
        point = 1 - precision if coefficient == 0 and precision >= 0 else 1
    elif style == "g" and (exponent > 0 or size <= -6):
        point = 1
    whole, fraction = _split(digits, point)
    if spec.fraction_separator:
        fraction = spec.fraction_separator.join([fraction[start : start + 3] for start in range(0, len(fraction), 3)])
    rest = "." + fraction if fraction or spec.keeps_point else ""
    if point != size or style == "e":
        rest += _exponent_text(size - point, letter in "EGN")
    is_negative = number._sign and not (spec.drops_zero_sign and coefficient == 0)
    signs = 1 if is_negative or spec.sign in ("+", " ") else 0
    least = spec.width - len(rest) - len(suffix) - signs if spec.pads_zeros else 0
    return spec.padded(is_negative, _grouped(whole, spec.separator, max(least, 0)) + rest + suffix)
