"""What an import hook describes a module with."""

from typing import Any

SOURCE_SUFFIXES = [".py"]
BYTECODE_SUFFIXES: list[str] = []
EXTENSION_SUFFIXES: list[str] = []


def all_suffixes() -> list[str]:
    return SOURCE_SUFFIXES + BYTECODE_SUFFIXES + EXTENSION_SUFFIXES


class ModuleSpec:
    def __init__(
        self, name: str, loader: Any, *, origin: Any = None, loader_state: Any = None, is_package: Any = None
    ) -> None:
        self.name = name
        self.loader = loader
        self.origin = origin
        self.loader_state = loader_state
        self.submodule_search_locations: list[str] | None = [] if is_package else None
        self.has_location = False
        self.cached = None

    @property
    def parent(self) -> str:
        return self.name.rpartition(".")[0] if self.submodule_search_locations is None else self.name

    def __repr__(self) -> str:
        origin = "" if self.origin is None else f", origin={self.origin!r}"
        return f"ModuleSpec(name={self.name!r}, loader={self.loader!r}{origin})"
