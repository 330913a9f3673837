"""Queues between tasks."""

from collections import deque
from heapq import heappop, heappush
from typing import Any

from pydmrtl.errors import value_error
from pydmrtl.generics import generic_alias
from pydmrtl.objects import address_text

from .events import get_running_loop
from .futures import Future, release
from .locks import Event


class QueueEmpty(Exception):
    pass


class QueueFull(Exception):
    pass


class QueueShutDown(Exception):
    pass


def _wake_next(waiters: deque[Future]) -> None:
    while waiters:
        waiter = waiters.popleft()
        if not waiter.done():
            release(waiter)
            return


class Queue:
    _queue: Any

    def __init__(self, maxsize: int = 0) -> None:
        self._maxsize = maxsize
        self._getters: deque[Future] = deque()
        self._putters: deque[Future] = deque()
        self._unfinished_tasks = 0
        self._finished = Event()
        self._finished.set()
        self._is_shutdown = False
        self._init(maxsize)

    def _init(self, maxsize: int) -> None:
        self._queue = deque()

    def _get(self) -> Any:
        return self._queue.popleft()

    def _put(self, item: Any) -> None:
        self._queue.append(item)

    def _details(self) -> str:
        text = f"maxsize={self._maxsize!r}"
        if self._queue:
            text += f" _queue={list(self._queue)!r}"
        if self._getters:
            text += f" _getters[{len(self._getters)}]"
        if self._putters:
            text += f" _putters[{len(self._putters)}]"
        if self._unfinished_tasks:
            text += f" tasks={self._unfinished_tasks}"
        return text + " shutdown" if self._is_shutdown else text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {address_text(self)} {self._details()}>"

    def __str__(self) -> str:
        return f"<{type(self).__name__} {self._details()}>"

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)

    @property
    def maxsize(self) -> int:
        return self._maxsize

    def qsize(self) -> int:
        return len(self._queue)

    def empty(self) -> bool:
        return not self._queue

    def full(self) -> bool:
        return 0 < self._maxsize <= self.qsize()

    async def _wait_while(self, is_blocked: Any, waiters: deque[Future]) -> None:
        while is_blocked():
            if self._is_shutdown:
                raise QueueShutDown
            waiter = Future(loop=get_running_loop())
            waiters.append(waiter)
            try:
                await waiter
            except BaseException:
                waiter.cancel()
                if waiter in waiters:
                    waiters.remove(waiter)
                # A task that was woken and then cancelled passes its turn on.
                if not is_blocked() and not waiter.cancelled():
                    _wake_next(waiters)
                raise

    async def put(self, item: Any) -> None:
        if self.full():
            await self._wait_while(self.full, self._putters)
        return self.put_nowait(item)

    def put_nowait(self, item: Any) -> None:
        if self._is_shutdown:
            raise QueueShutDown
        if self.full():
            raise QueueFull
        self._put(item)
        self._unfinished_tasks += 1
        self._finished.clear()
        _wake_next(self._getters)

    async def get(self) -> Any:
        if self.empty():
            await self._wait_while(self.empty, self._getters)
        return self.get_nowait()

    def get_nowait(self) -> Any:
        if self.empty():
            raise QueueShutDown if self._is_shutdown else QueueEmpty
        item = self._get()
        _wake_next(self._putters)
        return item

    def task_done(self) -> None:
        if self._unfinished_tasks <= 0:
            value_error("task_done() called too many times")
        self._unfinished_tasks -= 1
        if self._unfinished_tasks == 0:
            self._finished.set()

    async def join(self) -> None:
        if self._unfinished_tasks > 0:
            await self._finished.wait()

    def shutdown(self, immediate: Any = False) -> None:
        self._is_shutdown = True
        while immediate and not self.empty():
            self._get()
            if self._unfinished_tasks > 0:
                self.task_done()
        while self._getters:
            _wake_next(self._getters)
        while self._putters:
            _wake_next(self._putters)


class PriorityQueue(Queue):
    def _init(self, maxsize: int) -> None:
        self._queue = []

    def _put(self, item: Any) -> None:
        heappush(self._queue, item)

    def _get(self) -> Any:
        return heappop(self._queue)


class LifoQueue(Queue):
    def _init(self, maxsize: int) -> None:
        self._queue = []

    def _get(self) -> Any:
        return self._queue.pop()
