"""The data files of packages, read from the folders that they were built from."""

import sys
from contextlib import nullcontext
from pathlib import Path
from types import ModuleType
from typing import Any

from _packages import folder_of, folder_of_module

from pydmrtl.errors import type_error

__all__ = [
    "Package", "Anchor", "as_file", "files", "contents", "is_resource", "open_binary", "open_text", "path",
    "read_binary", "read_text",
]  # fmt: skip

Package = Anchor = ModuleType | str

_UNSPECIFIED: Any = object()


def files(anchor: Any = None) -> Path:
    if anchor is None:
        anchor = sys._getframemodulename(0)
    return Path(folder_of(anchor) if isinstance(anchor, str) else folder_of_module(anchor))


def as_file(path: Any) -> Any:
    """Every resource is already a file."""
    return nullcontext(path)


def _resource(anchor: Any, names: tuple[str, ...]) -> Path:
    if anchor is None:
        type_error("anchor must be module or string, got None")
    return files(anchor).joinpath(*names)


def _encoding(given: Any, names: tuple[str, ...]) -> Any:
    if given is not _UNSPECIFIED:
        return given
    if len(names) > 1:
        type_error("'encoding' argument required with multiple path names")
    return "utf-8"


def open_binary(anchor: Any, *path_names: str) -> Any:
    return _resource(anchor, path_names).open("rb")


def open_text(anchor: Any, *path_names: str, encoding: Any = _UNSPECIFIED, errors: Any = "strict") -> Any:
    return _resource(anchor, path_names).open(encoding=_encoding(encoding, path_names), errors=errors)


def read_binary(anchor: Any, *path_names: str) -> bytes:
    return _resource(anchor, path_names).read_bytes()


def read_text(anchor: Any, *path_names: str, encoding: Any = _UNSPECIFIED, errors: Any = "strict") -> str:
    return _resource(anchor, path_names).read_text(_encoding(encoding, path_names), errors)


def path(anchor: Any, *path_names: str) -> Any:
    return as_file(_resource(anchor, path_names))


def is_resource(anchor: Any, *path_names: str) -> bool:
    return _resource(anchor, path_names).is_file()


def contents(anchor: Any, *path_names: str) -> Any:
    return (entry.name for entry in _resource(anchor, path_names).iterdir())
