"""Questions about live objects. There is no source text or bytecode to ask about."""

from typing import Any

from pydmrtl.async_generators import AsyncGenerator
from pydmrtl.descriptors import Getter, Member
from pydmrtl.frames import Frame, Traceback, running_frame, source_of_frame
from pydmrtl.functions import BuiltinFunction, Code, Function, Method, MethodDescriptor
from pydmrtl.generators import Coroutine, Generator
from pydmrtl.intrinsics import UNBOUND, has_type, is_instance, type_lookup, type_of
from pydmrtl.module_table import listed_module
from pydmrtl.modules import Module

from . import _callables, _parameters

BoundArguments = _parameters.BoundArguments
Parameter = _parameters.Parameter
Signature = _parameters.Signature
formatannotation = _parameters.formatannotation
_empty = _parameters._empty
_ParameterKind = _parameters._ParameterKind
FullArgSpec = _callables.FullArgSpec
getcallargs = _callables.getcallargs
getfullargspec = _callables.getfullargspec
signature = _callables.signature
unwrap = _callables.unwrap

CO_OPTIMIZED = 1
CO_NEWLOCALS = 2
CO_VARARGS = 4
CO_VARKEYWORDS = 8
CO_GENERATOR = 0x20
CO_COROUTINE = 0x80
CO_ITERABLE_COROUTINE = 0x100
CO_ASYNC_GENERATOR = 0x200

GEN_CREATED = "GEN_CREATED"
GEN_RUNNING = "GEN_RUNNING"
GEN_SUSPENDED = "GEN_SUSPENDED"
GEN_CLOSED = "GEN_CLOSED"
CORO_CREATED = "CORO_CREATED"
CORO_RUNNING = "CORO_RUNNING"
CORO_SUSPENDED = "CORO_SUSPENDED"
CORO_CLOSED = "CORO_CLOSED"
AGEN_CREATED = "AGEN_CREATED"
AGEN_RUNNING = "AGEN_RUNNING"
AGEN_SUSPENDED = "AGEN_SUSPENDED"
AGEN_CLOSED = "AGEN_CLOSED"


def ismodule(object: Any) -> bool:
    return is_instance(object, Module)


def isclass(object: Any) -> bool:
    return is_instance(object, type)


def isfunction(object: Any) -> bool:
    return has_type(object, Function)


def _is_builtin_method(value: Any) -> bool:
    return has_type(value, Method) and type_of(value.__func__) in (MethodDescriptor, BuiltinFunction)


def ismethod(object: Any) -> bool:
    return has_type(object, Method) and not _is_builtin_method(object)


def ismethodwrapper(object: Any) -> bool:
    return _is_builtin_method(object) and object.__name__.startswith("__")


def isbuiltin(object: Any) -> bool:
    return has_type(object, BuiltinFunction) or (_is_builtin_method(object) and not ismethodwrapper(object))


def isdatadescriptor(object: Any) -> bool:
    cls = type_of(object)
    return type_lookup(cls, "__set__") is not UNBOUND or type_lookup(cls, "__delete__") is not UNBOUND


def ismethoddescriptor(object: Any) -> bool:
    if has_type(object, Function) or isdatadescriptor(object):
        return False
    return type_lookup(type_of(object), "__get__") is not UNBOUND


def ismemberdescriptor(object: Any) -> bool:
    return has_type(object, Member)


def isgetsetdescriptor(object: Any) -> bool:
    return has_type(object, Getter)


def isroutine(object: Any) -> bool:
    return isfunction(object) or has_type(object, Method) or isbuiltin(object) or ismethoddescriptor(object)


def ispackage(object: Any) -> bool:
    return ismodule(object) and hasattr(object, "__path__")


def isgenerator(object: Any) -> bool:
    return has_type(object, Generator)


def iscoroutine(object: Any) -> bool:
    return has_type(object, Coroutine)


def isasyncgen(object: Any) -> bool:
    return has_type(object, AsyncGenerator)


