"""`pytest.raises`."""

from typing import Any

from pydmrtl.intrinsics import has_type, is_instance, is_subtype

from .outcomes import Failed
from .texts import headline

search: Any = None
"""`re.search`, unless every pattern in the program is plain text."""


def matches(pattern: Any, text: str) -> bool:
    if search is not None:
        return search(pattern, text) is not None
    if not has_type(pattern, str) or any(letter in "\\.^$*+?{}[]|()" for letter in pattern):
        raise NotImplementedError("a pattern needs a file that imports pytest and spells `match`")
    return pattern in text


def full_text(error: BaseException) -> str:
    text = str(error)
    for note in getattr(error, "__notes__", ()):
        text += "\n" + note
    return text


def require_match(pattern: Any, error: BaseException) -> None:
    text = full_text(error)
    if not matches(pattern, text):
        written = pattern if is_instance(pattern, str) else pattern.pattern
        hint = "\n Did you mean to `re.escape()` the regex?" if written == text else ""
        raise AssertionError(
            f"Regex pattern did not match.\n  Expected regex: {written!r}\n  Actual message: {text!r}{hint}"
        )


class ExceptionInfo:
    def __init__(self, error: BaseException | None = None) -> None:
        self._error = error

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    @property
    def value(self) -> Any:
        if self._error is None:
            raise AssertionError(".value can only be used after the context manager exits")
        return self._error

    @property
    def tb(self) -> Any:
        return self.value.__traceback__

    @property
    def typename(self) -> Any:
        return self.value.__class__.__name__

    @property
    def type(self) -> Any:
        return self.value.__class__

    def errisinstance(self, exc: Any) -> bool:
        return isinstance(self.value, exc)

    def exconly(self, tryshort: bool = False) -> str:
        return headline(self.value)

    def match(self, regexp: Any) -> bool:
        require_match(regexp, self.value)
        return True

    def group_contains(self, expected_exception: Any, *, match: Any = None, depth: int | None = None) -> bool:
        if not is_instance(self.value, BaseExceptionGroup):
            raise AssertionError("Captured exception is not an instance of `BaseExceptionGroup`")
        pending = [(inner, 1) for inner in self.value.exceptions]
        for error, level in pending:
            if is_instance(error, BaseExceptionGroup):
                pending.extend([(inner, level + 1) for inner in error.exceptions])
            if (depth is None or depth == level) and isinstance(error, expected_exception):
                if match is None or matches(match, full_text(error)):
                    return True
        return False

    def __repr__(self) -> str:
        if self._error is None:
            return "<ExceptionInfo for raises contextmanager>"
        return f"<ExceptionInfo {self._error!r}>"


def require_exception_class(value: Any) -> None:
    if not is_instance(value, type):
        raise TypeError(f"Expected a BaseException type, but got {type(value).__name__!r}")
    if not is_subtype(value, BaseException):
        raise ValueError(f"Expected a BaseException type, but got {value.__name__!r}")


class RaisesExc:
    def __init__(self, expected_exception: Any = None, /, *, match: Any = None, check: Any = None) -> None:
        if is_instance(expected_exception, tuple):
            for cls in expected_exception:
                require_exception_class(cls)
        elif expected_exception is not None:
            require_exception_class(expected_exception)
        elif match is None and check is None:
            raise ValueError("You must specify at least one parameter to match on.")
        self.expected = BaseException if expected_exception is None else expected_exception
        self.pattern = match
        self.check = check
        self.excinfo = ExceptionInfo()

    def __enter__(self) -> ExceptionInfo:
        self.excinfo = ExceptionInfo()
        return self.excinfo

    def __exit__(self, cls: Any, error: Any, traceback: Any) -> bool:
        if error is None:
            expected: Any = self.expected
            if is_instance(expected, tuple):
                raise Failed("DID NOT RAISE any of (" + ", ".join([cls.__name__ for cls in expected]) + ")")
            raise Failed("DID NOT RAISE " + expected.__name__)
        if not isinstance(error, self.expected):
            return False
        if self.pattern is not None:
            require_match(self.pattern, error)
        if self.check is not None and not self.check(error):
            raise AssertionError("check did not return True")
        self.excinfo._error = error
        return True


def raises(expected_exception: Any = None, *args: Any, match: Any = None, check: Any = None, **kwargs: Any) -> Any:
    if not args:
        if kwargs:
            names = ", ".join(sorted(kwargs))
            raise TypeError(f"Unexpected keyword arguments passed to pytest.raises: {names}")
        return RaisesExc(expected_exception, match=match, check=check)
    # In the older form, every keyword is the function's.
    if match is not None:
        kwargs["match"] = match
    if check is not None:
        kwargs["check"] = check
    return call_raising(expected_exception, kwargs, *args)


def call_raising(expected: Any, kwargs: dict[str, Any], function: Any, *args: Any) -> ExceptionInfo:
    if not callable(function):
        raise TypeError(f"a {type(function).__name__} object must be callable")
    with RaisesExc(expected) as excinfo:
        function(*args, **kwargs)
    return excinfo
