"""The data files of packages."""

from typing import Any, NoReturn

from pydmrtl.errors import not_implemented


def get_data(package: str, resource: str) -> NoReturn:
    """Where both names are literal, or the first is `__name__` or `__package__`, the compiler embeds the file."""
    not_implemented(f"pkgutil.get_data: {resource!r} of {package!r} was not embedded when the program was built")


def extend_path(path: Any, name: str) -> Any:
    return path
