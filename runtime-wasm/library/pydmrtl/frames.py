"""Tracebacks, and the little that is known of frames: they do not exist as objects while code runs."""

from typing import Any, NoReturn

from .errors import not_implemented, type_error
from .intrinsics import has_type, object_new
from .markers import builtin, getter
from .primitives.system import trace_format, trace_line

SITE_BYTES = 4


@builtin("traceback", public=False, final=True)
class Traceback:
    _sites: bytes
    """The innermost frame comes first."""

    @getter
    def tb_lineno(self) -> int:
        return trace_line(self._sites, len(self._sites) // SITE_BYTES - 1)

    @getter
    def tb_next(self) -> Any:
        return object_new(Traceback, self._sites[:-SITE_BYTES]) if len(self._sites) > SITE_BYTES else None

    @getter
    def tb_frame(self) -> Any:
        heading, _, source = trace_format(self._sites[-SITE_BYTES:]).partition("\n")
        file, _, rest = heading.removeprefix('  File "').rpartition('", line ')
        # A stripped module has no names of functions.
        code = object_new(FrameCode, rest.partition(", in ")[2] or "?", None, file)
        return object_new(Frame, code, self.tb_lineno, source.strip())


def traceback_of(exception: Any) -> Any:
    return object_new(Traceback, exception._trace) if exception._trace else None


def set_traceback(exception: Any, value: Any) -> None:
    if value is None:
        exception._trace = b""
    elif has_type(value, Traceback):
        exception._trace = value._sites
    else:
        type_error("__traceback__ must be a traceback or None")


def source_of_frame(frame: Any) -> str:
    """The text of the line that a frame is at, which a stripped module lacks."""
    return frame._frame_source if has_type(frame, Frame) else ""


def unknown_of_frame(name: str) -> NoReturn:
    not_implemented(f"{name} is not supported here")


def known_of_frame(value: Any, name: str) -> Any:
    if value is None:
        unknown_of_frame(name)
    return value


@builtin("frame", public=False, final=True)
class Frame:
    _frame_code: Any
    _frame_line: Any
    _frame_source: str

    @getter
    def f_code(self) -> Any:
        return self._frame_code

    @getter
    def f_lineno(self) -> Any:
        return known_of_frame(self._frame_line, "f_lineno")

    @getter
    def f_back(self) -> Any:
        unknown_of_frame("f_back")

    @getter
    def f_globals(self) -> Any:
        unknown_of_frame("f_globals")

    @getter
    def f_locals(self) -> Any:
        unknown_of_frame("f_locals")

    @getter
    def f_lasti(self) -> Any:
        unknown_of_frame("f_lasti")


@builtin("frame_code", public=False, final=True)
class FrameCode:
    _frame_name: str
    _frame_qualname: Any
    _frame_file: Any

    @getter
    def co_name(self) -> str:
        return self._frame_name

    @getter
    def co_qualname(self) -> Any:
        return known_of_frame(self._frame_qualname, "co_qualname")

    @getter
    def co_filename(self) -> Any:
        return known_of_frame(self._frame_file, "co_filename")

    @getter
    def co_firstlineno(self) -> Any:
        unknown_of_frame("co_firstlineno")
