"""`type`."""

from typing import Any, NoReturn

from .attributes import (
    attribute_name,
    descriptor_delete,
    descriptor_get,
    descriptor_set,
    is_data_descriptor,
    is_hidden,
    overrides_instance,
)
from .calls import construct_unpacked
from .class_building import direct_subclasses, linearize, make_class
from .descriptors import Getter
from .dict_views import MappingProxy
from .errors import attribute_error, not_implemented, type_error, type_error_about, type_name
from .finalizers import watch_for_finalizer
from .generics import make_union
from .instance_checks import is_or_claims_instance
from .intrinsics import (
    UNBOUND,
    has_type,
    int_and,
    int_eq,
    is_instance,
    is_subtype,
    name_get,
    name_set,
    object_new,
    type_lookup,
    type_of,
)
from .markers import Small, builtin, fresh, getter, inline, keyed, outline
from .primitives.containers import type_changed
from .strings import as_str

CLASS_BUILTIN = 1
CLASS_FINAL = 2


@builtin("type")
class Type:
    _class_name: str
    _class_mro: tuple[Any, ...]
    _class_dict: dict[str, Any]
    _class_slots: dict[str, Small]
    _class_size: Small
    _class_code: Small
    _class_flags: Small
    _class_bases: tuple[Any, ...]
    _class_qualname: str
    _class_layout: Any
    _class_module: Any

    @inline
    def __new__(cls, name: Any = UNBOUND, bases: Any = UNBOUND, namespace: Any = UNBOUND, /, **kwargs: Any) -> Any:
        if cls is type and name is not UNBOUND and bases is UNBOUND:
            return type_of(name)
        if namespace is UNBOUND:
            if cls is type:
                type_error("type() takes 1 or 3 arguments")
            given = "0" if name is UNBOUND else "1" if bases is UNBOUND else "2"
            type_error_about("type.__new__() takes exactly 3 arguments (", given, " given)")
        return make_class(cls, name, bases, namespace, kwargs)

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        pass

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return construct_unpacked(self, args, kwargs)

    @classmethod
    def __prepare__(cls, /, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {}

    @inline
    @keyed("name")
    def __getattribute__(self, name: str, /) -> Any:
        meta = type_of(self)
        on_meta = type_lookup(meta, name)
        if not overrides_instance(on_meta):
            found = type_lookup(self, name)
            if found is not UNBOUND:
                return descriptor_get(found, UNBOUND, self)
        if on_meta is UNBOUND:
            no_class_attribute(self._class_name, name)
        return descriptor_get(on_meta, self, meta)

    @keyed("name")
    def __setattr__(self, name: str, value: Any, /) -> None:
        check_mutable(self, name)
        on_meta = type_lookup(type_of(self), name)
        if on_meta is not UNBOUND and is_data_descriptor(on_meta):
            descriptor_set(on_meta, self, value)
        else:
            set_class_entry(self, attribute_name(name), value)

    @keyed("name")
    def __delattr__(self, name: str, /) -> None:
        check_mutable(self, name)
        on_meta = type_lookup(type_of(self), name)
        if on_meta is not UNBOUND and is_data_descriptor(on_meta):
            return descriptor_delete(on_meta, self)
        if name_get(self._class_dict, attribute_name(name)) is UNBOUND:
            no_class_attribute(self._class_name, name)
        set_class_entry(self, attribute_name(name), UNBOUND)

    def __repr__(self) -> str:
        return f"<class '{qualified_name(self)}'>"

    def __hash__(self) -> int:
        return self._class_code

    def __or__(self, other: Any, /) -> Any:
        return make_union(self, other)

    def __ror__(self, other: Any, /) -> Any:
        return make_union(other, self)

    def __instancecheck__(self, value: Any, /) -> bool:
        return is_or_claims_instance(value, self)

    def __subclasscheck__(self, cls: Any, /) -> bool:
        if not is_instance(cls, type):
            type_error("issubclass() arg 1 must be a class")
        return is_subtype(cls, self)

    def __subclasses__(self) -> list[Any]:
        return direct_subclasses(self)

    def mro(self) -> list[Any]:
        return list(linearize(self, self._class_bases))

    @getter
    def __name__(self) -> str:
        return self._class_qualname if is_native_class(self) else self._class_name

    def _set___name__(self, value: Any) -> None:
        self._class_name = class_title(self, "__name__", value)

    @getter
    def __qualname__(self) -> str:
        return self._class_qualname

    def _set___qualname__(self, value: Any) -> None:
        self._class_qualname = class_title(self, "__qualname__", value)

    @getter
    def __module__(self) -> Any:
        return self._class_module

    def _set___module__(self, value: Any) -> None:
        self._class_module = value
        set_class_entry(self, "__module__", value)

    @getter
    def __doc__(self) -> Any:
        doc = name_get(self._class_dict, "__doc__")
        return None if doc is UNBOUND or has_type(doc, Getter) else descriptor_get(doc, UNBOUND, self)

    def _set___doc__(self, value: Any) -> None:
        set_class_entry(self, "__doc__", value)

    @getter
    def __mro__(self) -> tuple[Any, ...]:
        return self._class_mro

    @getter
    def __bases__(self) -> tuple[Any, ...]:
        return self._class_bases

    def _set___bases__(self, value: Any) -> None:
        not_implemented("assigning __bases__ is not supported")

    @getter
    def __base__(self) -> Any:
        for base in self._class_bases:
            if base._class_layout is self._class_layout:
                return base
        return self._class_bases[0] if self._class_bases else None

    @getter
    def __dict__(self) -> Any:
        table = self._class_dict
        if is_builtin_class(self) or is_native_class(self):
            table = {name: value for name, value in table.items() if not is_hidden(name)}
        return object_new(MappingProxy, table)

    @getter
    def __annotations__(self) -> Any:
        annotations = name_get(self._class_dict, "__annotations_cache__")
        if annotations is UNBOUND:
            if is_builtin_class(self):
                no_class_attribute(self._class_name, "__annotations__")
            annotations = name_get(self._class_dict, "__annotations__")
        if annotations is UNBOUND:
            annotate = name_get(self._class_dict, "__annotate_func__")
            annotations = {} if annotate is UNBOUND or annotate is None else annotate(1)
            set_class_entry(self, "__annotations_cache__", annotations)
        return annotations

    def _set___annotations__(self, value: Any) -> None:
        set_class_entry(self, "__annotations_cache__", value)

    @getter
    def __annotate__(self) -> Any:
        annotate = name_get(self._class_dict, "__annotate_func__")
        return None if annotate is UNBOUND else annotate

    def _set___annotate__(self, value: Any) -> None:
        set_class_entry(self, "__annotate_func__", value)
        set_class_entry(self, "__annotations_cache__", UNBOUND)

    @getter
    def __type_params__(self) -> Any:
        parameters = name_get(self._class_dict, "__type_params__")
        return () if parameters is UNBOUND or has_type(parameters, Getter) else parameters

    def _set___type_params__(self, value: Any) -> None:
        set_class_entry(self, "__type_params__", value)


def class_title(cls: Any, attribute: str, value: Any) -> str:
    if not is_instance(value, str):
        type_error(f"can only assign string to {cls._class_name}.{attribute}, not '{type_name(value)}'")
    return as_str(value)


@inline
def is_builtin_class(cls: Any) -> bool:
    return int_eq(int_and(cls._class_flags, CLASS_BUILTIN), CLASS_BUILTIN)


@inline
def is_native_class(cls: Any) -> bool:
    return name_get(cls._class_dict, ".native") is not UNBOUND


def make_native(cls: Any, module: str, final: bool = False) -> None:
    """Makes a finished class look like one in C: it is immutable, and messages call it `module.name`."""
    cls.__module__ = module
    cls._class_name = f"{module}.{cls._class_qualname}"
    name_set(cls._class_dict, ".native", final)


def qualified_name(cls: Any) -> str:
    module = cls._class_module
    name: str = cls._class_qualname
    return f"{module}.{name}" if has_type(module, str) and module != "builtins" else name


@outline
def no_class_attribute(class_name: str, name: str) -> NoReturn:
    attribute_error(f"type object '{class_name}' has no attribute '{name}'", name)


@outline
def no_arguments(class_name: str) -> NoReturn:
    type_error_about("", class_name, "() takes no arguments")


def check_mutable(cls: Any, name: str) -> None:
    if is_builtin_class(cls) or is_native_class(cls):
        type_error(f"cannot set '{name}' attribute of immutable type '{cls._class_name}'")


@keyed("name")
def class_entry(cls: Any, name: str) -> Any:
    """What the class itself has under this name, or `UNBOUND`."""
    return name_get(cls._class_dict, name)


@keyed("name")
def set_class_entry(cls: Any, name: str, value: Any) -> None:
    name_set(cls._class_dict, name, value)
    type_changed()


@inline
@fresh
def allocate(cls: Any) -> Any:
    if cls._class_layout is not object or (is_builtin_class(cls) and cls is not object):
        type_error_about("cannot create '", cls._class_name, "' instances")
    abstract = name_get(cls._class_dict, "__abstractmethods__")
    if abstract is not UNBOUND and abstract:
        refuse_abstract(cls._class_name, abstract)
    instance = object_new(cls)
    watch_for_finalizer(instance, cls)
    return instance


@outline
def refuse_abstract(name: str, methods: Any) -> NoReturn:
    listed = "', '".join(sorted(methods))
    plural = "s" if len(methods) > 1 else ""
    type_error(
        f"Can't instantiate abstract class {name} without an implementation for abstract method{plural} '{listed}'"
    )
