"""Reading bytes-like objects.

Nothing here names `bytearray` or `memoryview`, which would link them. They are known by hidden members.
"""

from typing import Any

from .bytes_ import as_bytes
from .calls import call_special, has_special
from .errors import type_error, type_name
from .intrinsics import has_type, is_instance
from .markers import inline

# The flags that `__buffer__` is given.
BUFFER_SIMPLE = 0
BUFFER_WRITABLE = 1
BUFFER_FULL_READONLY = 284


@inline
def is_bytes_like(value: Any) -> bool:
    return is_instance(value, bytes) or has_special(value, "__buffer__")


@inline
def is_bytearray(value: Any) -> bool:
    return has_special(value, ".is_bytearray")


@inline
def is_byte_string(value: Any) -> bool:
    return is_instance(value, bytes) or is_bytearray(value)


@inline
def buffer_bytes(value: Any) -> bytes:
    """The contents of what should be a contiguous bytes-like object."""
    if has_type(value, bytes):
        return value
    return buffer_contents(value, BUFFER_SIMPLE)


def buffer_contents(value: Any, flags: int) -> bytes:
    if is_instance(value, bytes):
        return as_bytes(value)
    data: bytes
    if has_special(value, ".snapshot"):
        data = value._snapshot(flags)
        return data
    view = exported_view(value, flags)
    data = view._snapshot(flags)
    call_special(value, "__release_buffer__", view)
    return data


def exported_view(value: Any, flags: int) -> Any:
    """The `memoryview` that an object of a program's own class exports."""
    if not has_special(value, "__buffer__"):
        type_error(f"a bytes-like object is required, not '{type_name(value)}'")
    view = call_special(value, "__buffer__", flags)
    if not has_special(view, ".is_memoryview"):
        type_error("__buffer__ returned non-memoryview object")
    return view
