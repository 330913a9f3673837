"""`globals()` and a module's `__dict__`: a live view of the cells that hold its variables."""

from typing import Any

from .errors import key_error, not_implemented
from .intrinsics import UNBOUND, has_type, is_instance, object_new
from .markers import builtin, keyed
from .modules import bind_variable, module_names, module_variable
from .strings import as_str


@builtin("module_dict", public=False, final=True)
class ModuleDict:
    _viewed_module: Any

    __match_mapping__ = True

    @keyed("name")
    def __getitem__(self, name: Any, /) -> Any:
        value = viewed_variable(self, name)
        if value is UNBOUND:
            key_error(name)
        return value

    @keyed("name")
    def __setitem__(self, name: Any, value: Any, /) -> None:
        if not is_instance(name, str):
            not_implemented("a global whose name is not a str is not supported")
        bind_variable(self._viewed_module, as_str(name), value)

    def __delitem__(self, name: Any, /) -> None:
        self.pop(name)

    @keyed("name")
    def __contains__(self, name: Any, /) -> bool:
        return viewed_variable(self, name) is not UNBOUND

    def __len__(self) -> int:
        return len(module_names(self._viewed_module))

    def __iter__(self) -> Any:
        return iter(module_names(self._viewed_module))

    def __eq__(self, other: Any, /) -> Any:
        return self.copy() == (other.copy() if has_type(other, ModuleDict) else other)

    def __or__(self, other: Any, /) -> Any:
        return self.copy() | other

    def __ror__(self, other: Any, /) -> Any:
        return other | self.copy()

    def __repr__(self) -> str:
        return repr(self.copy())

    __hash__ = None  # type: ignore[assignment]

    def copy(self) -> dict[str, Any]:
        return {name: viewed_variable(self, name) for name in module_names(self._viewed_module)}

    def keys(self) -> Any:
        return self.copy().keys()

    def values(self) -> Any:
        return self.copy().values()

    def items(self) -> Any:
        return self.copy().items()

    @keyed("name")
    def get(self, name: Any, default: Any = None, /) -> Any:
        value = viewed_variable(self, name)
        return default if value is UNBOUND else value

    @keyed("name")
    def setdefault(self, name: Any, default: Any = None, /) -> Any:
        if name not in self:
            self[name] = default
        return self[name]

    def pop(self, name: Any, default: Any = UNBOUND, /) -> Any:
        if default is not UNBOUND and name not in self:
            return default
        value = self[name]
        bind_variable(self._viewed_module, as_str(name), UNBOUND)
        return value

    def update(self, source: Any = (), /, **named: Any) -> None:
        for name, value in dict(source, **named).items():
            self[name] = value


@keyed("name")
def viewed_variable(view: Any, name: Any) -> Any:
    return module_variable(view._viewed_module, as_str(name)) if is_instance(name, str) else UNBOUND


@builtin("globals")
def builtin_globals(module: Any, /) -> Any:
    """The linker binds this to the module that names it."""
    return object_new(ModuleDict, module)
