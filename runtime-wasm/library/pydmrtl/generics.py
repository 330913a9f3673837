"""What annotations evaluate to without an import: `list[int]`, `int | None`, and type parameters."""

from typing import Any

from .attributes import get_attr, get_attr_or_unbound, object_lookup
from .calls import call_unpacked
from .classes import qualified_name
from .errors import type_error
from .intrinsics import (
    UNBOUND,
    has_type,
    int_add,
    int_eq,
    is_function,
    is_instance,
    object_new,
    tuple_get,
    tuple_len,
    type_of,
)
from .markers import Small, builtin, getter, keyed
from .primitives.containers import tuple_from_list

hint_check: Any = None
"""Once `typing` is imported, checks a member of a `Union[...]` and turns a str into a `ForwardRef`."""


def install_hint_check(check: Any) -> None:
    global hint_check
    hint_check = check


def annotation_text(value: Any) -> str:
    if value is ...:
        return "..."
    if has_type(value, list):
        return annotations_text(value, "[", "]")
    if is_function(value):
        return f"{value.__module__}.{value.__qualname__}".removeprefix("builtins.")
    return qualified_name(value) if is_instance(value, type) else repr(value)


def annotations_text(values: Any, before: str, after: str) -> str:
    return f"{before}{', '.join([annotation_text(value) for value in values])}{after}"


def as_hints(item: Any) -> tuple[Any, ...]:
    return item if has_type(item, tuple) else (item,)


def is_type_variable(value: Any) -> bool:
    return get_attr_or_unbound(type_of(value), "__typing_subst__") is not UNBOUND


def variables_in(hints: Any) -> tuple[Any, ...]:
    found: list[Any] = []
    for hint in hints:
        if is_instance(hint, type):
            continue
        if is_type_variable(hint):
            inner: Any = (hint,)
        elif has_type(hint, list) or has_type(hint, tuple):
            inner = variables_in(hint)
        else:
            inner = getattr(hint, "__parameters__", ())
        for variable in inner:
            if variable not in found:
                found.append(variable)
    return tuple_from_list(found)


@keyed("count", "index")
def are_plain_hints(hints: tuple[Any, ...], count: Small, index: Small) -> bool:
    """Whether these are `count` classes or aliases, which need no checking. Inference decides `Stack[int]`."""
    if int_eq(index, tuple_len(hints)):
        return int_eq(index, count)
    hint = tuple_get(hints, index)
    if is_instance(hint, type) or has_type(hint, GenericAlias) or has_type(hint, Union):
        return are_plain_hints(hints, count, int_add(index, 1))
    return False


def substituted_hints(alias: Any, item: Any) -> Any:
    """The alias's arguments with `item` in place of its variables. Only a variable knows how to do that."""
    variables = alias.__parameters__
    if not variables:
        type_error(f"{alias!r} is not a generic class")
    return variables[0].__typing_substitute_all__(alias, item)


@builtin("GenericAlias", public=False, module="types")
class GenericAlias:
    _alias_origin: Any
    _alias_arguments: tuple[Any, ...]
    _alias_starred: bool

    def __new__(cls, origin: Any, arguments: Any, /) -> Any:
        return object_new(cls, origin, as_hints(arguments), False)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return call_unpacked(self._alias_origin, args, kwargs)

    @keyed("name")
    def __getattribute__(self, name: str, /) -> Any:
        if name == "__bases__" or name == "__copy__" or name == "__deepcopy__":
            raise AttributeError(f"'types.GenericAlias' object has no attribute '{name}'", name=name)
        value = object_lookup(self, name)
        return get_attr(self._alias_origin, name) if value is UNBOUND else value

    def __mro_entries__(self, bases: Any, /) -> tuple[Any]:
        return (self._alias_origin,)

    def __repr__(self) -> str:
        origin = f"{'*' if self._alias_starred else ''}{annotation_text(self._alias_origin)}["
        return annotations_text(self._alias_arguments, origin, "]" if self._alias_arguments else "()]")

    def __eq__(self, other: Any, /) -> Any:
        if not is_instance(other, GenericAlias):
            return NotImplemented
        same = self._alias_starred is other._alias_starred and self._alias_origin == other._alias_origin
        return same and self._alias_arguments == other._alias_arguments

    def __hash__(self) -> int:
        return hash(self._alias_origin) ^ hash(self._alias_arguments)

    def __getitem__(self, item: Any, /) -> Any:
        return object_new(GenericAlias, self._alias_origin, substituted_hints(self, item), self._alias_starred)

    def __iter__(self) -> Any:
        return iter((object_new(GenericAlias, self._alias_origin, self._alias_arguments, True),))

    def __instancecheck__(self, value: Any, /) -> bool:
        type_error("isinstance() argument 2 cannot be a parameterized generic")

    def __subclasscheck__(self, cls: Any, /) -> bool:
        type_error("issubclass() argument 2 cannot be a parameterized generic")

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

    @getter
    def __parameters__(self) -> tuple[Any, ...]:
        return variables_in(self._alias_arguments)

    @getter
    def __unpacked__(self) -> bool:
        return self._alias_starred


