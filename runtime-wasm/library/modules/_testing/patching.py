"""The `monkeypatch` fixture."""

from typing import Any

import pytest

from pydmrtl.classes import class_entry
from pydmrtl.intrinsics import UNBOUND, is_instance

from .fixtures import built_in

ABSENT: Any = object()


def owner_and_name(path: Any) -> tuple[Any, str]:
    from .targets import resolve

    if not isinstance(path, str) or "." not in path:
        raise TypeError(f"must be absolute import path string, not {path!r}")
    owner, _, name = path.rpartition(".")
    return resolve(owner), name


def stored_attribute(target: Any, name: str) -> Any:
    """What to put back: for a class, the descriptor itself, and only if it is not inherited."""
    if is_instance(target, type):
        value = class_entry(target, name)
        return ABSENT if value is UNBOUND else value
    return getattr(target, name, ABSENT)


def restore_attribute(target: Any, name: str, value: Any) -> None:
    if value is ABSENT:
        delattr(target, name)
    else:
        setattr(target, name, value)


def restore_item(table: Any, key: Any, value: Any) -> None:
    if value is not ABSENT:
        table[key] = value
    elif key in table:
        del table[key]


class MonkeyPatch:
    def __init__(self) -> None:
        self._undoers: list[Any] = []

    @classmethod
    def context(cls) -> Any:
        return Context(cls())

    def setattr(self, target: Any, name: Any, value: Any = ABSENT, raising: bool = True) -> None:
        if value is ABSENT:
            value = name
            target, name = owner_and_name(target)
        if raising and not hasattr(target, name):
            raise AttributeError(f"{target!r} has no attribute {name!r}")
        previous = stored_attribute(target, name)
        setattr(target, name, value)
        self._undoers.append(lambda: restore_attribute(target, name, previous))

    def delattr(self, target: Any, name: Any = ABSENT, raising: bool = True) -> None:
        if name is ABSENT:
            target, name = owner_and_name(target)
        if hasattr(target, name):
            previous = stored_attribute(target, name)
            delattr(target, name)
            self._undoers.append(lambda: restore_attribute(target, name, previous))
        elif raising:
            raise AttributeError(name)

    def setitem(self, dic: Any, name: Any, value: Any) -> None:
        previous = dic.get(name, ABSENT)
        dic[name] = value
        self._undoers.append(lambda: restore_item(dic, name, previous))

    def delitem(self, dic: Any, name: Any, raising: bool = True) -> None:
        if name in dic:
            previous = dic[name]
            del dic[name]
            self._undoers.append(lambda: restore_item(dic, name, previous))
        elif raising:
            raise KeyError(name)

    def setenv(self, name: str, value: Any, prepend: str | None = None) -> None:
        import os

        text = f"{value}{prepend}{os.environ[name]}" if prepend and name in os.environ else str(value)
        self.setitem(os.environ, name, text)

    def delenv(self, name: str, raising: bool = True) -> None:
        import os

        self.delitem(os.environ, name, raising)

    def chdir(self, path: Any) -> None:
        import os

        previous = os.getcwd()
        os.chdir(path)
        self._undoers.append(lambda: os.chdir(previous))

    def syspath_prepend(self, path: Any) -> None:
        raise NotImplementedError("syspath_prepend is not supported: imports are resolved when the tests are built")

    def undo(self) -> None:
        while self._undoers:
            self._undoers.pop()()


class Context:
    def __init__(self, patcher: MonkeyPatch) -> None:
        self.patcher = patcher

    def __enter__(self) -> MonkeyPatch:
        return self.patcher

    def __exit__(self, *details: Any) -> None:
        self.patcher.undo()


@built_in()
def monkeypatch() -> Any:
    with MonkeyPatch.context() as patcher:
        yield patcher


pytest.MonkeyPatch = MonkeyPatch
