"""Imports are followed at build time."""

from expressions import Power, Sum


def evaluate(tree):
    match tree:
        case Sum(left, right):
            return evaluate(left) + evaluate(right)
        case Power(base, exponent):
            return evaluate(base) ** evaluate(exponent)
        case number:
            return number


print(evaluate(Sum(Power(2, 64), -1)))
print(evaluate(Power(Sum(Power(3, 2), 16), 0.5)))
