"""Making classes: the `class` statement and `type.__new__`."""

from typing import Any

from .attributes import (
    DICT_SLOT,
    descriptor_get,
    get_attr_or_unbound,
    instance_dict,
)
from .calls import call_special, call_unpacked, constructor_of
from .classes import CLASS_FINAL, is_builtin_class, set_class_entry
from .descriptors import ClassMethod, Getter, Member, StaticMethod
from .dicts import as_dict
from .errors import not_implemented, type_error, type_error_about, type_name
from .functions import Function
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
from .markers import Small, keyed, outline
from .primitives.containers import dict_fill, tuple_concat, tuple_from_list, type_changed
from .strings import as_str
from .tuples import as_tuple

slot_hint: tuple[str, ...] = ()
"""The attributes that the class being built is likely to have. A wrong hint only costs speed."""

lists_subclasses = False
"""The linker sets this if the program reads `__subclasses__`. Only then are classes recorded."""

defined_classes: tuple[Any, ...] = ()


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
    if not is_instance(meta, type) or type_lookup(meta, "__prepare__") is not type_lookup(type, "__prepare__"):
        namespace = prepared_namespace(meta, name, bases, kwargs)
    cell = body(namespace)
    if cell is not None:
        namespace_set(namespace, "__classcell__", cell)
    if bases is not written:
        namespace_set(namespace, "__orig_bases__", written)
    slot_hint = attributes
    if meta is type:
        return make_class(type, name, bases, namespace, kwargs)
    return call_unpacked(meta, (name, bases, namespace), kwargs)


def prepared_namespace(meta: Any, name: str, bases: tuple[Any, ...], kwargs: Any) -> Any:
    prepare = get_attr_or_unbound(meta, "__prepare__")
    if prepare is UNBOUND:
        return {}
    namespace = call_unpacked(prepare, (name, bases), kwargs)
    if type_lookup(type_of(namespace), "__getitem__") is UNBOUND:
        owner = meta._class_name if is_instance(meta, type) else "<metaclass>"
        type_error(f"{owner}.__prepare__() must return a mapping, not {type_name(namespace)}")
    return namespace


def resolve_bases(written: tuple[Any, ...]) -> tuple[Any, ...]:
    bases = []
    changed = False
    for base in written:
        find_entries = UNBOUND if is_instance(base, type) else get_attr_or_unbound(base, "__mro_entries__")
        if find_entries is not UNBOUND:
            entries = find_entries(written)
            if not is_instance(entries, tuple):
                type_error("__mro_entries__ must return a tuple")
            bases.extend(entries)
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
    if not is_instance(bases, tuple):
        type_error_about("type.__new__() argument 2 must be tuple, not ", type_name(bases), "")
    if not is_instance(namespace, dict):
        type_error_about("type.__new__() argument 3 must be dict, not ", type_name(namespace), "")
    bases = as_tuple(bases)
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
    if qualname is not UNBOUND and not is_instance(qualname, str):
        type_error_about("type __qualname__ must be a str, not ", type_name(qualname), "")
    wrap_implicit_methods(table)

    cls = object_new(winner)
    cls._class_name = as_str(name)
    cls._class_mro = linearize(cls, bases)
    cls._class_dict = table
    cls._class_flags = 0
    cls._class_bases = bases
    cls._class_qualname = as_str(name if qualname is UNBOUND else qualname)
    cls._class_layout = layout
    if name_get(table, "__module__") is UNBOUND:
        name_set(table, "__module__", "__main__")
    cls._class_module = name_get(table, "__module__")
    hint, slot_hint = slot_hint, ()
    lay_out(cls, hint)
    complete_namespace(table)
    type_changed()
    cls._class_code = type_register(cls)
    if cell is not UNBOUND:
        cell._contents = cls
    if type_lookup(winner, "mro") is not type_lookup(type, "mro"):
        adopt_order(cls, tuple(call_special(cls, "mro")))
    record_class(cls)
    announce_names(cls)
    hook = type_lookup_after(cls, cls, "__init_subclass__")
    if hook is not type_lookup(object, "__init_subclass__") or (kwargs is not None and dict_len(kwargs) > 0):
        call_unpacked(descriptor_get(hook, UNBOUND, cls), (), kwargs)
    return cls


def adopt_order(cls: Any, order: tuple[Any, ...]) -> None:
    """Takes the MRO from a metaclass's `mro()`."""
    for base in order:
        if not is_instance(base, type):
            type_error_about("mro() returned a non-class ('", type_name(base), "')")
        if not is_subtype(cls._class_layout, base._class_layout):
            type_error_about("mro() returned base with unsuitable layout ('", base._class_name, "')")
    if index_in(order, cls) < 0 or index_in(order, cls._class_layout) < 0 or order[-1] is not object:
        not_implemented("an mro() that leaves out the class or its built-in bases is not supported")
    cls._class_mro = order
    type_changed()


