"""How Python was built and where it is installed. A module has no installation, so most answers are empty."""

from typing import Any

__all__ = ["get_config_var", "get_config_vars", "get_platform", "get_python_version"]

_VARIABLES: dict[str, Any] = {
    "Py_DEBUG": 0,
    "Py_GIL_DISABLED": 0,
    "SIZEOF_LONG": 8,
    "SIZEOF_SIZE_T": 8,
    "SIZEOF_VOID_P": 8,
    "TZPATH": "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo",
    "VERSION": "3.14",
    "abiflags": "",
    "py_version": "3.14.0",
    "py_version_nodot": "314",
    "py_version_short": "3.14",
}


def get_config_var(name: str) -> Any:
    return _VARIABLES.get(name)


def get_config_vars(*args: str) -> Any:
    return [_VARIABLES.get(name) for name in args] if args else _VARIABLES


def get_platform() -> str:
    return "wasi-wasm32"


def get_python_version() -> str:
    return "3.14"
