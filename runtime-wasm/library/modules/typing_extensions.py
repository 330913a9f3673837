"""The backports of `typing`, which are all in Python 3.14. It comes before PyPI's, which needs CPython's internals."""

# A statement that imports only `typing` is taken to be for the type checker.
import sys as _sys, typing as _typing  # noqa: E401, F401, I001
from typing import Any as _Any

from pydmrtl.attributes import get_attr_or_unbound
from pydmrtl.intrinsics import UNBOUND
from pydmrtl.markers import keyed

__all__ = _typing.__all__


@keyed("name")
def __getattr__(name: str) -> _Any:
    if name == "deprecated":
        from warnings import deprecated

        return deprecated
    if name == "get_original_bases":
        from types import get_original_bases

        return get_original_bases
    if name == "Buffer":
        from collections import abc

        return abc.Buffer
    value = get_attr_or_unbound(_typing, name)
    if value is UNBOUND:
        raise AttributeError(f"module 'typing_extensions' has no attribute '{name}'")
    return value
