"""Averages, spreads and relations of data. Means and variances are exact until their last step."""

import math
from collections import namedtuple
from typing import Any

from pydmrtl.calls import has_special
from pydmrtl.errors import type_error, value_error

from ._exact import StatisticsError, fail, spread, sums_of
from ._kernels import kde, kde_random
from ._normal import NormalDist

__all__ = [
    "NormalDist", "StatisticsError", "correlation", "covariance", "fmean", "geometric_mean", "harmonic_mean", "kde",
    "kde_random", "linear_regression", "mean", "median", "median_grouped", "median_high", "median_low", "mode",
    "multimode", "pstdev", "pvariance", "quantiles", "stdev", "variance",
]  # fmt: skip

LinearRegression = namedtuple("LinearRegression", ("slope", "intercept"), module="statistics")  # type: ignore[misc]


def mean(data: Any) -> Any:
    sums = sums_of(data)
    if sums.count == 0:
        fail("mean requires at least one data point")
    return sums.result(sums.total, sums.scale * sums.count)


def fmean(data: Any, weights: Any = None) -> Any:
    values = list(data)
    if weights is None:
        return math.fsum(values) / len(values) if values else fail("fmean requires at least one data point")
    shares = list(weights)
    if len(shares) != len(values):
        fail("data and weights must be the same length")
    whole = math.fsum(shares)
    return math.sumprod(values, shares) / whole if whole else fail("sum of weights must be non-zero")


def geometric_mean(data: Any) -> float:
    logs = []
    zeros = 0
    for value in data:
        if value < 0.0:
            raise StatisticsError("No negative inputs allowed", value)
        if value == 0.0:
            zeros += 1
        else:
            logs.append(math.log(value))
    if not logs and not zeros:
        fail("Must have a non-empty dataset")
    total = math.fsum(logs)
    return (0.0 if math.isfinite(total) else math.nan) if zeros else math.exp(total / len(logs))


def _not_negative(value: Any) -> Any:
    return fail("harmonic mean does not support negative values") if value < 0 else value


def harmonic_mean(data: Any, weights: Any = None) -> Any:
    values = list(data)
    if not values:
        fail("harmonic_mean requires at least one data point")
    if len(values) == 1 and weights is None:
        return _not_negative(values[0]) if has_special(values[0], "__float__") else type_error("unsupported type")
    shares = [1] * len(values) if weights is None else list(weights)
    if len(shares) != len(values):
        fail("Number of weights does not match data size")
    whole = sums_of([_not_negative(share) for share in shares])
    terms = []
    for index, share in enumerate(shares):
        if _not_negative(values[index]) == 0 and share:
            return 0
        terms.append(share / values[index] if share else 0)
    sums = sums_of(terms)
    if sums.beyond is None and sums.total <= 0:
        fail("Weighted sum must be positive")
    return sums.result(whole.total * sums.scale, whole.scale * sums.total)


def _ordered(data: Any) -> Any:
    values = sorted(data)
    if not values:
        fail("no median for empty data")
    return values


def median(data: Any) -> Any:
    values = _ordered(data)
    half = len(values) // 2
    return values[half] if len(values) % 2 else (values[half - 1] + values[half]) / 2


def median_low(data: Any) -> Any:
    values = _ordered(data)
    return values[(len(values) - 1) // 2]


def median_high(data: Any) -> Any:
    values = _ordered(data)
    return values[len(values) // 2]


def median_grouped(data: Any, interval: Any = 1.0) -> float:
    values = _ordered(data)
    middle = values[len(values) // 2]
    try:
        width, centre = float(interval), float(middle)
    except ValueError:
        type_error("Value cannot be converted to a float")
    return centre - width / 2.0 + width * (len(values) / 2 - values.index(middle)) / values.count(middle)


def multimode(data: Any) -> list[Any]:
    counts: dict[Any, int] = {}
    for value in data:
        counts[value] = counts.get(value, 0) + 1
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def mode(data: Any) -> Any:
    modes = multimode(data)
    return modes[0] if modes else fail("no mode for empty data")


def quantiles(data: Any, *, n: int = 4, method: str = "exclusive") -> list[Any]:
    if n < 1:
        fail("n must be at least 1")
    values = sorted(data)
    if len(values) < 2:
        return values * (n - 1) if values else fail("must have at least one data point")
    if method != "exclusive" and method != "inclusive":
        value_error(f"Unknown method: {method!r}")
    cuts = []
    for part in range(1, n):
        # In nths of a place.
        position = part * (len(values) - 1) if method == "inclusive" else part * (len(values) + 1) - n
        low = min(max(position // n, 0), len(values) - 2)
        past = position - low * n
        cuts.append((values[low] * (n - past) + values[low + 1] * past) / n)
    return cuts


def variance(data: Any, xbar: Any = None) -> Any:
    sums, top, bottom = spread(data, xbar, 1, "variance")
    return sums.result(top, bottom)


def pvariance(data: Any, mu: Any = None) -> Any:
    sums, top, bottom = spread(data, mu, 0, "pvariance")
    return sums.result(top, bottom)


def stdev(data: Any, xbar: Any = None) -> Any:
    sums, top, bottom = spread(data, xbar, 1, "stdev")
    return sums.root(top, bottom)


def pstdev(data: Any, mu: Any = None) -> Any:
    sums, top, bottom = spread(data, mu, 0, "pstdev")
    return sums.root(top, bottom)


def _check_pairs(x: Any, y: Any, name: str) -> None:
    if len(x) != len(y):
        fail(name + " requires that both inputs have same number of data points")
    if len(x) < 2:
        fail(name + " requires at least two data points")


def _centred(values: Any) -> list[Any]:
    centre = math.fsum(values) / len(values)
    return [value - centre for value in values]


def _centred_ranks(data: Any) -> list[Any]:
    from bisect import bisect_left, bisect_right

    ordered = sorted(data)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value) - len(ordered)) / 2 for value in data]


def _root_of_product(x: float, y: float) -> float:
    root = math.sqrt(x * y)
    if (math.isinf(root) and math.isfinite(x) and math.isfinite(y)) or (root == 0 and x and y):
        scale = math.ldexp(1.0, -512 if root else 537)
        return _root_of_product(x * scale, y * scale) / scale
    # One step of Newton's method, with the residue in extra precision.
    return root + math.sumprod([x, root], [y, -root]) / (2.0 * root) if root and math.isfinite(root) else root


def covariance(x: Any, y: Any, /) -> float:
    _check_pairs(x, y, "covariance")
    return math.sumprod(_centred(x), _centred(y)) / (len(x) - 1)


def correlation(x: Any, y: Any, /, *, method: str = "linear") -> float:
    _check_pairs(x, y, "correlation")
    if method != "linear" and method != "ranked":
        value_error(f"Unknown method: {method!r}")
    xs, ys = (_centred(x), _centred(y)) if method == "linear" else (_centred_ranks(x), _centred_ranks(y))
    size = _root_of_product(math.sumprod(xs, xs), math.sumprod(ys, ys))
    return math.sumprod(xs, ys) / size if size else fail("at least one of the inputs is constant")


def linear_regression(x: Any, y: Any, /, *, proportional: Any = False) -> Any:
    _check_pairs(x, y, "linear regression")
    xs, ys = (x, y) if proportional else (_centred(x), _centred(y))
    size = math.sumprod(xs, xs)
    slope = (math.sumprod(xs, ys) + 0.0) / size if size else fail("x is constant")
    return LinearRegression(slope, 0.0 if proportional else math.fsum(y) / len(y) - slope * (math.fsum(x) / len(x)))
