"""`str.format` and `str.format_map`."""

from typing import Any

from .errors import index_error, value_error
from .formatting import format_value
from .intrinsics import list_append, list_get, list_set, text_at, text_len, tuple_get, tuple_len
from .markers import Small, keyed
from .primitives.numbers import int_to_text
from .primitives.text import str_find, str_from_char, str_join, str_join_tuple, str_slice
from .strings import to_ascii, to_repr, to_str
from .text_search import MAX_SSIZE, has_point

OPEN_BRACE = 123
CLOSE_BRACE = 125
OPEN_BRACKET = 91
COLON = 58
MANUAL_NUMBERING = -1
NOT_PLAIN = 0x1_0000_0000
"""More arguments than any call has."""
LONGEST_UNROLLED_TEMPLATE = 120


@keyed("template", "start")
def has_rich_field(template: str, start: Small) -> bool:
    """False only if no field has an attribute, an index or a conversion. It folds for a constant."""
    length = text_len(template)
    # Bounds the recursion, in case it is not folded.
    if start > 2000:
        return True
    brace = str_find(template, "{", start, length)
    if brace < 0:
        return False
    close = str_find(template, "}", brace, length)
    if close < 0:
        return True
    colon = str_find(template, ":", brace, close)
    stop = close if colon < 0 else colon
    if str_find(template, ".", brace, stop) >= 0 or str_find(template, "[", brace, stop) >= 0:
        return True
    return str_find(template, "!", brace, stop) >= 0 or has_rich_field(template, brace + 1)


@keyed("template", "brace", "index")
def plain_position(template: str, brace: Small, index: Small) -> Small:
    """The argument that a field names by nothing or by one digit, or `NOT_PLAIN`. The field is closed.

    `index` is the next automatic number, or `MANUAL_NUMBERING`.
    """
    point = text_at(template, brace + 1)
    if point == CLOSE_BRACE or point == COLON:
        return NOT_PLAIN if index == MANUAL_NUMBERING else index
    following = text_at(template, brace + 2)
    if index <= 0 and 48 <= point <= 57 and (following == CLOSE_BRACE or following == COLON):
        return point - 48
    return NOT_PLAIN


@keyed("template", "brace", "index")
def numbering_after(template: str, brace: Small, index: Small) -> Small:
    return MANUAL_NUMBERING if 48 <= text_at(template, brace + 1) <= 57 else index + 1


@keyed("template", "start", "index")
def plain_fields_need(template: str, start: Small, index: Small) -> Small:
    """How many arguments a template needs whose only braces are those of plain fields; else `NOT_PLAIN` or more."""
    length = text_len(template)
    brace = str_find(template, "{", start, length)
    close = str_find(template, "}", start, length)
    if brace < 0:
        return 0 if close < 0 else NOT_PLAIN
    if start > LONGEST_UNROLLED_TEMPLATE or close < brace or str_find(template, "{", brace + 1, close) >= 0:
        return NOT_PLAIN
    position = plain_position(template, brace, index)
    rest = plain_fields_need(template, close + 1, numbering_after(template, brace, index))
    return rest if position < rest else position + 1


@keyed("template", "start", "index")
def render_plain(template: str, args: tuple[Any, ...], start: Small, index: Small) -> str:
    """Inference unrolls this into what an f-string would be, and no parser is linked."""
    length = text_len(template)
    brace = str_find(template, "{", start, length)
    if brace < 0:
        return str_slice(template, start, length)
    close = str_find(template, "}", brace, length)
    colon = str_find(template, ":", brace, close)
    spec = "" if colon < 0 else str_slice(template, colon + 1, close)
    text = format_value(tuple_get(args, plain_position(template, brace, index)), spec)
    rest = render_plain(template, args, close + 1, numbering_after(template, brace, index))
    return str_join_tuple((str_slice(template, start, brace), text, rest))


@keyed("rich")
def render_template(template: str, args: Any, named: Any, rich: bool) -> str:
    return render_fields(template, args, named, [0], 2, rich)


