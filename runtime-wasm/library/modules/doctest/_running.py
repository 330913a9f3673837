"""Runs examples, and reports on them."""

import sys
from typing import Any

from _testing.texts import Collector, headline, traceback_of

from ._checking import FAIL_FAST, IGNORE_EXCEPTION_DETAIL, REPORT_ONLY_FIRST_FAILURE, SKIP, OutputChecker, indented
from ._finding import DocTest, Example


class TestResults(tuple):  # type: ignore[type-arg]
    __module__ = "doctest"
    _fields = __match_args__ = ("failed", "attempted")
    skipped: int

    def __new__(cls, failed: int, attempted: int, *, skipped: int = 0) -> TestResults:
        results = tuple.__new__(cls, (failed, attempted))
        results.skipped = skipped
        return results

    @property
    def failed(self) -> int:
        return self[0]

    @property
    def attempted(self) -> int:
        return self[1]

    def __repr__(self) -> str:
        skipped = f", skipped={self.skipped}" if self.skipped else ""
        return f"TestResults(failed={self[0]}, attempted={self[1]}{skipped})"


def class_in(message: str) -> str:
    """The bare name of the exception that a traceback's last lines are about."""
    return message.partition("\n")[0].partition(":")[0].rpartition(".")[2]


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def aligned(number: int) -> str:
    return str(number).rjust(3)


class DocTestRunner:
    __module__ = "doctest"
    DIVIDER = "*" * 70

    def __init__(self, checker: Any = None, verbose: bool | None = None, optionflags: int = 0) -> None:
        self._checker = checker or OutputChecker()
        self._verbose = "-v" in sys.argv if verbose is None else verbose
        self.optionflags = self.original_optionflags = optionflags
        self.failures = self.tries = self.skips = 0
        self._stats: dict[str, tuple[int, int]] = {}

    def report_start(self, out: Any, test: DocTest, example: Example) -> None:
        if self._verbose:
            expecting = f"Expecting:\n{indented(example.want)}" if example.want else "Expecting nothing\n"
            out(f"Trying:\n{indented(example.source)}{expecting}")

    def report_success(self, out: Any, test: DocTest, example: Example, got: str) -> None:
        if self._verbose:
            out("ok\n")

    def report_failure(self, out: Any, test: DocTest, example: Example, got: str) -> None:
        out(self._failure_header(test, example) + self._checker.output_difference(example, got, self.optionflags))

    def report_unexpected_exception(self, out: Any, test: DocTest, example: Example, exc_info: Any) -> None:
        out(f"{self._failure_header(test, example)}Exception raised:\n{indented(traceback_of(exc_info[1]))}")

    def _failure_header(self, test: DocTest, example: Example) -> str:
        place = f"Line {example.lineno + 1}"
        if test.filename:
            place = f'File "{test.filename}", line {"?" if test.lineno is None else test.lineno + example.lineno + 1}'
        return f"{self.DIVIDER}\n{place}, in {test.name}\nFailed example:\n{indented(example.source)}"

    def run(self, test: DocTest, compileflags: Any = None, out: Any = None, clear_globs: bool = True) -> TestResults:
        stdout, flags, collector = sys.stdout, self.optionflags, Collector()
        failures = tries = skips = 0
        test._reset()
        sys.stdout = collector
        try:
            for example in test.examples:
                self.optionflags = flags
                for flag, is_on in example.options.items():
                    self.optionflags = self.optionflags | flag if is_on else self.optionflags & ~flag
                tries += 1
                if self.optionflags & SKIP:
                    skips += 1
                    continue
                is_quiet = failures > 0 and self.optionflags & REPORT_ONLY_FIRST_FAILURE != 0
                if not self._passes(None if is_quiet else out or stdout.write, test, example, collector):
                    failures += 1
                if failures and self.optionflags & FAIL_FAST:
                    break
        finally:
            sys.stdout, self.optionflags = stdout, flags
        earlier = self._stats.get(test.name, (0, 0))
        self._stats[test.name] = (earlier[0] + failures, earlier[1] + tries)
        self.failures, self.tries, self.skips = self.failures + failures, self.tries + tries, self.skips + skips
        return TestResults(failures, tries, skipped=skips)

    def _passes(self, out: Any, test: DocTest, example: Example, collector: Collector) -> bool:
        """Reports nothing if `out` is `None`."""
        if out is not None:
            self.report_start(out, test, example)
        raised = None
        try:
            if example._run is None:
                raise NotImplementedError("this example was not compiled: only literal docstrings are")
            example._run()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raised = error
        got = collector.take()
        if got and not got.endswith("\n"):
            got += "\n"
        check, flags, wanted = self._checker.check_output, self.optionflags, example.exc_msg
        if raised is None:
            is_right = check(example.want, got, flags)
        elif wanted is None:
            if out is not None:
                self.report_unexpected_exception(out, test, example, (type(raised), raised, raised.__traceback__))
            return False
        else:
            message = headline(raised) + "\n"
            is_right = check(wanted, message, flags)
            if not is_right and flags & IGNORE_EXCEPTION_DETAIL:
                is_right = check(class_in(wanted), class_in(message), flags)
            got += traceback_of(raised)
        if out is not None and is_right:
            self.report_success(out, test, example, got)
        elif out is not None:
            self.report_failure(out, test, example, got)
        return bool(is_right)

    def summarize(self, verbose: bool | None = None) -> TestResults:
        verbose = self._verbose if verbose is None else verbose
        empty, passed, failed = [], [], []
        for name in sorted(self._stats):
            failures, tries = self._stats[name]
            if tries == 0:
                empty.append(f"    {name}")
            elif failures == 0:
                passed.append(f" {aligned(tries)} {'test' if tries == 1 else 'tests'} in {name}")
            else:
                failed.append(f" {aligned(failures)} of {aligned(tries)} in {name}")
        lines = []
        if verbose and empty:
            lines += [f"{counted(len(empty), 'item')} had no tests:"] + empty
        if verbose and passed:
            lines += [f"{counted(len(passed), 'item')} passed all tests:"] + passed
        if failed:
            lines += [self.DIVIDER, f"{counted(len(failed), 'item')} had failures:"] + failed
        if verbose:
            lines.append(f"{counted(self.tries, 'test')} in {counted(len(self._stats), 'item')}.")
            lines.append(f"{self.tries - self.failures} passed{f' and {self.failures} failed' if failed else ''}.")
        if failed:
            skipped = f" and {counted(self.skips, 'skipped test')}" if self.skips else ""
            lines.append(f"***Test Failed*** {counted(self.failures, 'failure')}{skipped}.")
        elif verbose:
            lines.append("Test passed.")
        for line in lines:
            print(line)
        return TestResults(self.failures, self.tries, skipped=self.skips)


class DocTestFailure(Exception):
    __module__ = "doctest"

    def __init__(self, test: DocTest, example: Example, got: str) -> None:
        self.test = test
        self.example = example
        self.got = got

    def __str__(self) -> str:
        return repr(self.test)


class UnexpectedException(Exception):
    __module__ = "doctest"

    def __init__(self, test: DocTest, example: Example, exc_info: Any) -> None:
        self.test = test
        self.example = example
        self.exc_info = exc_info

    def __str__(self) -> str:
        return repr(self.test)


class DebugRunner(DocTestRunner):
    __module__ = "doctest"

    def report_failure(self, out: Any, test: DocTest, example: Example, got: str) -> None:
        raise DocTestFailure(test, example, got)

    def report_unexpected_exception(self, out: Any, test: DocTest, example: Example, exc_info: Any) -> None:
        raise UnexpectedException(test, example, exc_info)
