"""What `t"..."` evaluates to."""

from typing import Any

from .errors import type_error, type_error_about, type_name, value_error
from .generics import generic_alias
from .intrinsics import has_type, is_instance, object_new
from .iteration import BuiltinIterator, iter_next
from .markers import builtin, getter


@builtin("Interpolation", public=False, final=True, module="string.templatelib")
class Interpolation:
    _interpolated_value: Any
    _interpolated_expression: Any
    _interpolated_conversion: Any
    _interpolated_spec: Any

    __match_args__ = ("value", "expression", "conversion", "format_spec")

    def __new__(cls, value: Any, expression: Any = "", conversion: Any = None, format_spec: Any = "") -> Any:
        require_interpolation_text(expression, "expression")
        if conversion is not None:
            require_interpolation_text(conversion, "conversion")
            if conversion not in ("s", "a", "r"):
                value_error("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'")
        require_interpolation_text(format_spec, "format_spec")
        return make_interpolation(value, expression, conversion, format_spec)

    def __repr__(self) -> str:
        return f"Interpolation{(self.value, self.expression, self.conversion, self.format_spec)!r}"

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @getter
    def value(self) -> Any:
        return self._interpolated_value

    @getter
    def expression(self) -> Any:
        return self._interpolated_expression

    @getter
    def conversion(self) -> Any:
        return self._interpolated_conversion

    @getter
    def format_spec(self) -> Any:
        return self._interpolated_spec


def require_interpolation_text(value: Any, name: str) -> None:
    if not is_instance(value, str):
        kind = "None" if value is None else type_name(value)
        type_error(f"Interpolation() argument '{name}' must be str, not {kind}")


def make_interpolation(value: Any, expression: Any, conversion: Any, spec: Any) -> Any:
    return object_new(Interpolation, value, expression, conversion, spec)


@builtin("Template", public=False, final=True, module="string.templatelib")
class Template:
    _template_strings: tuple[str, ...]
    _template_interpolations: tuple[Any, ...]

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        if kwargs:
            type_error("Template.__new__ only accepts *args arguments")
        strings, interpolations = [""], []
        for part in args:
            if is_instance(part, str):
                strings[-1] += part
            elif has_type(part, Interpolation):
                interpolations.append(part)
                strings.append("")
            else:
                complaint = "Template.__new__ *args need to be of type 'str' or 'Interpolation', got "
                type_error_about(complaint, type_name(part), "")
        return make_template(tuple(strings), tuple(interpolations))

    def __iter__(self) -> Any:
        parts: list[Any] = []
        for index, text in enumerate(self._template_strings):
            if text:
                parts.append(text)
            parts.extend(self._template_interpolations[index : index + 1])
        return object_new(TemplateIterator, iter(parts))

    def __add__(self, other: Any, /) -> Any:
        if not has_type(other, Template):
            complaint = 'can only concatenate string.templatelib.Template (not "'
            type_error_about(complaint, type_name(other), '") to string.templatelib.Template')
        left, right = self._template_strings, other._template_strings
        strings = (*left[:-1], left[-1] + right[0], *right[1:])
        return make_template(strings, self._template_interpolations + other._template_interpolations)

    def __repr__(self) -> str:
        return f"Template(strings={self._template_strings!r}, interpolations={self._template_interpolations!r})"

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @getter
    def strings(self) -> tuple[str, ...]:
        return self._template_strings

    @getter
    def interpolations(self) -> tuple[Any, ...]:
        return self._template_interpolations

    @getter
    def values(self) -> tuple[Any, ...]:
        return tuple([part._interpolated_value for part in self._template_interpolations])


@builtin("TemplateIter", public=False, final=True, module="string.templatelib")
class TemplateIterator(BuiltinIterator):
    _template_parts: Any

    def _advance(self) -> Any:
        return iter_next(self._template_parts)


def make_template(strings: tuple[str, ...], interpolations: tuple[Any, ...]) -> Any:
    return object_new(Template, strings, interpolations)
