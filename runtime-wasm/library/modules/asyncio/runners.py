"""Running a coroutine on a loop of its own, and cleaning up after it."""

from contextvars import copy_context
from typing import Any

from pydmrtl.calls import has_special
from pydmrtl.errors import runtime_error, type_error
from pydmrtl.generators import Coroutine
from pydmrtl.intrinsics import has_type

from .events import _get_running_loop, new_event_loop, set_event_loop
from .futures import Future, release
from .tasks import wrap_awaitable


class Runner:
    def __init__(self, *, debug: Any = None, loop_factory: Any = None) -> None:
        self._debug = debug
        self._loop_factory = loop_factory
        self._loop: Any = None
        self._context: Any = None
        self._is_closed = False

    def __enter__(self) -> Runner:
        self.get_loop()
        return self

    def __exit__(self, kind: Any, error: Any, trace: Any) -> None:
        self.close()

    def get_loop(self) -> Any:
        if self._is_closed:
            runtime_error("Runner is closed")
        if self._loop is None:
            if self._loop_factory is None:
                self._loop = new_event_loop()
                set_event_loop(self._loop)
            else:
                self._loop = self._loop_factory()
            if self._debug is not None:
                self._loop.set_debug(self._debug)
            self._context = copy_context()
        return self._loop

    def run(self, coro: Any, *, context: Any = None) -> Any:
        if _get_running_loop() is not None:
            runtime_error("Runner.run() cannot be called from a running event loop")
        loop = self.get_loop()
        if not has_type(coro, Coroutine):
            if not has_special(coro, "__await__"):
                type_error("An asyncio.Future, a coroutine or an awaitable is required")
            coro = wrap_awaitable(coro)
        return loop.run_until_complete(loop.create_task(coro, context=self._context if context is None else context))

    def close(self) -> None:
        loop = self._loop
        if loop is None:
            return
        try:
            _cancel_all_tasks(loop)
            # Each is a task of its own in CPython too, which shows in the names of later ones.
            loop.run_until_complete(loop.shutdown_asyncgens())
            loop.run_until_complete(loop.shutdown_default_executor())
        finally:
            if self._loop_factory is None:
                set_event_loop(None)
            loop.close()
            self._loop = None
            self._is_closed = True


def _cancel_all_tasks(loop: Any) -> None:
    tasks = list(loop._tasks.values())
    if not tasks:
        return
    all_done = Future(loop=loop)
    unfinished = len(tasks)

    def count(task: Any) -> None:
        nonlocal unfinished
        unfinished -= 1
        if unfinished == 0:
            release(all_done)

    for task in tasks:
        task.cancel()
        task.add_done_callback(count)
    loop.run_until_complete(all_done)
    for task in tasks:
        if not task.cancelled() and task.exception() is not None:
            message = "unhandled exception during asyncio.run() shutdown"
            loop.call_exception_handler({"message": message, "exception": task.exception(), "task": task})


def run(main: Any, *, debug: Any = None, loop_factory: Any = None) -> Any:
    if _get_running_loop() is not None:
        runtime_error("asyncio.run() cannot be called from a running event loop")
    with Runner(debug=debug, loop_factory=loop_factory) as runner:
        return runner.run(main)
