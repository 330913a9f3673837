"""The data files of packages, and objects by their dotted names."""

from typing import Any

from pydmrtl.errors import value_error
from pydmrtl.module_table import import_by_name


def get_data(package: str, resource: str) -> bytes:
    """Where both names are literal, or the first is `__name__` or `__package__`, the compiler embeds the file."""
    from _packages import folder_of

    with open(f"{folder_of(package)}/{resource}", "rb") as file:
        return file.read()


def extend_path(path: Any, name: str) -> Any:
    return path


def resolve_name(name: str) -> Any:
    """The object that `package.module:attribute` or `package.module.attribute` names."""
    module, colon, attributes = name.partition(":")
    parts, rest = module.split("."), attributes.split(".") if attributes else []
    if not all([part.isidentifier() for part in parts + rest]):
        value_error(f"invalid format: {name!r}")
    if colon:
        value = import_by_name(module)
    else:
        from _testing.targets import longest_import

        value, rest = longest_import(parts)
    for part in rest:
        value = getattr(value, part)
    return value
