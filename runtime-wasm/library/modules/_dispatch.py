"""Functions that choose an implementation by the class of their first argument."""

from typing import Any

from pydmrtl.dict_views import MappingProxy
from pydmrtl.errors import key_error, runtime_error, type_error
from pydmrtl.generics import Union
from pydmrtl.intrinsics import has_type, is_instance, is_subtype, type_of

__name__ = "functools"


def _named_classes(annotation: Any) -> tuple[Any, ...]:
    """Empty unless it is a class or a union of classes."""
    members = annotation.__args__ if has_type(annotation, Union) else (annotation,)
    return () if [member for member in members if not is_instance(member, type)] else members


def _annotated_classes(function: Any) -> tuple[Any, ...]:
    annotations = getattr(function, "__annotations__", None)
    if not annotations:
        advice = "Use either `@register(some_class)` or plain `@register` on an annotated function."
        type_error(f"Invalid first argument to `register()`: {function!r}. {advice}")
    name = list(annotations)[0]
    annotation = annotations[name]
    if is_instance(annotation, str):
        from _annotations import Names, evaluate  # type: ignore[import-not-found]

        annotation = evaluate(annotation, Names(function, None, None))
    classes = _named_classes(type_of(None) if annotation is None else annotation)
    if not classes and has_type(annotation, Union):
        type_error(f"Invalid annotation for {name!r}. {annotation!r} not all arguments are classes.")
    if not classes:
        type_error(f"Invalid annotation for {name!r}. {annotation!r} is not a class.")
    return classes


def _distance(cls: Any, base: Any) -> int:
    """Twice the place of a base in the MRO. A virtual one comes just after the last class that has it."""
    mro = cls.__mro__
    if is_subtype(cls, base):
        return 2 * [each is base for each in mro].index(True)
    place = max([index for index in range(len(mro)) if issubclass(mro[index], base)])
    # Abstract bases that are written in the class statement come first, with the bases before them.
    abstract = [each for each in mro[place].__bases__ if hasattr(each, "__abstractmethods__")]
    if abstract:
        place = [each is abstract[-1] for each in mro].index(True)
    while place + 1 < len(mro) and hasattr(mro[place + 1], "__abstractmethods__"):
        place += 1
    return 2 * place + 1


class _Registry:
    """A mapping from classes to implementations. It is two lists, since a class has no hash at build time."""

    def __init__(self, default: Any) -> None:
        self._classes: list[Any] = [object]
        self._functions = [default]
        self._chosen: dict[Any, int] = {}
        self._token = -1

    def add(self, classes: tuple[Any, ...], function: Any) -> Any:
        for cls in classes:
            place = self._place(cls)
            if place < 0:
                self._classes.append(cls)
                self._functions.append(function)
            else:
                self._functions[place] = function
        self._token = -1
        return function

    def _place(self, cls: Any) -> int:
        for place in range(len(self._classes)):
            if self._classes[place] is cls:
                return place
        return -1

    def register(self, cls: Any, func: Any = None) -> Any:
        classes = _named_classes(cls)
        if classes:
            return (lambda function: self.add(classes, function)) if func is None else self.add(classes, func)
        if func is not None:
            type_error(f"Invalid first argument to `register()`. {cls!r} is not a class or union type.")
        is_wrapped = is_instance(cls, classmethod) or is_instance(cls, staticmethod)
        return self.add(_annotated_classes(cls.__func__ if is_wrapped else cls), cls)

    def dispatch(self, cls: Any) -> Any:
        from abc import get_cache_token

        token: Any = get_cache_token()
        if token != self._token:
            self._chosen = {}
            self._token = token
        place = self._chosen.get(id(cls))
        if place is None:
            place = self._chosen[id(cls)] = self._place(self._nearest(cls))
        return self._functions[place]

    def _nearest(self, cls: Any) -> Any:
        matches = [base for base in self._classes if issubclass(cls, base)]
        # A class precedes its own bases, even where it is only a virtual base of `cls`.
        bases = [
            base for base in matches if not [each for each in matches if each is not base and is_subtype(each, base)]
        ]
        distances = [_distance(cls, base) for base in bases]
        nearest = [bases[index] for index in range(len(bases)) if distances[index] == min(distances)]
        best = [
            base
            for base in nearest
            if not [other for other in nearest if other is not base and issubclass(other, base)]
        ]
        if len(best) > 1:
            runtime_error(f"Ambiguous dispatch: {best[0]} or {best[1]}")
        return (best or nearest)[0]

    def __getitem__(self, cls: Any) -> Any:
        if cls not in self:
            key_error(cls)
        return self._functions[self._place(cls)]

    def __contains__(self, cls: Any) -> bool:
        return self._place(cls) >= 0

    def __iter__(self) -> Any:
        return iter(self._classes)

    def __len__(self) -> int:
        return len(self._classes)

    def copy(self) -> dict[Any, Any]:
        return {cls: self._functions[place] for place, cls in enumerate(self._classes)}

    def get(self, cls: Any, default: Any = None) -> Any:
        return self[cls] if cls in self else default

    def keys(self) -> Any:
        return self.copy().keys()

    def values(self) -> Any:
        return self.copy().values()

    def items(self) -> Any:
        return self.copy().items()

    def __repr__(self) -> str:
        return repr(self.copy())


def _lacks_argument(function: Any, otherwise: str) -> None:
    type_error(f"{getattr(function, '__name__', otherwise)} requires at least 1 positional argument")


def singledispatch(func: Any) -> Any:
    """Makes a generic function, whose `register` adds implementations."""
    from functools import update_wrapper

    registry = _Registry(func)

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if not args:
            _lacks_argument(func, "singledispatch function")
        return registry.dispatch(args[0].__class__)(*args, **kwargs)

    generic: Any = wrapper
    generic.register = registry.register
    generic.dispatch = registry.dispatch
    generic.registry = MappingProxy(registry)
    return update_wrapper(generic, func)


class singledispatchmethod:
    """A generic method, which chooses by the argument after `self`."""

    def __init__(self, func: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            type_error(f"{func!r} is not callable or a descriptor")
        self.dispatcher = _Registry(func)
        self.func = func

    def register(self, cls: Any, method: Any = None) -> Any:
        return self.dispatcher.register(cls, method)

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        return _singledispatchmethod_get(self, obj, cls)

    @property
    def __isabstractmethod__(self) -> Any:
        return getattr(self.func, "__isabstractmethod__", False)


class _singledispatchmethod_get:
    def __init__(self, unbound: singledispatchmethod, obj: Any, cls: Any) -> None:
        self._unbound = unbound
        self._obj = obj
        self._cls = cls
        self.__wrapped__ = unbound.func
        self.__name__ = getattr(unbound.func, "__name__", "?")
        self.__doc__ = unbound.func.__doc__
        self.__qualname__ = getattr(unbound.func, "__qualname__", "?")
        self.__module__ = getattr(unbound.func, "__module__", "functools")

    @property
    def __annotations__(self) -> Any:  # type: ignore[override]
        return self.__wrapped__.__annotations__

    @property
    def __isabstractmethod__(self) -> Any:
        return self._unbound.__isabstractmethod__

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if not args:
            _lacks_argument(self._unbound.func, "singledispatchmethod method")
        chosen = self._unbound.dispatcher.dispatch(args[0].__class__)
        return chosen.__get__(self._obj, self._cls)(*args, **kwargs)

    def register(self, cls: Any, method: Any = None) -> Any:
        return self._unbound.register(cls, method)
