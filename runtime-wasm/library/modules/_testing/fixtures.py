"""Fixtures: their definitions, and the values that they have while tests run."""

from typing import TYPE_CHECKING, Any

from pydmrtl.functions import Function, Method
from pydmrtl.generators import Generator
from pydmrtl.intrinsics import has_type, is_instance

from .outcomes import Failed

if TYPE_CHECKING:
    from .items import Item

FUNCTION = 0
CLASS = 1
MODULE = 2
SCOPES = ("function", "class", "module", "package", "session")


class FixtureLookupError(LookupError):
    __module__ = "pytest"


class Fixture:
    def __init__(self, function: Any, name: str | None, scope: Any, params: Any, ids: Any, autouse: bool) -> None:
        if scope not in SCOPES:
            raise ValueError(f"Fixture '{function.__name__}' got an unexpected scope value '{scope}'")
        self.function = function
        self.name = name
        self.scope = SCOPES.index(scope)
        self.params = None if params is None else list(params)
        self.ids = ids
        self.autouse = autouse

    @property
    def __wrapped__(self) -> Any:
        return self.function

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise Failed(
            f'Fixture "{self.function.__name__}" called directly. Fixtures are not meant to be called directly,\n'
            "but are created automatically when test functions request them as parameters.",
            False,
        )


def fixture(
    fixture_function: Any = None,
    *,
    scope: Any = "function",
    params: Any = None,
    autouse: bool = False,
    ids: Any = None,
    name: str | None = None,
) -> Any:
    if fixture_function is not None:
        return Fixture(fixture_function, name, scope, params, ids, autouse)
    return lambda function: Fixture(function, name, scope, params, ids, autouse)


def plain_function(value: Any) -> Any:
    """The function whose parameters a callable has, or `None`."""
    while True:
        inner = value.__func__ if has_type(value, Method) else getattr(value, "__wrapped__", None)
        if inner is None:
            return value if has_type(value, Function) else None
        value = inner


def required_names(value: Any, is_method: bool) -> list[str]:
    """The parameters that a test or fixture asks fixtures for."""
    function = plain_function(value)
    if function is None:
        return []
    code, defaults, keyword_defaults = function.__code__, function.__defaults__, function.__kwdefaults__
    first = max(code.co_posonlyargcount, 1 if is_method else 0)
    # `mock.patch` passes its mocks first.
    for patch in getattr(value, "patchings", ()):
        first += patch.passes_argument()
    count = code.co_argcount
    names = [code.co_varnames[index] for index in range(first, count - (0 if defaults is None else len(defaults)))]
    for index in range(count, count + code.co_kwonlyargcount):
        if keyword_defaults is None or code.co_varnames[index] not in keyword_defaults:
            names.append(code.co_varnames[index])
    return names


class Provider:
    """A fixture as one module or class has it, and its current value."""

    def __init__(self, definition: Fixture, name: str, is_method: bool) -> None:
        self.definition = definition
        self.name = definition.name or name
        self.is_method = is_method
        self.argnames = required_names(definition.function, is_method)
        self.is_active = False
        self.key: Any = None
        self.value: Any = None
        self.error: BaseException | None = None
        self.finalizers: list[Any] = []

    def finish(self) -> None:
        try:
            run_finalizers(self.finalizers)
        finally:
            self.is_active = False
            self.value = self.error = None

    def start(self, instance: Any, arguments: dict[str, Any]) -> None:
        function = self.definition.function
        self.is_active = True
        try:
            value = function(instance, **arguments) if self.is_method else function(**arguments)
            # A generator that a plain function returns is a value like any other.
            if has_type(value, Generator) and value.__qualname__ == plain_function(function).__code__.co_qualname:
                generator = value
                value = first_yield(generator, self.name)
                self.finalizers.append(lambda: finish_generator(generator, self.name))
            self.value = value
        except BaseException as error:
            self.error = error
            raise


def first_yield(generator: Any, name: str) -> Any:
    try:
        return next(generator)
    except StopIteration:
        raise ValueError(f"{name} did not yield a value") from None


def finish_generator(generator: Any, name: str) -> None:
    for _ in generator:
        raise Failed(f"fixture function has more than one 'yield': {name}", False)


def run_finalizers(finalizers: list[Any]) -> None:
    """Runs them all, last first, and raises the last failure with the others as its context."""
    while finalizers:
        try:
            finalizers.pop()()
        except BaseException:
            run_finalizers(finalizers)
            raise


class Visible:
    """The fixtures that the tests of a module or class can ask for, outermost first."""

    def __init__(self, outer: Visible | None) -> None:
        self.providers: list[Provider] = [] if outer is None else outer.providers.copy()

    def add(self, definition: Fixture, name: str, is_method: bool = False) -> None:
        self.providers.append(Provider(definition, name, is_method))

    def named(self, name: str) -> list[Provider]:
        return [provider for provider in self.providers if provider.name == name]

    def closure(self, wanted: list[str], given: list[str]) -> list[str]:
        """The names that a test needs, in the order in which they are set up. Those in `given` need nothing."""
        names: list[str] = []
        for name in [provider.name for provider in self.providers if provider.definition.autouse] + wanted:
            self.include(name, names, given)
        if not self.providers:
            return names
        return [name for scope in (4, 3, 2, 1, 0) for name in names if self.scope_of(name) == scope]

    def include(self, name: str, names: list[str], given: list[str]) -> None:
        if name not in names:
            names.append(name)
            for provider in self.chain(name) if name not in given else []:
                for needed in provider.argnames:
                    self.include(needed, names, given)

    def chain(self, name: str) -> list[Provider]:
        """The innermost provider, then each that it overrides and asks for."""
        chain: list[Provider] = []
        remaining = self.named(name)
        while remaining and (not chain or name in chain[-1].argnames):
            chain.append(remaining.pop())
        return chain

    def scope_of(self, name: str) -> int:
        providers = self.named(name)
        return providers[-1].definition.scope if providers else FUNCTION


