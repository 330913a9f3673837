"""Queues, for a program's one thread. A call that only another thread could end is refused."""

from _thread import _wait_in_vain  # type: ignore[attr-defined]
from _thread import allocate_lock as _allocate_lock
from collections import deque
from heapq import heappop, heappush
from typing import Any

from pydmrtl.errors import value_error
from pydmrtl.generics import generic_alias

__all__ = ["Empty", "Full", "ShutDown", "Queue", "PriorityQueue", "LifoQueue", "SimpleQueue"]


class Empty(Exception):
    __module__ = "_queue"


class Full(Exception):
    pass


class ShutDown(Exception):
    pass


def _check_timeout(block: Any, timeout: Any) -> None:
    if block and timeout is not None and timeout < 0:
        value_error("'timeout' must be a non-negative number")


class Queue:
    queue: Any

    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize = maxsize
        self._init(maxsize)
        self.mutex = _allocate_lock()
        self.unfinished_tasks = 0
        self.is_shutdown = False

    def _init(self, maxsize: int) -> None:
        self.queue = deque()

    def _qsize(self) -> int:
        return len(self.queue)

    def _put(self, item: Any) -> None:
        self.queue.append(item)

    def _get(self) -> Any:
        return self.queue.popleft()

    def qsize(self) -> int:
        return self._qsize()

    def empty(self) -> bool:
        return not self._qsize()

    def full(self) -> bool:
        return 0 < self.maxsize <= self._qsize()

    def put(self, item: Any, block: Any = True, timeout: Any = None) -> None:
        if self.is_shutdown:
            raise ShutDown
        if self.maxsize > 0:
            _check_timeout(block, timeout)
            if self._qsize() >= self.maxsize:
                if block:
                    _wait_in_vain(timeout)
                raise Full
        self._put(item)
        self.unfinished_tasks += 1

    def get(self, block: Any = True, timeout: Any = None) -> Any:
        if self.is_shutdown and not self._qsize():
            raise ShutDown
        _check_timeout(block, timeout)
        if not self._qsize():
            if block:
                _wait_in_vain(timeout)
            raise Empty
        return self._get()

    def put_nowait(self, item: Any) -> None:
        return self.put(item, block=False)

    def get_nowait(self) -> Any:
        return self.get(block=False)

    def task_done(self) -> None:
        if self.unfinished_tasks <= 0:
            value_error("task_done() called too many times")
        self.unfinished_tasks -= 1

    def join(self) -> None:
        if self.unfinished_tasks:
            _wait_in_vain(None)

    def shutdown(self, immediate: Any = False) -> None:
        self.is_shutdown = True
        while immediate and self._qsize():
            self._get()
            if self.unfinished_tasks > 0:
                self.unfinished_tasks -= 1

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)


class PriorityQueue(Queue):
    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _put(self, item: Any) -> None:
        heappush(self.queue, item)

    def _get(self) -> Any:
        return heappop(self.queue)


class LifoQueue(Queue):
    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _get(self) -> Any:
        return self.queue.pop()


class SimpleQueue:
    __module__ = "_queue"

    def __init__(self) -> None:
        self._items: deque[Any] = deque()

    def put(self, item: Any, block: Any = True, timeout: Any = None) -> None:
        self._items.append(item)

    def get(self, block: Any = True, timeout: Any = None) -> Any:
        _check_timeout(block, timeout)
        if not self._items:
            if block:
                _wait_in_vain(timeout)
            raise Empty
        return self._items.popleft()

    def put_nowait(self, item: Any) -> None:
        self._items.append(item)

    def get_nowait(self) -> Any:
        return self.get(False)

    def empty(self) -> bool:
        return not self._items

    def qsize(self) -> int:
        return len(self._items)

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)
