"""Abstract base classes."""

from typing import Any

from pydmrtl.classes import is_builtin_class
from pydmrtl.errors import runtime_error, type_error
from pydmrtl.intrinsics import UNBOUND, is_instance, is_subtype, type_lookup, type_of

_registrations = 0


def abstractmethod(funcobj: Any) -> Any:
    """Marks a method that a class must override before it can be instantiated."""
    funcobj.__isabstractmethod__ = True
    return funcobj


class abstractclassmethod(classmethod):  # type: ignore[type-arg]
    __isabstractmethod__ = True

    def __init__(self, callable: Any) -> None:
        super().__init__(abstractmethod(callable))


class abstractstaticmethod(staticmethod):  # type: ignore[type-arg]
    __isabstractmethod__ = True

    def __init__(self, callable: Any) -> None:
        super().__init__(abstractmethod(callable))


class abstractproperty(property):
    __isabstractmethod__ = True


class _AbstractNames:
    """Stands for the frozenset `__abstractmethods__` in a class's dict, so that a class links no set code."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names

    def __get__(self, instance: Any, owner: Any = None) -> frozenset[str]:
        return frozenset(self.names)

    def __iter__(self) -> Any:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


class _NoAbstractNames(_AbstractNames):
    """A class of its own lets inference drop the check from every concrete class's constructor."""

    def __len__(self) -> int:
        return 0


_CONCRETE = _NoAbstractNames(())


def _is_abstract(value: Any) -> Any:
    return getattr(value, "__isabstractmethod__", False)


def _find_abstract_methods(cls: Any) -> None:
    names = [name for name, value in cls.__dict__.items() if _is_abstract(value)]
    for base in cls.__bases__:
        for name in base.__dict__.get("__abstractmethods__", ()):
            value = type_lookup(cls, name)
            if value is not UNBOUND and name not in names and _is_abstract(value):
                names.append(name)
    cls.__abstractmethods__ = _AbstractNames(tuple(names)) if names else _CONCRETE


def update_abstractmethods(cls: Any) -> Any:
    """Works out again which methods are abstract, after the class has been changed."""
    if "__abstractmethods__" in cls.__dict__:
        _find_abstract_methods(cls)
    return cls


def get_cache_token() -> int:
    """A value that changes whenever a virtual subclass is registered."""
    return _registrations


class ABCMeta(type):
    """The metaclass of abstract base classes."""

    _abc_registry: tuple[Any, ...]

    def __new__(mcls, name: str, bases: Any, namespace: Any, /, **kwargs: Any) -> Any:
        cls = super().__new__(mcls, name, bases, namespace, **kwargs)
        cls._abc_registry = ()
        _find_abstract_methods(cls)
        return cls

    def register(cls, subclass: Any) -> Any:
        """Makes a class a virtual subclass of this one."""
        global _registrations
        if not is_instance(subclass, type):
            type_error("Can only register classes")
        if issubclass(subclass, cls):
            return subclass
        if issubclass(cls, subclass):
            runtime_error("Refusing to create an inheritance cycle")
        # Telling the ancestors now saves a search of all descendants at every check.
        for ancestor in cls.__mro__:
            if isinstance(ancestor, ABCMeta):
                ancestor._abc_registry += (subclass,)
        _registrations += 1
        if type_lookup(cls, "__match_sequence__") is not UNBOUND and not is_builtin_class(subclass):
            type.__setattr__(subclass, "__match_sequence__", type_lookup(cls, "__match_sequence__"))
            type.__setattr__(subclass, "__match_mapping__", type_lookup(cls, "__match_mapping__") is True)
        return subclass

    def __instancecheck__(cls, instance: Any) -> bool:
        return cls.__subclasscheck__(type_of(instance))

    def __subclasscheck__(cls, subclass: Any) -> bool:
        if not is_instance(subclass, type):
            type_error("issubclass() arg 1 must be a class")
        if type_lookup(cls, "__subclasshook__") is not type_lookup(object, "__subclasshook__"):
            verdict = cls.__subclasshook__(subclass)
            if verdict is True or verdict is False:
                return verdict
            if verdict is not NotImplemented:
                raise AssertionError("__subclasshook__ must return either False, True, or NotImplemented")
        if is_subtype(subclass, cls):
            return True
        for registered in cls._abc_registry:
            if issubclass(subclass, registered):
                return True
        return False


class ABC(metaclass=ABCMeta):  # noqa: B024
    """A base that makes a class abstract."""

    __slots__ = ()
