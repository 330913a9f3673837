"""`sys.getsizeof`: what a value would take on 64-bit CPython. A container counts as having no room to spare."""

from typing import Any

from pydmrtl.intrinsics import is_instance

_HEADER = 16
_TRACKED = 16
"""What the cycle collector puts before a container."""


def _text_size(text: str) -> int:
    top = ord(max(text, default="a"))
    if top < 0x80:
        return 41 + len(text)
    return 56 + (len(text) + 1) * (1 if top < 0x100 else 2 if top < 0x10000 else 4)


def _dict_size(table: dict[Any, Any]) -> int:
    if not table:
        return 48
    slots = 8
    while slots * 2 // 3 < len(table):
        slots *= 2
    entry = 16 if all([type(key) is str for key in table]) else 24
    return 80 + slots * (1 if slots < 0x100 else 2 if slots < 0x10000 else 4) + slots * 2 // 3 * entry


def _set_size(count: int) -> int:
    slots = 8
    while (slots - 1) * 3 <= count * 5:
        slots *= 4 if slots < 1 << 17 else 2
    return 200 if slots == 8 else 200 + 16 * slots


def size_of(value: Any) -> int:
    if is_instance(value, int):
        return value.__sizeof__()
    if hasattr(type(value), "__sizeof__"):
        size = value.__sizeof__()
        if not isinstance(size, int):
            raise TypeError("an integer is required")
        if size < 0:
            raise ValueError("__sizeof__() should return >= 0")
        return size + _TRACKED + (16 if hasattr(value, "__dict__") else 0)
    if value is None or value is ... or value is NotImplemented or type(value) is object:
        return _HEADER
    if is_instance(value, float):
        return _HEADER + 8
    if is_instance(value, complex):
        return _HEADER + 16
    if is_instance(value, str):
        return _text_size(value)
    if is_instance(value, bytes):
        return 33 + len(value)
    if is_instance(value, bytearray):
        return 57 + len(value) if value else 56
    if is_instance(value, tuple):
        return _TRACKED + 32 + 8 * len(value)
    if is_instance(value, list):
        return _TRACKED + 40 + 8 * len(value)
    if is_instance(value, dict):
        return _TRACKED + _dict_size(value)
    if is_instance(value, set) or is_instance(value, frozenset):
        return _TRACKED + _set_size(len(value))
    if hasattr(value, "__dict__") or is_instance(value, range):
        return 48
    return _TRACKED + _HEADER + 8 * len(getattr(value, "__slots__", ()))
