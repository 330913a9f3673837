"""Finds what a dotted name such as `"pkg.mod.attr"` stands for, among the modules that are linked."""

import importlib
from typing import Any


def longest_import(parts: list[str]) -> tuple[Any, list[str]]:
    """The innermost module that the parts start with, and the rest of them."""
    module, count = importlib.import_module(parts[0]), 1
    while count < len(parts):
        try:
            module = importlib.import_module(".".join(parts[: count + 1]))
        except ModuleNotFoundError:
            break
        count += 1
    return module, parts[count:]


def resolve(name: str) -> Any:
    value, rest = longest_import(name.split("."))
    for part in rest:
        value = getattr(value, part)
    return value
