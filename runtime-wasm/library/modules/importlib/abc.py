"""The base classes of import hooks."""

from abc import ABC
from typing import Any

__all__ = ["Loader", "MetaPathFinder", "PathEntryFinder"]


class _Finder(ABC):  # noqa: B024
    def invalidate_caches(self) -> None:  # noqa: B027
        """For a finder that keeps any."""


class MetaPathFinder(_Finder):
    pass


class PathEntryFinder(_Finder):
    pass


class Loader(ABC):  # noqa: B024
    def create_module(self, spec: Any) -> Any:
        """`None` asks for an ordinary module."""
        return None
