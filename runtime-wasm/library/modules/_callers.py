"""Where the program called the library from. Library code has no frames, so depth 0 is the program's own."""

import sys
from typing import Any

from pydmrtl.frames import source_of_frame


def find_caller(depth: int, skipped_files: Any) -> tuple[str, int, str, str]:
    """The file, line number, module and source line."""
    try:
        frame: Any = sys._getframe()
    except ValueError:
        frame = None
    while frame is not None and depth > 0:
        frame = frame.f_back
        if frame is None or not skipped_files or not frame.f_code.co_filename.startswith(skipped_files):
            depth -= 1
    if frame is None:
        return "<sys>", 0, "sys", ""
    return frame.f_code.co_filename, frame.f_lineno, frame.f_globals["__name__"], source_of_frame(frame)
