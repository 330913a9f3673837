"""Tracebacks, and the little that is known of frames: they do not exist as objects while code runs."""

from typing import Any, NoReturn

from .errors import not_implemented, type_error, value_error
from .intrinsics import has_type, object_new
from .markers import Small, builtin, getter
from .module_dict import ModuleDict
from .module_table import every_linked_module
from .modules import module_variable
from .primitives.system import call_sites, trace_file, trace_function, trace_line, trace_source

SITE_BYTES = 4

latest_traceback: Any = None
"""An exception keeps only its sites. This lets two looks at its traceback in a row give one object."""


@builtin("traceback", public=False, final=True)
class Traceback:
    _sites: bytes
    """The innermost frame comes first."""
    _site_index: Small

    @getter
    def tb_lineno(self) -> int:
        return trace_line(self._sites, self._site_index)

    @getter
    def tb_next(self) -> Any:
        return object_new(Traceback, self._sites, self._site_index - 1) if self._site_index else None

    @getter
    def tb_frame(self) -> Any:
        return frame_at(self._sites, self._site_index, False)

    def __eq__(self, other: Any, /) -> Any:
        return sites_of_traceback(self) == sites_of_traceback(other) if has_type(other, Traceback) else NotImplemented

    def __hash__(self) -> int:
        return hash(sites_of_traceback(self))


def traceback_of(exception: Any) -> Any:
    global latest_traceback
    sites, latest = exception._trace, latest_traceback
    if not sites:
        return None
    if latest is None or sites_of_traceback(latest) != sites:
        latest = latest_traceback = object_new(Traceback, sites, len(sites) // SITE_BYTES - 1)
    return latest


def sites_of_traceback(traceback: Any) -> bytes:
    sites: bytes = traceback._sites
    return sites[: (traceback._site_index + 1) * SITE_BYTES]


def set_traceback(exception: Any, value: Any) -> None:
    global latest_traceback
    if value is None:
        exception._trace = b""
    elif has_type(value, Traceback):
        exception._trace = sites_of_traceback(value)
        latest_traceback = value
    else:
        type_error("__traceback__ must be a traceback or None")


def unknown_of_frame(name: str) -> NoReturn:
    not_implemented(f"{name} is not supported here")


def frame_at(sites: bytes, index: Small, was_running: bool) -> Any:
    return object_new(Frame, sites, index, None, was_running) if index < len(sites) // SITE_BYTES else None


def running_frame(depth: int) -> Any:
    """The library has no frames, so depth 0 is the innermost code outside it."""
    frame = frame_at(call_sites(), max(0, min(depth, 1 << 30)), True)
    if frame is None:
        value_error("call stack is not deep enough")
    return frame


def current_line(sites: bytes, index: Small) -> int:
    """A frame is taken to be running still if the same calls lead to the same function."""
    now = call_sites()
    place = index + (len(now) - len(sites)) // SITE_BYTES
    if place >= 0 and now.endswith(sites[(index + 1) * SITE_BYTES :]):
        if trace_function(now, place) is trace_function(sites, index):
            return trace_line(now, place)
    return trace_line(sites, index)


def suspended_frame(qualname: str) -> Any:
    return object_new(Frame, b"", 0, qualname, False)


def sites_of(frame: Any, wanted: str) -> bytes:
    if frame._frame_qualname is not None:
        unknown_of_frame(wanted)
    sites: bytes = frame._frame_sites
    return sites


def source_of_frame(frame: Any) -> str:
    """The text of the line that a frame is at, which a stripped module lacks."""
    has_site = has_type(frame, Frame) and frame._frame_qualname is None
    return trace_source(frame._frame_sites, frame._frame_index) if has_site else ""


@builtin("frame", public=False, final=True)
class Frame:
    """A place in a stack of sites or, for a generator's frame, only the name of its function."""

    _frame_sites: bytes
    _frame_index: Small
    _frame_qualname: Any
    _frame_was_running: bool

    @getter
    def f_code(self) -> Any:
        return object_new(FrameCode, self)

    @getter
    def f_lineno(self) -> int:
        sites, index = sites_of(self, "f_lineno"), self._frame_index
        return current_line(sites, index) if self._frame_was_running else trace_line(sites, index)

    @getter
    def f_back(self) -> Any:
        return frame_at(self._frame_sites, self._frame_index + 1, self._frame_was_running)

    @getter
    def f_globals(self) -> Any:
        file = trace_file(sites_of(self, "f_globals"), self._frame_index)
        for module in every_linked_module():
            if module_variable(module, "__file__") is file:
                return object_new(ModuleDict, module)
        unknown_of_frame("f_globals")

    @getter
    def f_locals(self) -> Any:
        unknown_of_frame("f_locals")

    @getter
    def f_lasti(self) -> Any:
        unknown_of_frame("f_lasti")

    def clear(self) -> None:
        """It holds no variables."""


@builtin("frame_code", public=False, final=True)
class FrameCode:
    _code_frame: Any

    @getter
    def co_name(self) -> Any:
        frame = self._code_frame
        if frame._frame_qualname is None:
            return trace_function(frame._frame_sites, frame._frame_index)
        return frame._frame_qualname.rpartition(".")[2]

    @getter
    def co_qualname(self) -> Any:
        qualname = self._code_frame._frame_qualname
        if qualname is None:
            unknown_of_frame("co_qualname")
        return qualname

    @getter
    def co_filename(self) -> str:
        return trace_file(sites_of(self._code_frame, "co_filename"), self._code_frame._frame_index)

    @getter
    def co_firstlineno(self) -> Any:
        unknown_of_frame("co_firstlineno")
