"""Finds the folder that a package was built from. Its files are not in the module, so the sandbox must grant it."""

import os
from typing import Any

from pydmrtl.errors import not_implemented
from pydmrtl.intrinsics import UNBOUND
from pydmrtl.module_table import import_by_name, linked_module
from pydmrtl.modules import import_failed


def folder_of_module(module: Any) -> str:
    places = getattr(module, "__path__", None)
    file = getattr(module, "__file__", None)
    folder = places[0] if places else None if file is None else os.path.dirname(file) or "."
    if folder is None or not os.path.isdir(folder):
        name = module.__name__
        not_implemented(f"the files of {name!r} were not embedded when the program was built, and no --dir grants them")
    return os.path.abspath(folder)  # type: ignore[no-any-return]


def folder_of(name: str) -> str:
    """A package that holds only data is never imported, so it is looked for under the nearest that is linked."""
    parent, _, child = name.rpartition(".")
    if not parent or linked_module(name) is not UNBOUND:
        return folder_of_module(import_by_name(name))
    above = folder_of(parent)
    folder = os.path.join(above, child)
    if os.path.isdir(folder):
        return folder
    if not os.path.isfile(folder + ".py"):
        import_failed(name)
    return above
