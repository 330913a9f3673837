"""Type hints. Nothing enforces them, so these objects only describe themselves and serve as bases."""

from abc import ABCMeta as _ABCMeta
from typing import Any as _Any

from pydmrtl.errors import type_error
from pydmrtl.generics import Union as _UnionType
from pydmrtl.generics import annotation_text
from pydmrtl.intrinsics import UNBOUND, has_type, is_instance, is_subtype, object_new, type_lookup

TYPE_CHECKING = False


def _as_arguments(item: _Any) -> tuple[_Any, ...]:
    return item if has_type(item, tuple) else (item,)


class _Hint:
    """What can be a member of a union."""

    def __or__(self, other: _Any) -> _Any:
        return _union((self, other))

    def __ror__(self, other: _Any) -> _Any:
        return _union((other, self))


class _SpecialForm(_Hint):
    def __init__(self, name: str) -> None:
        self._name = self.__name__ = name

    def __repr__(self) -> str:
        return "typing." + self._name

    def __getitem__(self, item: _Any) -> _Any:
        if self is Optional:
            return _union((item, None))
        if self is Union:
            return _union(_as_arguments(item))
        return _GenericAlias(self, _as_arguments(item))

    def __call__(self, *args: _Any, **kwargs: _Any) -> _Any:
        type_error(f"Cannot instantiate {self!r}")

    def __instancecheck__(self, instance: _Any) -> bool:
        type_error(f"{self!r} cannot be used with isinstance()")


class _ClassAlias(_SpecialForm):
    """A name such as `List` or `Iterable`, which stands for a class."""

    def __init__(self, name: str, builtin: _Any = None) -> None:
        self._name = self.__name__ = name
        self._builtin = builtin

    @property
    def __origin__(self) -> _Any:
        if self._builtin is not None:
            return self._builtin
        import collections
        from collections import abc

        name = self._name
        if name == "DefaultDict" or name == "Deque":
            return collections.defaultdict if name == "DefaultDict" else collections.deque
        if name == "Counter" or name == "OrderedDict" or name == "ChainMap":
            return getattr(collections, name)
        return getattr(abc, "Set" if name == "AbstractSet" else name)

    def __mro_entries__(self, bases: _Any) -> tuple[_Any, ...]:
        return (self.__origin__,)

    def __call__(self, *args: _Any, **kwargs: _Any) -> _Any:
        if self._builtin is not None:
            type_error(f"Type {self._name} cannot be instantiated; use {self._builtin.__name__}() instead")
        return self.__origin__(*args, **kwargs)

    def __instancecheck__(self, instance: _Any) -> bool:
        return isinstance(instance, self.__origin__)

    def __subclasscheck__(self, subclass: _Any) -> bool:
        return issubclass(subclass, self.__origin__)


class _GenericAlias(_Hint):
    """A subscripted class or special form."""

    def __init__(self, subscripted: _Any, arguments: tuple[_Any, ...]) -> None:
        self._subscripted = subscripted
        self.__args__ = arguments

    @property
    def __origin__(self) -> _Any:
        return self._subscripted.__origin__ if is_instance(self._subscripted, _ClassAlias) else self._subscripted

    @property
    def __parameters__(self) -> tuple[_Any, ...]:
        return _variables_in(self.__args__)

    def __getitem__(self, item: _Any) -> _Any:
        variables, values = self.__parameters__, _as_arguments(item)
        if not variables:
            type_error(f"{self!r} is not a generic class")
        if len(values) != len(variables):
            amount = "many" if len(values) > len(variables) else "few"
            type_error(f"Too {amount} arguments for {self!r}; actual {len(values)}, expected {len(variables)}")
        arguments = tuple([_substitute(argument, variables, values) for argument in self.__args__])
        return _GenericAlias(self._subscripted, arguments)

    def __getattr__(self, name: str) -> _Any:
        if name[:2] == "__" and name != "__name__" and name != "__qualname__":
            raise AttributeError(name)
        return getattr(self._subscripted, name)

    def __call__(self, *args: _Any, **kwargs: _Any) -> _Any:
        return self._subscripted(*args, **kwargs)

    def __mro_entries__(self, bases: _Any) -> tuple[_Any, ...]:
        if self._subscripted is Generic:
            # Naming `Generic` ahead of a base that derives from it would leave no consistent MRO.
            seen = False
            for base in bases:
                if base is Protocol or (seen and has_type(base, _GenericAlias) and _is_generic(base._subscripted)):
                    return ()
                seen = seen or base is self
        return (self.__origin__,)

    def __instancecheck__(self, instance: _Any) -> bool:
        return self.__subclasscheck__(type(instance))

    def __subclasscheck__(self, subclass: _Any) -> bool:
        type_error("Subscripted generics cannot be used with class and instance checks")

    def __eq__(self, other: _Any) -> _Any:
        if not has_type(other, _GenericAlias):
            return NotImplemented
        if self._subscripted is not other._subscripted or len(self.__args__) != len(other.__args__):
            return False
        if self._subscripted is Literal:
            return all([argument in other.__args__ for argument in self.__args__])
        return self.__args__ == other.__args__

    def __hash__(self) -> int:
        return hash(self._subscripted) ^ len(self.__args__)

    def __repr__(self) -> str:
        shown = [annotation_text(argument) for argument in self.__args__]
        return annotation_text(self._subscripted) + "[" + (", ".join(shown) or "()") + "]"


