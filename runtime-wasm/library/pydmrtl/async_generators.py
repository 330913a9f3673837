"""Async generators, and the protocol of `async for`.

The body of an async generator suspends for two reasons. What a `yield` gives is wrapped in an
`AsyncItem`, and what an `await` passes on is not.
"""

from typing import Any

from .calls import call_special, has_special
from .errors import runtime_error, type_error_about, type_name
from .generators import (
    FINISHED,
    UNSTARTED,
    await_start,
    generator_code,
    generator_frame,
    resume,
    stop_with,
    throw_into,
    thrown_exception,
)
from .generics import generic_alias
from .intrinsics import UNBOUND, has_type, object_new
from .markers import Small, builtin, getter
from .objects import address_text

# The states of a step.
STEP_NEW = 0
STEP_BEGUN = 1
STEP_DONE = 2

first_iteration_hook: Any = None
"""How an event loop learns of the generators that it must close when it ends."""


def set_first_iteration_hook(hook: Any) -> None:
    global first_iteration_hook
    first_iteration_hook = hook


@builtin("async_generator_wrapped_value", public=False, final=True)
class AsyncItem:
    _async_item: Any


def async_item(value: Any) -> Any:
    return object_new(AsyncItem, value)


@builtin("async_generator", public=False, final=True)
class AsyncGenerator:
    _generator_entry: Small
    _generator_state: Small
    _generator_result: Any
    _generator_qualname: str
    _generator_extra: Any
    """`True` from the start of a step to its end."""

    def __aiter__(self) -> Any:
        return self

    def __anext__(self) -> Any:
        return object_new(AsyncSend, self, STEP_NEW, None)

    def asend(self, value: Any, /) -> Any:
        return object_new(AsyncSend, self, STEP_NEW, value)

    def athrow(self, kind: Any, value: Any = None, trace: Any = None, /) -> Any:
        return object_new(AsyncThrow, self, STEP_NEW, (kind, value, trace))

    def aclose(self) -> Any:
        return object_new(AsyncThrow, self, STEP_NEW, None)

    def __repr__(self) -> str:
        return f"<async_generator object {self._generator_qualname} at {address_text(self)}>"

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @getter
    def __qualname__(self) -> str:
        return self._generator_qualname

    @getter
    def __name__(self) -> str:
        return self._generator_qualname.rpartition(".")[2]

    @getter
    def ag_running(self) -> bool:
        return self._generator_extra is True

    @getter
    def ag_suspended(self) -> bool:
        return self._generator_state > UNSTARTED

    @getter
    def ag_frame(self) -> Any:
        return generator_frame(self)

    @getter
    def ag_code(self) -> Any:
        return generator_code(self)


@builtin("async_generator_asend", public=False, final=True)
class AsyncSend:
    _step_generator: Any
    _step_state: Small
    _step_argument: Any

    def __await__(self) -> Any:
        return self

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return self.send(None)

    def send(self, value: Any, /) -> Any:
        if begin_step(self, "__anext__()/asend()", "anext(): ") and value is None:
            value = self._step_argument
        return run_step(self, value, None)

    def throw(self, kind: Any, value: Any = None, trace: Any = None, /) -> Any:
        begin_step(self, "__anext__()/asend()", "anext(): ")
        return run_step(self, None, thrown_exception(kind, value, trace))

    def close(self) -> None:
        close_step(self)


@builtin("async_generator_athrow", public=False, final=True)
class AsyncThrow:
    _step_generator: Any
    _step_state: Small
    _step_argument: Any
    """The arguments of `athrow`, or `None` for `aclose`."""

    def __await__(self) -> Any:
        return self

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return self.send(None)

    def send(self, value: Any, /) -> Any:
        arguments = self._step_argument
        if self._step_state != STEP_DONE and self._step_generator._generator_state == FINISHED:
            self._step_state = STEP_DONE
            raise StopIteration
        if self._step_state == STEP_NEW and value is not None:
            runtime_error("can't send non-None value to a just-started coroutine")
        if not begin_step(self, "aclose()/athrow()", "aclose(): " if arguments is None else "athrow(): "):
            return run_step(self, value, None)
        if arguments is None:
            return run_step(self, None, GeneratorExit())
        return run_step(self, None, thrown_exception(arguments[0], arguments[1], arguments[2]))

    def throw(self, kind: Any, value: Any = None, trace: Any = None, /) -> Any:
        begin_step(self, "aclose()/athrow()", "aclose(): " if self._step_argument is None else "athrow(): ")
        return run_step(self, None, thrown_exception(kind, value, trace))

    def close(self) -> None:
        close_step(self)


