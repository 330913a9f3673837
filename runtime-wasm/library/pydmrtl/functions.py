"""Functions and methods."""

from typing import Any

from .attributes import get_attr, instance_dict, object_lookup
from .calls import call_unpacked
from .class_building import replace_dict
from .errors import not_implemented, type_error, type_name, value_error
from .intrinsics import (
    UNBOUND,
    dict_used,
    dict_value_at,
    has_type,
    name_get,
    name_set,
    object_new,
    tuple_get,
    tuple_len,
)
from .markers import Small, builtin, getter, inline, keyed
from .module_dict import ModuleDict
from .module_table import linked_module, variable_of_module
from .objects import address_text
from .operators import hash_of
from .primitives.system import address_of

CAPTURES_CELLS = 4
CODE_YIELDS = 8
CODE_ASYNC = 16
CODE_LINE_SHIFT = 8


@builtin("code", public=False, final=True)
class Code:
    _code_entry: Small
    _code_exact: Small
    _code_positional: Small
    _code_positional_only: Small
    _code_keyword_only: Small
    _code_flags: Small
    _code_parameters: tuple[str, ...]
    _code_name: str
    _code_qualname: str
    _code_module: str
    _code_doc: Any

    @getter
    def co_name(self) -> str:
        return self._code_name

    @getter
    def co_qualname(self) -> str:
        return self._code_qualname

    @getter
    def co_argcount(self) -> int:
        return self._code_positional

    @getter
    def co_posonlyargcount(self) -> int:
        return self._code_positional_only

    @getter
    def co_kwonlyargcount(self) -> int:
        return self._code_keyword_only

    @getter
    def co_varnames(self) -> tuple[str, ...]:
        return self._code_parameters

    @getter
    def co_flags(self) -> Any:
        """CPython's `CO_` flags for the parameters and the kind of function."""
        own = self._code_flags
        kind = (0x200 if own & CODE_YIELDS else 0x80) if own & CODE_ASYNC else 0x20 if own & CODE_YIELDS else 0
        return 3 | (own & 3) << 2 | kind

    @getter
    def co_filename(self) -> Any:
        file = variable_of_module(self._code_module, "__file__")
        return f"<{self._code_module}>" if file is UNBOUND else file

    @getter
    def co_firstlineno(self) -> int:
        return self._code_flags >> CODE_LINE_SHIFT

    @getter
    def co_freevars(self) -> Any:
        if self._code_flags & CAPTURES_CELLS:
            not_implemented("co_freevars is not supported for a closure")
        return ()

    @getter
    def co_code(self) -> Any:
        not_implemented("co_code is not supported")

    @getter
    def co_consts(self) -> Any:
        not_implemented("co_consts is not supported")


@builtin("cell", public=False, final=True)
class Cell:
    _contents: Any

    def __new__(cls, contents: Any = UNBOUND, /) -> Any:
        return object_new(Cell, contents)

    def __repr__(self) -> str:
        value = self._contents
        held = "empty" if value is UNBOUND else f"{type_name(value)} object at {address_text(value)}"
        return f"<cell at {address_text(self)}: {held}>"

    @getter
    def cell_contents(self) -> Any:
        value = self._contents
        if value is UNBOUND:
            value_error("Cell is empty")
        return value

    def _set_cell_contents(self, value: Any) -> None:
        self._contents = value


@inline
@keyed("name")
def function_attribute(function: Any, name: str, original: Any) -> Any:
    overrides = function._function_overrides
    if overrides is UNBOUND:
        return original
    value = name_get(overrides, name)
    return original if value is UNBOUND else value


@keyed("name")
def override(function: Any, name: str, value: Any) -> None:
    overrides = function._function_overrides
    if overrides is UNBOUND:
        overrides = function._function_overrides = {}
    name_set(overrides, name, value)


def record_closure(function: Any, cells: tuple[Any, ...]) -> None:
    override(function, "__closure__", cells)


@builtin("function", public=False, final=True, has_dict=True)
class Function:
    _function_code: Any
    _function_defaults: Any
    _function_keyword_defaults: Any
    _function_annotate: Any
    _function_overrides: Any

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return call_unpacked(self, args, kwargs)

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        return self if instance is None else object_new(Method, self, instance)

    def __repr__(self) -> str:
        name = function_attribute(self, "__qualname__", self._function_code._code_qualname)
        return f"<function {name} at {address_text(self)}>"

    @getter
    def __name__(self) -> Any:
        return function_attribute(self, "__name__", self._function_code._code_name)

    def _set___name__(self, value: Any) -> None:
        if not isinstance(value, str):
            type_error("__name__ must be set to a string object")
        override(self, "__name__", value)

    @getter
    def __qualname__(self) -> Any:
        return function_attribute(self, "__qualname__", self._function_code._code_qualname)

    def _set___qualname__(self, value: Any) -> None:
        if not isinstance(value, str):
            type_error("__qualname__ must be set to a string object")
        override(self, "__qualname__", value)

    @getter
    def __module__(self) -> Any:
        return function_attribute(self, "__module__", self._function_code._code_module)

    def _set___module__(self, value: Any) -> None:
        override(self, "__module__", value)

    @getter
    def __doc__(self) -> Any:
        return function_attribute(self, "__doc__", self._function_code._code_doc)

    def _set___doc__(self, value: Any) -> None:
        override(self, "__doc__", value)

    @getter
    def __code__(self) -> Any:
        return self._function_code

    @getter
    def __defaults__(self) -> Any:
        return self._function_defaults

    def _set___defaults__(self, value: Any) -> None:
        if value is None or has_type(value, tuple):
            self._function_defaults = value
        else:
            type_error("__defaults__ must be set to a tuple object")

    @getter
    def __kwdefaults__(self) -> Any:
        return self._function_keyword_defaults

    def _set___kwdefaults__(self, value: Any) -> None:
        if value is None or has_type(value, dict):
            self._function_keyword_defaults = value
        else:
            type_error("__kwdefaults__ must be set to a dict object")

    @getter
    def __annotate__(self) -> Any:
        return self._function_annotate

    def _set___annotate__(self, value: Any) -> None:
        self._function_annotate = value

    @getter
    def __annotations__(self) -> Any:
        annotations = function_attribute(self, "__annotations__", UNBOUND)
        if annotations is UNBOUND:
            annotate = self._function_annotate
            annotations = {} if annotate is None else annotate(1)
            override(self, "__annotations__", annotations)
        return annotations

    def _set___annotations__(self, value: Any) -> None:
        override(self, "__annotations__", value)

    @getter
    def __type_params__(self) -> Any:
        return function_attribute(self, "__type_params__", ())

    def _set___type_params__(self, value: Any) -> None:
        override(self, "__type_params__", value)

    @getter
    def __globals__(self) -> Any:
        module = linked_module(self._function_code._code_module)
        if module is UNBOUND:
            not_implemented("__globals__ is not supported for a function of the library")
        return object_new(ModuleDict, module)

    @getter
    def __closure__(self) -> Any:
        cells = function_attribute(self, "__closure__", None)
        if cells is None and self._function_code._code_flags & CAPTURES_CELLS:
            not_implemented("__closure__ is not supported for a function of the library")
        return cells

    @getter
    def __dict__(self) -> Any:
        return instance_dict(self)

    def _set___dict__(self, value: Any) -> None:
        replace_dict(self, value)


