"""Gathers the code that a function uses into one module.

Each function and class is copied from its file as text. The globals and closure variables that it reads are bound to
what they hold now, and are renamed where two of them share a name.
"""

import __future__

import ast
import builtins
import collections
import dis
import enum
import functools
import inspect
import linecache
import math
import re
import sys
import types
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from .._errors import CompileError

MODULE = "jitted"
# What `jit` returned, and the function that it was given.
JITTED: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()
MISSING = object()
CHANGING = ("list", "dict", "set", "bytearray", "deque", "defaultdict", "Counter", "OrderedDict")
LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda


def is_library(module: str | None) -> bool:
    top = (module or "").partition(".")[0]
    return top in sys.stdlib_module_names or top == "pydm_wasm"


def is_own_instance(value: Any) -> bool:
    """Whether it is an instance of one of the user's classes, with no state but its attributes."""
    bases = [base for base in type(value).__mro__ if is_library(base.__module__)]
    is_plain = all(base.__name__ in ("object", "ABC", "Generic", "Protocol") for base in bases)
    return is_plain and not is_library(type(value).__module__)


def refuse(what: str, advice: str) -> CompileError:
    return CompileError(f"error: {what}\n  = help: {advice}")


def _codes(code: types.CodeType, is_eager: bool) -> Iterator[tuple[types.CodeType, bool]]:
    """Each code object, and whether it runs when the definition does."""
    yield code, is_eager
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            is_function = inner.co_flags & inspect.CO_OPTIMIZED and inner.co_name != "<genexpr>"
            yield from _codes(inner, is_eager and (not is_function or inner.co_name.startswith("<generic")))


@functools.lru_cache(maxsize=16)
def _definitions(text: str) -> list[Definition]:
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, Definition)]


def _first_line(node: Definition) -> int:
    return min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", []))])


def _locate(value: Any) -> tuple[str, list[str], Definition] | None:
    """The file, its lines and the node that define a function or class."""
    try:
        if isinstance(value, type):
            (lines, index), file = inspect.findsource(value), inspect.getsourcefile(value) or ""
            line, name = index + 1, value.__name__
        else:
            code = value.__code__
            file, line, name = code.co_filename, code.co_firstlineno, code.co_name
            lines = linecache.getlines(file, value.__globals__) or inspect.findsource(code)[0]
        nodes = [node for node in _definitions("".join(lines)) if _first_line(node) == line]
    except (OSError, TypeError, SyntaxError):
        return None
    nodes = [node for node in nodes if getattr(node, "name", "<lambda>") == name]
    if name == "<lambda>" and len(nodes) > 1:
        # Of those on one line, it is the innermost whose body holds all of its instructions.
        places = [(at[0], at[2]) for at in value.__code__.co_positions() if at[0] and at[2] and at[3]]
        bodies = [(node, node.body) for node in nodes if isinstance(node, ast.Lambda)]
        nodes = [
            node
            for node, body in reversed(bodies)
            if all((body.lineno, body.col_offset) <= at <= (body.end_lineno, body.end_col_offset) for at in places)
        ]
    return (file, lines, nodes[0]) if nodes else None


def _cells(value: Any) -> dict[str, types.CellType]:
    """The closure variables of a function, or of a class's methods."""
    members = vars(value).values() if isinstance(value, type) else [value]
    parts = [getattr(member, part, member) for member in members for part in ("__func__", "fget", "fset")]
    functions = [
        inspect.unwrap(part) if isinstance(value, type) else part for part in parts if inspect.isfunction(part)
    ]
    own = [it for it in functions if inspect.isfunction(it) and not is_library(it.__globals__.get("__name__"))]
    return {name: cell for it in own for name, cell in zip(it.__code__.co_freevars, it.__closure__ or (), strict=True)}


