"""Compiles a library, makes instances of it, and calls them."""

from __future__ import annotations

import array
import codecs
import dataclasses
import datetime
import decimal
import enum
import json
import os
import sys
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from . import _native
from ._errors import CompileError, PythonError, python_error

# Threads have at least 8 MiB on Linux and macOS, and may have less elsewhere.
STACK = 4 << 20 if sys.platform in ("linux", "darwin") else 1 << 20
MICROSECOND = datetime.timedelta(microseconds=1)
FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "decimal": decimal.Decimal,
    "date": datetime.date.fromisoformat,
    "datetime": datetime.datetime.fromisoformat,
    "time": datetime.time.fromisoformat,
}
# A subclass crosses as its base. `str()` would call a `__str__` of its own.
AS_BUILTIN: list[tuple[Any, Callable[[Any], Any]]] = [
    (int, int.__int__),
    (float, float.__float__),
    (str, str.__str__),
    (bytes | bytearray | memoryview, bytes),
    (tuple, tuple),
    (Sequence | array.array, list),
    (set | frozenset, set),
    (Mapping, dict),
]


def compile(source: str, *, name: str = "library.py", modules: Mapping[str, str] | None = None) -> Library:
    """Compiles source text as `pydm-wasm build --lib` does. `modules` maps paths such as `"util.py"` to more of it."""
    built = _native.compile(name, source, list((modules or {}).items()), "wasm")
    if isinstance(built, str):
        raise CompileError(built)
    return Library(built)


def load(path: str | os.PathLike[str]) -> Library:
    """Reads a module that `pydm-wasm build --lib` made."""
    return Library(Path(path).read_bytes())


class Library:
    """A library module. A `ValueError` says that the bytes are not one."""

    def __init__(self, wasm: bytes) -> None:
        self.wasm = wasm
        interface, self.signatures, self._instantiate = _native.load(wasm)
        self._interface = json.loads(interface)

    def instantiate(
        self,
        *,
        host: Mapping[str, Callable[..., Any]] | None = None,
        max_memory: int | None = None,
        time_limit: float | None = None,
    ) -> Instance:
        """Makes an instance with state of its own, and runs its top level.

        `host` supplies the `@host` functions. A call that outlasts `time_limit` seconds raises `TimeoutError`,
        and so does every call after it.
        """
        return Instance(_Session(self, host or {}, max_memory, time_limit))


class Instance:
    """Its attributes are the library's exported functions and classes."""

    def __init__(self, session: _Session) -> None:
        self.__session = session

    def __getattr__(self, name: str) -> Any:
        session = self.__session
        if name in session.classes:
            return _Class(session, name)
        if name not in session.functions:
            raise AttributeError(f"the library exports nothing named {name!r}")
        return lambda *args, **kwargs: session.call(name, args, kwargs)

    def __dir__(self) -> list[str]:
        return [*self.__session.functions, *self.__session.classes]