@builtin("builtin_function_or_method", public=False, final=True)
class BuiltinFunction:
    _function_code: Any
    _function_defaults: Any
    _function_keyword_defaults: Any
    _function_annotate: Any
    _function_overrides: Any

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return call_unpacked(self, args, kwargs)

    def __repr__(self) -> str:
        return f"<built-in function {self._function_code._code_name}>"

    @getter
    def __name__(self) -> Any:
        return self._function_code._code_name

    @getter
    def __qualname__(self) -> Any:
        return self._function_code._code_qualname

    @getter
    def __module__(self) -> Any:
        return self._function_code._code_module


@builtin("method_descriptor", public=False, final=True)
class MethodDescriptor:
    _function_code: Any
    _function_defaults: Any
    _function_keyword_defaults: Any
    _function_annotate: Any
    _function_overrides: Any

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return call_unpacked(self, args, kwargs)

    def __get__(self, instance: Any, owner: Any = None, /) -> Any:
        return self if instance is None else object_new(Method, self, instance)

    def __repr__(self) -> str:
        code = self._function_code
        return f"<method '{code._code_name}' of '{code._code_qualname.partition('.')[0]}' objects>"

    @getter
    def __name__(self) -> Any:
        return self._function_code._code_name

    @getter
    def __qualname__(self) -> Any:
        return self._function_code._code_qualname


def as_native(function: Any) -> Any:
    """The built-in twin of a function that captures nothing."""
    defaults, keyword_defaults = function._function_defaults, function._function_keyword_defaults
    return object_new(BuiltinFunction, function._function_code, defaults, keyword_defaults, None, UNBOUND)


def parts_of_builtin(function: Any) -> Any:
    """Its code, defaults and keyword defaults, or None if a parameter is optional without having a default."""
    defaults, keyword_defaults = function._function_defaults, function._function_keyword_defaults
    if defaults is not None:
        for index in range(tuple_len(defaults)):
            if tuple_get(defaults, index) is UNBOUND:
                return None
    if keyword_defaults is not None:
        for index in range(dict_used(keyword_defaults)):
            if dict_value_at(keyword_defaults, index) is UNBOUND:
                return None
    return function._function_code, defaults, keyword_defaults


def describe_callable(callee: Any) -> str:
    name = getattr(callee, "__qualname__", None)
    if name is None:
        return str(callee)
    module = getattr(callee, "__module__", None)
    return f"{name}()" if module is None or module == "builtins" else f"{module}.{name}()"


@builtin("detached_function", public=False, final=True)
class Detached:
    """A function that `load_method` found, but that does not take the instance."""

    _detached: Any


@builtin("method", public=False, final=True)
class Method:
    _method_function: Any
    _method_receiver: Any

    def __new__(cls, function: Any, instance: Any, /) -> Any:
        if not callable(function):
            type_error("first argument must be callable")
        if instance is None:
            type_error("instance must not be None")
        return object_new(Method, function, instance)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return call_unpacked(self, args, kwargs)

    @keyed("name")
    def __getattribute__(self, name: str, /) -> Any:
        value = object_lookup(self, name)
        return get_attr(self._method_function, name) if value is UNBOUND else value

    def __eq__(self, other: Any, /) -> Any:
        if not has_type(other, Method):
            return NotImplemented
        return self._method_receiver is other._method_receiver and self._method_function == other._method_function

    def __hash__(self) -> int:
        return address_of(self._method_receiver) ^ hash_of(self._method_function)

    def __repr__(self) -> str:
        function, receiver = self._method_function, self._method_receiver
        if has_type(function, MethodDescriptor):
            name = function._function_code._code_name
            return f"<built-in method {name} of {type_name(receiver)} object at {address_text(receiver)}>"
        return f"<bound method {getattr(function, '__qualname__', '?')} of {receiver!r}>"

    @getter
    def __func__(self) -> Any:
        return self._method_function

    @getter
    def __self__(self) -> Any:
        return self._method_receiver

    @getter
    def __doc__(self) -> Any:
        return self._method_function.__doc__

    def __reduce__(self) -> Any:
        return getattr, (self._method_receiver, self._method_function.__name__)
