"""Runs tests, and writes about them to a stream."""

import sys
import time
from typing import Any

from .case import _SubTest
from .result import TestResult


class _WritelnDecorator:
    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def write(self, text: str) -> None:
        self.stream.write(text)

    def writeln(self, arg: str | None = None) -> None:
        self.stream.write(f"{arg}\n" if arg else "\n")

    def flush(self) -> None:
        self.stream.flush()

    def getvalue(self) -> Any:
        return self.stream.getvalue()


class TextTestResult(TestResult):
    separator1 = "=" * 70
    separator2 = "-" * 70

    def __init__(self, stream: Any, descriptions: Any, verbosity: int, *, durations: int | None = None) -> None:
        super().__init__(stream, descriptions, verbosity)
        self.stream = stream
        self.descriptions = descriptions
        self.showAll = verbosity > 1
        self.dots = verbosity == 1
        self.durations = durations
        self._awaits_status = False

    def getDescription(self, test: Any) -> str:
        summary = test.shortDescription()
        return f"{test}\n{summary}" if self.descriptions and summary else str(test)

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        if self.showAll:
            self.stream.write(f"{self.getDescription(test)} ... ")
            self.stream.flush()
            self._awaits_status = True

    def _show(self, test: Any, letter: str, status: str) -> None:
        if self.showAll:
            if isinstance(test, _SubTest):
                self.stream.write("\n  " if self._awaits_status else "  ")
                self._awaits_status = False
            self.stream.write(f"{status}\n" if self._awaits_status else f"{self.getDescription(test)} ... {status}\n")
            self._awaits_status = False
        elif self.dots:
            self.stream.write(letter)
        self.stream.flush()

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            status = "FAIL" if issubclass(err[0], subtest.failureException) else "ERROR"
            self._show(subtest, status[0], status)
        super().addSubTest(test, subtest, err)

    def addSuccess(self, test: Any) -> None:
        super().addSuccess(test)
        self._show(test, ".", "ok")

    def addError(self, test: Any, err: Any) -> None:
        super().addError(test, err)
        self._show(test, "E", "ERROR")

    def addFailure(self, test: Any, err: Any) -> None:
        super().addFailure(test, err)
        self._show(test, "F", "FAIL")

    def addSkip(self, test: Any, reason: str) -> None:
        super().addSkip(test, reason)
        self._show(test, "s", f"skipped {reason!r}")

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        super().addExpectedFailure(test, err)
        self._show(test, "x", "expected failure")

    def addUnexpectedSuccess(self, test: Any) -> None:
        super().addUnexpectedSuccess(test)
        self._show(test, "u", "unexpected success")

    def printErrors(self) -> None:
        if self.dots or self.showAll:
            self.stream.write("\n")
        self.printErrorList("ERROR", self.errors)
        self.printErrorList("FAIL", self.failures)
        if self.unexpectedSuccesses:
            self.stream.write(f"{self.separator1}\n")
        for test in self.unexpectedSuccesses:
            self.stream.write(f"UNEXPECTED SUCCESS: {self.getDescription(test)}\n")
        self.stream.flush()

    def printErrorList(self, flavour: str, errors: Any) -> None:
        for test, text in errors:
            self.stream.write(f"{self.separator1}\n{flavour}: {self.getDescription(test)}\n{self.separator2}\n{text}\n")


def _verdict(result: Any) -> str:
    counts = [
        ("failures", len(result.failures)),
        ("errors", len(result.errors)),
        ("skipped", len(result.skipped)),
        ("expected failures", len(result.expectedFailures)),
        ("unexpected successes", len(result.unexpectedSuccesses)),
    ]
    details = ", ".join([f"{kind}={count}" for kind, count in counts if count])
    word = "FAILED" if not result.wasSuccessful() else "OK" if result.testsRun or result.skipped else "NO TESTS RAN"
    return f"{word} ({details})" if details else word


class TextTestRunner:
    resultclass: Any = TextTestResult

    def __init__(
        self,
        stream: Any = None,
        descriptions: bool = True,
        verbosity: int = 1,
        failfast: Any = False,
        buffer: Any = False,
        resultclass: Any = None,
        warnings: Any = None,
        *,
        tb_locals: bool = False,
        durations: int | None = None,
    ) -> None:
        if tb_locals or durations is not None:
            raise NotImplementedError("unittest's tb_locals and durations are not supported")
        self.stream = _WritelnDecorator(sys.stderr if stream is None else stream)
        self.descriptions = descriptions
        self.verbosity = verbosity
        self.failfast = failfast
        self.buffer = buffer
        self.warnings = warnings
        if resultclass is not None:
            self.resultclass = resultclass

    def _makeResult(self) -> Any:
        return self.resultclass(self.stream, self.descriptions, self.verbosity)

    def run(self, test: Any) -> Any:
        import warnings

        result = self._makeResult()
        result.failfast, result.buffer = self.failfast, self.buffer
        started = time.perf_counter()
        with warnings.catch_warnings():
            if self.warnings:
                warnings.simplefilter(self.warnings)
            result.startTestRun()
            try:
                test(result)
            finally:
                result.stopTestRun()
        elapsed = time.perf_counter() - started
        result.printErrors()
        if hasattr(result, "separator2"):
            self.stream.writeln(result.separator2)
        self.stream.writeln(f"Ran {result.testsRun} test{'' if result.testsRun == 1 else 's'} in {elapsed:.3f}s\n")
        self.stream.writeln(_verdict(result))
        self.stream.flush()
        return result
