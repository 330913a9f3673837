"""Type hints. Nothing enforces them, so these objects only describe themselves and serve as bases."""

import _typing  # type: ignore[import-not-found]
from _typing import _GenericAlias, _SpecialForm
from typing import Any as _Any

import _typing_classes as _classes  # type: ignore[import-not-found]

from pydmrtl.errors import type_error
from pydmrtl.generics import GenericAlias as _BuiltinAlias
from pydmrtl.generics import Union as _Union
from pydmrtl.generics import annotation_text, annotations_text, as_hints, checked_union
from pydmrtl.intrinsics import has_type, is_instance, type_of

__all__ = [
    "AbstractSet", "Annotated", "Any", "AnyStr", "AsyncContextManager", "AsyncGenerator", "AsyncIterable",
    "AsyncIterator", "Awaitable", "BinaryIO", "ByteString", "Callable", "ChainMap", "ClassVar", "Collection",
    "Concatenate", "Container", "ContextManager", "Coroutine", "Counter", "DefaultDict", "Deque", "Dict", "Final",
    "ForwardRef", "FrozenSet", "Generator", "Generic", "Hashable", "IO", "ItemsView", "Iterable", "Iterator",
    "KeysView", "List", "Literal", "LiteralString", "Mapping", "MappingView", "Match", "MutableMapping",
    "MutableSequence", "MutableSet", "NamedTuple", "Never", "NewType", "NoDefault", "NoReturn", "NotRequired",
    "Optional", "OrderedDict", "ParamSpec", "ParamSpecArgs", "ParamSpecKwargs", "Pattern", "Protocol", "ReadOnly",
    "Required", "Reversible", "Self", "Sequence", "Set", "Sized", "SupportsAbs", "SupportsBytes", "SupportsComplex",
    "SupportsFloat", "SupportsIndex", "SupportsInt", "SupportsRound", "TYPE_CHECKING", "Text", "TextIO", "Tuple",
    "Type", "TypeAlias", "TypeAliasType", "TypeGuard", "TypeIs", "TypeVar", "TypeVarTuple", "TypedDict", "Union",
    "Unpack", "ValuesView", "assert_never", "assert_type", "cast", "clear_overloads", "dataclass_transform",
    "evaluate_forward_ref", "final", "get_args", "get_origin", "get_overloads", "get_protocol_members",
    "get_type_hints", "is_protocol", "is_typeddict", "no_type_check", "no_type_check_decorator", "overload", "override",
    "reveal_type", "runtime_checkable",
]  # fmt: skip

TYPE_CHECKING = False

ForwardRef = _typing.ForwardRef
Generic = _typing.Generic
NoDefault = _typing.NoDefault
ParamSpec = _typing.ParamSpec
ParamSpecArgs = _typing.ParamSpecArgs
ParamSpecKwargs = _typing.ParamSpecKwargs
TypeAliasType = _typing.TypeAliasType
TypeVar = _typing.TypeVar
TypeVarTuple = _typing.TypeVarTuple
Union = _Union
Unpack = _typing.Unpack

NamedTuple = _classes.NamedTuple
Protocol = _classes.Protocol
TypedDict = _classes.TypedDict
get_protocol_members = _classes.get_protocol_members
is_protocol = _classes.is_protocol
is_typeddict = _classes.is_typeddict
runtime_checkable = _classes.runtime_checkable


def _as_hints(item: _Any) -> tuple[_Any, ...]:
    return tuple([_typing.checked_hint(hint, "Parameters to generic types must be types.") for hint in as_hints(item)])


