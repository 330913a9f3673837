"""Tasks, which drive coroutines."""

from contextvars import copy_context
from typing import Any, NoReturn

import _running  # type: ignore[import-not-found]

from pydmrtl.calls import has_special
from pydmrtl.errors import not_implemented, runtime_error, type_error, value_error
from pydmrtl.generators import Coroutine
from pydmrtl.intrinsics import has_type, is_instance

from .events import get_event_loop, get_running_loop
from .exceptions import CancelledError
from .futures import Future, release

_tasks_made = 0
_unnamed_tasks = 0


def iscoroutine(obj: Any) -> bool:
    if has_type(obj, Coroutine):
        return True
    return has_special(obj, "__await__") and has_special(obj, "send") and has_special(obj, "throw")


def iscoroutinefunction(func: Any) -> bool:
    import inspect

    return inspect.iscoroutinefunction(func)


class Task(Future):
    __module__ = "_asyncio"

    def __init__(
        self, coro: Any, *, loop: Any = None, name: Any = None, context: Any = None, eager_start: Any = False
    ) -> None:
        global _tasks_made, _unnamed_tasks
        Future.__init__(self, loop=loop)
        if not iscoroutine(coro):
            type_error(f"a coroutine was expected, got {coro!r}")
        if name is None:
            _unnamed_tasks += 1
            name = f"Task-{_unnamed_tasks}"
        _tasks_made += 1
        self._number = _tasks_made
        self._name = str(name)
        self._coro = coro
        self._context: Any = copy_context() if context is None else context
        self._awaited: Future | None = None
        self._must_cancel = False
        self._cancel_requests = 0
        self._loop._tasks[self._number] = self
        if eager_start and self._loop.is_running():
            self._start_eagerly()
        else:
            self._step_soon(None)

    def _start_eagerly(self) -> None:
        outer = self._context._enter()
        try:
            self._step(None)
        finally:
            self._context._leave(outer)
            if self.done():
                self._coro = None

    def _details(self) -> str:
        return f" name={self._name!r} coro=<{getattr(self._coro, '__qualname__', '?')}()>"

    def get_coro(self) -> Any:
        return self._coro

    def get_context(self) -> Any:
        return self._context

    def get_name(self) -> str:
        return self._name

    def set_name(self, value: Any, /) -> None:
        self._name = str(value)

    def set_result(self, result: Any, /) -> None:
        runtime_error("Task does not support set_result operation")

    def set_exception(self, exception: Any, /) -> None:
        runtime_error("Task does not support set_exception operation")

    def cancel(self, msg: Any = None) -> bool:
        self._is_unretrieved = False
        if self.done():
            return False
        self._cancel_requests += 1
        if self._awaited is None or not self._awaited.cancel(msg):
            self._must_cancel = True
            self._cancel_message = msg
        return True

    def cancelling(self) -> int:
        return self._cancel_requests

    def uncancel(self) -> int:
        if self._cancel_requests > 0:
            self._cancel_requests -= 1
            if self._cancel_requests == 0:
                self._must_cancel = False
        return self._cancel_requests

    def _step_soon(self, error: Any) -> None:
        self._loop._soon(lambda: self._step(error), self._context)

    def _step(self, error: Any) -> None:
        if self._must_cancel:
            self._must_cancel = False
            if not is_instance(error, CancelledError):
                error = self._make_cancelled_error()
        self._awaited = None
        outer, _running.task = _running.task, self
        try:
            yielded = self._coro.send(None) if error is None else self._coro.throw(error)
        except StopIteration as stop:
            if self._must_cancel:
                self._must_cancel = False
                Future.cancel(self, self._cancel_message)
            else:
                Future.set_result(self, stop.value)
        except CancelledError as cancelled:
            self._cancelled_error = cancelled
            Future.cancel(self)
        except BaseException as raised:
            Future.set_exception(self, raised)
            if isinstance(raised, (KeyboardInterrupt, SystemExit)):
                raise
        else:
            self._wait_on(yielded)
        finally:
            _running.task = outer
            if self.done():
                del self._loop._tasks[self._number]

    def _wait_on(self, yielded: Any) -> None:
        if yielded is None:
            self._step_soon(None)
        elif not is_instance(yielded, Future):
            self._step_soon(RuntimeError(f"Task got bad yield: {yielded!r}"))
        elif yielded._loop is not self._loop:
            self._refuse("got Future attached to a different loop")
        elif not yielded._asyncio_future_blocking:
            self._refuse("used yield instead of yield from")
        elif yielded is self:
            self._step_soon(RuntimeError(f"Task cannot await on itself: <Task pending{self._details()}>"))
        else:
            yielded._asyncio_future_blocking = False
            yielded.add_done_callback(self._wake, context=self._context)
            self._awaited = yielded
            if self._must_cancel and yielded.cancel(self._cancel_message):
                self._must_cancel = False

    def _refuse(self, complaint: str) -> None:
        self._step_soon(RuntimeError(f"Task <Task pending{self._details()}> {complaint}"))

    def _wake(self, future: Future) -> None:
        error = None
        try:
            future.result()
        except BaseException as raised:
            error = raised
        self._step(error)


def current_task(loop: Any = None) -> Any:
    if loop is None:
        loop = get_running_loop()
    return _running.task if loop is _running.loop else None


def all_tasks(loop: Any = None) -> set[Any]:
    return set((get_running_loop() if loop is None else loop)._tasks.values())


def create_task(coro: Any, **kwargs: Any) -> Any:
    return get_running_loop().create_task(coro, **kwargs)


def create_eager_task_factory(custom_task_constructor: Any) -> Any:
    def factory(loop: Any, coro: Any, *, eager_start: Any = True, **kwargs: Any) -> Any:
        return custom_task_constructor(coro, loop=loop, eager_start=eager_start, **kwargs)

    return factory


eager_task_factory = create_eager_task_factory(Task)


async def wrap_awaitable(awaitable: Any) -> Any:
    return await awaitable


def ensure_future(coro_or_future: Any, *, loop: Any = None) -> Any:
    if is_instance(coro_or_future, Future):
        if loop is not None and loop is not coro_or_future._loop:
            value_error("The future belongs to a different loop than the one specified as the loop argument")
        return coro_or_future
    if not has_special(coro_or_future, "__await__"):
        type_error("An asyncio.Future, a coroutine or an awaitable is required")
    coro = coro_or_future if has_type(coro_or_future, Coroutine) else wrap_awaitable(coro_or_future)
    return (get_event_loop() if loop is None else loop).create_task(coro)


class _NextTurn:
    def __await__(self) -> Any:
        yield


async def sleep(delay: Any, result: Any = None) -> Any:
    if delay <= 0:
        await _NextTurn()
        return result
    if delay != delay:
        value_error("Invalid delay: NaN (not a number)")
    loop = get_running_loop()
    alarm = Future(loop=loop)
    timer = loop._at(loop.time() + delay, lambda: release(alarm), None)
    try:
        await alarm
    finally:
        timer.cancel()
    return result


async def to_thread(func: Any, /, *args: Any, **kwargs: Any) -> NoReturn:
    not_implemented("starting threads is not supported: a module is one thread of Wasm")
