"""`BaseException`, and what `raise`, `try` and `with` compile to."""

from typing import Any, NoReturn

from .attributes import descriptor_get, instance_dict
from .calls import has_special
from .class_building import replace_dict
from .classes import qualified_name
from .errors import runtime_error, type_error, type_error_about, type_name
from .frames import set_traceback, traceback_of
from .intrinsics import (
    UNBOUND,
    collect,
    fail,
    has_type,
    int_add,
    int_eq,
    int_lt,
    is_constant,
    is_instance,
    is_subtype,
    object_new,
    tuple_get,
    tuple_len,
    type_lookup,
    type_of,
)
from .markers import Small, builtin, getter, inline, keyed, outline, shared, split
from .primitives.system import take_failure, trace_set, trace_take
from .strings import to_repr, to_str
from .tuples import to_tuple

STATUS_OUT_OF_MEMORY = -11
STATUS_OTHER = 1

pending_exception: Any = None
handled_exception: Any = None
has_caught = False
"""Inference finds this constant in a program that has no handler."""


@builtin("BaseException", has_dict=True)
class BaseException_:
    _args: tuple[Any, ...]
    _trace: bytes
    _context: Any
    _cause: Any
    _suppress_context: bool

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return new_exception(cls, args)

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        if kwargs:
            type_error_about("", type_name(self), "() takes no keyword arguments")
        self._args = args

    def __str__(self) -> str:
        return describe_arguments(self._args)

    def __repr__(self) -> str:
        args = self._args
        if int_eq(tuple_len(args), 1):
            return f"{type_name(self)}({to_repr(tuple_get(args, 0))})"
        return f"{type_name(self)}{to_repr(args)}"

    def __reduce__(self) -> tuple[Any, ...]:
        state = instance_dict(self)
        return (type_of(self), self._args, state) if state else (type_of(self), self._args)

    @getter
    def __dict__(self) -> Any:
        return instance_dict(self)

    def _set___dict__(self, value: Any) -> None:
        replace_dict(self, value)

    @getter
    def args(self) -> tuple[Any, ...]:
        return self._args

    def _set_args(self, value: Any) -> None:
        self._args = to_tuple(value)

    @getter
    def __context__(self) -> Any:
        return self._context

    def _set___context__(self, value: Any) -> None:
        if value is not None and not is_instance(value, BaseException):
            type_error("exception context must be None or derive from BaseException")
        self._context = value

    @getter
    def __cause__(self) -> Any:
        return self._cause

    def _set___cause__(self, value: Any) -> None:
        if value is not None and not is_instance(value, BaseException):
            type_error("exception cause must be None or derive from BaseException")
        self._cause = value
        self._suppress_context = True

    @getter
    def __suppress_context__(self) -> bool:
        return self._suppress_context

    def _set___suppress_context__(self, value: Any) -> None:
        self._suppress_context = bool(value)

    @getter
    def __traceback__(self) -> Any:
        return traceback_of(self)

    def _set___traceback__(self, value: Any) -> None:
        set_traceback(self, value)

    def with_traceback(self, value: Any, /) -> Any:
        set_traceback(self, value)
        return self

    def add_note(self: Any, note: Any, /) -> None:
        if not is_instance(note, str):
            type_error_about("add_note() argument must be str, not ", type_name(note), "")
        if not hasattr(self, "__notes__"):
            self.__notes__ = []
        if not is_instance(self.__notes__, list):
            type_error("Cannot add note: __notes__ is not a list")
        self.__notes__.append(note)


@split("args")
def describe_arguments(args: tuple[Any, ...]) -> str:
    if int_eq(tuple_len(args), 1):
        return to_str(tuple_get(args, 0))
    if int_eq(tuple_len(args), 0):
        return ""
    return to_repr(args)


@inline
def new_exception(cls: Any, args: tuple[Any, ...]) -> Any:
    return object_new(cls, args, b"", None, None, False)


@inline
def status_of(exception: Any) -> Small:
    """PyDM's code for the exception's class."""
    if has_type(exception, StopIteration):
        return -1
    if has_type(exception, StopAsyncIteration):
        return -2
    if has_type(exception, RuntimeError):
        return -3
    if has_type(exception, ValueError):
        return -4
    if has_type(exception, NotImplementedError):
        return -5
    if has_type(exception, KeyError):
        return -6
    if has_type(exception, IndexError):
        return -7
    if has_type(exception, AttributeError):
        return -8
    if has_type(exception, TypeError):
        return -9
    if has_type(exception, UnboundLocalError):
        return -10
    return STATUS_OTHER


@outline
def raise_status(status: Small) -> NoReturn:
    """Raises the exception that a status of PyDM's stands for."""
    classes = (
        StopIteration,
        StopAsyncIteration,
        RuntimeError,
        ValueError,
        NotImplementedError,
        KeyError,
        IndexError,
        AttributeError,
        TypeError,
        UnboundLocalError,
    )
    raise classes[-1 - status] if -10 <= status < 0 else RuntimeError


