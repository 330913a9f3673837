"""`build --lib` replaces this module with the code that serves a library's exports. A program has none."""

from typing import Any


def host_function(declared: Any) -> Any:
    return declared
