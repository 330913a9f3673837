"""Synchronisation objects and `Thread`, for a program's one thread. Starting another is refused."""

from _thread import (  # type: ignore[attr-defined]
    TIMEOUT_MAX,
    _wait_in_vain,
    get_ident,
    get_native_id,
    stack_size,
    start_new_thread,
)
from _thread import LockType as Lock
from _thread import RLock as _RLock
from _thread import _local as local
from typing import Any

from pydmrtl.errors import runtime_error, value_error
from pydmrtl.objects import address_text

__all__ = [
    "Barrier", "BoundedSemaphore", "BrokenBarrierError", "Condition", "Event", "Lock", "RLock", "Semaphore",
    "TIMEOUT_MAX", "Thread", "ThreadError", "Timer", "active_count", "current_thread", "enumerate", "get_ident",
    "get_native_id", "local", "main_thread", "stack_size",
]  # fmt: skip

ThreadError = RuntimeError


def RLock() -> Any:
    return _RLock()


def _heading(instance: Any) -> str:
    return f"<{type(instance).__module__}.{type(instance).__qualname__} at {address_text(instance)}"


class Condition:
    def __init__(self, lock: Any = None) -> None:
        self._lock = _RLock() if lock is None else lock

    def acquire(self, *args: Any, **kwargs: Any) -> Any:
        return self._lock.acquire(*args, **kwargs)

    def release(self) -> None:
        self._lock.release()

    def locked(self) -> Any:
        return self._lock.locked()

    def __enter__(self) -> Any:
        return self._lock.__enter__()

    def __exit__(self, kind: Any, value: Any, trace: Any) -> Any:
        return self._lock.__exit__(kind, value, trace)

    def __repr__(self) -> str:
        return f"<Condition({self._lock}, 0)>"

    def wait(self, timeout: Any = None) -> bool:
        if not self._lock.locked():
            runtime_error("cannot wait on un-acquired lock")
        _wait_in_vain(timeout)
        return False

    def wait_for(self, predicate: Any, timeout: Any = None) -> Any:
        result = predicate()
        if result:
            return result
        self.wait(timeout)
        return predicate()

    def notify(self, n: int = 1) -> None:
        if not self._lock.locked():
            runtime_error("cannot notify on un-acquired lock")

    def notify_all(self) -> None:
        self.notify()


class Semaphore:
    def __init__(self, value: int = 1) -> None:
        if value < 0:
            value_error("semaphore initial value must be >= 0")
        self._value = value

    def __repr__(self) -> str:
        return f"{_heading(self)}: value={self._value}>"

    def acquire(self, blocking: Any = True, timeout: Any = None) -> bool:
        if not blocking and timeout is not None:
            value_error("can't specify timeout for non-blocking acquire")
        if self._value > 0:
            self._value -= 1
            return True
        if blocking:
            _wait_in_vain(timeout)
        return False

    __enter__ = acquire

    def release(self, n: int = 1) -> None:
        if n < 1:
            value_error("n must be one or more")
        self._value += n

    def __exit__(self, kind: Any, value: Any, trace: Any) -> None:
        self.release()


class BoundedSemaphore(Semaphore):
    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self._initial_value = value

    def __repr__(self) -> str:
        return f"{_heading(self)}: value={self._value}/{self._initial_value}>"

    def release(self, n: int = 1) -> None:
        if n >= 1 and self._value + n > self._initial_value:
            value_error("Semaphore released too many times")
        super().release(n)


class Event:
    def __init__(self) -> None:
        self._flag = False

    def __repr__(self) -> str:
        return f"{_heading(self)}: {'set' if self._flag else 'unset'}>"

    def is_set(self) -> bool:
        return self._flag

    def set(self) -> None:
        self._flag = True

    def clear(self) -> None:
        self._flag = False

    def wait(self, timeout: Any = None) -> bool:
        if not self._flag:
            _wait_in_vain(timeout)
        return self._flag


