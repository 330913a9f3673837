"""`create_autospec`: mocks that check their calls against the signatures of the real thing."""

from types import FunctionType, MethodType
from typing import Any

from ._magic import AsyncMock, MagicMock, NonCallableMagicMock
from ._mocks import InvalidSpecError, defined_in, is_async, is_mock


def signature_of(function: Any, skips_first: bool) -> Any:
    """`None` for what is not written in Python, whose calls are then not checked."""
    from inspect import signature

    if not isinstance(function, (FunctionType, MethodType)):
        return None
    found = signature(function)
    parameters = list(found.parameters.values())
    is_named = parameters and parameters[0].kind != parameters[0].VAR_POSITIONAL
    return found.replace(parameters=parameters[1:]) if skips_first and is_named else found


def child_of(spec: Any, name: str, spec_set: bool) -> Any:
    stored = defined_in(spec, name)
    if hasattr(type(stored), "__set__"):
        return NonCallableMagicMock()
    value = getattr(spec, name, None)
    if not isinstance(value, (FunctionType, MethodType)):
        return create_autospec(value, spec_set) if value is not None else NonCallableMagicMock()
    child = (AsyncMock if is_async(value) else MagicMock)(spec=value)
    child._mock_state.signature = signature_of(value, isinstance(spec, type) and isinstance(stored, FunctionType))
    return child


def create_autospec(
    spec: Any, spec_set: bool = False, instance: bool = False, *, unsafe: bool = False, **kwargs: Any
) -> Any:
    if is_mock(spec):
        raise InvalidSpecError(f"Cannot autospec a Mock object. [object={spec!r}]")
    if type(spec) in (list, tuple):
        spec = type(spec)
    is_class, is_function = isinstance(spec, type), isinstance(spec, (FunctionType, MethodType))
    is_callable = defined_in(spec, "__call__") is not None if is_class and instance else callable(spec)
    cls: Any = NonCallableMagicMock if not is_callable else AsyncMock if is_async(spec) else MagicMock
    mock = cls(name=kwargs.pop("name", None), **{"spec_set" if spec_set else "spec": spec})
    state = mock._mock_state
    state.make_child = lambda name: child_of(spec, name, spec_set)
    if is_function:
        state.signature = signature_of(spec, False)
        mock.__name__ = spec.__name__
    elif is_callable:
        state.signature = signature_of(spec.__init__ if is_class and not instance else spec.__call__, is_class)
    if isinstance(spec, FunctionType):
        # In a class, it takes the instance as the function did.
        type(mock).__get__ = lambda self, owner, cls=None: self if owner is None else MethodType(self, owner)
    if is_class and not instance and "return_value" not in kwargs:
        mock.return_value = create_autospec(spec, spec_set, True)
    mock.configure_mock(**kwargs)
    return mock
