"""`TestCase`: running one test with its set-up and tear-down, and skipping it."""

from typing import Any, NoReturn

from pydmrtl.functions import Function
from pydmrtl.intrinsics import has_type, is_instance

from ._assertions import Assertions
from .result import TestResult
from .util import safe_repr, strclass  # noqa: F401

_NO_MESSAGE: Any = object()

_module_cleanups: list[Any] = []


class SkipTest(Exception):
    pass


class _ShouldStop(Exception):
    """Leaves a test after a subtest has settled its outcome."""


def _info(error: BaseException) -> tuple[Any, Any, Any]:
    return type(error), error, error.__traceback__


def _entered(manager: Any, add_cleanup: Any) -> Any:
    cls = type(manager)
    if not hasattr(cls, "__enter__") or not hasattr(cls, "__exit__"):
        raise TypeError(f"'{strclass(cls)}' object does not support the context manager protocol")
    value = cls.__enter__(manager)
    add_cleanup(cls.__exit__, manager, None, None, None)
    return value


def addModuleCleanup(function: Any, /, *args: Any, **kwargs: Any) -> None:
    _module_cleanups.append(lambda: function(*args, **kwargs))


def enterModuleContext(cm: Any) -> Any:
    return _entered(cm, addModuleCleanup)


def _drain(cleanups: list[Any]) -> list[Exception]:
    errors = []
    while cleanups:
        try:
            cleanups.pop()()
        except Exception as error:
            errors.append(error)
    return errors


def doModuleCleanups() -> None:
    for error in _drain(_module_cleanups):
        raise error


def _skipped(item: Any, reason: str) -> Any:
    if not is_instance(item, type):
        from functools import wraps

        @wraps(item)
        def skip_wrapper(*args: Any, **kwargs: Any) -> NoReturn:
            raise SkipTest(reason)

        item = skip_wrapper
    item.__unittest_skip__ = True
    item.__unittest_skip_why__ = reason
    return item


def skip(reason: Any) -> Any:
    if has_type(reason, Function):
        return _skipped(reason, "")
    return lambda item: _skipped(item, reason)


def skipIf(condition: Any, reason: str) -> Any:
    return skip(reason) if condition else lambda item: item


def skipUnless(condition: Any, reason: str) -> Any:
    return skipIf(not condition, reason)


def expectedFailure(test_item: Any) -> Any:
    test_item.__unittest_expecting_failure__ = True
    return test_item


class _Outcome:
    """Reports what the parts of one test raise."""

    def __init__(self, result: Any) -> None:
        self.result = result
        self.success = True
        self.expecting_failure = False
        self.expectedFailure: Any = None
        self.problems = 0

    def attempt(self, test: TestCase, part: Any) -> None:
        try:
            part()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.note(test, error)

    def note(self, test: Any, error: BaseException) -> None:
        result = self.result
        if is_instance(error, _ShouldStop):
            return
        if self.expecting_failure and not is_instance(error, SkipTest):
            self.expectedFailure = _info(error)
            return
        self.success = False
        self.problems += 1
        if result is None:
            return
        if is_instance(error, SkipTest):
            result.addSkip(test, str(error))
        elif is_instance(test, _SubTest):
            result.addSubTest(test.test_case, test, _info(error))
        elif isinstance(error, test.failureException):
            result.addFailure(test, _info(error))
        else:
            result.addError(test, _info(error))