BUILT_IN = Visible(None)

pending: tuple[list[Any], ...] = ([], [], [], [], [])
"""For each scope, what to call when it ends."""


def built_in(scope: str = "function", autouse: bool = False) -> Any:
    def register(function: Any) -> Any:
        BUILT_IN.add(Fixture(function, None, scope, None, None, autouse), function.__name__)
        return function

    return register


class FixtureRequest:
    config: Any = None

    def __init__(self, item: Item, provider: Provider | None, parent: FixtureRequest | None) -> None:
        self.node = item
        self._provider = provider
        self._parent = parent

    @property
    def param(self) -> Any:
        provider = self._provider
        if provider is None or provider.name not in self.node.callspec.indirect:
            raise AttributeError("'SubRequest' object has no attribute 'param'")
        return self.node.callspec.params[provider.name]

    @property
    def fixturename(self) -> str | None:
        return None if self._provider is None else self._provider.name

    @property
    def fixturenames(self) -> list[str]:
        return self.node.fixturenames.copy()

    @property
    def scope(self) -> str:
        return SCOPES[self._scope()]

    @property
    def function(self) -> Any:
        return self.node.function

    @property
    def cls(self) -> Any:
        return self.node.cls

    @property
    def instance(self) -> Any:
        return self.node.instance if self._scope() == FUNCTION else None

    @property
    def module(self) -> Any:
        return self.node.module

    @property
    def keywords(self) -> Any:
        return self.node.keywords

    def _scope(self) -> int:
        return FUNCTION if self._provider is None else self._provider.definition.scope

    def addfinalizer(self, finalizer: Any) -> None:
        (pending[FUNCTION] if self._provider is None else self._provider.finalizers).append(finalizer)

    def applymarker(self, marker: Any) -> None:
        self.node.add_marker(marker)

    def getfixturevalue(self, argname: str) -> Any:
        callspec = self.node.callspec
        if argname == "request":
            return self
        if argname in callspec.params and argname not in callspec.indirect:
            return callspec.params[argname]
        provider = self._find(argname)
        scope = provider.definition.scope
        if scope < self._scope():
            raise Failed(
                f"ScopeMismatch: You tried to access the {SCOPES[scope]} scoped fixture {argname} "
                f"with a {self.scope} scoped request object.",
                False,
            )
        if provider not in self.node.ready:
            FixtureRequest(self.node, provider, self)._provide(provider)
        if provider.error is not None:
            raise provider.error
        if self._provider is not None and not self._provider.is_active:
            provider.finalizers.append(self._provider.finish)
        return provider.value

    def _find(self, name: str) -> Provider:
        providers = self.node.visible.named(name)
        is_known = len(providers) > 0
        request: FixtureRequest | None = self
        # A fixture that asks for its own name means the one that it overrides.
        while request is not None:
            if providers and request.fixturename == name:
                providers.pop()
            request = request._parent
        if providers:
            return providers[-1]
        if is_known:
            raise FixtureLookupError(f"recursive dependency involving fixture '{name}' detected")
        raise FixtureLookupError(f"fixture '{name}' not found")

    def _provide(self, provider: Provider) -> None:
        item = self.node
        is_given = provider.name in item.callspec.indirect
        if provider.definition.params is not None and not is_given:
            raise Failed(f"The requested fixture '{provider.name}' has no parameter defined for this test", False)
        key = item.callspec.params[provider.name] if is_given else None
        if provider.is_active and not (
            key is provider.key or (type(key) is type(provider.key) and key == provider.key)
        ):
            provider.finish()
        # A dependency that gets a new parameter finishes this fixture too.
        was_active = provider.is_active
        arguments = {name: self.getfixturevalue(name) for name in provider.argnames}
        if was_active and not provider.is_active:
            arguments = {name: self.getfixturevalue(name) for name in provider.argnames}
        item.ready.append(provider)
        if not provider.is_active:
            scope = provider.definition.scope
            pending[FUNCTION if scope == CLASS and item.cls is None else scope].append(provider.finish)
            provider.key = key
            provider.start(item.instance, arguments)


def add_setup(visible: Visible, name: str, scope: str, function: Any) -> None:
    """Adds what runs around every test in a scope, as `setup_module` and its relatives do."""
    visible.add(Fixture(function, None, scope, None, None, True), name)


def call_with_optional(function: Any, argument: Any) -> None:
    if function is None or is_instance(function, Fixture):
        return
    if function.__code__.co_argcount > (1 if has_type(function, Method) else 0):
        function(argument)
    else:
        function()
