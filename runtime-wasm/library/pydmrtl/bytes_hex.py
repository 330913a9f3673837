"""Bytes to and from hexadecimal text."""

from typing import Any

from .buffers import is_bytes_like
from .bytes_ import bytes_argument
from .errors import type_error, type_name, value_error
from .intrinsics import UNBOUND, is_instance, list_append, text_at, text_len
from .markers import Small
from .operators import length_of
from .primitives.text import latin1_as_bytes, str_from_points
from .strings import as_str
from .text_search import c_int_argument, is_space_at


def hex_digit_at(text: str, index: Small) -> Small:
    point = text_at(text, index)
    if 48 <= point <= 57:
        return point - 48
    if 97 <= point | 32 <= 102:
        return (point | 32) - 87
    value_error(f"non-hexadecimal number found in fromhex() arg at position {index}")


def bytes_from_hex(source: Any) -> bytes:
    if is_instance(source, str):
        text = as_str(source)
        # CPython reports a character outside ASCII before any other fault.
        for index in range(text_len(text)):
            if text_at(text, index) > 127:
                hex_digit_at(text, index)
    elif is_bytes_like(source):
        text = bytes_argument(source)
    else:
        type_error("fromhex() argument must be str or bytes-like, not " + type_name(source))
    points: list[int] = []
    index = 0
    while index < text_len(text):
        if not is_space_at(text, index, True):
            high = hex_digit_at(text, index)
            index += 1
            if index == text_len(text):
                value_error("fromhex() arg must contain an even number of hexadecimal digits")
            list_append(points, high << 4 | hex_digit_at(text, index))
        index += 1
    return latin1_as_bytes(str_from_points(points))


def hex_separator(separator: Any) -> Small:
    if length_of(separator) != 1:
        value_error("sep must be length 1.")
    if not is_instance(separator, str) and not is_instance(separator, bytes):
        type_error("sep must be str or bytes.")
    point = ord(separator)
    if point > 127:
        value_error("sep must be ASCII.")
    return point


def bytes_to_hex(data: bytes, separator: Small, group: Small) -> str:
    """Groups count from the right if positive, and from the left if negative."""
    points: list[int] = []
    length = text_len(data)
    for index in range(length):
        if group != 0 and index > 0 and (length - index if group > 0 else index) % group == 0:
            list_append(points, separator)
        byte = text_at(data, index)
        list_append(points, text_at("0123456789abcdef", byte >> 4))
        list_append(points, text_at("0123456789abcdef", byte & 15))
    return str_from_points(points)


def hex_with(data: bytes, separator: Any, bytes_per_separator: Any) -> str:
    """`data.hex(separator, bytes_per_separator)`"""
    group = c_int_argument(bytes_per_separator)
    return bytes_to_hex(data, 0, 0) if separator is UNBOUND else bytes_to_hex(data, hex_separator(separator), group)
