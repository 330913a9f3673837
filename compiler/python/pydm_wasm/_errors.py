"""The package's exceptions."""

import builtins
import functools


class CompileError(Exception):
    """The code is not valid Python, or cannot be compiled. The message is the diagnostic."""


class HostError(RuntimeError):
    """Inside a library: a host function or callback failed, with an error that matches no built-in exception."""


class PythonError(Exception):
    """An exception from inside a module. If its class there is a built-in one, it is an instance of that too."""

    type: str
    message: str
    traceback: str

    def __str__(self) -> str:
        return self.message


@functools.cache
def _error_class(name: str) -> type[PythonError]:
    found = getattr(builtins, name, None)
    bases: tuple[type, ...] = (PythonError,)
    if isinstance(found, type) and issubclass(found, UnicodeError):
        # Its subclasses cannot be made from a message alone.
        bases += (UnicodeError,)
    elif isinstance(found, type) and issubclass(found, Exception) and found not in (Exception, ExceptionGroup):
        bases += (found,)
    return type(name, bases, {"__module__": "pydm_wasm"})


def python_error(name: str, message: str, traceback: str) -> PythonError:
    error = _error_class(name)(message)
    error.type, error.message, error.traceback = name, message, traceback
    if traceback.count("\n") > 1:
        error.add_note(f"\nIn the module:\n{traceback.rstrip()}")
    return error
