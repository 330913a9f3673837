"""`pytest.approx`."""

from typing import Any

from pydmrtl.intrinsics import has_type, is_instance

INFINITY = 1e999


def is_number(value: Any) -> bool:
    if is_instance(value, int):
        return not has_type(value, bool)
    # `Decimal` and `Fraction` have this method, and naming their classes would link them.
    return is_instance(value, float) or is_instance(value, complex) or hasattr(value, "as_integer_ratio")


def is_decimal(value: Any) -> bool:
    return hasattr(value, "as_tuple")


def is_mapping(value: Any) -> bool:
    return hasattr(value, "keys") and hasattr(value, "__getitem__")


def is_sequence(value: Any) -> bool:
    is_text = is_instance(value, str) or is_instance(value, bytes)
    return hasattr(value, "__getitem__") and hasattr(value, "__len__") and not is_text


class ApproxBase:
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, expected: Any, rel: Any, abs: Any, nan_ok: bool) -> None:
        self.expected = expected
        self.rel = rel
        self.abs = abs
        self.nan_ok = nan_ok

    def __bool__(self) -> bool:
        raise AssertionError("approx() is not supported in a boolean context.\nDid you mean: `assert a == approx(b)`?")

    def scalar(self, expected: Any) -> ApproxScalar:
        return ApproxScalar(expected, self.rel, self.abs, self.nan_ok)


class ApproxScalar(ApproxBase):
    @property
    def tolerance(self) -> Any:
        expected, absolute, relative = self.expected, self.abs, self.rel
        if absolute is None:
            absolute = type(expected)("1e-12") if is_decimal(expected) else 1e-12
        check_tolerance("absolute", absolute)
        if relative is None:
            if self.abs is not None:
                return absolute
            relative = type(expected)("1e-6") if is_decimal(expected) else 1e-6
        scaled = relative * abs(expected)
        check_tolerance("relative", scaled)
        return scaled if scaled > absolute else absolute

    def __eq__(self, actual: Any) -> bool:
        expected = self.expected
        if has_type(expected, bool) and not has_type(actual, bool):
            return False
        if actual == expected:
            return True
        if not is_number(expected) or not (is_number(actual) or has_type(actual, bool)):
            return False
        size = abs(expected)
        if size != size:
            return bool(self.nan_ok and abs(actual) != abs(actual))
        return bool(size != INFINITY and abs(expected - actual) <= self.tolerance)

    def __repr__(self) -> str:
        expected = self.expected
        if not is_number(expected) or abs(expected) == INFINITY:
            return str(expected)
        try:
            tolerance = float(self.tolerance)
            shown = f"{tolerance:g}" if 1e-3 <= tolerance < 1e3 else f"{tolerance:.1e}"
        except ValueError:
            shown = "???"
        return f"{expected} ± {shown}" + (" ∠ ±180°" if is_instance(expected, complex) and expected.imag else "")


def check_tolerance(kind: str, tolerance: Any) -> None:
    if tolerance != tolerance:
        raise ValueError(f"{kind} tolerance can't be NaN.")
    if tolerance < 0:
        raise ValueError(f"{kind} tolerance can't be negative: {tolerance}")


class ApproxSequenceLike(ApproxBase):
    def __eq__(self, actual: Any) -> bool:
        if not hasattr(actual, "__len__") or len(actual) != len(self.expected):
            return False
        for got, wanted in zip(actual, self.expected, strict=False):
            if not self.scalar(wanted).__eq__(got):
                return False
        return True

    def __repr__(self) -> str:
        items = ", ".join([repr(self.scalar(item)) for item in self.expected])
        return f"approx(({items}))" if has_type(self.expected, tuple) else f"approx([{items}])"


class ApproxMapping(ApproxBase):
    def __eq__(self, actual: Any) -> bool:
        if not is_mapping(actual) or len(actual) != len(self.expected):
            return False
        for key in self.expected.keys():
            if key not in actual or not self.scalar(self.expected[key]).__eq__(actual[key]):
                return False
        return True

    def __repr__(self) -> str:
        items = ", ".join([f"{key!r}: {self.scalar(self.expected[key])!r}" for key in self.expected.keys()])
        return "approx({" + items + "})"


def approx(expected: Any, rel: Any = None, abs: Any = None, nan_ok: bool = False) -> ApproxBase:
    if is_instance(expected, float) or is_instance(expected, int):
        return ApproxScalar(expected, rel, abs, nan_ok)
    if is_mapping(expected):
        for value in expected.values():
            if isinstance(value, type(expected)):
                raise TypeError("pytest.approx() does not support nested dictionaries")
        return ApproxMapping(expected, rel, abs, nan_ok)
    if is_sequence(expected):
        for value in expected:
            if isinstance(value, type(expected)):
                raise TypeError("pytest.approx() does not support nested data structures")
        return ApproxSequenceLike(expected, rel, abs, nan_ok)
    if is_instance(expected, set) or is_instance(expected, frozenset):
        raise TypeError("pytest.approx() only supports ordered sequences, but got a set")
    return ApproxScalar(expected, rel, abs, nan_ok)
