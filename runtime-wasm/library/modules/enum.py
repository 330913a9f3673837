"""Enumerations."""

from typing import Any

import _enum_type  # type: ignore[import-not-found]
from _enum_type import EnumType, MemberProperty, find_member, name_member

from pydmrtl.attributes import class_names
from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import UNBOUND, has_type, is_instance, type_lookup, type_of
from pydmrtl.module_table import MODULE_TABLE

__all__ = [
    "EnumType", "EnumMeta", "EnumDict", "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "ReprEnum", "auto", "unique",
    "property", "verify", "member", "nonmember", "FlagBoundary", "STRICT", "CONFORM", "EJECT", "KEEP",
    "global_flag_repr", "global_enum_repr", "global_str", "global_enum", "EnumCheck", "CONTINUOUS", "NAMED_FLAGS",
    "UNIQUE", "pickle_by_global_name", "pickle_by_enum_name",
]  # fmt: skip

EnumDict = _enum_type.EnumDict
EnumMeta = EnumType
auto = _enum_type.auto
member = _enum_type.member
nonmember = _enum_type.nonmember
property = MemberProperty


class Enum(metaclass=EnumType):
    """A set of named constants."""

    def __new__(cls: Any, value: Any) -> Any:
        if not cls._member_map_:
            type_error("do not use `super().__new__; call the appropriate __new__ directly")
        return cls(value)

    def __init__(self, *args: Any, **kwds: Any) -> None:
        pass

    def _label_(self, name: Any, value: Any) -> None:
        self._name_ = name
        self._value_ = value

    def _is_canonical_(self) -> bool:
        """Whether iterating over the class gives this member."""
        return True

    @classmethod
    def _finish_class_(cls, body: dict[str, Any]) -> None:
        pass

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        if not last_values:
            return start
        try:
            highest = max(last_values)
        except TypeError:
            raise TypeError("unable to sort non-numeric values") from None
        try:
            return highest + 1
        except TypeError:
            raise TypeError(f"unable to increment {highest!r}") from None

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def _add_alias_(self, name: str) -> None:
        name_member(type_of(self), name, self)

    def _add_value_alias_(self, value: Any) -> None:
        owner = type_of(self)._value2member_map_.setdefault(value, self)
        if owner is not self:
            value_error(f"{value!r} is already bound: {owner!r}")

    def __repr__(self) -> str:
        value = self._value_
        if type_lookup(type_of(self), "__dataclass_fields__") is UNBOUND or not value.__dataclass_params__.repr:
            return f"<{type_name(self)}.{self._name_}: {value!r}>"
        shown = [name for name, field in value.__dataclass_fields__.items() if field.repr]
        return f"<{type_name(self)}.{self._name_}: {', '.join([f'{name}={getattr(value, name)!r}' for name in shown])}>"

    def __str__(self) -> str:
        return f"{type_name(self)}.{self._name_}"

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)

    def __dir__(self: Any) -> list[str]:
        cls = type_of(self)
        names = {"__class__", "__doc__", "__eq__", "__hash__", "__module__", "name", "value"}
        if cls._member_type_ is not object:
            names.update(class_names(cls))
        for name in list(class_names(cls)) + list(self.__dict__):
            if name[0] != "_" and (name not in cls._member_map_ or has_type(type_lookup(cls, name), MemberProperty)):
                names.add(name)
        return sorted(names)

    def __hash__(self) -> int:
        return hash(self._name_)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return type_of(self), (self._value_,)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    @MemberProperty
    def __objclass__(self) -> Any:
        return type_of(self)

    @MemberProperty
    def name(self) -> Any:
        return self._name_

    @MemberProperty
    def value(self) -> Any:
        return self._value_


class ReprEnum(Enum):
    """An enumeration whose members' `str` and `format` are those of their values."""

    @classmethod
    def _finish_class_(cls: Any, body: dict[str, Any]) -> None:
        super()._finish_class_(body)
        if cls._member_type_ is object or ReprEnum not in cls.__bases__:
            return
        data_type = cls._member_type_
        if "__format__" not in body:
            cls.__format__ = type_lookup(data_type, "__format__")
        if "__str__" not in body:
            has_own = type_lookup(data_type, "__str__") is not type_lookup(object, "__str__")
            cls.__str__ = type_lookup(data_type, "__str__" if has_own else "__repr__")


class IntEnum(int, ReprEnum):
    """An enumeration whose members are ints."""


class StrEnum(str, ReprEnum):
    """An enumeration whose members are strs."""

    def __new__(cls, *values: Any) -> Any:
        if len(values) == 1 and not is_instance(values[0], str):
            type_error(f"{values[0]!r} is not a string")
        for role, given in zip(("encoding", "errors"), values[1:], strict=False):
            if not is_instance(given, str):
                type_error(f"{role} must be a string, not {given!r}")
        made = str.__new__(cls, *values)
        made._value_ = str(*values)
        return made

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        # Build time has no Unicode tables.
        if [letter for letter in name if letter > "~"]:
            return name.lower()
        return "".join([chr(ord(letter) + 32) if "A" <= letter <= "Z" else letter for letter in name])


