"""The records of installed distributions. A module carries none, but a test finds its own project's version."""

from typing import Any, NoReturn

from pydmrtl.intrinsics import UNBOUND
from pydmrtl.module_table import linked_module


class PackageNotFoundError(ModuleNotFoundError):
    def __str__(self) -> str:
        return f"No package metadata was found for {self.name}"

    @property
    def name(self) -> Any:  # type: ignore[override]
        return self.args[0]


def distribution(distribution_name: str) -> NoReturn:
    raise PackageNotFoundError(distribution_name)


metadata = requires = files = distribution


def version(distribution_name: str) -> Any:
    if linked_module("_testing.session") is not UNBOUND:
        from _testing.distribution import version_of

        found = version_of(distribution_name)
        if found is not None:
            return found
    raise PackageNotFoundError(distribution_name)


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
