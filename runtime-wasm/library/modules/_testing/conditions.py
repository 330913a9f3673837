"""Evaluates a condition of `skipif` or `xfail` that is a string, such as `"sys.version_info[:2] < (3, 7)"`."""

import builtins
import operator
import os
import platform
import sys
from typing import Any

from _expressions import Node, _Parser  # type: ignore[import-not-found]

from pydmrtl.intrinsics import UNBOUND
from pydmrtl.module_table import variable_named
from pydmrtl.modules import undefined_name

from . import items

COMPARISONS: dict[str, Any] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "is": operator.is_,
    "is not": operator.is_not,
    "in": lambda item, container: item in container,
    "not in": lambda item, container: item not in container,
}
ALWAYS_KNOWN = {"os": os, "platform": platform, "sys": sys}


class ConditionParser(_Parser):  # type: ignore[misc]
    def expression(self) -> Node:
        node = self.conjunction()
        return self.node("or", "", [node, self.expression()]) if self.accept("or") else node

    def conjunction(self) -> Node:
        node = self.negation()
        return self.node("and", "", [node, self.conjunction()]) if self.accept("and") else node

    def negation(self) -> Node:
        return self.node("not", "", [self.negation()]) if self.accept("not") else self.comparison(self.signed())

    def comparison(self, left: Node) -> Node:
        sign = self.peek()
        if sign != "not" and sign not in COMPARISONS:
            return left
        self.accept(sign)
        if sign == "not" and not self.accept("in"):
            self.fail()
        sign = "not in" if sign == "not" else "is not" if sign == "is" and self.accept("not") else sign
        right = self.signed()
        node, rest = self.node("Compare", sign, [left, right]), self.comparison(right)
        return node if rest is right else self.node("and", "", [node, rest])

    def item(self) -> Node:
        if not self.open or self.source[self.open[-1]] != "[":
            return self.expression()
        bounds = [self.bound()]
        while self.accept(":"):
            bounds.append(self.bound())
        return bounds[0] if len(bounds) == 1 else self.node("Slice", "", bounds)

    def bound(self) -> Node:
        return self.constant(None) if self.peek() in (":", "]") else self.expression()


def look_up(name: str, module: Any) -> Any:
    value = variable_named(module.__name__, name)
    if value is UNBOUND:
        value = ALWAYS_KNOWN[name] if name in ALWAYS_KNOWN else variable_named(builtins.__name__, name)
    if value is UNBOUND:
        undefined_name(name)
    return value


def value_of(node: Node, module: Any) -> Any:
    kind, text = node.kind, node.text
    if kind == "Constant":
        return node.value
    if kind == "Name":
        return look_up(text, module)
    if kind == "or":
        return value_of(node.parts[0], module) or value_of(node.parts[1], module)
    if kind == "and":
        return value_of(node.parts[0], module) and value_of(node.parts[1], module)
    values = [value_of(part, module) for part in node.parts]
    if kind == "not":
        return not values[0]
    if kind == "Compare":
        return COMPARISONS[text](*values)
    if kind == "Attribute":
        return getattr(values[0], text)
    if kind == "Subscript":
        return values[0][values[1]]
    if kind == "Slice":
        return slice(*values)
    if kind == "Call":
        return values[0](*values[1:])
    if kind == "Tuple" or kind == "List":
        return tuple(values) if kind == "Tuple" else values
    if kind == "UnaryOp" and text == "-":
        return -values[0]
    raise NotImplementedError(f"a condition in a string needs `eval` if it has a {kind}, and `eval` is not supported")


def evaluate(text: str, module: Any) -> Any:
    return value_of(ConditionParser(text).whole(), module)


items.evaluate = evaluate
