"""Names for the built-in classes that `builtins` leaves out, and tools for making classes."""

from typing import Any

from pydmrtl.async_generators import AsyncGenerator
from pydmrtl.class_building import most_derived_metaclass, prepared_namespace
from pydmrtl.class_building import resolve_bases as _resolve_bases
from pydmrtl.classes import make_native
from pydmrtl.descriptors import Getter, Member
from pydmrtl.dict_views import MappingProxy
from pydmrtl.errors import type_error, type_name
from pydmrtl.frames import Frame, Traceback
from pydmrtl.functions import BuiltinFunction, Cell, Code, Function, Method, MethodDescriptor
from pydmrtl.generators import Coroutine, Generator
from pydmrtl.generics import GenericAlias as _GenericAlias
from pydmrtl.generics import Union
from pydmrtl.intrinsics import has_type, is_instance, type_of
from pydmrtl.modules import Module
from pydmrtl.sequences import enter_repr, leave_repr

AsyncGeneratorType = AsyncGenerator
BuiltinFunctionType = BuiltinMethodType = BuiltinFunction
CellType = Cell
CodeType = Code
CoroutineType = Coroutine
EllipsisType = type_of(...)
FrameType = Frame
FunctionType = LambdaType = Function
GeneratorType = Generator
GenericAlias = _GenericAlias
GetSetDescriptorType = Getter
MappingProxyType = MappingProxy
MemberDescriptorType = Member
MethodDescriptorType = WrapperDescriptorType = ClassMethodDescriptorType = MethodDescriptor
MethodType = MethodWrapperType = Method
ModuleType = Module
NoneType = type_of(None)
NotImplementedType = type_of(NotImplemented)
TracebackType = Traceback
UnionType = Union


class SimpleNamespace:
    """An object that is nothing but its attributes."""

    def __init__(self, mapping_or_iterable: Any = (), /, **kwargs: Any) -> None:
        for name, value in dict(mapping_or_iterable).items():
            if not is_instance(name, str):
                type_error("keywords must be strings")
            object.__setattr__(self, name, value)
        for name, value in kwargs.items():
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        name = "namespace" if has_type(self, SimpleNamespace) else type_name(self)
        if not enter_repr(self):
            return f"{name}(...)"
        try:
            return f"{name}({', '.join([f'{key}={value!r}' for key, value in self.__dict__.items()])})"
        finally:
            leave_repr()

    def __eq__(self, other: Any) -> Any:
        return self.__dict__ == other.__dict__ if is_instance(other, SimpleNamespace) else NotImplemented

    def __reduce__(self) -> Any:
        return type_of(self), (), self.__dict__

    def __replace__(self, /, **changes: Any) -> Any:
        changed = type_of(self)()
        changed.__dict__.update(self.__dict__, **changes)
        return changed


make_native(SimpleNamespace, "types")


class DynamicClassAttribute(property):
    """A property that, on the class, is left to the metaclass's `__getattr__`."""

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        if instance is None:
            raise AttributeError()
        return super().__get__(instance, owner)


def resolve_bases(bases: Any) -> Any:
    return _resolve_bases(tuple(bases))


def prepare_class(name: str, bases: Any = (), kwds: Any = None) -> tuple[Any, Any, dict[str, Any]]:
    keywords = {} if kwds is None else dict(kwds)
    meta = keywords.pop("metaclass", type_of(bases[0]) if bases else type)
    if is_instance(meta, type):
        meta = most_derived_metaclass(meta, tuple(bases))
    return meta, prepared_namespace(meta, name, bases, keywords), keywords


def new_class(name: str, bases: Any = (), kwds: Any = None, exec_body: Any = None) -> Any:
    """Does what a `class` statement does."""
    written = tuple(bases)
    resolved = _resolve_bases(written)
    meta, namespace, keywords = prepare_class(name, resolved, kwds)
    if exec_body is not None:
        exec_body(namespace)
    if resolved is not written:
        namespace["__orig_bases__"] = written
    if "__module__" not in namespace:
        namespace["__module__"] = "types"
    return meta(name, resolved, namespace, **keywords)


def get_original_bases(cls: Any, /) -> Any:
    if not is_instance(cls, type):
        type_error(f"Expected an instance of type, not {type_name(cls)!r}")
    return cls.__dict__.get("__orig_bases__", cls.__bases__)


class _GeneratorWrapper:
    """A generator that can be awaited."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator

    def __getattr__(self, name: str) -> Any:
        return getattr(self._generator, name)

    def __next__(self) -> Any:
        return next(self._generator)

    def __iter__(self) -> Any:
        return self._generator

    __await__ = __iter__


def coroutine(func: Any) -> Any:
    """Lets `await` take the generators that a function makes."""
    if not callable(func):
        type_error("types.coroutine() expects a callable")

    def wrapped(*args: Any, **kwargs: Any) -> Any:
        made = func(*args, **kwargs)
        return _GeneratorWrapper(made) if has_type(made, Generator) else made

    if has_type(func, Function):
        wrapped.__name__, wrapped.__qualname__, wrapped.__doc__ = func.__name__, func.__qualname__, func.__doc__
    return wrapped
