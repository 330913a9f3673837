"""Classes whose special methods follow from their annotated fields.

The decorator is meant to run at build time, so it formats text only to raise.
"""

from typing import Any

import _dataclass_methods as _methods  # type: ignore[import-not-found]

from pydmrtl.class_building import resolve_bases
from pydmrtl.classes import class_entry
from pydmrtl.copying import for_its_class
from pydmrtl.descriptors import Member
from pydmrtl.errors import type_error, value_error
from pydmrtl.functions import function_attribute
from pydmrtl.generics import annotation_text, generic_alias
from pydmrtl.intrinsics import UNBOUND, has_type, is_function, is_instance, type_lookup, type_of
from pydmrtl.records import NOT_A_PARAMETER, field_values

__all__ = [
    "dataclass",
    "field",
    "Field",
    "FrozenInstanceError",
    "InitVar",
    "KW_ONLY",
    "MISSING",
    "fields",
    "asdict",
    "astuple",
    "make_dataclass",
    "replace",
    "is_dataclass",
]

FrozenInstanceError = _methods.FrozenInstanceError


class _MISSING_TYPE:
    pass


class _KW_ONLY_TYPE:
    pass


MISSING = _MISSING_TYPE()
KW_ONLY = _KW_ONLY_TYPE()

# What an annotation declares.
_FIELD = "_FIELD"
_CLASS_VAR = "_FIELD_CLASSVAR"
_INIT_VAR = "_FIELD_INITVAR"
_KW_ONLY = "KW_ONLY"


class InitVar:
    """Annotates a parameter of `__init__` that is passed to `__post_init__` and not stored."""

    __slots__ = ("type",)

    def __init__(self, type: Any) -> None:
        self.type = type

    def __repr__(self) -> str:
        return f"dataclasses.InitVar[{self.type.__name__ if isinstance(self.type, type) else repr(self.type)}]"

    def __class_getitem__(cls, type: Any) -> InitVar:
        return InitVar(type)


