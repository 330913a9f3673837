"""Reads annotations, and evaluates those that are text. `typing`, `inspect` and `annotationlib` share it."""

import builtins
from _typing import ForwardRef  # type: ignore[import-not-found]
from typing import Any

from _expressions import parse  # type: ignore[import-not-found]

from pydmrtl.errors import not_implemented, type_error, value_error
from pydmrtl.generics import annotation_text
from pydmrtl.intrinsics import UNBOUND, has_type, is_instance
from pydmrtl.module_table import variable_named
from pydmrtl.modules import Module

__name__ = "annotationlib"

VALUE = 1
VALUE_WITH_FAKE_GLOBALS = 2
FORWARDREF = 3
STRING = 4


class Names:
    """Where the names in an annotation are looked up."""

    def __init__(self, owner: Any, globals: Any, locals: Any, type_params: Any = None) -> None:
        while hasattr(owner, "__wrapped__") and not is_instance(owner, type):
            owner = owner.__wrapped__
        self.module: Any = owner.__name__ if is_instance(owner, Module) else getattr(owner, "__module__", None)
        self.globals = globals
        self.locals = locals
        self.owner = owner
        self.parameters = getattr(owner, "__type_params__", ()) if type_params is None else type_params
        self.is_lenient = False

    def find(self, name: str) -> Any:
        if self.locals is not None and name in self.locals:
            return self.locals[name]
        for parameter in self.parameters:
            if parameter.__name__ == name:
                return parameter
        if self.globals is not None:
            if name in self.globals:
                return self.globals[name]
        elif has_type(self.module, str):
            value = variable_named(self.module, name)
            if value is not UNBOUND:
                return value
        if self.locals is None and is_instance(self.owner, type) and name in self.owner.__dict__:
            return self.owner.__dict__[name]
        value = variable_named(builtins.__name__, name)
        if value is not UNBOUND:
            return value
        if self.is_lenient:
            return ForwardRef(name)
        raise NameError(f"name '{name}' is not defined", name=name)


def _values(nodes: Any, names: Names) -> list[Any]:
    values: list[Any] = []
    for node in nodes:
        if node.kind == "Starred":
            values.extend(_value(node.parts[0], names))
        elif node.kind != "keyword":
            values.append(_value(node, names))
    return values


def _value(node: Any, names: Names) -> Any:
    kind, parts = node.kind, node.parts
    if kind == "Constant":
        return node.value
    if kind == "Name":
        return names.find(node.text)
    if kind == "Attribute":
        return getattr(_value(parts[0], names), node.text)
    if kind == "Subscript":
        return _value(parts[0], names)[_value(parts[1], names)]
    if kind == "BinOp" and node.text == "|":
        return _value(parts[0], names) | _value(parts[1], names)
    if kind == "UnaryOp" and node.text == "-":
        return -_value(parts[0], names)
    if kind == "Starred":
        return _values([node], names)[0]
    if kind == "List" or kind == "Tuple":
        return _values(parts, names) if kind == "List" else tuple(_values(parts, names))
    if kind == "Dict":
        return {_value(pair.parts[0], names): _value(pair.parts[1], names) for pair in parts}
    if kind != "Call":
        not_implemented(f"an annotation in a string needs `eval` if it has a {kind}, and `eval` is not supported")
    keywords = {part.text: _value(part.parts[0], names) for part in parts if part.kind == "keyword"}
    return _value(parts[0], names)(*_values(parts[1:], names), **keywords)


def evaluate(text: str, names: Names) -> Any:
    return _value(parse(text), names)


def evaluate_leniently(text: str, names: Names) -> Any:
    """What is not defined yet becomes a `ForwardRef`."""
    names.is_lenient = True
    try:
        return evaluate(text, names)
    except AttributeError, TypeError:
        return ForwardRef(text)


def type_repr(value: Any) -> str:
    return annotation_text(value)


def annotations_to_string(annotations: Any) -> dict[str, str]:
    return {name: value if isinstance(value, str) else type_repr(value) for name, value in annotations.items()}


def call_annotate_function(annotate: Any, format: Any, *, owner: Any = None) -> Any:
    if format == VALUE_WITH_FAKE_GLOBALS:
        value_error("The VALUE_WITH_FAKE_GLOBALS format is for internal use only")
    if format != FORWARDREF:
        return annotate(int(format))
    try:
        return annotate(VALUE)
    except NameError, AttributeError:
        names = Names(annotate if owner is None else owner, None, None)
        return {name: evaluate_leniently(text, names) for name, text in annotate(STRING).items()}


def get_annotations(
    obj: Any, *, globals: Any = None, locals: Any = None, eval_str: bool = False, format: Any = VALUE
) -> dict[str, Any]:
    if eval_str and format != VALUE:
        value_error("eval_str=True is only supported with format=Format.VALUE")
    if format != VALUE:
        if not VALUE < format <= STRING:
            value_error(f"Unsupported format {format!r}")
        annotate = getattr(obj, "__annotate__", None)
        if annotate is not None:
            return dict(call_annotate_function(annotate, format, owner=obj))
    annotations = getattr(obj, "__annotations__", None)
    if annotations is None:
        if not callable(obj):
            type_error(f"{obj!r} does not have annotations")
        return {}
    if format == STRING:
        return annotations_to_string(annotations)
    if not eval_str:
        return dict(annotations)
    names = Names(obj, globals, locals)
    return {name: evaluate(value, names) if isinstance(value, str) else value for name, value in annotations.items()}
