"""Finds the tests and fixtures of a module."""

from typing import Any

from pydmrtl.intrinsics import UNBOUND, has_type, is_instance
from pydmrtl.modules import module_names, module_variable
from pydmrtl.testing import own_member, own_member_names

from .fixtures import Fixture, Visible, add_setup, call_with_optional, plain_function, required_names
from .items import Group, Item
from .marks import own_marks
from .parameters import Metafunc, indirect_names, mark_names

collect_case: Any = None
"""Adds the tests of a `TestCase` class. False for any other value."""
generate_tests: Any = None
"""Calls the `pytest_generate_tests` hooks."""


def add_module_fixtures(module: Any, visible: Visible) -> None:
    found = []
    for name in module_names(module):
        value = module_variable(module, name)
        if is_instance(value, Fixture):
            found.append((name, value))
    add_in_order(found, visible, False)


def add_class_fixtures(cls: Any, visible: Visible) -> None:
    found = []
    seen: list[str] = []
    for base in cls.__mro__:
        for name in own_member_names(base):
            value = own_member(base, name)
            if is_instance(value, Fixture) and name not in seen:
                found.append((name, value))
            seen.append(name)
    add_in_order(found, visible, True)


def add_in_order(found: list[tuple[str, Fixture]], visible: Visible, is_method: bool) -> None:
    """pytest goes by `dir`, so automatic fixtures run in the order of their names."""
    while found:
        first = 0
        for index in range(len(found)):
            if found[index][0] < found[first][0]:
                first = index
        name, definition = found.pop(first)
        visible.add(definition, name, is_method)


def add_module_setups(module: Any, visible: Visible) -> None:
    before = getattr(module, "setUpModule", None) or getattr(module, "setup_module", None)
    after = getattr(module, "tearDownModule", None) or getattr(module, "teardown_module", None)

    def around_module() -> Any:
        call_with_optional(before, module)
        yield
        call_with_optional(after, module)

    def around_function(request: Any) -> Any:
        if request.cls is None:
            call_with_optional(getattr(module, "setup_function", None), request.function)
        yield
        if request.cls is None:
            call_with_optional(getattr(module, "teardown_function", None), request.function)

    if before is not None or after is not None:
        add_setup(visible, "_setup_module", "module", around_module)
    if hasattr(module, "setup_function") or hasattr(module, "teardown_function"):
        add_setup(visible, "_setup_function", "function", around_function)


def add_class_setups(cls: Any, visible: Visible) -> None:
    def call_on_class(function: Any) -> None:
        call_with_optional(getattr(function, "__func__", function), cls)

    def around_class() -> Any:
        call_on_class(getattr(cls, "setup_class", None))
        yield
        call_on_class(getattr(cls, "teardown_class", None))

    def around_method(request: Any) -> Any:
        instance = request.instance
        method = getattr(instance, "test" + request.node.originalname[4:], None)
        call_with_optional(getattr(instance, "setup_method", None), method)
        yield
        call_with_optional(getattr(instance, "teardown_method", None), method)

    if hasattr(cls, "setup_class") or hasattr(cls, "teardown_class"):
        add_setup(visible, "_setup_class", "class", around_class)
    if hasattr(cls, "setup_method") or hasattr(cls, "teardown_method"):
        add_setup(visible, "_setup_method", "function", around_method)


def module_group(module: Any, outer: Visible) -> Group:
    visible = Visible(outer)
    add_module_setups(module, visible)
    add_module_fixtures(module, visible)
    return Group(module, None, "", own_marks(module), visible)


def class_group(outer: Group, name: str, cls: Any) -> Group:
    marks: list[Any] = []
    for base in cls.__mro__:
        marks = own_marks(base) + marks
    return Group(outer.module, cls, f"{outer.prefix}{name}::", marks + outer.marks, Visible(outer.visible))


def collect_module(group: Group, items: list[Item]) -> None:
    module = group.module
    if not getattr(module, "__test__", True):
        return
    for name in module_names(module):
        if collect_case is not None and collect_case(group, name, module_variable(module, name), items):
            continue
        # Inference knows the constant start of a computed name, so it sees that no other global is called.
        if name.startswith("test"):
            value = module_variable(module, "test" + name[4:])
            if value is not UNBOUND:
                collect_function(group, name, value, False, items)
        elif name.startswith("Test"):
            value = module_variable(module, "Test" + name[4:])
            if is_instance(value, type):
                collect_class(group, name, value, items)


def collect_class(outer: Group, name: str, cls: Any, items: list[Item]) -> None:
    if not getattr(cls, "__test__", True) or getattr(cls, "__abstractmethods__", None):
        return
    if cls.__init__ is not object.__init__ or cls.__new__ is not object.__new__:
        return
    group = class_group(outer, name, cls)
    add_class_setups(cls, group.visible)
    add_class_fixtures(cls, group.visible)
    # Inherited tests come first.
    seen: list[str] = []
    members: list[tuple[Any, str]] = []
    for base in cls.__mro__:
        names = [name for name in own_member_names(base) if name not in seen]
        members = [(base, name) for name in names] + members
        seen += names
    for base, member in members:
        if member.startswith("test"):
            is_static = has_type(own_member(base, "test" + member[4:]), staticmethod)
            collect_function(group, member, getattr(cls, "test" + member[4:]), not is_static, items)
        elif member.startswith("Test"):
            inner = own_member(base, "Test" + member[4:])
            if collect_case is not None and collect_case(group, member, inner, items):
                continue
            if is_instance(inner, type):
                collect_class(group, member, inner, items)


def collect_function(group: Group, name: str, function: Any, is_method: bool, items: list[Item]) -> None:
    if is_instance(function, Fixture) or not callable(function) or not getattr(function, "__test__", True):
        return
    if plain_function(function) is None and not hasattr(function, "func"):
        return
    definition = Item(group, name, function)
    definition.argnames = required_names(function, is_method)
    marks = definition.iter_markers("parametrize")
    named: list[str] = []
    given: list[str] = []
    for mark in marks:
        names = mark_names(mark)
        through = indirect_names(names, mark.args[2] if len(mark.args) > 2 else mark.kwargs.get("indirect"))
        named += names
        given += [name for name in names if name not in through]
    definition.find_fixtures(given)
    metafunc = Metafunc(definition, group.visible, definition.fixturenames)
    if generate_tests is not None:
        generate_tests(metafunc)
        named += list(metafunc.calls[0].params)
    metafunc.parametrize_fixtures(named)
    for mark in marks:
        metafunc.parametrize(*mark.args, **mark.kwargs)
    for call in metafunc.calls:
        item = Item(group, name, function)
        if call.ids:
            item.name = f"{name}[{call.id}]"
        item.callspec = call
        item.own_markers += call.marks
        item.argnames = definition.argnames
        item.fixturenames = definition.fixturenames
        items.append(item)
