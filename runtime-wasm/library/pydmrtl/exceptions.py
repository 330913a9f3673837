"""The built-in exception classes, less those in `os_errors` and `unicode_errors`.

A subclass may skip `__init__`, so each `__new__` writes all of its class's fields.
"""

from typing import Any

from .errors import type_error
from .intrinsics import has_type, int_eq, int_lt, is_instance, tuple_get, tuple_len
from .markers import Small, builtin, getter, inline, keyed
from .raising import BaseException_, describe_arguments, new_exception
from .sequences import require_subclass
from .strings import as_str, to_repr, to_str
from .tuples import to_tuple


@builtin("Exception")
class Exception_(BaseException_):
    pass


@builtin("GeneratorExit")
class GeneratorExit_(BaseException_):
    pass


@builtin("KeyboardInterrupt")
class KeyboardInterrupt_(BaseException_):
    pass


@builtin("ArithmeticError")
class ArithmeticError_(Exception_):
    pass


@builtin("AssertionError")
class AssertionError_(Exception_):
    pass


@builtin("BufferError")
class BufferError_(Exception_):
    pass


@builtin("EOFError")
class EOFError_(Exception_):
    pass


@builtin("LookupError")
class LookupError_(Exception_):
    pass


@builtin("MemoryError")
class MemoryError_(Exception_):
    pass


@builtin("ReferenceError")
class ReferenceError_(Exception_):
    pass


@builtin("RuntimeError")
class RuntimeError_(Exception_):
    pass


@builtin("StopAsyncIteration")
class StopAsyncIteration_(Exception_):
    pass


@builtin("SystemError")
class SystemError_(Exception_):
    pass


@builtin("TypeError")
class TypeError_(Exception_):
    pass


@builtin("ValueError")
class ValueError_(Exception_):
    pass


@builtin("Warning")
class Warning_(Exception_):
    pass


@builtin("FloatingPointError")
class FloatingPointError_(ArithmeticError_):
    pass


@builtin("OverflowError")
class OverflowError_(ArithmeticError_):
    pass


@builtin("ZeroDivisionError")
class ZeroDivisionError_(ArithmeticError_):
    pass


@builtin("NotImplementedError")
class NotImplementedError_(RuntimeError_):
    pass


@builtin("PythonFinalizationError")
class PythonFinalizationError_(RuntimeError_):
    pass


@builtin("RecursionError")
class RecursionError_(RuntimeError_):
    pass


@builtin("BytesWarning")
class BytesWarning_(Warning_):
    pass


@builtin("DeprecationWarning")
class DeprecationWarning_(Warning_):
    pass


@builtin("EncodingWarning")
class EncodingWarning_(Warning_):
    pass


@builtin("FutureWarning")
class FutureWarning_(Warning_):
    pass


@builtin("ImportWarning")
class ImportWarning_(Warning_):
    pass


@builtin("PendingDeprecationWarning")
class PendingDeprecationWarning_(Warning_):
    pass


@builtin("ResourceWarning")
class ResourceWarning_(Warning_):
    pass


@builtin("RuntimeWarning")
class RuntimeWarning_(Warning_):
    pass


@builtin("SyntaxWarning")
class SyntaxWarning_(Warning_):
    pass


@builtin("UnicodeWarning")
class UnicodeWarning_(Warning_):
    pass


@builtin("UserWarning")
class UserWarning_(Warning_):
    pass


@builtin("IndexError")
class IndexError_(LookupError_):
    pass


@builtin("KeyError")
class KeyError_(LookupError_):
    def __str__(self) -> str:
        args = self._args
        if int_eq(tuple_len(args), 1):
            return to_repr(tuple_get(args, 0))
        return describe_arguments(args)


@builtin("SystemExit")
class SystemExit_(BaseException_):
    _exit_code: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, SystemExit_)
        error: Any = new_exception(cls, args)
        error._exit_code = None
        return error

    def __init__(self, /, *args: Any) -> None:
        self._args = args
        if int_eq(tuple_len(args), 1):
            self._exit_code = tuple_get(args, 0)
        elif int_lt(1, tuple_len(args)):
            self._exit_code = args

    @getter
    def code(self) -> Any:
        return self._exit_code

    def _set_code(self, value: Any) -> None:
        self._exit_code = value


@builtin("StopIteration")
class StopIteration_(Exception_):
    _stop_value: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, StopIteration_)
        error: Any = new_exception(cls, args)
        error._stop_value = None
        return error

    def __init__(self, /, *args: Any) -> None:
        self._args = args
        self._stop_value = argument_or_none(args, 0)

    @getter
    def value(self) -> Any:
        return self._stop_value

    def _set_value(self, value: Any) -> None:
        self._stop_value = value


@builtin("AttributeError")
class AttributeError_(Exception_):
    _missing_attribute: Any
    _searched_object: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, AttributeError_)
        error: Any = new_exception(cls, args)
        error._missing_attribute = None
        error._searched_object = None
        return error

    def __init__(self, /, *args: Any, name: Any = None, obj: Any = None) -> None:
        self._args = args
        self._missing_attribute = name
        self._searched_object = obj

    @getter
    def name(self) -> Any:
        return self._missing_attribute

    def _set_name(self, value: Any) -> None:
        self._missing_attribute = value

    @getter
    def obj(self) -> Any:
        return self._searched_object

    def _set_obj(self, value: Any) -> None:
        self._searched_object = value


