"""What the classes that CPython has in C share."""

from typing import Any, NoReturn

from pydmrtl.errors import attribute_error


class _Absent:
    __slots__ = ()


ABSENT: Any = _Absent()
"""The default of a parameter for which `None` is a value like any other."""


def read_only(owner: str) -> Any:
    """Like `property`, but an assignment fails as it does for a computed attribute of the C class `owner`."""

    def decorate(getter: Any) -> property:
        name = getter.__name__

        def refuse(instance: Any, value: Any = None) -> NoReturn:
            attribute_error(f"attribute '{name}' of '{owner}' objects is not writable", name)

        return property(getter, refuse, refuse)

    return decorate


def read_only_member(getter: Any) -> Any:
    """The same for a field of a C structure."""
    return property(getter, _refuse_member, _refuse_member)


def _refuse_member(instance: Any, value: Any = None) -> NoReturn:
    raise AttributeError("readonly attribute")
