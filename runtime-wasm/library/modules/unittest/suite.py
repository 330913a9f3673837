"""Suites, which also run the set-up and tear-down of classes and modules."""

import sys
from typing import Any

from .case import SkipTest, TestCase, _info, doModuleCleanups
from .result import TestResult
from .util import strclass


class BaseTestSuite:
    def __init__(self, tests: Any = ()) -> None:
        self._tests: list[Any] = []
        self.addTests(tests)

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} tests={list(self)}>"

    def __eq__(self, other: Any) -> Any:
        return list(self) == list(other) if isinstance(other, type(self)) else NotImplemented

    def __iter__(self) -> Any:
        return iter(self._tests)

    def countTestCases(self) -> int:
        return sum([test.countTestCases() for test in self])

    def addTest(self, test: Any) -> None:
        if not callable(test):
            raise TypeError(f"{test!r} is not callable")
        if isinstance(test, type) and issubclass(test, (TestCase, TestSuite)):
            raise TypeError("TestCases and TestSuites must be instantiated before passing them to addTest()")
        self._tests.append(test)

    def addTests(self, tests: Any) -> None:
        if isinstance(tests, str):
            raise TypeError("tests must be an iterable of tests, not a string")
        for test in tests:
            self.addTest(test)

    def __call__(self, result: Any) -> Any:
        return self.run(result)

    def run(self, result: Any) -> Any:
        for test in self:
            if result.shouldStop:
                break
            test(result)
        return result

    def debug(self) -> None:
        for test in self:
            test.debug()


class _ErrorHolder:
    """Stands for a step such as `setUpClass` in results."""

    failureException = None

    def __init__(self, description: str) -> None:
        self.description = description

    def id(self) -> str:
        return self.description

    __str__ = id

    def shortDescription(self) -> None:
        return None

    def __repr__(self) -> str:
        return f"<ErrorHolder description={self.description!r}>"


class _DebugResult(TestResult):
    def addError(self, test: Any, err: Any) -> None:
        raise err[1]


def _report(result: Any, step: str, error: BaseException) -> None:
    if isinstance(error, SkipTest):
        result.addSkip(_ErrorHolder(step), str(error))
    else:
        result.addError(_ErrorHolder(step), _info(error))


def _succeeds(result: Any, step: str, function: Any) -> bool:
    if function is None:
        return True
    result._setupStdout()
    try:
        function()
    except Exception as error:
        _report(result, step, error)
        return False
    finally:
        result._restoreStdout()
    return True


def _clean_class(result: Any, step: str, cls: Any) -> None:
    if hasattr(cls, "doClassCleanups"):
        cls.doClassCleanups()
        for info in cls.tearDown_exceptions:
            _report(result, step, info[1])


def _is_inactive(result: Any, cls: Any) -> Any:
    return result._moduleSetUpFailed or getattr(cls, "__unittest_skip__", False)


def _move(result: Any, cls: Any) -> None:
    """Leaves the previous class, and enters this one unless it is `None`."""
    previous = result._previousTestClass
    if previous is cls:
        return
    if (
        previous is not None
        and not _is_inactive(result, previous)
        and not getattr(previous, "_classSetupFailed", False)
    ):
        step = f"tearDownClass ({strclass(previous)})"
        _succeeds(result, step, getattr(previous, "tearDownClass", None))
        _clean_class(result, step, previous)
    old, new = None if previous is None else previous.__module__, None if cls is None else cls.__module__
    if old != new:
        if old is not None and not result._moduleSetUpFailed:
            _succeeds(result, f"tearDownModule ({old})", getattr(sys.modules.get(old), "tearDownModule", None))
            _succeeds(result, f"tearDownModule ({old})", doModuleCleanups)
        result._moduleSetUpFailed = False
        step = f"setUpModule ({new})"
        if new is not None and not _succeeds(result, step, getattr(sys.modules.get(new), "setUpModule", None)):
            result._moduleSetUpFailed = True
            _succeeds(result, step, doModuleCleanups)
    result._previousTestClass = cls
    if cls is not None and hasattr(cls, "setUpClass") and not _is_inactive(result, cls):
        step = f"setUpClass ({strclass(cls)})"
        cls._classSetupFailed = not _succeeds(result, step, cls.setUpClass)
        if cls._classSetupFailed:
            _clean_class(result, step, cls)


class TestSuite(BaseTestSuite):
    def run(self, result: Any, debug: bool = False) -> Any:
        is_outermost = not result._testRunEntered
        result._testRunEntered = True
        for test in self:
            if result.shouldStop:
                break
            if not hasattr(test, "__iter__"):
                _move(result, type(test))
                if result._moduleSetUpFailed or getattr(test, "_classSetupFailed", False):
                    continue
            if debug:
                test.debug()
            else:
                test(result)
        if is_outermost:
            _move(result, None)
            result._testRunEntered = False
        return result

    def debug(self) -> None:
        self.run(_DebugResult(), True)
