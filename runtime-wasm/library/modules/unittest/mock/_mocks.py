"""`Mock`. Each instance has a class of its own, which holds the special methods that it is given."""

from typing import Any

from ._calls import DEFAULT, _Call, _CallList, joined, written

OPERATORS = "add sub mul matmul truediv floordiv mod lshift rshift and xor or pow".split()
USUAL_WORDS = """lt gt le ge eq ne getitem setitem delitem len contains iter hash str sizeof enter exit divmod rdivmod
neg pos abs invert complex int float index round trunc floor ceil bool next fspath aiter aenter aexit anext""".split()
RARE_WORDS = """get set delete reversed missing reduce reduce_ex getinitargs getnewargs getstate setstate getformat
repr dir subclasses format getnewargs_ex""".split()
USUAL_MAGIC = [f"__{word}__" for word in USUAL_WORDS + [side + word for word in OPERATORS for side in ("", "r", "i")]]
ALL_MAGIC = USUAL_MAGIC + [f"__{word}__" for word in RARE_WORDS]
UNSUPPORTED = (
    "__getattr__",
    "__setattr__",
    "__init__",
    "__new__",
    "__prepare__",
    "__instancecheck__",
    "__subclasscheck__",
    "__del__",
)
MISSPELT = ("assert", "assret", "asert", "aseert", "assrt")
UNPREFIXED = ("called_once", "called_with", "called_once_with", "has_calls", "any_call", "not_called")
RECORDS = (
    "return_value",
    "side_effect",
    "called",
    "call_count",
    "call_args",
    "call_args_list",
    "mock_calls",
    "method_calls",
)
DELETED: Any = object()
COROUTINE_FLAG = 0x80


class InvalidSpecError(Exception):
    __module__ = "unittest.mock"


def is_mock(value: Any) -> bool:
    return issubclass(type(value), NonCallableMock)


def is_exception(value: Any) -> bool:
    return isinstance(value, BaseException) or (isinstance(value, type) and issubclass(value, BaseException))


def is_async(value: Any) -> bool:
    if is_mock(value):
        return bool(value._mock_is_async)
    code = getattr(getattr(value, "__func__", value), "__code__", None)
    return code is not None and code.co_flags & COROUTINE_FLAG != 0


def defined_in(owner: Any, name: str) -> Any:
    """An attribute as its class or module holds it, so that no property runs."""
    if name in getattr(owner, "__dict__", ()):
        return owner.__dict__[name]
    for base in (owner if isinstance(owner, type) else type(owner)).__mro__:
        if name in base.__dict__:
            return base.__dict__[name]
    return None


class State:
    """What a mock knows of itself, apart from the attributes that it has been given."""

    def __init__(self) -> None:
        self.name: str | None = None
        self.parent: Any = None
        self.step = ""
        """The way from its parent: an attribute's name, or `()`."""
        self.children: dict[str, Any] = {}
        self.spec: Any = None
        self.spec_class: Any = None
        self.names: list[str] | None = None
        self.is_strict = False
        self.is_sealed = False
        self.is_unsafe = False
        self.wraps: Any = None
        self.result: Any = DEFAULT
        self.effect: Any = None
        self.make_child: Any = None
        """For `create_autospec`: gives the attribute of a name."""
        self.signature: Any = None
        """For `create_autospec`: what calls must fit."""


