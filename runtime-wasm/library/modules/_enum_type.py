"""How an enumeration is made from its class body. It is meant to run at build time."""

from typing import Any

from pydmrtl.attributes import class_names
from pydmrtl.classes import class_entry
from pydmrtl.dict_views import MappingProxy
from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import UNBOUND, has_type, is_instance, is_subtype, name_get, type_lookup, type_of

__name__ = "enum"

_RESERVED = (
    "_order_", "_generate_next_value_", "_numeric_repr_", "_missing_", "_ignore_", "_iter_member_",
    "_iter_member_by_value_", "_iter_member_by_def_", "_add_alias_", "_add_value_alias_",
)  # fmt: skip
_NOT_GIVEN = object()
_SHOWN_OF_CLASS = """__class__ __contains__ __doc__ __getitem__ __init_subclass__ __iter__ __len__ __members__
__module__ __name__ __qualname__"""


class auto:
    """Stands for the next value."""

    def __init__(self, value: Any = _NOT_GIVEN) -> None:
        self.value = value


class member:
    """Makes a member of what would otherwise be a method or other descriptor."""

    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    """Keeps a value from becoming a member."""

    def __init__(self, value: Any) -> None:
        self.value = value


class MemberProperty(property):
    """A property of members, such as `name`, whose name a member may have too."""

    member: Any = None

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        if instance is not None:
            return self.fget(instance)  # type: ignore[misc]
        if self.member is None:
            raise AttributeError(f"{owner!r} has no attribute {self.__name__!r}")
        return self.member

    def __set__(self, instance: Any, value: Any, /) -> None:
        if self.fset is None:
            raise AttributeError(f"<enum 'Enum'> cannot set attribute {self.__name__!r}")
        self.fset(instance, value)


class Shadowing:
    """A member that has the name of a base's method or property, which the members themselves still see."""

    def __init__(self, named: Any, shadowed: Any) -> None:
        self.member = named
        self.shadowed = shadowed

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        return self.member if instance is None else self.shadowed.__get__(instance, owner)


def split_names(names: Any) -> list[Any]:
    from collections._namedtuple import split_names  # type: ignore[import-not-found]

    return split_names(names) if is_instance(names, str) else list(names)


def _is_descriptor(value: Any) -> bool:
    cls = type_of(value)
    return not (
        type_lookup(cls, "__get__") is UNBOUND
        and type_lookup(cls, "__set__") is UNBOUND
        and type_lookup(cls, "__delete__") is UNBOUND
    )


class EnumDict(dict):  # type: ignore[type-arg]
    """The namespace of a class body. It resolves `auto()` at once, since later lines may use the value."""

    def __init__(self, cls_name: Any = None) -> None:
        self._member_names: list[str] = []
        self._has_used_auto = False
        self._class_name = cls_name
        self._last_values: list[Any] = []
        self._ignored: list[str] = []
        self._next_value: Any = None

    @property
    def member_names(self) -> list[str]:
        return self._member_names[:]

    def __setitem__(self, key: str, value: Any) -> None:
        is_framed = len(key) > 2 and key[0] == "_" and key[-1] == "_"
        if (is_framed and key[1] == "_" and key[-2] == "_") or key.find(f"_{self._class_name}__") == 0:
            pass
        elif is_framed and key[1] != "_" and key[-2] != "_":
            self._note_option(key, value)
            if key == "_generate_next_value_":
                value = staticmethod(self._next_value)
        elif key in self._member_names:
            type_error(f"{key!r} already defined as {self[key]!r}")
        elif has_type(value, nonmember):
            value = value.value
        elif key not in self._ignored and not _is_descriptor(value) and not self._is_nested_class(value):
            if key in self:
                type_error(f"{key!r} already defined as {self[key]!r}")
            value = self._resolved(key, value.value if has_type(value, member) else value)
            self._member_names.append(key)
        dict.__setitem__(self, key, value)

    def update(self, members: Any = (), /, **more: Any) -> None:  # type: ignore[override]
        for name, value in list(dict(members).items()) + list(more.items()):
            self[name] = value

    def _note_option(self, key: str, value: Any) -> None:
        if key not in _RESERVED and key[:6] != "_repr_" and self.get("__module__") != "enum":
            value_error(f"_sunder_ names, such as {key!r}, are reserved for future Enum use")
        if key == "_generate_next_value_":
            if self._has_used_auto:
                type_error("_generate_next_value_ must be defined before members")
            self._next_value = value.__func__ if is_instance(value, staticmethod) else value
        elif key == "_ignore_":
            self._ignored = split_names(value)

    def _is_nested_class(self, value: Any) -> bool:
        if not is_instance(value, type):
            return False
        ending = f"{self._class_name}.{value.__name__}"
        return bool(value.__qualname__[-len(ending) :] == ending)

    def _resolved(self, key: str, value: Any) -> Any:
        if is_instance(value, tuple) and [part for part in value if has_type(part, auto)]:
            parts = [self._resolved(key, part) if has_type(part, auto) else part for part in value]
            if has_type(value, tuple):
                return tuple(parts)
            return type_of(value)(*parts) if hasattr(value, "_fields") else type_of(value)(parts)
        if has_type(value, auto):
            if value.value is _NOT_GIVEN:
                self._has_used_auto = True
                value.value = self._next_value(key, 1, len(self._member_names), self._last_values[:])
            value = value.value
        self._last_values.append(value)
        return value