@builtin("NameError")
class NameError_(Exception_):
    _missing_name: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, NameError_)
        error: Any = new_exception(cls, args)
        error._missing_name = None
        return error

    def __init__(self, /, *args: Any, name: Any = None) -> None:
        self._args = args
        self._missing_name = name

    @getter
    def name(self) -> Any:
        return self._missing_name

    def _set_name(self, value: Any) -> None:
        self._missing_name = value


@builtin("UnboundLocalError")
class UnboundLocalError_(NameError_):
    pass


@builtin("ImportError")
class ImportError_(Exception_):
    _import_message: Any
    _import_name: Any
    _import_path: Any
    _import_member: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, ImportError_)
        error: Any = new_exception(cls, args)
        error._import_message = error._import_name = error._import_path = error._import_member = None
        return error

    def __init__(self, /, *args: Any, name: Any = None, path: Any = None, name_from: Any = None) -> None:
        self._args = args
        self._import_message = tuple_get(args, 0) if int_eq(tuple_len(args), 1) else None
        self._import_name = name
        self._import_path = path
        self._import_member = name_from

    def __str__(self) -> str:
        message: str = self._import_message
        return message if has_type(message, str) else describe_arguments(self._args)

    @getter
    def msg(self) -> Any:
        return self._import_message

    def _set_msg(self, value: Any) -> None:
        self._import_message = value

    @getter
    def name(self) -> Any:
        return self._import_name

    def _set_name(self, value: Any) -> None:
        self._import_name = value

    @getter
    def path(self) -> Any:
        return self._import_path

    def _set_path(self, value: Any) -> None:
        self._import_path = value

    @getter
    def name_from(self) -> Any:
        return self._import_member

    def _set_name_from(self, value: Any) -> None:
        self._import_member = value


@builtin("ModuleNotFoundError")
class ModuleNotFoundError_(ImportError_):
    pass


@builtin("SyntaxError")
class SyntaxError_(Exception_):
    _syntax_message: Any
    _syntax_file: Any
    _syntax_line: Any
    _syntax_offset: Any
    _syntax_text: Any
    _syntax_end_line: Any
    _syntax_end_offset: Any
    _syntax_print: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, SyntaxError_)
        error: Any = new_exception(cls, args)
        error._syntax_message = error._syntax_file = error._syntax_line = error._syntax_offset = None
        error._syntax_text = error._syntax_end_line = error._syntax_end_offset = error._syntax_print = None
        return error

    def __init__(self, /, *args: Any) -> None:
        self._args = args
        self._syntax_message = argument_or_none(args, 0)
        if not int_eq(tuple_len(args), 2):
            return
        place = to_tuple(tuple_get(args, 1))
        count = tuple_len(place)
        if count < 4:
            type_error(f"function takes at least 4 arguments ({count} given)")
        if count > 7:
            type_error(f"function takes at most 7 arguments ({count} given)")
        if count == 5:
            type_error("end_offset must be provided when end_lineno is provided")
        self._syntax_file = tuple_get(place, 0)
        self._syntax_line = tuple_get(place, 1)
        self._syntax_offset = tuple_get(place, 2)
        self._syntax_text = tuple_get(place, 3)
        self._syntax_end_line = argument_or_none(place, 4)
        self._syntax_end_offset = argument_or_none(place, 5)

    def __str__(self) -> str:
        message = to_str(self._syntax_message)
        path = self._syntax_file
        line = self._syntax_line
        if is_instance(path, str):
            name = as_str(path).rpartition("/")[2]
            return f"{message} ({name}, line {line})" if has_type(line, int) else f"{message} ({name})"
        return f"{message} (line {line})" if has_type(line, int) else message

    @getter
    def msg(self) -> Any:
        return self._syntax_message

    def _set_msg(self, value: Any) -> None:
        self._syntax_message = value

    @getter
    def filename(self) -> Any:
        return self._syntax_file

    def _set_filename(self, value: Any) -> None:
        self._syntax_file = value

    @getter
    def lineno(self) -> Any:
        return self._syntax_line

    def _set_lineno(self, value: Any) -> None:
        self._syntax_line = value

    @getter
    def offset(self) -> Any:
        return self._syntax_offset

    def _set_offset(self, value: Any) -> None:
        self._syntax_offset = value

    @getter
    def text(self) -> Any:
        return self._syntax_text

    def _set_text(self, value: Any) -> None:
        self._syntax_text = value

    @getter
    def end_lineno(self) -> Any:
        return self._syntax_end_line

    def _set_end_lineno(self, value: Any) -> None:
        self._syntax_end_line = value

    @getter
    def end_offset(self) -> Any:
        return self._syntax_end_offset

    def _set_end_offset(self, value: Any) -> None:
        self._syntax_end_offset = value

    @getter
    def print_file_and_line(self) -> Any:
        return self._syntax_print

    def _set_print_file_and_line(self, value: Any) -> None:
        self._syntax_print = value


@builtin("IndentationError")
class IndentationError_(SyntaxError_):
    pass


@builtin("TabError")
class TabError_(IndentationError_):
    pass


@inline
@keyed("index")
def argument_or_none(args: tuple[Any, ...], index: Small) -> Any:
    return tuple_get(args, index) if int_lt(index, tuple_len(args)) else None
