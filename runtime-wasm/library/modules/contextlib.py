"""Tools for the `with` statement."""

import sys
from abc import ABC, abstractmethod
from functools import wraps
from typing import Any

from pydmrtl.errors import runtime_error, type_error
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import UNBOUND, type_lookup, type_of


def _has_methods(cls: Any, first: str, second: str) -> Any:
    return True if _has_method(cls, first) and _has_method(cls, second) else NotImplemented


def _has_method(cls: Any, name: str) -> bool:
    found = type_lookup(cls, name)
    return found is not UNBOUND and found is not None


class AbstractContextManager(ABC):
    __slots__ = ()

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)

    def __enter__(self) -> Any:
        return self

    @abstractmethod
    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any:
        return None

    @classmethod
    def __subclasshook__(cls, other: Any) -> Any:
        return _has_methods(other, "__enter__", "__exit__") if cls is AbstractContextManager else NotImplemented


class AbstractAsyncContextManager(ABC):
    __slots__ = ()

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)

    async def __aenter__(self) -> Any:
        return self

    @abstractmethod
    async def __aexit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any:
        return None

    @classmethod
    def __subclasshook__(cls, other: Any) -> Any:
        return _has_methods(other, "__aenter__", "__aexit__") if cls is AbstractAsyncContextManager else NotImplemented


class ContextDecorator:
    """A base that lets a context manager decorate a function."""

    def _recreate_cm(self) -> Any:
        return self

    def __call__(self, func: Any) -> Any:
        @wraps(func)
        def inner(*args: Any, **kwds: Any) -> Any:
            with self._recreate_cm():
                return func(*args, **kwds)

        return inner


class AsyncContextDecorator:
    """A base that lets an asynchronous context manager decorate a coroutine function."""

    def _recreate_cm(self) -> Any:
        return self

    def __call__(self, func: Any) -> Any:
        @wraps(func)
        async def inner(*args: Any, **kwds: Any) -> Any:
            async with self._recreate_cm():
                return await func(*args, **kwds)

        return inner


class _GeneratorContextManagerBase:
    def __init__(self, func: Any, args: Any, kwds: Any) -> None:
        self.gen = func(*args, **kwds)
        self.func, self.args, self.kwds = func, args, kwds

    def _recreate_cm(self) -> Any:
        return type_of(self)(self.func, self.args, self.kwds)


def _passed_through(raised: Any, thrown: Any) -> bool:
    """A generator turns a `StopIteration` that passes through it into a `RuntimeError`."""
    is_stop = isinstance(thrown, StopIteration) or isinstance(thrown, StopAsyncIteration)
    return raised is thrown or (is_stop and isinstance(raised, RuntimeError) and raised.__cause__ is thrown)


class _GeneratorContextManager(_GeneratorContextManagerBase, AbstractContextManager, ContextDecorator):
    def __enter__(self) -> Any:
        del self.args, self.kwds, self.func
        try:
            return next(self.gen)
        except StopIteration:
            raise RuntimeError("generator didn't yield") from None

    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any:
        thrown = exc_type() if exc_value is None and exc_type is not None else exc_value
        try:
            next(self.gen) if thrown is None else self.gen.throw(thrown)
        except StopIteration as stop:
            return thrown is not None and stop is not thrown
        except BaseException as raised:
            if not _passed_through(raised, thrown):
                raise
            thrown.__traceback__ = traceback
            return False
        try:
            runtime_error("generator didn't stop" if thrown is None else "generator didn't stop after throw()")
        finally:
            self.gen.close()


class _AsyncGeneratorContextManager(_GeneratorContextManagerBase, AbstractAsyncContextManager, AsyncContextDecorator):
    async def __aenter__(self) -> Any:
        del self.args, self.kwds, self.func
        try:
            return await self.gen.__anext__()
        except StopAsyncIteration:
            raise RuntimeError("generator didn't yield") from None

    async def __aexit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any:
        thrown = exc_type() if exc_value is None and exc_type is not None else exc_value
        try:
            await (self.gen.__anext__() if thrown is None else self.gen.athrow(thrown))
        except StopAsyncIteration as stop:
            return thrown is not None and stop is not thrown
        except BaseException as raised:
            if not _passed_through(raised, thrown):
                raise
            thrown.__traceback__ = traceback
            return False
        try:
            runtime_error("generator didn't stop" if thrown is None else "generator didn't stop after athrow()")
        finally:
            await self.gen.aclose()


def contextmanager(func: Any) -> Any:
    """Makes context managers from a generator function that yields once."""

    @wraps(func)
    def helper(*args: Any, **kwds: Any) -> Any:
        return _GeneratorContextManager(func, args, kwds)

    return helper


def asynccontextmanager(func: Any) -> Any:
    """Makes asynchronous context managers from an asynchronous generator function that yields once."""

    @wraps(func)
    def helper(*args: Any, **kwds: Any) -> Any:
        return _AsyncGeneratorContextManager(func, args, kwds)

    return helper


class closing(AbstractContextManager):
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __enter__(self) -> Any:
        return self.thing

    def __exit__(self, *details: Any) -> None:
        self.thing.close()


class aclosing(AbstractAsyncContextManager):
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    async def __aenter__(self) -> Any:
        return self.thing

    async def __aexit__(self, *details: Any) -> None:
        await self.thing.aclose()


class nullcontext(AbstractContextManager, AbstractAsyncContextManager):
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *details: Any) -> None:
        pass

    async def __aenter__(self) -> Any:
        return self.enter_result

    async def __aexit__(self, *details: Any) -> None:
        pass