def begin_step(step: Any, methods: str, prefix: str) -> bool:
    """Whether this is the step's first turn."""
    if step._step_state == STEP_DONE:
        runtime_error(f"cannot reuse already awaited {methods}")
    if step._step_state == STEP_BEGUN:
        return False
    if step._step_generator._generator_extra is True:
        step._step_state = STEP_DONE
        runtime_error(f"{prefix}asynchronous generator is already running")
    step._step_state = STEP_BEGUN
    return True


def end_step(step: Any) -> None:
    step._step_state = STEP_DONE
    step._step_generator._generator_extra = False


def run_step(step: Any, value: Any, exception: Any) -> Any:
    """Gives what an `await` passes on. The generator's own item ends the step, in a `StopIteration`."""
    generator = step._step_generator
    is_closing = has_type(step, AsyncThrow) and step._step_argument is None
    if first_iteration_hook is not None and generator._generator_state == UNSTARTED:
        first_iteration_hook(generator)
    generator._generator_extra = True
    try:
        outcome = advance_async(generator, value, exception)
    except BaseException as error:
        end_step(step)
        if not (is_closing and isinstance(error, GeneratorExit)):
            raise
        outcome = UNBOUND
    if outcome is not UNBOUND and not has_type(outcome, AsyncItem):
        return outcome
    end_step(step)
    if outcome is UNBOUND:
        raise StopIteration if is_closing else StopAsyncIteration
    if is_closing:
        runtime_error("async generator ignored GeneratorExit")
    stop_with(outcome._async_item)


def advance_async(generator: Any, value: Any, exception: Any) -> Any:
    if value is not None and generator._generator_state == UNSTARTED:
        type_error_about("can't send non-None value to a just-started ", "async generator", "")
    is_over = generator._generator_state == FINISHED
    try:
        return resume(generator, value) if exception is None else throw_into(generator, exception)
    except StopAsyncIteration as stop:
        if is_over:
            raise
        raise RuntimeError("async generator raised StopAsyncIteration") from stop


def close_step(step: Any) -> None:
    if step._step_state == STEP_DONE:
        return
    try:
        step.throw(GeneratorExit)
    except StopIteration, StopAsyncIteration, GeneratorExit:
        return
    runtime_error("coroutine ignored GeneratorExit")


def get_async_iter(iterable: Any) -> Any:
    iterator = call_special(iterable, "__aiter__")
    if iterator is UNBOUND:
        type_error_about("'async for' requires an object with __aiter__ method, got ", type_name(iterable), "")
    if not has_special(iterator, "__anext__"):
        complaint = "'async for' received an object from __aiter__ that does not implement __anext__: "
        type_error_about(complaint, type_name(iterator), "")
    return iterator


def async_next(iterator: Any) -> Any:
    """The iterator that awaits the next item."""
    awaitable = call_special(iterator, "__anext__")
    try:
        return await_start(awaitable)
    except Exception as error:
        raise TypeError(f"'async for' received an invalid object from __anext__: {type_name(awaitable)}") from error


@builtin("aiter")
def builtin_aiter(async_iterable: Any, /) -> Any:
    iterator = call_special(async_iterable, "__aiter__")
    if iterator is UNBOUND:
        type_error_about("'", type_name(async_iterable), "' object is not an async iterable")
    if not has_special(iterator, "__anext__"):
        type_error_about("aiter() returned not an async iterator of type '", type_name(iterator), "'")
    return iterator


@builtin("anext")
def builtin_anext(async_iterator: Any, default: Any = UNBOUND, /) -> Any:
    awaitable = call_special(async_iterator, "__anext__")
    if awaitable is UNBOUND:
        type_error_about("'", type_name(async_iterator), "' object is not an async iterator")
    return awaitable if default is UNBOUND else object_new(AwaitableOrDefault, awaitable, default, None)


@builtin("anext_awaitable", public=False, final=True)
class AwaitableOrDefault:
    _anext_awaitable: Any
    _anext_default: Any
    _anext_iterator: Any

    def _started(self) -> Any:
        if self._anext_iterator is None:
            self._anext_iterator = await_start(self._anext_awaitable)
        return self._anext_iterator

    def __await__(self) -> Any:
        return self

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return self.send(None)

    def send(self, value: Any, /) -> Any:
        iterator = self._started()
        try:
            return next(iterator) if value is None and has_special(iterator, "__next__") else iterator.send(value)
        except StopAsyncIteration:
            pass
        stop_with(self._anext_default)

    def throw(self, kind: Any, value: Any = None, trace: Any = None, /) -> Any:
        try:
            return self._started().throw(thrown_exception(kind, value, trace))
        except StopAsyncIteration:
            pass
        stop_with(self._anext_default)

    def close(self) -> None:
        self._started().close()
