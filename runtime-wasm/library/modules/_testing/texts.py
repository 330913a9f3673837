"""Exceptions and output as text, with less to link than `traceback` and `io`."""

from typing import Any

from pydmrtl.testing import traceback_text

CAUSE = "The above exception was the direct cause of the following exception:"
CONTEXT = "During handling of the above exception, another exception occurred:"
MAX_CHAIN = 20


def headline(error: BaseException) -> str:
    """The last lines of its traceback."""
    cls = type(error)
    name = cls.__qualname__
    if cls.__module__ != "builtins" and cls.__module__ != "__main__":
        name = cls.__module__ + "." + name
    try:
        message = str(error)
    except Exception:
        message = "<exception str() failed>"
    text = name + ": " + message if message else name
    for note in getattr(error, "__notes__", ()):
        text += "\n" + str(note)
    return text


def predecessor(error: BaseException) -> BaseException | None:
    if error.__cause__ is not None:
        return error.__cause__
    return None if error.__suppress_context__ else error.__context__


def link_to_predecessor(error: BaseException) -> str:
    return CONTEXT if error.__cause__ is None else CAUSE


def traceback_of(error: BaseException, depth: int = 0) -> str:
    frames, earlier = traceback_text(error), predecessor(error)
    text = f"Traceback (most recent call last):\n{frames}{headline(error)}\n" if frames else f"{headline(error)}\n"
    if earlier is None or depth == MAX_CHAIN:
        return text
    return f"{traceback_of(earlier, depth + 1)}\n{link_to_predecessor(error)}\n\n{text}"


class Collector:
    """Stands in for `sys.stdout`."""

    encoding = "utf-8"
    errors = "strict"
    closed = False

    def __init__(self) -> None:
        self._text = ""

    def write(self, text: Any) -> int:
        if not isinstance(text, str):
            raise TypeError(f"string argument expected, got '{type(text).__name__}'")
        self._text += text
        return len(text)

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        pass

    def isatty(self) -> bool:
        return False

    def getvalue(self) -> str:
        return self._text

    def take(self) -> str:
        text, self._text = self._text, ""
        return text