def _data_type(bases: tuple[Any, ...]) -> Any:
    """The base, such as `int`, whose instances the members also are."""
    for chain in bases:
        candidate = None
        for base in chain.__mro__:
            if is_instance(base, EnumType):
                if base._member_type_ is not object:
                    return base._member_type_
            elif base is not object:
                candidate = candidate or base
                makes_instances = class_entry(base, "__new__") is not UNBOUND
                if makes_instances or class_entry(base, "__dataclass_fields__") is not UNBOUND:
                    return candidate
    return object


def _member_constructor(own: Any, bases: tuple[Any, ...], data_type: Any) -> Any:
    """The `__new__` that makes members. The class's own will look members up."""
    if own is not None:
        return own.__func__ if is_instance(own, staticmethod) else own
    inherited = type_lookup(bases[-1], "_new_member_") if bases else UNBOUND
    if inherited is not UNBOUND and inherited.__func__ is not object.__new__:
        return inherited.__func__
    return data_type.__new__


def _is_hashable(value: Any) -> bool:
    if is_instance(value, tuple):
        return not [part for part in value if not _is_hashable(part)]
    return type_lookup(type_of(value), "__hash__") is not None


def find_member(cls: Any, value: Any) -> Any:
    if _is_hashable(value):
        return cls._value2member_map_.get(value)
    for candidate in cls._member_map_.values():
        if candidate._value_ == value:
            return candidate
    return None


def _add_member(cls: Any, name: str, value: Any) -> None:
    data_type, construct = cls._member_type_, cls._new_member_
    args = value if is_instance(value, tuple) and data_type is not tuple else (value,)
    made = object.__new__(cls) if construct is object.__new__ else construct(cls, *args)
    if not hasattr(made, "_value_"):
        made._value_ = value if data_type is object else data_type(*args)
    made._name_ = name
    made.__init__(*args)
    original = find_member(cls, made._value_)
    if original is None:
        original = made
        if made._is_canonical_():
            cls._member_names_.append(name)
        if _is_hashable(made._value_):
            cls._value2member_map_[made._value_] = made
    name_member(cls, name, original)


def name_member(cls: Any, name: str, named: Any) -> None:
    entry, shadowed = named, type_lookup(cls, name)
    if shadowed is not UNBOUND and is_instance(shadowed, MemberProperty):
        entry = MemberProperty(shadowed.fget, shadowed.fset)
        entry.member = named
    elif shadowed is not UNBOUND and type_lookup(type_of(shadowed), "__get__") is not UNBOUND:
        entry = Shadowing(named, shadowed)
    type.__setattr__(cls, name, entry)
    cls._member_map_[name] = named


def _take_text_methods(cls: Any, own: Any, first_enum: Any) -> None:
    """A data type comes first in the MRO, but members print as members unless the class is a `ReprEnum`."""
    data_type = cls._member_type_
    for name in ("__repr__", "__str__", "__format__", "__reduce_ex__"):
        found = type_lookup(cls, name)
        if name not in own and (found is type_lookup(data_type, name) or found is type_lookup(object, name)):
            type.__setattr__(cls, name, type_lookup(first_enum, name))


