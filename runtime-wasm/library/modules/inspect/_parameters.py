"""`Parameter`, `Signature` and `BoundArguments`: descriptions of what a function takes."""

from types import MappingProxyType
from typing import Any

__name__ = "inspect"


class _empty:
    """Marks a missing default or annotation."""


class _unchanged:
    """The default of the parameters of `replace`."""


class _ParameterKind(int):
    """Stands for an `IntEnum`, since every importer of `inspect` would pay to load `enum`."""

    def __new__(cls, value: int, name: str, description: str) -> Any:
        kind: Any = int.__new__(cls, value)
        kind.value, kind.name, kind.description = value, name, description
        return kind

    def __str__(self: Any) -> Any:
        return self.name

    def __format__(self: Any, spec: str) -> str:
        return format(self.name, spec)

    def __repr__(self: Any) -> str:
        return f"<_ParameterKind.{self.name}: {self.value}>"

    def __deepcopy__(self, memo: Any) -> Any:
        return self


POSITIONAL_ONLY = _ParameterKind(0, "POSITIONAL_ONLY", "positional-only")
POSITIONAL_OR_KEYWORD = _ParameterKind(1, "POSITIONAL_OR_KEYWORD", "positional or keyword")
VAR_POSITIONAL = _ParameterKind(2, "VAR_POSITIONAL", "variadic positional")
KEYWORD_ONLY = _ParameterKind(3, "KEYWORD_ONLY", "keyword-only")
VAR_KEYWORD = _ParameterKind(4, "VAR_KEYWORD", "variadic keyword")
_KINDS = (POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD)


def formatannotation(annotation: Any, base_module: Any = None, *, quote_annotation_strings: bool = True) -> Any:
    if isinstance(annotation, str) and not quote_annotation_strings:
        return annotation
    if isinstance(annotation, type):
        if annotation.__module__ == "builtins" or annotation.__module__ == base_module:
            return annotation.__qualname__
        return "Any" if repr(annotation) == "typing.Any" else f"{annotation.__module__}.{annotation.__qualname__}"
    if type(annotation).__name__ == "ForwardRef":
        return annotation.__forward_arg__
    if type(annotation).__module__ != "typing":
        return repr(annotation)
    text, *rest = repr(annotation).split("typing.")
    for piece in rest:
        is_inside_name = text[-1:].isalnum() or text[-1:] == "_" or text[-1:] == "."
        text += "typing." + piece if is_inside_name else piece
    return text


class Parameter:
    """One parameter of a signature."""

    __slots__ = ("_name", "_kind", "_default", "_annotation")

    POSITIONAL_ONLY = POSITIONAL_ONLY
    POSITIONAL_OR_KEYWORD = POSITIONAL_OR_KEYWORD
    VAR_POSITIONAL = VAR_POSITIONAL
    KEYWORD_ONLY = KEYWORD_ONLY
    VAR_KEYWORD = VAR_KEYWORD
    empty = _empty

    def __init__(self, name: Any, kind: Any, *, default: Any = _empty, annotation: Any = _empty) -> None:
        from keyword import iskeyword

        if not isinstance(kind, int) or not 0 <= kind < len(_KINDS):
            raise ValueError(f"value {kind!r} is not a valid Parameter.kind")
        self._kind: Any = _KINDS[kind]
        if default is not _empty and (self._kind is VAR_POSITIONAL or self._kind is VAR_KEYWORD):
            raise ValueError(f"{self._kind.description} parameters cannot have default values")
        if not isinstance(name, str):
            raise TypeError(f"name must be a str, not a {type(name).__name__}")
        if not name.isidentifier() or (iskeyword(name) and self._kind is not POSITIONAL_ONLY):
            raise ValueError(f"{name!r} is not a valid parameter name")
        self._name = name
        self._default = default
        self._annotation = annotation

    @property
    def name(self) -> str:
        return self._name

    @property
    def kind(self) -> Any:
        return self._kind

    @property
    def default(self) -> Any:
        return self._default

    @property
    def annotation(self) -> Any:
        return self._annotation

    def replace(
        self, *, name: Any = _unchanged, kind: Any = _unchanged, annotation: Any = _unchanged, default: Any = _unchanged
    ) -> Any:
        return type(self)(
            self._name if name is _unchanged else name,
            self._kind if kind is _unchanged else kind,
            default=self._default if default is _unchanged else default,
            annotation=self._annotation if annotation is _unchanged else annotation,
        )

    __replace__ = replace

    def _format(self, quotes: bool) -> str:
        text = ("*" if self._kind is VAR_POSITIONAL else "**" if self._kind is VAR_KEYWORD else "") + self._name
        if self._annotation is not _empty:
            text += ": " + formatannotation(self._annotation, quote_annotation_strings=quotes)
        if self._default is not _empty:
            text += ("=" if self._annotation is _empty else " = ") + repr(self._default)
        return text

    def __str__(self) -> str:
        return self._format(True)

    def __repr__(self) -> str:
        return f'<{type(self).__name__} "{self}">'

    def _parts(self) -> tuple[Any, ...]:
        return (self._name, self._kind, self._annotation, self._default)

    def __hash__(self) -> int:
        return hash(self._parts())

    def __eq__(self, other: Any) -> Any:
        return self._parts() == other._parts() if isinstance(other, Parameter) else NotImplemented


