"""Random numbers. Each method draws from the generator exactly as CPython's does, so seeds carry over."""

# The checker knows only the public names of CPython's own modules.
# mypy: disable-error-code="attr-defined"

import _random
import math
from typing import Any, NoReturn

from pydmrtl.errors import index_error, not_implemented, type_error, value_error
from pydmrtl.intrinsics import has_type, is_instance
from pydmrtl.ints import to_index
from pydmrtl.primitives.numbers import int_bit_length

__all__ = [
    "Random", "SystemRandom", "betavariate", "binomialvariate", "choice", "choices", "expovariate", "gammavariate",
    "gauss", "getrandbits", "getstate", "lognormvariate", "normalvariate", "paretovariate", "randbytes", "randint",
    "random", "randrange", "sample", "seed", "setstate", "shuffle", "triangular", "uniform", "vonmisesvariate",
    "weibullvariate",
]  # fmt: skip

BPF = 53
RECIP_BPF = 1.1102230246251565e-16
TWOPI = math.tau
# 4 * exp(-0.5) / sqrt(2), log(4) and 1 + log(4.5).
NV_MAGICCONST = 1.7155277699214135
LOG4 = 1.3862943611198906
SG_MAGICCONST = 2.504077396776274


def _old_text_seed(text: str) -> int:
    mixed = ord(text[0]) << 7 if text else 0
    for letter in text:
        mixed = (1_000_003 * mixed ^ ord(letter)) & 0xFFFF_FFFF_FFFF_FFFF
    return mixed ^ len(text)


def _text_seed(data: bytes) -> int:
    from _digests import SHA512

    return int.from_bytes(data + SHA512.finish(SHA512.start, data, len(data), 64))


def _is_sequence(value: Any) -> bool:
    if is_instance(value, list) or is_instance(value, str) or is_instance(value, tuple) or has_type(value, range):
        return True
    from _collections_abc import Sequence

    return isinstance(value, Sequence)


def _running_totals(values: Any) -> list[Any]:
    totals: list[Any] = []
    for value in values:
        totals.append(totals[-1] + value if totals else value)
    return totals


def _place_among(totals: Any, value: Any, high: int) -> int:
    low = 0
    while low < high:
        middle = (low + high) // 2
        if value < totals[middle]:
            high = middle
        else:
            low = middle + 1
    return low


def _gamma_above_one(generator: Any, alpha: Any) -> Any:
    """Cheng (1977)."""
    root = math.sqrt(2.0 * alpha - 1.0)
    while True:
        first = generator.random()
        if 1e-7 < first < 0.9999999:
            product = first * first * (1.0 - generator.random())
            step = math.log(first / (1.0 - first)) / root
            value = alpha * math.exp(step)
            bound = alpha - LOG4 + (alpha + root) * step - value
            if bound + SG_MAGICCONST - 4.5 * product >= 0.0 or bound >= math.log(product):
                return value


def _gamma_below_one(generator: Any, alpha: Any) -> Any:
    """Ahrens and Dieter's algorithm GS."""
    scale = (math.e + alpha) / math.e
    while True:
        point = scale * generator.random()
        value = math.pow(point, 1.0 / alpha) if point <= 1.0 else -math.log((scale - point) / alpha)
        if generator.random() <= (math.exp(-value) if point <= 1.0 else math.pow(value, alpha - 1.0)):
            return value


def _binomial_by_waiting(generator: Any, n: Any, p: Any) -> int:
    """Devroye's geometric method."""
    per_trial = math.log2(1.0 - p)
    successes = trials = 0
    while per_trial:
        draw = generator.random()
        if draw == 0.0:
            continue
        trials += math.floor(math.log2(draw) / per_trial) + 1
        if trials > n:
            break
        successes += 1
    return successes


def _binomial_by_rejection(generator: Any, n: Any, p: Any) -> int:
    """Hörmann's algorithm BTRS."""
    spread = math.sqrt(n * p * (1.0 - p))
    b = 1.15 + 2.53 * spread
    a = -0.0873 + 0.0248 * b + 0.01 * p
    mode = math.floor((n + 1) * p)
    while True:
        u = generator.random() - 0.5
        edge = 0.5 - abs(u)
        if edge == 0.0:
            continue
        k = math.floor((2.0 * a / edge + b) * u + (n * p + 0.5))
        if not 0 <= k <= n:
            continue
        v = generator.random()
        if edge >= 0.07 and v <= 0.92 - 4.2 / b:
            return k
        v *= (2.83 + 5.1 / b) * spread / (a / (edge * edge) + b)
        peak = math.lgamma(mode + 1) + math.lgamma(n - mode + 1)
        if math.log(v) <= peak - math.lgamma(k + 1) - math.lgamma(n - k + 1) + (k - mode) * math.log(p / (1.0 - p)):
            return k