class _Class:
    def __init__(self, session: _Session, name: str) -> None:
        self.__session, self.__name = session, name

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.__session.call(self.__name, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        return self.__session.member(self.__name, name, ())


class Handle:
    """An instance of an exported class. It is freed when it is collected, or at the end of a `with` block."""

    _session: _Session
    _class: str
    _number: int

    def __init__(self, session: _Session, name: str, number: int) -> None:
        vars(self).update(_session=session, _class=name, _number=number)
        # A collection may come at any time, even in the middle of a call, so the release waits for the next one.
        weakref.finalize(self, session.unused.append, number)

    def __getattr__(self, name: str) -> Any:
        return self._session.member(self._class, name, (self,))

    def __setattr__(self, name: str, value: Any) -> None:
        if (name, "setter") not in self._session.classes[self._class]:
            raise AttributeError(f"{self._class!r} has no attribute {name!r} that can be set")
        self._session.call(f"{self._class}.{name}=", (self, value), {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        with self._session.lock:
            self._session.release(self._number)

    def __repr__(self) -> str:
        return f"<handle of {self._class}>"


class _Session:
    def __init__(
        self, library: Library, host: Mapping[str, Callable[..., Any]], max_memory: int | None, time_limit: float | None
    ) -> None:
        interface = library._interface
        self.functions = [function["name"] for function in interface.get("functions", [])]
        self.classes = {
            found["name"]: {(it["name"], it.get("role", "function")) for it in found["shape"]["class"]["members"]}
            for found in interface.get("types", [])
            if "class" in found["shape"]
        }
        self.lock = threading.RLock()
        self.unused: list[int] = []
        declared = {function["name"]: function["parameters"] for function in interface.get("hosts", [])}
        supplied = [(name, _spreading(function, declared.get(name, []))) for name, function in host.items()]
        self._call, self.release = library._instantiate(_Hooks(self), supplied, max_memory, time_limit, STACK)

    def call(self, path: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        with self.lock:
            while self.unused:
                self.release(self.unused.pop())
            return self._call(path, args, list(kwargs.items()))

    def member(self, owner: str, name: str, receiver: tuple[Handle, ...]) -> Any:
        members, path = self.classes[owner], f"{owner}.{name}"
        if (name, "function") in members:
            return lambda *args, **kwargs: self.call(path, args, kwargs)
        if (name, "method") in members:
            return lambda *args, **kwargs: self.call(path, receiver + args, kwargs)
        if receiver and (name, "getter") in members:
            return self.call(path, receiver, {})
        raise AttributeError(f"{owner!r} exports no attribute {name!r}")


def _spreading(function: Callable[..., Any], parameters: list[dict[str, Any]]) -> Callable[[tuple[Any, ...]], Any]:
    """A request ends in a dict if the function has keyword parameters."""
    if any(parameter.get("kind") in ("keyword_only", "keywords") for parameter in parameters):
        return lambda values: function(*values[:-1], **values[-1])
    return lambda values: function(*values)


class _Hooks:
    """What the native code calls. Python's collector cannot see that reference, so this must not hold the session."""

    def __init__(self, session: _Session) -> None:
        self.session = weakref.ref(session)
        self.sent: BaseException | None = None
        self.unread = b""
        self.decoders = [codecs.getincrementaldecoder("utf-8")("surrogateescape") for _ in range(2)]

    def outward(self, value: Any) -> tuple[str, Any]:
        if isinstance(value, Handle):
            is_own = value._session is self.session()
            return ("handle", value._number) if is_own else ("opaque", "a handle of another instance")
        if isinstance(value, enum.Enum):
            return "same", value.value if isinstance(value.value, int | str) else value.name
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return "same", {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if isinstance(value, decimal.Decimal):
            return "decimal", str(value)
        if isinstance(value, datetime.timedelta):
            return "timedelta", value // MICROSECOND
        for temporal in datetime.datetime, datetime.date, datetime.time:
            if isinstance(value, temporal):
                return temporal.__name__, value.isoformat()
        for base, convert in AS_BUILTIN:
            if isinstance(value, base):
                return "same", convert(value)
        return ("callback", _spreading(value, [])) if callable(value) else ("opaque", type(value).__name__)

    def inward(self, kind: str, held: Any) -> Any:
        if kind == "handle":
            session = self.session()
            return None if session is None else Handle(session, *held)
        return held * MICROSECOND if kind == "timedelta" else FROM_TEXT[kind](held)

    def describe(self, error: BaseException) -> tuple[str, str, str]:
        self.sent = error
        if isinstance(error, PythonError):
            return error.type, error.message, error.traceback
        is_key = isinstance(error, KeyError) and len(error.args) == 1
        return type(error).__name__, str(error.args[0] if is_key else error), ""

    def error(self, name: str, message: str, traceback: str, is_from_host: bool) -> BaseException:
        sent, self.sent = self.sent, None
        return sent if is_from_host and sent is not None else python_error(name, message, traceback)

    def read(self, count: int) -> bytes:
        self.unread = self.unread or sys.stdin.readline().encode("utf-8", "surrogateescape")
        data, self.unread = self.unread[:count], self.unread[count:]
        return data

    def write_out(self, data: bytes) -> None:
        sys.stdout.write(self.decoders[0].decode(data))

    def write_error(self, data: bytes) -> None:
        sys.stderr.write(self.decoders[1].decode(data))
