"""One test, and the marks that decide whether it runs."""

from typing import Any

from pydmrtl.generators import Generator
from pydmrtl.intrinsics import has_type, is_instance

from .fixtures import FUNCTION, FixtureRequest, Provider, Visible, pending
from .marks import Mark, as_mark, own_marks
from .outcomes import Failed, Skipped, XFailed
from .parameters import CallSpec

strict_by_default = False
evaluate: Any = None
"""Gives the value of a condition in a string, if the file seems to have one."""


class Group:
    """A module or class of tests."""

    def __init__(self, module: Any, cls: Any, prefix: str, marks: list[Mark], visible: Visible) -> None:
        self.module = module
        self.cls = cls
        self.prefix = prefix
        self.marks = marks
        self.visible = visible


class Item:
    config: Any = None
    file = ""

    def __init__(self, group: Group, name: str, function: Any) -> None:
        self.group = group
        self.name = self.originalname = name
        self.function = function
        self.module = group.module
        self.cls = group.cls
        self.visible = group.visible
        self.own_markers = own_marks(function)
        self.callspec = CallSpec()
        self.argnames: list[str] = []
        self.fixturenames: list[str] = []
        self.funcargs: dict[str, Any] = {}
        self.ready: list[Provider] = []
        self.instance: Any = None

    @property
    def nodeid(self) -> str:
        return f"{self.file}::{self.group.prefix}{self.name}"

    @property
    def obj(self) -> Any:
        return self.function

    @property
    def keywords(self) -> dict[str, Any]:
        return {self.name: True} | {mark.name: mark for mark in self.iter_markers()}

    def iter_markers(self, name: str | None = None) -> list[Mark]:
        """The closest come first."""
        return [mark for mark in self.own_markers + self.group.marks if name is None or mark.name == name]

    def get_closest_marker(self, name: str, default: Any = None) -> Any:
        marks = self.iter_markers(name)
        return marks[0] if marks else default

    def add_marker(self, marker: Any, append: bool = True) -> None:
        mark = Mark(marker, (), {}) if is_instance(marker, str) else as_mark(marker)
        self.own_markers.insert(len(self.own_markers) if append else 0, mark)

    def addfinalizer(self, finalizer: Any) -> None:
        pending[FUNCTION].append(finalizer)

    def find_fixtures(self, given: list[str]) -> None:
        used = [name for mark in self.iter_markers("usefixtures") for name in mark.args]
        self.fixturenames = self.visible.closure(used + self.argnames, given)

    def check_marks(self) -> None:
        for mark in self.iter_markers("skipif"):
            if holds(mark, self.module):
                raise Skipped(mark.kwargs["reason"] if "reason" in mark.kwargs else default_reason(mark))
        for mark in self.iter_markers("skip"):
            raise Skipped(mark.args[0] if mark.args else mark.kwargs.get("reason", "unconditional skip"))
        expected = self.expected_failure()
        if expected is not None and not expected.kwargs.get("run", True):
            raise XFailed("[NOTRUN] " + expected.kwargs.get("reason", ""))

    def expected_failure(self) -> Mark | None:
        for mark in self.iter_markers("xfail"):
            if holds(mark, self.module):
                return mark
        return None

    def new_instance(self) -> Any:
        return None if self.cls is None else self.cls()

    def setup(self) -> None:
        self.instance = self.new_instance()
        request = FixtureRequest(self, None, None)
        for name in self.fixturenames:
            value = request.getfixturevalue(name)
            if name in self.argnames:
                self.funcargs[name] = value

    def runtest(self) -> None:
        # Inference knows the constant start of a computed name, so this reaches only tests.
        test = self.function if self.instance is None else getattr(self.instance, "test" + self.originalname[4:])
        result = test(**self.funcargs)
        if hasattr(result, "__await__") or hasattr(result, "__aiter__"):
            raise Failed("async def functions are not natively supported.", False)
        if has_type(result, Generator):
            raise Failed("'yield' keyword is allowed in fixtures, but not in tests", False)

    def release(self) -> None:
        self.instance = None
        self.funcargs = {}


def default_reason(mark: Mark) -> str:
    return "condition: " + mark.args[0] if mark.args and is_instance(mark.args[0], str) else ""


def holds(mark: Mark, module: Any) -> bool:
    """Whether the condition of a `skipif` or `xfail` is met."""
    if "condition" in mark.kwargs:
        return is_met(mark, mark.kwargs["condition"], module)
    for condition in mark.args:
        if is_met(mark, condition, module):
            return True
    return len(mark.args) == 0


def is_met(mark: Mark, condition: Any, module: Any) -> bool:
    if is_instance(condition, str):
        if evaluate is None:
            raise Failed(f"a condition of {mark.name} that is a string must be a literal", False)
        return bool(evaluate(condition, module))
    if "reason" not in mark.kwargs:
        raise Failed(
            f"Error evaluating '{mark.name}': you need to specify reason=STRING when using booleans as conditions.",
            False,
        )
    return bool(condition)
