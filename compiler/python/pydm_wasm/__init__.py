"""Compiles Python to WebAssembly, and runs it under wasmtime."""

from ._errors import CompileError, HostError, PythonError
from ._jit import jit
from ._library import Handle, Instance, Library, load
from ._library import compile as compile
from ._marks import export, f32, f64, host, i8, i16, i32, i64, u8, u16, u32, u64
from ._native import VERSION as __version__
from ._untrusted import Finished, OverLimit, Raised, Refused, Run, TimedOut, run

# `compile` is left out, since `import *` would hide the built-in function.
__all__ = [
    "CompileError",
    "Finished",
    "Handle",
    "HostError",
    "Instance",
    "Library",
    "OverLimit",
    "PythonError",
    "Raised",
    "Refused",
    "Run",
    "TimedOut",
    "__version__",
    "export",
    "f32",
    "f64",
    "host",
    "i8",
    "i16",
    "i32",
    "i64",
    "jit",
    "load",
    "run",
    "u8",
    "u16",
    "u32",
    "u64",
]