class Field:
    """One field of a dataclass, as `field` and `fields` give it."""

    def __init__(
        self,
        default: Any,
        default_factory: Any,
        init: Any,
        repr: Any,
        hash: Any,
        compare: Any,
        metadata: Any,
        kw_only: Any,
        doc: Any,
    ) -> None:
        self.name: Any = None
        self.default = default
        self.default_factory = default_factory
        self.init = init
        self.repr = repr
        self.hash = hash
        self.compare = compare
        self.kw_only = kw_only
        self.doc = doc
        self._metadata = metadata
        self._field_type: str | None = None
        self._annotation: Any = None
        # Set while `_annotation` is only source text: evaluating annotations would link all that they name.
        self._annotate: Any = None

    def _get_type(self) -> Any:
        if self._annotate is not None:
            try:
                return self._annotate(1)[self.name]
            except NameError:
                pass
        return self._annotation

    def _set_type(self, value: Any) -> None:
        self._annotation = value
        self._annotate = None

    type = property(_get_type, _set_type)

    @property
    def metadata(self) -> Any:
        return type_of(Field.__dict__)({} if self._metadata is None else self._metadata)

    def __repr__(self) -> str:
        return _methods.unless_recursive(self, Field._describe)  # type: ignore[no-any-return]

    def _describe(self) -> str:
        return (
            f"Field(name={self.name!r},type={self.type!r},default={self.default!r},"
            f"default_factory={self.default_factory!r},init={self.init!r},repr={self.repr!r},hash={self.hash!r},"
            f"compare={self.compare!r},metadata={self.metadata!r},kw_only={self.kw_only!r},doc={self.doc!r},"
            f"_field_type={self._field_type})"
        )

    def __set_name__(self, owner: Any, name: str) -> None:
        # A default that is a descriptor would have been told, had it stood here itself.
        if type_lookup(type_of(self.default), "__set_name__") is not UNBOUND:
            self.default.__set_name__(owner, name)

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: Any = True,
    repr: Any = True,
    hash: Any = None,
    compare: Any = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
    doc: Any = None,
) -> Any:
    """Gives a field options."""
    if default is not MISSING and default_factory is not MISSING:
        value_error("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only, doc)


class _DataclassParams:
    def __init__(
        self,
        init: Any,
        repr: Any,
        eq: Any,
        order: Any,
        unsafe_hash: Any,
        frozen: Any,
        match_args: Any,
        kw_only: Any,
        slots: Any,
        weakref_slot: Any,
    ) -> None:
        self.init = init
        self.repr = repr
        self.eq = eq
        self.order = order
        self.unsafe_hash = unsafe_hash
        self.frozen = frozen
        self.match_args = match_args
        self.kw_only = kw_only
        self.slots = slots
        self.weakref_slot = weakref_slot

    def __repr__(self) -> str:
        return "_DataclassParams(" + ",".join([f"{name}={value!r}" for name, value in self.__dict__.items()]) + ")"


def dataclass(
    cls: Any = None,
    /,
    *,
    init: Any = True,
    repr: Any = True,
    eq: Any = True,
    order: Any = False,
    unsafe_hash: Any = False,
    frozen: Any = False,
    match_args: Any = True,
    kw_only: Any = False,
    slots: Any = False,
    weakref_slot: Any = False,
) -> Any:
    """Adds `__init__`, `__repr__`, comparisons and the like to a class."""
    options = _DataclassParams(init, repr, eq, order, unsafe_hash, frozen, match_args, kw_only, slots, weakref_slot)
    if cls is None:
        return lambda cls: _process_class(cls, options)
    return _process_class(cls, options)


def _process_class(cls: Any, options: _DataclassParams) -> Any:
    table = _inherited_fields(cls, options.frozen)
    for declared in _own_fields(cls, options.kw_only):
        table[declared.name] = declared
    if options.order and not options.eq:
        value_error("eq must be true if order is true")
    if options.weakref_slot and not options.slots:
        type_error("weakref_slot is True but slots is False")
    cls.__dataclass_params__ = options
    cls.__dataclass_fields__ = table

    real = [item for item in table.values() if item._field_type == _FIELD]
    inputs = [item for item in table.values() if item._field_type != _CLASS_VAR]
    # Defining `__eq__` alone sets `__hash__` to None, which is not the author's choice.
    own_hash = cls.__dict__.get("__hash__", MISSING)
    has_own_hash = own_hash is not MISSING and not (own_hash is None and "__eq__" in cls.__dict__)
    if options.slots:
        cls = _with_slots(cls, real, options.weakref_slot)

    if options.init:
        made_init = _init_method(cls, inputs, options)
        if _has_borrowed_init(cls):
            _install(cls, made_init)
        else:
            _add_method(cls, made_init)
    shown = _names([item for item in real if item.repr])
    made_repr = _methods.make_repr(shown)
    if options.repr:
        _add_method(cls, made_repr)
    cls.__dataclass_shown__ = _shown_method(shown, made_repr)
    compared = _names([item for item in real if item.compare])
    if options.eq:
        _add_method(cls, _methods.make_eq(compared))
    if options.order:
        for method in _methods.make_orderings(compared):
            _add_method(cls, method, " Consider using functools.total_ordering")
    if options.frozen:
        for method in _methods.make_guards(cls, _names(real)):
            _add_method(cls, method, "")
        if options.slots:
            # Unpickling would otherwise assign to the frozen fields. `copy` knows these two, and needs neither.
            get_state, set_state = _methods.make_state_methods(_names(real))
            cls.__dataclass_getstate__ = get_state
            cls.__dataclass_setstate__ = set_state
            _add_method(cls, get_state)
            _add_method(cls, set_state)

    if options.unsafe_hash and has_own_hash:
        type_error("Cannot overwrite attribute __hash__ in class " + cls.__name__)
    if options.unsafe_hash or (options.eq and options.frozen and not has_own_hash):
        hashed = [item for item in real if (item.compare if item.hash is None else item.hash)]
        _install(cls, _methods.make_hash(_names(hashed)))
    elif options.eq and not has_own_hash:
        cls.__hash__ = None

    needed = [item for item in inputs if item.init and item._field_type == _INIT_VAR and item.default is MISSING]
    copied = [item for item in inputs if item.init and item not in needed]
    fixed = [item for item in inputs if not item.init]
    cls.__dataclass_replace__ = _methods.make_replace(_names(copied), _names(needed), _names(fixed))
    if "__replace__" not in cls.__dict__:
        cls.__replace__ = cls.__dataclass_replace__
    cls.__dataclass_values__ = _values_method(_names(real))
    if options.match_args and "__match_args__" not in cls.__dict__:
        positional = _names([item for item in inputs if item.init and not item.kw_only])
        cls.__match_args__ = positional  # type: ignore[misc]
    if not cls.__dict__.get("__doc__"):
        cls.__doc__ = _Signature(cls, [item for item in inputs if item.init and options.init])
    if "__abstractmethods__" in cls.__dict__:
        from abc import update_abstractmethods

        update_abstractmethods(cls)
    return cls


class _Signature:
    """Stands for the generated `__doc__`, which is worked out when it is read since it evaluates annotations."""

    def __init__(self, cls: Any, parameters: list[Field]) -> None:
        self.name = cls.__name__
        self.parameters = tuple(parameters)

    def __get__(self, instance: Any, owner: Any = None) -> str:
        positional = [_parameter_text(item) for item in self.parameters if not item.kw_only]
        named = [_parameter_text(item) for item in self.parameters if item.kw_only]
        return f"{self.name}({', '.join(positional + ['*'] + named if named else positional)})"


def _parameter_text(item: Field) -> str:
    text = f"{item.name}: {annotation_text(item.type).replace('typing.', '')}"
    if item.default_factory is not MISSING:
        return text + " = <factory>"
    return text if item.default is MISSING else f"{text} = {item.default!r}"


def _names(items: list[Field]) -> tuple[str, ...]:
    return tuple([item.name for item in items])


def _shown_method(names: tuple[str, ...], made_repr: Any) -> Any:
    """Gives `pprint` the names and values that `repr` shows, unless the class has a `__repr__` of its own."""

    def shown(self: Any) -> Any:
        if type(self).__repr__ is not made_repr:
            return None
        return names, field_values(self, names, 0) if names else ()

    return shown


def _values_method(names: tuple[str, ...]) -> Any:
    """Reads the fields by constant names, for `asdict` and `astuple`."""
    return lambda self: (names, field_values(self, names, 0))


def _install(cls: Any, method: Any) -> None:
    method.__qualname__ = cls.__qualname__ + "." + method.__name__
    method.__module__ = cls.__module__
    setattr(cls, method.__name__, method)


def _add_method(cls: Any, method: Any, advice: str | None = None) -> None:
    """Keeps the class's own method, unless there is advice on why it may not have one."""
    if method.__name__ not in cls.__dict__:
        _install(cls, method)
    elif advice is not None:
        message = "Cannot overwrite attribute " + method.__name__ + " in class " + cls.__name__
        type_error(message + advice)


def _has_borrowed_init(cls: Any) -> bool:
    """Whether the class's `__init__` is a base's, which `Protocol` puts into the classes that implement one."""
    if type_lookup(cls, "_is_protocol") is not False:
        return False
    own = class_entry(cls, "__init__")
    return bool([base for base in cls.__mro__ if base is not cls and class_entry(base, "__init__") is own])


def _inherited_fields(cls: Any, frozen: Any) -> dict[str, Field]:
    table = {}
    frozen_base = thawed_base = False
    mro = cls.__mro__
    for index in range(len(mro) - 1, 0, -1):
        inherited = type_lookup(mro[index], "__dataclass_fields__")
        if inherited is not UNBOUND:
            for item in inherited.values():
                table[item.name] = item
            if mro[index].__dataclass_params__.frozen:
                frozen_base = True
            else:
                thawed_base = True
    if frozen_base and not frozen:
        type_error("cannot inherit non-frozen dataclass from a frozen one")
    if thawed_base and frozen:
        type_error("cannot inherit frozen dataclass from a non-frozen one")
    return table


def _own_fields(cls: Any, kw_only: Any) -> list[Field]:
    annotate = None
    annotations = cls.__dict__.get("__annotations_cache__", cls.__dict__.get("__annotations__"))
    if annotations is None:
        annotate = cls.__dict__.get("__annotate_func__")
        annotations = {} if annotate is None else annotate(4)

    declared = []
    marker_seen = False
    for name, annotation in annotations.items():
        kind = _kind_of(annotation)
        if kind != _KW_ONLY:
            item = _declare(cls, name, kind, kw_only)
            item._annotation = annotation
            item._annotate = annotate
            declared.append(item)
        elif marker_seen:
            type_error(f"{name!r} is KW_ONLY, but KW_ONLY has already been specified")
        else:
            marker_seen = kw_only = True

    for item in declared:
        if is_instance(cls.__dict__.get(item.name), Field):
            if item.default is MISSING:
                delattr(cls, item.name)
            else:
                setattr(cls, item.name, item.default)
    for name, value in cls.__dict__.items():
        if is_instance(value, Field) and name not in annotations:
            type_error(f"{name!r} is a field but has no type annotation")
    return declared


def _kind_of(annotation: Any) -> str:
    if annotation is KW_ONLY:
        return _KW_ONLY
    if annotation is InitVar or has_type(annotation, InitVar):
        return _INIT_VAR
    if not has_type(annotation, str):
        special = getattr(getattr(annotation, "__origin__", annotation), "_name", None)
        return _CLASS_VAR if special == "ClassVar" else _FIELD
    # The last part of the dotted name that the text starts with, inside any quotes.
    head = annotation[1:-1] if annotation[:1] == "'" or annotation[:1] == '"' else annotation
    if "[" in head:
        head = head[: head.find("[")]
    while "." in head:
        head = head[head.find(".") + 1 :]
    while head[:1] == " ":
        head = head[1:]
    if " " in head:
        head = head[: head.find(" ")]
    if head == "ClassVar":
        return _CLASS_VAR
    if head == "InitVar":
        return _INIT_VAR
    return _KW_ONLY if head == "KW_ONLY" else _FIELD


def _declare(cls: Any, name: str, kind: str, kw_only: Any) -> Field:
    default = getattr(cls, name, MISSING)
    if has_type(default, Member):
        default = MISSING
    item: Any = default if is_instance(default, Field) else field(default=default)
    item.name = name
    item._field_type = kind
    if kind != _FIELD and item.default_factory is not MISSING:
        type_error("field " + name + " cannot have a default factory")
    if kind == _CLASS_VAR:
        if item.kw_only is not MISSING:
            type_error("field " + name + " is a ClassVar but specifies kw_only")
    elif item.kw_only is MISSING:
        item.kw_only = kw_only
    if kind == _FIELD and type_lookup(type_of(item.default), "__hash__") is None:
        value_error(f"mutable default {type(item.default)} for field {name} is not allowed: use default_factory")
    return item


def _slot_names(cls: Any) -> Any:
    slots = cls.__dict__.get("__slots__", ())
    return (slots,) if is_instance(slots, str) else slots


def _has_default(item: Field) -> bool:
    return item.default is not MISSING or item.default_factory is not MISSING


def _init_method(cls: Any, inputs: list[Field], options: _DataclassParams) -> Any:
    positional = [item for item in inputs if item.init and not item.kw_only]
    for index in range(1, len(positional)):
        item, previous = positional[index], positional[index - 1]
        if _has_default(previous) and not _has_default(item):
            type_error(f"non-default argument {item.name!r} follows default argument {previous.name!r}")
    parameters = positional + [item for item in inputs if item.init and item.kw_only]

    # The plain default of a field that is no parameter stays on the class, unless a slot has displaced it.
    stored = [
        item
        for item in inputs
        if item._field_type == _FIELD
        and (item.init or item.default_factory is not MISSING or (options.slots and item.default is not MISSING))
    ]
    passed = None
    if hasattr(cls, "__post_init__"):
        passed = _sources([item for item in inputs if item._field_type == _INIT_VAR], positional)
    method = _methods.make_init(
        cls.__qualname__ + ".__init__",
        _names(parameters),
        tuple([not _has_default(item) for item in parameters]),
        len(positional),
        _sources(stored, positional),
        passed,
        bool(options.frozen),
    )
    # For `inspect.signature`.
    method._init_fields = tuple(parameters)
    method.__annotate__ = _init_annotations(tuple(parameters))
    return method


def _init_annotations(parameters: tuple[Field, ...]) -> Any:
    return lambda format: {**{item.name: item.type for item in parameters}, "return": None}


def _sources(items: list[Field], positional: list[Field]) -> Any:
    places = {positional[index].name: index for index in range(len(positional))}
    return (
        _names(items),
        tuple([places.get(item.name, _methods.KEYWORD_ONLY if item.init else NOT_A_PARAMETER) for item in items]),
        tuple([item.default for item in items]),
        tuple([None if item.default_factory is MISSING else item.default_factory for item in items]),
    )


def _with_slots(cls: Any, real: list[Field], weakref_slot: Any) -> Any:
    """A copy of the class that has `__slots__`, which cannot be added to one that exists."""
    if "__slots__" in cls.__dict__:
        type_error(cls.__name__ + " already specifies __slots__")
    names = _names(real)
    inherited = [name for base in cls.__mro__ for name in _slot_names(base)]
    if weakref_slot and [base for base in cls.__bases__ if type_lookup(base, "__weakref__") is not UNBOUND]:
        inherited.append("__weakref__")
    dropped = names + ("__dict__", "__weakref__")
    namespace = {name: value for name, value in cls.__dict__.items() if name not in dropped}
    wanted = names + ("__weakref__",) if weakref_slot else names
    slots = tuple([name for name in wanted if name not in inherited])
    docs = {item.name: item.doc for item in real if item.doc is not None and item.name in slots}
    namespace["__slots__"] = {name: docs.get(name) for name in slots} if docs else slots
    namespace["__qualname__"] = cls.__qualname__
    namespace["__module__"] = cls.__module__
    copy = type_of(cls)(cls.__name__, cls.__bases__, namespace)
    for member in namespace.values():
        _retarget_super(member, cls, copy)
    return copy


def _retarget_super(member: Any, old: Any, new: Any) -> None:
    """Points the cell that `super()` reads at the new class."""
    if is_instance(member, property):
        _retarget_super(member.fget, old, new)
        _retarget_super(member.fset, old, new)
        _retarget_super(member.fdel, old, new)
    elif is_instance(member, classmethod) or is_instance(member, staticmethod):
        _retarget_super(member.__func__, old, new)
    elif is_function(member):
        _retarget_super(getattr(member, "__wrapped__", None), old, new)
        for cell in function_attribute(member, "__closure__", ()):
            try:
                if cell.cell_contents is old:
                    cell.cell_contents = new
            except ValueError:
                # An empty cell is a variable of an enclosing function that is not yet assigned.
                pass


def _is_dataclass_instance(obj: Any) -> bool:
    return type_lookup(type_of(obj), "__dataclass_params__") is not UNBOUND


def is_dataclass(obj: Any) -> bool:
    """Whether this is a dataclass or an instance of one."""
    return type_lookup(obj if is_instance(obj, type) else type_of(obj), "__dataclass_params__") is not UNBOUND


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    """The fields, without `ClassVar` and `InitVar` pseudo-fields."""
    table = getattr(class_or_instance, "__dataclass_fields__", None)
    if table is None:
        type_error("must be called with a dataclass type or instance")
    return tuple([item for item in table.values() if item._field_type == _FIELD])


def replace(obj: Any, /, **changes: Any) -> Any:
    """A new instance that differs in these fields."""
    if not _is_dataclass_instance(obj):
        type_error("replace() should be called on dataclass instances")
    return obj.__dataclass_replace__(**changes)


def asdict(obj: Any, *, dict_factory: Any = dict) -> Any:
    """The fields as a dict, converting nested dataclasses and copying all else."""
    if not _is_dataclass_instance(obj):
        type_error("asdict() should be called on dataclass instances")
    return _convert(obj, dict_factory, True)


def astuple(obj: Any, *, tuple_factory: Any = tuple) -> Any:
    """The fields as a tuple, converting nested dataclasses and copying all else."""
    if not _is_dataclass_instance(obj):
        type_error("astuple() should be called on dataclass instances")
    return _convert(obj, tuple_factory, False)


def _is_atomic(value: Any) -> bool:
    cls = type_of(value)
    if value is None or cls is int or cls is float or cls is str or cls is bool or cls is bytes:
        return True
    return cls is complex or cls is range or is_instance(value, type) or is_function(value)


def _convert(value: Any, factory: Any, named: bool) -> Any:
    return for_its_class(_convert_one, value, factory, named)


def _convert_one(value: Any, factory: Any, named: bool) -> Any:
    if _is_atomic(value) or value is MISSING:
        return value
    cls = type_of(value)
    if _is_dataclass_instance(value):
        names, values = value.__dataclass_values__()
        items = [_convert(item, factory, named) for item in values]
        return factory([(names[index], items[index]) for index in range(len(items))] if named else items)
    if is_instance(value, list) or is_instance(value, tuple):
        items = [_convert(item, factory, named) for item in value]
        if cls is list:
            return items
        return cls(*items) if type_lookup(cls, "_fields") is not UNBOUND else cls(items)
    if is_instance(value, dict):
        pairs = [(_convert(key, factory, named), _convert(item, factory, named)) for key, item in value.items()]
        return cls(pairs) if type_lookup(cls, "default_factory") is UNBOUND else cls(value.default_factory, pairs)
    from copy import deepcopy

    return deepcopy(value)


def make_dataclass(
    cls_name: str,
    fields: Any,
    *,
    bases: Any = (),
    namespace: Any = None,
    module: Any = None,
    decorator: Any = dataclass,
    **options: Any,
) -> Any:
    """A new dataclass. Each field is a name, `(name, type)` or `(name, type, default)`."""
    from collections._namedtuple import _KEYWORDS  # type: ignore[import-not-found]

    body = {} if namespace is None else dict(namespace)
    annotations: dict[str, Any] = {}
    for item in fields:
        parts: Any = (item, __import__("typing").Any) if is_instance(item, str) else item
        if len(parts) != 2 and len(parts) != 3:
            type_error(f"Invalid field: {item!r}")
        name = parts[0]
        if not is_instance(name, str) or not name.isidentifier():
            type_error(f"Field names must be valid identifiers: {name!r}")
        if name in _KEYWORDS:
            type_error(f"Field names must not be keywords: {name!r}")
        if name in annotations:
            type_error(f"Field name duplicated: {name!r}")
        annotations[name] = parts[1]
        if len(parts) == 3:
            body[name] = parts[2]
    body["__annotations__"] = annotations
    body["__module__"] = "__main__" if module is None else module
    written = tuple(bases)
    resolved = resolve_bases(written)
    if resolved is not written:
        body["__orig_bases__"] = written
    return decorator(type(cls_name, resolved, body), **options)
