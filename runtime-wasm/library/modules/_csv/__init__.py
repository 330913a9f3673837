"""The part of `csv` that CPython has in C."""

from typing import Any

from pydmrtl.errors import type_error
from pydmrtl.intrinsics import UNBOUND, has_type, is_instance
from pydmrtl.text_search import size_argument

from . import dialects, reading
from .dialects import ABSENT, Dialect, Error, dialect_for, registry
from .reading import Reader
from .writing import Writer

__native__ = True

QUOTE_MINIMAL = dialects.QUOTE_MINIMAL
QUOTE_ALL = dialects.QUOTE_ALL
QUOTE_NONNUMERIC = dialects.QUOTE_NONNUMERIC
QUOTE_NONE = dialects.QUOTE_NONE
QUOTE_STRINGS = dialects.QUOTE_STRINGS
QUOTE_NOTNULL = dialects.QUOTE_NOTNULL


def reader(iterable: Any, /, dialect: Any = ABSENT, **options: Any) -> Reader:
    """Iterates over the rows in some lines."""
    return Reader(iter(iterable), dialect_for(dialect, options))


def writer(fileobj: Any, /, dialect: Any = ABSENT, **options: Any) -> Writer:
    """Writes rows to a file."""
    if not callable(getattr(fileobj, "write", None)):
        type_error('argument 1 must have a "write" method')
    return Writer(fileobj, dialect_for(dialect, options))


def register_dialect(name: Any, /, dialect: Any = ABSENT, **options: Any) -> None:
    if not is_instance(name, str):
        type_error("dialect name must be a string")
    registry[name] = dialect_for(dialect, options)


def unregister_dialect(name: Any) -> None:
    if registry.pop(name, None) is None:
        raise Error("unknown dialect")


def get_dialect(name: Any) -> Dialect:
    return dialects.named_dialect(name)


def list_dialects() -> list[str]:
    return list(registry)


def field_size_limit(new_limit: Any = UNBOUND) -> int:
    """Gives the most characters that a field could have so far."""
    old_limit = reading.field_limit
    if new_limit is not UNBOUND:
        if not has_type(new_limit, int):
            type_error("limit must be an integer")
        reading.field_limit = size_argument(new_limit)
    return old_limit