class TestCase(Assertions):
    _classSetupFailed = False
    _class_cleanups: list[Any] = []
    tearDown_exceptions: list[Any]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        cls._classSetupFailed = False
        cls._class_cleanups = []
        super().__init_subclass__(**kwargs)

    def __init__(self, methodName: str = "runTest") -> None:
        self._testMethodName = methodName
        self._outcome: _Outcome | None = None
        self._cleanups: list[Any] = []
        self._subtest: _SubTest | None = None
        method = getattr(self, methodName, None)
        if method is None and methodName != "runTest":
            raise ValueError(f"no such test method in {type(self)}: {methodName}")
        self._testMethodDoc = "No test" if method is None else method.__doc__

    def setUp(self) -> None:
        pass

    def tearDown(self) -> None:
        pass

    @classmethod
    def setUpClass(cls) -> None:
        pass

    @classmethod
    def tearDownClass(cls) -> None:
        pass

    def addCleanup(self, function: Any, /, *args: Any, **kwargs: Any) -> None:
        self._cleanups.append(lambda: self._callCleanup(lambda: function(*args, **kwargs)))

    def enterContext(self, cm: Any) -> Any:
        return _entered(cm, self.addCleanup)

    @classmethod
    def addClassCleanup(cls, function: Any, /, *args: Any, **kwargs: Any) -> None:
        cls._class_cleanups.append(lambda: function(*args, **kwargs))

    @classmethod
    def enterClassContext(cls, cm: Any) -> Any:
        return _entered(cm, cls.addClassCleanup)

    def doCleanups(self) -> bool:
        outcome = self._outcome or _Outcome(None)
        while self._cleanups:
            outcome.attempt(self, self._cleanups.pop())
        return outcome.success

    @classmethod
    def doClassCleanups(cls) -> None:
        cls.tearDown_exceptions = [_info(error) for error in _drain(cls._class_cleanups)]

    def countTestCases(self) -> int:
        return 1

    def defaultTestResult(self) -> TestResult:
        return TestResult()

    def shortDescription(self) -> str | None:
        doc = self._testMethodDoc
        return doc.strip().partition("\n")[0].strip() if doc else None

    def id(self) -> str:
        return f"{strclass(type(self))}.{self._testMethodName}"

    def __eq__(self, other: Any) -> Any:
        return self._testMethodName == other._testMethodName if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((type(self), self._testMethodName))

    def __str__(self) -> str:
        return f"{self._testMethodName} ({strclass(type(self))}.{self._testMethodName})"

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} testMethod={self._testMethodName}>"

    def skipTest(self, reason: str) -> NoReturn:
        raise SkipTest(reason)

    def subTest(self, msg: Any = _NO_MESSAGE, **params: Any) -> _SubTest:
        return _SubTest(self, msg, params)

    def _callSetUp(self) -> None:
        self.setUp()

    def _callTestMethod(self, method: Any) -> None:
        method()

    def _callTearDown(self) -> None:
        self.tearDown()

    def _callCleanup(self, function: Any) -> None:
        function()

    def _reason_to_skip(self, method: Any) -> str | None:
        if getattr(type(self), "__unittest_skip__", False) or getattr(method, "__unittest_skip__", False):
            return getattr(type(self), "__unittest_skip_why__", "") or getattr(method, "__unittest_skip_why__", "")
        return None

    def __call__(self, result: Any = None) -> Any:
        return self.run(result)

    def run(self, result: Any = None) -> Any:
        is_alone = result is None
        if result is None:
            result = self.defaultTestResult()
            result.startTestRun()
        result.startTest(self)
        try:
            method = getattr(self, self._testMethodName)
            reason = self._reason_to_skip(method)
            if reason is None:
                self._run_parts(method, result)
            else:
                result.addSkip(self, reason)
            return result
        finally:
            self._outcome = None
            result.stopTest(self)
            if is_alone:
                result.stopTestRun()

    def _run_parts(self, method: Any, result: Any) -> None:
        expects_failure = getattr(self, "__unittest_expecting_failure__", False) or getattr(
            method, "__unittest_expecting_failure__", False
        )
        outcome = self._outcome = _Outcome(result)
        outcome.attempt(self, self._callSetUp)
        if outcome.success:
            outcome.expecting_failure = expects_failure
            outcome.attempt(self, lambda: self._callTestMethod(method))
            outcome.expecting_failure = False
            outcome.attempt(self, self._callTearDown)
        self.doCleanups()
        if not outcome.success:
            return
        if not expects_failure:
            result.addSuccess(self)
        elif outcome.expectedFailure is None:
            result.addUnexpectedSuccess(self)
        else:
            result.addExpectedFailure(self, outcome.expectedFailure)

    def debug(self) -> None:
        method = getattr(self, self._testMethodName)
        reason = self._reason_to_skip(method)
        if reason is not None:
            raise SkipTest(reason)
        self._callSetUp()
        self._callTestMethod(method)
        self._callTearDown()
        while self._cleanups:
            self._cleanups.pop()()


class FunctionTestCase(TestCase):
    def __init__(self, testFunc: Any, setUp: Any = None, tearDown: Any = None, description: str | None = None) -> None:
        super().__init__()
        self._testFunc = testFunc
        self._setUpFunc = setUp
        self._tearDownFunc = tearDown
        self._description = description

    def setUp(self) -> None:
        if self._setUpFunc is not None:
            self._setUpFunc()

    def tearDown(self) -> None:
        if self._tearDownFunc is not None:
            self._tearDownFunc()

    def runTest(self) -> None:
        self._testFunc()

    def id(self) -> Any:
        return self._testFunc.__name__

    def _parts(self) -> tuple[Any, ...]:
        return self._testFunc, self._setUpFunc, self._tearDownFunc, self._description

    def __eq__(self, other: Any) -> Any:
        return self._parts() == other._parts() if isinstance(other, type(self)) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._parts())

    def __str__(self) -> str:
        return f"{strclass(type(self))} ({self._testFunc.__name__})"

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} tec={self._testFunc}>"

    def shortDescription(self) -> str | None:
        if self._description is not None:
            return self._description
        return (self._testFunc.__doc__ or "").partition("\n")[0].strip() or None


class _SubTest:
    """The context of one subtest, and what stands for it in results."""

    def __init__(self, test_case: TestCase, message: Any, params: dict[str, Any]) -> None:
        self.test_case = test_case
        self.failureException = test_case.failureException
        self._message = message
        self.params = params

    def __enter__(self) -> None:
        case = self.test_case
        self._parent = case._subtest
        if self._parent is not None:
            for name, value in self._parent.params.items():
                self.params.setdefault(name, value)
        self._earlier_problems = 0 if case._outcome is None else case._outcome.problems
        case._subtest = self

    def __exit__(self, cls: Any, error: Any, traceback: Any) -> bool:
        case = self.test_case
        case._subtest, outcome = self._parent, case._outcome
        if outcome is None or not hasattr(outcome.result, "addSubTest") or is_instance(error, KeyboardInterrupt):
            return False
        if error is not None:
            outcome.note(self, error)
        elif outcome.problems == self._earlier_problems:
            outcome.result.addSubTest(case, self, None)
        if outcome.expectedFailure is not None if outcome.success else outcome.result.failfast:
            raise _ShouldStop
        return True

    def _subDescription(self) -> str:
        parts = [] if self._message is _NO_MESSAGE else [f"[{self._message}]"]
        if self.params:
            parts.append("(" + ", ".join([f"{name}={value!r}" for name, value in self.params.items()]) + ")")
        return " ".join(parts) or "(<subtest>)"

    def id(self) -> str:
        return f"{self.test_case.id()} {self._subDescription()}"

    def shortDescription(self) -> str | None:
        return self.test_case.shortDescription()

    def __str__(self) -> str:
        return f"{self.test_case} {self._subDescription()}"
