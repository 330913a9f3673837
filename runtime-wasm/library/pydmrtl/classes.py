"""`type`, and making classes."""

from typing import Any, NoReturn

from .attributes import (
    DICT_SLOT,
    attribute_name,
    descriptor_get,
    descriptor_set,
    get_attr,
    instance_dict,
    is_data_descriptor,
    is_hidden,
    overrides_instance,
)
from .calls import call_special, call_unpacked, construct_unpacked, constructor_of, has_special
from .descriptors import ClassMethod, Getter, Member, StaticMethod
from .dict_views import MappingProxy
from .dicts import as_dict
from .errors import attribute_error, not_implemented, type_error, type_error_about, type_name
from .functions import Function
from .generics import make_union
from .intrinsics import (
    UNBOUND,
    dict_key_at,
    dict_len,
    dict_used,
    dict_value_at,
    has_type,
    int_and,
    int_eq,
    is_instance,
    is_subtype,
    name_get,
    name_set,
    object_new,
    slot_index,
    slot_set,
    tuple_get,
    tuple_len,
    type_lookup,
    type_lookup_after,
    type_of,
    type_register,
)
from .markers import Small, builtin, fresh, getter, inline, keyed, outline
from .primitives.containers import dict_fill, tuple_from_list, type_changed
from .strings import as_str

CLASS_BUILTIN = 1
CLASS_FINAL = 2

slot_hint: tuple[str, ...] = ()
"""The attributes that the class being built is likely to have. A wrong hint only costs speed."""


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
            type_error("type() takes 1 or 3 arguments")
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
        return is_instance(value, self)

    def __subclasscheck__(self, cls: Any, /) -> bool:
        if not is_instance(cls, type):
            type_error("issubclass() arg 1 must be a class")
        return is_subtype(cls, self)

    def __subclasses__(self) -> list[Any]:
        not_implemented("__subclasses__ is not supported yet")

    def mro(self) -> list[Any]:
        return list(self._class_mro)

    @getter
    def __name__(self) -> str:
        return self._class_name

    def _set___name__(self, value: Any) -> None:
        self._class_name = as_str(value)

    @getter
    def __qualname__(self) -> str:
        return self._class_qualname

    def _set___qualname__(self, value: Any) -> None:
        self._class_qualname = as_str(value)

    @getter
    def __module__(self) -> Any:
        return self._class_module

    def _set___module__(self, value: Any) -> None:
        self._class_module = value
        set_class_entry(self, "__module__", value)

    @getter
    def __doc__(self) -> Any:
        doc = name_get(self._class_dict, "__doc__")
        return None if doc is UNBOUND or has_type(doc, Getter) else doc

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
        if is_builtin_class(self):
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


@inline
def is_builtin_class(cls: Any) -> bool:
    return int_eq(int_and(cls._class_flags, CLASS_BUILTIN), CLASS_BUILTIN)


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
    if is_builtin_class(cls):
        type_error(f"cannot set '{name}' attribute of immutable type '{cls._class_name}'")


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
    return object_new(cls)


@outline
def refuse_abstract(name: str, methods: Any) -> NoReturn:
    listed = "', '".join(sorted(methods))
    plural = "s" if len(methods) > 1 else ""
    type_error(
        f"Can't instantiate abstract class {name} without an implementation for abstract method{plural} '{listed}'"
    )


def build_class(body: Any, name: str, written: tuple[Any, ...], kwargs: Any, attributes: tuple[str, ...]) -> Any:
    global slot_hint
    bases = resolve_bases(written)
    meta = UNBOUND
    if kwargs is not None:
        meta = name_get(kwargs, "metaclass")
        name_set(kwargs, "metaclass", UNBOUND)
    if meta is UNBOUND:
        meta = most_derived_metaclass(type if int_eq(tuple_len(bases), 0) else type_of(tuple_get(bases, 0)), bases)
    elif is_instance(meta, type):
        meta = most_derived_metaclass(meta, bases)
    namespace: Any = {}
    if is_instance(meta, type) and type_lookup(meta, "__prepare__") is not type_lookup(type, "__prepare__"):
        namespace = call_unpacked(get_attr(meta, "__prepare__"), (name, bases), kwargs)
    cell = body(namespace)
    if cell is not None:
        namespace_set(namespace, "__classcell__", cell)
    if bases is not written:
        namespace_set(namespace, "__orig_bases__", written)
    slot_hint = attributes
    if meta is type:
        return make_class(type, name, bases, namespace, kwargs)
    return call_unpacked(meta, (name, bases, namespace), kwargs)


