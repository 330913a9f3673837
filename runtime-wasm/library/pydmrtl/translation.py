"""`str.maketrans` and `str.translate`."""

from typing import Any

from .errors import type_error, value_error
from .intrinsics import UNBOUND, has_type, in_bounds, is_instance, list_append, text_at, text_len
from .ints import as_int
from .markers import inline
from .primitives.text import str_from_points
from .strings import as_str, str_parameter


def make_translation(source: Any, target: Any, removed: Any) -> dict[Any, Any]:
    if target is UNBOUND:
        return translation_from_dict(source)
    new = str_parameter(target, "maketrans() argument 2")
    dropped = str_parameter(removed, "maketrans() argument 3")
    if not is_instance(source, str):
        type_error("first maketrans argument must be a string if there is a second argument")
    old = as_str(source)
    if text_len(old) != text_len(new):
        value_error("the first two maketrans arguments must have equal length")
    table: dict[Any, Any] = {}
    for index in range(text_len(old)):
        table[text_at(old, index)] = text_at(new, index)
    for index in range(text_len(dropped)):
        table[text_at(dropped, index)] = None
    return table


def translation_from_dict(source: Any) -> dict[Any, Any]:
    if not has_type(source, dict):
        type_error("if you give only one argument to maketrans it must be a dict")
    table: dict[Any, Any] = {}
    # The missing spaces in these messages are CPython's.
    for key, value in source.items():
        if is_instance(key, str):
            character = as_str(key)
            if text_len(character) != 1:
                value_error("string keys in translatetable must be of length 1")
            table[text_at(character, 0)] = value
        elif is_instance(key, int):
            table[key] = value
        else:
            type_error("keys in translate table mustbe strings or integers")
    return table


@inline
def translated_point(table: Any, point: int) -> Any:
    if has_type(table, dict):
        return table.get(point, point)
    try:
        return table[point]
    except LookupError:
        return point


def translate_text(text: str, table: Any) -> str:
    points: list[int] = []
    # The ASCII characters that a plain dict has turned into one character each. That repays itself in a long text.
    known = [-1] * (128 if has_type(table, dict) and text_len(text) > 200 else 0)
    for index in range(text_len(text)):
        old = text_at(text, index)
        if old < len(known) and known[old] >= 0:
            list_append(points, known[old])
            continue
        found = translated_point(table, old)
        if is_instance(found, int):
            point = as_int(found)
            if not in_bounds(point, 0x110000):
                value_error("character mapping must be in range(0x110000)")
            list_append(points, point)
            if old < len(known):
                known[old] = point
        elif is_instance(found, str):
            part = as_str(found)
            for offset in range(text_len(part)):
                list_append(points, text_at(part, offset))
        elif found is not None:
            type_error("character mapping must return integer, None or str")
    return str_from_points(points)
