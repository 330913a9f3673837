"""Turns objects into bytes and back. A pickle can name only what is in the modules that the program imports."""

from typing import Any

from ._format import *  # noqa: F403
from ._format import DEFAULT_PROTOCOL, HIGHEST_PROTOCOL, PickleError, PicklingError, UnpicklingError
from ._reading import Unpickler, read_pickle
from ._writing import Pickler, make_pickle

__all__ = [
    "PickleError", "PicklingError", "UnpicklingError", "Pickler", "Unpickler", "dump", "dumps", "load", "loads",
    "HIGHEST_PROTOCOL", "DEFAULT_PROTOCOL",
]  # fmt: skip
__native__ = True

format_version = "5.0"
compatible_formats = ["1.0", "1.1", "1.2", "1.3", "2.0", "3.0", "4.0", "5.0"]


def dump(obj: Any, file: Any, protocol: Any = None, *, fix_imports: Any = True, buffer_callback: Any = None) -> None:
    Pickler(file, protocol, fix_imports, buffer_callback).dump(obj)


def dumps(obj: Any, protocol: Any = None, *, fix_imports: Any = True, buffer_callback: Any = None) -> bytes:
    return make_pickle(obj, protocol, fix_imports)


def load(
    file: Any, *, fix_imports: Any = True, encoding: str = "ASCII", errors: str = "strict", buffers: Any = ()
) -> Any:
    return Unpickler(file, fix_imports=fix_imports, encoding=encoding, errors=errors, buffers=buffers).load()


def loads(
    data: Any, /, *, fix_imports: Any = True, encoding: str = "ASCII", errors: str = "strict", buffers: Any = ()
) -> Any:
    return read_pickle(data, fix_imports, encoding, errors, buffers)