def _union(members: tuple[_Any, ...]) -> _Any:
    distinct = []
    for member in members:
        nested = has_type(member, _UnionType)
        for part in member.__args__ if nested else (type(None) if member is None else member,):
            if part not in distinct:
                distinct.append(part)
    if not distinct:
        type_error("Cannot take a Union of no types.")
    return distinct[0] if len(distinct) == 1 else object_new(_UnionType, tuple(distinct))


def _variables_in(arguments: _Any) -> tuple[_Any, ...]:
    found: list[_Any] = []
    for argument in arguments:
        if is_instance(argument, _Variable):
            inner: tuple[_Any, ...] = (argument,)
        elif has_type(argument, list):
            inner = _variables_in(argument)
        else:
            inner = () if is_instance(argument, type) else _variables_in(getattr(argument, "__args__", ()))
        found += [variable for variable in inner if variable not in found]
    return tuple(found)


def _substitute(argument: _Any, variables: tuple[_Any, ...], values: tuple[_Any, ...]) -> _Any:
    if is_instance(argument, _Variable):
        return values[variables.index(argument)]
    if has_type(argument, list):
        return [_substitute(item, variables, values) for item in argument]
    if has_type(argument, _UnionType):
        return _union(tuple([_substitute(item, variables, values) for item in argument.__args__]))
    inner = _variables_in((argument,))
    return argument[tuple([_substitute(variable, variables, values) for variable in inner])] if inner else argument


class _Variable(_Hint):
    def __init__(
        self,
        name: str,
        *,
        bound: _Any = None,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
        default: _Any = None,
    ) -> None:
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        self.__name__ = name
        self.__bound__ = bound
        self.__covariant__ = covariant
        self.__contravariant__ = contravariant
        self.__infer_variance__ = infer_variance
        self.__default__ = default

    def __repr__(self) -> str:
        if self.__infer_variance__:
            return self.__name__
        return ("+" if self.__covariant__ else "-" if self.__contravariant__ else "~") + self.__name__


class TypeVar(_Variable):
    """A type variable."""

    def __init__(self, name: str, *constraints: _Any, **options: _Any) -> None:
        if len(constraints) == 1:
            type_error("A single constraint is not allowed")
        super().__init__(name, **options)
        if constraints and self.__bound__ is not None:
            type_error("Constraints cannot be combined with bound=...")
        self.__constraints__ = constraints


class ParamSpec(_Variable):
    """A variable that stands for a function's parameters."""


class Any:
    """The type that is compatible with every other."""

    def __new__(cls, *args: _Any, **kwargs: _Any) -> _Any:
        if cls is Any:
            type_error("Any cannot be instantiated")
        return object.__new__(cls)


class Generic:
    """A base that makes a class subscriptable."""

    __slots__ = ()

    def __class_getitem__(cls, item: _Any) -> _Any:
        return _GenericAlias(cls, _as_arguments(item))


def _is_generic(value: _Any) -> bool:
    return is_instance(value, type) and is_subtype(value, Generic)


# What a class's dict holds without its author having asked for it.
_NOT_MEMBERS = (
    "__abstractmethods__",
    "__annotate_func__",
    "__annotations__",
    "__annotations_cache__",
    "__dict__",
    "__doc__",
    "__firstlineno__",
    "__init__",
    "__module__",
    "__orig_bases__",
    "__slots__",
    "__static_attributes__",
    "__type_params__",
    "__weakref__",
    "_abc_registry",
    "_protocol_members",
)


class _ProtocolMeta(_ABCMeta):
    def __instancecheck__(cls, instance: _Any) -> bool:
        if super().__subclasscheck__(type(instance)):
            return True
        return _is_protocol(cls) and all([hasattr(instance, name) for name in _checked_members(cls)])

    def __subclasscheck__(cls, subclass: _Any) -> bool:
        if super().__subclasscheck__(subclass):
            return True
        return _is_protocol(cls) and all([type_lookup(subclass, name) is not UNBOUND for name in _checked_members(cls)])


class Protocol(Generic, metaclass=_ProtocolMeta):
    """A base for classes that describe an interface by its members."""

    __slots__ = ()


def _is_protocol(cls: _Any) -> bool:
    return Protocol in cls.__bases__


def _checked_members(cls: _Any) -> _Any:
    members = getattr(cls, "_protocol_members", None)
    if members is None:
        type_error("Instance and class checks can only be used with @runtime_checkable protocols")
    return members


