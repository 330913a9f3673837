"""The built-in descriptors other than functions."""

from typing import Any, NoReturn

from .attributes import get_attr, get_attr_or_unbound, instance_dict, needed_dict, no_attribute, own_attr
from .calls import call, call_unpacked
from .classes import qualified_name
from .errors import attribute_error, type_error, type_name
from .functions import Function, Method
from .generics import generic_alias
from .intrinsics import UNBOUND, has_type, invoke, name_set, object_new, slot_get, slot_index, slot_set, type_of
from .markers import Small, builtin, getter, inline, keyed, outline


@builtin("getset_descriptor", public=False, final=True)
class Getter:
    _getter_read: Any
    _getter_write: Any
    _getter_name: str

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        return self if instance is None else invoke(self._getter_read, instance)

    def __set__(self, instance: Any, value: Any, /) -> None:
        write = self._getter_write
        if write is None:
            not_writable(self._getter_name, type_name(instance))
        invoke(write, instance, value)

    def __delete__(self, instance: Any, /) -> None:
        name = self._getter_name
        if self._getter_write is None:
            not_writable(name, type_name(instance))
        if name == "__dict__":
            invoke(self._getter_write, instance, {})
        elif has_type(instance, Function) and name != "__name__" and name != "__qualname__":
            invoke(self._getter_write, instance, {} if name == "__annotations__" else None)
        else:
            type_error(f"cannot delete '{name}' attribute of '{type_name(instance)}' objects")

    @getter
    def __name__(self) -> str:
        return self._getter_name


@outline
def not_writable(name: str, class_name: str) -> NoReturn:
    attribute_error(f"attribute '{name}' of '{class_name}' objects is not writable", name)


@builtin("member_descriptor", public=False, final=True)
class Member:
    """An entry of `__slots__`."""

    _member_name: str
    _member_slot: str
    _member_class: Any

    @inline
    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        if instance is None:
            return self
        value = slot_get(instance, member_index(self, instance), self._member_slot)
        if value is UNBOUND:
            no_attribute(name_in_errors(type_of(instance)), self._member_name)
        return value

    @inline
    def __set__(self, instance: Any, value: Any, /) -> None:
        slot_set(instance, member_index(self, instance), self._member_slot, value)

    def __delete__(self, instance: Any, /) -> None:
        index = member_index(self, instance)
        if slot_get(instance, index, self._member_slot) is UNBOUND:
            attribute_error(self._member_name, self._member_name)
        slot_set(instance, index, self._member_slot, UNBOUND)

    def __repr__(self) -> str:
        return f"<member '{self._member_name}' of '{self._member_class._class_name}' objects>"

    @getter
    def __name__(self) -> str:
        return self._member_name


def name_in_errors(cls: Any) -> str:
    return cls._class_qualname if cls._class_module == "__main__" else qualified_name(cls)


@inline
def member_index(member: Any, instance: Any) -> Small:
    index = slot_index(type_of(instance), member._member_slot)
    if index < 0:
        wrong_member(member._member_name, member._member_class._class_name, type_name(instance))
    return index


@outline
def wrong_member(name: str, owner: str, got: str) -> NoReturn:
    type_error(f"descriptor '{name}' for '{owner}' objects doesn't apply to a '{got}' object")


def is_abstract(function: Any) -> bool:
    flag = get_attr_or_unbound(function, "__isabstractmethod__")
    return flag is not UNBOUND and bool(flag)


@keyed("name")
def wrapper_attribute(wrapper: Any, name: str) -> Any:
    """CPython copies these from the function at once, which would cost every `staticmethod` a dict."""
    value = own_attr(wrapper, name)
    return get_attr(wrapper._wrapped, name) if value is UNBOUND else value


@builtin("staticmethod", has_dict=True)
class StaticMethod:
    _wrapped: Any

    def __new__(cls, function: Any = None, /, *args: Any, **kwargs: Any) -> Any:
        return object_new(cls, function)

    def __init__(self, function: Any, /) -> None:
        self._wrapped = function

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        return self._wrapped

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return call_unpacked(self._wrapped, args, kwargs)

    @getter
    def __func__(self) -> Any:
        return self._wrapped

    @getter
    def __wrapped__(self) -> Any:
        return self._wrapped

    def __repr__(self) -> str:
        return f"<staticmethod({self._wrapped!r})>"

    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @getter
    def __dict__(self) -> Any:
        return instance_dict(self)

    @getter
    def __name__(self) -> Any:
        return wrapper_attribute(self, "__name__")

    def _set___name__(self, value: Any) -> None:
        name_set(needed_dict(self), "__name__", value)

    @getter
    def __qualname__(self) -> Any:
        return wrapper_attribute(self, "__qualname__")

    def _set___qualname__(self, value: Any) -> None:
        name_set(needed_dict(self), "__qualname__", value)

    @getter
    def __module__(self) -> Any:
        return wrapper_attribute(self, "__module__")

    def _set___module__(self, value: Any) -> None:
        name_set(needed_dict(self), "__module__", value)

    @getter
    def __doc__(self) -> Any:
        return wrapper_attribute(self, "__doc__")

    def _set___doc__(self, value: Any) -> None:
        name_set(needed_dict(self), "__doc__", value)

    @getter
    def __annotations__(self) -> Any:
        return wrapper_attribute(self, "__annotations__")

    def _set___annotations__(self, value: Any) -> None:
        name_set(needed_dict(self), "__annotations__", value)

    @getter
    def __isabstractmethod__(self) -> bool:
        return is_abstract(self._wrapped)


