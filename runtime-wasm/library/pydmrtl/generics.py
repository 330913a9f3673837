"""What annotations evaluate to: `list[int]`, `int | None`, type variables and aliases."""

from typing import Any

from .attributes import get_attr, object_lookup
from .calls import call_unpacked
from .classes import qualified_name
from .intrinsics import UNBOUND, has_type, is_instance, object_new, type_of
from .markers import builtin, getter, keyed
from .primitives.containers import tuple_from_list


def annotation_text(value: Any) -> str:
    if value is ...:
        return "..."
    if value is type_of(None):
        return "None"
    if has_type(value, list):
        return f"[{', '.join([annotation_text(item) for item in value])}]"
    return qualified_name(value) if is_instance(value, type) else repr(value)


@builtin("GenericAlias", public=False, final=True, module="types")
class GenericAlias:
    _alias_origin: Any
    _alias_arguments: tuple[Any, ...]

    def __new__(cls, origin: Any, arguments: Any, /) -> Any:
        return generic_alias(origin, arguments)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return call_unpacked(self._alias_origin, args, kwargs)

    @keyed("name")
    def __getattribute__(self, name: str, /) -> Any:
        value = object_lookup(self, name)
        return get_attr(self._alias_origin, name) if value is UNBOUND else value

    def __mro_entries__(self, bases: Any, /) -> tuple[Any]:
        return (self._alias_origin,)

    def __repr__(self) -> str:
        listed = ", ".join([annotation_text(argument) for argument in self._alias_arguments])
        return f"{annotation_text(self._alias_origin)}[{listed or '()'}]"

    def __eq__(self, other: Any, /) -> Any:
        if not has_type(other, GenericAlias):
            return NotImplemented
        return self._alias_origin == other._alias_origin and self._alias_arguments == other._alias_arguments

    def __hash__(self) -> int:
        return hash(self._alias_origin) ^ hash(self._alias_arguments)

    def __or__(self, other: Any, /) -> Any:
        return make_union(self, other)

    def __ror__(self, other: Any, /) -> Any:
        return make_union(other, self)

    @getter
    def __origin__(self) -> Any:
        return self._alias_origin

    @getter
    def __args__(self) -> tuple[Any, ...]:
        return self._alias_arguments


def generic_alias(cls: Any, item: Any) -> Any:
    return object_new(GenericAlias, cls, item if has_type(item, tuple) else (item,))


@builtin("Union", public=False, final=True, module="typing")
class Union:
    _union_members: tuple[Any, ...]

    def __repr__(self) -> str:
        return " | ".join([annotation_text(member) for member in self._union_members])

    def __eq__(self, other: Any, /) -> Any:
        if not has_type(other, Union):
            return NotImplemented
        return frozenset(self._union_members) == frozenset(other._union_members)

    def __hash__(self) -> int:
        return hash(frozenset(self._union_members))

    def __or__(self, other: Any, /) -> Any:
        return make_union(self, other)

    def __ror__(self, other: Any, /) -> Any:
        return make_union(other, self)

    @getter
    def __args__(self) -> tuple[Any, ...]:
        return self._union_members


def union_members(value: Any) -> Any:
    if has_type(value, Union):
        return value._union_members
    if value is None:
        return (type_of(None),)
    if is_instance(value, type) or has_type(value, GenericAlias) or has_type(value, TypeVar):
        return (value,)
    return (value,) if has_type(value, TypeAliasType) else None


def make_union(left: Any, right: Any) -> Any:
    first, second = union_members(left), union_members(right)
    if first is None or second is None:
        return NotImplemented
    members = list(first)
    for member in second:
        if member not in members:
            members.append(member)
    return members[0] if len(members) == 1 else object_new(Union, tuple_from_list(members))


@builtin("TypeVar", public=False, final=True, module="typing")
class TypeVar:
    _variable_name: str

    def __repr__(self) -> str:
        return self._variable_name

    def __or__(self, other: Any, /) -> Any:
        return make_union(self, other)

    def __ror__(self, other: Any, /) -> Any:
        return make_union(other, self)

    @getter
    def __name__(self) -> str:
        return self._variable_name


def make_type_var(name: str) -> Any:
    return object_new(TypeVar, name)


@builtin("TypeAliasType", public=False, final=True, module="typing")
class TypeAliasType:
    _alias_name: str
    _alias_compute: Any
    _alias_parameters: tuple[Any, ...]
    _alias_value: Any

    def __repr__(self) -> str:
        return self._alias_name

    def __getitem__(self, item: Any, /) -> Any:
        return generic_alias(self, item)

    def __or__(self, other: Any, /) -> Any:
        return make_union(self, other)

    def __ror__(self, other: Any, /) -> Any:
        return make_union(other, self)

    @getter
    def __name__(self) -> str:
        return self._alias_name

    @getter
    def __type_params__(self) -> tuple[Any, ...]:
        return self._alias_parameters

    @getter
    def __value__(self) -> Any:
        value = self._alias_value
        if value is UNBOUND:
            compute = self._alias_compute
            value = self._alias_value = compute()
        return value


def make_type_alias(name: str, compute: Any, parameters: tuple[Any, ...]) -> Any:
    return object_new(TypeAliasType, name, compute, parameters, UNBOUND)