def record_class(cls: Any) -> None:
    """Build time may not assign the variable ahead of a statement that runs later, so the order is kept."""
    global defined_classes, lists_subclasses
    if lists_subclasses:
        defined_classes = tuple_concat(defined_classes, (cls,))


def direct_subclasses(base: Any) -> list[Any]:
    if is_builtin_class(base):
        not_implemented("__subclasses__ of a built-in class is not supported")
    if not lists_subclasses:
        not_implemented("__subclasses__ is supported only where the program spells it as an attribute")
    return [cls for cls in defined_classes if index_in(cls._class_bases, base) >= 0]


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


def wrap_implicit_methods(table: dict[str, Any]) -> None:
    wrap_entry(table, "__new__", StaticMethod)
    wrap_entry(table, "__init_subclass__", ClassMethod)
    wrap_entry(table, "__class_getitem__", ClassMethod)


def complete_namespace(table: dict[str, Any]) -> None:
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
        if (
            int_eq(int_and(base._class_flags, CLASS_FINAL), CLASS_FINAL)
            or name_get(base._class_dict, ".native") is True
        ):
            type_error_about("type '", base._class_name, "' is not an acceptable base type")
        if is_subtype(base._class_layout, layout):
            layout = base._class_layout
        elif not is_subtype(layout, base._class_layout):
            type_error("multiple bases have instance lay-out conflict")
    if tuple_len(bases) > 1:
        check_members_nest(bases)
    return layout


def check_members_nest(bases: tuple[Any, ...]) -> None:
    """CPython gives each entry of `__slots__` one offset, so only one line of ancestors may have any."""
    deepest: Any = object
    for base in bases:
        for ancestor in base._class_mro:
            if not is_builtin_class(ancestor) and adds_members(ancestor):
                if is_subtype(ancestor, deepest):
                    deepest = ancestor
                elif not is_subtype(deepest, ancestor):
                    type_error("multiple bases have instance lay-out conflict")


def adds_members(cls: Any) -> bool:
    for name in cls._class_slots:
        if name[:1] == "/" and has_type(name_get(cls._class_dict, name[1:]), Member):
            return True
    return False


def index_in(classes: Any, cls: Any) -> int:
    for index in range(len(classes)):
        if classes[index] is cls:
            return index
    return -1


def linearize(cls: Any, bases: tuple[Any, ...]) -> tuple[Any, ...]:
    """The C3 order."""
    order = [cls]
    if len(bases) == 0:
        return (cls,)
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


def read_weak_references(instance: Any) -> Any:
    return None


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
        declared = ("__dict__", "__weakref__")
    for name in (declared,) if is_instance(declared, str) else declared:
        if not is_instance(name, str):
            type_error_about("__slots__ items must be strings, not '", type_name(name), "'")
        if name == "__dict__":
            add_slot(cls, DICT_SLOT)
            if type_lookup(cls, "__dict__") is UNBOUND:
                name_set(table, "__dict__", object_new(Getter, read_dict, replace_dict, "__dict__"))
                type_changed()
        elif name == "__weakref__":
            if type_lookup(cls, "__weakref__") is UNBOUND and not has_items(layout):
                name_set(table, "__weakref__", object_new(Getter, read_weak_references, None, "__weakref__"))
        elif has_items(layout):
            type_error_about("nonempty __slots__ not supported for subtype of '", layout._class_name, "'")
        else:
            add_member(cls, as_str(name))
    if name_get(slots, DICT_SLOT) is not UNBOUND:
        for name in hint:
            add_slot(cls, name)


def has_items(layout: Any) -> bool:
    """Whether CPython's instances vary in size, which leaves them no room for slots."""
    return layout is tuple or layout is int or layout is bytes


def add_slot(cls: Any, name: str) -> None:
    if name_get(cls._class_slots, name) is UNBOUND:
        name_set(cls._class_slots, name, cls._class_size)
        cls._class_size += 1


def add_member(cls: Any, name: str) -> None:
    if name[:2] == "__" and name[-2:] != "__":
        owner = cls._class_name
        while owner[:1] == "_":
            owner = owner[1:]
        name = f"_{owner}{name}" if owner else name
    if name_get(cls._class_dict, name) is not UNBOUND:
        raise ValueError(f"'{name}' in __slots__ conflicts with class variable")
    add_slot(cls, "/" + name)
    set_class_entry(cls, name, object_new(Member, name, "/" + name, cls))