@outline
def reraise(exception: Any) -> NoReturn:
    global pending_exception
    pending_exception = exception
    trace_set(exception._trace)
    fail(status_of(exception))


def throw(exception: Any) -> NoReturn:
    chain_to_handled(exception)
    reraise(exception)


@inline
def chain_to_handled(exception: Any) -> None:
    context = handled_exception
    if context is not None:
        if context is not exception:
            break_context_cycle(context, exception)
            exception._context = context


@outline
@shared
def break_context_cycle(link: Any, exception: Any) -> None:
    slow, advance = link, False
    while (following := link._context) is not None:
        if following is exception:
            link._context = None
            return
        link = following
        if link is slow:
            return
        if advance:
            slow = slow._context
        advance = not advance


def as_exception(value: Any, complaint: str) -> Any:
    if is_instance(value, BaseException):
        return value
    if is_instance(value, type) and is_subtype(value, BaseException):
        made = value()
        if is_instance(made, BaseException):
            return made
        not_an_exception(value, f"<class '{qualified_name(type_of(made))}'>")
    type_error(complaint)


@outline
def not_an_exception(cls: Any, made: str) -> NoReturn:
    type_error(f"calling <class '{qualified_name(cls)}'> should have returned an instance of BaseException, not {made}")


@outline
def raise_exception(value: Any) -> NoReturn:
    throw(as_exception(value, "exceptions must derive from BaseException"))


@outline
def raise_from(value: Any, cause: Any) -> NoReturn:
    exception = as_exception(value, "exceptions must derive from BaseException")
    if cause is not None:
        cause = as_exception(cause, "exception causes must derive from BaseException")
    exception._cause = cause
    exception._suppress_context = True
    throw(exception)


@outline
def raise_again() -> NoReturn:
    exception = handled_exception
    if exception is None:
        runtime_error("No active exception to reraise")
    reraise(exception)


@outline
def assertion_failed(message: Any) -> NoReturn:
    throw(new_exception(AssertionError, () if message is UNBOUND else (message,)))


@inline
def nothing_catches() -> bool:
    """Whether it is proved that the program has no handler, and raises nothing else."""
    caught, raised = has_caught, pending_exception
    return is_constant(caught) and not caught and is_constant(raised)


@inline
def catch() -> Any:
    global has_caught
    has_caught = True
    return take_exception()


@outline
def take_exception() -> Any:
    global pending_exception
    exception = pending_exception
    pending_exception = None
    status = take_failure()
    trace = trace_take()
    if exception is None or int_lt(status, 0):
        if int_eq(status, STATUS_OUT_OF_MEMORY):
            # This clears the frames that were just left, which later ones would otherwise keep alive.
            collect()
            take_failure()
            exception = new_exception(MemoryError, ())
        else:
            exception = new_exception(RecursionError, ("maximum recursion depth exceeded",))
        exception._context = handled_exception
    exception._trace = trace
    return exception


def exception_matches(exception: Any, expected: Any) -> bool:
    if is_instance(expected, type):
        if is_subtype(expected, BaseException):
            return is_instance(exception, expected)
    elif has_type(expected, tuple):
        if is_constant(tuple_len(expected)):
            return matches_from(exception, expected, 0)
        matched = False
        for cls in expected:
            if exception_matches(exception, cls):
                matched = True
        return matched
    type_error("catching classes that do not inherit from BaseException is not allowed")


@keyed("index")
def matches_from(exception: Any, expected: tuple[Any, ...], index: Small) -> bool:
    if int_eq(index, tuple_len(expected)):
        return False
    later = matches_from(exception, expected, int_add(index, 1))
    return True if exception_matches(exception, tuple_get(expected, index)) else later


@inline
def enter_handler(exception: Any) -> Any:
    global handled_exception
    previous = handled_exception
    handled_exception = exception
    return previous


@inline
def leave_handler(previous: Any) -> None:
    global handled_exception
    handled_exception = previous


@split("manager")
@keyed("name")
def context_method(manager: Any, name: str) -> Any:
    cls = type_of(manager)
    found = type_lookup(cls, name)
    if found is UNBOUND:
        is_asynchronous = name == "__aenter__" or name == "__aexit__"
        kind = "asynchronous context manager" if is_asynchronous else "context manager"
        missed = f"'{type_name(manager)}' object does not support the {kind} protocol (missed {name} method)"
        if is_asynchronous and has_special(manager, "__enter__") and has_special(manager, "__exit__"):
            missed += " but it supports the context manager protocol. Did you mean to use 'with'?"
        elif not is_asynchronous and has_special(manager, "__aenter__") and has_special(manager, "__aexit__"):
            missed += " but it supports the asynchronous context manager protocol. Did you mean to use 'async with'?"
        type_error(missed)
    return descriptor_get(found, manager, cls)


def exit_with_exception(leave: Any, exception: Any) -> bool:
    return True if leave(type_of(exception), exception, traceback_of(exception)) else False
