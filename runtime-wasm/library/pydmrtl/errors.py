"""Raising the common errors, out of line."""

from typing import Any, NoReturn

from .intrinsics import is_instance, type_of
from .markers import inline, outline
from .raising import new_exception, throw


@inline
def type_name(value: Any) -> str:
    name: str = type_of(value)._class_name
    return name


@outline
def type_error(message: str) -> NoReturn:
    throw(new_exception(TypeError, (message,)))


@outline
def value_error(message: str) -> NoReturn:
    throw(new_exception(ValueError, (message,)))


@outline
def index_error(message: str) -> NoReturn:
    throw(new_exception(IndexError, (message,)))


@outline
def overflow_error(message: str) -> NoReturn:
    throw(new_exception(OverflowError, (message,)))


@outline
def runtime_error(message: str) -> NoReturn:
    throw(new_exception(RuntimeError, (message,)))


@outline
def zero_division(message: str) -> NoReturn:
    throw(new_exception(ZeroDivisionError, (message,)))


@outline
def not_implemented(message: str) -> NoReturn:
    throw(new_exception(NotImplementedError, (message,)))


@outline
def key_error(key: Any) -> NoReturn:
    throw(new_exception(KeyError, (key,)))


@outline
def memory_error() -> NoReturn:
    throw(new_exception(MemoryError, ()))


@outline
def attribute_error(message: str, name: str) -> NoReturn:
    raise AttributeError(message, name=name)


@outline
def type_error_about(before: str, name: str, after: str) -> NoReturn:
    """One copy of this serves every message that names one type."""
    type_error(f"{before}{name}{after}")


@outline
def receiver_error(expected: str, got: str) -> NoReturn:
    type_error(f"descriptor requires a '{expected}' object but received a '{got}'")


@inline
def wrong_receiver(value: Any, class_name: str) -> NoReturn:
    receiver_error(class_name, type_name(value))


@inline
def check_self(value: Any, cls: Any) -> Any:
    if is_instance(value, cls):
        return value
    wrong_receiver(value, cls._class_name)


def unwrap(value: Any, cls: Any) -> Any:
    if is_instance(value, cls):
        return value._value
    wrong_receiver(value, cls._class_name)
