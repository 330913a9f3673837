"""`format` and f-strings. The primitives parse the specification; this file picks one and raises.

A presentation type is the last character. The keyed functions test only that, so a constant
specification leaves one call, and `f"{n:4d}"` links no printing of floats.
"""

from typing import Any

from .errors import overflow_error, type_error, type_name, value_error
from .floats import as_float, int_to_float
from .intrinsics import has_type, in_bounds, int_eq, int_lt, int_sub, is_instance, text_at, text_len
from .ints import as_int, int_decimal
from .markers import Small, builtin, inline, keyed, split
from .operators import call_special
from .primitives.numbers import float_repr, int_to_text
from .primitives.text import (
    int_spec_error,
    real_spec_error,
    spec_int,
    spec_real,
    spec_real_untyped,
    spec_text,
    str_find,
    str_from_char,
    str_join_tuple,
    str_slice,
    text_spec_error,
)
from .strings import as_str, str_parameter, to_str
from .text_search import MAX_SSIZE


@inline
def join_parts(parts: tuple[str, ...]) -> str:
    return str_join_tuple(parts)


@split("value")
def format_simple(value: Any) -> str:
    if has_type(value, str):
        return value
    if has_type(value, int):
        return int_decimal(value)
    if has_type(value, float):
        return float_repr(value)
    if has_type(value, bool):
        return "True" if value else "False"
    return as_str(call_format(value, ""))


@split("value")
@keyed("spec")
def format_value(value: Any, spec: str) -> str:
    if int_eq(text_len(spec), 0):
        return format_simple(value)
    if has_type(value, str):
        return format_text(value, spec, "str")
    if has_type(value, int):
        return format_exact_int(value, spec, "int")
    if has_type(value, float):
        return format_exact_float(value, spec, "float")
    return as_str(call_format(value, spec))


def call_format(value: Any, spec: Any) -> Any:
    result = call_special(value, "__format__", spec)
    if not is_instance(result, str):
        type_error(f"__format__ must return a str, not {type_name(result)}")
    return result


@builtin("format")
@keyed("format_spec")
def builtin_format(value: Any, format_spec: Any = "", /) -> Any:
    if has_type(format_spec, str) and (has_type(value, str) or has_type(value, int) or has_type(value, float)):
        return format_value(value, format_spec)
    str_parameter(format_spec, "format() argument 2")
    return call_format(value, format_spec)


def format_int(value: Any, format_spec: Any) -> str:
    """`int.__format__`, for any instance."""
    number = as_int(value)
    spec = str_parameter(format_spec, "__format__() argument")
    if int_eq(text_len(spec), 0):
        return to_str(value)
    return format_exact_int(number, spec, type_name(value))


def format_float(value: Any, format_spec: Any) -> str:
    """`float.__format__`, for any instance."""
    number = as_float(value)
    spec = str_parameter(format_spec, "__format__() argument")
    if int_eq(text_len(spec), 0):
        return to_str(value)
    return format_exact_float(number, spec, type_name(value))


@inline
@keyed("complaint")
def is_faulty(complaint: str) -> bool:
    """Callers first ask without the class's name, so that the check of a constant specification folds."""
    return int_lt(0, text_len(complaint))


@keyed("spec")
def format_text(text: str, spec: str, class_name: str) -> str:
    if is_faulty(text_spec_error(spec, "")):
        value_error(text_spec_error(spec, class_name))
    return spec_text(text, spec)


@keyed("spec")
def format_exact_int(value: int, spec: str, class_name: str) -> str:
    length = text_len(spec)
    last = int_sub(length, 1)
    style = text_at(spec, last)
    if int_lt(-1, str_find("efgEFG%", str_slice(spec, last, length), 0, 7)):
        return format_int_as_real(value, spec, class_name)
    if int_eq(style, 120) or int_eq(style, 88):  # x, X
        return format_in_base(value, 16, spec, class_name)
    if int_eq(style, 111):  # o
        return format_in_base(value, 8, spec, class_name)
    if int_eq(style, 98):  # b
        return format_in_base(value, 2, spec, class_name)
    if int_eq(style, 99):  # c
        return format_as_character(value, spec, class_name)
    return format_in_base(value, 10, spec, class_name)


@keyed("base", "spec")
def format_in_base(value: int, base: Small, spec: str, class_name: str) -> str:
    if is_faulty(int_spec_error(spec, "")):
        value_error(int_spec_error(spec, class_name))
    return spec_int(int_decimal(value) if int_eq(base, 10) else int_to_text(value, base), spec)


def format_as_character(value: int, spec: str, class_name: str) -> str:
    if is_faulty(int_spec_error(spec, "")):
        value_error(int_spec_error(spec, class_name))
    if in_bounds(value, 0x110000):
        return spec_int(str_from_char(value), spec)
    if value > MAX_SSIZE or value < -MAX_SSIZE - 1:
        overflow_error("Python int too large to convert to C long")
    overflow_error("%c arg not in range(0x110000)")


@keyed("spec")
def format_int_as_real(value: int, spec: str, class_name: str) -> str:
    if is_faulty(real_spec_error(spec, "")):
        value_error(real_spec_error(spec, class_name))
    return spec_real(int_to_float(value), spec)


@keyed("spec")
def format_exact_float(value: float, spec: str, class_name: str) -> str:
    length = text_len(spec)
    if int_lt(-1, str_find("efgEFGn%", str_slice(spec, int_sub(length, 1), length), 0, 8)):
        return format_typed_real(value, spec, class_name)
    return format_untyped_real(value, spec, class_name)


@keyed("spec")
def format_typed_real(value: float, spec: str, class_name: str) -> str:
    if is_faulty(real_spec_error(spec, "")):
        value_error(real_spec_error(spec, class_name))
    return spec_real(value, spec)


@keyed("spec")
def format_untyped_real(value: float, spec: str, class_name: str) -> str:
    if is_faulty(real_spec_error(spec, "")):
        value_error(real_spec_error(spec, class_name))
    return spec_real_untyped(value, spec)
