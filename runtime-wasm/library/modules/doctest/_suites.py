"""Doctests as `unittest` suites."""

import doctest
import sys
import unittest
from typing import Any

from _testing.texts import Collector

from ._finding import DocTest, DocTestFinder, file_test
from ._running import DocTestRunner


class DocTestCase(unittest.TestCase):
    __module__ = "doctest"

    def __init__(
        self, test: DocTest, optionflags: int = 0, setUp: Any = None, tearDown: Any = None, checker: Any = None
    ) -> None:
        super().__init__()
        self._dt_test = test
        self._dt_runner = DocTestRunner(checker, False, optionflags)
        self._dt_setUp = setUp
        self._dt_tearDown = tearDown

    def setUp(self) -> None:
        if self._dt_setUp is not None:
            self._dt_setUp(self._dt_test)

    def tearDown(self) -> None:
        if self._dt_tearDown is not None:
            self._dt_tearDown(self._dt_test)

    def runTest(self) -> None:
        test, report = self._dt_test, Collector()
        self._dt_runner.DIVIDER = "-" * 70
        results = self._dt_runner.run(test, out=report.write)
        if results.skipped == results.attempted:
            raise unittest.SkipTest("all examples were skipped")
        if results.failed:
            place = f'File "{test.filename}", line {test.lineno}, in {test.name.rpartition(".")[2]}'
            self.fail(f"Failed doctest test for {test.name}\n  {place}\n\n{report.getvalue()}")

    def id(self) -> str:
        return self._dt_test.name

    def __str__(self) -> str:
        owner, _, name = self._dt_test.name.rpartition(".")
        return f"{name} ({owner})"

    __repr__ = __str__

    def shortDescription(self) -> str:
        return f"Doctest: {self._dt_test.name}"


class DocFileCase(DocTestCase):
    __module__ = "doctest"

    def id(self) -> str:
        return self._dt_test.name.replace(".", "_")

    def __str__(self) -> str:
        return str(self._dt_test.filename)

    __repr__ = __str__


def DocTestSuite(
    module: Any = None, globs: Any = None, extraglobs: Any = None, test_finder: Any = None, **options: Any
) -> unittest.TestSuite:
    if module is None:
        module = sys.modules[sys._getframemodulename(0) or "__main__"]
    elif isinstance(module, str):
        import importlib

        module = importlib.import_module(module)
    tests = (test_finder or DocTestFinder()).find(module, globs=globs, extraglobs=extraglobs)
    return unittest.TestSuite([DocTestCase(test, **options) for test in tests if test.examples])


def DocFileSuite(
    *paths: str,
    module_relative: bool = True,
    package: Any = None,
    globs: Any = None,
    encoding: Any = None,
    **options: Any,
) -> unittest.TestSuite:
    return unittest.TestSuite([DocFileCase(file_test(path, None, globs), **options) for path in paths])


doctest.DocTestCase = DocTestCase
doctest.DocTestSuite = DocTestSuite
doctest.DocFileSuite = DocFileSuite
