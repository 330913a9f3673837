"""Works out the signatures of functions, methods, classes and other things that can be called."""

from typing import Any

from pydmrtl.functions import BuiltinFunction, Function, Method, MethodDescriptor, parts_of_builtin
from pydmrtl.intrinsics import UNBOUND, has_type, is_instance, type_lookup, type_of

from ._parameters import (
    KEYWORD_ONLY,
    POSITIONAL_ONLY,
    POSITIONAL_OR_KEYWORD,
    VAR_KEYWORD,
    VAR_POSITIONAL,
    Parameter,
    Signature,
    _empty,
)

__name__ = "inspect"

CO_VARARGS = 4
CO_VARKEYWORDS = 8
MAX_WRAPPERS = 1000


def unwrap(func: Any, *, stop: Any = None) -> Any:
    """The function at the end of a chain of `__wrapped__` attributes."""
    inner = func
    for _ in range(MAX_WRAPPERS):
        if is_instance(inner, type) or not hasattr(inner, "__wrapped__") or (stop is not None and stop(inner)):
            return inner
        inner = inner.__wrapped__
    raise ValueError(f"wrapper loop when unwrapping {func!r}")


def is_partial(value: Any) -> bool:
    """Goes by name, so that asking does not load `functools`."""
    for cls in type_of(value).__mro__:
        if cls.__name__ == "partial" and cls.__module__ == "functools":
            return True
    return False


class _FactoryDefault:
    def __repr__(self) -> str:
        return "<factory>"


_FACTORY = _FactoryDefault()


def _signature(parameters: list[Parameter], returns: Any) -> Signature:
    return Signature(parameters, return_annotation=returns, __validate_parameters__=False)


def _of_code(code: Any, defaults: Any, keyword_defaults: Any, annotations: Any) -> Signature:
    names, count = code.co_varnames, code.co_argcount
    end = count + code.co_kwonlyargcount
    defaults = () if defaults is None else defaults
    rows: list[tuple[str, Any, Any]] = []
    for index in range(count):
        place = index - count + len(defaults)
        kind = POSITIONAL_ONLY if index < code.co_posonlyargcount else POSITIONAL_OR_KEYWORD
        rows.append((names[index], kind, _empty if place < 0 else defaults[place]))
    if code.co_flags & CO_VARARGS:
        rows.append((names[end], VAR_POSITIONAL, _empty))
    for name in names[count:end]:
        rows.append((name, KEYWORD_ONLY, _empty if keyword_defaults is None else keyword_defaults.get(name, _empty)))
    if code.co_flags & CO_VARKEYWORDS:
        rows.append((names[-1], VAR_KEYWORD, _empty))
    parameters = [Parameter(row[0], row[1], default=row[2], annotation=annotations.get(row[0], _empty)) for row in rows]
    return _signature(parameters, annotations.get("return", _empty))


def _of_dataclass(fields: Any) -> Signature:
    from dataclasses import MISSING

    parameters = [Parameter("self", POSITIONAL_OR_KEYWORD)]
    for item in [item for item in fields if not item.kw_only] + [item for item in fields if item.kw_only]:
        default = (
            _FACTORY if item.default_factory is not MISSING else _empty if item.default is MISSING else item.default
        )
        kind = KEYWORD_ONLY if item.kw_only else POSITIONAL_OR_KEYWORD
        parameters.append(Parameter(item.name, kind, default=default, annotation=item.type))
    return _signature(parameters, None)


def _of_named_tuple(fields: Any, defaults: Any, annotations: Any) -> Signature:
    given = () if defaults is None else defaults
    values = [_empty] * (len(fields) - len(given)) + list(given)
    parameters = [Parameter("_cls", POSITIONAL_OR_KEYWORD)]
    for index, name in enumerate(fields):
        annotation = annotations.get(name, _empty)
        parameters.append(Parameter(name, POSITIONAL_OR_KEYWORD, default=values[index], annotation=annotation))
    return _signature(parameters, _empty)


def _of_function(function: Any, annotations_of: Any) -> Signature:
    # The library's generated methods take `*args`, and record what they stand for.
    if function.__code__.co_qualname == "make_init.<locals>.__init__":
        return _of_dataclass(function._init_fields)
    annotations = annotations_of(function)
    if function.__code__.co_qualname == "tuple_members.<locals>.__new__":
        return _of_named_tuple(function._tuple_fields, function.__defaults__, annotations)
    return _of_code(function.__code__, function.__defaults__, function.__kwdefaults__, annotations)


def _without_receiver(found: Signature) -> Signature:
    parameters = list(found._parameters.values())
    if not parameters or parameters[0].kind >= KEYWORD_ONLY:
        raise ValueError("invalid method signature")
    return found if parameters[0].kind is VAR_POSITIONAL else _signature(parameters[1:], found.return_annotation)


def _of_partial(found: Signature, partial: Any) -> Signature:
    try:
        given = found.bind_partial(*partial.args, **partial.keywords).arguments
    except TypeError as error:
        raise ValueError(f"partial object {partial!r} has incorrect arguments") from error
    parameters: list[Parameter] = []
    by_name = False
    for name, parameter in found._parameters.items():
        kind = parameter.kind
        if kind is VAR_POSITIONAL or kind is VAR_KEYWORD:
            if kind is VAR_KEYWORD or not by_name:
                parameters.append(parameter)
        elif name not in given:
            parameters.append(parameter.replace(kind=KEYWORD_ONLY) if by_name else parameter)
        elif kind is not POSITIONAL_ONLY and name in partial.keywords:
            by_name = by_name or kind is POSITIONAL_OR_KEYWORD
            parameters.append(parameter.replace(kind=KEYWORD_ONLY, default=given[name]))
        elif type_of(given[name]).__name__ == "_PlaceholderType":
            parameters.append(parameter.replace(kind=POSITIONAL_ONLY, default=_empty))
    return _signature(parameters, found.return_annotation)