class FlagBoundary(StrEnum):
    """What a `Flag` does with bits that no member has."""

    STRICT = "strict"
    CONFORM = "conform"
    EJECT = "eject"
    KEEP = "keep"


STRICT = FlagBoundary.STRICT
CONFORM = FlagBoundary.CONFORM
EJECT = FlagBoundary.EJECT
KEEP = FlagBoundary.KEEP


def _bits(value: int, width: int) -> str:
    return f"0b{int(value < 0)} {value & ((1 << width) - 1):0{width}b}"


def _prefer_flag_methods(cls: Any, body: dict[str, Any]) -> None:
    """A data type comes first in the MRO, but its bitwise operators would not give flags."""
    for name in ("__or__", "__and__", "__xor__", "__ror__", "__rand__", "__rxor__", "__invert__"):
        if name not in body and type_lookup(cls, name) is type_lookup(cls._member_type_, name):
            setattr(cls, name, type_lookup(Flag, name))


class Flag(Enum, boundary=STRICT):  # type: ignore[call-arg]
    """An enumeration whose members combine with the bitwise operators."""

    _flag_mask_: int
    _singles_mask_: int

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return 1 << max(last_values).bit_length() if count else start

    def _is_canonical_(self) -> bool:
        value = self._value_
        return is_instance(value, int) and value > 0 and value & (value - 1) == 0

    @classmethod
    def _finish_class_(cls: Any, body: dict[str, Any]) -> None:
        _prefer_flag_methods(cls, body)
        cls._flag_mask_ = cls._singles_mask_ = 0
        for flag in cls._member_map_.values():
            cls._flag_mask_ |= flag._value_ or 0
            cls._singles_mask_ |= flag._value_ if flag._is_canonical_() else 0

    @classmethod
    def _missing_(cls: Any, value: Any) -> Any:
        if not is_instance(value, int):
            value_error(f"{value!r} is not a valid {cls.__qualname__}")
        given, known, boundary = value, cls._flag_mask_, cls._boundary_
        span = 1 << known.bit_length()
        if not -span <= value < span or value & ((span - 1) ^ known):
            if boundary is STRICT:
                width = max(value.bit_length(), known.bit_length())
                value_error(
                    f"{cls!r} invalid value {value!r}\n    given {_bits(value, width)}\n  allowed {_bits(known, width)}"
                )
            if boundary is EJECT:
                return value
            if boundary is CONFORM:
                value &= known
            elif value < 0:
                value += max(span, 1 << value.bit_length())
        if value < 0:
            value += span
        flag = find_member(cls, value)
        if flag is None:
            flag = object.__new__(cls) if cls._member_type_ is object else cls._member_type_.__new__(cls, value)
            flag._label_(cls._name_of_(value), value)
        cls._value2member_map_[value] = cls._value2member_map_[given] = flag
        return flag

    @classmethod
    def _name_of_(cls: Any, value: int) -> Any:
        parts = [flag for flag in cls if flag._value_ & value]
        if value & cls._flag_mask_ & ~cls._singles_mask_:
            for flag in cls._member_map_.values():
                if flag not in parts and flag._value_ and flag._value_ & value == flag._value_:
                    parts.append(flag)
        unnamed = value
        for flag in parts:
            unnamed &= ~flag._value_
        names = [flag._name_ for flag in parts]
        return "|".join(names + [repr(unnamed)] if unnamed else names) if parts else None

    def __contains__(self, other: Any) -> bool:
        if not is_instance(other, type_of(self)):
            names = f"{type_of(other).__qualname__!r} and {type_of(self).__qualname__!r}"
            type_error(f"unsupported operand type(s) for 'in': {names}")
        return bool(other._value_ & self._value_ == other._value_)

    def __iter__(self) -> Any:
        return (flag for flag in type_of(self) if flag._value_ & self._value_)

    def __len__(self) -> int:
        return int(self._value_.bit_count())

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __repr__(self) -> str:
        return f"<{type_name(self)}{'' if self._name_ is None else '.' + self._name_}: {self._value_!r}>"

    def __str__(self) -> str:
        return f"{type_name(self)}({self._value_!r})" if self._name_ is None else f"{type_name(self)}.{self._name_}"

    def _operand_(self, other: Any) -> Any:
        cls = type_of(self)
        if is_instance(other, cls):
            return other._value_
        return other if cls._member_type_ is not object and is_instance(other, cls._member_type_) else None

    def __or__(self, other: Any) -> Any:
        bits = self._operand_(other)
        return NotImplemented if bits is None else type_of(self)(self._value_ | bits)

    def __and__(self, other: Any) -> Any:
        bits = self._operand_(other)
        return NotImplemented if bits is None else type_of(self)(self._value_ & bits)

    def __xor__(self, other: Any) -> Any:
        bits = self._operand_(other)
        return NotImplemented if bits is None else type_of(self)(self._value_ ^ bits)

    def __invert__(self) -> Any:
        cls = type_of(self)
        keeps_unknown = cls._boundary_ is EJECT or cls._boundary_ is KEEP
        return cls(~self._value_ if keeps_unknown else cls._singles_mask_ & ~self._value_)

    __ror__ = __or__
    __rand__ = __and__
    __rxor__ = __xor__


