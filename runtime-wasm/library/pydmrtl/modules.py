"""Modules, imports and variables."""

from typing import Any, NoReturn

from .attributes import attribute_name, descriptor_set, get_attr, get_attr_or_unbound, is_data_descriptor, object_lookup
from .errors import attribute_error, not_implemented, type_error, type_name
from .functions import Cell
from .intrinsics import UNBOUND, has_type, invoke, is_instance, name_get, name_set, object_new, type_lookup, type_of
from .markers import builtin, getter, inline, keyed, outline
from .module_dict import ModuleDict
from .strings import as_str


@builtin("module", public=False)
class Module:
    _module_name: str
    _module_cells: dict[str, Any]
    _module_body: Any
    _module_started: Any
    """A cell: False, then True once the body has started. See `import_module` for the rest."""

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return object_new(cls, "?", {}, None, object_new(Cell, True))

    def __init__(self, name: Any, doc: Any = None) -> None:
        if not is_instance(name, str):
            type_error(f"module() argument 'name' must be str, not {type_name(name)}")
        self._module_name = as_str(name)
        bind_variable(self, "__name__", name)
        bind_variable(self, "__doc__", doc)
        bind_variable(self, "__package__", None)
        bind_variable(self, "__loader__", None)
        bind_variable(self, "__spec__", None)

    @inline
    @keyed("name")
    def __getattribute__(self, name: str, /) -> Any:
        value = module_variable(self, name)
        if value is not UNBOUND:
            return value
        value = object_lookup(self, name)
        if value is not UNBOUND:
            return value
        fallback = module_variable(self, "__getattr__")
        if fallback is UNBOUND:
            no_module_attribute(self._module_name, name)
        return fallback(name)

    @keyed("name")
    def __setattr__(self, name: str, value: Any, /) -> None:
        if not has_type(self, Module):
            found = type_lookup(type_of(self), name)
            if found is not UNBOUND and is_data_descriptor(found):
                return descriptor_set(found, self, value)
        if name == "__class__":
            not_implemented("assigning __class__ is not supported")
        bind_variable(self, attribute_name(name), value)

    @keyed("name")
    def __delattr__(self, name: str, /) -> None:
        cell = name_get(self._module_cells, attribute_name(name))
        if cell is UNBOUND or cell._contents is UNBOUND:
            attribute_error(f"'module' object has no attribute '{name}'", name)
        cell._contents = UNBOUND

    def __repr__(self) -> str:
        file = module_variable(self, "__file__")
        return f"<module '{self._module_name}' {'(built-in)' if file is UNBOUND else f'from {file!r}'}>"

    @getter
    def __annotations__(self) -> Any:
        annotate = module_variable(self, "__annotate__")
        return {} if annotate is UNBOUND or annotate is None else annotate(1)

    @getter
    def __dict__(self) -> Any:
        return object_new(ModuleDict, self)


@keyed("name")
def bind_variable(module: Any, name: str, value: Any) -> None:
    cell = name_get(module._module_cells, name)
    if cell is UNBOUND:
        name_set(module._module_cells, name, object_new(Cell, value))
    else:
        cell._contents = value


@inline
@keyed("name")
def module_variable(module: Any, name: str) -> Any:
    cell = name_get(module._module_cells, name)
    return UNBOUND if cell is UNBOUND else cell._contents


def bind_spec(module: Any) -> None:
    """Runs first in each of the program's modules, if any of them spells `__spec__` or `__loader__`."""
    from importlib import machinery

    spec = None
    if module._module_name != "__main__":
        spec = machinery.ModuleSpec(module._module_name, None, origin=module_variable(module, "__file__"))
        spec.has_location = True
        path = module_variable(module, "__path__")
        if path is not UNBOUND:
            spec.submodule_search_locations = path
    bind_variable(module, "__spec__", spec)
    bind_variable(module, "__loader__", None)


def module_names(module: Any) -> list[str]:
    return [name for name, cell in module._module_cells.items() if cell._contents is not UNBOUND]


@outline
def no_module_attribute(module: str, name: str) -> NoReturn:
    attribute_error(f"module '{module}' has no attribute '{name}'", name)


