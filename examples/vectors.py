"""Operators resolve at build time, and inline."""


class Vector:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor)

    def __repr__(self):
        return f"Vector({self.x:.2f}, {self.y:.2f})"


def landing(velocity, step):
    position = Vector(0.0, 0.0)
    while position.y >= 0.0:
        position = position + velocity * step
        velocity = velocity + Vector(0.0, -9.81) * step
    return position


print(landing(Vector(12.0, 20.0), 0.001))
