"""`TestLoader`: finds the tests of a class or module."""

from typing import Any, NoReturn

from pydmrtl.intrinsics import is_instance, is_subtype
from pydmrtl.modules import Module, module_names, module_variable
from pydmrtl.testing import own_member_names

from .case import FunctionTestCase, TestCase
from .suite import TestSuite
from .util import strclass


def method_names(cls: Any, prefix: str) -> list[str]:
    names: list[str] = []
    for base in cls.__mro__:
        for name in own_member_names(base):
            if name.startswith(prefix) and name not in names:
                names.append(name)
    names.sort()
    # Inference knows the constant start of a computed name, so these names lead only to tests.
    return [prefix + name[len(prefix) :] for name in names if callable(getattr(cls, prefix + name[len(prefix) :]))]


def fits(name: str, pattern: str) -> bool:
    """Whether the name matches a pattern in which `*` stands for any text."""
    parts = pattern.split("*")
    if len(parts) == 1 or not name.startswith(parts[0]):
        return name == pattern
    start = len(parts[0])
    for part in parts[1:-1]:
        start = name.find(part, start)
        if start < 0:
            return False
        start += len(part)
    return name[start:].endswith(parts[-1])


def in_order(first: str, second: str) -> int:
    return (first > second) - (first < second)


class TestLoader:
    testMethodPrefix = "test"
    testNamePatterns: list[str] | None = None
    sortTestMethodsUsing: Any = staticmethod(in_order)
    suiteClass: Any = TestSuite

    def __init__(self) -> None:
        self.errors: list[str] = []

    def getTestCaseNames(self, testCaseClass: Any) -> list[str]:
        names: list[str] = []
        patterns, compare = self.testNamePatterns, self.sortTestMethodsUsing
        for name in method_names(testCaseClass, self.testMethodPrefix):
            if patterns is None or any([fits(f"{strclass(testCaseClass)}.{name}", pattern) for pattern in patterns]):
                place = len(names)
                while compare and place > 0 and compare(name, names[place - 1]) < 0:
                    place -= 1
                names.insert(place, name)
        return names

    def loadTestsFromTestCase(self, testCaseClass: Any) -> Any:
        if issubclass(testCaseClass, TestSuite):
            raise TypeError("Test cases should not be derived from TestSuite. Maybe you meant to derive from TestCase?")
        if testCaseClass is TestCase or testCaseClass is FunctionTestCase:
            return self.suiteClass([])
        tests = [testCaseClass(name) for name in self.getTestCaseNames(testCaseClass)]
        if not tests and hasattr(testCaseClass, "runTest"):
            tests.append(testCaseClass("runTest"))
        return self.suiteClass(tests)

    def loadTestsFromModule(self, module: Any, *, pattern: str | None = None) -> Any:
        suites = []
        for name in sorted(module_names(module)):
            value = module_variable(module, name)
            if is_instance(value, type) and is_subtype(value, TestCase):
                if value is not TestCase and value is not FunctionTestCase:
                    suites.append(self.loadTestsFromTestCase(value))
        suite = self.suiteClass(suites)
        return module.load_tests(self, suite, pattern) if hasattr(module, "load_tests") else suite

    def loadTestsFromName(self, name: str, module: Any = None) -> Any:
        parts = name.split(".")
        if module is None:
            from _testing.targets import longest_import

            module, parts = longest_import(parts)
        owner, value = None, module
        for part in parts:
            owner, value = value, getattr(value, part)
        if is_instance(value, Module):
            return self.loadTestsFromModule(value)
        if is_instance(value, type) and is_subtype(value, TestCase):
            return self.loadTestsFromTestCase(value)
        if is_instance(owner, type) and is_subtype(owner, TestCase):
            return self.suiteClass([owner(parts[-1])])  # type: ignore[misc]
        made = value if isinstance(value, (TestSuite, TestCase)) or not callable(value) else value()
        if isinstance(made, TestSuite):
            return made
        if isinstance(made, TestCase):
            return self.suiteClass([made])
        raise TypeError(f"don't know how to make test from: {value}")

    def loadTestsFromNames(self, names: Any, module: Any = None) -> Any:
        return self.suiteClass([self.loadTestsFromName(name, module) for name in names])

    def discover(self, start_dir: str, pattern: str = "test*.py", top_level_dir: str | None = None) -> NoReturn:
        raise NotImplementedError("TestLoader.discover is not supported: find test files with `pydm-wasm test`")


defaultTestLoader = TestLoader()
