"""Reads the `.mo` files of `gettext`, and evaluates their rules for plurals."""

import operator
from typing import Any

_BINARY: tuple[dict[str, Any], ...] = (
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"==": operator.eq, "!=": operator.ne},
    {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.floordiv, "%": operator.mod},
)
"""C's operators, from the loosest."""


class _Rule:
    """Turns an expression in C into a function of `n`."""

    def __init__(self, text: str) -> None:
        self.rest = text.lstrip()

    def takes(self, token: str) -> bool:
        if not self.rest.startswith(token):
            return False
        self.rest = self.rest[len(token) :].lstrip()
        return True

    def expect(self, token: str) -> None:
        if not self.takes(token):
            raise ValueError(f"unexpected token in plural form: {self.rest}")

    def conditional(self) -> Any:
        test = self.binary(0)
        if not self.takes("?"):
            return test
        first = self.conditional()
        self.expect(":")
        second = self.conditional()
        return lambda n: first(n) if test(n) else second(n)

    def binary(self, level: int) -> Any:
        if level == len(_BINARY):
            return self.operand()
        left = self.binary(level + 1)
        while apply := next((apply for token, apply in _BINARY[level].items() if self.takes(token)), None):
            left = _joined(apply, left, self.binary(level + 1))
        return left

    def operand(self) -> Any:
        if self.takes("!"):
            negated = self.operand()
            return lambda n: not negated(n)
        if self.takes("n"):
            return lambda n: n
        digits = self.rest[: len(self.rest) - len(self.rest.lstrip("0123456789"))]
        if digits and self.takes(digits):
            return lambda n: int(digits)
        self.expect("(")
        inner = self.conditional()
        self.expect(")")
        return inner


def _joined(apply: Any, left: Any, right: Any) -> Any:
    return lambda n: apply(left(n), right(n))


def plural_rule(text: str) -> Any:
    rule = _Rule(text)
    evaluate = rule.conditional()
    if rule.rest:
        raise ValueError(f"unexpected token in plural form: {rule.rest}")
    return lambda n: int(evaluate(n))


def entries(data: bytes, filename: Any) -> list[tuple[bytes, bytes]]:
    """Each message, and its translation."""
    if data[:4] not in (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde"):
        raise OSError(0, "Bad magic number", filename)

    def number(at: int) -> int:
        return int.from_bytes(data[at : at + 4], "little" if data[0] == 0xDE else "big")

    def string(at: int) -> bytes:
        end = number(at + 4) + number(at)
        if at + 8 > len(data) or end >= len(data):
            raise OSError(0, "File is corrupt", filename)
        return data[number(at + 4) : end]

    if number(4) >> 16 > 1:
        raise OSError(0, f"Bad version number {number(4) >> 16}", filename)
    return [(string(number(12) + 8 * index), string(number(16) + 8 * index)) for index in range(number(8))]
