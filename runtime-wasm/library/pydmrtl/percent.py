"""The `%` operator of `str`, and of `bytes` (`binary`), whose text travels as Latin-1."""

from typing import Any, NoReturn

from .buffers import BUFFER_FULL_READONLY, buffer_contents, is_byte_string, is_bytearray, is_bytes_like
from .bytes_ import bytes_argument, bytes_text, call_bytes
from .errors import overflow_error, type_error, type_name, value_error
from .floats import to_float
from .intrinsics import has_type, in_bounds, is_instance, list_append, text_at, text_len, tuple_get, tuple_len
from .ints import as_int, int_decimal, to_index
from .markers import Small, keyed, outline, split
from .operators import has_special
from .primitives.numbers import int_to_text
from .primitives.text import (
    latin1_as_bytes,
    percent_int,
    percent_real,
    percent_scan,
    percent_text,
    str_concat,
    str_find,
    str_from_char,
    str_join,
    str_join_tuple,
    str_slice,
)
from .strings import as_str, to_ascii, to_repr, to_str
from .templates import LONGEST_UNROLLED_TEMPLATE, NOT_PLAIN
from .text_search import c_int_argument, has_point, size_argument
from .tuples import as_tuple


@keyed("binary")
def percent_format(template: str, values: Any, binary: bool) -> str:
    if is_instance(values, tuple):
        return percent_render(template, as_tuple(values), None, binary)
    if not has_special(values, "__getitem__") or is_instance(values, str) or (binary and is_byte_string(values)):
        return percent_render(template, (values,), None, binary)
    return percent_render(template, (values,), values, binary)


@keyed("template")
def percent_constant(template: str, values: Any) -> str:
    """Inference unrolls this into what an f-string would be, and usually no parser is linked."""
    count = percent_plain_count(template, 0)
    if is_instance(values, tuple):
        items = as_tuple(values)
        if count == tuple_len(items):
            return percent_plain(template, items, 0, 0)
    elif count == 1:
        return percent_plain(template, (values,), 0, 0)
    return percent_format(template, values, False)


@keyed("template", "start")
def percent_plain_count(template: str, start: Small) -> Small:
    """The number of directives, or `NOT_PLAIN` or more if one has a key, a `*` or a rare conversion."""
    length = text_len(template)
    percent = str_find(template, "%", start, length)
    if percent < 0:
        return 0
    end = percent_scan(template, percent + 1)
    if start > LONGEST_UNROLLED_TEMPLATE or end < 0 or str_find(template, "*", percent, end) >= 0:
        return NOT_PLAIN
    if end == percent + 1 and text_at(template, end) == 37:  # %
        return percent_plain_count(template, end + 1)
    if str_find("srdixXfeg", str_slice(template, end, end + 1), 0, 9) < 0:
        return NOT_PLAIN
    return percent_plain_count(template, end + 1) + 1


@keyed("template", "start", "index")
def percent_plain(template: str, items: tuple[Any, ...], start: Small, index: Small) -> str:
    length = text_len(template)
    percent = str_find(template, "%", start, length)
    if percent < 0:
        return str_slice(template, start, length)
    flags = percent + 1
    end = percent_scan(template, flags)
    style = text_at(template, end)
    if style == 37:  # %
        return str_concat(str_slice(template, start, flags), percent_plain(template, items, end + 1, index))
    value = tuple_get(items, index)
    if style == 115 or style == 114:  # s, r
        text = to_str(value) if style == 115 else to_repr(value)
        text = text if end == flags else percent_text(text, template, flags)
    elif 101 <= style <= 103:  # e, f, g
        text = percent_real(to_float(value), template, flags)
    else:
        text = int_decimal(value) if style == 100 and has_type(value, int) else percent_digits(value, style)  # d
        text = text if style == 100 and end == flags else percent_int(text, template, flags)
    rest = percent_plain(template, items, end + 1, index + 1)
    return str_join_tuple((str_slice(template, start, percent), text, rest))


@keyed("binary")
def percent_render(template: str, items: tuple[Any, ...], mapping: Any, binary: bool) -> str:
    parts: list[str] = []
    length = text_len(template)
    used = 0
    start = 0
    while True:
        percent = str_find(template, "%", start, length)
        if percent < 0:
            break
        list_append(parts, str_slice(template, start, percent))
        flags = percent + 1
        following = text_at(template, flags) if flags < length else 0
        if following == 37:  # %
            list_append(parts, "%")
            start = flags + 1
            continue
        if following == 40:  # (
            if mapping is None:
                type_error("format requires a mapping")
            close = percent_key_close(template, flags)
            key = str_slice(template, flags + 1, close)
            items = (mapping[latin1_as_bytes(key) if binary else key],)
            used = 0
            flags = close + 1
        # A plain `%s` needs no primitive, so top levels that use it run at build time.
        is_plain = flags < text_len(template) and has_point("srd", text_at(template, flags))
        end = flags if is_plain else percent_scan(template, flags)
        if end < 0:
            percent_malformed(end, binary)
        directive = template
        if str_find(template, "*", flags, end) >= 0:
            directive, used = percent_fill_stars(str_slice(template, flags, end + 1), items, used)
            flags = 0
        value = percent_argument(items, used)
        used += 1
        list_append(parts, percent_convert(value, text_at(template, end), directive, flags, end, binary))
        start = end + 1
    if used < tuple_len(items) and mapping is None:
        type_error(f"not all arguments converted during {'bytes' if binary else 'string'} formatting")
    list_append(parts, str_slice(template, start, length))
    return str_join("", parts)


