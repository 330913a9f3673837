"""Kernel density estimates."""

import math
from typing import Any

from pydmrtl.errors import type_error

from ._exact import fail
from ._normal import standard_quantile

_UNBOUNDED = ("normal", "logistic", "sigmoid")
_BOUNDED = ("rectangular", "triangular", "parabolic", "quartic", "triweight", "cosine")
_OTHER_NAMES = {"gauss": "normal", "uniform": "rectangular", "epanechnikov": "parabolic", "biweight": "quartic"}


def _density(kind: str, t: float) -> float:
    if kind == "normal":
        return math.exp(-0.5 * t * t) / math.sqrt(math.tau)
    if kind in _UNBOUNDED:
        return 0.5 / (1.0 + math.cosh(t)) if kind == "logistic" else 1 / math.pi / math.cosh(t)
    if kind == "rectangular" or kind == "triangular":
        return 0.5 if kind == "rectangular" else 1.0 - abs(t)
    if kind == "cosine":
        return math.pi / 4 * math.cos(math.pi / 2 * t)
    dome = 1.0 - t * t
    return 0.75 * dome if kind == "parabolic" else 15 / 16 * dome**2 if kind == "quartic" else 35 / 32 * dome**3


def _mass(kind: str, t: float) -> float:
    if kind == "normal":
        return 0.5 * math.erfc(t / -math.sqrt(2))
    if kind in _UNBOUNDED:
        return 1.0 - 1.0 / (math.exp(t) + 1.0) if kind == "logistic" else 2 / math.pi * math.atan(math.exp(t))
    if kind == "rectangular" or kind == "triangular":
        return 0.5 * t + 0.5 if kind == "rectangular" else t * -abs(t) * 0.5 + t + 0.5
    if kind == "cosine":
        return 0.5 * math.sin(math.pi / 2 * t) + 0.5
    if kind == "parabolic":
        return math.sumprod([-0.25, 0.75, 0.5], [t**3, t, 1.0])
    if kind == "quartic":
        return math.sumprod([3 / 16, -5 / 8, 15 / 16, 0.5], [t**5, t**3, t, 1.0])
    return math.sumprod([-5 / 32, 21 / 32, -35 / 32, 35 / 32, 0.5], [t**7, t**5, t**3, t, 1.0])


def _first_guess(kind: str, p: float) -> float:
    """CPython's fits for the lower half, on which the last digits of a seeded sample depend."""
    if kind == "triweight":
        ripple = 0.033 * math.sin(1.07 * math.tau * (p - 0.035)) if 1e-5 < p < 0.499 else 0.0
        return math.pow(2.0 * p, 0.3400218741872791) - 1.0 - ripple
    if p < 0.0106:
        return math.pow(2.0 * p, 0.3838) - 1.0
    ripple = 0.026818732 * math.sin(7.101753784 * p + 2.73230839482953) if p < 0.499 else 0.0
    return math.pow(2.0 * p, 0.4258865685331) - 1.0 + ripple


def _quantile(kind: str, p: float) -> float:
    if kind == "normal":
        return standard_quantile(p)
    if kind in _UNBOUNDED:
        return math.log(p / (1.0 - p) if kind == "logistic" else math.tan(p * (math.pi / 2)))
    if kind == "triangular":
        return math.sqrt(2.0 * p) - 1.0 if p < 0.5 else 1.0 - math.sqrt(2.0 - 2.0 * p)
    level = 2.0 * p - 1.0
    if kind == "rectangular" or kind == "cosine":
        return level if kind == "rectangular" else 2.0 * math.asin(level) / math.pi
    if kind == "parabolic":
        return 2.0 * math.cos((math.acos(level) + math.pi) / 3.0)
    t = _first_guess(kind, p) if p <= 0.5 else -_first_guess(kind, 1.0 - p)
    while abs(error := _mass(kind, t) - p) > 1e-12:
        t -= error / _density(kind, t)
    return t


def _checked_kind(data: Any, h: Any, kernel: str) -> str:
    if len(data) == 0:
        fail("Empty data sequence")
    if not isinstance(data[0], (int, float)):
        type_error("Data sequence must contain ints or floats")
    if h <= 0.0:
        fail(f"Bandwidth h must be positive, not h={h!r}")
    kind = _OTHER_NAMES.get(kernel, kernel)
    if kind not in _UNBOUNDED and kind not in _BOUNDED:
        fail(f"Unknown kernel name: {kernel!r}")
    return kind


def kde(data: Any, h: Any, kernel: str = "normal", *, cumulative: Any = False) -> Any:
    """A function that estimates the density, or its integral."""
    kind = _checked_kind(data, h, kernel)
    ordered: list[Any] = []

    def estimate(x: Any) -> Any:
        near, below = data, 0
        if kind in _BOUNDED:
            from bisect import bisect_left, bisect_right

            if len(ordered) != len(data):
                ordered[:] = sorted(data)
            below = bisect_left(ordered, x - h)
            near = ordered[below : bisect_right(ordered, x + h)]
        if cumulative:
            return sum([_mass(kind, (x - point) / h) for point in near], below) / len(data)
        return sum([_density(kind, (x - point) / h) for point in near]) / (len(data) * h)

    return estimate


def kde_random(data: Any, h: Any, kernel: str = "normal", *, seed: Any = None) -> Any:
    """A function that draws from the estimated density."""
    from random import Random

    kind, generator = _checked_kind(data, h, kernel), Random(seed)
    return lambda: generator.choice(data) + h * _quantile(kind, generator.random())