@builtin("classmethod", has_dict=True)
class ClassMethod:
    _wrapped: Any

    def __new__(cls, function: Any = None, /, *args: Any, **kwargs: Any) -> Any:
        return object_new(cls, function)

    def __init__(self, function: Any, /) -> None:
        self._wrapped = function

    @inline
    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        return object_new(Method, self._wrapped, type_of(instance) if owner is None else owner)

    @getter
    def __func__(self) -> Any:
        return self._wrapped

    @getter
    def __wrapped__(self) -> Any:
        return self._wrapped

    def __repr__(self) -> str:
        return f"<classmethod({self._wrapped!r})>"

    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @getter
    def __dict__(self) -> Any:
        return instance_dict(self)

    @getter
    def __name__(self) -> Any:
        return wrapper_attribute(self, "__name__")

    def _set___name__(self, value: Any) -> None:
        name_set(needed_dict(self), "__name__", value)

    @getter
    def __qualname__(self) -> Any:
        return wrapper_attribute(self, "__qualname__")

    def _set___qualname__(self, value: Any) -> None:
        name_set(needed_dict(self), "__qualname__", value)

    @getter
    def __module__(self) -> Any:
        return wrapper_attribute(self, "__module__")

    def _set___module__(self, value: Any) -> None:
        name_set(needed_dict(self), "__module__", value)

    @getter
    def __doc__(self) -> Any:
        return wrapper_attribute(self, "__doc__")

    def _set___doc__(self, value: Any) -> None:
        name_set(needed_dict(self), "__doc__", value)

    @getter
    def __annotations__(self) -> Any:
        return wrapper_attribute(self, "__annotations__")

    def _set___annotations__(self, value: Any) -> None:
        name_set(needed_dict(self), "__annotations__", value)

    @getter
    def __isabstractmethod__(self) -> bool:
        return is_abstract(self._wrapped)


@builtin("property")
class Property:
    _property_get: Any
    _property_set: Any
    _property_delete: Any
    _property_doc: Any
    _property_name: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return object_new(cls, None, None, None, None, None)

    def __init__(self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: Any = None) -> None:
        self._property_get = fget
        self._property_set = fset
        self._property_delete = fdel
        self._property_doc = doc

    @inline
    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        if instance is None:
            return self
        function = self._property_get
        if function is None:
            property_lacks(property_name(self), type_of(instance)._class_qualname, "getter")
        return call(function, instance)

    @inline
    def __set__(self, instance: Any, value: Any, /) -> None:
        function = self._property_set
        if function is None:
            property_lacks(property_name(self), type_of(instance)._class_qualname, "setter")
        call(function, instance, value)

    def __delete__(self, instance: Any, /) -> None:
        function = self._property_delete
        if function is None:
            property_lacks(property_name(self), type_of(instance)._class_qualname, "deleter")
        call(function, instance)

    def __set_name__(self, owner: Any, name: Any, /) -> None:
        self._property_name = name

    @getter
    def fget(self) -> Any:
        return self._property_get

    @getter
    def fset(self) -> Any:
        return self._property_set

    @getter
    def fdel(self) -> Any:
        return self._property_delete

    @getter
    def __name__(self) -> Any:
        if self._property_name is None and self._property_get is None:
            no_attribute("property", "__name__")
        return self._property_get.__name__ if self._property_name is None else self._property_name

    def _set___name__(self, value: Any) -> None:
        self._property_name = value

    @getter
    def __doc__(self) -> Any:
        doc, function = self._property_doc, self._property_get
        return getattr(function, "__doc__", None) if doc is None and function is not None else doc

    def _set___doc__(self, value: Any) -> None:
        self._property_doc = value

    @getter
    def __isabstractmethod__(self) -> bool:
        return is_abstract(self._property_get) or is_abstract(self._property_set) or is_abstract(self._property_delete)

    def getter(self, function: Any, /) -> Any:
        return type_of(self)(function, self._property_set, self._property_delete, self._property_doc)

    def setter(self, function: Any, /) -> Any:
        return type_of(self)(self._property_get, function, self._property_delete, self._property_doc)

    def deleter(self, function: Any, /) -> Any:
        return type_of(self)(self._property_get, self._property_set, function, self._property_doc)


@outline
def property_lacks(name: Any, class_name: str, part: str) -> NoReturn:
    named = "" if name is None else f" '{name}'"
    raise AttributeError(f"property{named} of '{class_name}' object has no {part}")


def property_name(descriptor: Any) -> Any:
    name, function = descriptor._property_name, descriptor._property_get
    return function._function_code._code_name if name is None and has_type(function, Function) else name
