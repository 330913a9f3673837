"""The bases in `typing` that change the classes made from them: `Protocol`, `NamedTuple` and `TypedDict`."""

from _typing import Generic, TypeVar, _GenericAlias, as_hint  # type: ignore[import-not-found]
from abc import ABCMeta, abstractmethod
from typing import Any

from pydmrtl.classes import class_entry
from pydmrtl.errors import type_error
from pydmrtl.intrinsics import UNBOUND, has_type, is_instance, is_subtype, type_lookup, type_of

__name__ = "typing"

VALUE_FORMAT = 1
STRING_FORMAT = 4


def annotated_names(namespace: Any) -> list[str]:
    """Asks for the annotations as text, since evaluating them would link all that they name."""
    annotate = namespace.get("__annotate_func__")
    return list(namespace.get("__annotations__", ()) if annotate is None else annotate(STRING_FORMAT))


# What a class's dict holds without its author having asked for it.
_NOT_MEMBERS = (
    "__abstractmethods__", "__annotate_func__", "__annotations__", "__annotations_cache__", "__class_getitem__",
    "__classcell__", "__dict__", "__doc__", "__firstlineno__", "__init__", "__match_args__", "__module__", "__new__",
    "__orig_bases__", "__parameters__", "__slots__", "__static_attributes__", "__subclasshook__", "__type_params__",
    "__typing_arity__", "__weakref__", "_abc_registry", "_is_protocol", "_runtime_members",
)  # fmt: skip


def _refuse_instance(self: Any, /, *args: Any, **kwargs: Any) -> None:
    cls = type_of(self)
    if cls._is_protocol:
        type_error("Protocols cannot be instantiated")
    for base in cls.__mro__:
        initializer = base.__dict__.get("__init__", _refuse_instance)
        if initializer is not _refuse_instance:
            return initializer(self, *args, **kwargs)


class _ProtocolMeta(ABCMeta):
    _is_protocol: bool

    def __instancecheck__(cls, instance: Any) -> bool:
        if not cls._is_protocol or is_instance(instance, cls):
            return super().__subclasscheck__(type_of(instance))
        members = _checked_members(cls)
        if super().__subclasscheck__(type_of(instance)):
            return True
        for name in members:
            found = type_lookup(type_of(instance), name)
            if found is UNBOUND and name not in getattr(instance, "__dict__", ()):
                return False
            if found is None and callable(getattr(cls, name, None)):
                return False
        return True

    def __subclasscheck__(cls, subclass: Any) -> bool:
        if not cls._is_protocol or not is_instance(subclass, type):
            return super().__subclasscheck__(subclass)
        members = _checked_members(cls)
        data = sorted([name for name in members if not callable(getattr(cls, name, None))])
        if data:
            refusal = "Protocols with non-method members don't support issubclass()."
            type_error(f"{refusal} Non-method members: {str(data)[1:-1]}.")
        for name in members:
            found = type_lookup(subclass, name)
            if found is UNBOUND or found is None:
                return super().__subclasscheck__(subclass)
        return True


class Protocol(Generic, metaclass=_ProtocolMeta):
    """A base for classes that describe an interface by its members."""

    __slots__ = ()
    _is_protocol = False

    def __init_subclass__(cls: Any, /, *args: Any, **kwargs: Any) -> None:
        super().__init_subclass__(*args, **kwargs)
        cls._is_protocol = Protocol in cls.__bases__
        if not cls._is_protocol:
            # Skipping the guard keeps the constructor as plain as any other class's.
            if type_lookup(cls, "__init__") is _refuse_instance:
                for base in cls.__mro__:
                    initializer = class_entry(base, "__init__")
                    if initializer is not UNBOUND and initializer is not _refuse_instance:
                        cls.__init__ = initializer
                        break
            return
        for base in cls.__bases__:
            is_allowed = base is Protocol or base is object or base is Generic or getattr(base, "_is_protocol", False)
            if not is_allowed and base.__module__ != "collections.abc" and base.__module__ != "contextlib":
                type_error(f"Protocols can only inherit from other protocols, got {base!r}")
        if type_lookup(cls, "__init__") is type_lookup(object, "__init__"):
            cls.__init__ = _refuse_instance


def is_protocol(tp: Any, /) -> bool:
    return is_instance(tp, _ProtocolMeta) and tp._is_protocol


def _members(cls: Any) -> list[str]:
    members: list[str] = []
    for base in cls.__mro__:
        if base is not Protocol and base is not Generic and base is not object:
            names = list(base.__dict__) + annotated_names(base.__dict__)
            members.extend([name for name in names if name not in _NOT_MEMBERS and name not in members])
    return members


def get_protocol_members(tp: Any, /) -> frozenset[str]:
    if not is_protocol(tp):
        type_error(f"{tp!r} is not a Protocol")
    return frozenset(_members(tp))


def _checked_members(cls: Any) -> Any:
    if type_lookup(cls, "_runtime_members") is UNBOUND:
        type_error("Instance and class checks can only be used with @runtime_checkable protocols")
    own = class_entry(cls, "_runtime_members")
    return _members(cls) if own is UNBOUND else own


