"""`patch` and its relatives."""

import builtins
import copy
from functools import wraps
from types import ModuleType
from typing import Any

from _testing.targets import resolve

from ._calls import DEFAULT
from ._magic import AsyncMock, MagicMock, NonCallableMagicMock
from ._mocks import NonCallableMock, is_async, is_mock
from ._specs import create_autospec

started: list[Any] = []


class Patcher:
    """What can be a context manager, or decorate a function or every test of a class."""

    def passes_argument(self) -> bool:
        return False

    def add_arguments(self, value: Any, args: list[Any], kwargs: dict[str, Any]) -> None:
        if self.passes_argument():
            args.append(value)

    def __call__(self, target: Any) -> Any:
        if not isinstance(target, type):
            return patched(target, copy.copy(self))
        for name in dir(target):
            if name.startswith(patch.TEST_PREFIX) and callable(getattr(target, name)):
                setattr(target, name, self(getattr(target, name)))
        return target

    def start(self: Any) -> Any:
        value = self.__enter__()
        started.append(self)
        return value

    def stop(self: Any) -> Any:
        if self in started:
            started.remove(self)
            return self.__exit__(None, None, None)


class Applied:
    """The patches of a function, while it runs."""

    def __init__(self, patchings: list[Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.patchings = patchings
        self.args = list(args)
        self.kwargs = kwargs
        self.entered: list[Any] = []

    def __enter__(self) -> Applied:
        try:
            for patcher in self.patchings:
                patcher.add_arguments(patcher.__enter__(), self.args, self.kwargs)
                self.entered.append(patcher)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *details: Any) -> None:
        while self.entered:
            self.entered.pop().__exit__(None, None, None)


def patched(function: Any, patcher: Patcher) -> Any:
    if hasattr(function, "patchings"):
        function.patchings.append(patcher)
        return function
    patchings = [patcher]

    def run(*args: Any, **kwargs: Any) -> Any:
        with Applied(patchings, args, kwargs) as applied:
            return function(*applied.args, **applied.kwargs)

    async def run_async(*args: Any, **kwargs: Any) -> Any:
        with Applied(patchings, args, kwargs) as applied:
            return await function(*applied.args, **applied.kwargs)

    wrapper: Any = wraps(function)(run_async if is_async(function) else run)
    wrapper.patchings = patchings
    return wrapper


class AttributePatcher(Patcher):
    def __init__(
        self,
        getter: Any,
        attribute: str,
        new: Any = DEFAULT,
        spec: Any = None,
        create: bool = False,
        spec_set: Any = None,
        autospec: Any = None,
        new_callable: Any = None,
        *,
        unsafe: bool = False,
        **kwargs: Any,
    ) -> None:
        if new_callable is not None and (new is not DEFAULT or autospec is not None):
            raise ValueError(f"Cannot use '{'autospec' if new is DEFAULT else 'new'}' and 'new_callable' together")
        self.getter = getter
        self.attribute = attribute
        self.new = new
        self.spec = None if spec is False else spec
        self.create = create
        self.spec_set = None if spec_set is False else spec_set
        self.autospec = None if autospec is False else autospec
        self.new_callable = new_callable
        self.kwargs = kwargs
        self._undo: list[Any] = []

    def passes_argument(self) -> bool:
        return self.new is DEFAULT

    def _replacement(self, original: Any) -> Any:
        if self.new is not DEFAULT:
            if self.autospec is not None:
                raise TypeError("autospec creates the mock for you. Can't specify autospec and new.")
            if self.kwargs:
                raise TypeError("Can't pass kwargs to a mock we aren't creating")
            return self.new
        if self.autospec is not None:
            spec = original if self.autospec is True else self.autospec
            named: dict[str, Any] = {"name": self.attribute}
            return create_autospec(spec, bool(self.spec_set), **(named | self.kwargs))
        spec = (
            self.spec if self.spec_set is None or (self.spec_set is True and self.spec is not None) else self.spec_set
        )
        spec = original if spec is True else spec
        options = {} if spec is None else {"spec" if self.spec_set is None else "spec_set": spec}
        make = self.new_callable
        if make is None:
            is_callable = spec is None or ("__call__" in spec if type(spec) in (list, tuple) else callable(spec))
            is_awaited = is_async(original if spec is None else spec)
            make = AsyncMock if is_awaited else MagicMock if is_callable else NonCallableMagicMock
        named = {"name": self.attribute} if isinstance(make, type) and issubclass(make, NonCallableMock) else {}
        new = make(**(options | named | self.kwargs))
        if spec is not None and isinstance(original, type) and is_mock(new) and "return_value" not in self.kwargs:
            new.return_value = (MagicMock if "__call__" in dir(spec) else NonCallableMagicMock)(**options)
        return new

    def __enter__(self) -> Any:
        target, name = self.getter(), self.attribute
        own = getattr(target, "__dict__", {})
        is_own = name in own
        original = own[name] if is_own else getattr(target, name, DEFAULT)
        if original is DEFAULT and not self.create and not (isinstance(target, ModuleType) and hasattr(builtins, name)):
            raise AttributeError(f"{target} does not have the attribute {name!r}")
        new = self._replacement(
            getattr(target, name) if isinstance(original, (classmethod, staticmethod)) else original
        )
        setattr(target, name, new)
        self._undo = self._undo + [(target, original, is_own)]
        return new

    def __exit__(self, *details: Any) -> Any:
        if self._undo:
            (target, original, is_own), self._undo = self._undo[-1], self._undo[:-1]
            if not is_own:
                delattr(target, self.attribute)
            # A slot is not in `__dict__`, and deleting it uncovers nothing.
            if is_own or (original is not DEFAULT and not hasattr(target, self.attribute)):
                setattr(target, self.attribute, original)
        return False


class MultiplePatcher(Patcher):
    def __init__(self, patchers: list[AttributePatcher]) -> None:
        self.patchers = patchers

    def add_arguments(self, value: Any, args: list[Any], kwargs: dict[str, Any]) -> None:
        kwargs.update(value)

    def __enter__(self) -> dict[str, Any]:
        self.applied = Applied(self.patchers, (), {}).__enter__()
        names = [patcher.attribute for patcher in self.patchers if patcher.passes_argument()]
        return dict(zip(names, self.applied.args, strict=True))

    def __exit__(self, *details: Any) -> None:
        self.applied.__exit__()


class DictPatcher(Patcher):
    def __init__(self, in_dict: Any, values: Any = (), clear: bool = False, **kwargs: Any) -> None:
        self.in_dict = in_dict
        self.values = dict(values, **kwargs)
        self.clear = clear

    def _fill(self, values: dict[Any, Any], clears: bool) -> None:
        for key in list(self.in_dict) if clears else []:
            if key not in values:
                del self.in_dict[key]
        for key, value in values.items():
            self.in_dict[key] = value

    def __enter__(self) -> Any:
        if isinstance(self.in_dict, str):
            self.in_dict = resolve(self.in_dict)
        self.original = {key: self.in_dict[key] for key in self.in_dict}
        self._fill(self.values, self.clear)
        return self.in_dict

    def __exit__(self, *details: Any) -> None:
        self._fill(self.original, True)


class Patch:
    TEST_PREFIX = "test"

    def __call__(self, target: Any, *args: Any, **kwargs: Any) -> AttributePatcher:
        if not isinstance(target, str) or "." not in target:
            raise TypeError(f"Need a valid target to patch. You supplied: {target!r}")
        owner, _, attribute = target.rpartition(".")
        return AttributePatcher(lambda: resolve(owner), attribute, *args, **kwargs)

    def object(self, target: Any, attribute: str, *args: Any, **kwargs: Any) -> AttributePatcher:
        if type(target) is str:
            raise TypeError(f"{target!r} must be the actual object to be patched, not a str")
        return AttributePatcher(lambda: target, attribute, *args, **kwargs)

    def multiple(
        self,
        target: Any,
        spec: Any = None,
        create: bool = False,
        spec_set: Any = None,
        autospec: Any = None,
        new_callable: Any = None,
        **kwargs: Any,
    ) -> MultiplePatcher:
        if not kwargs:
            raise ValueError("Must supply at least one keyword argument with patch.multiple")

        def getter() -> Any:
            return resolve(target) if type(target) is str else target

        options = (spec, create, spec_set, autospec, new_callable)
        return MultiplePatcher([AttributePatcher(getter, name, new, *options) for name, new in kwargs.items()])

    def stopall(self) -> None:
        while started:
            started[-1].stop()

    dict = DictPatcher


patch = Patch()
