from dataclasses import dataclass


@dataclass
class Point:
    x: int
    y: int


class Stack:
    def __init__(self) -> None:
        self._items = []

    def push(self, item: int) -> int:
        self._items.append(item)
        return len(self._items)


def echo(value):
    return value


def origin():
    return [Point(0, 0), {1: b"x"}]


def opaque():
    return iter([])


def _private():
    pass