def resolve_bases(written: tuple[Any, ...]) -> tuple[Any, ...]:
    bases = []
    changed = False
    for base in written:
        if not is_instance(base, type) and has_special(base, "__mro_entries__"):
            bases.extend(call_special(base, "__mro_entries__", written))
            changed = True
        else:
            bases.append(base)
    return tuple_from_list(bases) if changed else written


def most_derived_metaclass(winner: Any, bases: tuple[Any, ...]) -> Any:
    for base in bases:
        meta = type_of(base)
        if is_subtype(meta, winner):
            winner = meta
        elif not is_subtype(winner, meta):
            type_error(
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass "
                "of the metaclasses of all its bases"
            )
    return winner


@keyed("name")
def namespace_get(namespace: Any, name: str) -> Any:
    if has_type(namespace, dict):
        return name_get(namespace, name)
    try:
        return namespace[name]
    except KeyError:
        return UNBOUND


@keyed("name")
def namespace_set(namespace: Any, name: str, value: Any) -> None:
    if has_type(namespace, dict):
        name_set(namespace, name, value)
    else:
        namespace[name] = value


@keyed("name")
def namespace_del(namespace: Any, name: str) -> None:
    if namespace_get(namespace, name) is UNBOUND:
        raise NameError(f"name '{name}' is not defined", name=name)
    del namespace[name]


@outline
def make_class(meta: Any, name: Any, bases: Any, namespace: Any, kwargs: Any) -> Any:
    global slot_hint
    if not is_instance(name, str):
        type_error_about("type.__new__() argument 1 must be str, not ", type_name(name), "")
    if not has_type(bases, tuple):
        type_error_about("type.__new__() argument 2 must be tuple, not ", type_name(bases), "")
    if not is_instance(namespace, dict):
        type_error_about("type.__new__() argument 3 must be dict, not ", type_name(namespace), "")
    winner = most_derived_metaclass(meta, bases)
    if winner is not meta and type_lookup(winner, "__new__") is not type_lookup(type, "__new__"):
        new = constructor_of(type_lookup(winner, "__new__"), winner)
        return call_unpacked(new, (winner, name, bases, namespace), kwargs)
    if int_eq(tuple_len(bases), 0):
        bases = (object,)
    layout = common_layout(bases)
    table: dict[str, Any] = {}
    dict_fill(table, as_dict(namespace))
    cell = take_entry(table, "__classcell__")
    qualname = take_entry(table, "__qualname__")
    complete_namespace(table)

    cls = object_new(winner)
    cls._class_name = as_str(name)
    cls._class_mro = linearize(cls, bases)
    cls._class_dict = table
    cls._class_flags = 0
    cls._class_bases = bases
    cls._class_qualname = as_str(name if qualname is UNBOUND else qualname)
    cls._class_layout = layout
    module = name_get(table, "__module__")
    cls._class_module = "__main__" if module is UNBOUND else module
    hint, slot_hint = slot_hint, ()
    lay_out(cls, hint)
    cls._class_code = type_register(cls)
    if cell is not UNBOUND:
        cell._contents = cls
    announce_names(cls)
    hook = type_lookup_after(cls, cls, "__init_subclass__")
    if hook is not type_lookup(object, "__init_subclass__") or (kwargs is not None and dict_len(kwargs) > 0):
        call_unpacked(descriptor_get(hook, UNBOUND, cls), (), kwargs)
    return cls


@keyed("name")
def take_entry(table: dict[str, Any], name: str) -> Any:
    value = name_get(table, name)
    name_set(table, name, UNBOUND)
    return value


@keyed("name")
def wrap_entry(table: dict[str, Any], name: str, wrapper: Any) -> None:
    function = name_get(table, name)
    if has_type(function, Function):
        name_set(table, name, object_new(wrapper, function))


def complete_namespace(table: dict[str, Any]) -> None:
    wrap_entry(table, "__new__", StaticMethod)
    wrap_entry(table, "__init_subclass__", ClassMethod)
    wrap_entry(table, "__class_getitem__", ClassMethod)
    if name_get(table, "__doc__") is UNBOUND:
        name_set(table, "__doc__", None)
    if name_get(table, "__eq__") is not UNBOUND and name_get(table, "__hash__") is UNBOUND:
        name_set(table, "__hash__", None)


