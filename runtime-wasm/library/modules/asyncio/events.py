"""The event loop: callbacks that are ready, and timers. It has no sockets, so only a timer can wake it."""

import sys
from contextvars import copy_context
from time import monotonic, sleep
from typing import Any, NoReturn

import _running  # type: ignore[import-not-found]

from pydmrtl.async_generators import set_first_iteration_hook
from pydmrtl.errors import not_implemented, runtime_error, type_error
from pydmrtl.main import write_chain

_WAKING_SECONDS = 0.0001
"""About how late CPython's selector wakes, which decides the timers that run in one turn."""


class Handle:
    def __init__(self, action: Any, context: Any) -> None:
        # The action takes no arguments, so that inference never mixes one callback's with another's.
        self._action = action
        self._context: Any = copy_context() if context is None else context
        self._cancelled = False

    def get_context(self) -> Any:
        return self._context

    def cancel(self) -> None:
        self._cancelled = True
        self._action = None

    def cancelled(self) -> bool:
        return self._cancelled

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{' cancelled' if self._cancelled else ''}>"

    def _run(self, loop: AbstractEventLoop) -> None:
        action = self._action
        if action is None:
            return
        outer = self._context._enter()
        try:
            try:
                action()
            finally:
                self._context._leave(outer)
        except SystemExit, KeyboardInterrupt:
            raise
        except BaseException as error:
            loop.call_exception_handler({"message": "Exception in callback", "exception": error, "handle": self})


class TimerHandle(Handle):
    def __init__(self, action: Any, context: Any, when: Any, number: int) -> None:
        Handle.__init__(self, action, context)
        self._when = when
        self._number = number

    def when(self) -> Any:
        return self._when

    def __lt__(self, other: TimerHandle) -> Any:
        # A browser's clock is coarse, so equal times are common.
        return self._when < other._when or (self._when == other._when and self._number < other._number)


