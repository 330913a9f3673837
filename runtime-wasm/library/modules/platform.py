"""What the program runs on. A module knows nothing of its host, so the answers are the same everywhere."""

from collections import namedtuple

uname_result = namedtuple("uname_result", "system node release version machine processor", module="platform")


def python_implementation() -> str:
    return "pydm-wasm"


def python_version() -> str:
    return "3.14.0"


def python_version_tuple() -> tuple[str, str, str]:
    return ("3", "14", "0")


def system() -> str:
    return "wasi"


def machine() -> str:
    return "wasm32"


def _unknown() -> str:
    """CPython gives an empty string for what it cannot find out."""
    return ""


node = release = version = processor = python_compiler = python_branch = python_revision = _unknown


def uname() -> uname_result:
    return uname_result(system(), "", "", "", machine(), "")


def platform(aliased: bool = False, terse: bool = False) -> str:
    return "wasi-wasm32"


def architecture(executable: str = "", bits: str = "", linkage: str = "") -> tuple[str, str]:
    """C sizes, as `struct` and `sys.maxsize` give them, are those of a 64-bit machine."""
    return ("64bit", linkage)


def libc_ver(executable: object = None, lib: str = "", version: str = "", chunksize: int = 0) -> tuple[str, str]:
    return (lib, version)