class _SpecialGenericAlias(_typing.Hint):
    """A name such as `List` or `Iterable`, which stands for the class that `find` gives."""

    def __init__(self, name: str, count: int, find: _Any, defaults: int = 0) -> None:
        self._name = self.__name__ = self.__qualname__ = name
        self._count = count
        self._defaults = defaults
        self._find = find

    @property
    def __origin__(self) -> _Any:
        return self._find()

    def __repr__(self) -> str:
        return "typing." + self._name

    def __getitem__(self, item: _Any) -> _Any:
        if self is Callable:
            return _CallableGenericAlias(self, _callable_hints(item))
        hints = _as_hints(item)
        if self._count - self._defaults <= len(hints) < self._count:
            hints += (type_of(None),) * (self._count - len(hints))
        if self._count >= 0 and len(hints) != self._count:
            amount = "many" if len(hints) > self._count else "few"
            type_error(f"Too {amount} arguments for {self!r}; actual {len(hints)}, expected {self._count}")
        return _GenericAlias(self, hints)

    def __mro_entries__(self, bases: _Any) -> tuple[_Any, ...]:
        origin = self._find()
        for base in bases:
            subscripted = base._subscripted if is_instance(base, _GenericAlias) else base
            if _classes.derives_from_generic(subscripted):
                return (origin,)
        last = [base for base in bases if is_instance(base, _typing.Hint)][-1]
        is_last = self is (last._subscripted if is_instance(last, _GenericAlias) else last)
        return (origin, Generic) if is_last else (origin,)

    def __call__(self, /, *args: _Any, **kwargs: _Any) -> _Any:
        origin = self._find()
        if origin.__module__ == "builtins":
            type_error(f"Type {self._name} cannot be instantiated; use {origin.__name__}() instead")
        return origin(*args, **kwargs)

    def __instancecheck__(self, instance: _Any) -> bool:
        return isinstance(instance, self._find())

    def __subclasscheck__(self, subclass: _Any) -> bool:
        return issubclass(subclass._find() if has_type(subclass, _SpecialGenericAlias) else subclass, self._find())

    def __reduce__(self) -> str:
        return self._name


def _callable_hints(item: _Any) -> tuple[_Any, ...]:
    if not has_type(item, tuple) or len(item) != 2:
        type_error("Callable must be used as Callable[[arg, ...], result].")
    return _as_hints((*item[0], item[1]) if has_type(item[0], list) else item)


def _callable_parts(hints: tuple[_Any, ...]) -> tuple[_Any, _Any]:
    first = hints[0]
    is_whole = first is ... or has_type(first, ParamSpec) or get_origin(first) is Concatenate
    return first if len(hints) == 2 and is_whole else list(hints[:-1]), hints[-1]


class _CallableGenericAlias(_GenericAlias):
    def copy_with(self, arguments: tuple[_Any, ...]) -> _Any:
        flat = (*arguments[0], *arguments[1:]) if has_type(arguments[0], tuple) else arguments
        return _CallableGenericAlias(self._subscripted, flat)

    def __repr__(self) -> str:
        return annotations_text(_callable_parts(self.__args__), "typing.Callable[", "]")


class _LiteralGenericAlias(_GenericAlias):
    def _typed_values(self) -> frozenset[_Any]:
        return frozenset([(value, type_of(value)) for value in self.__args__])

    def __eq__(self, other: _Any) -> _Any:
        return self._typed_values() == other._typed_values() if has_type(other, type_of(self)) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._typed_values())


def _literal(form: _Any, item: _Any) -> _Any:
    values: list[_Any] = []
    for part in as_hints(item):
        for value in part.__args__ if has_type(part, _LiteralGenericAlias) else (part,):
            if not [seen for seen in values if type_of(seen) is type_of(value) and seen == value]:
                values.append(value)
    return _LiteralGenericAlias(form, tuple(values))


class _AnnotatedAlias(_GenericAlias):
    def __init__(self, hint: _Any, metadata: tuple[_Any, ...]) -> None:
        is_nested = has_type(hint, _AnnotatedAlias)
        super().__init__(Annotated, hint.__args__ if is_nested else (hint,))
        self.__metadata__: tuple[_Any, ...] = hint.__metadata__ + metadata if is_nested else metadata

    @property
    def __origin__(self) -> _Any:
        return self.__args__[0]

    def copy_with(self, arguments: tuple[_Any, ...]) -> _Any:
        return _AnnotatedAlias(arguments[0], self.__metadata__)

    def __call__(self, /, *args: _Any, **kwargs: _Any) -> _Any:
        return self.__origin__(*args, **kwargs)

    def __mro_entries__(self, bases: _Any) -> tuple[_Any, ...]:
        return self.__args__

    def __eq__(self, other: _Any) -> _Any:
        if not has_type(other, _AnnotatedAlias):
            return NotImplemented
        return self.__args__ == other.__args__ and self.__metadata__ == other.__metadata__

    def __hash__(self) -> int:
        return hash((self.__args__, self.__metadata__))

    def __repr__(self) -> str:
        metadata = ", ".join([repr(value) for value in self.__metadata__])
        return f"typing.Annotated[{annotation_text(self.__origin__)}, {metadata}]"


