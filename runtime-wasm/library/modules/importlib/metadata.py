"""The records of installed distributions. A module carries none, so every search finds nothing."""

from typing import Any, NoReturn


class PackageNotFoundError(ModuleNotFoundError):
    def __str__(self) -> str:
        return f"No package metadata was found for {self.name}"

    @property
    def name(self) -> Any:  # type: ignore[override]
        return self.args[0]


def distribution(distribution_name: str) -> NoReturn:
    raise PackageNotFoundError(distribution_name)


version = metadata = requires = files = distribution


class EntryPoints(tuple):  # type: ignore[type-arg]
    __slots__ = ()

    def select(self, **params: Any) -> Any:
        return self


def entry_points(**params: Any) -> EntryPoints:
    return EntryPoints()


def distributions(**kwargs: Any) -> Any:
    return iter(())


def packages_distributions() -> dict[str, list[str]]:
    return {}
