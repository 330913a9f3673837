from __future__ import annotations

import annotationlib
import ast
import typing
from dataclasses import dataclass
from typing import Annotated, Callable, Literal, Optional, get_type_hints


@dataclass
class Node:
    value: int | None
    children: list[Node]
    parent: Optional["Node"] = None
    kind: Literal["a", -1] = "a"


def visit[T](node: Node, action: Callable[[T], typing.Any], *rest: Annotated[int, range(3)]) -> tuple[T, ...]: ...


def broken(x: Missing): ...


print(get_type_hints(Node))
print(get_type_hints(visit), get_type_hints(visit, include_extras=True)["rest"])
print(annotationlib.get_annotations(visit)["node"], annotationlib.get_annotations(Node, eval_str=True)["children"])
print(get_type_hints(broken, {"Missing": int}), typing.ForwardRef("list[int]").evaluate())
try:
    get_type_hints(broken)
except NameError as error:
    print(error)

for text in [
    " [1, -2.5e3, 0x_f, 1_000, (1,), (), {1: {2}}, {}, set(), None, True, ..., 1-2j]",
    "'a' \"\\x41\\u00e9\\101\\n\" r'\\'', b'\\xff' B'1', '''x\ny''',",
    "\n{'a': [1, # comment\n 2,],}\n",
    "name",
    "[1, 2",
    "'open",
    "1 2",
    "",
    "007",
    "(1]",
    "{[1]: 2}",
]:
    try:
        print(ast.literal_eval(text))
    except SyntaxError as error:
        print("SyntaxError", error.msg)
    except (ValueError, TypeError) as error:
        print(type(error).__name__, error)
