"""The built-in functions on numbers."""

from typing import Any

from .calls import call_special
from .errors import type_error, type_name, value_error
from .floats import refuse_float_modulus
from .intrinsics import UNBOUND, has_type, in_bounds, is_instance, is_subtype, type_lookup, type_of
from .ints import int_divmod, to_index
from .markers import builtin, inline, keyed
from .number_text import int_prefixed
from .primitives.numbers import int_to_binary


@builtin("abs")
@inline
def builtin_abs(x: Any, /) -> Any:
    result = call_special(x, "__abs__")
    if result is UNBOUND:
        type_error(f"bad operand type for abs(): '{type_name(x)}'")
    return result


@keyed("name")
def reflection_goes_first(left: Any, right: Any, name: str) -> bool:
    """Whether the right operand is of a subclass that overrides the reflected method."""
    if not is_subtype(type_of(right), type_of(left)):
        return False
    return type_lookup(type_of(right), name) is not type_lookup(type_of(left), name)


@builtin("divmod")
def builtin_divmod(x: Any, y: Any, /) -> Any:
    if has_type(x, int) and has_type(y, int):
        return int_divmod(x, y)
    reflected = reflection_goes_first(x, y, "__rdivmod__")
    if reflected:
        result = call_special(y, "__rdivmod__", x)
        if result is not UNBOUND and result is not NotImplemented:
            return result
    result = call_special(x, "__divmod__", y)
    if result is not UNBOUND and result is not NotImplemented:
        return result
    if not reflected and type_of(x) is not type_of(y):
        result = call_special(y, "__rdivmod__", x)
        if result is not UNBOUND and result is not NotImplemented:
            return result
    type_error(f"unsupported operand type(s) for divmod(): '{type_name(x)}' and '{type_name(y)}'")


@builtin("pow")
@keyed("exp")
def builtin_pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    reflected = reflection_goes_first(base, exp, "__rpow__")
    if reflected:
        result = call_special(exp, "__rpow__", base, mod)
        if result is not UNBOUND and result is not NotImplemented:
            return result
    result = call_special(base, "__pow__", exp, mod)
    if result is not UNBOUND and result is not NotImplemented:
        return result
    if not reflected and type_of(base) is not type_of(exp):
        result = call_special(exp, "__rpow__", base, mod)
        if result is not UNBOUND and result is not NotImplemented:
            return result
    # CPython asks the modulus last, and only these two built-in types answer.
    if is_instance(mod, float):
        refuse_float_modulus()
    if is_instance(mod, complex) and is_instance(base, int) and is_instance(exp, int):
        value_error("complex modulo")
    type_error(
        f"unsupported operand type(s) for ** or pow(): '{type_name(base)}', '{type_name(exp)}', '{type_name(mod)}'"
    )


@builtin("round")
def builtin_round(number: Any, ndigits: Any = None) -> Any:
    result = call_special(number, "__round__") if ndigits is None else call_special(number, "__round__", ndigits)
    if result is UNBOUND:
        type_error(f"type {type_name(number)} doesn't define __round__ method")
    return result


@builtin("bin")
def builtin_bin(number: Any, /) -> str:
    value = to_index(number)
    return int_to_binary(value) if in_bounds(value, 0x3FFF_FFFF_FFFF_FFFF) else int_prefixed(value, 2, "0b")


@builtin("oct")
def builtin_oct(number: Any, /) -> str:
    return int_prefixed(to_index(number), 8, "0o")


@builtin("hex")
def builtin_hex(number: Any, /) -> str:
    return int_prefixed(to_index(number), 16, "0x")
