"""Marks for a library's boundary. The compiler reads them from the source; the pip package has them for CPython."""

from typing import Any

from pydmrtl.floats import float_of
from pydmrtl.ints import int_of
from pydmrtl.primitives.boundary import float_as_single

__all__ = ["HostError", "export", "f32", "f64", "host", "i8", "i16", "i32", "i64", "jit", "u8", "u16", "u32", "u64"]


class HostError(RuntimeError):
    """A host function or callback failed, with an error that matches no built-in exception."""


def export(definition: Any, /) -> Any:
    return definition


def host(function: Any, /) -> Any:
    from _exports import host_function

    return host_function(function)


def jit(function: Any = None, /, *, debug: bool = False) -> Any:
    return export if function is None else function


class i8:
    def __new__(cls, value: Any, /) -> Any:
        return (int_of(value) & 0xFF ^ 0x80) - 0x80


class i16:
    def __new__(cls, value: Any, /) -> Any:
        return (int_of(value) & 0xFFFF ^ 0x8000) - 0x8000


class i32:
    def __new__(cls, value: Any, /) -> Any:
        return (int_of(value) & 0xFFFF_FFFF ^ 0x8000_0000) - 0x8000_0000


class i64:
    def __new__(cls, value: Any, /) -> Any:
        return (int_of(value) & 0xFFFF_FFFF_FFFF_FFFF ^ 0x8000_0000_0000_0000) - 0x8000_0000_0000_0000


class u8:
    def __new__(cls, value: Any, /) -> Any:
        return int_of(value) & 0xFF


class u16:
    def __new__(cls, value: Any, /) -> Any:
        return int_of(value) & 0xFFFF


class u32:
    def __new__(cls, value: Any, /) -> Any:
        return int_of(value) & 0xFFFF_FFFF


class u64:
    def __new__(cls, value: Any, /) -> Any:
        return int_of(value) & 0xFFFF_FFFF_FFFF_FFFF


class f32:
    def __new__(cls, value: Any, /) -> Any:
        return float_as_single(float_of(value))


class f64:
    def __new__(cls, value: Any, /) -> Any:
        return float_of(value)
