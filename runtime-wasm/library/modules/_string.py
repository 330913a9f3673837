"""The parts of `str.format` that `string.Formatter` uses."""

from typing import Any

from pydmrtl.errors import value_error
from pydmrtl.intrinsics import text_len
from pydmrtl.strings import str_argument
from pydmrtl.templates import field_close, field_name_stop, field_number, field_spec_start, find_any

__native__ = True


def formatter_parser(template: Any, /) -> Any:
    """Iterates over `(literal text, field name, specification, conversion)`."""
    return _fields(str_argument(template, "expected str, got "))


def _fields(template: str) -> Any:
    length = text_len(template)
    start = 0
    while start < length:
        brace = find_any(template, "{}", start, length)
        if brace == length:
            yield template[start:], None, None, None
            return
        if template[brace + 1 : brace + 2] == template[brace]:
            yield template[start : brace + 1], None, None, None
            start = brace + 2
            continue
        if template[brace] == "}" or brace + 1 == length:
            value_error(f"Single '{template[brace]}' encountered in format string")
        name_stop = field_name_stop(template, brace + 1)
        spec_start = field_spec_start(template, name_stop)
        close = field_close(template, spec_start)
        conversion = template[name_stop + 1] if template[name_stop] == "!" else None
        yield template[start:brace], template[brace + 1 : name_stop], template[spec_start:close], conversion
        start = close + 1


def formatter_field_name_split(field: Any, /) -> tuple[Any, Any]:
    """The first name or number, and an iterator over `(is an attribute, name or key)`."""
    text = str_argument(field, "expected str, got ")
    stop = find_any(text, ".[", 0, text_len(text))
    return _key(text[:stop]), _steps(text, stop)


def _key(name: str) -> Any:
    number = field_number(name) if name else -1
    return name if number < 0 else number


def _steps(field: str, index: int) -> Any:
    length = text_len(field)
    while index < length:
        is_attribute = field[index] == "."
        if not is_attribute and field[index] != "[":
            value_error("Only '.' or '[' may follow ']' in format field specifier")
        stop = find_any(field, ".[" if is_attribute else "]", index + 1, length)
        if stop == length and not is_attribute:
            value_error("Missing ']' in format string")
        name = field[index + 1 : stop]
        if not name:
            value_error("Empty attribute in format string")
        yield is_attribute, name if is_attribute else _key(name)
        index = stop if is_attribute else stop + 1
