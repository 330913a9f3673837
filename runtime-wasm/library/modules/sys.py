"""The running program's arguments, streams and limits.

Every program that prints imports this module, so its top level only binds constants and functions.
"""

from typing import Any, NoReturn

from pydmrtl.codecs import decode_utf8
from pydmrtl.errors import type_error, type_name
from pydmrtl.frames import running_frame
from pydmrtl.intrinsics import has_type, is_instance
from pydmrtl.main import write_chain
from pydmrtl.markers import keyed
from pydmrtl.module_table import MODULE_TABLE
from pydmrtl.module_table import meta_path as _meta_path
from pydmrtl.number_text import get_int_digit_limit, set_int_digit_limit
from pydmrtl.primitives.system import argument_at, argument_count
from pydmrtl.raising import handled_exception
from pydmrtl.streams import STANDARD_ERROR, STANDARD_INPUT, STANDARD_OUTPUT, change_recursion_limit, get_recursion_limit

argv: list[str]
path: list[str]

__native__ = True

stdin = __stdin__ = STANDARD_INPUT
stdout = __stdout__ = STANDARD_OUTPUT
stderr = __stderr__ = STANDARD_ERROR

abiflags = ""
base_exec_prefix = base_prefix = exec_prefix = prefix = ""
byteorder = "little"
builtin_module_names = ("builtins", "sys")
dont_write_bytecode = True
executable = ""
float_repr_style = "short"
hexversion = 0x030E00F0
maxsize = 0x7FFF_FFFF_FFFF_FFFF
maxunicode = 0x10FFFF
modules = MODULE_TABLE
platform = "wasi"
pycache_prefix = None
version = "3.14.0 (pydm-wasm)"
warnoptions: list[str] = []


@keyed("name")
def __getattr__(name: str) -> Any:
    global argv, path
    if name == "argv":
        argv = [decode_utf8(argument_at(index), "surrogateescape") for index in range(argument_count())]
        return argv
    if name == "path":
        path = []
        return path
    if name == "meta_path":
        return _meta_path()
    if name == "implementation":
        from _sysinfo import implementation  # type: ignore[import-not-found]

        return implementation
    if name == "int_info":
        from _sysinfo import int_info

        return int_info
    if name == "float_info":
        from _sysinfo import float_info

        return float_info
    if name == "flags":
        from _sysinfo import flags

        return flags
    if name == "hash_info":
        from _sysinfo import hash_info

        return hash_info
    if name == "version_info":
        from _sysinfo import version_info

        return version_info
    raise AttributeError("module 'sys' has no attribute '" + name + "'")


def exit(status: Any = None, /) -> NoReturn:
    if status is None:
        raise SystemExit
    # CPython raises with this as the exception's unnormalised value, so a tuple is its arguments.
    if is_instance(status, tuple):
        raise SystemExit(*status)
    if is_instance(status, SystemExit):
        raise status
    raise SystemExit(status)


def exception() -> Any:
    return handled_exception


def exc_info() -> tuple[Any, Any, Any]:
    error: Any = handled_exception
    if error is None:
        return None, None, None
    return type(error), error, error.__traceback__


def _getframe(depth: int = 0, /) -> Any:
    return running_frame(depth)


def _getframemodulename(depth: int = 0) -> Any:
    try:
        return running_frame(depth).f_globals["__name__"]
    except ValueError:
        return None


def excepthook(exctype: Any, value: Any, traceback: Any, /) -> None:
    if not is_instance(value, BaseException):
        type_error(f"print_exception(): Exception expected for value, {type_name(value)} found")
    write_chain(value, None)


__excepthook__ = excepthook


def displayhook(value: Any, /) -> None:
    if value is not None:
        print(repr(value))


__displayhook__ = displayhook


def gettrace() -> None:
    return None


def getprofile() -> None:
    return None


def audit(event: str, /, *args: Any) -> None:
    """No hook can be added, so nothing hears of the event."""


def getsizeof(object: Any, default: Any = None) -> Any:
    from _sizes import size_of

    try:
        return size_of(object)
    except TypeError:
        if default is None:
            raise
        return default


_switch_interval = 0.005


def getswitchinterval() -> float:
    return _switch_interval


def setswitchinterval(interval: Any, /) -> None:
    """With one thread, the setting is only remembered."""
    global _switch_interval
    if interval <= 0:
        raise ValueError("switch interval must be strictly positive")
    _switch_interval = float(interval)


def getrecursionlimit() -> int:
    return get_recursion_limit()


def setrecursionlimit(limit: Any, /) -> None:
    change_recursion_limit(limit)


def get_int_max_str_digits() -> int:
    return get_int_digit_limit()


def set_int_max_str_digits(maxdigits: Any) -> None:
    set_int_digit_limit(maxdigits)


def intern(string: Any, /) -> Any:
    # Equal strings are already identical.
    if has_type(string, str):
        return string
    if is_instance(string, str):
        type_error("can't intern subclass of string")
    type_error("intern() argument must be str, not " + ("None" if string is None else type_name(string)))


def getdefaultencoding() -> str:
    return "utf-8"


def getfilesystemencoding() -> str:
    return "utf-8"


def getfilesystemencodeerrors() -> str:
    return "surrogateescape"


def is_finalizing() -> bool:
    return False
