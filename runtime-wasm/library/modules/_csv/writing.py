"""Formats rows."""

from typing import Any

from pydmrtl.calls import has_special
from pydmrtl.errors import type_name
from pydmrtl.intrinsics import is_instance, list_append, text_at, text_len
from pydmrtl.iterators import is_iterable
from pydmrtl.primitives.text import str_join, str_slice
from pydmrtl.strings import as_str, to_str
from pydmrtl.text_search import has_point

from .dialects import (
    NO_CHARACTER,
    QUOTE_ALL,
    QUOTE_NONE,
    QUOTE_NONNUMERIC,
    QUOTE_NOTNULL,
    QUOTE_STRINGS,
    Dialect,
    Error,
)


def _is_number(value: Any) -> bool:
    if has_special(value, "__index__") or has_special(value, "__int__") or has_special(value, "__float__"):
        return True
    return is_instance(value, complex)


class Writer:
    __module__ = "_csv"

    def __init__(self, file: Any, dialect: Dialect) -> None:
        self._file = file
        self._dialect = dialect

    @property
    def dialect(self) -> Dialect:
        return self._dialect

    def writerow(self, row: Any, /) -> Any:
        """Gives what the file's `write` does."""
        if not is_iterable(row):
            raise Error(f"iterable expected, not {type_name(row)}")
        dialect = self._dialect
        quoting = dialect._quoting
        fields: list[str] = []
        is_none = False
        for value in row:
            is_none = value is None
            text = "" if value is None else as_str(value) if is_instance(value, str) else to_str(value)
            is_quoted = (
                quoting == QUOTE_ALL
                or (quoting == QUOTE_NONNUMERIC and not _is_number(value))
                or (quoting == QUOTE_STRINGS and is_instance(value, str))
                or (quoting == QUOTE_NOTNULL and not is_none)
            )
            if not text and dialect._delimiter == 0x20 and dialect._skips_space:
                complaint = "empty field must be quoted if delimiter is a space and skipinitialspace is true"
                list_append(fields, self._quoted_nothing(is_none, complaint))
            else:
                list_append(fields, self._field(text, is_quoted))
        line = str_join(chr(dialect._delimiter), fields)
        if fields and not line:
            line = self._quoted_nothing(is_none, "single empty field record must be quoted")
        return self._file.write(line + dialect._terminator)

    def writerows(self, rows: Any, /) -> None:
        for row in rows:
            self.writerow(row)

    def _quoted_nothing(self, is_none: bool, complaint: str) -> str:
        quoting = self._dialect._quoting
        if quoting == QUOTE_NONE or (is_none and (quoting == QUOTE_STRINGS or quoting == QUOTE_NOTNULL)):
            raise Error(complaint)
        return self._field("", True)

    def _field(self, text: str, is_quoted: bool) -> str:
        dialect = self._dialect
        delimiter, quote, escape = dialect._delimiter, dialect._quote, dialect._escape
        has_own_terminator = bool(dialect._terminator.strip("\r\n"))
        written = ""
        done = 0
        for index in range(text_len(text)):
            point = text_at(text, index)
            if not (point == delimiter or point == quote or point == escape or point == 0x0A or point == 0x0D):
                if not has_own_terminator or not has_point(dialect._terminator, point):
                    continue
            if dialect._quoting == QUOTE_NONE or point == escape or (point == quote and not dialect._doublequote):
                if escape == NO_CHARACTER:
                    raise Error("need to escape, but no escapechar set")
                prefix = escape
            else:
                is_quoted = True
                if point != quote:
                    continue
                prefix = quote
            written += str_slice(text, done, index) + chr(prefix)
            done = index
        if written:
            text = written + str_slice(text, done, text_len(text))
        return f"{chr(quote)}{text}{chr(quote)}" if is_quoted else text
