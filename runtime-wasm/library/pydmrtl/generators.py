"""Generators and coroutines."""

from typing import Any, NoReturn

from .attributes import get_attr_or_unbound
from .calls import call_special, has_special
from .errors import runtime_error, type_error, type_error_about, type_name, value_error
from .frames import FrameCode, set_traceback, suspended_frame, unknown_of_frame
from .generics import generic_alias
from .intrinsics import UNBOUND, generator_resume, has_type, int_eq, int_lt, is_instance, is_subtype, object_new
from .iteration import BuiltinIterator, get_iter, iter_next
from .main import report_ignored
from .markers import Small, builtin, getter, inline, outline, split
from .objects import address_text
from .raising import chain_to_handled, not_an_exception, reraise

UNSTARTED = 0
RUNNING = -1
FINISHED = -2

delegated_result: Any = None
"""What the last iterator that `yield from` exhausted returned, unless it was a generator."""


@builtin("thrown", public=False, final=True)
class Thrown:
    """Sent to a generator, it raises the exception at the `yield`."""

    _thrown: Any


@builtin("generator", public=False, final=True)
class Generator(BuiltinIterator):
    _generator_entry: Small
    _generator_state: Small
    _generator_result: Any
    _generator_qualname: str
    _generator_extra: Any

    @inline
    def _advance(self) -> Any:
        return resume(self, None)

    def __next__(self) -> Any:
        return yielded_or_stop(self, resume(self, None))

    def send(self, value: Any, /) -> Any:
        return yielded_or_stop(self, send_value(self, value))

    def throw(self, kind: Any, value: Any = None, trace: Any = None, /) -> Any:
        return yielded_or_stop(self, throw_into(self, thrown_exception(kind, value, trace)))

    def close(self) -> Any:
        return close_generator(self)

    def __repr__(self) -> str:
        return f"<generator object {self._generator_qualname} at {address_text(self)}>"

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
    def gi_running(self) -> bool:
        return int_eq(self._generator_state, RUNNING)

    @getter
    def gi_suspended(self) -> bool:
        return int_lt(UNSTARTED, self._generator_state)

    @getter
    def gi_frame(self) -> Any:
        return generator_frame(self)

    @getter
    def gi_code(self) -> Any:
        return generator_code(self)

    @getter
    def gi_yieldfrom(self) -> None:
        if int_lt(UNSTARTED, self._generator_state):
            unknown_of_frame("gi_yieldfrom")


@builtin("coroutine", public=False, final=True)
class Coroutine:
    _generator_entry: Small
    _generator_state: Small
    _generator_result: Any
    _generator_qualname: str
    _generator_extra: Any

    def __await__(self) -> Any:
        return object_new(CoroutineWrapper, self)

    def send(self, value: Any, /) -> Any:
        check_reusable(self)
        return yielded_or_stop(self, send_value(self, value))

    def throw(self, kind: Any, value: Any = None, trace: Any = None, /) -> Any:
        check_reusable(self)
        return yielded_or_stop(self, throw_into(self, thrown_exception(kind, value, trace)))

    def close(self) -> Any:
        return close_generator(self)

    def __repr__(self) -> str:
        return f"<coroutine object {self._generator_qualname} at {address_text(self)}>"

    @getter
    def __qualname__(self) -> str:
        return self._generator_qualname

    @getter
    def __name__(self) -> str:
        return self._generator_qualname.rpartition(".")[2]

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @getter
    def cr_running(self) -> bool:
        return int_eq(self._generator_state, RUNNING)

    @getter
    def cr_suspended(self) -> bool:
        return int_lt(UNSTARTED, self._generator_state)

    @getter
    def cr_frame(self) -> Any:
        return generator_frame(self)

    @getter
    def cr_code(self) -> Any:
        return generator_code(self)

    @getter
    def cr_origin(self) -> None:
        return None

    @getter
    def cr_await(self) -> None:
        if int_lt(UNSTARTED, self._generator_state):
            unknown_of_frame("cr_await")


@builtin("coroutine_wrapper", public=False, final=True)
class CoroutineWrapper:
    _coroutine: Any

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return self._coroutine.send(None)

    def send(self, value: Any, /) -> Any:
        return self._coroutine.send(value)

    def throw(self, kind: Any, value: Any = None, trace: Any = None, /) -> Any:
        return self._coroutine.throw(kind, value, trace)

    def close(self) -> Any:
        return self._coroutine.close()


def generator_code(generator: Any) -> Any:
    return object_new(FrameCode, suspended_frame(generator._generator_qualname))


def generator_frame(generator: Any) -> Any:
    if int_eq(generator._generator_state, FINISHED):
        return None
    return suspended_frame(generator._generator_qualname)


@inline
def generator_kind(generator: Any) -> str:
    """What messages call it."""
    if has_type(generator, Generator):
        return "generator"
    return "coroutine" if has_type(generator, Coroutine) else "async generator"


def check_reusable(coroutine: Any) -> None:
    if int_eq(coroutine._generator_state, FINISHED):
        runtime_error("cannot reuse already awaited coroutine")


@inline
def resume(generator: Any, value: Any) -> Any:
    """The next value that it yields, or `UNBOUND` once it has returned."""
    state = generator._generator_state
    if int_lt(state, UNSTARTED):
        if int_eq(state, RUNNING):
            already_running(generator_kind(generator))
        generator._generator_result = None
        return UNBOUND
    try:
        return generator_resume(generator, value)
    except StopIteration as stop:
        escaped_stop(generator_kind(generator), stop)


