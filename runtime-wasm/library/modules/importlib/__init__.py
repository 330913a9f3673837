"""Importing by name. Only the modules that were linked into the program can be found."""

from typing import Any, NoReturn

from pydmrtl.errors import not_implemented, type_error, value_error
from pydmrtl.markers import keyed
from pydmrtl.module_table import absolute_module_name, builtin_import, import_by_name

__all__ = ["__import__", "import_module", "invalidate_caches", "reload"]

__import__ = builtin_import


@keyed("name")
def import_module(name: str, package: Any = None) -> Any:
    if not name.startswith("."):
        if not name:
            value_error("Empty module name")
        return import_by_name(name)
    if not package:
        type_error(f"the 'package' argument is required to perform a relative import for {name!r}")
    rest = name.lstrip(".")
    return import_by_name(absolute_module_name(rest, package, len(name) - len(rest)))


def invalidate_caches() -> None:
    """There are none."""


def reload(module: Any) -> NoReturn:
    not_implemented("`importlib.reload` is not supported")