def _annotated(form: _Any, item: _Any) -> _Any:
    if not has_type(item, tuple) or len(item) < 2:
        type_error("Annotated[...] should be used with at least two arguments (a type and an annotation).")
    return _AnnotatedAlias(_typing.as_hint(item[0]), item[1:])


def _optional(form: _Any, item: _Any) -> _Any:
    return checked_union((_typing.checked_hint(item, "typing.Optional requires a single type."), None))


class _AnyMeta(type):
    def __instancecheck__(cls, instance: _Any) -> bool:
        if cls is Any:
            type_error("typing.Any cannot be used with isinstance()")
        return is_instance(instance, cls)

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else super().__repr__()


class Any(metaclass=_AnyMeta):
    """The type that is compatible with every other."""

    def __new__(cls, *args: _Any, **kwargs: _Any) -> _Any:
        if cls is Any:
            type_error("Any cannot be instantiated")
        return object.__new__(cls)


class NewType(_typing.Hint):
    """A distinct name for a type. Calling it gives its argument."""

    def __init__(self, name: str, tp: _Any) -> None:
        self.__name__ = self.__qualname__ = name
        self.__module__ = "__main__"
        self.__supertype__ = tp

    def __call__(self, value: _Any, /) -> _Any:
        return value

    def __repr__(self) -> str:
        return f"{self.__module__}.{self.__qualname__}"


class IO:
    __slots__ = ()

    def __class_getitem__(cls, item: _Any) -> _Any:
        return _GenericAlias(cls, _as_hints(item))


class BinaryIO(IO):
    __slots__ = ()


class TextIO(IO):
    __slots__ = ()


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


_overloads: list[_Any] = []


def overload(func: _Any) -> _Any:
    _overloads.append(func)
    return _overloaded


def _full_name(func: _Any) -> tuple[_Any, _Any]:
    function = getattr(func, "__func__", func)
    return getattr(function, "__module__", None), getattr(function, "__qualname__", None)


def get_overloads(func: _Any) -> list[_Any]:
    return [variant for variant in _overloads if _full_name(variant) == _full_name(func)]


def clear_overloads() -> None:
    _overloads.clear()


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
    try:
        arg.__no_type_check__ = True
    except AttributeError, TypeError:
        pass
    return arg


def no_type_check_decorator(decorator: _Any) -> _Any:
    return lambda *args, **kwargs: no_type_check(decorator(*args, **kwargs))


def reveal_type(obj: _Any, /) -> _Any:
    import sys

    print(f"Runtime type is {type_of(obj).__name__!r}", file=sys.stderr)
    return obj


def dataclass_transform(
    *,
    eq_default: bool = True,
    order_default: bool = False,
    kw_only_default: bool = False,
    frozen_default: bool = False,
    field_specifiers: _Any = (),
    **kwargs: _Any,
) -> _Any:
    def decorate(target: _Any) -> _Any:
        target.__dataclass_transform__ = {
            "eq_default": eq_default,
            "order_default": order_default,
            "kw_only_default": kw_only_default,
            "frozen_default": frozen_default,
            "field_specifiers": field_specifiers,
            "kwargs": kwargs,
        }
        return target

    return decorate


def get_origin(tp: _Any) -> _Any:
    return Union if has_type(tp, _Union) else Annotated if has_type(tp, _AnnotatedAlias) else _typing.origin_of(tp)


def get_args(tp: _Any) -> _Any:
    if has_type(tp, _AnnotatedAlias):
        return tp.__args__ + tp.__metadata__
    if not is_instance(tp, _GenericAlias) and not is_instance(tp, _BuiltinAlias) and not has_type(tp, _Union):
        return ()
    return _callable_parts(tp.__args__) if type_of(tp).__name__ == "_CallableGenericAlias" else tp.__args__


