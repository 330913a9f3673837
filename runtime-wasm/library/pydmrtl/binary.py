"""Arithmetic operators: exact numbers first, then the special methods."""

from typing import Any, NoReturn

from .buffers import is_byte_string
from .calls import call_found, call_special
from .errors import type_error, type_error_about, type_name
from .functions import Function
from .intrinsics import (
    UNBOUND,
    float_add,
    float_mul,
    float_sub,
    has_type,
    in_bounds,
    int_add,
    int_and,
    int_eq,
    int_mul,
    int_or,
    int_shr,
    int_sub,
    int_xor,
    is_constant,
    is_instance,
    is_small,
    is_subtype,
    type_lookup,
    type_of,
)
from .markers import inline, keyed, outline, split
from .percent import percent_constant

FOLDED_EXPONENTS = 129


@inline
@keyed("name")
def try_method(found: Any, instance: Any, name: str, other: Any) -> Any:
    return NotImplemented if found is UNBOUND else call_found(found, instance, name, other)


@inline
@keyed("name", "reflected")
def try_binary(left: Any, right: Any, name: str, reflected: str) -> Any:
    left_class, right_class = type_of(left), type_of(right)
    other = UNBOUND if left_class is right_class else type_lookup(right_class, reflected)
    if other is not UNBOUND and is_subtype(right_class, left_class) and other is not type_lookup(left_class, reflected):
        result = try_method(other, right, reflected, left)
        if result is not NotImplemented:
            return result
        other = UNBOUND
    result = try_method(type_lookup(left_class, name), left, name, right)
    if result is not NotImplemented:
        return result
    return try_method(other, right, reflected, left)


@inline
@keyed("name", "reflected", "symbol")
def binary(left: Any, right: Any, name: str, reflected: str, symbol: str) -> Any:
    result = try_binary(left, right, name, reflected)
    if result is NotImplemented:
        unsupported_operands(symbol, type_name(left), type_name(right), sequence_name(left), sequence_name(right))
    return result


@inline
@keyed("own", "name", "reflected", "symbol")
def inplace(left: Any, right: Any, own: str, name: str, reflected: str, symbol: str) -> Any:
    result = try_method(type_lookup(type_of(left), own), left, own, right)
    if result is not NotImplemented:
        return result
    return binary(left, right, name, reflected, symbol)


@inline
def repeats_last(left: Any, right: Any) -> bool:
    """Repeating a sequence is CPython's last resort, so a count that has its own `__rmul__` goes first."""
    cls = type_of(right)
    if not has_type(type_lookup(cls, "__rmul__"), Function) or type_lookup(cls, "__index__") is UNBOUND:
        return False
    return has_type(left, list) or has_type(left, tuple) or has_type(left, str) or has_type(left, bytes)


@inline
def sequence_name(value: Any) -> str:
    if is_instance(value, str):
        return "str"
    if is_instance(value, list):
        return "list"
    if is_instance(value, tuple):
        return "tuple"
    return "bytes" if is_byte_string(value) else ""


@outline
def unsupported_operands(symbol: str, left: str, right: str, left_sequence: str, right_sequence: str) -> NoReturn:
    if left_sequence != "" and (symbol == "+" or symbol == "+="):
        if left_sequence == "bytes":
            type_error(f"can't concat {right} to {left}")
        type_error(f'can only concatenate {left_sequence} (not "{right}") to {left_sequence}')
    if (left_sequence != "" or right_sequence != "") and (symbol == "*" or symbol == "*="):
        type_error_about("can't multiply sequence by non-int of type '", right if left_sequence != "" else left, "'")
    type_error(f"unsupported operand type(s) for {symbol}: '{left}' and '{right}'")


@inline
@keyed("name", "symbol")
def unary(value: Any, name: str, symbol: str) -> Any:
    result = call_special(value, name)
    if result is UNBOUND:
        unsupported_operand(symbol, type_name(value))
    return result


@outline
def unsupported_operand(symbol: str, name: str) -> NoReturn:
    type_error(f"bad operand type for unary {symbol}: '{name}'")


@inline
@split("value")
@keyed("value")
def apply_unary_neg(value: Any) -> Any:
    return int_sub(0, value) if has_type(value, int) else unary(value, "__neg__", "-")


@inline
def apply_unary_pos(value: Any) -> Any:
    return unary(value, "__pos__", "+")