def generic_alias(cls: Any, item: Any) -> Any:
    return object_new(GenericAlias, cls, as_hints(item), False)


@builtin("Union", public=False, final=True, module="typing")
class Union:
    _union_members: tuple[Any, ...]

    def __class_getitem__(cls, item: Any, /) -> Any:
        return checked_union(as_hints(item))

    def __repr__(self) -> str:
        none = type_of(None)
        return " | ".join(["None" if member is none else annotation_text(member) for member in self._union_members])

    def __eq__(self, other: Any, /) -> Any:
        if not has_type(other, Union):
            return NotImplemented
        for member in self._union_members:
            if member not in other._union_members:
                return False
        return len(self._union_members) == len(other._union_members)

    def __hash__(self) -> int:
        mixed = 0
        for member in self._union_members:
            mixed ^= hash(member)
        return mixed

    def __getitem__(self, item: Any, /) -> Any:
        return checked_union(substituted_hints(self, item))

    def __mro_entries__(self, bases: Any, /) -> Any:
        type_error(f"Cannot subclass {self!r}")

    def __or__(self, other: Any, /) -> Any:
        return checked_union((self, other))

    def __ror__(self, other: Any, /) -> Any:
        return checked_union((other, self))

    @getter
    def __args__(self) -> tuple[Any, ...]:
        return self._union_members

    @getter
    def __origin__(self) -> Any:
        return Union

    @getter
    def __parameters__(self) -> tuple[Any, ...]:
        return variables_in(self._union_members)


def union_of(hints: Any) -> Any:
    members: list[Any] = []
    for hint in hints:
        for member in hint._union_members if has_type(hint, Union) else (type_of(None) if hint is None else hint,):
            if member not in members:
                members.append(member)
    if not members:
        type_error("Cannot take a Union of no types.")
    return members[0] if len(members) == 1 else object_new(Union, tuple_from_list(members))


def checked_union(hints: Any) -> Any:
    check = hint_check
    if check is None:
        return union_of(hints)
    return union_of([check(hint, "Union[arg, ...]: each arg must be a type.") for hint in hints])


def joins_union(value: Any) -> bool:
    return value is None or is_instance(value, type) or is_instance(value, GenericAlias) or has_type(value, Union)


def make_union(left: Any, right: Any) -> Any:
    return union_of((left, right)) if joins_union(left) and joins_union(right) else NotImplemented


def make_type_var(name: str) -> Any:
    import _typing  # type: ignore[import-not-found]

    return _typing.TypeVar(name, infer_variance=True)


def make_param_spec(name: str) -> Any:
    import _typing

    return _typing.ParamSpec(name, infer_variance=True)


def make_type_var_tuple(name: str) -> Any:
    import _typing

    return _typing.TypeVarTuple(name)


def defer_type_part(parameter: Any, part: str, compute: Any) -> None:
    """`part` is "bound", "constraints" or "default". `compute()` gives it when it is first asked for."""
    parameter.__typing_defer__(part, compute)


def generic_base(parameters: tuple[Any, ...]) -> Any:
    """The base that `class C[T]` has after those that it names."""
    import _typing

    return _typing.generic_base(parameters)


def make_type_alias(name: str, compute: Any, parameters: tuple[Any, ...]) -> Any:
    import _typing

    return _typing.lazy_alias(name, compute, parameters)