def announce_names(cls: Any) -> None:
    table: dict[str, Any] = {}
    dict_fill(table, cls._class_dict)
    for index in range(dict_used(table)):
        name = dict_key_at(table, index)
        if name is not UNBOUND:
            call_special(dict_value_at(table, index), "__set_name__", cls, name)


def common_layout(bases: tuple[Any, ...]) -> Any:
    layout: Any = object
    for base in bases:
        if not is_instance(base, type):
            type_error("bases must be types")
        if int_eq(int_and(base._class_flags, CLASS_FINAL), CLASS_FINAL):
            type_error_about("type '", base._class_name, "' is not an acceptable base type")
        if is_subtype(base._class_layout, layout):
            layout = base._class_layout
        elif not is_subtype(layout, base._class_layout):
            type_error("multiple bases have instance lay-out conflict")
    return layout


def index_in(classes: Any, cls: Any) -> int:
    for index in range(len(classes)):
        if classes[index] is cls:
            return index
    return -1


def linearize(cls: Any, bases: tuple[Any, ...]) -> tuple[Any, ...]:
    """The C3 order."""
    order = [cls]
    if len(bases) == 1:
        order.extend(bases[0]._class_mro)
        return tuple_from_list(order)
    for index in range(len(bases)):
        if index_in(bases, bases[index]) < index:
            type_error_about("duplicate base class ", bases[index]._class_name, "")
    pending = [list(base._class_mro) for base in bases] + [list(bases)]
    while pending:
        for chain in pending:
            head = chain[0]
            if not [True for other in pending if index_in(other, head) > 0]:
                break
        else:
            names = ", ".join({chain[0]._class_name: None for chain in pending})
            type_error_about("Cannot create a consistent method resolution order (MRO) for bases ", names, "")
        order.append(head)
        pending = [chain[1:] if chain[0] is head else chain for chain in pending]
        pending = [chain for chain in pending if chain]
    return tuple_from_list(order)


def read_dict(instance: Any) -> Any:
    return instance_dict(instance)


def replace_dict(instance: Any, table: Any) -> None:
    if not is_instance(table, dict):
        type_error_about("__dict__ must be set to a dictionary, not a '", type_name(table), "'")
    instance_dict(instance)
    slot_set(instance, slot_index(type_of(instance), DICT_SLOT), DICT_SLOT, as_dict(table))


def lay_out(cls: Any, hint: tuple[str, ...]) -> None:
    """Numbers the slots. Each class has its own numbering after the fields of its built-in base."""
    layout = cls._class_layout
    slots: dict[str, Small] = {}
    cls._class_slots = slots
    cls._class_size = layout._class_size
    if is_subtype(layout, type):
        return
    dict_fill(slots, layout._class_slots)
    for base in cls._class_bases:
        for name in base._class_slots:
            add_slot(cls, name)
    table = cls._class_dict
    declared = name_get(table, "__slots__")
    if declared is UNBOUND:
        declared = ("__dict__",)
    for name in (declared,) if is_instance(declared, str) else declared:
        if not is_instance(name, str):
            type_error_about("__slots__ items must be strings, not '", type_name(name), "'")
        if name == "__dict__":
            add_slot(cls, DICT_SLOT)
            if type_lookup(cls, "__dict__") is UNBOUND:
                name_set(table, "__dict__", object_new(Getter, read_dict, replace_dict, "__dict__"))
                type_changed()
        elif name != "__weakref__":
            add_member(cls, as_str(name))
    if name_get(slots, DICT_SLOT) is not UNBOUND:
        for name in hint:
            add_slot(cls, name)


def add_slot(cls: Any, name: str) -> None:
    if name_get(cls._class_slots, name) is UNBOUND:
        name_set(cls._class_slots, name, cls._class_size)
        cls._class_size += 1


def add_member(cls: Any, name: str) -> None:
    if name[:2] == "__" and name[-2:] != "__":
        name = f"_{cls._class_name.lstrip('_')}{name}"
    if name_get(cls._class_dict, name) is not UNBOUND:
        raise ValueError(f"'{name}' in __slots__ conflicts with class variable")
    add_slot(cls, "/" + name)
    set_class_entry(cls, name, object_new(Member, name, "/" + name, cls))