class Random(_random.Random):
    """A generator. A subclass can supply its own `random`, and optionally `getrandbits`."""

    VERSION = 3

    def __init__(self, x: Any = None) -> None:
        self.seed(x)
        self.gauss_next: Any = None

    def __init_subclass__(cls, /, **kwargs: Any) -> None:
        for base in cls.__mro__:
            if "_randbelow" in base.__dict__:
                return
            has_bits = "getrandbits" in base.__dict__
            if has_bits or "random" in base.__dict__:
                cls._randbelow = cls._randbelow_with_getrandbits if has_bits else cls._randbelow_without_getrandbits
                return

    def seed(self, a: Any = None, version: int = 2) -> None:
        if is_instance(a, str) or is_instance(a, bytes) or is_instance(a, bytearray):
            if version == 2:
                a = _text_seed(a.encode() if is_instance(a, str) else bytes(a))
            elif version == 1 and not is_instance(a, bytearray):
                a = _old_text_seed(a if is_instance(a, str) else a.decode("latin-1"))
        elif a is not None and not is_instance(a, int) and not is_instance(a, float):
            type_error("The only supported seed types are:\nNone, int, float, str, bytes, and bytearray.")
        super().seed(a)
        self.gauss_next = None

    def getstate(self) -> Any:
        return self.VERSION, super().getstate(), self.gauss_next

    def setstate(self, state: Any) -> None:
        if state[0] != 2 and state[0] != 3:
            value_error(f"state with version {state[0]} passed to Random.setstate() of version {self.VERSION}")
        version, words, self.gauss_next = state
        super().setstate(words if version == 3 else tuple([word % 2**32 for word in words]))

    def __getstate__(self) -> Any:
        return self.getstate()

    def __setstate__(self, state: Any) -> None:
        self.setstate(state)

    def __reduce__(self) -> Any:
        return type(self), (), self.getstate()

    def _randbelow_with_getrandbits(self, n: int) -> int:
        count = int_bit_length(to_index(n))
        while True:
            value = self.getrandbits(count)
            if value < n:
                return value

    def _randbelow_without_getrandbits(self, n: int) -> int:
        size = 1 << BPF
        if n >= size:
            return math.floor(self.random() * n)
        limit = (size - size % n) / size
        while True:
            value = self.random()
            if value < limit:
                return math.floor(value * size) % n

    _randbelow: Any = _randbelow_with_getrandbits

    def randbytes(self, n: int) -> bytes:
        return self.getrandbits(n * 8).to_bytes(n, "little")

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        first = to_index(start)
        if stop is None:
            if not has_type(step, int) or step != 1:
                type_error("Missing a non-None stop argument")
            if first <= 0:
                value_error("empty range for randrange()")
            return self._randbelow(first)
        width = to_index(stop) - first
        stride = to_index(step)
        if stride == 0:
            value_error("zero step for randrange()")
        count = width if stride == 1 else -(-width // stride)
        if count <= 0:
            value_error(f"empty range in randrange({start}, {stop}{'' if stride == 1 else f', {step}'})")
        return first + stride * self._randbelow(count)

    def randint(self, a: Any, b: Any) -> int:
        """From `a` to `b`, both included."""
        low, high = to_index(a), to_index(b)
        if high < low:
            value_error(f"empty range in randint({low}, {high})")
        return low + self._randbelow(high - low + 1)

    def choice(self, seq: Any) -> Any:
        if len(seq) == 0:
            index_error("Cannot choose from an empty sequence")
        return seq[self._randbelow(len(seq))]

    def shuffle(self, x: Any) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self._randbelow(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Any, k: Any, *, counts: Any = None) -> list[Any]:
        """`k` items, without replacement."""
        if not _is_sequence(population):
            type_error("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is None:
            return [population[place] for place in self._places(len(population), k)]
        totals = _running_totals(counts)
        if len(totals) != len(population):
            value_error("The number of counts does not match the population")
        total = totals[-1] if totals else 0
        if not is_instance(total, int):
            type_error("Counts must be integers")
        if total < 0:
            value_error("Counts must be non-negative")
        return [population[_place_among(totals, place, len(totals) - 1)] for place in self._places(total, k)]

    def _places(self, n: int, k: Any) -> list[int]:
        if not 0 <= k <= n:
            value_error("Sample larger than population or is negative")
        places = [0] * k
        # CPython picks its method by whether a list of n items is smaller than a set of k.
        table = 0 if k <= 5 else 4
        while 0 < table < k * 3:
            table *= 4
        if n <= 21 + table:
            pool = list(range(n))
            for index in range(k):
                place = self._randbelow(n - index)
                places[index], pool[place] = pool[place], pool[n - index - 1]
            return places
        taken: dict[int, None] = {}
        while len(taken) < k:
            taken[self._randbelow(n)] = None
        return list(taken)

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: Any = 1) -> list[Any]:
        """`k` items, with replacement."""
        n = len(population)
        if weights is None and cum_weights is None:
            return [population[math.floor(self.random() * n)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            type_error("Cannot specify both weights and cumulative weights")
        if is_instance(weights, int):
            type_error(f"The number of choices must be a keyword argument: k={weights!r}")
        totals = _running_totals(weights) if cum_weights is None else cum_weights
        if len(totals) != n:
            value_error("The number of weights does not match the population")
        total = totals[-1] + 0.0
        if total <= 0.0:
            value_error("Total of weights must be greater than zero")
        if not math.isfinite(total):
            value_error("Total of weights must be finite")
        return [population[_place_among(totals, self.random() * total, n - 1)] for _ in range(k)]

    def uniform(self, a: Any, b: Any) -> Any:
        return a + (b - a) * self.random()

    def triangular(self, low: Any = 0.0, high: Any = 1.0, mode: Any = None) -> Any:
        point = self.random()
        if mode is not None and high == low:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if point > peak:
            return high + (low - high) * math.sqrt((1.0 - point) * (1.0 - peak))
        return low + (high - low) * math.sqrt(point * peak)

    def normalvariate(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        # Kinderman and Monahan's ratio of uniforms.
        while True:
            top = self.random() - 0.5
            bottom = 1.0 - self.random()
            z = NV_MAGICCONST * top / bottom
            if z * z / 4.0 <= -math.log(bottom):
                return mu + z * sigma

    def gauss(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        # Box and Muller's method makes two at a time.
        z, self.gauss_next = self.gauss_next, None
        if z is None:
            angle = self.random() * TWOPI
            radius = math.sqrt(-2.0 * math.log(1.0 - self.random()))
            z, self.gauss_next = math.cos(angle) * radius, math.sin(angle) * radius
        return mu + z * sigma

    def lognormvariate(self, mu: Any, sigma: Any) -> float:
        return math.exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: Any = 1.0) -> Any:
        return -math.log(1.0 - self.random()) / lambd

    def vonmisesvariate(self, mu: Any, kappa: Any) -> Any:
        # Best and Fisher's method.
        if kappa <= 1e-6:
            return TWOPI * self.random()
        half = 0.5 / kappa
        r = half + math.sqrt(1.0 + half * half)
        while True:
            z = math.cos(math.pi * self.random())
            d = z / (r + z)
            test = self.random()
            if test < 1.0 - d * d or test <= (1.0 - d) * math.exp(d):
                angle = math.acos((1.0 / r + z) / (1.0 + 1.0 / r * z))
                return (mu + angle if self.random() > 0.5 else mu - angle) % TWOPI

    def gammavariate(self, alpha: Any, beta: Any) -> Any:
        if alpha <= 0.0 or beta <= 0.0:
            value_error("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1.0:
            return -math.log(1.0 - self.random()) * beta
        return (_gamma_above_one(self, alpha) if alpha > 1.0 else _gamma_below_one(self, alpha)) * beta

    def betavariate(self, alpha: Any, beta: Any) -> Any:
        first = self.gammavariate(alpha, 1.0)
        return first / (first + self.gammavariate(beta, 1.0)) if first else 0.0

    def paretovariate(self, alpha: Any) -> Any:
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha: Any, beta: Any) -> Any:
        return alpha * (-math.log(1.0 - self.random())) ** (1.0 / beta)

    def binomialvariate(self, n: Any = 1, p: Any = 0.5) -> Any:
        if n < 0:
            value_error("n must be non-negative")
        if p == 0.0 or p == 1.0:
            return n if p else 0
        if p < 0.0 or p > 1.0:
            value_error("p must be in the range 0.0 <= p <= 1.0")
        if n == 1:
            return 1 if self.random() < p else 0
        if p > 0.5:
            return n - self.binomialvariate(n, 1.0 - p)
        return _binomial_by_waiting(self, n, p) if n * p < 10.0 else _binomial_by_rejection(self, n, p)


class SystemRandom(Random):
    """Draws from the host's source of entropy, and so has no state."""

    def random(self) -> float:
        return (int.from_bytes(_random.host_entropy(7)) >> 3) * RECIP_BPF

    def getrandbits(self, k: Any) -> int:
        if k < 0:
            value_error("number of bits must be non-negative")
        return int.from_bytes(_random.host_entropy((k + 7) // 8)) >> -k % 8

    def randbytes(self, n: int) -> bytes:
        return _random.host_entropy(n)

    def seed(self, *args: Any, **kwds: Any) -> None:
        pass

    def getstate(self, *args: Any, **kwds: Any) -> NoReturn:
        not_implemented("System entropy source does not have state.")

    setstate = getstate


_inst = Random()
betavariate = _inst.betavariate
binomialvariate = _inst.binomialvariate
choice = _inst.choice
choices = _inst.choices
expovariate = _inst.expovariate
gammavariate = _inst.gammavariate
gauss = _inst.gauss
getrandbits = _inst.getrandbits
getstate = _inst.getstate
lognormvariate = _inst.lognormvariate
normalvariate = _inst.normalvariate
paretovariate = _inst.paretovariate
randbytes = _inst.randbytes
randint = _inst.randint
random = _inst.random
randrange = _inst.randrange
sample = _inst.sample
seed = _inst.seed
setstate = _inst.setstate
shuffle = _inst.shuffle
triangular = _inst.triangular
uniform = _inst.uniform
vonmisesvariate = _inst.vonmisesvariate
weibullvariate = _inst.weibullvariate
