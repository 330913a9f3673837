"""The doctests that the compiler has compiled. The module that it makes of each docstring calls `record`."""

from typing import Any


class Compiled:
    def __init__(self, text: str, line: int, flaw: Any, examples: Any, reset: Any, functions: list[Any]) -> None:
        self.text = text
        self.line = line
        self.flaw = flaw
        """`None`, or the line, complaint and text of a mistake in the prompts."""
        self.examples = examples
        """For each, its source, expected output, line and indentation."""
        self.reset = reset
        """Sets the examples' globals from a module and a dict, either of which may be `None`."""
        self.functions = functions


by_text: dict[str, Compiled] = {}
by_path: dict[str, Compiled] = {}
namespace: dict[str, Any] = {}
"""What fixtures have added to the globals of every doctest that the runner runs."""


def record(text: str, path: str | None, line: int, flaw: Any, examples: Any, reset: Any, functions: list[Any]) -> None:
    compiled = by_text[text] = Compiled(text, line, flaw, examples, reset, functions)
    if path is not None:
        by_path[path] = compiled
