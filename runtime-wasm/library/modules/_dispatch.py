"""The parts of `functools` that choose a function by the class of an argument, or bind some arguments of a method."""

from typing import Any

from pydmrtl.errors import runtime_error, type_error
from pydmrtl.generics import Union, generic_alias
from pydmrtl.intrinsics import has_type, is_instance, type_of

__name__ = "functools"


def _classes_of(hint: Any) -> Any:
    """The classes that a class or a union of them stands for, or None."""
    members = hint.__args__ if has_type(hint, Union) else (hint,)
    return None if [member for member in members if not is_instance(member, type)] else members


def _annotated_classes(function: Any) -> Any:
    annotations = getattr(function, "__annotations__", None)
    if not annotations:
        advice = "Use either `@register(some_class)` or plain `@register` on an annotated function."
        type_error(f"Invalid first argument to `register()`: {function!r}. {advice}")
    name, hint = next(iter(annotations.items()))
    if has_type(hint, str):
        from _annotations import Names, evaluate  # type: ignore[import-not-found]

        hint = evaluate(hint, Names(getattr(function, "__func__", function), None, None))
    classes = _classes_of(type_of(None) if hint is None else hint)
    if classes is None:
        fault = "not all arguments are classes" if has_type(hint, Union) else "is not a class"
        type_error(f"Invalid annotation for {name!r}. {hint!r} {fault}.")
    return classes


def _nearest(cls: Any, registry: dict[Any, Any]) -> Any:
    """An abstract class that `cls` only claims to derive from comes just after the last base that claims it."""
    mro = cls.__mro__
    virtual = [known for known in registry if known not in mro and issubclass(cls, known)]
    for index, base in enumerate(mro):
        if base in registry and (base is not object or not virtual):
            return base
        later = [other for other in mro[index + 1 :] if issubclass(base, other)]
        own = [known for known in virtual if issubclass(base, known) and not any([issubclass(b, known) for b in later])]
        own = [
            known for known in own if not [other for other in own if other is not known and issubclass(other, known)]
        ]
        if len(own) > 1:
            runtime_error(f"Ambiguous dispatch: {own[0]} or {own[1]}")
        if own:
            return own[0]
    return object


def make_dispatcher(func: Any) -> Any:
    from types import MappingProxyType

    registry = {object: func}
    name = getattr(func, "__name__", "singledispatch function")

    def dispatch(cls: Any) -> Any:
        return registry[cls if cls in registry else _nearest(cls, registry)]

    def register(cls: Any, func: Any = None) -> Any:
        classes = _classes_of(cls)
        if classes is None:
            if func is not None:
                type_error(f"Invalid first argument to `register()`. {cls!r} is not a class or union type.")
            func, classes = cls, _annotated_classes(cls)
        elif func is None:
            return lambda function: register(cls, function)
        for member in classes:
            registry[member] = func
        return func

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if not args:
            type_error(f"{name} requires at least 1 positional argument")
        return dispatch(args[0].__class__)(*args, **kwargs)

    made: Any = wrapper
    made.register, made.dispatch, made.registry = register, dispatch, MappingProxyType(registry)
    return made


class singledispatchmethod:
    """A method that is chosen by the class of its first argument after `self`."""

    def __init__(self, func: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            type_error(f"{func!r} is not callable or a descriptor")
        self.dispatcher = make_dispatcher(func)
        self.func = func

    def register(self, cls: Any, method: Any = None) -> Any:
        return self.dispatcher.register(cls, method)

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        def bound(*args: Any, **kwargs: Any) -> Any:
            if not args:
                type_error(f"{self.func.__name__} requires at least 1 positional argument")
            return self.dispatcher.dispatch(args[0].__class__).__get__(obj, cls)(*args, **kwargs)

        made: Any = bound
        made.__name__, made.__qualname__, made.__doc__ = self.func.__name__, self.func.__qualname__, self.func.__doc__
        made.__wrapped__, made.register = self.func, self.register
        return made

    @property
    def __isabstractmethod__(self) -> Any:
        return getattr(self.func, "__isabstractmethod__", False)


class partialmethod:
    """A method with some of its arguments already given."""

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            type_error(f"the first argument {func!r} must be a callable or a descriptor")
        is_nested = is_instance(func, partialmethod)
        self.func: Any = func.func if is_nested else func
        self.args: Any = func.args + args if is_nested else args
        self.keywords: Any = {**func.keywords, **keywords} if is_nested else keywords

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        from functools import partial

        bound = self.func.__get__(obj, cls) if hasattr(self.func, "__get__") else self.func
        if bound is not self.func:
            return partial(bound, *self.args, **self.keywords)

        def method(receiver: Any, /, *args: Any, **keywords: Any) -> Any:
            return partial(self.func, receiver, *self.args, **self.keywords)(*args, **keywords)

        return method.__get__(obj, cls)

    def __repr__(self) -> str:
        parts = [repr(self.func)] + [repr(value) for value in self.args]
        parts += [f"{name}={value!r}" for name, value in self.keywords.items()]
        return f"{type(self).__module__}.{type(self).__qualname__}({', '.join(parts)})"

    @property
    def __isabstractmethod__(self) -> Any:
        return getattr(self.func, "__isabstractmethod__", False)

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)
