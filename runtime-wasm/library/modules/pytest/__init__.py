"""What tests use of pytest. `pydm-wasm test` runs them."""

from typing import Any, NoReturn

from _testing import outcomes
from _testing.approximate import approx
from _testing.fixtures import FixtureLookupError, FixtureRequest, fixture
from _testing.items import Item
from _testing.marks import Mark, MarkDecorator, MarkGenerator, param
from _testing.outcomes import UsageError, importorskip
from _testing.parameters import Metafunc
from _testing.raising import ExceptionInfo, RaisesExc, raises

__all__ = [
    "ExceptionInfo", "FixtureLookupError", "FixtureRequest", "Function", "Item", "Mark", "MarkDecorator",
    "MarkGenerator", "Metafunc", "RaisesExc", "UsageError", "approx", "exit", "fail", "fixture", "hookimpl",
    "importorskip", "main", "mark", "param", "raises", "register_assert_rewrite", "skip", "xfail",
]  # fmt: skip

_ON_DEMAND = (
    "CaptureFixture", "Config", "LogCaptureFixture", "MonkeyPatch", "Parser", "Subtests", "TempPathFactory",
    "WarningsRecorder", "deprecated_call", "warns",
)  # fmt: skip
"""The parts of `_testing` bind these in a program that spells them."""

__version__ = "9.0.0"
version_tuple = (9, 0, 0)

Function = Item
yield_fixture = fixture
mark = MarkGenerator()
skip = outcomes.Skip()
fail = outcomes.Fail()
xfail = outcomes.XFail()
exit = outcomes.Leave()


def hookimpl(function: Any = None, **options: Any) -> Any:
    return (lambda hook: hook) if function is None else function


def register_assert_rewrite(*names: str) -> None:
    """Only test files and `conftest.py` explain their assertions, and that is settled when they are built."""


def main(args: Any = None, plugins: Any = None) -> NoReturn:
    raise NotImplementedError("pytest.main is not supported: run the file with `pydm-wasm test`")
