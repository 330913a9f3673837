"""`call`, which records and describes calls, and the values that stand for others."""

from typing import Any


class _SentinelObject:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"sentinel.{self.name}"

    def __reduce__(self) -> str:
        return f"sentinel.{self.name}"


class _Sentinel:
    def __init__(self) -> None:
        self._made: dict[str, _SentinelObject] = {}

    def __getattr__(self, name: str) -> Any:
        if name == "__bases__":
            raise AttributeError(name)
        return self._made.setdefault(name, _SentinelObject(name))


class _ANY:
    def __eq__(self, other: Any) -> bool:
        return True

    def __ne__(self, other: Any) -> bool:
        return False

    def __repr__(self) -> str:
        return "<ANY>"


sentinel = _Sentinel()
DEFAULT: Any = sentinel.DEFAULT
ANY = _ANY()


def written(name: str, args: Any, kwargs: Any) -> str:
    arguments = [repr(value) for value in args] + [f"{key}={value!r}" for key, value in kwargs.items()]
    return f"{name}({', '.join(arguments)})"


def joined(path: str, part: str) -> str:
    return path + part if not path or not part or part.startswith("(") else f"{path}.{part}"


def parts_of(value: Any) -> tuple[str, Any, Any] | None:
    """The name, arguments and keywords of a tuple that leaves any of them out."""
    items = list(value)
    name = items.pop(0) if items and isinstance(items[0], str) else ""
    args = items.pop(0) if items and isinstance(items[0], tuple) else ()
    kwargs = items.pop(0) if items else {}
    return None if items else (name, args, kwargs)


class _Call(tuple):  # type: ignore[type-arg]
    """The arguments and keywords of a call, after a name if it is one among a mock's `mock_calls`."""

    __module__ = "unittest.mock"
    _earlier: Any = None

    @property
    def args(self) -> Any:
        return self[-2]

    @property
    def kwargs(self) -> Any:
        return self[-1]

    def _path(self) -> str:
        return self[0] if len(self) == 3 else ""

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, (tuple, list)):
            return NotImplemented
        parts = parts_of(other)
        if parts is None or (self._path() and parts[0] != self._path()):
            return False
        # The expected side comes first, so that `ANY` has its say.
        return (parts[1], parts[2]) == (self.args, self.kwargs)

    def __ne__(self, other: Any) -> Any:
        return not self == other

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return written(joined("call", self._path()), self.args, self.kwargs)

    def __call__(self, /, *args: Any, **kwargs: Any) -> _Call:
        return _Path(self._path() + "()", self)(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name == "_fields" or name.startswith("__") and name not in ("__enter__", "__exit__"):
            raise AttributeError(name)
        return _Path(f"{self._path()}().{name}", self)

    def call_list(self) -> _CallList:
        return _CallList([self] if self._earlier is None else self._earlier.call_list() + [self])


class _Path:
    """`call`, or an attribute of it, before it is called."""

    def __init__(self, path: str, earlier: _Call | None) -> None:
        self._mock_path = path
        self._mock_earlier = earlier

    def __call__(self, /, *args: Any, **kwargs: Any) -> _Call:
        made = _Call((self._mock_path, args, kwargs))
        made._earlier = self._mock_earlier
        return made

    def __getattr__(self, name: str) -> _Path:
        if name in ("_fields", "__wrapped__", "__bases__", "__test__"):
            raise AttributeError(name)
        return _Path(joined(self._mock_path, name), self._mock_earlier)

    def __repr__(self) -> str:
        return joined("call", self._mock_path)


class _CallList(list):  # type: ignore[type-arg]
    def __contains__(self, value: Any) -> bool:
        if not isinstance(value, list):
            return list.__contains__(self, value)
        return any(self[start : start + len(value)] == value for start in range(len(self) - len(value) + 1))

    def __repr__(self) -> str:
        text = repr(list(self))
        return text if len(text) <= 80 else "[" + ",\n ".join([repr(item) for item in self]) + "]"


call = _Path("", None)
