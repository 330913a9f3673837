"""What `_wire` needs of the core's hidden fields."""

from typing import Any

from .primitives.system import trace_format


def written_traceback(exception: Any) -> str:
    lines = trace_format(exception._trace)
    return f"Traceback (most recent call last):\n{lines}" if lines else ""
