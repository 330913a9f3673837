"""What explained `assert`s and doctests compile to, and what the test runners need to know of the data model."""

from typing import Any

from .attributes import is_hidden
from .intrinsics import UNBOUND, has_type, is_function, is_instance, name_get
from .markers import keyed, outline, shared
from .modules import Module, bind_variable, module_variable
from .primitives.system import trace_format
from .strings import to_repr

OPERAND_WIDTH = 240
NO_OPERAND = 64


def guarded_repr(value: Any) -> str:
    try:
        return to_repr(value)
    except Exception:
        return "<repr() failed>"


@outline
def operand_text(value: Any, name: str) -> Any:
    """`None` for an operand that was not evaluated. `name` is empty unless the operand is a variable."""
    if value is UNBOUND:
        return None
    if name and (is_function(value) or is_instance(value, type) or has_type(value, Module)):
        return name
    return abridged(guarded_repr(value))


@outline
@shared
def abridged(text: str) -> str:
    half = OPERAND_WIDTH // 2
    return text if len(text) <= OPERAND_WIDTH else f"{text[:half]}...{text[-half:]}"


@outline
def explain_assertion(template: str, operands: tuple[Any, ...], message: Any) -> str:
    """The compiler's `Explanation` makes the template."""
    text = ""
    if message is not UNBOUND:
        text = f"{message if has_type(message, str) else guarded_repr(message)}\n"
    for part in template.split("\0")[1:]:
        guard, shown = ord(part[0]) - NO_OPERAND, ord(part[1]) - NO_OPERAND
        if guard == 0 or operands[guard - 1] is not None:
            text += part[2:]
            if shown != 0:
                text += operands[shown - 1] or "..."
    return text


@outline
def explain_inequality(text: str, left: Any, right: Any) -> str:
    import _testing.differences  # type: ignore[import-not-found]

    return _testing.differences.explain(text, left, right)  # type: ignore[no-any-return]


def display_result(value: Any) -> bool:
    if value is None:
        return False
    print(to_repr(value))
    return True


@keyed("name")
def inherited_global(module: Any, given: Any, name: str) -> Any:
    """What a docstring's examples start with: an entry of the dict `given`, else a global of `module`."""
    if given is not None and name in given:
        return given[name]
    return UNBOUND if module is None else module_variable(module, name)


@keyed("name")
def forget_global(module: Any, name: str) -> None:
    bind_variable(module, name, UNBOUND)


def own_member_names(cls: Any) -> list[str]:
    """The names that a class defines itself. Unlike `vars`, this exposes none of their values."""
    return [name for name in cls._class_dict if not is_hidden(name)]


def own_member(cls: Any, name: str) -> Any:
    value = name_get(cls._class_dict, name)
    return None if value is UNBOUND else value


def traceback_text(exception: Any) -> str:
    """The `File ...` lines of its traceback."""
    return trace_format(exception._trace)