def _contents(cell: types.CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


class Sources:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.lines = ["from __future__ import annotations"]
        # The file and line that each line of the module came from.
        self.origins: dict[int, tuple[str, int]] = {}
        self.holders: dict[str, Any] = {}
        self.names: dict[int, str] = {}
        self.defined: set[int] = set()
        self.waiting: list[Callable[[], object]] = []
        # How to read each variable again, and what it held.
        self.watched: list[tuple[Callable[[], Any], Any]] = []
        # Objects that can change, by global. They are copied in and back on each call, as arguments are.
        self.variables: dict[str, Any] = {}
        # Every name that the code spells, and those that it assigns as attributes.
        self.spelled: set[str] = set()
        self.stored: set[str] = set()
        self.entry = self.name_of(function)

    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def is_stale(self) -> bool:
        for read, value in self.watched:
            now = read()
            if now is not value and not (type(now) is type(value) in (int, str) and now == value):
                return True
        return False

    def relocated(self, text: str) -> str:
        """A diagnostic or traceback, with the user's files and lines for those of the gathered module."""

        def place(found: re.Match[str]) -> str:
            file, line = self.origins.get(int(found[2]), ("<jit>", int(found[2])))
            return f"{file}{found[1]}{line}"

        def gutter(found: re.Match[str]) -> str:
            _, line = self.origins.get(int(found[1] or 0), ("", found[1]))
            return f"{line:>4} |"

        text = re.sub(r"^ *(\d*) \|", gutter, text, flags=re.MULTILINE)
        return re.sub(rf'{MODULE}\.py(:|", line )(\d+)', place, text)

    def name_of(self, value: Any) -> str:
        """The global that holds a constant, once it and all that it needs are defined."""
        name = self._define(value)
        while self.waiting:
            self.waiting.pop()()
        return name

    def _reserve(self, value: Any, wanted: str) -> str:
        name, count = wanted, 1
        while self.holders.setdefault(name, value) is not value:
            name, count = f"{wanted}_{count}", count + 1
        return name

    def _own_name(self, value: Any) -> str:
        if id(value) not in self.names:
            given = value.__code__.co_name if inspect.isfunction(value) else getattr(value, "__name__", None)
            is_named = isinstance(given, str) and given.isidentifier() and not is_own_instance(value)
            self.names[id(value)] = self._reserve(value, given if is_named and given else "_constant")
        return self.names[id(value)]

    def _bind(self, wanted: str, value: Any, is_eager: bool) -> str:
        """Makes a global hold a value, and gives the name that it got."""
        value = JITTED.get(value, value) if inspect.isfunction(value) else value
        is_new = self.holders.get(wanted, MISSING) is not value
        name = self._reserve(value, wanted)
        if getattr(builtins, name, MISSING) is value:
            return name
        can_change = type(value).__name__ in CHANGING and is_library(type(value).__module__) or is_own_instance(value)
        if can_change:
            self.variables[name] = value
        if is_eager:
            self._alias(name, value)
        elif is_new and can_change:
            self.lines.append(f"{name}: object")
        elif is_new:
            self.waiting.append(lambda: self._alias(name, value))
        return name

    def _alias(self, name: str, value: Any) -> None:
        literal = self._literal(value)
        if literal is None and not inspect.isfunction(value) and not isinstance(value, type):
            self.names.setdefault(id(value), name)
        meaning = literal or self._define(value)
        if meaning != name and f"{name} = {meaning}" not in self.lines:
            self.lines.append(f"{name} = {meaning}")

    def _literal(self, value: Any) -> str | None:
        if type(value) is float and not math.isfinite(value):
            return "(1e999 - 1e999)" if math.isnan(value) else "1e999" if value > 0 else "-1e999"
        if type(value) is int:
            return hex(value)
        return repr(value) if value is None or value is ... or type(value) in (bool, float, str, bytes) else None

    def _expression(self, value: Any) -> str:
        return self._literal(value) or self._define(value)

    def _listed(self, values: Any) -> str:
        return "".join(f"{self._expression(value)}, " for value in values)

    def _define(self, value: Any) -> str:
        value = JITTED.get(value, value) if inspect.isfunction(value) else value
        name = self._own_name(value)
        if id(value) in self.defined:
            return name
        self.defined.add(id(value))
        if imported := self._import(value, name):
            self.lines.append(imported)
        elif inspect.isfunction(value) or isinstance(value, type):
            self._copy(value, name)
        elif inspect.ismodule(value):
            self.lines.append(f"class {name}: pass")
        else:
            self._construct(value, name)
        return name

    def _import(self, value: Any, name: str) -> str | None:
        if inspect.ismodule(value):
            return f"import {value.__name__} as {name}" if is_library(value.__name__) else None
        member = getattr(value, "__name__", None) or getattr(value, "_name", None)
        home = value.__globals__.get("__name__") if inspect.isfunction(value) else getattr(value, "__module__", None)
        if not isinstance(member, str) or home and not is_library(home):
            return None
        if getattr(builtins, member, MISSING) is value:
            return "pass" if member == name else f"from builtins import {member} as {name}"
        # `heapq.heappush` says that it is from `_heapq`, and `random.random` is a method of a hidden instance.
        nearest = [(home or "").lstrip("_").partition(".")[0], home or ""]
        others = [other for other in sorted(sys.modules) if is_library(other) and other[0] != "_"]
        found = (it for it in nearest + others if it in sys.modules and vars(sys.modules[it]).get(member) is value)
        return next((f"from {module} import {member} as {name}" for module in found), None)

    def _construct(self, value: Any, name: str) -> None:
        kind = type(value)
        if kind is tuple:
            made = f"({self._listed(value)})"
        elif kind is list:
            made = f"[{self._listed(value)}]"
        elif kind is dict:
            made = "{" + "".join(f"{self._expression(k)}: {self._expression(v)}, " for k, v in value.items()) + "}"
        elif isinstance(value, enum.Enum):
            is_listed = value.name in kind.__members__
            made = self._define(kind) + (f".{value.name}" if is_listed else f"({self._expression(value.value)})")
        elif isinstance(value, re.Pattern):
            made = f"{self._define(re.compile)}({value.pattern!r}, {value.flags})"
        elif hasattr(value, "cache_parameters"):
            made = (
                f"{self._define(functools.lru_cache)}(**{value.cache_parameters()})({self._define(value.__wrapped__)})"
            )
        elif isinstance(value, functools.partial):
            arguments = f"{self._listed([value.func, *value.args])}**{self._define(value.keywords)}"
            made = f"{self._define(functools.partial)}({arguments})"
        elif inspect.ismethod(value):
            made = f"{self._define(value.__self__)}.{value.__name__}"
        elif inspect.isbuiltin(value) and (value.__self__ is None or inspect.ismodule(value.__self__)):
            raise refuse(f"`{value.__module__}.{value.__name__}` is in a C extension", "call it outside the function")
        else:
            return self._rebuild(value, name)
        self.lines.append(f"{name} = {made}")

    def _rebuild(self, value: Any, name: str) -> None:
        """Makes an object as `pickle` would."""
        try:
            parts: list[Any] = [*value.__reduce_ex__(4), None, None, None]
            maker, arguments, state, items, entries = parts[:5]
            is_new = maker.__name__ == "__newobj__"
        except (TypeError, AttributeError):
            raise refuse(
                f"a `{type(value).__name__}` cannot be copied into a module", "make it inside the function"
            ) from None
        call = f"{self._define(arguments[0])}.__new__" if is_new else self._define(maker)
        self.lines.append(f"{name} = {call}({self._listed(arguments)})")
        if state is not None and hasattr(value, "__setstate__"):
            self.lines.append(f"{name}.__setstate__({self._expression(state)})")
        else:
            for table in state if isinstance(state, tuple) else [state]:
                for key, item in (table or {}).items():
                    self.lines.append(f"{self._define(object)}.__setattr__({name}, {key!r}, {self._expression(item)})")
        for item in items or ():
            self.lines.append(f"{name}.append({self._expression(item)})")
        for key, item in entries or ():
            self.lines.append(f"{name}[{self._expression(key)}] = {self._expression(item)}")

    def _copy(self, value: Any, name: str) -> None:
        located = _locate(value)
        if located is None and isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
            fields, defaults = vars(value)["_fields"], self._listed(vars(value)["_field_defaults"].values())
            maker = self._define(collections.namedtuple)
            return self.lines.append(f"{name} = {maker}({value.__name__!r}, {fields}, defaults=({defaults}))")
        if located is None:
            raise refuse(f"the source of `{value.__qualname__}` cannot be found", "define it in a file")
        file, lines, node = located
        first = _first_line(node) if isinstance(node, ast.ClassDef) else node.lineno
        text = [line.rstrip("\r\n").encode() for line in lines[first - 1 : node.end_lineno]]
        edits = self._bind_names(value, node, file, lines)
        if isinstance(node, ast.Lambda):
            edits.append((node.lineno, 0, node.col_offset, f"{name} = ("))
            edits.append((node.end_lineno or first, node.end_col_offset or 0, len(text[-1]), ")"))
        elif node.name != name:
            if isinstance(node, ast.ClassDef):
                raise refuse(f"the function uses two things named `{node.name}`", "rename the class")
            start = text[0].index(node.name.encode(), text[0].index(b"def") + 3)
            edits.append((node.lineno, start, start + len(node.name.encode()), name))
        for line, start, end, replacement in sorted(set(edits), reverse=True):
            text[line - first] = text[line - first][:start] + replacement.encode() + text[line - first][end:]
        # Removing the indentation would change strings of several lines.
        self.lines += ["if True:"] if text[0][:1].isspace() else []
        for number, content in enumerate(text, first):
            self.lines.append(content.decode())
            self.origins[len(self.lines)] = file, number

    def _bind_names(self, value: Any, node: Definition, file: str, lines: list[str]) -> list[tuple[int, int, int, str]]:
        """Binds what a definition reads. Gives the edits that it then needs: a line, two columns and new text."""
        edits: list[tuple[int, int, int, str]] = []
        statement = ast.Expr(node) if isinstance(node, ast.Lambda) else node
        statement = ast.copy_location(type(statement)(**dict(ast.iter_fields(statement))), node)
        if not isinstance(node, ast.ClassDef):
            # A function object is what its decorators were given, and its defaults have their values already.
            given = zip(node.args.defaults, value.__defaults__ or (), strict=False)
            named = zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)
            for default, held in [*given, *((it, value.__kwdefaults__[arg.arg]) for arg, it in named if it)]:
                if default.lineno == default.end_lineno:
                    edits.append(
                        (default.lineno, default.col_offset, default.end_col_offset or 0, self._expression(held))
                    )
            vars(statement)["decorator_list"] = []
        replaced = list(edits)
        try:
            flags = __future__.annotations.compiler_flag
            code = compile(ast.Module([statement], []), file, "exec", flags, dont_inherit=True)
        except SyntaxError:
            raise refuse(
                f"`{value.__qualname__}` assigns to a variable of an outer function", "return the value"
            ) from None
        scope = vars(sys.modules[value.__module__]) if isinstance(value, type) else value.__globals__
        cells = _cells(value)
        for inner, is_eager in _codes(code, True):
            self.spelled.update(inner.co_names)
            instructions = list(dis.get_instructions(inner))
            own = {it.argval for it in instructions if it.opname == "STORE_NAME"} if inner is not code else set()
            self.stored.update(it.argval for it in instructions if it.opname == "STORE_ATTR")
            for index, instruction in enumerate(instructions):
                name, at = instruction.argval, instruction.positions
                if instruction.opname in ("STORE_GLOBAL", "DELETE_GLOBAL"):
                    raise refuse(f"`{value.__qualname__}` assigns to the global `{name}`", "return the value")
                if instruction.opname not in LOADS or name in own or name.startswith("__") or at is None:
                    continue
                line, start, end = at.lineno or 0, at.col_offset or 0, at.end_col_offset or 0
                if any(edit[0] == line and edit[1] <= start < edit[2] for edit in replaced):
                    continue
                held = self._read(name, value, scope, cells)
                bound = self._reserve(MISSING, name) if held is MISSING else self._bind(name, held, is_eager)
                self._bind_members(held, instructions[index + 1 :], is_eager)
                if bound != name and lines[line - 1].encode()[start:end] != name.encode():
                    raise refuse(f"the function uses two things named `{name}`", "rename one of them")
                edits += [(line, start, end, bound)] if bound != name else []
        return edits

    def _read(self, name: str, owner: Any, scope: dict[str, Any], cells: dict[str, types.CellType]) -> Any:
        # A local class's bases are in no closure.
        for base in owner.__mro__ if isinstance(owner, type) and "<locals>" in owner.__qualname__ else ():
            if base.__name__ == name:
                return base
        if name in cells:
            return self._watch(lambda: _contents(cells[name]))
        held = self._watch(lambda: scope.get(name, MISSING))
        return getattr(builtins, name, MISSING) if held is MISSING else held

    def _watch(self, read: Callable[[], Any]) -> Any:
        self.watched.append((read, read()))
        return self.watched[-1][1]

    def _bind_members(self, module: Any, following: list[dis.Instruction], is_eager: bool) -> None:
        """A module of the user's becomes a class with just the attributes that are read."""
        if not inspect.ismodule(module) or is_library(module.__name__):
            return
        if not following or following[0].opname not in ("LOAD_ATTR", "LOAD_METHOD"):
            raise refuse(f"the module `{module.__name__}` is used as a value", "import the names that are needed")
        member = following[0].argval
        held = self._watch(lambda: getattr(module, member, MISSING))
        self._bind_members(held, following[1:], is_eager)

        def assign() -> None:
            self.lines.append(f"{self._define(module)}.{member} = {self._expression(held)}")

        if held is not MISSING:
            assign() if is_eager else self.waiting.append(assign)
