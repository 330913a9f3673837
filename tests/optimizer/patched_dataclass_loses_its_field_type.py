from dataclasses import dataclass


@dataclass
class Order:
    quantity: int


order = Order(len(input()))
if input():
    Order.quantity = property(lambda self: "many")
print(order.quantity * 3)

# expect optimized: str_repeat