@outline
def percent_malformed(code: Small, binary: bool) -> NoReturn:
    if code == -1:
        value_error("incomplete format")
    if code == -2:
        value_error("width too big")
    value_error("prec too big" if binary else "precision too big")


def percent_argument(items: tuple[Any, ...], index: Small) -> Any:
    if index >= tuple_len(items):
        type_error("not enough arguments for format string")
    return tuple_get(items, index)


def percent_key_close(template: str, index: Small) -> Small:
    depth = 0
    while index < text_len(template):
        point = text_at(template, index)
        if point == 40:  # (
            depth += 1
        elif point == 41:  # )
            depth -= 1
            if depth == 0:
                return index
        index += 1
    value_error("incomplete format key")


@outline
def percent_fill_stars(directive: str, items: tuple[Any, ...], used: Small) -> tuple[str, Small]:
    """Writes arguments in place of each `*`. The sign of a negative width becomes the `-` flag."""
    while True:
        length = text_len(directive)
        star = str_find(directive, "*", 0, length - 1)
        if star < 0:
            return directive, used
        value = percent_argument(items, used)
        used += 1
        if not is_instance(value, int):
            type_error("* wants int")
        if star > 0 and text_at(directive, star - 1) == 46:  # .
            number = c_int_argument(as_int(value))
            number = 0 if number < 0 else number
        else:
            number = size_argument(as_int(value))
        digits = "" if number == 0 else int_to_text(number, 10)
        directive = str_slice(directive, 0, star) + digits + str_slice(directive, star + 1, length)


@split("value")
@keyed("binary")
def percent_convert(value: Any, style: Small, directive: str, flags: Small, index: Small, binary: bool) -> str:
    if has_point("diuxXo", style):
        digits = percent_digits(value, style)
        return digits if text_at(directive, flags) == 100 else percent_int(digits, directive, flags)  # d
    if has_point("feEgGF", style):
        if binary and not has_special(value, "__float__") and not has_special(value, "__index__"):
            type_error("float argument required, not " + type_name(value))
        return percent_real(to_float(value), directive, flags)
    if binary and has_point("sb", style):
        text = percent_bytes(value)
    elif style == 115:  # s
        text = to_str(value)
    elif style == 97 or (binary and style == 114):  # a, r
        text = to_ascii(value)
    elif style == 114:
        text = to_repr(value)
    elif style == 99:  # c
        text = percent_byte(value) if binary else percent_character(value)
    else:
        percent_unsupported(style, index, binary)
    return text if text_at(directive, flags) == style else percent_text(text, directive, flags)


@outline
def percent_unsupported(style: Small, index: Small, binary: bool) -> NoReturn:
    shown = str_from_char(style) if binary or 31 <= style <= 126 else "?"
    value_error(f"unsupported format character '{shown}' (0x{int_to_text(style, 16)}) at index {index}")


def percent_digits(value: Any, style: Small) -> str:
    decimal = has_point("diu", style)
    if is_instance(value, int):
        number = as_int(value)
    elif decimal and has_special(value, "__int__"):
        number = int(value)
    elif has_special(value, "__index__"):
        number = to_index(value)
    else:
        wanted = "a real number" if decimal else "an integer"
        type_error(f"%{str_from_char(style)} format: {wanted} is required, not {type_name(value)}")
    return int_decimal(number) if decimal else int_to_text(number, 8 if style == 111 else 16)


def percent_character(value: Any) -> str:
    if is_instance(value, str):
        text = as_str(value)
        if text_len(text) != 1:
            type_error(f"%c requires an int or a unicode character, not a string of length {text_len(text)}")
        return text
    if not has_special(value, "__index__"):
        type_error("%c requires an int or a unicode character, not " + type_name(value))
    point = to_index(value)
    if not in_bounds(point, 0x110000):
        overflow_error("%c arg not in range(0x110000)")
    return str_from_char(point)


def percent_byte(value: Any) -> str:
    complaint = "%c requires an integer in range(256) or a single byte, not "
    if is_byte_string(value):
        text = bytes_argument(value)
        if text_len(text) != 1:
            kind = "bytearray" if is_bytearray(value) else "bytes"
            type_error(f"{complaint}a {kind} object of length {text_len(text)}")
        return text
    if not has_special(value, "__index__"):
        type_error(complaint + type_name(value))
    point = to_index(value)
    if not in_bounds(point, 256):
        overflow_error("%c arg not in range(256)")
    return str_from_char(point)


def percent_bytes(value: Any) -> str:
    if is_byte_string(value):
        return bytes_argument(value)
    if has_special(value, "__bytes__"):
        return bytes_text(call_bytes(value))
    if not is_bytes_like(value):
        type_error(f"%b requires a bytes-like object, or an object that implements __bytes__, not '{type_name(value)}'")
    return bytes_text(buffer_contents(value, BUFFER_FULL_READONLY))
