"""How a program ends."""

from typing import Any, NoReturn

from .attributes import own_attr
from .calls import call_special
from .files import flush_files
from .finalizers import run_finalizers
from .intrinsics import UNBOUND, has_type, int_lt, is_instance, text_len, type_of
from .ints import as_int
from .markers import outline, shared
from .primitives.system import process_exit, stream_write, trace_format
from .raising import take_exception
from .streams import flush_streams
from .strings import to_str

STDERR = 2
CAUSE_LINK = "\nThe above exception was the direct cause of the following exception:\n\n"
CONTEXT_LINK = "\nDuring handling of the above exception, another exception occurred:\n\n"


exit_hook: Any = None
"""Runs what `atexit` has registered."""


def set_exit_hook(hook: Any) -> None:
    global exit_hook
    exit_hook = hook


def finish_program() -> None:
    if exit_hook is not None:
        exit_hook()
    run_finalizers()
    flush_files()
    flush_streams()


def abandon_program() -> NoReturn:
    """For when reporting an exception fails too."""
    stream_write(STDERR, "<exception str() failed>\n")
    process_exit(1)


def report_uncaught() -> NoReturn:
    exception = take_exception()
    if is_instance(exception, SystemExit):
        exit_with(exception.code)
    show_uncaught(exception)
    finish_program()
    process_exit(1)


def shows_uncaught_plainly() -> bool:
    import sys

    return exit_hook is None and sys.excepthook is sys.__excepthook__


def exit_with(code: Any) -> NoReturn:
    if code is not None and not is_instance(code, int):
        stream_write(STDERR, f"{to_str(code)}\n")
        code = 1
    finish_program()
    process_exit(0 if code is None else as_int(code) & 0xFF)


def show_uncaught(exception: Any) -> None:
    import sys

    hook = sys.excepthook
    if hook is not sys.__excepthook__:
        try:
            hook(type_of(exception), exception, exception.__traceback__)
            return
        except BaseException as error:
            if is_instance(error, SystemExit):
                exit_with(error.code)  # type: ignore[attr-defined]
            stream_write(STDERR, "Error in sys.excepthook:\n")
            write_exception(error)
            stream_write(STDERR, "\nOriginal exception was:\n")
    write_chain(exception, None)


def report_ignored(doing: str, exception: Any) -> None:
    stream_write(STDERR, f"Exception ignored {doing}:\n")
    write_exception(exception)


@outline
@shared
def write_chain(exception: Any, later: Any) -> None:
    """`later` is a linked list of the exceptions that wait to be written, which ends a cycle."""
    earlier = exception._cause
    link = CAUSE_LINK
    if earlier is None and exception._suppress_context is False:
        earlier = exception._context
        link = CONTEXT_LINK
    if earlier is not None:
        waiting = later = (exception, later)
        while waiting is not None and waiting[0] is not earlier:
            waiting = waiting[1]
        if waiting is None:
            write_chain(earlier, later)
            stream_write(STDERR, link)
    write_exception(exception)


@outline
@shared
def write_exception(exception: Any) -> None:
    # Only exception groups have this method, so a program without them does not link their layout.
    if call_special(exception, ".report") is not UNBOUND:
        return
    if int_lt(0, text_len(exception._trace)):
        stream_write(STDERR, "Traceback (most recent call last):\n")
        stream_write(STDERR, trace_format(exception._trace))
    cls = type_of(exception)
    module = cls._class_module
    if has_type(module, str) and module != "builtins" and module != "__main__":
        stream_write(STDERR, f"{module}.")
    stream_write(STDERR, cls._class_qualname)
    message = to_str(exception)
    if message:
        stream_write(STDERR, ": ")
        stream_write(STDERR, message)
    stream_write(STDERR, "\n")
    notes = own_attr(exception, "__notes__")
    if notes is not UNBOUND:
        for note in notes:
            stream_write(STDERR, f"{note}\n")
