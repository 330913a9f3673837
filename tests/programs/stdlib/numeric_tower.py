import cmath
import numbers
from decimal import Decimal
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

inf, nan = cmath.inf, cmath.nan
values = [-inf, -1e308, -2.0, -0.0, 0.0, 1e-310, 0.5, 1.0, 709.9, inf, nan]
for function in [
    cmath.sqrt, cmath.exp, cmath.log, cmath.log10, cmath.acos, cmath.acosh, cmath.asin, cmath.asinh, cmath.atan,
    cmath.atanh, cmath.cos, cmath.cosh, cmath.sin, cmath.sinh, cmath.tan, cmath.tanh, cmath.phase,
    lambda z: cmath.rect(z.real, z.imag), lambda z: complex(*cmath.polar(z)),
]:
    check = 0
    for x in values:
        for y in values:
            try:
                text = f"{function(complex(x, y)):.9g}"
            except (ValueError, OverflowError) as error:
                text = repr(error)
            for letter in text:
                check = (check * 31 + ord(letter)) % 1000003
    print(f"{function(0.3 - 2j):.12g}", check)
print(cmath.sqrt(-4), cmath.log(8, 2), cmath.isclose(1j, 1j + 1e-12), cmath.isnan(cmath.nanj), cmath.isinf(1))

third = Fraction(1, 3)
print(third + 1, third * 0.5, third**-2, Fraction("-1.25e2"), Fraction(" 3/9 "), Fraction(0.75), Fraction(Decimal("1.1")))
print(repr(Fraction(cmath.pi).limit_denominator(1000)), f"{third:.3f}|{third:>6}", round(Fraction(5, 2)), hash(third), third < Decimal(1))
for value in (True, 1, 1.0, 1j, third, Decimal(1), "1"):
    print([int(isinstance(value, kind)) for kind in (numbers.Number, numbers.Complex, numbers.Real, numbers.Rational, numbers.Integral)])

print(list(TopologicalSorter({"d": ["b", "c"], "c": ["a"], "b": ["a"]}).static_order()))
try:
    TopologicalSorter({1: [2], 2: [1]}).prepare()
except CycleError as error:
    print(error.args)
