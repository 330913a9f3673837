"""The context managers of `assertRaises` and `assertWarns`."""

from typing import Any

from pydmrtl.intrinsics import is_instance, is_subtype


def are_subclasses(expected: Any, base: Any) -> bool:
    if is_instance(expected, tuple):
        for cls in expected:
            if not are_subclasses(cls, base):
                return False
        return True
    return is_instance(expected, type) and is_subtype(expected, base)


class Expectation:
    def __init__(self, expected: Any, test_case: Any, expected_regex: Any) -> None:
        self.expected = expected
        self.test_case = test_case
        self.expected_regex = expected_regex
        self.obj_name: str | None = None
        self.msg = None

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def as_context(self, msg: Any = None, **others: Any) -> Any:
        for name in others:
            raise TypeError(f"{name!r} is an invalid keyword argument for this function")
        self.msg = msg
        return self

    def around(self: Any, function: Any, /, *args: Any, **kwargs: Any) -> None:
        name = getattr(function, "__name__", None)
        self.obj_name = str(function) if name is None else name
        with self:
            function(*args, **kwargs)

    def fail(self, complaint: str) -> None:
        raise self.test_case.failureException(self.test_case._formatMessage(self.msg, complaint))

    def fail_as_absent(self, verb: str) -> None:
        name = getattr(self.expected, "__name__", None) or str(self.expected)
        self.fail(f"{name} not {verb} by {self.obj_name}" if self.obj_name else f"{name} not {verb}")

    def accepts(self, text: str) -> bool:
        return self.expected_regex is None or self.expected_regex.search(text) is not None

    def fail_as_unmatched(self, text: str) -> None:
        self.fail(f'"{self.expected_regex.pattern}" does not match "{text}"')


class Raising(Expectation):
    def __init__(self, caller: str, expected: Any, test_case: Any, expected_regex: Any) -> None:
        if not are_subclasses(expected, BaseException):
            raise TypeError(f"{caller}() arg 1 must be an exception type or tuple of exception types")
        super().__init__(expected, test_case, expected_regex)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, cls: Any, error: Any, traceback: Any) -> bool:
        if error is None:
            self.fail_as_absent("raised")
        if not issubclass(cls, self.expected):
            return False
        self.exception = error.with_traceback(None)
        if self.expected_regex is not None and not self.accepts(str(error)):
            self.fail_as_unmatched(str(error))
        return True


class Warning_(Expectation):
    def __init__(self, caller: str, expected: Any, test_case: Any, expected_regex: Any) -> None:
        if not are_subclasses(expected, Warning):
            raise TypeError(f"{caller}() arg 1 must be a warning type or tuple of warning types")
        super().__init__(expected, test_case, expected_regex)

    def __enter__(self) -> Any:
        import warnings

        self.catcher = warnings.catch_warnings(record=True)
        self.warnings: Any = self.catcher.__enter__()
        for category in self.expected if is_instance(self.expected, tuple) else (self.expected,):
            warnings.simplefilter("always", category)
        return self

    def __exit__(self, cls: Any, error: Any, traceback: Any) -> None:
        self.catcher.__exit__(cls, error, traceback)
        if error is not None:
            return
        candidates = [caught for caught in self.warnings if isinstance(caught.message, self.expected)]
        for caught in candidates:
            if self.accepts(str(caught.message)):
                self.warning, self.filename, self.lineno = caught.message, caught.filename, caught.lineno
                return
        if candidates:
            self.fail_as_unmatched(str(candidates[0].message))
        self.fail_as_absent("triggered")
