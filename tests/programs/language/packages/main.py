import plain.leaf
import shop.stock.items as items
from shop import *

import ping

print(cart.total(), items.PRICE, items.__package__, plain.leaf.__name__, ping.answer(), ping.pong.seen)
print(ping.loaded(), ping.__annotations__)
try:
    from shop import absent
except ImportError as error:
    print(str(error).partition(" (")[0], error.name)
for attempt in range(2):
    try:
        import broken
    except ZeroDivisionError:
        print("failed", attempt)