def runtime_checkable(cls: Any) -> Any:
    """Lets `isinstance` test for a protocol's members."""
    if not is_protocol(cls):
        type_error(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    cls._runtime_members = tuple(_members(cls))
    return cls


def supports(name: str, method: str, is_generic: bool = False) -> Any:
    """A protocol of one method, such as `SupportsInt`."""
    namespace = {"__module__": "typing", "__slots__": (), method: abstractmethod(lambda self, *args: None)}
    cls: Any = _ProtocolMeta(name, (Protocol,), namespace)
    if is_generic:
        cls.__parameters__ = (TypeVar("T", infer_variance=True),)
    cls._runtime_members = (method,)
    return cls


_FIXED_BY_NAMEDTUPLE = (
    "__new__", "__init__", "__slots__", "__getnewargs__", "_fields", "_field_defaults", "_field_types", "_make",
    "_replace", "_asdict", "_source",
)  # fmt: skip


class NamedTupleMeta(type):
    def __new__(meta, name: str, bases: Any, namespace: Any) -> Any:
        from collections._namedtuple import tuple_members  # type: ignore[import-not-found]

        for base in bases:
            if not has_type(base, NamedTupleMeta) and base is not Generic:
                type_error("can only inherit from a NamedTuple type and Generic")
        fields = annotated_names(namespace)
        defaulted: list[str] = []
        for field in fields:
            if field in namespace:
                defaulted.append(field)
            elif defaulted:
                earlier = f"field{'s' if len(defaulted) > 1 else ''} {', '.join(defaulted)}"
                type_error(f"Non-default namedtuple field {field} cannot follow default {earlier}")
        defaults = [namespace[field] for field in defaulted] if defaulted else None
        members = tuple_members(name, fields, False, defaults, namespace["__module__"])
        members["__new__"].__annotate__ = namespace.get("__annotate_func__")
        for key, value in namespace.items():
            if key in _FIXED_BY_NAMEDTUPLE:
                raise AttributeError("Cannot overwrite NamedTuple attribute " + key)
            if key == "__classcell__":
                type_error("uses of super() and __class__ are unsupported in methods of NamedTuple subclasses")
            if key not in fields:
                members[key] = value
        if Generic in bases:
            members["__class_getitem__"] = classmethod(lambda cls, item: Generic.__class_getitem__.__func__(cls, item))
        return type(name, tuple([Generic if base is Generic else tuple for base in bases]), members)


_NamedTuple = type.__new__(NamedTupleMeta, "NamedTuple", (), {})


def NamedTuple(typename: str, fields: Any = (), /, **named: Any) -> Any:
    """A `namedtuple` whose fields have types."""
    annotations = {name: as_hint(hint) for name, hint in fields or named.items()}
    return NamedTupleMeta(typename, (_NamedTuple,), {"__module__": "__main__", "__annotations__": annotations})


NamedTuple.__mro_entries__ = lambda bases: (_NamedTuple,)  # type: ignore[attr-defined]


def _qualifiers(hint: Any) -> list[str]:
    """The names of the special forms around a hint, such as `Required`, outermost first."""
    names = []
    while is_instance(hint, _GenericAlias):
        names.append(hint._subscripted.__name__)
        if names[-1] not in ("Annotated", "Required", "NotRequired", "ReadOnly"):
            break
        hint = hint.__args__[0]
    return names


class _TypedDictMeta(type):
    """Works out the keys only when asked, so that defining a class evaluates no annotation."""

    __total__: bool
    _typed_bases: tuple[Any, ...]
    _own_annotations: Any

    def __new__(meta, name: str, bases: Any, namespace: Any, total: bool = True) -> Any:
        for base in bases:
            if not has_type(base, _TypedDictMeta) and base is not Generic:
                type_error("cannot inherit from both a TypedDict type and a non-TypedDict base class")
        annotate, given = namespace.pop("__annotate_func__", None), namespace.pop("__annotations__", {})
        cls = type.__new__(meta, name, (Generic, dict) if Generic in bases else (dict,), namespace)
        cls.__total__ = total
        cls._typed_bases = tuple([base for base in bases if base is not Generic])
        cls._own_annotations = staticmethod(lambda: given if annotate is None else annotate(VALUE_FORMAT))
        return cls

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return dict(*args, **kwargs)

    def __subclasscheck__(cls, other: Any) -> bool:
        type_error("TypedDict does not support instance and class checks")

    __instancecheck__ = __subclasscheck__

    def _keys(cls) -> dict[str, tuple[Any, bool, bool]]:
        """Each key's hint, whether it is required, and whether it is read-only."""
        keys: dict[str, tuple[Any, bool, bool]] = {}
        for base in cls._typed_bases:
            keys.update(base._keys())
        for key, hint in cls._own_annotations().items():
            around = _qualifiers(hint)
            is_required = "Required" in around or (cls.__total__ and "NotRequired" not in around)
            keys[key] = (as_hint(hint), is_required, "ReadOnly" in around)
        return keys

    def _keys_where(cls, part: int, wanted: bool) -> frozenset[str]:
        return frozenset([key for key, parts in cls._keys().items() if bool(parts[part]) is wanted])

    __annotations__ = property(lambda cls: {key: parts[0] for key, parts in cls._keys().items()})  # type: ignore[assignment]
    __required_keys__ = property(lambda cls: cls._keys_where(1, True))
    __optional_keys__ = property(lambda cls: cls._keys_where(1, False))
    __readonly_keys__ = property(lambda cls: cls._keys_where(2, True))
    __mutable_keys__ = property(lambda cls: cls._keys_where(2, False))


_TypedDict = _TypedDictMeta("TypedDict", (), {"__module__": "typing"})


def TypedDict(typename: str, fields: Any = (), /, *, total: bool = True) -> Any:
    """A description of dicts that have certain keys. Calling it makes a plain dict."""
    return _TypedDictMeta(typename, (), {"__module__": "__main__", "__annotations__": dict(fields)}, total)


TypedDict.__mro_entries__ = lambda bases: (_TypedDict,)  # type: ignore[attr-defined]


def is_typeddict(tp: Any) -> bool:
    return is_instance(tp, _TypedDictMeta)


def derives_from_generic(cls: Any) -> bool:
    return is_instance(cls, type) and is_subtype(cls, Generic)
