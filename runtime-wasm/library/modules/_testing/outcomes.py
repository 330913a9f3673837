"""The exceptions that end a test early."""

from typing import Any, NoReturn

is_collecting = False
"""True while the runner imports a test file."""


class OutcomeException(BaseException):
    def __init__(self, msg: str | None = None, pytrace: bool = True) -> None:
        self.msg = msg
        self.pytrace = pytrace

    def __str__(self) -> str:
        return "<" + type(self).__name__ + " instance>" if self.msg is None else self.msg

    def __repr__(self) -> str:
        return self.__str__()


class Skipped(OutcomeException):
    __module__ = "builtins"


class Failed(OutcomeException):
    __module__ = "builtins"


class XFailed(Failed):
    pass


class Exit(Exception):
    def __init__(self, msg: str = "unknown reason", returncode: int | None = None) -> None:
        self.msg = msg
        self.returncode = returncode
        super().__init__(msg)


class UsageError(Exception):
    __module__ = "pytest"


class Skip:
    Exception = Skipped

    def __call__(self, reason: str = "", *, allow_module_level: bool = False) -> NoReturn:
        if is_collecting and not allow_module_level:
            raise UsageError(
                "Using pytest.skip outside of a test will skip the entire module. "
                "If that's your intention, pass `allow_module_level=True`."
            )
        raise Skipped(reason)


class Fail:
    Exception = Failed

    def __call__(self, reason: str = "", pytrace: bool = True) -> NoReturn:
        raise Failed(reason, pytrace)


class XFail:
    Exception = XFailed

    def __call__(self, reason: str = "") -> NoReturn:
        raise XFailed(reason)


class Leave:
    Exception = Exit

    def __call__(self, reason: str = "", returncode: int | None = None) -> NoReturn:
        raise Exit(reason, returncode)


def version_numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdecimal()]


def importorskip(
    modname: str, minversion: str | None = None, reason: str | None = None, *, exc_type: Any = None
) -> Any:
    import importlib

    try:
        module = importlib.import_module(modname)
    except ImportError as error:
        raise Skipped(reason or f"could not import {modname!r}: {error}") from None
    if minversion is not None:
        version = getattr(module, "__version__", None)
        if version is None or version_numbers(version) < version_numbers(minversion):
            raise Skipped(f"module {modname!r} has __version__ {version!r}, required is: {minversion!r}")
    return module
