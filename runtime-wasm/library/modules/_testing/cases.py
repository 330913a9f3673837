"""Runs `unittest.TestCase` classes as pytest does."""

from typing import Any
from unittest.case import SkipTest, TestCase, doModuleCleanups
from unittest.loader import method_names

from pydmrtl.intrinsics import is_instance, is_subtype

from . import collecting, session
from .events import send, send_exception
from .fixtures import MODULE, add_setup, pending
from .items import Group, Item
from .outcomes import Failed, Skipped, XFailed
from .texts import headline


class Result:
    """Keeps what a `TestCase` reports. Only the first failure can be the test's own."""

    failfast = False

    def __init__(self) -> None:
        self.errors: list[BaseException] = []

    def startTest(self, test: Any) -> None:
        pass

    def stopTest(self, test: Any) -> None:
        pass

    def addSuccess(self, test: Any) -> None:
        pass

    def addDuration(self, test: Any, elapsed: float) -> None:
        pass

    def addError(self, test: Any, info: Any) -> None:
        self.errors.append(info[1])

    addFailure = addError

    def addSkip(self, test: Any, reason: str) -> None:
        if not hasattr(test, "test_case"):
            self.errors.append(Skipped(reason))

    def addExpectedFailure(self, test: Any, info: Any) -> None:
        self.errors.append(XFailed(""))

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.errors.append(Failed("Unexpected success", False))

    def addSubTest(self, test: Any, subtest: Any, info: Any) -> None:
        if info is not None:
            send("text", "In the subtest " + subtest._subDescription() + ":")
            send_exception(info[1])
            send("report", "call", "failed", headline(info[1]))


class CaseItem(Item):
    def new_instance(self) -> Any:
        return self.cls("runTest" if self.name == "runTest" else "test" + self.name[4:])

    def runtest(self) -> None:
        result = Result()
        self.instance(result=result)
        for later in result.errors[1:]:
            self.addfinalizer(raiser(later))
        if result.errors:
            raise result.errors[0]


def raiser(error: BaseException) -> Any:
    def raise_error() -> None:
        raise error

    return raise_error


def add_class_setup(group: Group, cls: Any) -> None:
    def clean_up() -> None:
        cls.doClassCleanups()
        for info in cls.tearDown_exceptions:
            raise info[1]

    def around_class(request: Any) -> Any:
        if getattr(cls, "__unittest_skip__", False):
            raise Skipped(cls.__unittest_skip_why__)
        request.addfinalizer(clean_up)
        if doModuleCleanups not in pending[MODULE]:
            pending[MODULE].insert(0, doModuleCleanups)
        cls.setUpClass()
        yield
        cls.tearDownClass()

    add_setup(group.visible, "_setUpClass", "class", around_class)


def collect_case(outer: Group, name: str, cls: Any, items: list[Item]) -> bool:
    if not is_instance(cls, type) or not is_subtype(cls, TestCase):
        return False
    if not getattr(cls, "__test__", True) or getattr(cls, "__abstractmethods__", None):
        return True
    group = collecting.class_group(outer, name, cls)
    add_class_setup(group, cls)
    collecting.add_class_setups(cls, group.visible)
    collecting.add_class_fixtures(cls, group.visible)
    found = [CaseItem(group, test, getattr(cls, test)) for test in method_names(cls, "test")]
    found = [item for item in found if getattr(item.function, "__test__", True)]
    if not found and hasattr(cls, "runTest") and cls.__module__ != "unittest.case":
        found.append(CaseItem(group, "runTest", cls.runTest))
    for item in found:
        item.find_fixtures([])
        items.append(item)
    return True


collecting.collect_case = collect_case
session.skip_classes = (Skipped, SkipTest)
