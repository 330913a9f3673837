"""`pytest.warns` and the `recwarn` fixture."""

import warnings
from typing import Any

import pytest

from .fixtures import built_in
from .outcomes import Failed
from .raising import matches


class WarningsRecorder:
    def __init__(self) -> None:
        self.list: Any = []

    def __enter__(self) -> Any:
        self._catcher = warnings.catch_warnings(record=True)
        self.list = self._catcher.__enter__()
        warnings.simplefilter("always")
        return self

    def __exit__(self, cls: Any, error: Any, traceback: Any) -> None:
        self._catcher.__exit__(cls, error, traceback)

    def __getitem__(self, index: int) -> Any:
        return self.list[index]

    def __iter__(self) -> Any:
        return iter(self.list)

    def __len__(self) -> int:
        return len(self.list)

    def pop(self, cls: Any = Warning) -> Any:
        found = [warning for warning in self.list if warning.category is cls]
        for warning in found or [warning for warning in self.list if issubclass(warning.category, cls)]:
            self.list.remove(warning)
            return warning
        raise AssertionError(f"{cls!r} not found in warning list")

    def clear(self) -> None:
        self.list.clear()


class WarningsChecker(WarningsRecorder):
    def __init__(self, expected: Any, pattern: Any) -> None:
        super().__init__()
        self.expected = expected if isinstance(expected, tuple) else (expected,)
        self.pattern = pattern
        for cls in self.expected:
            if not isinstance(cls, type) or not issubclass(cls, Warning):
                raise TypeError(f"exceptions must be derived from Warning, not {type(cls)}")

    def is_wanted(self, warning: Any) -> bool:
        is_of_class = issubclass(warning.category, self.expected)
        return is_of_class and (self.pattern is None or matches(self.pattern, str(warning.message)))

    def __exit__(self, cls: Any, error: Any, traceback: Any) -> None:
        super().__exit__(cls, error, traceback)
        if error is not None and not isinstance(error, Exception):
            return
        others = [warning for warning in self.list if not self.is_wanted(warning)]
        for warning in others:
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
        if len(others) == len(self.list):
            regex = "" if self.pattern is None else f" matching {self.pattern!r}"
            emitted = [warning.message for warning in others]
            raise Failed(
                f"DID NOT WARN. No warnings of type {self.expected}{regex} were emitted.\n Emitted warnings: {emitted}."
            )


def warns(expected_warning: Any = Warning, *args: Any, match: Any = None, **kwargs: Any) -> Any:
    if not args:
        if kwargs:
            raise TypeError(f"Unexpected keyword arguments passed to pytest.warns: {', '.join(sorted(kwargs))}")
        return WarningsChecker(expected_warning, match)
    with WarningsChecker(expected_warning, None):
        return args[0](*args[1:], **kwargs)


def deprecated_call(*args: Any, **kwargs: Any) -> Any:
    return warns((DeprecationWarning, PendingDeprecationWarning, FutureWarning), *args, **kwargs)


@built_in(autouse=True)
def _warning_filters() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("always", DeprecationWarning)
        warnings.simplefilter("always", PendingDeprecationWarning)
        yield


@built_in()
def recwarn() -> Any:
    with WarningsRecorder() as recorder:
        warnings.simplefilter("default")
        yield recorder


pytest.warns = warns
pytest.deprecated_call = deprecated_call
pytest.WarningsRecorder = WarningsRecorder
