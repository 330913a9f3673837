"""Runs the tests of one file. The command generates a main module that calls these functions."""

from typing import Any

from pydmrtl.intrinsics import is_instance
from pydmrtl.primitives.system import process_exit

from . import items, outcomes
from .collecting import add_module_fixtures, collect_module, module_group
from .events import receive_numbers, send, send_exception
from .fixtures import BUILT_IN, CLASS, FUNCTION, Visible, pending, run_finalizers
from .items import Group, Item
from .outcomes import Exit, Failed, Skipped, XFailed
from .texts import headline

outcomes.is_collecting = True

hooks: Any = None
skip_classes: Any = Skipped
conftests: list[Any] = []
found: list[Item] = []
is_exhausted = False


def open_file(file: str, is_strict: bool) -> None:
    outcomes.is_collecting = False
    Item.file = file
    items.strict_by_default = is_strict
    if hooks is not None:
        hooks.configure(conftests)


def shared_fixtures() -> Visible:
    visible = Visible(BUILT_IN)
    for conftest in conftests:
        add_module_fixtures(conftest, visible)
    return visible


def bare_group(module: Any) -> Group:
    """For doctests, which see none of their module's marks."""
    visible = shared_fixtures()
    if module is not None and module not in conftests:
        add_module_fixtures(module, visible)
    return Group(module, None, "", [], visible)


def collect(module: Any) -> None:
    collect_module(module_group(module, shared_fixtures()), found)


def run() -> None:
    if hooks is not None:
        hooks.modify_items(found)
    for item in found:
        send("item", item.group.prefix + item.name, " ".join([mark.name for mark in item.iter_markers()]))
    send("collected")
    chosen = receive_numbers()
    for place in range(len(chosen)):
        send("start")
        run_item(found[chosen[place]], found[chosen[place + 1]] if place + 1 < len(chosen) else None)
        send("end")
        # What filled the memory may still be held, so the next test gets a new instance.
        if is_exhausted:
            process_exit(0)


def run_item(item: Item, following: Item | None) -> None:
    phase = "setup"
    try:
        item.check_marks()
        if hooks is not None:
            hooks.before(item)
        item.setup()
        phase = "call"
        item.runtest()
    except BaseException as error:
        report_exception(item, phase, error)
    else:
        report_success(item)
    item.release()
    scopes = FUNCTION + 1
    if following is None or is_exhausted:
        scopes = len(pending)
    elif following.group is not item.group:
        scopes = CLASS + 1
    for scope in range(scopes):
        try:
            run_finalizers(pending[scope])
        except BaseException as error:
            report_exception(item, "teardown", error)


def report_success(item: Item) -> None:
    expected = item.expected_failure()
    if expected is None:
        return send("report", "call", "passed")
    reason = expected.kwargs.get("reason", "")
    if expected.kwargs.get("strict", items.strict_by_default):
        send("text", "[XPASS(strict)] " + reason)
        send("report", "call", "failed", "[XPASS(strict)] " + reason)
    else:
        send("report", "call", "xpassed", reason)


def report_exception(item: Item, phase: str, error: BaseException) -> None:
    global is_exhausted
    if is_instance(error, MemoryError):
        is_exhausted = True
    if is_instance(error, XFailed):
        return send("report", phase, "xfailed", str(error))
    if isinstance(error, skip_classes):
        return send("report", phase, "skipped", str(error))
    if is_instance(error, Exit) or is_instance(error, KeyboardInterrupt):
        send("interrupt", headline(error))
        process_exit(0)
    try:
        expected = item.expected_failure()
    except Failed, Exception:
        # A faulty condition has already failed the set-up.
        expected = None
    if expected is not None:
        classes = expected.kwargs.get("raises")
        if classes is None or isinstance(error, classes):
            return send("report", phase, "xfailed", expected.kwargs.get("reason", ""))
    send_exception(error)
    send("report", phase, "failed", headline(error) if getattr(error, "is_summarised", True) else "")
