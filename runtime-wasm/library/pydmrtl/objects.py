"""`object`, the singletons and `super`."""

from typing import Any, NoReturn

from .attributes import (
    attribute_name,
    default_dir,
    descriptor_get,
    lacks_attribute,
    no_attribute,
    object_del_attr,
    object_lookup,
    object_set_attr,
)
from .calls import call_special
from .classes import allocate, class_entry, no_arguments, qualified_name
from .copying import default_reduction, default_state
from .errors import not_implemented, runtime_error, type_error, type_error_about, type_name
from .intrinsics import (
    UNBOUND,
    dict_len,
    int_lt,
    is_instance,
    is_subtype,
    object_new,
    tuple_len,
    type_lookup,
    type_lookup_after,
    type_of,
)
from .markers import builtin, fresh, getter, inline, keyed, outline
from .primitives.numbers import int_to_text
from .primitives.system import address_of
from .strings import to_repr, to_str


def address_text(value: Any) -> str:
    return f"0x{int_to_text(address_of(value), 16)}"


@outline
def unsafe_allocation(name: str) -> NoReturn:
    type_error(f"object.__new__({name}) is not safe, use {name}.__new__()")


@builtin("object")
class Object:
    @fresh
    def __new__(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not is_instance(cls, type):
            type_error_about("object.__new__(X): X is not a type object (", type_name(cls), ")")
        if int_lt(0, tuple_len(args)) or int_lt(0, dict_len(kwargs)):
            if type_lookup(cls, "__new__") is not type_lookup(object, "__new__"):
                type_error("object.__new__() takes exactly one argument (the type to instantiate)")
            if type_lookup(cls, "__init__") is type_lookup(object, "__init__"):
                no_arguments(cls._class_name)
        if cls._class_layout is not object:
            unsafe_allocation(cls._class_name)
        return allocate(cls)

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        if int_lt(0, tuple_len(args)) or int_lt(0, dict_len(kwargs)):
            if type_lookup(type_of(self), "__init__") is not type_lookup(object, "__init__"):
                type_error("object.__init__() takes exactly one argument (the instance to initialize)")
            if type_lookup(type_of(self), "__new__") is type_lookup(object, "__new__"):
                rest = ".__init__() takes exactly one argument (the instance to initialize)"
                type_error_about("", type_name(self), rest)

    @classmethod
    def __init_subclass__(cls: Any, /, **kwargs: Any) -> None:
        if int_lt(0, dict_len(kwargs)):
            type_error_about("", cls._class_qualname, ".__init_subclass__() takes no keyword arguments")

    @classmethod
    def __subclasshook__(cls, subclass: Any, /) -> Any:
        return NotImplemented

    @keyed("name")
    def __getattribute__(self, name: str, /) -> Any:
        if is_instance(self, type):
            # Inference cannot tell which bound method has which receiver. Without this check, a computed
            # `getattr` would seem to reach `type.__setattr__`, and so to change every class.
            not_implemented("object.__getattribute__ is not supported for a class; use type.__getattribute__")
        value = object_lookup(self, attribute_name(name))
        if value is UNBOUND and is_instance(self, type):
            value = class_entry(self, attribute_name(name))
        if value is UNBOUND:
            lacks_attribute(self, type_name(self), name)
        return value

    @keyed("name")
    def __setattr__(self, name: str, value: Any, /) -> None:
        if is_instance(self, type):
            type_error_about("can't apply this __setattr__ to ", type_name(self), " object")
        object_set_attr(self, attribute_name(name), value)

    @keyed("name")
    def __delattr__(self, name: str, /) -> None:
        object_del_attr(self, attribute_name(name))

    def __getstate__(self) -> Any:
        return default_state(self)

    def __reduce__(self) -> Any:
        return default_reduction(self)

    def __reduce_ex__(self, protocol: Any, /) -> Any:
        return self.__reduce__()

    def __dir__(self) -> list[str]:
        return default_dir(self)

    def __repr__(self) -> str:
        return f"<{qualified_name(type_of(self))} object at {address_text(self)}>"

    def __str__(self) -> str:
        return to_repr(self)

    def __format__(self, spec: str, /) -> str:
        if not is_instance(spec, str):
            type_error_about("__format__() argument must be str, not ", type_name(spec), "")
        if spec:
            type_error_about("unsupported format string passed to ", type_name(self), ".__format__")
        return to_str(self)

    def __hash__(self) -> int:
        return address_of(self)

    def __eq__(self, other: Any, /) -> Any:
        return True if self is other else NotImplemented

    def __ne__(self, other: Any, /) -> Any:
        equal = call_special(self, "__eq__", other)
        return equal if equal is NotImplemented else not equal

    def __lt__(self, other: Any, /) -> Any:
        return NotImplemented

    def __le__(self, other: Any, /) -> Any:
        return NotImplemented

    def __gt__(self, other: Any, /) -> Any:
        return NotImplemented

    def __ge__(self, other: Any, /) -> Any:
        return NotImplemented

    @getter
    def __class__(self) -> Any:
        return type_of(self)

    def _set___class__(self, value: Any) -> None:
        not_implemented("assigning __class__ is not supported")

    __doc__ = None


@builtin("NoneType", public=False, final=True)
class NoneType:
    def __new__(cls) -> Any:
        return None

    def __repr__(self) -> str:
        return "None"

    def __bool__(self) -> bool:
        return False

    def __hash__(self) -> int:
        return 0xFCA86420


@builtin("NotImplementedType", public=False, final=True)
class NotImplementedType:
    def __new__(cls) -> Any:
        return NotImplemented

    def __repr__(self) -> str:
        return "NotImplemented"

    def __bool__(self) -> bool:
        type_error("NotImplemented should not be used in a boolean context")


@builtin("ellipsis", public=False, final=True)
class EllipsisType:
    def __new__(cls) -> Any:
        return ELLIPSIS

    def __repr__(self) -> str:
        return "Ellipsis"


NOT_IMPLEMENTED = NotImplementedType()
ELLIPSIS = EllipsisType()


@builtin("super", final=True)
class Super:
    _super_after: Any
    _super_instance: Any
    _super_class: Any

    @inline
    def __new__(cls, after: Any = UNBOUND, instance: Any = UNBOUND, /) -> Any:
        if after is UNBOUND:
            runtime_error("super(): no arguments")
        if not is_instance(after, type):
            type_error_about("super() argument 1 must be a type, not ", type_name(after), "")
        if instance is UNBOUND:
            not_implemented("super() with one argument is not supported")
        if is_instance(instance, type) and is_subtype(instance, after):
            return object_new(Super, after, UNBOUND, instance)
        if is_instance(instance, after):
            return object_new(Super, after, instance, type_of(instance))
        given = f"type {instance._class_name}" if is_instance(instance, type) else f"instance of {type_name(instance)}"
        kinds = f"{given}) is not an instance or subtype of type ({after._class_name}"
        type_error_about("super(type, obj): obj (", kinds, ").")

    @inline
    @keyed("name")
    def __getattribute__(self, name: str, /) -> Any:
        found = type_lookup_after(self._super_class, self._super_after, name)
        if found is not UNBOUND and name != "__class__":
            return descriptor_get(found, self._super_instance, self._super_class)
        value = object_lookup(self, name)
        if value is UNBOUND:
            no_attribute("super", name)
        return value

    def __repr__(self) -> str:
        return f"<super: <class '{self._super_after._class_name}'>, <{self._super_class._class_name} object>>"

    @getter
    def __thisclass__(self) -> Any:
        return self._super_after

    @getter
    def __self__(self) -> Any:
        return self._super_class if self._super_instance is UNBOUND else self._super_instance

    @getter
    def __self_class__(self) -> Any:
        return self._super_class


@builtin("id")
def builtin_id(value: Any, /) -> int:
    return address_of(value)