def runtime_checkable(cls: _Any) -> _Any:
    """Lets `isinstance` test for a protocol's members."""
    if not _is_protocol(cls):
        type_error(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    members: list[str] = []
    for base in cls.__mro__:
        if _is_protocol(base):
            annotate = base.__dict__.get("__annotate_func__")
            annotated = base.__dict__.get("__annotations__", ()) if annotate is None else annotate(4)
            members += [name for name in list(base.__dict__) + list(annotated) if name not in _NOT_MEMBERS]
    cls._protocol_members = tuple(members)
    return cls


class NewType(_Hint):
    """A distinct name for a type. Calling it gives its argument."""

    def __init__(self, name: str, tp: _Any) -> None:
        self.__name__ = self.__qualname__ = name
        self.__supertype__ = tp

    def __call__(self, value: _Any, /) -> _Any:
        return value


def cast(typ: _Any, val: _Any) -> _Any:
    return val


def assert_type(val: _Any, typ: _Any, /) -> _Any:
    return val


def assert_never(arg: _Any, /) -> _Any:
    shown = repr(arg)
    raise AssertionError("Expected code to be unreachable, but got: " + (shown[:100] + "..." if shown[100:] else shown))


def _overloaded(*args: _Any, **kwargs: _Any) -> _Any:
    raise NotImplementedError(
        "You should not call an overloaded function. A series of @overload-decorated functions "
        "outside a stub module should always be followed by an implementation that is not @overload-ed."
    )


def overload(func: _Any) -> _Any:
    return _overloaded


def final(f: _Any) -> _Any:
    try:
        f.__final__ = True
    except AttributeError, TypeError:
        pass
    return f


def override(method: _Any, /) -> _Any:
    try:
        method.__override__ = True
    except AttributeError, TypeError:
        pass
    return method


def no_type_check(arg: _Any) -> _Any:
    return arg


def get_origin(tp: _Any) -> _Any:
    if has_type(tp, _UnionType):
        return Union
    return None if is_instance(tp, type) else getattr(tp, "__origin__", None)


def get_args(tp: _Any) -> _Any:
    return () if is_instance(tp, type) else getattr(tp, "__args__", ())


Annotated = _SpecialForm("Annotated")
ClassVar = _SpecialForm("ClassVar")
Concatenate = _SpecialForm("Concatenate")
Final = _SpecialForm("Final")
Literal = _SpecialForm("Literal")
LiteralString = _SpecialForm("LiteralString")
Never = _SpecialForm("Never")
NoReturn = _SpecialForm("NoReturn")
NotRequired = _SpecialForm("NotRequired")
Optional = _SpecialForm("Optional")
ReadOnly = _SpecialForm("ReadOnly")
Required = _SpecialForm("Required")
Self = _SpecialForm("Self")
TypeAlias = _SpecialForm("TypeAlias")
TypeGuard = _SpecialForm("TypeGuard")
TypeIs = _SpecialForm("TypeIs")
Union = _SpecialForm("Union")
Unpack = _SpecialForm("Unpack")

Dict = _ClassAlias("Dict", dict)
FrozenSet = _ClassAlias("FrozenSet", frozenset)
List = _ClassAlias("List", list)
Set = _ClassAlias("Set", set)
Tuple = _ClassAlias("Tuple", tuple)
Type = _ClassAlias("Type", type)

AbstractSet = _ClassAlias("AbstractSet")
AsyncGenerator = _ClassAlias("AsyncGenerator")
AsyncIterable = _ClassAlias("AsyncIterable")
AsyncIterator = _ClassAlias("AsyncIterator")
Awaitable = _ClassAlias("Awaitable")
Callable = _ClassAlias("Callable")
ChainMap = _ClassAlias("ChainMap")
Collection = _ClassAlias("Collection")
Container = _ClassAlias("Container")
Coroutine = _ClassAlias("Coroutine")
Counter = _ClassAlias("Counter")
DefaultDict = _ClassAlias("DefaultDict")
Deque = _ClassAlias("Deque")
Generator = _ClassAlias("Generator")
Hashable = _ClassAlias("Hashable")
ItemsView = _ClassAlias("ItemsView")
Iterable = _ClassAlias("Iterable")
Iterator = _ClassAlias("Iterator")
KeysView = _ClassAlias("KeysView")
Mapping = _ClassAlias("Mapping")
MutableMapping = _ClassAlias("MutableMapping")
MutableSequence = _ClassAlias("MutableSequence")
MutableSet = _ClassAlias("MutableSet")
OrderedDict = _ClassAlias("OrderedDict")
Reversible = _ClassAlias("Reversible")
Sequence = _ClassAlias("Sequence")
Sized = _ClassAlias("Sized")
ValuesView = _ClassAlias("ValuesView")

IO = _SpecialForm("IO")
BinaryIO = _SpecialForm("BinaryIO")
TextIO = _SpecialForm("TextIO")
ContextManager = _SpecialForm("ContextManager")
SupportsAbs = _SpecialForm("SupportsAbs")
SupportsFloat = _SpecialForm("SupportsFloat")
SupportsIndex = _SpecialForm("SupportsIndex")
SupportsInt = _SpecialForm("SupportsInt")

AnyStr = TypeVar("AnyStr", bytes, str)
Text = str
