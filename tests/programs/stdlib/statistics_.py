import statistics as s
from decimal import Decimal
from fractions import Fraction

data = [2, 4, 4, 4, 5, 5, 7, 9.5, 0.1]
print(s.mean(data), s.mean([1, 2, 3]), s.mean([1, 2]), s.mean([Fraction(1, 3), 1]), s.mean([Decimal("0.5"), Decimal(2)]))
print(s.stdev(data), s.pstdev([1e200, 3e200]), s.pvariance(data), s.variance([1, 3]), s.variance(data, 4), s.stdev([1, 1]))
print(s.stdev([Decimal("1.5"), Decimal(2), 7]), s.mean([1.0, float("inf")]), s.mode("abb"), s.multimode([1, 2, 2, 1]))
print(s.median(data), s.median_low([1, 2]), s.median_high([1, 2]), s.median_grouped(data), s.quantiles(data))
print(s.quantiles([1, 5], n=5), s.quantiles(data, n=3, method="inclusive"), s.fmean(data), s.fmean([1, 2], [3, 1]))
print(s.harmonic_mean([1, 4]), s.harmonic_mean([40, 60], [5, 30]), s.harmonic_mean([1, 0]), round(s.geometric_mean(data), 12))
x, y = [1.0, 2.0, 3.0, 3.0], [2.0, 4.0, 7.5, 1.0]
print(s.linear_regression(x, y), s.covariance(x, y), s.correlation(x, y), s.correlation(x, y, method="ranked"))
normal = s.NormalDist.from_samples(data)
reals = [normal.inv_cdf(p) for p in (1e-20, 0.01, 0.6)] + [normal.cdf(3), normal.pdf(3), normal.overlap(s.NormalDist())]
print(1 - normal * 2, [round(value, 10) for value in reals + normal.samples(2, seed=1)])
for kernel in "gauss logistic sigmoid uniform triangular parabolic quartic triweight cosine".split():
    reals = [s.kde(x, 1.5, kernel)(2.7), s.kde(x, 1.5, kernel, cumulative=True)(2.7), s.kde_random(x, 1.5, kernel, seed=1)()]
    print([round(value, 10) for value in reals])
for action in (lambda: s.mean([]), lambda: s.stdev([1]), lambda: s.mean(["a"]), lambda: s.stdev([1, float("nan")])):
    try:
        action()
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