@outline
def already_running(kind: str) -> NoReturn:
    value_error(f"{kind} already executing")


@outline
def escaped_stop(kind: str, stop: Any) -> NoReturn:
    raise RuntimeError(f"{kind} raised StopIteration") from stop


@inline
def send_value(generator: Any, value: Any) -> Any:
    if value is not None and int_eq(generator._generator_state, UNSTARTED):
        type_error_about("can't send non-None value to a just-started ", type_name(generator), "")
    return resume(generator, value)


@inline
def yielded_or_stop(generator: Any, value: Any) -> Any:
    if value is UNBOUND:
        stop_with(generator._generator_result)
    return value


@outline
def stop_with(result: Any) -> NoReturn:
    if result is None:
        raise StopIteration
    raise StopIteration(result)


def thrown_exception(kind: Any, value: Any, trace: Any) -> Any:
    if is_instance(kind, BaseException):
        if value is not None:
            type_error("instance exception may not have a separate value")
        exception = kind
    elif not is_instance(kind, type) or not is_subtype(kind, BaseException):
        type_error_about(
            "exceptions must be classes or instances deriving from BaseException, not ", type_name(kind), ""
        )
    elif value is None:
        exception = kind()
    elif is_instance(value, kind):
        exception = value
    else:
        exception = kind(*value) if has_type(value, tuple) else kind(value)
    if not is_instance(exception, BaseException):
        not_an_exception(kind, type_name(exception))
    if trace is not None:
        set_traceback(exception, trace)
    return exception


def throw_into(generator: Any, exception: Any) -> Any:
    state = generator._generator_state
    if int_eq(state, UNSTARTED) or int_eq(state, FINISHED):
        generator._generator_state = FINISHED
        reraise(exception)
    return resume(generator, object_new(Thrown, exception))


def close_generator(generator: Any) -> Any:
    try:
        value = throw_into(generator, GeneratorExit())
    except GeneratorExit:
        return None
    if value is not UNBOUND:
        runtime_error(f"{type_name(generator)} ignored GeneratorExit")
    return generator._generator_result


def release_iterator(iterator: Any) -> None:
    """Ends a generator that only a loop held. CPython reports an error here and goes on."""
    if has_type(iterator, Generator) and int_lt(UNSTARTED, iterator._generator_state):
        try:
            close_generator(iterator)
        except Exception as error:
            report_ignored(f"while closing generator {iterator!r}", error)


@inline
def resumed(sent: Any) -> Any:
    if has_type(sent, Thrown):
        reraise(sent._thrown)
    return sent


@inline
def resumed_in_handler(sent: Any) -> None:
    if has_type(sent, Thrown):
        chain_to_handled(sent._thrown)


@inline
def delegate_start(iterable: Any) -> Any:
    if has_type(iterable, Coroutine):
        type_error("cannot 'yield from' a coroutine object in a non-coroutine generator")
    return get_iter(iterable)


@inline
def delegate_or_await(iterable: Any) -> Any:
    return iterable if has_type(iterable, Coroutine) else get_iter(iterable)


def await_start(awaitable: Any) -> Any:
    if has_type(awaitable, Coroutine):
        check_reusable(awaitable)
        if int_lt(UNSTARTED, awaitable._generator_state):
            runtime_error("coroutine is being awaited already")
        return awaitable
    iterator = call_special(awaitable, "__await__")
    if iterator is UNBOUND:
        type_error_about("'", type_name(awaitable), "' object can't be awaited")
    if has_type(iterator, Coroutine):
        type_error("__await__() returned a coroutine")
    if not has_special(iterator, "__next__"):
        type_error_about("__await__() returned non-iterator of type '", type_name(iterator), "'")
    return iterator


@split("iterator")
def delegate_step(iterator: Any, sent: Any) -> Any:
    global delegated_result
    if has_type(iterator, Generator) or has_type(iterator, Coroutine):
        if not has_type(sent, Thrown):
            return resume(iterator, sent)
        if is_instance(sent._thrown, GeneratorExit):
            close_generator(iterator)
            reraise(sent._thrown)
        return throw_into(iterator, sent._thrown)
    if sent is None and has_special(iterator, ".advance"):
        item = iter_next(iterator)
        delegated_result = None
        return item
    method = UNBOUND
    if has_type(sent, Thrown):
        closing = is_instance(sent._thrown, GeneratorExit)
        method = get_attr_or_unbound(iterator, "close") if closing else get_attr_or_unbound(iterator, "throw")
        if closing and method is not UNBOUND:
            method()
        if method is UNBOUND and is_instance(sent._thrown, StopIteration):
            # CPython cannot tell this from the iterator's own end.
            delegated_result = sent._thrown.value
            return UNBOUND
        if closing or method is UNBOUND:
            reraise(sent._thrown)
    try:
        if not has_type(sent, Thrown):
            return next(iterator) if sent is None else iterator.send(sent)
        return None if method is UNBOUND else method(sent._thrown)
    except StopIteration as stop:
        delegated_result = stop.value
        return UNBOUND


@inline
@split("iterator")
def delegate_result(iterator: Any) -> Any:
    if has_type(iterator, Generator) or has_type(iterator, Coroutine):
        return iterator._generator_result
    return delegated_result
