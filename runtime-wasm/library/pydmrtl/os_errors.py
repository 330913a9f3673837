"""`OSError` and its subclasses. Error numbers are Linux's."""

from typing import Any

from .errors import type_error, type_name
from .exceptions import Exception_, argument_or_none
from .intrinsics import (
    UNBOUND,
    dict_len,
    has_type,
    int_eq,
    int_le,
    int_lt,
    is_instance,
    tuple_get,
    tuple_len,
    type_lookup,
    type_of,
)
from .ints import as_int, to_index
from .markers import builtin, getter, inline
from .raising import describe_arguments, new_exception
from .sequences import is_index, require_subclass
from .strings import to_repr, to_str


@builtin("OSError")
class OSError_(Exception_):
    # These two are `UNBOUND` until they are set, since `str` tells that from `None`.
    _os_number: Any
    _os_message: Any
    _os_file: Any
    _os_second_file: Any
    _os_written: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, OSError_)
        chosen: Any = cls
        if cls is OSError_ and int_le(2, tuple_len(args)) and int_le(tuple_len(args), 5):
            number = tuple_get(args, 0)
            if is_instance(number, int):
                chosen = class_for_errno(as_int(number))
        error: Any = new_exception(chosen, ())
        error._os_number = error._os_message = error._os_written = UNBOUND
        error._os_file = error._os_second_file = None
        if not os_error_waits_for_init(cls):
            if not int_eq(dict_len(kwargs), 0):
                type_error(f"{cls.__name__}() takes no keyword arguments")
            error._take_arguments(args)
        return error

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        if os_error_waits_for_init(type_of(self)):
            if not int_eq(dict_len(kwargs), 0):
                type_error(f"{type_name(self)}() takes no keyword arguments")
            self._take_arguments(args)

    def _take_arguments(self, args: tuple[Any, ...]) -> None:
        self._args = args
        if int_lt(tuple_len(args), 2) or int_lt(5, tuple_len(args)):
            return
        self._os_number = tuple_get(args, 0)
        self._os_message = tuple_get(args, 1)
        third = argument_or_none(args, 2)
        if third is None:
            return
        if has_type(self, BlockingIOError_) and is_index(third):
            self._os_written = to_index(third)
        else:
            self._os_file = third
            self._os_second_file = argument_or_none(args, 4)
            self._args = tuple_get(args, 0), tuple_get(args, 1)

    def __str__(self) -> str:
        if self._os_file is None and (self._os_number is UNBOUND or self._os_message is UNBOUND):
            return describe_arguments(self._args)
        text = f"[Errno {to_str(bound_or_none(self._os_number))}] {to_str(bound_or_none(self._os_message))}"
        if self._os_file is None:
            return text
        if self._os_second_file is None:
            return f"{text}: {to_repr(self._os_file)}"
        return f"{text}: {to_repr(self._os_file)} -> {to_repr(self._os_second_file)}"

    @getter
    def errno(self) -> Any:
        return bound_or_none(self._os_number)

    def _set_errno(self, value: Any) -> None:
        self._os_number = value

    @getter
    def strerror(self) -> Any:
        return bound_or_none(self._os_message)

    def _set_strerror(self, value: Any) -> None:
        self._os_message = value

    @getter
    def filename(self) -> Any:
        return self._os_file

    def _set_filename(self, value: Any) -> None:
        self._os_file = value

    @getter
    def filename2(self) -> Any:
        return self._os_second_file

    def _set_filename2(self, value: Any) -> None:
        self._os_second_file = value

    @getter
    def characters_written(self) -> Any:
        written = self._os_written
        if written is UNBOUND:
            raise AttributeError("characters_written")
        return written

    def _set_characters_written(self, value: Any) -> None:
        self._os_written = to_index(value)


@inline
def new_os_error(cls: Any, number: int, message: str) -> Any:
    """Unlike a call of the class, this lets inference see that `str` never needs the `repr` of the arguments."""
    error = new_exception(cls, (number, message))
    error._os_number, error._os_message, error._os_written = number, message, UNBOUND
    error._os_file = error._os_second_file = None
    return error


@builtin("BlockingIOError")
class BlockingIOError_(OSError_):
    pass


@builtin("ChildProcessError")
class ChildProcessError_(OSError_):
    pass


@builtin("ConnectionError")
class ConnectionError_(OSError_):
    pass


@builtin("FileExistsError")
class FileExistsError_(OSError_):
    pass


@builtin("FileNotFoundError")
class FileNotFoundError_(OSError_):
    pass


@builtin("InterruptedError")
class InterruptedError_(OSError_):
    pass


@builtin("IsADirectoryError")
class IsADirectoryError_(OSError_):
    pass


@builtin("NotADirectoryError")
class NotADirectoryError_(OSError_):
    pass


@builtin("PermissionError")
class PermissionError_(OSError_):
    pass


@builtin("ProcessLookupError")
class ProcessLookupError_(OSError_):
    pass


@builtin("TimeoutError")
class TimeoutError_(OSError_):
    pass


@builtin("BrokenPipeError")
class BrokenPipeError_(ConnectionError_):
    pass


@builtin("ConnectionAbortedError")
class ConnectionAbortedError_(ConnectionError_):
    pass


@builtin("ConnectionRefusedError")
class ConnectionRefusedError_(ConnectionError_):
    pass


@builtin("ConnectionResetError")
class ConnectionResetError_(ConnectionError_):
    pass


ERRNO_CLASSES = (
    (1, PermissionError_),
    (2, FileNotFoundError_),
    (3, ProcessLookupError_),
    (4, InterruptedError_),
    (10, ChildProcessError_),
    (11, BlockingIOError_),
    (13, PermissionError_),
    (17, FileExistsError_),
    (20, NotADirectoryError_),
    (21, IsADirectoryError_),
    (32, BrokenPipeError_),
    (103, ConnectionAbortedError_),
    (104, ConnectionResetError_),
    (108, BrokenPipeError_),
    (110, TimeoutError_),
    (111, ConnectionRefusedError_),
    (114, BlockingIOError_),
    (115, BlockingIOError_),
)


def class_for_errno(number: int) -> Any:
    for known, cls in ERRNO_CLASSES:
        if int_eq(known, number):
            return cls
    return OSError_


def os_error_waits_for_init(cls: Any) -> bool:
    """A subclass that defines only `__init__` chooses there which arguments `OSError` gets."""
    own_init = type_lookup(cls, "__init__") is not type_lookup(OSError_, "__init__")
    return own_init and type_lookup(cls, "__new__") is type_lookup(OSError_, "__new__")


@inline
def bound_or_none(value: Any) -> Any:
    return None if value is UNBOUND else value
