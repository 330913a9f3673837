from dataclasses import dataclass


@dataclass
class Order:
    name: str
    quantity: int
    price: float


def run(count):
    orders = [Order("bolt", i, i / 4) for i in range(count)]
    units = 0
    cost = 0.0
    for order in orders:
        units += order.quantity * 3  # expect optimized: int.mul
        cost += order.price * 1.2  # expect optimized: float.mul
    return units < cost


print(run(len(input())))

# If the fields shared a type, `name` would reach both products and bring in the repetition of strings.
# reject optimized: Str.__mul__
# reject optimized: can't multiply sequence