def import_module(module: Any) -> Any:
    """`sys.modules` may hold something else in its place, as a tuple of one, or have dropped it, as None."""
    started = module._module_started
    if started._contents is False:
        started._contents = True
        try:
            invoke(module._module_body)
        except BaseException:
            started._contents = False
            raise
    state = started._contents
    if state is None:
        started._contents = True
    elif has_type(state, tuple):
        if state[0] is None:
            name = module._module_name
            import_refused(name, f"import of {name} halted; None in sys.modules")
        return state[0]
    return module


@outline
def import_failed(name: str) -> NoReturn:
    raise ModuleNotFoundError(f"No module named '{name}'", name=name)


@outline
def import_refused(name: str, message: str) -> NoReturn:
    raise ModuleNotFoundError(message, name=name)


@keyed("name")
def import_from(module: Any, name: str) -> Any:
    if not is_instance(module, Module):
        value = get_attr_or_unbound(module, name)
        if value is UNBOUND:
            cannot_import(name, "<unknown module name>", "unknown location")
        return value
    value = module_variable(module, name)
    if value is UNBOUND:
        value = get_attr_or_unbound(module, name)
    if value is UNBOUND:
        file = module_variable(module, "__file__")
        cannot_import(name, module._module_name, file if has_type(file, str) else "unknown location")
    return value


@keyed("name")
def member_or_child(package: Any, name: str, child: Any) -> Any:
    value = module_variable(package, name) if is_instance(package, Module) else get_attr_or_unbound(package, name)
    return child if value is UNBOUND else value


@outline
def cannot_import(name: str, module: str, file: str) -> NoReturn:
    raise ImportError(f"cannot import name '{name}' from '{module}' ({file})", name=module)


def import_star(module: Any, into: Any) -> None:
    if not has_type(module, Module):
        listed = get_attr_or_unbound(module, "__all__")
        if listed is UNBOUND and not hasattr(module, "__dict__"):
            raise ImportError("from-import-* object has no __dict__ and no __all__")
        for name in [name for name in module.__dict__ if name[:1] != "_"] if listed is UNBOUND else listed:
            bind_variable(into, attribute_name(name), get_attr(module, attribute_name(name)))
        return
    names = module_variable(module, "__all__")
    if names is UNBOUND:
        names = [name for name in module_names(module) if name[:1] != "_"]
    for name in names:
        # A `getattr` with a computed name would make inference follow every attribute of every class.
        value = module_variable(module, attribute_name(name))
        if value is UNBOUND:
            fallback = module_variable(module, "__getattr__")
            if fallback is UNBOUND:
                no_module_attribute(module._module_name, name)
            value = fallback(name)
        bind_variable(into, attribute_name(name), value)


def adopt_class(made: Any, module: Any) -> None:
    """Gives what a call such as `namedtuple(...)` made to the calling module, unless it was told of another."""
    owner = get_attr_or_unbound(made, "__module__")
    if has_type(owner, str) and owner == "__main__":
        made.__module__ = module


@inline
def load_global(cell: Any, builtin: Any, name: str) -> Any:
    value = cell._contents
    if value is not UNBOUND:
        return value
    if builtin is UNBOUND:
        undefined_name(name)
    return builtin


def del_global(cell: Any, name: str) -> None:
    if cell._contents is UNBOUND:
        undefined_name(name)
    cell._contents = UNBOUND


@outline
def undefined_name(name: str) -> NoReturn:
    raise NameError(f"name '{name}' is not defined", name=name)


@inline
def check_bound(value: Any, name: str) -> Any:
    if value is UNBOUND:
        unbound_local(name)
    return value


@outline
def unbound_local(name: str) -> NoReturn:
    raise UnboundLocalError(f"cannot access local variable '{name}' where it is not associated with a value")


@inline
def check_free(value: Any, name: str) -> Any:
    if value is UNBOUND:
        unbound_free(name)
    return value


@outline
def unbound_free(name: str) -> NoReturn:
    message = f"cannot access free variable '{name}' where it is not associated with a value in enclosing scope"
    raise NameError(message, name=name)


def note_annotation(executed: list[int], place: int) -> None:
    if place not in executed:
        executed.append(place)


def annotation_has_run(executed: list[int], place: int) -> bool:
    return place in executed
