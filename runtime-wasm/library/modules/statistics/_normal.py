"""The normal distribution."""

import math
from typing import Any

from pydmrtl.errors import type_error

from ._exact import fail, spread

_ROOT_TWO = 1.4142135623730951

# Wichura's algorithm AS 241: the numerators and denominators for the centre, the sides and the tails.
_CENTRE = (
    (2509.0809287301227, 33430.57558358813, 67265.7709270087, 45921.95393154987,
     13731.69376550946, 1971.5909503065513, 133.14166789178438, 3.3871328727963665),
    (5226.495278852854, 28729.085735721943, 39307.89580009271, 21213.794301586597,
     5394.196021424751, 687.1870074920579, 42.31333070160091, 1.0),
)  # fmt: skip
_SIDES = (
    (0.0007745450142783414, 0.022723844989269184, 0.2417807251774506, 1.2704582524523684,
     3.6478483247632045, 5.769497221460691, 4.630337846156546, 1.4234371107496835),
    (1.0507500716444169e-09, 0.0005475938084995345, 0.015198666563616457, 0.14810397642748008,
     0.6897673349851, 1.6763848301838038, 2.053191626637759, 1.0),
)  # fmt: skip
_TAILS = (
    (2.0103343992922881e-07, 2.7115555687434876e-05, 0.0012426609473880784, 0.026532189526576124,
     0.29656057182850487, 1.7848265399172913, 5.463784911164114, 6.657904643501103),
    (2.0442631033899397e-15, 1.421511758316446e-07, 1.8463183175100548e-05, 0.0007868691311456133,
     0.014875361290850615, 0.1369298809227358, 0.599832206555888, 1.0),
)  # fmt: skip


def _rational(polynomials: Any, x: float, factor: float) -> float:
    top = bottom = 0.0
    for index in range(8):
        top, bottom = top * x + polynomials[0][index], bottom * x + polynomials[1][index]
    return top * factor / bottom


def standard_quantile(p: float) -> float:
    offset = p - 0.5
    if abs(offset) <= 0.425:
        return _rational(_CENTRE, 0.180625 - offset * offset, offset)
    depth = math.sqrt(-math.log(p if offset < 0 else 1.0 - p))
    sign = -1.0 if offset < 0 else 1.0
    return _rational(_SIDES, depth - 1.6, sign) if depth <= 5.0 else _rational(_TAILS, depth - 5.0, sign)


def _need_spread(size: float, method: str) -> None:
    if not size:
        fail(method + "() not defined when sigma is zero")


class NormalDist:
    """A normal distribution, by its mean and standard deviation."""

    __module__ = "statistics"
    __slots__ = ("_mu", "_sigma")

    def __init__(self, mu: Any = 0.0, sigma: Any = 1.0) -> None:
        if sigma < 0.0:
            fail("sigma must be non-negative")
        self._mu, self._sigma = float(mu), float(sigma)

    @classmethod
    def from_samples(cls, data: Any) -> Any:
        sums, top, bottom = spread(data, None, 1, "stdev")
        if sums.beyond is not None:
            return cls(float(sums.beyond), math.nan)
        sums.model = 0.0
        return cls(sums.total / (sums.scale * sums.count), sums.root(top, bottom))

    @property
    def mean(self) -> float:
        return self._mu

    median = mode = mean

    @property
    def stdev(self) -> float:
        return self._sigma

    @property
    def variance(self) -> float:
        return self._sigma * self._sigma

    def samples(self, n: int, *, seed: Any = None) -> list[float]:
        import random

        generator = None if seed is None else random.Random(seed)
        draws = [random.random() if generator is None else generator.random() for _ in range(n)]
        return [self._mu + standard_quantile(draw) * self._sigma for draw in draws]

    def pdf(self, x: Any) -> float:
        square, gap = self._sigma * self._sigma, x - self._mu
        _need_spread(square, "pdf")
        return math.exp(gap * gap / (-2.0 * square)) / math.sqrt(math.tau * square)

    def cdf(self, x: Any) -> float:
        _need_spread(self._sigma, "cdf")
        return 0.5 * math.erfc((self._mu - x) / (self._sigma * _ROOT_TWO))

    def inv_cdf(self, p: Any) -> float:
        if p <= 0.0 or p >= 1.0:
            fail("p must be in the range 0.0 < p < 1.0")
        return self._mu + standard_quantile(float(p)) * self._sigma

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(part / n) for part in range(1, n)]

    def zscore(self, x: Any) -> Any:
        _need_spread(self._sigma, "zscore")
        return (x - self._mu) / self._sigma

    def overlap(self, other: Any) -> float:
        """The area under both densities, from the points where they cross."""
        if not isinstance(other, NormalDist):
            type_error("Expected another NormalDist instance")
        narrow, wide = (other, self) if (other._sigma, other._mu) < (self._sigma, self._mu) else (self, other)
        _need_spread(narrow.variance, "overlap")
        excess, gap = wide.variance - narrow.variance, abs(wide._mu - narrow._mu)
        if not excess:
            return math.erfc(gap / (2.0 * narrow._sigma * _ROOT_TWO))
        middle = narrow._mu * wide.variance - wide._mu * narrow.variance
        reach = narrow._sigma * wide._sigma * math.sqrt(gap * gap + excess * math.log(wide.variance / narrow.variance))
        high, low = (middle + reach) / excess, (middle - reach) / excess
        return 1.0 - (abs(wide.cdf(high) - narrow.cdf(high)) + abs(wide.cdf(low) - narrow.cdf(low)))

    def __add__(self, other: Any) -> Any:
        if isinstance(other, NormalDist):
            return NormalDist(self._mu + other._mu, math.hypot(self._sigma, other._sigma))
        return NormalDist(self._mu + other, self._sigma)

    def __sub__(self, other: Any) -> Any:
        return self + -other if isinstance(other, NormalDist) else NormalDist(self._mu - other, self._sigma)

    def __rsub__(self, other: Any) -> Any:
        return -(self - other)

    def __mul__(self, other: Any) -> Any:
        return NormalDist(self._mu * other, self._sigma * math.fabs(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return NormalDist(self._mu / other, self._sigma / math.fabs(other))

    def __pos__(self) -> Any:
        return NormalDist(self._mu, self._sigma)

    def __neg__(self) -> Any:
        return NormalDist(-self._mu, self._sigma)

    def __eq__(self, other: Any) -> Any:
        return (
            self._mu == other._mu and self._sigma == other._sigma if isinstance(other, NormalDist) else NotImplemented
        )

    def __hash__(self) -> int:
        return hash((self._mu, self._sigma))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"

    def __getstate__(self) -> Any:
        return self._mu, self._sigma

    def __setstate__(self, state: Any) -> None:
        self._mu, self._sigma = state
