"""Variables whose values belong to a context, such as an asynchronous task."""

from typing import Any

from pydmrtl.errors import key_error, runtime_error, type_error, value_error
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import has_type, is_instance
from pydmrtl.objects import address_text

__all__ = ("Context", "ContextVar", "Token", "copy_context")
__native__ = True


class _Missing:
    __slots__ = ()

    def __repr__(self) -> str:
        return "<Token.MISSING>"


class _Absent:
    """Unlike `Token.MISSING`, its instance can be no variable's value."""

    __slots__ = ()


_ABSENT = _Absent()


class Context:
    """Copies share one dict until either is changed."""

    __module__ = "_contextvars"
    __slots__ = ("_values", "_is_shared", "_is_entered", "__weakref__")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self) -> None:
        self._values: dict[ContextVar, Any] = _NO_VALUES
        self._is_shared = True
        self._is_entered = False

    def run(self, callable: Any, /, *args: Any, **kwargs: Any) -> Any:
        outer = self._enter()
        try:
            return callable(*args, **kwargs)
        finally:
            self._leave(outer)

    def _enter(self) -> Context:
        global _current
        if self._is_entered:
            runtime_error(f"cannot enter context: {self!r} is already entered")
        self._is_entered = True
        outer, _current = _current, self
        return outer

    def _leave(self, outer: Context) -> None:
        global _current
        self._is_entered = False
        _current = outer

    def _own_values(self) -> dict[ContextVar, Any]:
        if self._is_shared:
            self._values = self._values.copy()
            self._is_shared = False
        return self._values

    def copy(self) -> Context:
        copied = Context()
        copied._values = self._values
        self._is_shared = True
        return copied

    def __getitem__(self, key: Any, /) -> Any:
        if key not in self:
            key_error(key)
        return self._values[key]

    def __contains__(self, key: Any, /) -> bool:
        if not has_type(key, ContextVar):
            type_error(f"a ContextVar key was expected, got {key!r}")
        return key in self._values

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self._values[key] if key in self else default

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Any:
        return iter(list(self._values))

    def keys(self) -> Any:
        return self._values.copy().keys()

    def values(self) -> Any:
        return self._values.copy().values()

    def items(self) -> Any:
        return self._values.copy().items()

    def __eq__(self, other: Any, /) -> Any:
        return self._values == other._values if has_type(other, Context) else NotImplemented


_NO_VALUES: dict[Any, Any] = {}
_current = Context()


def copy_context() -> Context:
    return _current.copy()


class ContextVar:
    __module__ = "_contextvars"
    __slots__ = ("_name", "_default")

    def __init__(self, name: str, /, *, default: Any = _ABSENT) -> None:
        if not is_instance(name, str):
            type_error("context variable name must be a str")
        self._name = name
        self._default = default

    @property
    def name(self) -> str:
        return self._name

    def get(self, default: Any = _ABSENT, /) -> Any:
        value = _current._values.get(self, default)
        if has_type(value, _Absent):
            value = self._default
            if has_type(value, _Absent):
                raise LookupError(self)
        return value

    def set(self, value: Any, /) -> Token:
        values = _current._own_values()
        token = object.__new__(Token)
        token._context = _current
        token._var = self
        token._old_value = values.get(self, _ABSENT)
        token._is_used = False
        values[self] = value
        return token

    def reset(self, token: Any, /) -> None:
        if not has_type(token, Token):
            type_error(f"expected an instance of Token, got {token!r}")
        if token._is_used:
            runtime_error(f"{token!r} has already been used once")
        if token._var is not self:
            value_error(f"{token!r} was created by a different ContextVar")
        if token._context is not _current:
            value_error(f"{token!r} was created in a different Context")
        token._is_used = True
        before = token._old_value
        if not has_type(before, _Absent):
            _current._own_values()[self] = before
        elif has_type(_current._own_values().pop(self, _ABSENT), _Absent):
            raise LookupError(self)

    def __repr__(self) -> str:
        default = "" if has_type(self._default, _Absent) else f" default={self._default!r}"
        return f"<ContextVar name={self._name!r}{default} at {address_text(self)}>"

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)


class Token:
    __module__ = "_contextvars"
    __slots__ = ("_context", "_var", "_old_value", "_is_used")
    __hash__ = None  # type: ignore[assignment]

    MISSING = _Missing()

    _context: Context
    _var: ContextVar
    _old_value: Any
    _is_used: bool

    def __new__(cls, *args: Any) -> Token:
        runtime_error("Tokens can only be created by ContextVars")

    @property
    def var(self) -> ContextVar:
        return self._var

    @property
    def old_value(self) -> Any:
        before = self._old_value
        return Token.MISSING if has_type(before, _Absent) else before

    def __enter__(self) -> Token:
        return self

    def __exit__(self, kind: Any, value: Any, trace: Any, /) -> None:
        self._var.reset(self)

    def __repr__(self) -> str:
        return f"<Token{' used' if self._is_used else ''} var={self._var!r} at {address_text(self)}>"

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)