def _resolved(hint: _Any, evaluate: _Any, keeps_extras: bool, pending: tuple[str, ...]) -> _Any:
    """The hint with its forward references evaluated, other than those that it is already inside."""
    hint = _typing.as_hint(hint)
    if has_type(hint, ForwardRef):
        text = hint.__forward_arg__
        return hint if text in pending else _resolved(evaluate(hint), evaluate, keeps_extras, (*pending, text))
    if has_type(hint, _Union):
        return checked_union([_resolved(member, evaluate, keeps_extras, pending) for member in hint.__args__])
    if has_type(hint, _BuiltinAlias):
        parts = [None if part is None else _resolved(part, evaluate, keeps_extras, pending) for part in hint.__args__]
        return hint if hint.__unpacked__ else _BuiltinAlias(hint.__origin__, tuple(parts))
    if not is_instance(hint, _GenericAlias) or has_type(hint, _LiteralGenericAlias):
        return hint
    hints = tuple([_resolved(part, evaluate, keeps_extras, pending) for part in hint.__args__])
    is_extra = hint._subscripted in (Annotated, Required, NotRequired, ReadOnly)
    return hints[0] if is_extra and not keeps_extras else hint.copy_with(hints)


def _evaluator(owner: _Any, globals: _Any, locals: _Any, type_params: _Any, format: _Any) -> _Any:
    return lambda hint: hint.evaluate(
        globals=globals, locals=locals, type_params=type_params, owner=owner, format=format or 1
    )


def evaluate_forward_ref(
    forward_ref: _Any,
    *,
    owner: _Any = None,
    globals: _Any = None,
    locals: _Any = None,
    type_params: _Any = None,
    format: _Any = None,
) -> _Any:
    if format == _classes.STRING_FORMAT:
        return forward_ref.__forward_arg__
    return _resolved(forward_ref, _evaluator(owner, globals, locals, type_params, format), True, ())


def get_type_hints(
    obj: _Any, globalns: _Any = None, localns: _Any = None, include_extras: bool = False, *, format: _Any = None
) -> _Any:
    hints: dict[str, _Any] = {}
    if getattr(obj, "__no_type_check__", False):
        return hints
    for owner in obj.__mro__[::-1] if is_instance(obj, type) else (obj,):
        if format is None:
            annotations = getattr(owner, "__annotations__", None)
        else:
            from _annotations import get_annotations  # type: ignore[import-not-found]

            annotations = get_annotations(owner, format=format)
        if annotations is None and not callable(owner):
            type_error(f"{obj!r} is not a module, class, method, or function.")
        evaluate = _evaluator(owner, globalns, localns, None, format)
        for name, hint in (annotations or {}).items():
            hints[name] = hint if format == _classes.STRING_FORMAT else _resolved(hint, evaluate, include_extras, ())
    return hints


def _abc(name: str) -> _Any:
    from collections import abc

    return getattr(abc, name)


def _collection(name: str) -> _Any:
    import collections

    return getattr(collections, name)


def _from_re(name: str) -> _Any:
    import re

    return getattr(re, name)


def _context_manager(is_async: bool) -> _Any:
    import contextlib

    return contextlib.AbstractAsyncContextManager if is_async else contextlib.AbstractContextManager


Annotated = _SpecialForm("Annotated", _annotated)
Concatenate = _SpecialForm("Concatenate", lambda form, item: _GenericAlias(form, _as_hints(item)))
Literal = _SpecialForm("Literal", _literal)
Optional = _SpecialForm("Optional", _optional)
ClassVar = _SpecialForm("ClassVar", _typing.of_one_type)
Final = _SpecialForm("Final", _typing.of_one_type)
NotRequired = _SpecialForm("NotRequired", _typing.of_one_type)
ReadOnly = _SpecialForm("ReadOnly", _typing.of_one_type)
Required = _SpecialForm("Required", _typing.of_one_type)
TypeGuard = _SpecialForm("TypeGuard", _typing.of_one_type)
TypeIs = _SpecialForm("TypeIs", _typing.of_one_type)
LiteralString = _SpecialForm("LiteralString")
Never = _SpecialForm("Never")
NoReturn = _SpecialForm("NoReturn")
Self = _SpecialForm("Self")
TypeAlias = _SpecialForm("TypeAlias")

Dict = _SpecialGenericAlias("Dict", 2, lambda: dict)
FrozenSet = _SpecialGenericAlias("FrozenSet", 1, lambda: frozenset)
List = _SpecialGenericAlias("List", 1, lambda: list)
Set = _SpecialGenericAlias("Set", 1, lambda: set)
Tuple = _SpecialGenericAlias("Tuple", -1, lambda: tuple)
Type = _SpecialGenericAlias("Type", 1, lambda: type)

