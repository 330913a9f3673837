"""Locks and thread-local data, for a program's one thread."""

from typing import Any, NoReturn

from pydmrtl.errors import not_implemented, overflow_error, runtime_error, type_error, value_error
from pydmrtl.objects import address_text

__native__ = True

TIMEOUT_MAX = 9223372036.0
error = RuntimeError

_IDENT = 1


def get_ident() -> int:
    return _IDENT


def get_native_id() -> int:
    return _IDENT


def _count() -> int:
    return 0


def stack_size(size: int = 0, /) -> int:
    global _stack_size
    if size < 0:
        value_error("size must be 0 or a positive value")
    if 0 < size < 32768:
        value_error(f"size not valid: {size} bytes")
    before, _stack_size = _stack_size, size
    return before


_stack_size = 0


def start_new_thread(function: Any, args: Any, kwargs: Any = None, /) -> NoReturn:
    not_implemented("starting threads is not supported: a module is one thread of Wasm")


def exit() -> NoReturn:
    raise SystemExit


def interrupt_main(signum: int = 2, /) -> NoReturn:
    raise KeyboardInterrupt


def _wait_in_vain(timeout: Any) -> None:
    """Waits for what only another thread could do. CPython would hang where there is no timeout."""
    if timeout is None:
        not_implemented("waiting for another thread is not supported: a module is one thread of Wasm")
    if timeout > 0:
        from time import sleep

        sleep(timeout)


def _check_timeout(blocking: Any, timeout: Any) -> None:
    if timeout != -1:
        if not blocking:
            value_error("can't specify a timeout for a non-blocking call")
        if timeout < 0:
            value_error("timeout value must be a non-negative number")
        if timeout > TIMEOUT_MAX:
            overflow_error("timestamp out of range for platform time_t")


class lock:
    __slots__ = ("_held", "__weakref__")

    def __init__(self) -> None:
        self._held = False

    def acquire(self, blocking: Any = True, timeout: Any = -1) -> bool:
        _check_timeout(blocking, timeout)
        if not self._held:
            self._held = True
            return True
        if blocking:
            _wait_in_vain(None if timeout == -1 else timeout)
        return False

    def release(self) -> None:
        if not self._held:
            runtime_error("release unlocked lock")
        self._held = False

    def locked(self) -> bool:
        return self._held

    def __enter__(self) -> bool:
        if self._held:
            _wait_in_vain(None)
        self._held = True
        return True

    def __exit__(self, kind: Any, value: Any, trace: Any, /) -> None:
        self.release()

    def __repr__(self) -> str:
        return f"<{'locked' if self._held else 'unlocked'} _thread.lock object at {address_text(self)}>"

    def __reduce__(self) -> NoReturn:
        type_error("cannot pickle '_thread.lock' object")

    def _is_owned(self) -> bool:
        return self._held


LockType = lock


def allocate_lock() -> lock:
    return lock()


class RLock:
    __slots__ = ("_depth", "__weakref__")

    def __init__(self) -> None:
        self._depth = 0

    def acquire(self, blocking: Any = True, timeout: Any = -1) -> bool:
        _check_timeout(blocking, timeout)
        self._depth += 1
        return True

    def release(self) -> None:
        if self._depth == 0:
            runtime_error("cannot release un-acquired lock")
        self._depth -= 1

    def locked(self) -> bool:
        return self._depth > 0

    def __enter__(self) -> bool:
        self._depth += 1
        return True

    def __exit__(self, kind: Any, value: Any, trace: Any, /) -> None:
        self.release()

    def __repr__(self) -> str:
        state, owner = ("locked", _IDENT) if self._depth else ("unlocked", 0)
        name = "_thread.RLock" if type(self) is RLock else type(self).__name__
        return f"<{state} {name} object owner={owner} count={self._depth} at {address_text(self)}>"

    def __reduce__(self) -> NoReturn:
        type_error("cannot pickle '_thread.RLock' object")

    def _is_owned(self) -> bool:
        return self._depth > 0

    def _recursion_count(self) -> int:
        return self._depth


class _local:
    """With one thread, thread-local attributes are ordinary ones."""

    def __reduce__(self) -> NoReturn:
        type_error("cannot pickle '_thread._local' object")