@inline
def apply_unary_invert(value: Any) -> Any:
    return unary(value, "__invert__", "~")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_binary_add(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_add(left, right)
    if has_type(left, float) and has_type(right, float):
        return float_add(left, right)
    return binary(left, right, "__add__", "__radd__", "+")


@inline
@split("left", "right")
def apply_inplace_add(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_add(left, right)
    if has_type(left, float) and has_type(right, float):
        return float_add(left, right)
    if has_type(left, list):
        # Concatenation is CPython's last resort, even in place.
        reflected = type_lookup(type_of(right), "__radd__")
        if has_type(reflected, Function):
            result = call_found(reflected, right, "__radd__", left)
            if result is not NotImplemented:
                return result
    return inplace(left, right, "__iadd__", "__add__", "__radd__", "+=")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_binary_sub(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_sub(left, right)
    if has_type(left, float) and has_type(right, float):
        return float_sub(left, right)
    return binary(left, right, "__sub__", "__rsub__", "-")


@inline
@split("left", "right")
def apply_inplace_sub(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_sub(left, right)
    if has_type(left, float) and has_type(right, float):
        return float_sub(left, right)
    return inplace(left, right, "__isub__", "__sub__", "__rsub__", "-=")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_binary_mul(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_mul(left, right)
    if has_type(left, float) and has_type(right, float):
        return float_mul(left, right)
    if repeats_last(left, right):
        result = call_special(right, "__rmul__", left)
        if result is not NotImplemented:
            return result
    return binary(left, right, "__mul__", "__rmul__", "*")


@inline
@split("left", "right")
def apply_inplace_mul(left: Any, right: Any) -> Any:
    return inplace(left, right, "__imul__", "__mul__", "__rmul__", "*=")


@inline
@split("left", "right")
def apply_binary_matmul(left: Any, right: Any) -> Any:
    return binary(left, right, "__matmul__", "__rmatmul__", "@")


@inline
@split("left", "right")
def apply_inplace_matmul(left: Any, right: Any) -> Any:
    return inplace(left, right, "__imatmul__", "__matmul__", "__rmatmul__", "@=")


@inline
@split("left", "right")
def apply_binary_truediv(left: Any, right: Any) -> Any:
    return binary(left, right, "__truediv__", "__rtruediv__", "/")


@inline
@split("left", "right")
def apply_inplace_truediv(left: Any, right: Any) -> Any:
    return inplace(left, right, "__itruediv__", "__truediv__", "__rtruediv__", "/=")


@inline
@split("left", "right")
def apply_binary_floordiv(left: Any, right: Any) -> Any:
    return binary(left, right, "__floordiv__", "__rfloordiv__", "//")


@inline
@split("left", "right")
def apply_inplace_floordiv(left: Any, right: Any) -> Any:
    return inplace(left, right, "__ifloordiv__", "__floordiv__", "__rfloordiv__", "//=")


@inline
@split("left", "right")
@keyed("left")
def apply_binary_mod(left: Any, right: Any) -> Any:
    # A subclass of `str` on the right gets the first try.
    if is_constant(left) and has_type(left, str) and (has_type(right, str) or not is_instance(right, str)):
        return percent_constant(left, right)
    return binary(left, right, "__mod__", "__rmod__", "%")


@inline
@split("left", "right")
def apply_inplace_mod(left: Any, right: Any) -> Any:
    return inplace(left, right, "__imod__", "__mod__", "__rmod__", "%=")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_binary_pow(left: Any, right: Any) -> Any:
    if is_constant(left) and is_constant(right) and is_small(left) and is_small(right):
        if in_bounds(right, FOLDED_EXPONENTS):
            return constant_power(left, right)
    return binary(left, right, "__pow__", "__rpow__", "** or pow()")


@keyed("base", "exponent")
def constant_power(base: int, exponent: int) -> int:
    """Inference folds this recursion, as it would not a loop, so `n % (10**9 + 7)` has a constant divisor."""
    if int_eq(exponent, 0):
        return 1
    root = constant_power(base, int_shr(exponent, 1))
    square = int_mul(root, root)
    return square if int_eq(int_and(exponent, 1), 0) else int_mul(square, base)


@inline
@split("left", "right")
def apply_inplace_pow(left: Any, right: Any) -> Any:
    return inplace(left, right, "__ipow__", "__pow__", "__rpow__", "**=")


@inline
@split("left", "right")
def apply_binary_lshift(left: Any, right: Any) -> Any:
    return binary(left, right, "__lshift__", "__rlshift__", "<<")


@inline
@split("left", "right")
def apply_inplace_lshift(left: Any, right: Any) -> Any:
    return inplace(left, right, "__ilshift__", "__lshift__", "__rlshift__", "<<=")


@inline
@split("left", "right")
def apply_binary_rshift(left: Any, right: Any) -> Any:
    return binary(left, right, "__rshift__", "__rrshift__", ">>")


@inline
@split("left", "right")
def apply_inplace_rshift(left: Any, right: Any) -> Any:
    return inplace(left, right, "__irshift__", "__rshift__", "__rrshift__", ">>=")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_binary_and(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_and(left, right)
    return binary(left, right, "__and__", "__rand__", "&")


@inline
@split("left", "right")
def apply_inplace_and(left: Any, right: Any) -> Any:
    return inplace(left, right, "__iand__", "__and__", "__rand__", "&=")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_binary_or(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_or(left, right)
    return binary(left, right, "__or__", "__ror__", "|")


@inline
@split("left", "right")
def apply_inplace_or(left: Any, right: Any) -> Any:
    return inplace(left, right, "__ior__", "__or__", "__ror__", "|=")


@inline
@split("left", "right")
@keyed("left", "right")
def apply_binary_xor(left: Any, right: Any) -> Any:
    if has_type(left, int) and has_type(right, int):
        return int_xor(left, right)
    return binary(left, right, "__xor__", "__rxor__", "^")


@inline
@split("left", "right")
def apply_inplace_xor(left: Any, right: Any) -> Any:
    return inplace(left, right, "__ixor__", "__xor__", "__rxor__", "^=")