class AbstractEventLoop:
    def __init__(self) -> None:
        self._ready: list[Handle] = []
        self._timers: list[TimerHandle] = []
        self._timers_made = 0
        self._timers_limit = 100
        self._overslept = 0.0
        self._is_running = False
        self._is_stopping = False
        self._is_closed = False
        self._debug = False
        self._exception_handler: Any = None
        self._task_factory: Any = None
        self._tasks: dict[int, Any] = {}
        """Those that are not done, by number."""
        self._failed: list[Any] = []
        """Futures with an exception that may never have been asked for."""
        self._generators: list[Any] = []
        self._generators_limit = 100

    def __repr__(self) -> str:
        return f"<{type(self).__name__} running={self._is_running} closed={self._is_closed} debug={self._debug}>"

    def time(self) -> float:
        """Stands still while a busy host is late to wake the loop, which would otherwise reorder timers."""
        return monotonic() - self._overslept

    def _check_open(self) -> None:
        if self._is_closed:
            runtime_error("Event loop is closed")

    def _check_idle(self) -> None:
        self._check_open()
        if self._is_running:
            runtime_error("This event loop is already running")
        if _running.loop is not None:
            runtime_error("Cannot run the event loop while another loop is running")

    def _soon(self, action: Any, context: Any) -> Handle:
        self._check_open()
        handle = Handle(action, context)
        self._ready.append(handle)
        return handle

    def _at(self, when: Any, action: Any, context: Any) -> TimerHandle:
        from heapq import heapify, heappush

        self._check_open()
        if len(self._timers) > self._timers_limit:
            self._timers = [timer for timer in self._timers if not timer._cancelled]
            heapify(self._timers)
            self._timers_limit = 100 + 2 * len(self._timers)
        self._timers_made += 1
        timer = TimerHandle(action, context, when, self._timers_made)
        heappush(self._timers, timer)
        return timer

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Handle:
        return self._soon(lambda: callback(*args), context)

    call_soon_threadsafe = call_soon

    def call_at(self, when: Any, callback: Any, *args: Any, context: Any = None) -> TimerHandle:
        if when is None:
            type_error("when cannot be None")
        return self._at(when, lambda: callback(*args), context)

    def call_later(self, delay: Any, callback: Any, *args: Any, context: Any = None) -> TimerHandle:
        if delay is None:
            type_error("delay must not be None")
        return self._at(self.time() + delay, lambda: callback(*args), context)

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> NoReturn:
        not_implemented("starting threads is not supported: a module is one thread of Wasm")

    def _wait_for_timer(self) -> None:
        start = self.time()
        remaining = min(self._timers[0]._when - start, 86400.0)
        if remaining > 0:
            # CPython's selector counts whole milliseconds.
            duration = int(remaining * 1000.0 + 0.999999) / 1000.0 + _WAKING_SECONDS
            sleep(duration)
            self._overslept += max(self.time() - start - duration, 0.0)

    def _run_once(self) -> None:
        from heapq import heappop

        timers = self._timers
        while timers and timers[0]._cancelled:
            heappop(timers)
        if not self._ready and not self._is_stopping:
            if not timers:
                not_implemented("waiting for ever is not supported: every task is waiting, and no timer is set")
            self._wait_for_timer()
        if timers:
            now = self.time()
            while timers and timers[0]._when <= now:
                self._ready.append(heappop(timers))
        handles, self._ready = self._ready, []
        done = 0
        try:
            for handle in handles:
                done += 1
                handle._run(self)
        except BaseException:
            self._ready = handles[done:] + self._ready
            raise

    def run_forever(self) -> None:
        self._check_idle()
        self._is_running = True
        _running.loop = self
        set_first_iteration_hook(self._note_generator)
        try:
            self._run_once()
            while not self._is_stopping:
                self._run_once()
        finally:
            self._is_running = self._is_stopping = False
            _running.loop = None
            set_first_iteration_hook(None)

    def run_until_complete(self, future: Any) -> Any:
        from .tasks import ensure_future

        self._check_idle()
        awaited = ensure_future(future, loop=self)
        awaited.add_done_callback(_stop_loop)
        try:
            self.run_forever()
        except BaseException:
            awaited._is_unretrieved = False
            raise
        finally:
            awaited.remove_done_callback(_stop_loop)
        if not awaited.done():
            runtime_error("Event loop stopped before Future completed.")
        return awaited.result()

    def stop(self) -> None:
        self._is_stopping = True

    def is_running(self) -> bool:
        return self._is_running

    def is_closed(self) -> bool:
        return self._is_closed

    def close(self) -> None:
        if self._is_running:
            runtime_error("Cannot close a running event loop")
        # CPython reports each of these when it is freed.
        for future in self._failed:
            if future._is_unretrieved:
                message = f"{type(future).__name__} exception was never retrieved"
                self.call_exception_handler({"message": message, "exception": future._exception, "future": future})
        self._failed = []
        self._is_closed = True
        self._ready = []
        self._timers = []

    def _note_failure(self, future: Any) -> None:
        if len(self._failed) % 100 == 99:
            self._failed = [earlier for earlier in self._failed if earlier._is_unretrieved]
        self._failed.append(future)

    def _note_generator(self, generator: Any) -> None:
        if len(self._generators) > self._generators_limit:
            self._generators = [earlier for earlier in self._generators if earlier.ag_suspended or earlier.ag_running]
            self._generators_limit = 100 + 2 * len(self._generators)
        self._generators.append(generator)

    async def shutdown_asyncgens(self) -> None:
        from .tasks import Task

        generators, self._generators = self._generators, []
        for task in [Task(self._close_generator(each), loop=self) for each in generators if each.ag_suspended]:
            await task

    async def _close_generator(self, generator: Any) -> None:
        try:
            await generator.aclose()
        except Exception as error:
            message = f"an error occurred during closing of asynchronous generator {generator!r}"
            self.call_exception_handler({"message": message, "exception": error, "asyncgen": generator})

    async def shutdown_default_executor(self, timeout: Any = None) -> None:
        """No executor can have been started."""

    def create_future(self) -> Any:
        from .futures import Future

        return Future(loop=self)

    def create_task(self, coro: Any, **kwargs: Any) -> Any:
        from .tasks import Task

        self._check_open()
        if self._task_factory is not None:
            return self._task_factory(self, coro, **kwargs)
        return Task(coro, loop=self, **kwargs)

    def set_task_factory(self, factory: Any) -> None:
        if factory is not None and not callable(factory):
            type_error("task factory must be a callable or None")
        self._task_factory = factory

    def get_task_factory(self) -> Any:
        return self._task_factory

    def get_debug(self) -> Any:
        return self._debug

    def set_debug(self, enabled: Any) -> None:
        self._debug = enabled

    def get_exception_handler(self) -> Any:
        return self._exception_handler

    def set_exception_handler(self, handler: Any) -> None:
        if handler is not None and not callable(handler):
            type_error(f"A callable object or None is expected, got {handler!r}")
        self._exception_handler = handler

    def default_exception_handler(self, context: Any) -> None:
        message = context.get("message") or "Unhandled exception in event loop"
        error = context.get("exception")
        if _running.get_logger is not None:
            _running.get_logger("asyncio").error(message, exc_info=error)
            return
        print(message, file=sys.stderr)
        if error is not None:
            write_chain(error, None)

    def call_exception_handler(self, context: Any) -> None:
        if self._exception_handler is None:
            self.default_exception_handler(context)
            return
        try:
            self._exception_handler(self, context)
        except SystemExit, KeyboardInterrupt:
            raise
        except BaseException as error:
            self.default_exception_handler({"message": "Unhandled error in exception handler", "exception": error})


def _stop_loop(future: Any) -> None:
    # These two have already ended `run_forever`, and the next one must not stop at once.
    if not isinstance(future._exception, (SystemExit, KeyboardInterrupt)):
        future._loop.stop()


_current_loop: AbstractEventLoop | None = None


def _get_running_loop() -> Any:
    return _running.loop


def get_running_loop() -> Any:
    loop = _running.loop
    if loop is None:
        runtime_error("no running event loop")
    return loop


def get_event_loop() -> Any:
    loop = _current_loop if _running.loop is None else _running.loop
    if loop is None:
        runtime_error("There is no current event loop in thread 'MainThread'.")
    return loop


def set_event_loop(loop: Any) -> None:
    global _current_loop
    if loop is not None and not isinstance(loop, AbstractEventLoop):
        type_error(f"loop must be an instance of AbstractEventLoop or None, not '{type(loop).__name__}'")
    _current_loop = loop


def new_event_loop() -> AbstractEventLoop:
    return AbstractEventLoop()
