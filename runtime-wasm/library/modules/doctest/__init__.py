"""Runs the examples in docstrings. They are compiled with the program; see `_testing.examples`."""

import sys
from typing import Any

from ._checking import (
    BLANKLINE_MARKER,
    COMPARISON_FLAGS,
    DONT_ACCEPT_BLANKLINE,
    DONT_ACCEPT_TRUE_FOR_1,
    ELLIPSIS,
    ELLIPSIS_MARKER,
    FAIL_FAST,
    IGNORE_EXCEPTION_DETAIL,
    NORMALIZE_WHITESPACE,
    OPTIONFLAGS_BY_NAME,
    REPORT_CDIFF,
    REPORT_NDIFF,
    REPORT_ONLY_FIRST_FAILURE,
    REPORT_UDIFF,
    REPORTING_FLAGS,
    SKIP,
    OutputChecker,
    register_optionflag,
)
from ._finding import DocTest, DocTestFinder, DocTestParser, Example, file_test
from ._running import DebugRunner, DocTestFailure, DocTestRunner, TestResults, UnexpectedException

__all__ = [
    "register_optionflag", "DONT_ACCEPT_TRUE_FOR_1", "DONT_ACCEPT_BLANKLINE", "NORMALIZE_WHITESPACE", "ELLIPSIS",
    "SKIP", "IGNORE_EXCEPTION_DETAIL", "COMPARISON_FLAGS", "REPORT_UDIFF", "REPORT_CDIFF", "REPORT_NDIFF",
    "REPORT_ONLY_FIRST_FAILURE", "REPORTING_FLAGS", "FAIL_FAST", "Example", "DocTest", "DocTestParser",
    "DocTestFinder", "DocTestRunner", "OutputChecker", "DocTestFailure", "UnexpectedException", "DebugRunner",
    "testmod", "testfile", "run_docstring_examples", "BLANKLINE_MARKER", "ELLIPSIS_MARKER", "OPTIONFLAGS_BY_NAME",
]  # fmt: skip

_ON_DEMAND = ("DocFileSuite", "DocTestCase", "DocTestSuite")
"""They need `unittest`, so the compiler imports `_suites` only for a file that spells one."""


def _run(tests: list[DocTest], runner: DocTestRunner, report: bool) -> TestResults:
    for test in tests:
        runner.run(test)
    if report:
        runner.summarize()
    return TestResults(runner.failures, runner.tries, skipped=runner.skips)


def testmod(
    m: Any = None,
    name: str | None = None,
    globs: Any = None,
    verbose: bool | None = None,
    report: bool = True,
    optionflags: int = 0,
    extraglobs: Any = None,
    raise_on_error: bool = False,
    exclude_empty: bool = False,
) -> TestResults:
    module = sys.modules["__main__"] if m is None else m
    if type(module) is not type(sys):
        raise TypeError(f"testmod: module required; {module!r}")
    tests = DocTestFinder(exclude_empty=exclude_empty).find(module, name, None, globs, extraglobs)
    if raise_on_error:
        return _run(tests, DebugRunner(None, verbose, optionflags), report)
    return _run(tests, DocTestRunner(None, verbose, optionflags), report)


def testfile(
    filename: str,
    module_relative: bool = True,
    name: str | None = None,
    package: Any = None,
    globs: Any = None,
    verbose: bool | None = None,
    report: bool = True,
    optionflags: int = 0,
    extraglobs: Any = None,
    raise_on_error: bool = False,
    parser: Any = None,
    encoding: str | None = None,
) -> TestResults:
    test = file_test(filename, name, globs)
    test._add_globals(extraglobs)
    return _run([test], (DebugRunner if raise_on_error else DocTestRunner)(None, verbose, optionflags), report)


def run_docstring_examples(
    f: Any, globs: Any, verbose: bool = False, name: str = "NoName", compileflags: Any = None, optionflags: int = 0
) -> None:
    tests = DocTestFinder(verbose, recurse=False).find(f, name, None, globs)
    _run(tests, DocTestRunner(None, verbose, optionflags), False)
