"""Searching, splitting and padding of exact strs. `bytes` shares them, and passes `binary=True`."""

from typing import Any

from .errors import overflow_error, type_error, value_error
from .intrinsics import (
    float_le,
    float_mul,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_sub,
    is_small,
    list_append,
    small_to_float,
    text_at,
    text_len,
)
from .ints import to_index, to_small
from .markers import Small, inline, outline
from .operators import has_special
from .primitives.containers import list_extend_tuple
from .primitives.text import (
    str_find,
    str_join,
    str_pad,
    str_repeat,
    str_rfind,
    str_skip_printable,
    str_slice,
    str_split,
    str_split_space,
)
from .sequences import is_optimized

MAX_SSIZE = 0x7FFF_FFFF_FFFF_FFFF
MAX_C_INT = 0x7FFF_FFFF


@inline
def search_start(index: Any, length: Small) -> Small:
    """Stays past the end, where not even the empty string is found."""
    if index is None:
        return 0
    return search_bound(index, length, int_add(length, 1))


@inline
def search_stop(index: Any, length: Small) -> Small:
    if index is None:
        return length
    return search_bound(index, length, length)


def search_bound(index: Any, length: Small, limit: Small) -> Small:
    bound = index if is_small(index) else converted_bound(index)
    if int_lt(bound, 0):
        bound = int_add(bound, length)
        return 0 if int_lt(bound, 0) else bound
    return limit if int_lt(limit, bound) else bound


@outline
def converted_bound(index: Any) -> Small:
    if not has_special(index, "__index__"):
        type_error("slice indices must be integers or None or have an __index__ method")
    bound = to_index(index)
    if is_small(bound):
        return bound
    return -(1 << 40) if bound < 0 else 1 << 40


@inline
def size_argument(value: Any) -> Small:
    if is_small(value):
        return value
    return converted_size(value)


@outline
def converted_size(value: Any) -> Small:
    """Sizes between 63 and 64 bits, such as `sys.maxsize`, are valid but all alike."""
    size = to_index(value)
    if is_small(size):
        return size
    if size > MAX_SSIZE or size < -MAX_SSIZE - 1:
        overflow_error("Python int too large to convert to C ssize_t")
    return -(1 << 40) if size < 0 else 1 << 40


def c_int_argument(value: Any) -> Small:
    number = to_index(value)
    if number > MAX_C_INT or number < -MAX_C_INT - 1:
        overflow_error("Python int too large to convert to C int")
    return number


def find_first(text: str, part: str, start: Any, end: Any) -> Small:
    length = text_len(text)
    return str_find(text, part, search_start(start, length), search_stop(end, length))


def find_last(text: str, part: str, start: Any, end: Any) -> Small:
    length = text_len(text)
    return str_rfind(text, part, search_start(start, length), search_stop(end, length))


def has_affix(text: str, affix: str, start: Small, stop: Small, at_end: bool) -> bool:
    size = text_len(affix)
    last = int_sub(stop, size)
    if int_lt(last, start):
        return False
    at = last if at_end else start
    if int_eq(size, 0):
        return True
    if not int_eq(text_at(text, at), text_at(affix, 0)):
        return False
    return int_eq(size, 1) or int_le(0, str_find(text, affix, at, int_add(at, size)))


def without_prefix(text: str, prefix: str) -> str:
    length = text_len(text)
    return str_slice(text, text_len(prefix), length) if has_affix(text, prefix, 0, length, False) else text


def without_suffix(text: str, suffix: str) -> str:
    length = text_len(text)
    return str_slice(text, 0, length - text_len(suffix)) if has_affix(text, suffix, 0, length, True) else text


@inline
def is_space_at(text: str, index: Small, binary: bool) -> bool:
    point = text_at(text, index)
    if int_lt(32, point) and int_lt(point, 0x85):
        return False
    return int_eq(point, 32) or is_other_space(point, binary)


def is_other_space(point: Small, binary: bool) -> bool:
    if int_lt(point, 14):
        return int_le(9, point)
    if binary:
        return False
    if int_lt(point, 0x2000):
        return 28 <= point <= 31 or point == 0x85 or point == 0xA0 or point == 0x1680
    return point <= 0x200A or 0x2028 <= point <= 0x2029 or point == 0x202F or point == 0x205F or point == 0x3000


def is_all_space(text: str, binary: bool) -> bool:
    index = 0
    length = text_len(text)
    while int_lt(index, length):
        if not is_space_at(text, index, binary):
            return False
        index = int_add(index, 1)
    return int_lt(0, length)


def strip_space(text: str, left: bool, right: bool, binary: bool) -> str:
    start = 0
    stop = text_len(text)
    while left and int_lt(start, stop) and is_space_at(text, start, binary):
        start = int_add(start, 1)
    while right and int_lt(start, stop) and is_space_at(text, int_sub(stop, 1), binary):
        stop = int_sub(stop, 1)
    return str_slice(text, start, stop)


def has_point(text: str, point: Small) -> bool:
    index = text_len(text)
    while int_lt(0, index):
        index = int_sub(index, 1)
        if int_eq(text_at(text, index), point):
            return True
    return False


