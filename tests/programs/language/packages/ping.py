import sys

early: int = 1
import pong

late = 2


def answer():
    return pong.ask()


def loaded():
    return [name for name in ["pong", "shop.cart", "broken", "__main__"] if name in sys.modules]
