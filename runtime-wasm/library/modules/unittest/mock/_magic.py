"""The mocks that come with special methods."""

from typing import Any

from ._calls import DEFAULT, _Call, _CallList
from ._mocks import USUAL_MAGIC, Mock, NonCallableMock, is_async

RESULTS = {
    "__lt__": NotImplemented, "__gt__": NotImplemented, "__le__": NotImplemented, "__ge__": NotImplemented,
    "__int__": 1, "__index__": 1, "__float__": 1.0, "__complex__": 1j, "__bool__": True, "__len__": 0,
    "__contains__": False, "__exit__": False, "__aexit__": False,
}  # fmt: skip


class AsyncItems:
    def __init__(self, items: Any) -> None:
        self.items = iter(items)

    def __aiter__(self) -> AsyncItems:
        return self

    async def __anext__(self) -> Any:
        for item in self.items:
            return item
        raise StopAsyncIteration


def give_default(mock: Any, method: Any, name: str) -> None:
    state = method._mock_state
    if name in RESULTS:
        state.result = RESULTS[name]
    elif name == "__hash__":
        state.result = object.__hash__(mock)
    elif name == "__str__":
        state.result = repr(mock)
    elif name == "__fspath__":
        state.result = f"{type(mock).__name__}/{mock._extract_mock_name()}/{id(mock)}"
    elif name == "__eq__" or name == "__ne__":
        same = name == "__eq__"
        state.effect = lambda other: (
            DEFAULT if state.result is not DEFAULT else same if other is mock else NotImplemented
        )
    elif name == "__iter__" or name == "__aiter__":
        kind: Any = iter if name == "__iter__" else AsyncItems
        state.effect = lambda: kind([] if state.result is DEFAULT else state.result)


class MagicProxy:
    """Makes the mock of a special method when that is first wanted."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, mock: Any, owner: Any = None) -> Any:
        if mock is None:
            return self
        method = mock._mock_state.children[self.name] = mock._mock_new_child(self.name)
        give_default(mock, method, self.name)
        setattr(type(mock), self.name, method)
        return method


PROXIES = [MagicProxy(name) for name in USUAL_MAGIC]


class MagicMixin(NonCallableMock):
    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        super().mock_add_spec(spec, spec_set)
        cls, names = type(self), self._mock_state.names
        present = cls.__dict__
        for proxy in PROXIES:
            if names is not None and proxy.name not in names:
                if proxy.name in present:
                    delattr(cls, proxy.name)
            elif proxy.name not in present:
                setattr(cls, proxy.name, proxy)

    def _get_child_mock(self, /, **kwargs: Any) -> Any:
        return (type(self).__mro__[1] if callable(self) else MagicMock)(**kwargs)


class NonCallableMagicMock(MagicMixin):
    __module__ = "unittest.mock"


class MagicMock(MagicMixin, Mock):
    __module__ = "unittest.mock"


class AsyncMock(MagicMixin, Mock):
    __module__ = "unittest.mock"
    _mock_is_async = True

    def _mock_forget_calls(self) -> None:
        super()._mock_forget_calls()
        self.await_count = 0
        self.await_args: Any = None
        self.await_args_list = _CallList()

    def _mock_new_child(self, step: str, **kwargs: Any) -> Any:
        child = super()._mock_new_child(step, **kwargs)
        state = self._mock_state
        is_plain = step in USUAL_MAGIC or (
            state.spec is not None and step != "()" and not is_async(getattr(state.spec, step, None))
        )
        if is_plain and step not in ("__aenter__", "__aexit__", "__anext__"):
            child = MagicMock(**kwargs)
            self._mock_adopt(child, step)
        return child

    async def _mock_answer(self, args: Any, kwargs: Any) -> Any:
        self.await_count, self.await_args = self.await_count + 1, _Call((args, kwargs))
        self.await_args_list.append(self.await_args)
        try:
            result = self._mock_effect(args, kwargs)
        except StopIteration:
            raise StopAsyncIteration from None
        if is_async(self.side_effect):
            result = await result
        if result is not DEFAULT:
            return result
        is_wrapping = self._mock_state.result is DEFAULT and is_async(self._mock_state.wraps)
        result = self._mock_result(args, kwargs)
        return await result if is_wrapping else result

    def _mock_require_awaits(self, count: int, wording: str) -> None:
        if self.await_count != count:
            raise AssertionError(f"Expected {self._mock_title()} to {wording}. Awaited {self.await_count} times.")

    def assert_awaited(self) -> None:
        if self.await_count == 0:
            raise AssertionError(f"Expected {self._mock_title()} to have been awaited.")

    def assert_awaited_once(self) -> None:
        self._mock_require_awaits(1, "have been awaited once")

    def assert_not_awaited(self) -> None:
        self._mock_require_awaits(0, "not have been awaited")

    def assert_awaited_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_require_last("await", self.await_args, args, kwargs)

    def assert_awaited_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self.assert_awaited_once()
        self.assert_awaited_with(*args, **kwargs)

    def assert_any_await(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_require_any("await", self.await_args_list, args, kwargs)

    def assert_has_awaits(self, calls: Any, any_order: bool = False) -> None:
        self._mock_require_series("Awaits", self.await_args_list, calls, any_order)


class PropertyMock(Mock):
    __module__ = "unittest.mock"

    def _get_child_mock(self, /, **kwargs: Any) -> Any:
        return MagicMock(**kwargs)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self()

    def __set__(self, instance: Any, value: Any) -> None:
        self(value)


def mock_open(mock: Any = None, read_data: Any = "") -> Any:
    import io

    def fresh() -> Any:
        return io.BytesIO(read_data) if isinstance(read_data, bytes) else io.StringIO(read_data)

    data, handle = fresh(), MagicMock()

    def reopen(*args: Any, **kwargs: Any) -> Any:
        nonlocal data
        data = fresh()
        return DEFAULT

    def reads(method: Any, read: Any) -> None:
        method.return_value = None
        method.side_effect = lambda *args: read(*args) if method.return_value is None else DEFAULT

    def close(*details: Any) -> None:
        handle.close()

    reads(handle.read, lambda *args: data.read(*args))
    reads(handle.readline, lambda *args: data.readline(*args))
    reads(handle.readlines, lambda *args: data.readlines(*args))
    handle.write.return_value = None
    handle.__enter__.return_value = handle
    handle.__exit__.side_effect = close
    handle.__iter__.side_effect = lambda: iter(data)
    handle.__next__.side_effect = lambda: next(data)
    mock = MagicMock(name="open") if mock is None else mock
    mock.side_effect, mock.return_value = reopen, handle
    return mock
