"""`sys.modules`, and imports by a name that is computed. They find only the modules that are linked."""

from typing import Any

from .errors import key_error, type_error, value_error
from .intrinsics import UNBOUND, has_type, is_instance, name_get, name_set
from .markers import builtin, keyed
from .modules import Module, bind_variable, import_failed, import_module, module_variable
from .strings import as_str

linked_modules: Any = None
"""The linker makes this a dict of every module, by name."""

added_modules: Any = None
"""What the program has put into `sys.modules` under other names."""

import_hooks: Any = None
"""`sys.meta_path`, once the program has asked for it."""


@keyed("name")
def linked_module(name: str) -> Any:
    global linked_modules
    return name_get(linked_modules, name)


def every_linked_module() -> Any:
    return linked_modules.values()


@keyed("name")
def listed_module(name: Any) -> Any:
    """`sys.modules[name]`, or `UNBOUND`."""
    if not is_instance(name, str):
        return UNBOUND
    module = linked_module(as_str(name))
    if module is UNBOUND:
        return added_module(as_str(name))
    state = module._module_started._contents
    return module if state is True else state[0] if has_type(state, tuple) else UNBOUND


@keyed("name")
def added_module(name: str) -> Any:
    added = added_modules
    return UNBOUND if added is None else name_get(added, name)


def listed_modules() -> dict[str, Any]:
    return {name: listed_module(name) for name in listed_names()}


def listed_names() -> list[str]:
    names = [name for name in linked_modules if listed_module(name) is not UNBOUND]
    return names if added_modules is None else names + list(added_modules)


@builtin("module_table", public=False, final=True)
class ModuleTable:
    __match_mapping__ = True

    @keyed("name")
    def __getitem__(self, name: Any, /) -> Any:
        module = listed_module(name)
        if module is UNBOUND:
            key_error(name)
        return module

    @keyed("name")
    def __setitem__(self, name: Any, value: Any, /) -> None:
        global added_modules
        if not is_instance(name, str):
            type_error("a module's name must be a str")
        module = linked_module(as_str(name))
        if module is not UNBOUND:
            module._module_started._contents = True if value is module else (value,)
            return
        if added_modules is None:
            added_modules = {}
        name_set(added_modules, as_str(name), value)

    @keyed("name")
    def __delitem__(self, name: Any, /) -> None:
        if listed_module(name) is UNBOUND:
            key_error(name)
        module = linked_module(as_str(name))
        if module is UNBOUND:
            del added_modules[name]
        else:
            module._module_started._contents = None if module._module_body is None else False

    @keyed("name")
    def __contains__(self, name: Any, /) -> bool:
        return listed_module(name) is not UNBOUND

    def __len__(self) -> int:
        return len(listed_names())

    def __iter__(self) -> Any:
        return iter(listed_names())

    def __repr__(self) -> str:
        return repr(listed_modules())

    __hash__ = None  # type: ignore[assignment]

    def copy(self) -> dict[str, Any]:
        return listed_modules()

    def keys(self) -> Any:
        return dict.fromkeys(listed_names()).keys()

    def values(self) -> Any:
        return listed_modules().values()

    def items(self) -> Any:
        return listed_modules().items()

    @keyed("name")
    def get(self, name: Any, default: Any = None, /) -> Any:
        module = listed_module(name)
        return default if module is UNBOUND else module

    @keyed("name")
    def setdefault(self, name: Any, default: Any = None, /) -> Any:
        if name not in self:
            self[name] = default
        return self[name]

    @keyed("name")
    def pop(self, name: Any, default: Any = UNBOUND, /) -> Any:
        if default is not UNBOUND and name not in self:
            return default
        module = self[name]
        del self[name]
        return module

    def update(self, source: Any = (), /, **named: Any) -> None:
        for name, module in dict(source, **named).items():
            self[name] = module

    def clear(self) -> None:
        for name in listed_names():
            del self[name]


MODULE_TABLE = ModuleTable()


def meta_path() -> Any:
    global import_hooks
    if import_hooks is None:
        import_hooks = []
    return import_hooks


@keyed("name")
def import_unlinked(name: str) -> Any:
    """Imports a module that the compiler did not find."""
    module = added_module(name)
    if module is UNBOUND and import_hooks is not None:
        module = load_through_hooks(name)
    if module is UNBOUND or module is None:
        import_failed(name)
    return module


def load_through_hooks(name: str) -> Any:
    package, _, child = name.rpartition(".")
    for finder in import_hooks:
        spec = finder.find_spec(name, None, None)
        if spec is not None:
            module = spec.loader.create_module(spec)
            if module is None:
                module = Module(name)
            MODULE_TABLE[name] = module
            spec.loader.exec_module(module)
            parent = listed_module(package)
            if is_instance(parent, Module):
                bind_variable(parent, child, module)
            return module
    return UNBOUND


@keyed("name")
def import_by_name(name: str) -> Any:
    package = name.rpartition(".")[0]
    if package:
        import_packages(package)
    module = linked_module(name)
    return import_unlinked(name) if module is UNBOUND else import_module(module)


def import_packages(name: str) -> None:
    path = ""
    for part in name.split("."):
        path = f"{path}.{part}" if path else part
        module = linked_module(path)
        if module is UNBOUND:
            import_unlinked(path)
        else:
            import_module(module)


def absolute_module_name(name: str, package: str, level: int) -> str:
    parts = package.split(".")
    if not package:
        raise ImportError("attempted relative import with no known parent package")
    if level > len(parts):
        raise ImportError("attempted relative import beyond top-level package")
    base = ".".join(parts[: len(parts) + 1 - level])
    return f"{base}.{name}" if name else base


@builtin("__import__")
@keyed("name")
def builtin_import(name: Any, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    if not is_instance(name, str):
        type_error("module name must be a string")
    if level < 0:
        value_error("level must be >= 0")
    if level == 0 and not name:
        value_error("Empty module name")
    package = (globals.get("__package__") or "") if level else ""
    full = absolute_module_name(name, package, level) if level else as_str(name)
    module = import_by_name(full)
    if not fromlist:
        first, dot, _ = name.partition(".")
        return import_by_name(full[: len(full) - len(name)] + first) if dot else module
    for child in fromlist:
        submodule = linked_module(f"{full}.{child}")
        if submodule is not UNBOUND and is_instance(module, Module) and module_variable(module, child) is UNBOUND:
            import_module(submodule)
    return module


@keyed("name")
def variable_of_module(module_name: str, name: str) -> Any:
    module = linked_module(module_name)
    return UNBOUND if module is UNBOUND else module_variable(module, name)


def variable_named(module_name: str, name: str) -> Any:
    """For a name that the program need not spell. Reaching this links every name."""
    return variable_of_module(module_name, name)
