"""The hooks of `conftest.py` that shape a run, and the `config` that they share. Options keep their defaults."""

from typing import Any

import pytest

from . import collecting, session
from .fixtures import FixtureRequest, built_in, required_names
from .items import Item
from .parameters import Metafunc

NO_DEFAULT: Any = object()
IMPLIED = {"store_true": False, "store_false": True}


class Options:
    verbose = 0
    keyword = ""
    markexpr = ""


class Config:
    def __init__(self) -> None:
        self.option = Options()
        self._destinations: dict[str, str] = {}
        self._settings: dict[str, Any] = {}

    def getoption(self, name: str, default: Any = NO_DEFAULT, skip: bool = False) -> Any:
        value = getattr(self.option, self._destinations.get(name, name), default)
        if skip and (value is NO_DEFAULT or value is None):
            pytest.skip(f"no {name!r} option found")
        if value is NO_DEFAULT:
            raise ValueError(f"no option named {name!r}")
        return value

    def getini(self, name: str) -> Any:
        if name not in self._settings:
            raise ValueError(f"unknown configuration value: {name!r}")
        return self._settings[name]

    def addinivalue_line(self, name: str, line: str) -> None:
        self._settings.setdefault(name, []).append(line)


class Parser:
    def getgroup(self, name: str, description: str = "", after: Any = None) -> Parser:
        return self

    def addoption(self, *flags: str, **details: Any) -> None:
        longest = next((flag for flag in flags if flag.startswith("--")), flags[0])
        destination = details.get("dest") or longest.lstrip("-").replace("-", "_")
        setattr(CONFIG.option, destination, details.get("default", IMPLIED.get(details.get("action", ""))))
        for flag in flags:
            CONFIG._destinations[flag] = destination

    def addini(self, name: str, help: str, type: Any = None, default: Any = "") -> None:
        CONFIG._settings[name] = default


def call_hook(hook: Any, **available: Any) -> None:
    """A hook takes only the arguments that it names."""
    if hook is not None:
        hook(**{name: available.get(name) for name in required_names(hook, False)})


class Hooks:
    def configure(self, conftests: list[Any]) -> None:
        for conftest in conftests:
            call_hook(getattr(conftest, "pytest_addoption", None), parser=Parser())
        for conftest in conftests:
            call_hook(getattr(conftest, "pytest_configure", None), config=CONFIG)

    def modify_items(self, items: list[Item]) -> None:
        for conftest in reversed(session.conftests):
            call_hook(getattr(conftest, "pytest_collection_modifyitems", None), config=CONFIG, items=items)

    def before(self, item: Item) -> None:
        for conftest in reversed(session.conftests):
            call_hook(getattr(conftest, "pytest_runtest_setup", None), item=item)


def generate_tests(metafunc: Metafunc) -> None:
    if hasattr(metafunc.cls, "pytest_generate_tests"):
        metafunc.cls().pytest_generate_tests(metafunc)
    for module in [metafunc.module, *reversed(session.conftests)]:
        call_hook(getattr(module, "pytest_generate_tests", None), metafunc=metafunc)


@built_in("session")
def pytestconfig() -> Config:
    return CONFIG


CONFIG = FixtureRequest.config = Item.config = Metafunc.config = Config()
session.hooks = Hooks()
collecting.generate_tests = generate_tests
pytest.Config = Config
pytest.Parser = Parser
