"""Waiting for several tasks at once, or for one with a limit or a shield."""

from typing import Any

from pydmrtl.errors import type_error, type_name, value_error

from .events import get_event_loop, get_running_loop
from .exceptions import CancelledError
from .futures import Future, isfuture, release
from .queues import Queue
from .tasks import ensure_future, iscoroutine
from .timeouts import timeout as _timeout

FIRST_COMPLETED = "FIRST_COMPLETED"
FIRST_EXCEPTION = "FIRST_EXCEPTION"
ALL_COMPLETED = "ALL_COMPLETED"


class _GatheringFuture(Future):
    """Cancelling it cancels its children, and it ends only when they have."""

    __module__ = "asyncio.tasks"

    def __init__(self, children: list[Any], count: int, return_exceptions: Any) -> None:
        Future.__init__(self, loop=children[0]._loop)
        self._children = children
        self._unfinished = count
        self._returns_exceptions = return_exceptions
        self._is_cancel_requested = False

    def cancel(self, msg: Any = None) -> bool:
        if self.done():
            return False
        has_cancelled = False
        for child in self._children:
            if child.cancel(msg):
                has_cancelled = self._is_cancel_requested = True
        return has_cancelled

    def _child_done(self, child: Any) -> None:
        self._unfinished -= 1
        error = None if child.cancelled() else child.exception()
        if self.done():
            return
        if not self._returns_exceptions and (child.cancelled() or error is not None):
            self.set_exception(child._make_cancelled_error() if error is None else error)
        elif self._unfinished > 0:
            return
        elif self._is_cancel_requested:
            self.set_exception(child._make_cancelled_error())
        elif self._returns_exceptions:
            self.set_result([_outcome(each) for each in self._children])
        else:
            self.set_result([each.result() for each in self._children])


def _outcome(future: Any) -> Any:
    if future.cancelled():
        return CancelledError("" if future._cancel_message is None else future._cancel_message)
    error = future.exception()
    return future.result() if error is None else error


def gather(*coros_or_futures: Any, return_exceptions: Any = False) -> Any:
    if not coros_or_futures:
        nothing = Future()
        nothing.set_result([])
        return nothing
    futures: dict[int, Any] = {}
    children = []
    for awaitable in coros_or_futures:
        if id(awaitable) not in futures:
            futures[id(awaitable)] = ensure_future(awaitable)
        children.append(futures[id(awaitable)])
    outer = _GatheringFuture(children, len(futures), return_exceptions)
    for child in futures.values():
        if child.done():
            outer._child_done(child)
        else:
            child.add_done_callback(outer._child_done)
    return outer


def shield(arg: Any) -> Any:
    inner = ensure_future(arg)
    if inner.done():
        return inner
    outer = Future(loop=inner._loop)

    def pass_on(_: Any) -> None:
        if outer.done():
            return
        if inner.cancelled():
            outer.cancel()
        elif inner.exception() is not None:
            outer.set_exception(inner.exception())
        else:
            outer.set_result(inner.result())

    inner.add_done_callback(pass_on)
    return outer


async def wait(fs: Any, *, timeout: Any = None, return_when: str = ALL_COMPLETED) -> tuple[set[Any], set[Any]]:
    if isfuture(fs) or iscoroutine(fs):
        type_error(f"expect a list of futures, not {type_name(fs)}")
    futures = list(dict.fromkeys(fs)) if fs else []
    if not futures:
        value_error("Set of Tasks/Futures is empty.")
    if return_when not in (FIRST_COMPLETED, FIRST_EXCEPTION, ALL_COMPLETED):
        value_error(f"Invalid return_when value: {return_when}")
    for future in futures:
        if iscoroutine(future):
            type_error("Passing coroutines is forbidden, use tasks explicitly.")
    loop = get_running_loop()
    waiter = Future(loop=loop)
    timer = None if timeout is None else loop._at(loop.time() + timeout, lambda: release(waiter), None)
    unfinished = len(futures)

    def count(future: Any) -> None:
        nonlocal unfinished
        unfinished -= 1
        if unfinished == 0 or return_when == FIRST_COMPLETED:
            release(waiter)
        elif return_when == FIRST_EXCEPTION and not future.cancelled() and future.exception() is not None:
            release(waiter)

    for future in futures:
        future.add_done_callback(count)
    try:
        await waiter
    finally:
        if timer is not None:
            timer.cancel()
        for future in futures:
            future.remove_done_callback(count)
    return {future for future in futures if future.done()}, {future for future in futures if not future.done()}


async def wait_for(fut: Any, timeout: Any) -> Any:
    if timeout is None or timeout > 0:
        async with _timeout(timeout):
            return await fut
    future = ensure_future(fut)
    if future.done():
        return future.result()
    waiter = Future()
    future.add_done_callback(lambda _: release(waiter))
    future.cancel()
    await waiter
    try:
        return future.result()
    except CancelledError as cancelled:
        raise TimeoutError from cancelled


class _AsCompletedIterator:
    """A `for` gives coroutines that each await the next result. An `async for` gives the futures themselves."""

    __module__ = "asyncio.tasks"

    def __init__(self, awaitables: Any, timeout: Any) -> None:
        loop = get_event_loop()
        self._done = Queue()
        self._pending = dict.fromkeys([ensure_future(each, loop=loop) for each in dict.fromkeys(awaitables)])
        self._left = len(self._pending)
        self._timer = None
        for future in self._pending:
            future.add_done_callback(self._completed)
        if self._pending and timeout is not None:
            self._timer = loop._at(loop.time() + timeout, self._expire, None)

    def _completed(self, future: Any) -> None:
        if self._pending:
            del self._pending[future]
            self._done.put_nowait(future)
            if not self._pending and self._timer is not None:
                self._timer.cancel()

    def _expire(self) -> None:
        for future in self._pending:
            future.remove_done_callback(self._completed)
            self._done.put_nowait(None)
        self._pending.clear()

    async def _next_future(self) -> Any:
        future = await self._done.get()
        if future is None:
            raise TimeoutError
        return future

    async def _next_result(self) -> Any:
        return (await self._next_future()).result()

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        if self._left == 0:
            raise StopIteration
        self._left -= 1
        return self._next_result()

    def __aiter__(self) -> Any:
        return self

    async def __anext__(self) -> Any:
        if self._left == 0:
            raise StopAsyncIteration
        self._left -= 1
        return await self._next_future()


def as_completed(fs: Any, *, timeout: Any = None) -> _AsCompletedIterator:
    if isfuture(fs) or iscoroutine(fs):
        type_error(f"expects an iterable of awaitables, not {type_name(fs)}")
    return _AsCompletedIterator(fs, timeout)
