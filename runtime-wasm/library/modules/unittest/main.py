"""`unittest.main`."""

import sys
from typing import Any, NoReturn

from .loader import defaultTestLoader
from .runner import TextTestRunner

NO_TESTS = 5


def _flattened(test: Any, tests: list[Any]) -> list[Any]:
    if hasattr(test, "__iter__"):
        for inner in test:
            _flattened(inner, tests)
    else:
        tests.append(test)
    return tests


class TestProgram:
    def __init__(
        self,
        module: Any = "__main__",
        defaultTest: Any = None,
        argv: Any = None,
        testRunner: Any = None,
        testLoader: Any = defaultTestLoader,
        exit: bool = True,
        verbosity: int = 1,
        failfast: Any = None,
        catchbreak: Any = None,
        buffer: Any = None,
        warnings: Any = None,
        *,
        tb_locals: bool = False,
        durations: int | None = None,
    ) -> None:
        if module is None:
            raise NotImplementedError("test discovery is not supported: find test files with `pydm-wasm test`")
        if isinstance(module, str):
            import importlib

            module = importlib.import_module(module)
        self.module = module
        self.defaultTest = defaultTest
        self.testRunner = testRunner
        self.testLoader = testLoader
        self.exit = exit
        self.verbosity = verbosity
        self.failfast = bool(failfast)
        self.buffer = bool(buffer)
        self.warnings = warnings or "default"
        self.tb_locals = tb_locals
        self.durations = durations
        self.testNames: list[str] = []
        self.parseArgs(sys.argv if argv is None else argv)
        self.createTests()
        self.runTests()

    def _refuse(self, complaint: str) -> NoReturn:
        usage = f"usage: {self.progName} [-v] [-q] [-f] [-c] [-b] [-k TESTNAMEPATTERNS] [tests ...]"
        sys.stderr.write(f"{usage}\n{self.progName}: error: {complaint}\n")
        sys.exit(2)

    def parseArgs(self, argv: Any) -> None:
        self.progName = argv[0].rpartition("/")[2] if argv else ""
        arguments = [argument for argument in argv[1:]]
        while arguments:
            argument = arguments.pop(0)
            if not argument.startswith("-"):
                self.testNames.append(argument)
            elif argument.startswith("-k"):
                if argument == "-k" and not arguments:
                    self._refuse("argument -k: expected one argument")
                pattern = argument[2:] or arguments.pop(0)
                earlier = self.testLoader.testNamePatterns or []
                self.testLoader.testNamePatterns = earlier + [pattern if "*" in pattern else f"*{pattern}*"]
            elif argument in ("--verbose", "--quiet", "--failfast", "--catch", "--buffer"):
                self._switch_on(argument[2])
            elif len(argument) > 1 and not argument[1:].strip("vqfcb"):
                for letter in argument[1:]:
                    self._switch_on(letter)
            else:
                self._refuse(f"unrecognized arguments: {argument}")

    def _switch_on(self, letter: str) -> None:
        if letter == "v" or letter == "q":
            self.verbosity = 2 if letter == "v" else 0
        self.failfast = self.failfast or letter == "f"
        self.buffer = self.buffer or letter == "b"

    def createTests(self) -> None:
        loader, default = self.testLoader, self.defaultTest
        if default is not None and not self.testNames:
            self.test = loader.loadTestsFromNames([default] if isinstance(default, str) else default, self.module)
            return
        self.test = loader.loadTestsFromModule(self.module)
        if self.testNames:
            # Looking a name from the command line up in the module would keep inference from knowing anything.
            tests = _flattened(self.test, [])
            self.test = loader.suiteClass([test for name in self.testNames for test in self._named(name, tests)])

    def _named(self, name: str, tests: list[Any]) -> list[Any]:
        chosen = [test for test in tests if f".{name}." in f"{test.id()}."]
        if not chosen and self.testLoader.testNamePatterns is None:
            sys.exit(f"AttributeError: module '{self.module.__name__}' has no test '{name}'")
        return chosen

    def runTests(self) -> None:
        runner = TextTestRunner if self.testRunner is None else self.testRunner
        if self.tb_locals or self.durations is not None:
            raise NotImplementedError("unittest's tb_locals and durations are not supported")
        if isinstance(runner, type):
            try:
                runner = runner(
                    verbosity=self.verbosity, failfast=self.failfast, buffer=self.buffer, warnings=self.warnings
                )
            except TypeError:
                runner = runner()
        result = self.result = runner.run(self.test)
        if self.exit:
            sys.exit(1 if not result.wasSuccessful() else 0 if result.testsRun or result.skipped else NO_TESTS)


main = TestProgram
