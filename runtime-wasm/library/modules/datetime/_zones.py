"""`tzinfo` and `timezone`, and asking any zone about a time."""

from typing import Any, NoReturn

from _civil import padded
from _native import ABSENT

from pydmrtl.calls import has_special
from pydmrtl.classes import make_native
from pydmrtl.errors import not_implemented, type_error, type_name, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.ints import argument_type_name

from ._delta import DAY, HOUR, MINUTE, SECOND, new_delta, timedelta


def _check_range(offset: Any) -> None:
    if not -DAY < offset._span < DAY:
        value_error(
            f"offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24), not {offset!r}"
        )


def _checked_offset(offset: Any, method: str) -> Any:
    if offset is None:
        return None
    if not is_instance(offset, timedelta):
        type_error(f"tzinfo.{method}() must return None or timedelta, not '{type_name(offset)}'")
    _check_range(offset)
    return offset


def zone_offset(zone: Any, moment: Any) -> Any:
    return None if zone is None else _checked_offset(zone.utcoffset(moment), "utcoffset")


def zone_dst(zone: Any, moment: Any) -> Any:
    return None if zone is None else _checked_offset(zone.dst(moment), "dst")


def zone_name(zone: Any, moment: Any) -> Any:
    name = None if zone is None else zone.tzname(moment)
    if name is not None and not is_instance(name, str):
        type_error(f"tzinfo.tzname() must return None or a string, not '{type_name(name)}'")
    return name


def checked_zone(zone: Any) -> Any:
    if zone is None or is_instance(zone, tzinfo):
        return zone
    type_error(f"tzinfo argument must be None or of a tzinfo subclass, not type '{type_name(zone)}'")


def offset_text(offset: Any, separator: str) -> str:
    if offset is None:
        return ""
    size = abs(offset._span)
    text = ("-" if offset._span < 0 else "+") + padded(size // HOUR, 2) + separator + padded(size // MINUTE % 60, 2)
    if size % MINUTE:
        text += separator + padded(size // SECOND % 60, 2)
    return text + "." + padded(size % SECOND, 6) if size % SECOND else text


def _is_datetime(value: Any) -> bool:
    """The class itself cannot be named here, since it needs this module."""
    return has_special(value, "_since_year_one")


def _check_own(zone: Any, moment: Any) -> None:
    if not _is_datetime(moment):
        type_error("fromutc: argument must be a datetime")
    if moment._zone is not zone:
        value_error("fromutc: dt.tzinfo is not self")


def _missing(method: str) -> NoReturn:
    not_implemented(f"a tzinfo subclass must implement {method}()")


class tzinfo:
    """The base of time zones."""

    __slots__ = ()

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(cls)

    def tzname(self, dt: Any, /) -> Any:
        _missing("tzname")

    def utcoffset(self, dt: Any, /) -> Any:
        _missing("utcoffset")

    def dst(self, dt: Any, /) -> Any:
        _missing("dst")

    def fromutc(self, dt: Any, /) -> Any:
        _check_own(self, dt)
        offset = zone_offset(self, dt)
        if offset is None:
            value_error("fromutc: non-None utcoffset() result required")
        saving = zone_dst(self, dt)
        if saving is None:
            value_error("fromutc: non-None dst() result required")
        standard = dt._shifted(offset._span - saving._span)
        saving = zone_dst(self, standard)
        if saving is None:
            value_error("fromutc: tz.dst() gave inconsistent results; cannot convert")
        return standard._shifted(saving._span) if saving else standard

    def __reduce__(self: Any) -> Any:
        return type(self), self.__getinitargs__() if hasattr(self, "__getinitargs__") else (), self.__getstate__()


def _check_moment(value: Any, method: str) -> None:
    if value is not None and not _is_datetime(value):
        type_error(f"{method}(dt) argument must be a datetime instance or None, not {type_name(value)}")


def _new_timezone(offset: Any, name: Any) -> Any:
    made = object.__new__(timezone)
    made._offset, made._name = offset, name
    return made


class timezone(tzinfo):
    """A fixed offset from UTC."""

    __slots__ = ("_name", "_offset")

    _name: Any
    _offset: Any

    def __new__(cls, offset: Any, name: Any = ABSENT) -> Any:
        if not is_instance(offset, timedelta):
            type_error(f"timezone() argument 1 must be datetime.timedelta, not {argument_type_name(offset)}")
        if name is not ABSENT and not is_instance(name, str):
            type_error(f"timezone() argument 2 must be str, not {argument_type_name(name)}")
        _check_range(offset)
        if name is not ABSENT:
            return _new_timezone(offset, name)
        return _new_timezone(offset, None) if offset._span else UTC

    def __getinitargs__(self) -> Any:
        return (self._offset,) if self._name is None else (self._offset, self._name)

    def __getstate__(self) -> None:
        return None

    def __repr__(self) -> str:
        if self is UTC:
            return "datetime.timezone.utc"
        return f"datetime.timezone({self._offset!r}{'' if self._name is None else f', {self._name!r}'})"

    def __str__(self) -> Any:
        if self._name is not None:
            return self._name
        return "UTC" + offset_text(self._offset, ":") if self._offset._span else "UTC"

    def _duplicate(self, convert: Any) -> Any:
        return self if self is UTC else _new_timezone(self._offset, self._name)

    def __hash__(self) -> int:
        return hash(self._offset)

    def __eq__(self, other: Any, /) -> Any:
        return self._offset._span == other._offset._span if is_instance(other, timezone) else NotImplemented

    def tzname(self, dt: Any, /) -> Any:
        _check_moment(dt, "tzname")
        return self.__str__()

    def utcoffset(self, dt: Any, /) -> Any:
        _check_moment(dt, "utcoffset")
        return self._offset

    def dst(self, dt: Any, /) -> Any:
        _check_moment(dt, "dst")

    def fromutc(self, dt: Any, /) -> Any:
        _check_own(self, dt)
        return dt._shifted(self._offset._span)

    utc: Any
    min: Any
    max: Any


UTC = timezone.utc = _new_timezone(new_delta(0), None)
timezone.min = _new_timezone(new_delta(MINUTE - DAY), None)
timezone.max = _new_timezone(new_delta(DAY - MINUTE), None)
LOCAL = _new_timezone(new_delta(0), "UTC")
make_native(tzinfo, "datetime")
make_native(timezone, "datetime", True)
