"""Makes a failing program smaller, for as long as it goes on failing.

Delta debugging on the syntax tree (Misherghi and Su, "HDD"), largest pieces first. Each try costs a build.
"""

import ast
from collections.abc import Callable, Iterator
from typing import Any

BODIES = ("body", "orelse", "finalbody")


def without_parts[T](items: list[T], fails: Callable[[list[T]], bool]) -> list[T]:
    """Drops halves of a list, then quarters, and so on down to single items."""
    size = len(items)
    while size > 0:
        size = (size + 1) // 2 if size > 1 else 1
        # From the end, since later statements need earlier ones.
        end = len(items)
        while end > 0:
            start = max(end - size, 0)
            if fails(items[:start] + items[end:]):
                items = items[:start] + items[end:]
            end = start
        size = 0 if size == 1 else size
    return items


def bodies(node: ast.AST) -> Iterator[tuple[str, list[ast.stmt]]]:
    return ((name, body) for name in BODIES if isinstance(body := getattr(node, name, None), list) and body)


class Shrinker:
    def __init__(self, source: str, fails: Callable[[str], bool], is_spent: Callable[[], bool]) -> None:
        self.is_spent = is_spent
        self.tree = ast.parse(source)
        self.fails = fails
        self.tried = {ast.unparse(self.tree): True}

    def keeps(self, node: ast.AST, name: str, value: Any) -> bool:
        """Changes a field of a node, unless that cures the program."""
        if self.is_spent():
            return False
        before = getattr(node, name)
        setattr(node, name, value)
        source = ast.unparse(self.tree)
        if source not in self.tried:
            self.tried[source] = self.fails(source + "\n")
        if not self.tried[source]:
            setattr(node, name, before)
        return self.tried[source]

    def statements(self, node: ast.AST, name: str) -> None:
        empty = [ast.Pass()] if name == "body" else []
        without_parts(getattr(node, name), lambda rest: self.keeps(node, name, rest or empty))
        for index in reversed(range(len(getattr(node, name)))):
            body = getattr(node, name)
            for _, inner in bodies(body[index]):
                if self.keeps(node, name, body[:index] + inner + body[index + 1 :]):
                    break

    def expressions(self, node: ast.AST) -> None:
        if isinstance(node, ast.JoinedStr):
            without_parts(node.values, lambda rest: self.keeps(node, "values", rest))
            return
        for name, value in ast.iter_fields(node):
            for index, child in enumerate(value if isinstance(value, list) else [value]):
                if (
                    not isinstance(child, ast.expr)
                    or isinstance(child, ast.Constant | ast.Name)
                    or name == "format_spec"
                ):
                    continue
                parts = [] if isinstance(child, ast.JoinedStr) else ast.iter_child_nodes(child)
                for simpler in [ast.Constant(1), *(part for part in parts if isinstance(part, ast.expr))]:
                    now = getattr(node, name)
                    changed = [*now[:index], simpler, *now[index + 1 :]] if isinstance(now, list) else simpler
                    if self.keeps(node, name, changed):
                        break

    def nodes(self) -> Iterator[ast.AST]:
        """Each node before its children, which may have been changed meanwhile."""
        pending: list[ast.AST] = [self.tree]
        while pending:
            yield (node := pending.pop())
            pending.extend(ast.iter_child_nodes(node))

    def run(self) -> str:
        before = ""
        while before != (before := ast.unparse(self.tree)):
            for node in self.nodes():
                for name, _ in bodies(node):
                    self.statements(node, name)
            if before == ast.unparse(self.tree):
                for node in self.nodes():
                    self.expressions(node)
        return before + "\n"