class suppress(AbstractContextManager):
    def __init__(self, *exceptions: Any) -> None:
        self._exceptions = exceptions

    def __enter__(self) -> None:
        pass

    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any:
        if exc_type is None:
            return None
        if issubclass(exc_type, self._exceptions):
            return True
        # Asking for a group's members, not its class, links groups only into programs that make them.
        if type_lookup(exc_type, "subgroup") is UNBOUND or type_lookup(exc_type, "derive") is UNBOUND:
            return False
        rest = exc_value.split(self._exceptions)[1]
        if rest is None:
            return True
        raise rest


class redirect_stdout(AbstractContextManager):
    def __init__(self, new_target: Any) -> None:
        self._new_target = new_target
        self._old_targets: list[Any] = []

    def _swap(self, target: Any) -> Any:
        old, sys.stdout = sys.stdout, target
        return old

    def __enter__(self) -> Any:
        self._old_targets.append(self._swap(self._new_target))
        return self._new_target

    def __exit__(self, *details: Any) -> None:
        self._swap(self._old_targets.pop())


class redirect_stderr(redirect_stdout):
    def _swap(self, target: Any) -> Any:
        old, sys.stderr = sys.stderr, target
        return old


class chdir(AbstractContextManager):
    def __init__(self, path: Any) -> None:
        self.path = path
        self._old_cwd: list[str] = []

    def __enter__(self) -> None:
        import os

        self._old_cwd.append(os.getcwd())
        os.chdir(self.path)

    def __exit__(self, *details: Any) -> None:
        import os

        os.chdir(self._old_cwd.pop())


class _Unwinding:
    """The exception that is in flight while a stack's callbacks run, as nested `with` statements would have it."""

    def __init__(self, original: Any) -> None:
        self.original = self.current = original
        self.outer = sys.exception()
        self.is_new = False

    def details(self) -> tuple[Any, Any, Any]:
        error = self.current
        return (None, None, None) if error is None else (type_of(error), error, error.__traceback__)

    def clear(self) -> None:
        self.current, self.is_new = None, False

    def replace(self, error: Any) -> None:
        link = error
        while link.__context__ is not None and link.__context__ is not self.current:
            if link.__context__ is self.outer:
                link.__context__ = self.current
                break
            link = link.__context__
        self.current, self.is_new = error, True

    def finish(self) -> bool:
        if not self.is_new:
            return self.original is not None and self.current is None
        context = self.current.__context__
        try:
            raise self.current
        finally:
            self.current.__context__ = context


class _BaseExitStack:
    def __init__(self) -> None:
        # Pairs of a callback and whether it must be awaited.
        self._callbacks: list[tuple[Any, bool]] = []

    def pop_all(self) -> Any:
        stack = type_of(self)()
        stack._callbacks, self._callbacks = self._callbacks, []
        return stack

    def push(self, exit: Any) -> Any:
        self._callbacks.append((exit.__exit__ if hasattr(type_of(exit), "__exit__") else exit, False))
        return exit

    def enter_context(self, cm: Any) -> Any:
        if not hasattr(type_of(cm), "__enter__") or not hasattr(type_of(cm), "__exit__"):
            _refuse(cm, "context manager")
        result = cm.__enter__()
        self.push(cm)
        return result

    def callback(self, callback: Any, /, *args: Any, **kwds: Any) -> Any:
        def run(*details: Any) -> None:
            callback(*args, **kwds)

        self._callbacks.append((run, False))
        return callback


def _refuse(cm: Any, protocol: str) -> None:
    cls = type_of(cm)
    type_error(f"'{cls.__module__}.{cls.__qualname__}' object does not support the {protocol} protocol")


class ExitStack(_BaseExitStack, AbstractContextManager):
    """Any number of context managers and callbacks, which exit in reverse order."""

    def __exit__(self, *details: Any) -> bool:
        unwinding = _Unwinding(details[1])
        while self._callbacks:
            callback, _ = self._callbacks.pop()
            try:
                if callback(*unwinding.details()):
                    unwinding.clear()
            except BaseException as error:
                unwinding.replace(error)
        return unwinding.finish()

    def close(self) -> None:
        self.__exit__(None, None, None)


class AsyncExitStack(_BaseExitStack, AbstractAsyncContextManager):
    """An `ExitStack` that also takes asynchronous context managers and callbacks."""

    def push_async_exit(self, exit: Any) -> Any:
        self._callbacks.append((exit.__aexit__ if hasattr(type_of(exit), "__aexit__") else exit, True))
        return exit

    async def enter_async_context(self, cm: Any) -> Any:
        if not hasattr(type_of(cm), "__aenter__") or not hasattr(type_of(cm), "__aexit__"):
            _refuse(cm, "asynchronous context manager")
        result = await cm.__aenter__()
        self.push_async_exit(cm)
        return result

    def push_async_callback(self, callback: Any, /, *args: Any, **kwds: Any) -> Any:
        async def run(*details: Any) -> None:
            await callback(*args, **kwds)

        self._callbacks.append((run, True))
        return callback

    async def __aexit__(self, *details: Any) -> bool:
        unwinding = _Unwinding(details[1])
        while self._callbacks:
            callback, is_async = self._callbacks.pop()
            try:
                result = callback(*unwinding.details())
                if await result if is_async else result:
                    unwinding.clear()
            except BaseException as error:
                unwinding.replace(error)
        return unwinding.finish()

    async def aclose(self) -> None:
        await self.__aexit__(None, None, None)
