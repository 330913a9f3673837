"""Locks, events, conditions, semaphores and barriers. Each wakes its waiters in the order in which they came."""

from collections import deque
from typing import Any

from pydmrtl.errors import runtime_error, value_error
from pydmrtl.objects import address_text

from .events import get_running_loop
from .exceptions import BrokenBarrierError, CancelledError
from .futures import Future, release


def _enqueue(waiters: deque[Future]) -> Future:
    waiter = Future(loop=get_running_loop())
    waiters.append(waiter)
    return waiter


async def _take_turn(waiters: deque[Future], waiter: Future) -> None:
    try:
        await waiter
    finally:
        waiters.remove(waiter)


def _any_waiting(waiters: deque[Future]) -> bool:
    for waiter in waiters:
        if not waiter.cancelled():
            return True
    return False


def _describe(instance: Any, state: str, waiters: Any) -> str:
    if waiters:
        state += f", waiters:{len(waiters)}"
    return f"<{type(instance).__module__}.{type(instance).__qualname__} object at {address_text(instance)} [{state}]>"


class _Acquirable:
    acquire: Any
    release: Any

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, kind: Any, error: Any, trace: Any) -> None:
        self.release()


class Lock(_Acquirable):
    def __init__(self) -> None:
        self._waiters: deque[Future] = deque()
        self._locked = False

    def __repr__(self) -> str:
        return _describe(self, "locked" if self._locked else "unlocked", self._waiters)

    def locked(self) -> bool:
        return self._locked

    async def acquire(self) -> bool:
        if self._locked or _any_waiting(self._waiters):
            try:
                await _take_turn(self._waiters, _enqueue(self._waiters))
            except CancelledError:
                if not self._locked and self._waiters:
                    release(self._waiters[0])
                raise
        self._locked = True
        return True

    def release(self) -> None:
        if not self._locked:
            runtime_error("Lock is not acquired.")
        self._locked = False
        if self._waiters:
            release(self._waiters[0])


class Event:
    def __init__(self) -> None:
        self._waiters: deque[Future] = deque()
        self._value = False

    def __repr__(self) -> str:
        return _describe(self, "set" if self._value else "unset", self._waiters)

    def is_set(self) -> bool:
        return self._value

    def set(self) -> None:
        if not self._value:
            self._value = True
            for waiter in self._waiters:
                release(waiter)

    def clear(self) -> None:
        self._value = False

    async def wait(self) -> bool:
        if not self._value:
            await _take_turn(self._waiters, _enqueue(self._waiters))
        return True


class Condition(_Acquirable):
    def __init__(self, lock: Any = None) -> None:
        self._lock = Lock() if lock is None else lock
        self._waiters: deque[Future] = deque()

    def __repr__(self) -> str:
        return _describe(self, "locked" if self.locked() else "unlocked", self._waiters)

    def locked(self) -> Any:
        return self._lock.locked()

    def acquire(self) -> Any:
        return self._lock.acquire()

    def release(self) -> None:
        self._lock.release()

    async def wait(self) -> bool:
        if not self.locked():
            runtime_error("cannot wait on un-acquired lock")
        self.release()
        try:
            try:
                await _take_turn(self._waiters, _enqueue(self._waiters))
            finally:
                await self._acquire_regardless()
        except BaseException:
            # This task may have used up a notification.
            self._notify(1)
            raise
        return True

    async def _acquire_regardless(self) -> None:
        cancellation = None
        while True:
            try:
                await self.acquire()
                break
            except CancelledError as cancelled:
                cancellation = cancelled
        if cancellation is not None:
            raise cancellation

    async def wait_for(self, predicate: Any) -> Any:
        while not (result := predicate()):
            await self.wait()
        return result

    def _notify(self, count: int) -> None:
        for waiter in self._waiters:
            if count <= 0:
                return
            if not waiter.done():
                count -= 1
                release(waiter)

    def notify(self, n: int = 1) -> None:
        if not self.locked():
            runtime_error("cannot notify on un-acquired lock")
        self._notify(n)

    def notify_all(self) -> None:
        self.notify(len(self._waiters))


class Semaphore(_Acquirable):
    def __init__(self, value: int = 1) -> None:
        if value < 0:
            value_error("Semaphore initial value must be >= 0")
        self._waiters: deque[Future] = deque()
        self._value = value

    def __repr__(self) -> str:
        return _describe(self, "locked" if self.locked() else f"unlocked, value:{self._value}", self._waiters)

    def locked(self) -> bool:
        return self._value == 0 or _any_waiting(self._waiters)

    async def acquire(self) -> bool:
        if not self.locked():
            self._value -= 1
            return True
        waiter = _enqueue(self._waiters)
        try:
            await _take_turn(self._waiters, waiter)
        except CancelledError:
            if waiter.done() and not waiter.cancelled():
                self._value += 1
            raise
        finally:
            while self._value > 0 and self._hand_over():
                pass
        return True

    def release(self) -> None:
        self._value += 1
        self._hand_over()

    def _hand_over(self) -> bool:
        for waiter in self._waiters:
            if not waiter.done():
                self._value -= 1
                release(waiter)
                return True
        return False


class BoundedSemaphore(Semaphore):
    def __init__(self, value: int = 1) -> None:
        Semaphore.__init__(self, value)
        self._bound_value = value

    def release(self) -> None:
        if self._value >= self._bound_value:
            value_error("BoundedSemaphore released too many times")
        Semaphore.release(self)


class Barrier:
    def __init__(self, parties: int) -> None:
        if parties < 1:
            value_error("parties must be >= 1")
        self._condition = Condition()
        self._parties = parties
        self._state = "filling"
        self._count = 0

    def __repr__(self) -> str:
        waiters = "" if self.broken else f", waiters:{self.n_waiting}/{self._parties}"
        return _describe(self, self._state + waiters, None)

    async def __aenter__(self) -> int:
        return await self.wait()

    async def __aexit__(self, *args: Any) -> None:
        pass

    def _is_emptying(self) -> bool:
        return self._state == "draining" or self._state == "resetting"

    def _change(self, state: str) -> None:
        self._state = state
        self._condition.notify_all()

    async def wait(self) -> int:
        async with self._condition:
            await self._condition.wait_for(lambda: not self._is_emptying())
            if self.broken:
                raise BrokenBarrierError("Barrier aborted")
            index = self._count
            self._count += 1
            try:
                if self._count == self._parties:
                    self._change("draining")
                else:
                    await self._condition.wait_for(lambda: self._state != "filling")
                    if self._state != "draining":
                        raise BrokenBarrierError("Abort or reset of barrier")
                return index
            finally:
                self._count -= 1
                if self._count == 0:
                    self._change("filling" if self._is_emptying() else self._state)

    async def reset(self) -> None:
        async with self._condition:
            self._change("resetting" if self._count > 0 else "filling")

    async def abort(self) -> None:
        async with self._condition:
            self._change("broken")

    @property
    def parties(self) -> int:
        return self._parties

    @property
    def n_waiting(self) -> int:
        return self._count if self._state == "filling" else 0

    @property
    def broken(self) -> bool:
        return self._state == "broken"