def strip_chars(text: str, chars: str, left: bool, right: bool) -> str:
    start = 0
    stop = text_len(text)
    while left and int_lt(start, stop) and has_point(chars, text_at(text, start)):
        start = int_add(start, 1)
    while right and int_lt(start, stop) and has_point(chars, text_at(text, int_sub(stop, 1))):
        stop = int_sub(stop, 1)
    return str_slice(text, start, stop)


def split_space(text: str, limit: Small, binary: bool) -> list[str]:
    parts: list[str] = []
    list_extend_tuple(parts, str_split_space(text, limit, binary))
    return parts


@inline
def separator_length(separator: str) -> Small:
    size = text_len(separator)
    if int_eq(size, 0):
        value_error("empty separator")
    return size


def split_at(text: str, separator: str, limit: Small) -> list[str]:
    separator_length(separator)
    parts: list[str] = []
    list_extend_tuple(parts, str_split(text, separator, limit))
    return parts


def rsplit_space(text: str, limit: Small, binary: bool) -> list[str]:
    parts: list[str] = []
    index = text_len(text)
    while index > 0:
        if not is_space_at(text, index - 1, binary):
            stop = index
            index = 0 if limit == 0 else index - 1
            while index > 0 and not is_space_at(text, index - 1, binary):
                index -= 1
            list_append(parts, str_slice(text, index, stop))
            limit -= 1
        index -= 1
    parts.reverse()
    return parts


def rsplit_at(text: str, separator: str, limit: Small) -> list[str]:
    size = separator_length(separator)
    parts: list[str] = []
    stop = text_len(text)
    while limit != 0:
        found = str_rfind(text, separator, 0, stop)
        if found < 0:
            break
        list_append(parts, str_slice(text, found + size, stop))
        stop = found
        limit -= 1
    list_append(parts, str_slice(text, 0, stop))
    parts.reverse()
    return parts


@inline
def is_line_break(point: Small, binary: bool) -> bool:
    if int_lt(30, point) and int_lt(point, 0x85):
        return False
    if binary:
        return point == 10 or point == 13
    return 10 <= point <= 13 or 28 <= point <= 30 or point == 0x85 or 0x2028 <= point <= 0x2029


def split_lines(text: str, keep_ends: bool, binary: bool) -> list[str]:
    lines: list[str] = []
    length = text_len(text)
    start = 0
    index = 0
    while int_lt(index, length):
        point = text_at(text, index)
        stop = index
        index = int_add(index, 1)
        if is_line_break(point, binary):
            if point == 13 and index < length and text_at(text, index) == 10:
                index += 1
            list_append(lines, str_slice(text, start, index if keep_ends else stop))
            start = index
        elif is_optimized():
            index = str_skip_printable(text, index)
    if start < length:
        list_append(lines, str_slice(text, start, length))
    return lines


def partition_first(text: str, separator: str) -> tuple[str, str, str]:
    size = separator_length(separator)
    length = text_len(text)
    found = str_find(text, separator, 0, length)
    if found < 0:
        return text, "", ""
    return str_slice(text, 0, found), separator, str_slice(text, found + size, length)


def partition_last(text: str, separator: str) -> tuple[str, str, str]:
    size = separator_length(separator)
    length = text_len(text)
    found = str_rfind(text, separator, 0, length)
    if found < 0:
        return "", "", text
    return str_slice(text, 0, found), separator, str_slice(text, found + size, length)


def missing_width(text: str, width: Small) -> Small:
    length = text_len(text)
    return int_sub(width, length) if int_lt(length, width) else 0


def pad_both(text: str, width: Small, fill: Small) -> str:
    missing = missing_width(text, width)
    # Unlike `format`'s `^`, this puts the odd character first if the width is odd.
    before = (missing >> 1) + (missing & width & 1)
    return str_pad(text, before, missing - before, fill)


def pad_zeros(text: str, width: Small) -> str:
    missing = missing_width(text, width)
    length = text_len(text)
    if length > 0 and has_point("+-", text_at(text, 0)):
        return str_slice(text, 0, 1) + str_pad(str_slice(text, 1, length), missing, 0, 48)
    return str_pad(text, missing, 0, 48)


def expand_tabs(text: str, size: Small) -> str:
    parts: list[str] = []
    length = text_len(text)
    start = 0
    column = 0
    for index in range(length):
        point = text_at(text, index)
        if point == 9:
            spaces = size - column % size if size > 0 else 0
            list_append(parts, str_pad(str_slice(text, start, index), 0, spaces, 32))
            column += spaces
            start = index + 1
        else:
            column = 0 if point == 10 or point == 13 else column + 1
    list_append(parts, str_slice(text, start, length))
    return str_join("", parts)


def repeat_text(text: str, count: Any, too_long: str) -> str:
    times = count if is_small(count) else to_small(count)
    if int_le(times, 0):
        return ""
    # In floats, so that this links no multiplication of big ints.
    if float_le(9.223372036854775808e18, float_mul(small_to_float(text_len(text)), small_to_float(times))):
        overflow_error(too_long)
    return str_repeat(text, times)