def _is_builtin(value: Any) -> bool:
    return has_type(value, BuiltinFunction) or has_type(value, MethodDescriptor)


def _constructor(cls: Any) -> Any:
    """The method written in Python whose parameters a call of the class has, or None."""
    if not _is_builtin(type_of(cls).__call__):
        return type_of(cls).__call__
    for base in cls.__mro__:
        if "__new__" in base.__dict__ and not _is_builtin(cls.__new__):
            return cls.__new__
        if "__init__" in base.__dict__ and not _is_builtin(cls.__init__):
            return cls.__init__
    return None


def _find(target: Any, follows: bool, drops_receiver: bool, annotations_of: Any) -> Signature:
    if not callable(target):
        raise TypeError(f"{target!r} is not a callable object")
    if has_type(target, Method):
        found = _find(target.__func__, follows, drops_receiver, annotations_of)
        return _without_receiver(found) if drops_receiver else found
    if follows:
        target = unwrap(target, stop=lambda inner: hasattr(inner, "__signature__") or has_type(inner, Method))
        if has_type(target, Method):
            return _find(target, follows, drops_receiver, annotations_of)
    stated = getattr(target, "__signature__", None)
    if stated is not None:
        if not isinstance(stated, Signature):
            raise TypeError(f"unexpected object {stated!r} in __signature__ attribute")
        return stated
    if has_type(target, Function):
        return _of_function(target, annotations_of)
    if _is_builtin(target):
        parts = parts_of_builtin(target)
        if parts is None:
            raise ValueError(f"no signature found for builtin {target!r}")
        return _of_code(parts[0], parts[1], parts[2], {})
    if is_partial(target):
        return _of_partial(_find(target.func, follows, drops_receiver, annotations_of), target)
    method = _constructor(target) if is_instance(target, type) else type_lookup(type_of(target), "__call__")
    if method is not None and method is not UNBOUND and not _is_builtin(method):
        found = _find(method, follows, drops_receiver, annotations_of)
        return _without_receiver(found) if drops_receiver and not has_type(method, staticmethod) else found
    if not is_instance(target, type):
        raise ValueError(f"callable {target!r} is not supported by signature")
    if target.__init__ is not object.__init__ or target.__new__ is not object.__new__:
        raise ValueError(f"no signature found for builtin type {target!r}")
    return Signature()


def signature(
    obj: Any,
    *,
    follow_wrapped: bool = True,
    globals: Any = None,
    locals: Any = None,
    eval_str: bool = False,
    annotation_format: Any = 1,
) -> Signature:
    if not eval_str and annotation_format == 1:
        return _find(obj, follow_wrapped, True, lambda function: function.__annotations__)
    from _annotations import get_annotations  # type: ignore[import-not-found]

    def annotations_of(function: Any) -> Any:
        return get_annotations(function, globals=globals, locals=locals, eval_str=eval_str, format=annotation_format)

    return _find(obj, follow_wrapped, True, annotations_of)


class FullArgSpec(tuple):  # type: ignore[type-arg]
    __slots__ = ()
    _fields = ("args", "varargs", "varkw", "defaults", "kwonlyargs", "kwonlydefaults", "annotations")

    def __new__(cls, *values: Any) -> Any:
        return tuple.__new__(cls, values)

    args = property(lambda self: self[0])
    varargs = property(lambda self: self[1])
    varkw = property(lambda self: self[2])
    defaults = property(lambda self: self[3])
    kwonlyargs = property(lambda self: self[4])
    kwonlydefaults = property(lambda self: self[5])
    annotations = property(lambda self: self[6])

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        return f"FullArgSpec({', '.join([f'{name}={value!r}' for name, value in self._asdict().items()])})"


def getfullargspec(func: Any) -> FullArgSpec:
    try:
        found = _find(func, False, False, lambda function: function.__annotations__)
    except Exception as error:
        raise TypeError("unsupported callable") from error
    parameters = list(found._parameters.values())
    positional = [item for item in parameters if item.kind < VAR_POSITIONAL]
    named = [item for item in parameters if item.kind is KEYWORD_ONLY]
    rest = {int(item.kind): item.name for item in parameters}
    annotations = {} if found.return_annotation is _empty else {"return": found.return_annotation}
    annotations.update({item.name: item.annotation for item in parameters if item.annotation is not _empty})
    return FullArgSpec(
        [item.name for item in positional],
        rest.get(int(VAR_POSITIONAL)),
        rest.get(int(VAR_KEYWORD)),
        tuple([item.default for item in positional if item.default is not _empty]) or None,
        [item.name for item in named],
        {item.name: item.default for item in named if item.default is not _empty} or None,
        annotations,
    )


def getcallargs(func: Any, /, *positional: Any, **named: Any) -> dict[str, Any]:
    """What each parameter would hold in a call."""
    if has_type(func, Method):
        return getcallargs(func.__func__, func.__self__, *positional, **named)
    bound = signature(func, follow_wrapped=False).bind(*positional, **named)
    given = bound.arguments
    bound.apply_defaults()
    return given | bound.arguments