class BoundArguments:
    """The arguments of a call, by the names of their parameters."""

    __slots__ = ("arguments", "_signature", "__weakref__")

    def __init__(self, signature: Any, arguments: dict[str, Any]) -> None:
        self.arguments = arguments
        self._signature = signature

    @property
    def signature(self) -> Any:
        return self._signature

    def _split(self) -> tuple[list[Any], dict[str, Any]]:
        """Arguments go by position until one is missing."""
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        by_name = False
        for name, parameter in self._signature._parameters.items():
            by_name = by_name or parameter._kind >= KEYWORD_ONLY or name not in self.arguments
            if name not in self.arguments:
                continue
            if parameter._kind is VAR_KEYWORD:
                kwargs.update(self.arguments[name])
            elif by_name:
                kwargs[name] = self.arguments[name]
            elif parameter._kind is VAR_POSITIONAL:
                args.extend(self.arguments[name])
            else:
                args.append(self.arguments[name])
        return args, kwargs

    @property
    def args(self) -> tuple[Any, ...]:
        return tuple(self._split()[0])

    @property
    def kwargs(self) -> dict[str, Any]:
        return self._split()[1]

    def apply_defaults(self) -> None:
        complete: dict[str, Any] = {}
        for name, parameter in self._signature._parameters.items():
            if name in self.arguments:
                complete[name] = self.arguments[name]
            elif parameter._default is not _empty:
                complete[name] = parameter._default
            elif parameter._kind is VAR_POSITIONAL:
                complete[name] = ()
            elif parameter._kind is VAR_KEYWORD:
                complete[name] = {}
        self.arguments = complete

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, BoundArguments):
            return NotImplemented
        return self._signature == other._signature and self.arguments == other.arguments

    def __repr__(self) -> str:
        shown = ", ".join([f"{name}={value!r}" for name, value in self.arguments.items()])
        return f"<{type(self).__name__} ({shown})>"


def _check_order(parameters: list[Any]) -> None:
    latest: Any = POSITIONAL_ONLY
    has_default = False
    names: list[str] = []
    for parameter in parameters:
        kind = parameter.kind
        if kind < latest:
            order = f"{latest.description} parameter before {kind.description} parameter"
            raise ValueError(f"wrong parameter order: {order}")
        if kind is latest and (kind is VAR_POSITIONAL or kind is VAR_KEYWORD):
            raise ValueError(f"more than one {kind.description} parameter")
        if kind < VAR_POSITIONAL:
            if has_default and parameter.default is _empty:
                raise ValueError("non-default argument follows default argument")
            has_default = parameter.default is not _empty
        if parameter.name in names:
            raise ValueError(f"duplicate parameter name: {parameter.name!r}")
        names.append(parameter.name)
        latest = kind


