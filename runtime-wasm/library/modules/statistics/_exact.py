"""Sums without rounding, as ratios of ints, so that a program need not contain `Fraction` or `Decimal`."""

import math
from typing import Any, NoReturn

from pydmrtl.calls import has_special
from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import has_type, is_instance


class StatisticsError(ValueError):
    __module__ = "statistics"


def fail(message: str) -> NoReturn:
    raise StatisticsError(message)


def _is_decimal(value: Any) -> bool:
    return has_special(value, "next_plus")


def _wider(old: Any, new: Any) -> Any:
    """Whichever value has the type that a result takes."""
    if has_type(new, int) or has_type(new, bool) or type(old) is type(new):
        return old
    if has_type(old, int) or isinstance(new, type(old)):
        return new
    if isinstance(old, type(new)) or (is_instance(new, int) and not is_instance(old, int)):
        return old
    if is_instance(old, int) or (is_instance(new, float) and has_special(old, "limit_denominator")):
        return new
    if is_instance(old, float) and has_special(new, "limit_denominator"):
        return old
    type_error(f"don't know how to coerce {type(old).__name__} and {type(new).__name__}")


def _float_root(top: int, bottom: int) -> float:
    """Correctly rounded: the root has two spare bits, of which the last shows whether it is exact."""
    shift = (top.bit_length() - bottom.bit_length()) // 2 - 56
    top, bottom = (top, bottom << 2 * shift) if shift >= 0 else (top << -2 * shift, bottom)
    root = math.isqrt(top // bottom)
    if root * root * bottom != top:
        root |= 1
    return float(root << shift) if shift >= 0 else root / (1 << -shift)


def _is_past_middle(top: int, bottom: int, first: Any, second: Any) -> int:
    """The sign of `top / bottom` less the square of the mean of two numbers."""
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    middle, scale = a * d + c * b, 2 * b * d
    return top * scale * scale - bottom * middle * middle


def _decimal_root(kind: Any, top: int, bottom: int) -> Any:
    if top == 0:
        return kind("0.0")
    root = (kind(top) / kind(bottom)).sqrt()
    if _is_past_middle(top, bottom, root, root.next_plus()) > 0:
        return root.next_plus()
    return root.next_minus() if _is_past_middle(top, bottom, root, root.next_minus()) < 0 else root


class Sums:
    """The values add up to `total / scale`, and their squares to `squares / scale ** 2`."""

    __slots__ = ("beyond", "count", "model", "scale", "squares", "total")

    def __init__(self) -> None:
        self.count = self.total = self.squares = 0
        self.scale = 1
        self.model: Any = 0
        # The sum of the values that are not finite.
        self.beyond: Any = None

    def add(self, value: Any, with_square: bool) -> None:
        self.count += 1
        if (is_instance(value, float) and not math.isfinite(value)) or (_is_decimal(value) and not value.is_finite()):
            self.beyond = value if self.beyond is None else self.beyond + value
        elif has_special(value, "as_integer_ratio"):
            top, bottom = value.as_integer_ratio()
            self.add_ratio(top, bottom, with_square)
        elif hasattr(value, "numerator"):
            self.add_ratio(value.numerator, value.denominator, with_square)
        else:
            type_error(f"can't convert type '{type(value).__name__}' to numerator/denominator")
        self.model = _wider(self.model, value)

    def add_ratio(self, top: int, bottom: int, with_square: bool) -> None:
        if self.scale % bottom:
            factor = bottom // math.gcd(self.scale, bottom)
            self.scale *= factor
            self.total *= factor
            self.squares *= factor * factor
        top *= self.scale // bottom
        self.total += top
        if with_square:
            self.squares += top * top

    def result(self, top: int, bottom: int) -> Any:
        model = self.model
        if self.beyond is not None:
            return self.beyond
        if is_instance(model, int):
            return (
                top / bottom if top % bottom else top // bottom if has_type(model, int) else type(model)(top // bottom)
            )
        if is_instance(model, float):
            return top / bottom if has_type(model, float) else type(model)(top / bottom)
        common = math.gcd(top, bottom)
        return type(model)(top // common) / type(model)(bottom // common)

    def root(self, top: int, bottom: int) -> Any:
        if self.beyond is not None:
            value_error("inf or nan encountered in data")
        model = self.model
        if is_instance(model, int) or is_instance(model, float) or not _is_decimal(model):
            return _float_root(top, bottom)
        common = math.gcd(top, bottom)
        return _decimal_root(type(model), top // common, bottom // common)


def sums_of(data: Any) -> Sums:
    sums = Sums()
    for value in data:
        sums.add(value, False)
    return sums


def spread(data: Any, centre: Any, lost: int, name: str) -> tuple[Sums, int, int]:
    """The variance as a ratio, with `lost` degrees of freedom taken away."""
    sums = Sums()
    for value in data:
        if centre is None:
            sums.add(value, True)
        else:
            sums.add((value - centre) * (value - centre), False)
    count = sums.count
    if count <= lost:
        fail(f"{name} requires at least {'two data points' if lost else 'one data point'}")
    if centre is not None:
        return sums, sums.total, sums.scale * (count - lost)
    return sums, count * sums.squares - sums.total * sums.total, sums.scale * sums.scale * count * (count - lost)
