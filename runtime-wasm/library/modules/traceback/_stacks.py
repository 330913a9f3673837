"""Summaries of frames and stacks."""

import sys
from typing import Any

from pydmrtl.frames import source_of_frame

REPEATS_SHOWN = 3


class FrameSummary:
    __module__ = "traceback"
    __slots__ = ("filename", "lineno", "end_lineno", "colno", "end_colno", "name", "_lines", "locals")

    def __init__(
        self,
        filename: str,
        lineno: Any,
        name: str,
        *,
        lookup_line: Any = True,
        locals: Any = None,
        line: Any = None,
        end_lineno: Any = None,
        colno: Any = None,
        end_colno: Any = None,
    ) -> None:
        self.filename = filename
        self.lineno = lineno
        self.end_lineno = lineno if end_lineno is None else end_lineno
        self.colno = colno
        self.end_colno = end_colno
        self.name = name
        self._lines = line
        self.locals = {key: safe_text(value, "local", repr) for key, value in locals.items()} if locals else None

    @property
    def line(self) -> Any:
        text = self._lines
        if text is None:
            if self.lineno is None:
                return None
            import linecache

            text = linecache.getline(self.filename, self.lineno)
        return text.partition("\n")[0].strip()

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, FrameSummary):
            is_same_place = self.filename == other.filename and self.lineno == other.lineno
            return is_same_place and self.name == other.name and self.locals == other.locals
        if isinstance(other, tuple):
            return (self.filename, self.lineno, self.name, self.line) == other
        return NotImplemented

    def __getitem__(self, pos: Any) -> Any:
        return (self.filename, self.lineno, self.name, self.line)[pos]

    def __iter__(self) -> Any:
        return iter((self.filename, self.lineno, self.name, self.line))

    def __len__(self) -> int:
        return 4

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


def safe_text(value: Any, what: str, convert: Any) -> str:
    try:
        text: str = convert(value)
        return text
    except BaseException:
        return f"<{what} {convert.__name__}() failed>"


def walk_stack(f: Any) -> Any:
    return _walk_outward(sys._getframe() if f is None else f)


def _walk_outward(frame: Any) -> Any:
    while frame is not None:
        yield frame, frame.f_lineno
        frame = frame.f_back


def walk_tb(tb: Any) -> Any:
    while tb is not None:
        yield tb.tb_frame, tb.tb_lineno
        tb = tb.tb_next


def _repeats(count: int) -> str:
    count -= REPEATS_SHOWN
    return f"  [Previous line repeated {count} more time{'s' if count > 1 else ''}]\n"


class StackSummary(list):  # type: ignore[type-arg]
    __module__ = "traceback"

    @classmethod
    def extract(
        cls, frame_gen: Any, *, limit: Any = None, lookup_lines: Any = True, capture_locals: Any = False
    ) -> Any:
        if limit is None:
            limit = getattr(sys, "tracebacklimit", None)
            if limit is not None and limit < 0:
                limit = 0
        frames = list(frame_gen)
        if limit is not None:
            frames = frames[:limit] if limit >= 0 else frames[limit:]
        summary = cls()
        for frame, lineno in frames:
            code = frame.f_code
            variables = frame.f_locals if capture_locals else None
            line = source_of_frame(frame)
            summary.append(FrameSummary(code.co_filename, lineno, code.co_name, locals=variables, line=line))
        return summary

    @classmethod
    def from_list(cls, a_list: Any) -> StackSummary:
        summary = StackSummary()
        for entry in a_list:
            if isinstance(entry, FrameSummary):
                summary.append(entry)
            else:
                filename, lineno, name, line = entry
                summary.append(FrameSummary(filename, lineno, name, line=line))
        return summary

    def format_frame_summary(self, frame_summary: Any, **kwargs: Any) -> str | None:
        text = f'  File "{frame_summary.filename}", line {frame_summary.lineno}, in {frame_summary.name}\n'
        line = frame_summary.line
        if line:
            text += f"    {line}\n"
        if frame_summary.locals:
            for name in sorted(frame_summary.locals):
                text += f"    {name} = {frame_summary.locals[name]}\n"
        return text

    def format(self, **kwargs: Any) -> list[str]:
        parts = []
        last = None
        count = 0
        for frame in self:
            text = self.format_frame_summary(frame)
            if text is None:
                continue
            if (
                last is None
                or last.filename != frame.filename
                or last.lineno != frame.lineno
                or last.name != frame.name
            ):
                if count > REPEATS_SHOWN:
                    parts.append(_repeats(count))
                last, count = frame, 0
            count += 1
            if count <= REPEATS_SHOWN:
                parts.append(text)
        if count > REPEATS_SHOWN:
            parts.append(_repeats(count))
        return parts
