from dataclasses import dataclass


@dataclass
class Order:
    quantity: int
    price: float

    def total(self):
        return self.quantity * self.price


def report():
    order = Order(2, 1.5)
    print(order, order.total())


report()
for name in input().split():
    if name == "total":
        setattr(Order, name, lambda self: "free")
    else:
        setattr(Order, name, property(lambda self: "many", lambda self, value: print("ignoring", value)))
    report()
Order.__repr__ = lambda self: "<order>"
report()
