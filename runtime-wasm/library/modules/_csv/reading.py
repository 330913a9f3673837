"""Parses lines into rows."""

from typing import Any

from pydmrtl.errors import type_name
from pydmrtl.intrinsics import UNBOUND, is_instance, list_append, text_at, text_len
from pydmrtl.iteration import iter_next
from pydmrtl.markers import Small
from pydmrtl.primitives.text import str_slice
from pydmrtl.strings import as_str

from .dialects import NO_CHARACTER, QUOTE_NONE, QUOTE_NONNUMERIC, QUOTE_NOTNULL, QUOTE_STRINGS, Dialect, Error

field_limit = 128 * 1024

# Where a line ends, and so where the next one goes on.
_ROW_START = 0
_FIELD_START = 1
_PLAIN = 2
_QUOTED = 3
# After the quote that closes a field, unless another follows.
_CLOSED = 4
# Like `_PLAIN`, after an escaped line break: only another line break ends the row.
_CONTINUED = 5


class Reader:
    __module__ = "_csv"

    def __init__(self, lines: Any, dialect: Dialect) -> None:
        self._lines = lines
        self._dialect = dialect
        self._line_count = 0
        self._field = ""
        self._is_quoted = False

    @property
    def dialect(self) -> Dialect:
        return self._dialect

    @property
    def line_num(self) -> int:
        return self._line_count

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> list[Any]:
        row: list[Any] = []
        self._field, self._is_quoted = "", False
        state = _ROW_START
        while (line := iter_next(self._lines)) is not UNBOUND:
            if not is_instance(line, str):
                raise Error(
                    f"iterator should return strings, not {type_name(line)} (the file should be opened in text mode)"
                )
            self._line_count += 1
            state = self._read_line(row, as_str(line), state)
            if state == _ROW_START:
                return row
        if not self._field and state != _QUOTED:
            raise StopIteration
        if self._dialect._strict:
            raise Error("unexpected end of data")
        self._end_field(row)
        return row

    def _add(self, text: str) -> None:
        self._field = self._field + text if text_len(self._field) else text
        if text_len(self._field) > field_limit:
            raise Error(f"field larger than field limit ({field_limit})")

    def _end_field(self, row: list[Any]) -> None:
        field, quoting = self._field, self._dialect._quoting
        if self._is_quoted:
            list_append(row, field)
        elif text_len(field):
            list_append(row, float(field) if quoting == QUOTE_NONNUMERIC or quoting == QUOTE_STRINGS else field)
        else:
            list_append(row, None if quoting == QUOTE_NOTNULL or quoting == QUOTE_STRINGS else field)
        self._field, self._is_quoted = "", False

    def _read_line(self, row: list[Any], line: str, state: Small) -> Small:
        dialect = self._dialect
        delimiter, escape = dialect._delimiter, dialect._escape
        quote = NO_CHARACTER if dialect._quoting == QUOTE_NONE else dialect._quote
        length = text_len(line)
        index = 0
        while index < length:
            start = index
            point = text_at(line, index)
            index += 1
            is_break = point == 0x0A or point == 0x0D
            if point == escape and state != _CLOSED:
                escaped = str_slice(line, index, index + 1) if index < length else "\n"
                self._add(escaped)
                if state != _QUOTED:
                    state = _CONTINUED if index < length and (escaped == "\n" or escaped == "\r") else _PLAIN
                if index == length:
                    return state
                index += 1
            elif state == _QUOTED:
                if point == quote:
                    state = _CLOSED if dialect._doublequote else _PLAIN
                    continue
                while index < length and text_at(line, index) != quote and text_at(line, index) != escape:
                    index += 1
                self._add(str_slice(line, start, index))
            elif is_break:
                if state != _ROW_START:
                    self._end_field(row)
                if line[index:].strip("\r\n"):
                    raise Error(
                        "new-line character seen in unquoted field - do you need to open the file with newline=''?"
                    )
                return _ROW_START
            elif point == quote and (state <= _FIELD_START or state == _CLOSED):
                if state == _CLOSED:
                    self._add(chr(quote))
                state, self._is_quoted = _QUOTED, True
            elif point == 0x20 and state <= _FIELD_START and dialect._skips_space:
                state = _FIELD_START
            elif point == delimiter:
                self._end_field(row)
                state = _FIELD_START
            elif state == _CLOSED and dialect._strict:
                raise Error(f"'{chr(delimiter)}' expected after '{chr(quote)}'")
            else:
                while index < length:
                    point = text_at(line, index)
                    if point == delimiter or point == escape or point == 0x0A or point == 0x0D:
                        break
                    index += 1
                self._add(str_slice(line, start, index))
                if state != _CONTINUED:
                    state = _PLAIN
        if state == _ROW_START or state == _QUOTED or state == _CONTINUED:
            return state
        self._end_field(row)
        return _ROW_START
