"""Limits on the time that a block may take."""

from typing import Any

from pydmrtl.errors import runtime_error
from pydmrtl.intrinsics import is_instance

from .events import get_running_loop
from .exceptions import CancelledError
from .tasks import current_task


class Timeout:
    def __init__(self, when: Any) -> None:
        self._when = when
        self._state = "created"
        self._handle: Any = None
        self._task: Any = None
        self._cancelling = 0

    def when(self) -> Any:
        return self._when

    def expired(self) -> bool:
        return self._state == "expiring" or self._state == "expired"

    def __repr__(self) -> str:
        when = f" when={None if self._when is None else round(self._when, 3)}" if self._state == "active" else ""
        return f"<Timeout [{self._state}]{when}>"

    def reschedule(self, when: Any) -> None:
        if self._state == "created":
            runtime_error("Timeout has not been entered")
        if self._state != "active":
            runtime_error(f"Cannot change state of {self._state} Timeout")
        self._when = when
        self._disarm()
        if when is not None:
            loop = get_running_loop()
            self._handle = loop._soon(self._expire, None) if when <= loop.time() else loop._at(when, self._expire, None)

    def _disarm(self) -> None:
        if self._handle is not None:
            self._handle.cancel()
            self._handle = None

    def _expire(self) -> None:
        self._task.cancel()
        self._state = "expiring"
        self._handle = None

    async def __aenter__(self) -> Timeout:
        if self._state != "created":
            runtime_error("Timeout has already been entered")
        self._task = current_task()
        if self._task is None:
            runtime_error("Timeout should be used inside a task")
        self._state = "active"
        self._cancelling = self._task.cancelling()
        self.reschedule(self._when)
        return self

    async def __aexit__(self, kind: Any, error: Any, trace: Any) -> None:
        self._disarm()
        if self._state != "expiring":
            self._state = "finished"
            return
        self._state = "expired"
        # If the task was also cancelled from outside, that goes on.
        if self._task.uncancel() > self._cancelling or error is None:
            return
        if is_instance(error, CancelledError):
            raise TimeoutError from error
        _insert_timeout(error)
        if is_instance(error, ExceptionGroup):
            for member in error.exceptions:
                _insert_timeout(member)


def _insert_timeout(error: Any) -> None:
    """Shows in an exception's chain that the cancellation behind it was a timeout."""
    while error.__context__ is not None:
        if is_instance(error.__context__, CancelledError):
            link = TimeoutError()
            link.__context__ = link.__cause__ = error.__context__
            error.__context__ = link
            return
        error = error.__context__


def timeout(delay: Any) -> Timeout:
    loop = get_running_loop()
    return Timeout(None if delay is None else loop.time() + delay)


def timeout_at(when: Any) -> Timeout:
    return Timeout(when)
