"""`os.environ`. It asks the host when it is first used, so that importing `os` needs no call."""

from _collections_abc import Mapping, MutableMapping
from typing import Any

from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.strings import as_str

from .environment import WORKING_FOLDER, granted_variables
from .errors import INVALID, fail


def check_variable(name: str, value: str) -> None:
    if "\0" in name or "\0" in value:
        value_error("embedded null byte")
    if "=" in name:
        value_error("illegal environment variable name")
    if not name:
        fail(INVALID)


def _text(value: Any) -> str:
    if not is_instance(value, str):
        type_error("str expected, not " + type_name(value))
    return as_str(value)


class _Environ(MutableMapping):
    __module__ = "os"

    _variables: dict[str, str] | None = None

    def _table(self) -> dict[str, str]:
        if self._variables is not None:
            return self._variables
        table: dict[str, str] = {}
        for variable in granted_variables():
            name, equals, value = variable.partition("=")
            if equals and not variable.startswith(WORKING_FOLDER):
                table[name] = value
        self._variables = table
        return table

    def __getitem__(self, key: Any) -> str:
        return self._table()[_text(key)]

    def get(self, key: Any, default: Any = None) -> Any:
        return self._table().get(_text(key), default)

    def __contains__(self, key: Any) -> bool:
        return _text(key) in self._table()

    def __setitem__(self, key: Any, value: Any) -> None:
        check_variable(_text(key), _text(value))
        self._table()[_text(key)] = _text(value)

    def __delitem__(self, key: Any) -> None:
        del self._table()[_text(key)]

    def __iter__(self) -> Any:
        return iter(list(self._table()))

    def __len__(self) -> int:
        return len(self._table())

    def __repr__(self) -> str:
        return f"environ({self._table()!r})"

    def copy(self) -> dict[str, str]:
        return self._table().copy()

    def setdefault(self, key: Any, value: Any) -> str:  # type: ignore[override]
        if key not in self:
            self[key] = value
        return self[key]

    def __or__(self, other: Any) -> Any:
        return {**self._table(), **other} if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return {**other, **self._table()} if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self


environ = _Environ()