def isawaitable(object: Any) -> bool:
    method = type_lookup(type_of(object), "__await__")
    return method is not UNBOUND and method is not None


def istraceback(object: Any) -> bool:
    return has_type(object, Traceback)


def isframe(object: Any) -> bool:
    return has_type(object, Frame)


def iscode(object: Any) -> bool:
    return has_type(object, Code)


def isabstract(object: Any) -> bool:
    return is_instance(object, type) and bool(object.__dict__.get("__abstractmethods__"))


def _underlying(value: Any) -> Any:
    if has_type(value, Function):
        return value
    if has_type(value, Method):
        return _underlying(value.__func__)
    return _underlying(value.func) if hasattr(value, "keywords") and _callables.is_partial(value) else value


def _has_flag(value: Any, flag: int) -> bool:
    function = _underlying(value)
    return has_type(function, Function) and function.__code__.co_flags & flag != 0


def isgeneratorfunction(obj: Any) -> bool:
    return _has_flag(obj, CO_GENERATOR)


def isasyncgenfunction(obj: Any) -> bool:
    return _has_flag(obj, CO_ASYNC_GENERATOR)


class _CoroutineMark:
    """Its own class tells it from what a mock gives for any attribute."""


def iscoroutinefunction(obj: Any) -> bool:
    mark = getattr(_underlying(obj), "_is_coroutine_mark", None)
    return has_type(mark, _CoroutineMark) or _has_flag(obj, CO_COROUTINE)


def markcoroutinefunction(func: Any) -> Any:
    function = getattr(func, "__func__", func)
    function._is_coroutine_mark = _CoroutineMark()
    return function


def _state(prefix: str, is_running: bool, is_suspended: bool, frame: Any) -> str:
    state = "RUNNING" if is_running else "SUSPENDED" if is_suspended else "CLOSED" if frame is None else "CREATED"
    return prefix + state


def getgeneratorstate(generator: Any) -> str:
    return _state("GEN_", generator.gi_running, generator.gi_suspended, generator.gi_frame)


def getcoroutinestate(coroutine: Any) -> str:
    return _state("CORO_", coroutine.cr_running, coroutine.cr_suspended, coroutine.cr_frame)


def getasyncgenstate(agen: Any) -> str:
    return _state("AGEN_", agen.ag_running, agen.ag_suspended, agen.ag_frame)


def getmro(cls: Any) -> Any:
    return cls.__mro__


_NO_DEFAULT = object()


def getattr_static(obj: Any, attr: str, default: Any = _NO_DEFAULT) -> Any:
    """Looks an attribute up without calling descriptors or `__getattr__`."""
    is_class = is_instance(obj, type)
    found = type_lookup(obj if is_class else type_of(obj), attr)
    if not is_class and (found is UNBOUND or not isdatadescriptor(found)):
        own = getattr(obj, "__dict__", None)
        if own is not None and attr in own:
            return own[attr]
    if found is UNBOUND and is_class:
        found = type_lookup(type_of(obj), attr)
    if found is not UNBOUND:
        return found
    if default is _NO_DEFAULT:
        raise AttributeError(attr)
    return default


def _members(owner: Any, predicate: Any, read: Any) -> list[tuple[str, Any]]:
    members = []
    for name in sorted(set(dir(owner))):
        try:
            value = read(owner, name)
        except AttributeError:
            value = getattr_static(owner, name, _empty) if is_instance(owner, type) else _empty
            if value is _empty:
                continue
        if not predicate or predicate(value):
            members.append((name, value))
    return members