class Signature:
    """The parameters and return annotation of something that can be called."""

    __slots__ = ("_return_annotation", "_parameters")

    empty = _empty

    def __init__(
        self, parameters: Any = None, *, return_annotation: Any = _empty, __validate_parameters__: bool = True
    ) -> None:
        listed = [] if parameters is None else list(parameters)
        if __validate_parameters__:
            _check_order(listed)
        self._parameters = {parameter.name: parameter for parameter in listed}
        self._return_annotation = return_annotation

    @classmethod
    def from_callable(cls, obj: Any, **options: Any) -> Any:
        from ._callables import signature

        found = signature(obj, **options)
        return cls(found._parameters.values(), return_annotation=found._return_annotation)

    @property
    def parameters(self) -> Any:
        from collections import OrderedDict

        return MappingProxyType(OrderedDict(self._parameters))

    @property
    def return_annotation(self) -> Any:
        return self._return_annotation

    def replace(self, *, parameters: Any = _unchanged, return_annotation: Any = _unchanged) -> Any:
        return type(self)(
            self._parameters.values() if parameters is _unchanged else parameters,
            return_annotation=self._return_annotation if return_annotation is _unchanged else return_annotation,
        )

    __replace__ = replace

    def _parts(self) -> tuple[Any, ...]:
        """The order of keyword-only parameters does not count."""
        ordered = [item for item in self._parameters.values() if item._kind is not KEYWORD_ONLY]
        named = [self._parameters[name] for name in sorted(self._parameters)]
        return tuple(ordered), tuple([item for item in named if item._kind is KEYWORD_ONLY]), self._return_annotation

    def __hash__(self) -> int:
        return hash(self._parts())

    def __eq__(self, other: Any) -> Any:
        return self._parts() == other._parts() if isinstance(other, Signature) else NotImplemented

    def _bind(self, args: tuple[Any, ...], kwargs: dict[str, Any], partial: bool) -> BoundArguments:
        arguments: dict[str, Any] = {}
        parameters = list(self._parameters.values())
        used = 0
        for index in range(len(args)):
            if index == len(parameters) or parameters[index]._kind >= KEYWORD_ONLY:
                raise TypeError("too many positional arguments")
            parameter, used = parameters[index], index + 1
            if parameter._kind is VAR_POSITIONAL:
                arguments[parameter._name] = args[index:]
                break
            if parameter._name in kwargs and parameter._kind is not POSITIONAL_ONLY:
                raise TypeError(f"multiple values for argument {parameter._name!r}")
            arguments[parameter._name] = args[index]
        rest = None
        misplaced: list[str] = []
        for parameter in parameters[used:]:
            name, kind = parameter._name, parameter._kind
            if kind is VAR_KEYWORD:
                rest = name
            elif name in kwargs and kind is POSITIONAL_ONLY:
                if parameter._default is _empty:
                    raise TypeError(f"missing a required positional-only argument: {name!r}")
                misplaced.append(name)
            elif name in kwargs and kind is not VAR_POSITIONAL:
                arguments[name] = kwargs.pop(name)
            elif not partial and kind is not VAR_POSITIONAL and parameter._default is _empty:
                is_next = kind is KEYWORD_ONLY and parameter is parameters[used]
                raise TypeError(f"missing a required{' keyword-only' if is_next else ''} argument: {name!r}")
        if kwargs and rest is not None:
            arguments[rest] = kwargs
        elif misplaced:
            raise TypeError(f"got some positional-only arguments passed as keyword arguments: {', '.join(misplaced)!r}")
        elif kwargs:
            raise TypeError(f"got an unexpected keyword argument {next(iter(kwargs))!r}")
        return BoundArguments(self, arguments)

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(args, kwargs, False)

    def bind_partial(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(args, kwargs, True)

    def format(self, *, max_width: int | None = None, quote_annotation_strings: bool = True) -> str:
        parts: list[str] = []
        latest: Any = None
        for parameter in self._parameters.values():
            if latest is POSITIONAL_ONLY and parameter._kind is not POSITIONAL_ONLY:
                parts.append("/")
            if parameter._kind is KEYWORD_ONLY and latest is not KEYWORD_ONLY and latest is not VAR_POSITIONAL:
                parts.append("*")
            parts.append(parameter._format(quote_annotation_strings))
            latest = parameter._kind
        if latest is POSITIONAL_ONLY:
            parts.append("/")
        text = f"({', '.join(parts)})"
        if max_width is not None and len(text) > max_width:
            text = "(\n    " + ",\n    ".join(parts) + "\n)"
        if self._return_annotation is _empty:
            return text
        return (
            f"{text} -> {formatannotation(self._return_annotation, quote_annotation_strings=quote_annotation_strings)}"
        )

    def __str__(self) -> str:
        return self.format()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"
