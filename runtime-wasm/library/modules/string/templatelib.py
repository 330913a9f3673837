"""Support for template string literals (t-strings)."""

from typing import Any

from pydmrtl.template_strings import Interpolation as CoreInterpolation
from pydmrtl.template_strings import Template as CoreTemplate

Template = CoreTemplate
Interpolation = CoreInterpolation


def convert(obj: Any, /, conversion: Any) -> Any:
    """Converts `obj` as the `!a`, `!r` or `!s` of a formatted string does."""
    if conversion is None:
        return obj
    if conversion == "r":
        return repr(obj)
    if conversion == "s":
        return str(obj)
    if conversion == "a":
        return ascii(obj)
    raise ValueError(f"invalid conversion specifier: {conversion}")
