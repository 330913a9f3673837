"""Dataclasses, properties, sorting and exceptions."""

from dataclasses import dataclass


class OutOfStock(Exception):
    pass


@dataclass
class Item:
    name: str
    quantity: int
    price: float

    @property
    def value(self):
        return self.quantity * self.price

    def take(self, count):
        if count > self.quantity:
            raise OutOfStock(f"only {self.quantity} of {self.name!r} left")
        self.quantity -= count


stock = {item.name: item for item in [Item("bolt", 120, 0.15), Item("hinge", 8, 4.5), Item("crate", 2, 19.99)]}
for name, count in [("bolt", 20), ("crate", 3)]:
    try:
        stock[name].take(count)
    except OutOfStock as error:
        print("Refused:", error)

for item in sorted(stock.values(), key=lambda item: -item.value):
    print(f"{item.name:<8}{item.quantity:>5}{item.value:>9.2f}")