def getmembers(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    return _members(object, predicate, getattr)


def getmembers_static(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    return _members(object, predicate, getattr_static)


def cleandoc(doc: str) -> str:
    """Removes the indentation that a docstring's lines share, and blank lines at its ends."""
    first, *rest = doc.expandtabs().split("\n")
    margins = [len(line) - len(line.lstrip(" ")) for line in rest if line.lstrip(" ")]
    margin = min(margins) if margins else 0
    return "\n".join([first.lstrip(" ")] + [line[margin:] for line in rest]).strip("\n")


def _defining_class(function: Any) -> Any:
    owner = getmodule(function)
    for name in function.__qualname__.split(".")[:-1]:
        owner = getattr(owner, name, None)
    return owner


def _inherited_doc(value: Any) -> Any:
    function = value.fget if is_instance(value, property) else value
    if is_instance(value, type):
        docs = [base.__doc__ for base in value.__mro__ if base is not object]
    elif ismethod(function) or isfunction(function):
        owner = function.__self__ if ismethod(function) else _defining_class(function)
        bases = (owner if is_instance(owner, type) else type_of(owner)).__mro__
        name = function.__name__
        docs = [getattr(base, name).__doc__ for base in bases if base is not object and hasattr(base, name)]
    else:
        return None
    for doc in docs:
        if doc is not None:
            return doc
    return None


def getdoc(object: Any) -> str | None:
    doc = getattr(object, "__doc__", None)
    if doc is None:
        doc = _inherited_doc(object)
    return cleandoc(doc) if isinstance(doc, str) else None


def getmodule(object: Any, _filename: Any = None) -> Any:
    if ismodule(object):
        return object
    name = object.f_globals["__name__"] if isframe(object) else getattr(object, "__module__", None)
    module = listed_module(name)
    return None if module is UNBOUND else module


def getfile(object: Any) -> Any:
    if ismodule(object) or isclass(object):
        file = getattr(getmodule(object), "__file__", None)
        if file is None:
            raise TypeError(f"{object!r} is a built-in {'module' if ismodule(object) else 'class'}")
        return file
    if ismethod(object) or isfunction(object):
        return object.__code__.co_filename
    if istraceback(object) or isframe(object):
        return (object if isframe(object) else object.tb_frame).f_code.co_filename
    if iscode(object):
        return object.co_filename
    expected = "module, class, method, function, traceback, frame, or code object was expected"
    raise TypeError(f"{expected}, got {type_of(object).__name__}")


getsourcefile = getfile


def getsource(object: Any) -> Any:
    """As on CPython when the file is gone."""
    getfile(object)
    raise OSError("could not get source code")


getsourcelines = findsource = getsource


def get_annotations(obj: Any, **options: Any) -> Any:
    import _annotations  # type: ignore[import-not-found]

    return _annotations.get_annotations(obj, **options)


def currentframe() -> Any:
    return running_frame(0)


class _Place(tuple):  # type: ignore[type-arg]
    __slots__ = ()

    filename = property(lambda self: self[-5])
    lineno = property(lambda self: self[-4])
    function = property(lambda self: self[-3])
    code_context = property(lambda self: self[-2])
    index = property(lambda self: self[-1])  # type: ignore[assignment]


class FrameInfo(_Place):
    __slots__ = ()

    frame = property(lambda self: self[0])


def getframeinfo(frame: Any, context: int = 1) -> Any:
    """The context is the one line, without its indentation."""
    line = frame.tb_lineno if istraceback(frame) else frame.f_lineno
    frame = frame.tb_frame if istraceback(frame) else frame
    text = source_of_frame(frame) if context > 0 else ""
    return _Place(
        (frame.f_code.co_filename, line, frame.f_code.co_name, [text + "\n"] if text else None, 0 if text else None)
    )


def getouterframes(frame: Any, context: int = 1) -> list[Any]:
    frames = []
    while frame is not None:
        frames.append(FrameInfo((frame, *getframeinfo(frame, context))))
        frame = frame.f_back
    return frames


def getinnerframes(tb: Any, context: int = 1) -> list[Any]:
    frames = []
    while tb is not None:
        frames.append(FrameInfo((tb.tb_frame, *getframeinfo(tb, context))))
        tb = tb.tb_next
    return frames


def stack(context: int = 1) -> list[Any]:
    return getouterframes(running_frame(0), context)


def trace(context: int = 1) -> list[Any]:
    import sys

    return getinnerframes(sys.exc_info()[2], context)
