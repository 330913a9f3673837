"""Asking whether a module can be imported."""

from typing import Any

from pydmrtl.errors import not_implemented
from pydmrtl.intrinsics import UNBOUND
from pydmrtl.module_table import absolute_module_name, linked_module, listed_module, variable_of_module
from pydmrtl.modules import Module

from .machinery import ModuleSpec


def resolve_name(name: str, package: Any) -> str:
    rest = name.lstrip(".")
    if rest == name:
        return name
    if not package:
        raise ImportError(f"no package specified for {name!r} (required for relative module names)")
    return absolute_module_name(rest, package, len(name) - len(rest))


def find_spec(name: str, package: Any = None) -> Any:
    full = resolve_name(name, package)
    if linked_module(full) is UNBOUND and listed_module(full) is UNBOUND:
        return None
    file = variable_of_module(full, "__file__")
    is_package = variable_of_module(full, "__package__") is full
    return ModuleSpec(full, None, origin="built-in" if file is UNBOUND else file, is_package=is_package)


def spec_from_loader(name: str, loader: Any, *, origin: Any = None, is_package: Any = None) -> Any:
    if is_package is None and hasattr(loader, "is_package"):
        try:
            is_package = loader.is_package(name)
        except ImportError:
            pass
    return ModuleSpec(name, loader, origin=origin, is_package=is_package)


def module_from_spec(spec: Any) -> Any:
    if spec.loader is None:
        not_implemented("loading a second copy of a module is not supported")
    module = spec.loader.create_module(spec)
    if module is None:
        module = Module(spec.name)
    module.__spec__, module.__loader__, module.__package__ = spec, spec.loader, spec.parent
    return module


def spec_from_file_location(name: str, location: Any = None, **options: Any) -> Any:
    not_implemented("importing a file while the program runs is not supported")
