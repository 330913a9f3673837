"""`TestResult`: what happened to the tests of a run."""

import sys
from typing import Any

from _testing.texts import Collector, traceback_of

from .util import strclass


def _labelled(label: str, text: str) -> str:
    if not text:
        return ""
    return f"\n{label}:\n{text}" if text.endswith("\n") else f"\n{label}:\n{text}\n"


class TestResult:
    _previousTestClass: Any = None
    _testRunEntered = False
    _moduleSetUpFailed = False

    def __init__(self, stream: Any = None, descriptions: Any = None, verbosity: Any = None) -> None:
        self.failures: list[tuple[Any, str]] = []
        self.errors: list[tuple[Any, str]] = []
        self.skipped: list[tuple[Any, str]] = []
        self.expectedFailures: list[tuple[Any, str]] = []
        self.unexpectedSuccesses: list[Any] = []
        self.collectedDurations: list[tuple[str, float]] = []
        self.testsRun = 0
        self.failfast = False
        self.shouldStop = False
        self.buffer = False
        self.tb_locals = False
        self._held: Any = None
        self._mirrorOutput = False

    def _setupStdout(self) -> None:
        if self.buffer:
            self._original = (sys.stdout, sys.stderr)
            self._held = (Collector(), Collector())
            sys.stdout, sys.stderr = self._held

    def _restoreStdout(self) -> None:
        if self._held is not None:
            sys.stdout, sys.stderr = self._original
            if self._mirrorOutput:
                sys.stdout.write(_labelled("Stdout", self._held[0].getvalue()))
                sys.stderr.write(_labelled("Stderr", self._held[1].getvalue()))
        self._held = None
        self._mirrorOutput = False

    def startTestRun(self) -> None:
        pass

    def stopTestRun(self) -> None:
        pass

    def printErrors(self) -> None:
        pass

    def startTest(self, test: Any) -> None:
        self.testsRun += 1
        self._setupStdout()

    def stopTest(self, test: Any) -> None:
        self._restoreStdout()

    def _note_problem(self, problems: list[tuple[Any, str]], test: Any, err: Any) -> None:
        problems.append((test, self._exc_info_to_string(err, test)))
        self._mirrorOutput = True
        if self.failfast:
            self.stop()

    def addError(self, test: Any, err: Any) -> None:
        self._note_problem(self.errors, test, err)

    def addFailure(self, test: Any, err: Any) -> None:
        self._note_problem(self.failures, test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            self._note_problem(
                self.failures if issubclass(err[0], test.failureException) else self.errors, subtest, err
            )

    def addSuccess(self, test: Any) -> None:
        pass

    def addSkip(self, test: Any, reason: str) -> None:
        self.skipped.append((test, reason))

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.expectedFailures.append((test, self._exc_info_to_string(err, test)))

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.unexpectedSuccesses.append(test)
        if self.failfast:
            self.stop()

    def addDuration(self, test: Any, elapsed: float) -> None:
        self.collectedDurations.append((str(test), elapsed))

    def wasSuccessful(self) -> bool:
        return not (self.failures or self.errors or self.unexpectedSuccesses)

    def stop(self) -> None:
        self.shouldStop = True

    def _exc_info_to_string(self, err: Any, test: Any) -> str:
        text: str = traceback_of(err[1])
        if self._held is not None:
            text += _labelled("Stdout", self._held[0].getvalue()) + _labelled("Stderr", self._held[1].getvalue())
        return text

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} run={self.testsRun} errors={len(self.errors)} failures={len(self.failures)}>"
