"""Checked formatting options."""

from typing import Any

from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import has_type, is_instance, text_at, text_len
from pydmrtl.strings import as_str

QUOTE_MINIMAL = 0
QUOTE_ALL = 1
QUOTE_NONNUMERIC = 2
QUOTE_NONE = 3
QUOTE_STRINGS = 4
QUOTE_NOTNULL = 5

# In place of the code point of a special character that the dialect lacks.
NO_CHARACTER = -1


class Error(Exception):
    __module__ = "_csv"


class Absent:
    """The type of an option that is not given."""


ABSENT = Absent()
registry: dict[str, Dialect] = {}


def named_dialect(name: Any) -> Dialect:
    found = registry.get(name)
    if found is None:
        raise Error("unknown dialect")
    return found


def dialect_for(base: Any, options: dict[str, Any]) -> Dialect:
    found = named_dialect(base) if is_instance(base, str) else base
    return found if has_type(found, Dialect) and not options else Dialect(found, **options)


def _character(name: str, value: Any, default: int, may_be_none: bool) -> int:
    if has_type(value, Absent):
        return default
    if value is None and may_be_none:
        return NO_CHARACTER
    wanted = f'"{name}" must be a unicode character{" or None" if may_be_none else ""}, not '
    if not is_instance(value, str):
        type_error(wanted + type_name(value))
    text = as_str(value)
    if text_len(text) != 1:
        type_error(f"{wanted}a string of length {text_len(text)}")
    return text_at(text, 0)


def _switch(value: Any, default: bool) -> bool:
    return default if has_type(value, Absent) else bool(value)


class Dialect:
    """Takes each option that is not given from another dialect, which may be any object or a registered name."""

    __module__ = "_csv"

    def __init__(
        self,
        dialect: Any = ABSENT,
        delimiter: Any = ABSENT,
        doublequote: Any = ABSENT,
        escapechar: Any = ABSENT,
        lineterminator: Any = ABSENT,
        quotechar: Any = ABSENT,
        quoting: Any = ABSENT,
        skipinitialspace: Any = ABSENT,
        strict: Any = ABSENT,
    ) -> None:
        base = named_dialect(dialect) if is_instance(dialect, str) else dialect
        if has_type(delimiter, Absent):
            delimiter = getattr(base, "delimiter", ABSENT)
        if has_type(doublequote, Absent):
            doublequote = getattr(base, "doublequote", ABSENT)
        if has_type(escapechar, Absent):
            escapechar = getattr(base, "escapechar", ABSENT)
        if has_type(lineterminator, Absent):
            lineterminator = getattr(base, "lineterminator", ABSENT)
        if has_type(quotechar, Absent):
            quotechar = getattr(base, "quotechar", ABSENT)
        if has_type(quoting, Absent):
            quoting = getattr(base, "quoting", ABSENT)
        if has_type(skipinitialspace, Absent):
            skipinitialspace = getattr(base, "skipinitialspace", ABSENT)
        if has_type(strict, Absent):
            strict = getattr(base, "strict", ABSENT)
        self._delimiter = _character("delimiter", delimiter, 0x2C, False)
        self._doublequote = _switch(doublequote, True)
        self._escape = _character("escapechar", escapechar, NO_CHARACTER, True)
        if not has_type(lineterminator, Absent) and not is_instance(lineterminator, str):
            type_error(f'"lineterminator" must be a string, not {type_name(lineterminator)}')
        self._terminator = "\r\n" if has_type(lineterminator, Absent) else as_str(lineterminator)
        self._quote = _character("quotechar", quotechar, 0x22, True)
        if has_type(quoting, Absent):
            quoting = QUOTE_NONE if quotechar is None else QUOTE_MINIMAL
        if not has_type(quoting, int):
            type_error('"quoting" must be an integer')
        self._quoting: int = quoting
        self._skips_space = _switch(skipinitialspace, False)
        self._strict = _switch(strict, False)
        self._check()

    def _check(self) -> None:
        if not QUOTE_MINIMAL <= self._quoting <= QUOTE_NOTNULL:
            type_error('bad "quoting" value')
        if self._quote == NO_CHARACTER and self._quoting != QUOTE_NONE:
            type_error("quotechar must be set if quoting enabled")
        self._check_character("delimiter", self._delimiter, True)
        self._check_character("escapechar", self._escape, not self._skips_space)
        self._check_character("quotechar", self._quote, not self._skips_space)
        if self._delimiter == self._escape:
            value_error("bad delimiter or escapechar value")
        if self._delimiter == self._quote:
            value_error("bad delimiter or quotechar value")
        if self._escape == self._quote != NO_CHARACTER:
            value_error("bad escapechar or quotechar value")

    def _check_character(self, name: str, point: int, may_be_space: bool) -> None:
        if point == 0x0A or point == 0x0D or (point == 0x20 and not may_be_space):
            value_error(f"bad {name} value")
        if point != NO_CHARACTER and chr(point) in self._terminator:
            value_error(f"bad {name} or lineterminator value")

    @property
    def delimiter(self) -> str:
        return chr(self._delimiter)

    @property
    def doublequote(self) -> bool:
        return self._doublequote

    @property
    def escapechar(self) -> str | None:
        return None if self._escape == NO_CHARACTER else chr(self._escape)

    @property
    def lineterminator(self) -> str:
        return self._terminator

    @property
    def quotechar(self) -> str | None:
        return None if self._quote == NO_CHARACTER else chr(self._quote)

    @property
    def quoting(self) -> int:
        return self._quoting

    @property
    def skipinitialspace(self) -> bool:
        return self._skips_space

    @property
    def strict(self) -> bool:
        return self._strict

    def __reduce__(self) -> Any:
        type_error("cannot pickle 'Dialect' instances")