class BrokenBarrierError(RuntimeError):
    pass


class Barrier:
    def __init__(self, parties: int, action: Any = None, timeout: Any = None) -> None:
        if parties < 1:
            value_error("parties must be >= 1")
        self._parties = parties
        self._action = action
        self._timeout = timeout
        self._broken = False

    def __repr__(self) -> str:
        return f"{_heading(self)}: {'broken' if self._broken else f'waiters=0/{self._parties}'}>"

    def wait(self, timeout: Any = None) -> int:
        if not self._broken and self._parties > 1:
            _wait_in_vain(self._timeout if timeout is None else timeout)
            self._broken = True
        if self._broken:
            raise BrokenBarrierError
        if self._action:
            self._broken = True
            self._action()
            self._broken = False
        return 0

    def reset(self) -> None:
        self._broken = False

    def abort(self) -> None:
        self._broken = True

    @property
    def parties(self) -> int:
        return self._parties

    @property
    def n_waiting(self) -> int:
        return 0

    @property
    def broken(self) -> bool:
        return self._broken


_unnamed_threads = 0


class Thread:
    def __init__(
        self,
        group: None = None,
        target: Any = None,
        name: Any = None,
        args: Any = (),
        kwargs: Any = None,
        *,
        daemon: Any = None,
        context: Any = None,
    ) -> None:
        global _unnamed_threads
        assert group is None, "group argument must be None for now"
        if not name:
            _unnamed_threads += 1
            name = f"Thread-{_unnamed_threads}"
            if hasattr(target, "__name__"):
                name += f" ({target.__name__})"
        self._name = str(name)
        self._target = target
        self._args = args
        self._kwargs = {} if kwargs is None else kwargs
        self._daemonic = False if daemon is None else daemon

    def __repr__(self) -> str:
        status = "started" if self.is_alive() else "initial"
        if self._daemonic:
            status += " daemon"
        return f"<{type(self).__name__}({self._name}, {status}{f' {self.ident}' if self.is_alive() else ''})>"

    def start(self) -> None:
        if self.is_alive():
            runtime_error("threads can only be started once")
        start_new_thread(self.run, ())

    def run(self) -> None:
        target, self._target = self._target, None
        if target is not None:
            target(*self._args, **self._kwargs)

    def join(self, timeout: Any = None) -> None:
        runtime_error("cannot join current thread" if self.is_alive() else "cannot join thread before it is started")

    def is_alive(self) -> bool:
        return self is _main_thread

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: Any) -> None:
        self._name = str(name)

    @property
    def ident(self) -> int | None:
        return get_ident() if self.is_alive() else None

    @property
    def native_id(self) -> int | None:
        return get_native_id() if self.is_alive() else None

    @property
    def daemon(self) -> Any:
        return self._daemonic

    @daemon.setter
    def daemon(self, daemonic: Any) -> None:
        if self.is_alive():
            runtime_error("cannot set daemon status of active thread")
        self._daemonic = daemonic


class Timer(Thread):
    def __init__(self, interval: Any, function: Any, args: Any = None, kwargs: Any = None) -> None:
        super().__init__()
        self.interval = interval
        self.function = function
        self.args = [] if args is None else args
        self.kwargs = {} if kwargs is None else kwargs
        self.finished = Event()

    def cancel(self) -> None:
        self.finished.set()

    def run(self) -> None:
        if not self.finished.wait(self.interval):
            self.function(*self.args, **self.kwargs)
        self.finished.set()


class _MainThread(Thread):
    pass


_main_thread = _MainThread(name="MainThread")


def gettrace() -> None:
    return None


def getprofile() -> None:
    return None


def current_thread() -> Thread:
    return _main_thread


def main_thread() -> Thread:
    return _main_thread


def active_count() -> int:
    return 1


def enumerate() -> list[Thread]:
    return [_main_thread]