class IntFlag(int, ReprEnum, Flag, boundary=KEEP):  # type: ignore[call-arg]
    """A `Flag` whose members are ints."""


def _aliases(cls: Any) -> str:
    return ", ".join([f"{name} -> {found._name_}" for name, found in cls._member_map_.items() if name != found._name_])


def unique(enumeration: Any) -> Any:
    """Checks that no two names have the same value."""
    if _aliases(enumeration):
        value_error(f"duplicate values found in {enumeration!r}: {_aliases(enumeration)}")
    return enumeration


class EnumCheck(StrEnum):
    """What `verify` can check."""

    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS = EnumCheck.CONTINUOUS
NAMED_FLAGS = EnumCheck.NAMED_FLAGS
UNIQUE = EnumCheck.UNIQUE


def show_flag_values(value: Any) -> list[int]:
    bits = value._value_ if is_instance(value, Enum) else value
    if bits < 0:
        value_error(f"{value!r} is not a positive integer")
    return [1 << place for place in range(bits.bit_length()) if bits >> place & 1]


def _check_continuous(cls: Any) -> None:
    values = [each._value_ for each in cls]
    if len(values) < 2:
        return
    low, high, is_flag = min(values), max(values), issubclass(cls, Flag)
    wanted = [1 << place for place in range(low.bit_length(), high.bit_length())] if is_flag else range(low, high)
    missing = [str(value) for value in wanted if value not in values]
    if missing:
        kind = "flag" if is_flag else "enum"
        value_error(f"invalid {kind} {cls.__name__!r}: missing values {', '.join(missing)}"[:256])


def _check_named_flags(cls: Any) -> None:
    aliases, unnamed = [], 0
    for name, flag in cls._member_map_.items():
        if flag._value_ > 0 and flag._value_ & ~cls._singles_mask_:
            aliases.append(name)
            unnamed |= flag._value_ & ~cls._singles_mask_
    if aliases:
        who = f"aliases {', '.join(aliases[:-1])} and {aliases[-1]} are" if aliases[1:] else f"alias {aliases[0]} is"
        what = f"combined values of 0x{unnamed:x}" if unnamed & (unnamed - 1) else f"value 0x{unnamed:x}"
        value_error(
            f"invalid Flag {cls.__name__!r}: {who} missing {what} [use enum.show_flag_values(value) for details]"
        )


class verify:
    """A decorator that checks an enumeration's values."""

    def __init__(self, *checks: Any) -> None:
        self.checks = checks

    def __call__(self, enumeration: Any) -> Any:
        if not issubclass(enumeration, Enum):
            type_error("the 'verify' decorator only works with Enum and Flag")
        for check in self.checks:
            if check is UNIQUE and _aliases(enumeration):
                value_error(f"aliases found in {enumeration!r}: {_aliases(enumeration)}")
            elif check is CONTINUOUS:
                _check_continuous(enumeration)
            elif check is NAMED_FLAGS:
                _check_named_flags(enumeration)
        return enumeration


def _short_module(named: Any) -> Any:
    return type_of(named).__module__.rpartition(".")[2]


def global_enum_repr(self: Any) -> str:
    return f"{_short_module(self)}.{self._name_}"


def global_flag_repr(self: Any) -> str:
    module = _short_module(self)
    if self._name_ is None:
        return f"{module}.{type_name(self)}({self._value_!r})"
    return "|".join([name if name[0].isdigit() else f"{module}.{name}" for name in self._name_.split("|")])


def global_str(self: Any) -> Any:
    return f"{type_name(self)}({self._value_!r})" if self._name_ is None else self._name_


def global_enum(cls: Any, update_str: Any = False) -> Any:
    """Makes the members globals of their module, and prints them so."""
    cls.__repr__ = global_flag_repr if issubclass(cls, Flag) else global_enum_repr
    if update_str or not issubclass(cls, ReprEnum):
        cls.__str__ = global_str
    module = MODULE_TABLE[cls.__module__]
    for name, named in cls._member_map_.items():
        setattr(module, name, named)
    return cls


def pickle_by_global_name(self: Any, proto: Any) -> Any:
    return self.name


def pickle_by_enum_name(self: Any, proto: Any) -> Any:
    return getattr, (type_of(self), self._name_)


def _simple_enum(etype: Any = Enum, *, boundary: Any = None, use_args: Any = None) -> Any:
    """Turns a plain class into an enumeration. CPython's own modules use this."""

    def convert(cls: Any) -> Any:
        namespace = type_of(etype).__prepare__(cls.__name__, (etype,))
        for name, value in cls.__dict__.items():
            if name != "__dict__" and name != "__weakref__":
                namespace[name] = value
        return type_of(etype)(cls.__name__, (etype,), namespace, boundary=boundary)

    return convert
