"""The marks for a library's boundary, so that its source also runs on CPython."""

import math
import struct
from typing import TYPE_CHECKING, Any, TypeVar

T = TypeVar("T")


def export(definition: T, /) -> T:
    """Marks a function or class that `pydm-wasm build --lib` exports. On CPython it changes nothing."""
    return definition


def host(function: T, /) -> T:
    """Declares a function that a library's host supplies. On CPython its own body runs."""
    return function


class FixedInt:
    """As an annotation, an int within a range. Calling it wraps a value into that range, and gives a plain int."""

    least: int
    most: int

    def __new__(cls, value: Any, /) -> Any:
        return (int(value) - cls.least) % (cls.most - cls.least + 1) + cls.least


class FixedFloat:
    """As an annotation, a float of that width. Calling it rounds a value to that width, and gives a plain float."""

    code: str

    def __new__(cls, value: Any, /) -> Any:
        real = float(value)
        try:
            return struct.unpack(cls.code, struct.pack(cls.code, real))[0]
        except OverflowError:
            return math.copysign(math.inf, real)


def _fixed_int(name: str) -> type:
    count = 1 << int(name[1:])
    least = -count // 2 if name[0] == "i" else 0
    return type(name, (FixedInt,), {"least": least, "most": least + count - 1, "__module__": "pydm_wasm"})


if TYPE_CHECKING:
    i8 = int
    i16 = int
    i32 = int
    i64 = int
    u8 = int
    u16 = int
    u32 = int
    u64 = int
    f32 = float
    f64 = float
else:
    i8, i16, i32, i64, u8, u16, u32, u64 = map(_fixed_int, ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"])
    f32 = type("f32", (FixedFloat,), {"code": "<f", "__module__": "pydm_wasm"})
    f64 = type("f64", (FixedFloat,), {"code": "<d", "__module__": "pydm_wasm"})