class EnumType(type):
    """The metaclass of enumerations."""

    _member_map_: dict[str, Any]
    _member_names_: list[str]
    _member_type_: Any

    @classmethod
    def __prepare__(meta, name: str, bases: Any, /, **options: Any) -> Any:
        namespace = EnumDict(name)
        for base in bases:
            # Once a statement is left for run time, build time may still read an older dict, but no older list.
            if is_instance(base, EnumType) and base._member_map_ and base._member_names_:
                type_error(f"<enum {name!r}> cannot extend {base!r}")
        if bases:
            if not is_instance(bases[-1], EnumType):
                type_error("new enumerations should be created as `EnumName([mixin_type, ...] [data_type,] enum_type)`")
            namespace._next_value = bases[-1]._generate_next_value_
        return namespace

    def __new__(meta, name: str, bases: Any, namespace: Any, *, boundary: Any = None, **options: Any) -> Any:
        names = namespace._member_names
        for reserved in ("mro", ""):
            if reserved in names:
                value_error(f"invalid enum member name(s) {reserved!r}")
        dropped = names + namespace._ignored + ["_ignore_", "_order_"]
        body = {key: value for key, value in namespace.items() if key not in dropped}
        data_type = body["_member_type_"] = _data_type(bases)
        if bases:
            body["_new_member_"] = staticmethod(_member_constructor(body.pop("__new__", None), bases, data_type))
            body["__new__"] = type_lookup(bases[-1], "__new__")
        if boundary is not None:
            body["_boundary_"] = boundary
        body["_member_names_"], body["_member_map_"], body["_value2member_map_"] = [], {}, {}
        cls: Any = super().__new__(meta, name, bases, body, **options)
        if bases:
            _take_text_methods(cls, body, bases[-1])
        for key in names:
            _add_member(cls, key, namespace[key])
        if type_lookup(cls, "_finish_class_") is not UNBOUND:
            cls._finish_class_(body)
        if "_order_" in namespace:
            listed = split_names(namespace["_order_"])
            expected = [key for key in listed if key in cls._member_names_ or key not in cls._member_map_]
            if expected != cls._member_names_:
                type_error(f"member order does not match _order_:\n  {cls._member_names_!r}\n  {expected!r}")
        return cls

    def __init__(cls, /, *args: Any, **options: Any) -> None:
        pass

    def __call__(cls: Any, value: Any, names: Any = _NOT_GIVEN, *values: Any, **options: Any) -> Any:
        if names is not _NOT_GIVEN:
            if not cls._member_map_:
                return _define(cls, value, names, **options)
            value = (value, names, *values)
        elif not cls._member_map_:
            # Unlike `in`, this folds, so that looking a member up does not link the making of classes.
            if name_get(options, "type") is not UNBOUND:
                return _define(cls, value, (), **options)
            type_error(f"{cls!r} has no members; specify `names=()` if you meant to create a new, empty, enum")
        if type_of(value) is cls:
            return value
        found = find_member(cls, value)
        if found is None:
            found = cls._missing_(value)
            if found is None:
                value_error(f"{value!r} is not a valid {cls.__qualname__}")
            if not is_instance(found, cls) and not (is_instance(found, int) and hasattr(cls, "_boundary_")):
                type_error(f"error in {cls.__name__}._missing_: returned {found!r} instead of None or a valid member")
        return found

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls: Any, value: Any) -> bool:
        if is_instance(value, cls) or find_member(cls, value) is not None:
            return True
        try:
            return hasattr(cls, "_boundary_") and is_instance(cls._missing_(value), cls)
        except ValueError:
            return False

    def __dir__(cls: Any) -> list[str]:
        names = set(cls._member_names_ + _SHOWN_OF_CLASS.split())
        if cls._new_member_ is not object.__new__:
            names.add("__new__")
        if cls._member_type_ is not object:
            names.update(class_names(cls._member_type_))
        return sorted(names)

    def __getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    def __iter__(cls) -> Any:
        return (cls._member_map_[name] for name in cls._member_names_)

    def __reversed__(cls) -> Any:
        return (cls._member_map_[name] for name in reversed(cls._member_names_))

    def __len__(cls) -> int:
        return len(cls._member_names_)

    def __repr__(cls) -> str:
        return f"<{'flag' if hasattr(cls, '_boundary_') else 'enum'} {cls.__name__!r}>"

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {name!r}.")
        super().__delattr__(name)

    @property
    def __members__(cls) -> Any:
        return MappingProxy(cls._member_map_)


def _define(
    base: Any,
    name: str,
    names: Any,
    *,
    module: Any = None,
    qualname: Any = None,
    type: Any = None,
    start: int = 1,
    boundary: Any = None,
) -> Any:
    """The functional form, `Enum("Colour", "RED GREEN")`."""
    meta, bases = type_of(base), (base,) if type is None else (type, base)
    namespace = meta.__prepare__(name, bases)
    values: list[Any] = []
    for item in split_names(names):
        if not is_instance(item, str):
            namespace[item[0]] = item[1]
        elif is_instance(names, str) or is_subtype(type_of(names), list) or is_subtype(type_of(names), tuple):
            values.append(base._generate_next_value_(item, start, len(values), values[:]))
            namespace[item] = values[-1]
        else:
            namespace[item] = names[item]
    namespace["__module__"] = "__main__" if module is None else module
    namespace["__qualname__"] = name if qualname is None else qualname
    return meta(name, bases, namespace, boundary=boundary)