ChainMap = _SpecialGenericAlias("ChainMap", 2, lambda: _collection("ChainMap"))
Counter = _SpecialGenericAlias("Counter", 1, lambda: _collection("Counter"))
DefaultDict = _SpecialGenericAlias("DefaultDict", 2, lambda: _collection("defaultdict"))
Deque = _SpecialGenericAlias("Deque", 1, lambda: _collection("deque"))
OrderedDict = _SpecialGenericAlias("OrderedDict", 2, lambda: _collection("OrderedDict"))

AbstractSet = _SpecialGenericAlias("AbstractSet", 1, lambda: _abc("Set"))
AsyncGenerator = _SpecialGenericAlias("AsyncGenerator", 2, lambda: _abc("AsyncGenerator"), 1)
AsyncIterable = _SpecialGenericAlias("AsyncIterable", 1, lambda: _abc("AsyncIterable"))
AsyncIterator = _SpecialGenericAlias("AsyncIterator", 1, lambda: _abc("AsyncIterator"))
Awaitable = _SpecialGenericAlias("Awaitable", 1, lambda: _abc("Awaitable"))
Callable = _SpecialGenericAlias("Callable", 2, lambda: _abc("Callable"))
Collection = _SpecialGenericAlias("Collection", 1, lambda: _abc("Collection"))
Container = _SpecialGenericAlias("Container", 1, lambda: _abc("Container"))
Coroutine = _SpecialGenericAlias("Coroutine", 3, lambda: _abc("Coroutine"))
Generator = _SpecialGenericAlias("Generator", 3, lambda: _abc("Generator"), 2)
Hashable = _SpecialGenericAlias("Hashable", 0, lambda: _abc("Hashable"))
ItemsView = _SpecialGenericAlias("ItemsView", 2, lambda: _abc("ItemsView"))
Iterable = _SpecialGenericAlias("Iterable", 1, lambda: _abc("Iterable"))
Iterator = _SpecialGenericAlias("Iterator", 1, lambda: _abc("Iterator"))
KeysView = _SpecialGenericAlias("KeysView", 1, lambda: _abc("KeysView"))
Mapping = _SpecialGenericAlias("Mapping", 2, lambda: _abc("Mapping"))
MappingView = _SpecialGenericAlias("MappingView", 1, lambda: _abc("MappingView"))
MutableMapping = _SpecialGenericAlias("MutableMapping", 2, lambda: _abc("MutableMapping"))
MutableSequence = _SpecialGenericAlias("MutableSequence", 1, lambda: _abc("MutableSequence"))
MutableSet = _SpecialGenericAlias("MutableSet", 1, lambda: _abc("MutableSet"))
Reversible = _SpecialGenericAlias("Reversible", 1, lambda: _abc("Reversible"))
ByteString = _SpecialGenericAlias("ByteString", 0, lambda: _abc("ByteString"))
Sequence = _SpecialGenericAlias("Sequence", 1, lambda: _abc("Sequence"))
Sized = _SpecialGenericAlias("Sized", 0, lambda: _abc("Sized"))
ValuesView = _SpecialGenericAlias("ValuesView", 1, lambda: _abc("ValuesView"))
Match = _SpecialGenericAlias("Match", 1, lambda: _from_re("Match"))
Pattern = _SpecialGenericAlias("Pattern", 1, lambda: _from_re("Pattern"))
AsyncContextManager = _SpecialGenericAlias("AsyncContextManager", -1, lambda: _context_manager(True))
ContextManager = _SpecialGenericAlias("ContextManager", -1, lambda: _context_manager(False))

SupportsAbs = _classes.supports("SupportsAbs", "__abs__", True)
SupportsBytes = _classes.supports("SupportsBytes", "__bytes__")
SupportsComplex = _classes.supports("SupportsComplex", "__complex__")
SupportsFloat = _classes.supports("SupportsFloat", "__float__")
SupportsIndex = _classes.supports("SupportsIndex", "__index__")
SupportsInt = _classes.supports("SupportsInt", "__int__")
SupportsRound = _classes.supports("SupportsRound", "__round__", True)

AnyStr = TypeVar("AnyStr", bytes, str)
Text = str
