"""Results that are yet to come."""

from contextvars import copy_context
from typing import Any

from pydmrtl.errors import runtime_error, type_error
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import is_instance

from .events import get_event_loop
from .exceptions import CancelledError, InvalidStateError

PENDING = "PENDING"
CANCELLED = "CANCELLED"
FINISHED = "FINISHED"


class Future:
    __module__ = "_asyncio"

    def __init__(self, *, loop: Any = None) -> None:
        self._loop = get_event_loop() if loop is None else loop
        self._state = PENDING
        self._result: Any = None
        self._exception: Any = None
        self._traceback: Any = None
        self._is_unretrieved = False
        self._cancel_message: Any = None
        self._cancelled_error: Any = None
        self._callbacks: list[tuple[Any, Any]] = []
        self._asyncio_future_blocking = False

    def _details(self) -> str:
        return ""

    def __repr__(self) -> str:
        text = f"<{type(self).__name__} {self._state.lower()}{self._details()}"
        if self._state != FINISHED:
            return text + ">"
        if self._exception is not None:
            return f"{text} exception={self._exception!r}>"
        # `reprlib`, which CPython uses, finds its methods by computed names and would defeat inference.
        result = repr(self._result)
        return f"{text} result={result if len(result) <= 30 else result[:13] + '...' + result[-14:]}>"

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)

    def get_loop(self) -> Any:
        return self._loop

    def done(self) -> bool:
        return self._state != PENDING

    def cancelled(self) -> bool:
        return self._state == CANCELLED

    def _make_cancelled_error(self) -> Any:
        error, self._cancelled_error = self._cancelled_error, None
        if error is not None:
            return error
        return CancelledError() if self._cancel_message is None else CancelledError(self._cancel_message)

    def _call_soon(self, callback: Any, context: Any) -> None:
        self._loop._soon(lambda: callback(self), context)

    def _finish(self, state: str) -> None:
        self._state = state
        for callback, context in self._callbacks:
            self._call_soon(callback, context)
        self._callbacks.clear()

    def cancel(self, msg: Any = None) -> bool:
        self._is_unretrieved = False
        if self._state != PENDING:
            return False
        self._cancel_message = msg
        self._finish(CANCELLED)
        return True

    def result(self) -> Any:
        if self._state == CANCELLED:
            raise self._make_cancelled_error()
        if self._state == PENDING:
            raise InvalidStateError("Result is not set.")
        self._is_unretrieved = False
        if self._exception is not None:
            raise self._exception.with_traceback(self._traceback)
        return self._result

    def exception(self) -> Any:
        if self._state == CANCELLED:
            raise self._make_cancelled_error()
        if self._state == PENDING:
            raise InvalidStateError("Exception is not set.")
        self._is_unretrieved = False
        return self._exception

    def add_done_callback(self, fn: Any, /, *, context: Any = None) -> None:
        if context is None:
            context = copy_context()
        if self._state == PENDING:
            self._callbacks.append((fn, context))
        else:
            self._call_soon(fn, context)

    def remove_done_callback(self, fn: Any, /) -> int:
        before = len(self._callbacks)
        self._callbacks = [entry for entry in self._callbacks if entry[0] != fn]
        return before - len(self._callbacks)

    def set_result(self, result: Any, /) -> None:
        if self._state != PENDING:
            raise InvalidStateError("invalid state")
        self._result = result
        self._finish(FINISHED)

    def set_exception(self, exception: Any, /) -> None:
        if self._state != PENDING:
            raise InvalidStateError("invalid state")
        if is_instance(exception, type):
            exception = exception()
        if not is_instance(exception, BaseException):
            type_error("invalid exception object")
        if is_instance(exception, StopIteration):
            stop = exception
            exception = RuntimeError("StopIteration interacts badly with generators and cannot be raised into a Future")
            exception.__cause__ = exception.__context__ = stop
        self._exception = exception
        self._traceback = exception.__traceback__
        self._is_unretrieved = True
        self._loop._note_failure(self)
        self._finish(FINISHED)

    def __await__(self) -> Any:
        if self._state == PENDING:
            self._asyncio_future_blocking = True
            yield self
            if self._state == PENDING:
                runtime_error("await wasn't used with future")
        return self.result()

    __iter__ = __await__


def isfuture(obj: Any) -> bool:
    return is_instance(obj, Future)


def release(waiter: Future) -> None:
    """Lets the task that awaits a future go on, unless it was cancelled."""
    if not waiter.done():
        waiter.set_result(None)