@keyed("rich")
def render_fields(template: str, args: Any, named: Any, numbering: list[int], depth: Small, rich: bool) -> str:
    """`numbering` holds the next automatic index, which nested specifications share."""
    if depth == 0:
        value_error("Max string recursion exceeded")
    parts: list[str] = []
    length = text_len(template)
    start = 0
    while True:
        brace = find_any(template, "{}", start, length)
        if brace == length:
            list_append(parts, str_slice(template, start, length))
            return str_join("", parts)
        point = text_at(template, brace)
        if brace + 1 < length and text_at(template, brace + 1) == point:
            list_append(parts, str_slice(template, start, brace + 1))
            start = brace + 2
            continue
        if point == CLOSE_BRACE or brace + 1 == length:
            value_error(f"Single '{str_from_char(point)}' encountered in format string")
        list_append(parts, str_slice(template, start, brace))
        name_stop = field_name_stop(template, brace + 1)
        spec_start = field_spec_start(template, name_stop)
        close = field_close(template, spec_start)
        value = field_value(str_slice(template, brace + 1, name_stop), args, named, numbering, rich)
        if rich and text_at(template, name_stop) == 33:  # !
            value = converted_field(value, text_at(template, name_stop + 1))
        spec = str_slice(template, spec_start, close)
        if has_point(spec, OPEN_BRACE):
            spec = render_fields(spec, args, named, numbering, depth - 1, rich)
        list_append(parts, format_value(value, spec))
        start = close + 1


def find_any(text: str, chars: str, start: Small, stop: Small) -> Small:
    while start < stop and not has_point(chars, text_at(text, start)):
        start += 1
    return start


def field_name_stop(template: str, start: Small) -> Small:
    length = text_len(template)
    while True:
        start = find_any(template, "{}[:!", start, length)
        if start == length:
            value_error("expected '}' before end of string")
        point = text_at(template, start)
        if point == OPEN_BRACE:
            value_error("unexpected '{' in field name")
        if point != OPEN_BRACKET:
            return start
        start = find_any(template, "]", start, length)


def field_spec_start(template: str, name_stop: Small) -> Small:
    length = text_len(template)
    index = name_stop
    if text_at(template, index) == 33:  # !
        index += 2
        if index > length:
            value_error("end of string while looking for conversion specifier")
        if index == length:
            return index
    point = text_at(template, index)
    if point == CLOSE_BRACE:
        return index
    if point != COLON:
        value_error("expected ':' after conversion specifier")
    return index + 1


def field_close(template: str, index: Small) -> Small:
    length = text_len(template)
    depth = 1
    while True:
        index = find_any(template, "{}", index, length)
        if index == length:
            value_error("unmatched '{' in format spec")
        depth += 1 if text_at(template, index) == OPEN_BRACE else -1
        if depth == 0:
            return index
        index += 1


def field_number(name: str) -> int:
    """Gives -1 unless the name is all digits."""
    number = 0
    index = 0
    while index < text_len(name):
        digit = text_at(name, index) - 48
        if digit < 0 or digit > 9:
            return -1
        number = number * 10 + digit
        if number > MAX_SSIZE:
            value_error("Too many decimal digits in format string")
        index += 1
    return number


@keyed("rich")
def field_value(field: str, args: Any, named: Any, numbering: list[int], rich: bool) -> Any:
    stop = find_any(field, ".[", 0, text_len(field))
    name = str_slice(field, 0, stop)
    number = field_number(name)
    value = named[name] if number < 0 else positional_field(args, number, stop == 0, numbering)
    return follow_field(value, field, stop) if rich else value


def positional_field(args: Any, number: int, automatic: bool, numbering: list[int]) -> Any:
    state = list_get(numbering, 0)
    if automatic:
        if state == MANUAL_NUMBERING:
            value_error("cannot switch from manual field specification to automatic field numbering")
        number = state
    elif state > 0:
        value_error("cannot switch from automatic field numbering to manual field specification")
    list_set(numbering, 0, state + 1 if automatic else MANUAL_NUMBERING)
    if args is None:
        value_error("Format string contains positional fields")
    if number >= tuple_len(args):
        index_error(f"Replacement index {number} out of range for positional args tuple")
    return tuple_get(args, number)


def follow_field(value: Any, field: str, index: Small) -> Any:
    """Applies each `.name` and `[key]`."""
    length = text_len(field)
    while index < length:
        point = text_at(field, index)
        indexed = point == OPEN_BRACKET
        if not indexed and point != 46:  # .
            value_error("Only '.' or '[' may follow ']' in format field specifier")
        stop = find_any(field, "]" if indexed else ".[", index + 1, length)
        name = str_slice(field, index + 1, stop)
        if text_len(name) == 0:
            value_error("Empty attribute in format string")
        if indexed:
            number = field_number(name)
            value = value[name] if number < 0 else value[number]
            index = stop + 1
        else:
            value = getattr(value, name)
            index = stop
    return value


def converted_field(value: Any, conversion: Small) -> Any:
    if conversion == 114:  # r
        return to_repr(value)
    if conversion == 115:  # s
        return to_str(value)
    if conversion == 97:  # a
        return to_ascii(value)
    if conversion == 0:
        return value
    shown = str_from_char(conversion) if 32 < conversion < 127 else "\\x" + int_to_text(conversion, 16)
    value_error("Unknown conversion specifier " + shown)
