"""The built-in functions that need an interpreter. A library may name one, as long as it does not call it."""

from typing import Any, NoReturn

from .errors import not_implemented
from .intrinsics import UNBOUND, name_set
from .markers import builtin, keyed


@builtin("eval")
def builtin_eval(*args: Any, **kwargs: Any) -> NoReturn:
    not_implemented("`eval` is not supported")


@builtin("exec")
def builtin_exec(*args: Any, **kwargs: Any) -> NoReturn:
    not_implemented("`exec` is not supported")


@builtin("compile")
def builtin_compile(*args: Any, **kwargs: Any) -> NoReturn:
    not_implemented("`compile` is not supported")


@builtin("locals")
def builtin_locals() -> NoReturn:
    not_implemented("`locals` is not supported")


@keyed("name")
def note_local(snapshot: dict[str, Any], name: str, value: Any) -> None:
    """Where a library calls `locals()` by that name, the compiler builds the dict with this."""
    if value is not UNBOUND:
        name_set(snapshot, name, value)
