"""The `subtests` fixture."""

from typing import Any

import pytest

from .events import send, send_exception
from .fixtures import built_in
from .outcomes import Failed, Skipped, XFailed
from .texts import headline


class Subtest:
    def __init__(self, description: str) -> None:
        self.description = description

    def __enter__(self) -> None:
        pass

    def __exit__(self, cls: Any, error: Any, traceback: Any) -> bool:
        if isinstance(error, (Skipped, XFailed)):
            return True
        if not isinstance(error, (Exception, Failed)):
            return False
        send("text", f"In the subtest {self.description}:")
        send_exception(error)
        send("report", "call", "failed", headline(error))
        return True


class Subtests:
    def test(self, msg: str | None = None, **kwargs: Any) -> Subtest:
        parts = [] if msg is None else [f"[{msg}]"]
        if kwargs:
            parts.append("(" + ", ".join([f"{name}={value!r}" for name, value in kwargs.items()]) + ")")
        return Subtest(" ".join(parts) or "(<subtest>)")


@built_in()
def subtests() -> Subtests:
    return Subtests()


pytest.Subtests = Subtests
