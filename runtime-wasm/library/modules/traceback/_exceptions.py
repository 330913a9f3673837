"""A snapshot of an exception and those that it is linked to, and its layout as text."""

import sys
from typing import Any

from pydmrtl.calls import has_special
from pydmrtl.intrinsics import is_instance
from pydmrtl.main import CAUSE_LINK, CONTEXT_LINK

from ._stacks import StackSummary, safe_text, walk_tb


def _indented(text: str, depth: int, margin: str = "| ") -> str:
    """The text inside the boxes of this many exception groups."""
    if depth == 0:
        return text
    prefix = "  " * depth + margin
    return "".join([prefix + line for line in text.splitlines(True)])


def _is_among(exceptions: list[Any], wanted: Any) -> bool:
    for exception in exceptions:
        if exception is wanted:
            return True
    return False


class TracebackException:
    __module__ = "traceback"

    __cause__: Any
    __context__: Any
    exceptions: Any

    def __init__(
        self,
        exc_type: Any,
        exc_value: Any,
        exc_traceback: Any,
        *,
        limit: Any = None,
        lookup_lines: Any = True,
        capture_locals: Any = False,
        compact: Any = False,
        max_group_width: int = 15,
        max_group_depth: int = 10,
        save_exc_type: Any = True,
    ) -> None:
        self.max_group_width = max_group_width
        self.max_group_depth = max_group_depth
        self._capture(exc_type, exc_value, exc_traceback, limit, capture_locals)
        if not save_exc_type:
            self._exc_type = None
        if exc_value is None:
            return
        seen = [exc_value]
        waiting = [(self, exc_value)]

        def link(error: Any) -> TracebackException:
            made = object.__new__(TracebackException)
            made.max_group_width = max_group_width
            made.max_group_depth = max_group_depth
            made._capture(type(error), error, error.__traceback__, limit, capture_locals)
            seen.append(error)
            return made

        # A chain can be longer than the recursion limit.
        while waiting:
            snapshot, error = waiting.pop()
            cause, context = error.__cause__, error.__context__
            if cause is not None and not _is_among(seen, cause):
                snapshot.__cause__ = link(cause)
                waiting.append((snapshot.__cause__, cause))
            is_hidden = compact and (snapshot.__cause__ is not None or error.__suppress_context__)
            if context is not None and not is_hidden and not _is_among(seen, context):
                snapshot.__context__ = link(context)
                waiting.append((snapshot.__context__, context))
            if is_instance(error, BaseExceptionGroup):
                snapshot.exceptions = []
                for member in error.exceptions:
                    snapshot.exceptions.append(link(member))
                    waiting.append((snapshot.exceptions[-1], member))

    def _capture(self, kind: Any, error: Any, trace: Any, limit: Any, capture_locals: Any) -> None:
        self.stack = StackSummary.extract(walk_tb(trace), limit=limit, capture_locals=capture_locals)
        self._exc_type = kind
        self.exc_type_qualname = None if kind is None else kind.__qualname__
        self.exc_type_module = None if kind is None else kind.__module__
        try:
            self._str = str(error)
        except BaseException:
            self._str = "<exception str() failed>"
        self.__notes__ = getattr(error, "__notes__", None)
        self._is_syntax_error = False
        if is_instance(error, SyntaxError):
            self._is_syntax_error = True
            self.filename = error.filename
            self.lineno = None if error.lineno is None else str(error.lineno)
            self.end_lineno = None if error.end_lineno is None else str(error.end_lineno)
            self.text = error.text
            self.offset = error.offset
            self.end_offset = error.end_offset
            self.msg = error.msg
        self.__suppress_context__ = False if error is None else error.__suppress_context__
        self.__cause__ = None
        self.__context__ = None
        self.exceptions = None

    @classmethod
    def from_exception(cls, exc: Any, *args: Any, **kwargs: Any) -> Any:
        return cls(type(exc), exc, exc.__traceback__, *args, **kwargs)

    @property
    def exc_type(self) -> Any:
        import warnings

        warnings.warn("Deprecated in 3.13. Use exc_type_str instead.", DeprecationWarning, 1)
        return self._exc_type

    @property
    def exc_type_str(self) -> Any:
        name, module = self.exc_type_qualname, self.exc_type_module
        if name is None or module == "__main__" or module == "builtins":
            return name
        return f"{module if is_instance(module, str) else '<unknown>'}.{name}"

    def _compared(self) -> tuple[Any, ...]:
        links = (self.__cause__, self.__context__, self.__suppress_context__, self.exceptions)
        return (self.stack, self.exc_type_str, self._str, self.__notes__, links)

    def __eq__(self, other: Any) -> Any:
        return self._compared() == other._compared() if isinstance(other, TracebackException) else NotImplemented

    def __str__(self) -> str:
        return self._str

    def format_exception_only(self, *, show_group: Any = False, _depth: int = 0, **kwargs: Any) -> Any:
        indent = "   " * _depth
        name = self.exc_type_str
        if self._is_syntax_error:
            lines = self._syntax_error_lines(name)
        else:
            summary = f"{name}: {self._str}" if self._str else f"{name}"
            lines = [line + "\n" for line in summary.split("\n")] if _depth else [summary + "\n"]
        notes = self.__notes__
        if notes is not None:
            is_sequence = has_special(notes, "__getitem__") and has_special(notes, "__len__")
            if is_sequence and not isinstance(notes, (str, bytes, dict)):
                for note in notes:
                    lines += [line + "\n" for line in safe_text(note, "note", str).split("\n")]
            else:
                lines.append(safe_text(notes, "__notes__", repr) + "\n")
        for line in lines:
            yield indent + line
        if show_group and self.exceptions:
            for member in self.exceptions:
                yield from member.format_exception_only(show_group=True, _depth=_depth + 1)

    def _syntax_error_lines(self, name: str) -> list[str]:
        lines = []
        suffix = ""
        if self.lineno is not None:
            lines.append(f'  File "{self.filename or "<string>"}", line {self.lineno}\n')
        elif self.filename is not None:
            suffix = f" ({self.filename})"
        if is_instance(self.text, str):
            whole = self.text.rstrip("\n")
            shown = whole.lstrip(" \n\f")
            lines.append(f"    {shown}\n")
            if is_instance(self.offset, int):
                lines += self._carets(whole, shown)
        lines.append(f"{name}: {self.msg or '<no detail available>'}{suffix}\n")
        return lines

    def _carets(self, whole: str, shown: str) -> list[str]:
        start, end, beyond = self.offset, self.end_offset, len(whole) + 1
        if self.lineno != self.end_lineno:
            end = beyond
        elif not is_instance(end, int) or end == 0:
            end = start
        if self.text:
            start = beyond if start > len(self.text) else start
            end = beyond if end > len(self.text) else end
        column = start - 1 - (len(whole) - len(shown))
        if column < 0:
            return []
        # Tabs stay, so that the carets line up.
        blank = "".join([letter if letter.isspace() else " " for letter in shown[:column]])
        return [f"    {blank}{'^' * max(end - start, 1)}\n"]

    def format(self, *, chain: Any = True, **kwargs: Any) -> Any:
        parts: list[str] = []
        self._lay_out_chain(parts, chain, 0)
        yield from parts

    def _lay_out_chain(self, parts: list[str], chain: Any, depth: int) -> bool:
        """Says whether the text ends by closing a box."""
        links = []
        snapshot = self
        while chain:
            if snapshot.__cause__ is not None:
                links.append((CAUSE_LINK, snapshot))
                snapshot = snapshot.__cause__
            elif snapshot.__context__ is not None and not snapshot.__suppress_context__:
                links.append((CONTEXT_LINK, snapshot))
                snapshot = snapshot.__context__
            else:
                break
        is_closed = snapshot._lay_out(parts, chain, depth)
        while links:
            link, snapshot = links.pop()
            parts.append(_indented(link, depth))
            is_closed = snapshot._lay_out(parts, chain, depth) or is_closed
        return is_closed

    def _lay_out(self, parts: list[str], chain: Any, depth: int) -> bool:
        members = self.exceptions
        heading, margin = "Traceback (most recent call last):\n", "| "
        if members is not None:
            if depth > self.max_group_depth:
                parts.append(_indented(f"... (max_group_depth is {self.max_group_depth})\n", depth))
                return False
            heading = "Exception Group " + heading
            if depth == 0:
                depth, margin = 1, "+ "
        if self.stack:
            parts.append(_indented(heading, depth, margin))
            for text in self.stack.format():
                parts.append(_indented(text, depth))
        for text in self.format_exception_only():
            parts.append(_indented(text, depth))
        if members is None:
            return False
        width, is_closed = self.max_group_width, False
        for index, member in enumerate(members[: width + 1]):
            title = str(index + 1) if index < width else "..."
            parts.append(f"{'  ' * depth}{'  ' if index else '+-'}+---------------- {title} ----------------\n")
            if index < width:
                is_closed = member._lay_out_chain(parts, chain, depth + 1)
            else:
                more, is_closed = len(members) - width, False
                parts.append(_indented(f"and {more} more exception{'s' if more > 1 else ''}\n", depth + 1))
        if not is_closed:
            parts.append("  " * (depth + 1) + "+------------------------------------\n")
        return True

    def print(self, *, file: Any = None, chain: Any = True, **kwargs: Any) -> None:
        for text in self.format(chain=chain):
            print(text, file=sys.stderr if file is None else file, end="")