class NonCallableMock:
    __module__ = "unittest.mock"
    _mock_is_async = False
    _mock_state: State
    called: bool
    call_count: int
    call_args: Any
    call_args_list: _CallList
    mock_calls: _CallList
    method_calls: _CallList

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        mock: Any = object.__new__(type(cls.__name__, (cls,), {"__doc__": cls.__doc__, "__module__": cls.__module__}))
        object.__setattr__(mock, "_mock_state", State())
        mock._mock_forget_calls()
        return mock

    def __init__(
        self,
        spec: Any = None,
        wraps: Any = None,
        name: Any = None,
        spec_set: Any = None,
        unsafe: bool = False,
        **kwargs: Any,
    ) -> None:
        state = self._mock_state
        state.name, state.wraps, state.is_unsafe = name, wraps, unsafe
        self.mock_add_spec(spec if spec_set is None else spec_set, spec_set is not None)
        self.configure_mock(**kwargs)

    def _mock_forget_calls(self) -> None:
        self.called, self.call_count, self.call_args = False, 0, None
        self.call_args_list, self.mock_calls, self.method_calls = _CallList(), _CallList(), _CallList()

    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        if is_mock(spec):
            raise InvalidSpecError(f"Cannot spec a Mock object. [object={spec!r}]")
        state = self._mock_state
        state.is_strict = spec_set
        if spec is None or type(spec) in (list, tuple):
            state.spec, state.spec_class, state.names = None, None, None if spec is None else list(spec)
        else:
            state.spec, state.spec_class = spec, spec if isinstance(spec, type) else type(spec)
            state.names = dir(spec) + list(getattr(spec, "__dataclass_fields__", ()))

    def configure_mock(self, /, **kwargs: Any) -> None:
        for path in sorted(kwargs, key=lambda path: path.count(".")):
            owner: Any = self
            *steps, last = path.split(".")
            for step in steps:
                owner = getattr(owner, step)
            setattr(owner, last, kwargs[path])

    def attach_mock(self, mock: Any, attribute: str) -> None:
        mock._mock_state.name = mock._mock_state.parent = None
        setattr(self, attribute, mock)

    def _get_child_mock(self, /, **kwargs: Any) -> Any:
        cls = type(self).__mro__[1]
        return (cls if callable(self) else Mock)(**kwargs)

    def _mock_new_child(self, step: str, **kwargs: Any) -> Any:
        state = self._mock_state
        if state.is_sealed:
            raise AttributeError(joined(self._extract_mock_name(), step))
        if step in ("__aenter__", "__aexit__", "__anext__") or (
            state.spec is not None and is_async(defined_in(state.spec, step))
        ):
            from ._magic import AsyncMock

            child = AsyncMock(**kwargs)
        else:
            child = self._get_child_mock(**kwargs)
        self._mock_adopt(child, step)
        return child

    def _mock_adopt(self, value: Any, step: str) -> bool:
        """A mock that has no name or parent yet reports its calls to this one."""
        if not is_mock(value) or value._mock_state.name is not None or value._mock_state.parent is not None:
            return False
        ancestor = self
        while ancestor is not None:
            if ancestor is value:
                return False
            ancestor = ancestor._mock_state.parent
        value._mock_state.parent, value._mock_state.step = self, step
        value._mock_state.name = None if step == "()" else step
        return True

    @property
    def return_value(self) -> Any:
        state = self._mock_state
        if state.result is DEFAULT and state.wraps is None:
            state.result = self._mock_new_child("()")
        return state.result

    @return_value.setter
    def return_value(self, value: Any) -> None:
        self._mock_state.result = value
        self._mock_adopt(value, "()")

    @property
    def side_effect(self) -> Any:
        return self._mock_state.effect

    @side_effect.setter
    def side_effect(self, value: Any) -> None:
        is_series = not callable(value) and not is_exception(value) and hasattr(value, "__iter__")
        self._mock_state.effect = iter(value) if is_series else value

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return self._mock_state.spec_class or type(self)

    def reset_mock(self, visited: Any = None, *, return_value: bool = False, side_effect: bool = False) -> None:
        visited, state = visited or [], self._mock_state
        if id(self) in visited:
            return
        visited.append(id(self))
        self._mock_forget_calls()
        if return_value:
            state.result = DEFAULT
        if side_effect:
            state.effect = None
        for child in state.children.values():
            if is_mock(child):
                child.reset_mock(visited, return_value=return_value, side_effect=side_effect)
        if is_mock(state.result):
            state.result.reset_mock(visited)

    def __getattr__(self, name: str) -> Any:
        if name == "_mock_state":
            raise AttributeError(name)
        state = self._mock_state
        if state.names is not None and (name not in state.names or name in ALL_MAGIC):
            raise AttributeError(f"Mock object has no attribute {name!r}")
        if state.names is None and name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        if state.names is None and not state.is_unsafe and (name.startswith(MISSPELT) or name in UNPREFIXED):
            raise AttributeError(
                f"{name!r} is not a valid assertion. Use a spec for the mock if {name!r} is meant to be an attribute."
            )
        if name not in state.children:
            if state.make_child is not None:
                state.children[name] = state.make_child(name)
                self._mock_adopt(state.children[name], name)
            else:
                wrapped = None if state.wraps is None else getattr(state.wraps, name)
                state.children[name] = self._mock_new_child(name, wraps=wrapped)
        if state.children[name] is DELETED:
            raise AttributeError(name)
        return state.children[name]

    def __setattr__(self, name: str, value: Any) -> None:
        state = self._mock_state
        if name in RECORDS or name.startswith("await_"):
            return object.__setattr__(self, name, value)
        if state.names is not None and name not in state.names and (name in ALL_MAGIC or state.is_strict):
            raise AttributeError(f"Mock object has no attribute '{name}'")
        if name in UNSUPPORTED:
            raise AttributeError(f"Attempting to set unsupported magic method {name!r}.")
        if name == "__class__":
            state.spec_class = value
            return
        if state.is_sealed and not hasattr(self, name):
            raise AttributeError(f"Cannot set {self._extract_mock_name()}.{name}")
        state.children.pop(name, None)
        if self._mock_adopt(value, name) or (name in ALL_MAGIC and is_mock(value)):
            state.children[name] = value
        if name not in ALL_MAGIC:
            object.__setattr__(self, name, value)
        elif is_mock(value) or value is None:
            setattr(type(self), name, value)
        else:
            setattr(type(self), name, lambda mock, *args, **kwargs: value(mock, *args, **kwargs))

    def __delattr__(self, name: str) -> None:
        if name in ALL_MAGIC and name in type(self).__dict__:
            delattr(type(self), name)
        elif name in self.__dict__:
            object.__delattr__(self, name)
        elif self._mock_state.children.get(name) is DELETED:
            raise AttributeError(name)
        self._mock_state.children[name] = DELETED

    def __dir__(self) -> list[str]:
        state = self._mock_state
        children = [name for name, child in state.children.items() if child is not DELETED]
        own = [name for name in dir(type(self)) + list(self.__dict__) if not name.startswith("_")]
        return sorted(set((state.names or []) + children + own))

    def _extract_mock_name(self) -> str:
        state = self._mock_state
        return state.name or "mock" if state.parent is None else joined(state.parent._extract_mock_name(), state.step)

    def __repr__(self) -> str:
        state, name = self._mock_state, self._extract_mock_name()
        text = type(self).__name__ + ("" if name == "mock" else f" name={name!r}")
        if state.spec_class is not None:
            text += f" {'spec_set' if state.is_strict else 'spec'}={state.spec_class.__name__!r}"
        return f"<{text} id='{id(self)}'>"

    def _mock_title(self) -> str:
        return self._mock_state.name or "mock"

    def _mock_history(self) -> str:
        return f"\nCalls: {self.mock_calls!r}." if self.mock_calls else ""

    def _mock_matches(self, actual: Any, expected: Any) -> bool:
        """With a signature, an argument is the same whether it is passed by position or by name."""
        signature = self._mock_state.signature
        if signature is None or not isinstance(expected, _Call) or actual._path() or expected._path():
            return bool(actual == expected)
        try:
            wanted = signature.bind(*expected.args, **expected.kwargs)
        except TypeError:
            return False
        given = signature.bind(*actual.args, **actual.kwargs)
        return bool((wanted.args, wanted.kwargs) == (given.args, given.kwargs))

    def _mock_require_last(self, verb: str, last: Any, args: Any, kwargs: Any) -> None:
        if last is None or not self._mock_matches(last, _Call((args, kwargs))):
            title = self._mock_title()
            actual = f"not {verb}ed." if last is None else written(title, last.args, last.kwargs)
            raise AssertionError(
                f"expected {verb} not found.\nExpected: {written(title, args, kwargs)}\n  Actual: {actual}"
            )

    def _mock_require_any(self, verb: str, calls: Any, args: Any, kwargs: Any) -> None:
        if not any(self._mock_matches(actual, _Call((args, kwargs))) for actual in calls):
            raise AssertionError(f"{written(self._mock_title(), args, kwargs)} {verb} not found")

    def _mock_require_series(self, noun: str, actual: _CallList, calls: Any, any_order: bool) -> None:
        expected, rest, missing = list(calls), list(actual), []
        if not any_order:
            for start in range(len(actual) - len(expected) + 1):
                if all(self._mock_matches(actual[start + index], one) for index, one in enumerate(expected)):
                    return
            raise AssertionError(f"{noun} not found.\nExpected: {_CallList(expected)!r}\n  Actual: {actual!r}")
        for one in expected:
            found = [index for index, other in enumerate(rest) if self._mock_matches(other, one)]
            if found:
                del rest[found[0]]
            else:
                missing.append(one)
        if missing:
            complaint = f"does not contain all of {tuple(missing)!r} in its call list, found {rest!r} instead"
            raise AssertionError(f"{self._mock_title()!r} {complaint}")

    def assert_called(self) -> None:
        if self.call_count == 0:
            raise AssertionError(f"Expected '{self._mock_title()}' to have been called.")

    def _mock_require_count(self, count: int, wording: str) -> None:
        if self.call_count != count:
            raise AssertionError(
                f"Expected '{self._mock_title()}' to {wording}. Called {self.call_count} times.{self._mock_history()}"
            )

    def assert_called_once(self) -> None:
        self._mock_require_count(1, "have been called once")

    def assert_not_called(self) -> None:
        self._mock_require_count(0, "not have been called")

    def assert_called_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_require_last("call", self.call_args, args, kwargs)

    def assert_called_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_require_count(1, "be called once")
        self.assert_called_with(*args, **kwargs)

    def assert_any_call(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_require_any("call", self.call_args_list, args, kwargs)

    def assert_has_calls(self, calls: Any, any_order: bool = False) -> None:
        self._mock_require_series("Calls", self.mock_calls, calls, any_order)


class Mock(NonCallableMock):
    __module__ = "unittest.mock"

    def __init__(
        self, spec: Any = None, side_effect: Any = None, return_value: Any = DEFAULT, *args: Any, **kwargs: Any
    ) -> None:
        self.side_effect = side_effect
        self._mock_state.result = return_value
        super().__init__(spec, *args, **kwargs)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        signature = self._mock_state.signature
        if signature is not None:
            signature.bind(*args, **kwargs)
        self._mock_record(args, kwargs)
        return self._mock_answer(args, kwargs)

    def _mock_record(self, args: Any, kwargs: Any) -> None:
        self.called, self.call_count, self.call_args = True, self.call_count + 1, _Call((args, kwargs))
        self.call_args_list.append(self.call_args)
        self.mock_calls.append(_Call(("", args, kwargs)))
        path, is_method, state = "", True, self._mock_state
        while state.parent is not None:
            path = joined(state.step, path)
            is_method = is_method and state.step != "()" and state.step not in ALL_MAGIC
            state.parent.mock_calls.append(_Call((path, args, kwargs)))
            if is_method:
                state.parent.method_calls.append(_Call((path, args, kwargs)))
            state = state.parent._mock_state

    def _mock_effect(self, args: Any, kwargs: Any) -> Any:
        effect = self.side_effect
        if effect is None:
            return DEFAULT
        if callable(effect) and not is_exception(effect):
            return effect(*args, **kwargs)
        result = effect if is_exception(effect) else next(effect)
        if is_exception(result):
            raise result
        return result

    def _mock_result(self, args: Any, kwargs: Any) -> Any:
        state = self._mock_state
        return (
            state.wraps(*args, **kwargs) if state.result is DEFAULT and state.wraps is not None else self.return_value
        )

    def _mock_answer(self, args: Any, kwargs: Any) -> Any:
        result = self._mock_effect(args, kwargs)
        return self._mock_result(args, kwargs) if result is DEFAULT else result


def seal(mock: Any) -> None:
    state = mock._mock_state
    state.is_sealed = True
    for child in [state.result, *state.children.values()]:
        if is_mock(child) and child._mock_state.parent is mock:
            seal(child)
