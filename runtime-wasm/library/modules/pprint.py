"""Prints nested data within a width."""

import sys
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
from types import MappingProxyType, SimpleNamespace
from typing import Any

from pydmrtl.calls import has_special
from pydmrtl.errors import type_name, value_error
from pydmrtl.intrinsics import has_type, is_instance, type_lookup, type_of
from pydmrtl.markers import inline
from pydmrtl.strings import as_str, to_repr

__all__ = ["pprint", "pformat", "isreadable", "isrecursive", "saferepr", "PrettyPrinter", "pp"]


def pprint(
    object: Any,
    stream: Any = None,
    indent: Any = 1,
    width: Any = 80,
    depth: Any = None,
    *,
    compact: Any = False,
    sort_dicts: Any = True,
    underscore_numbers: Any = False,
) -> None:
    """Writes an object, and a newline, to a stream or standard output."""
    PrettyPrinter(
        indent, width, depth, stream, compact=compact, sort_dicts=sort_dicts, underscore_numbers=underscore_numbers
    ).pprint(object)


def pformat(
    object: Any,
    indent: Any = 1,
    width: Any = 80,
    depth: Any = None,
    *,
    compact: Any = False,
    sort_dicts: Any = True,
    underscore_numbers: Any = False,
) -> str:
    """Gives what `pprint` writes, without the newline."""
    return PrettyPrinter(
        indent, width, depth, compact=compact, sort_dicts=sort_dicts, underscore_numbers=underscore_numbers
    ).pformat(object)


def pp(object: Any, *args: Any, sort_dicts: Any = False, **kwargs: Any) -> None:
    """`pprint`, with dicts in their own order."""
    pprint(object, *args, sort_dicts=sort_dicts, **kwargs)


def saferepr(object: Any) -> str:
    """A `repr` on one line that names the containers that hold themselves."""
    return PrettyPrinter().format(object, {}, None, 0)[0]


def isreadable(object: Any) -> Any:
    """Whether the text is an expression for the object."""
    return PrettyPrinter().format(object, {}, None, 0)[1]


def isrecursive(object: Any) -> bool:
    """Whether a container in the object holds itself."""
    return PrettyPrinter().format(object, {}, None, 0)[2]


class _safe_key:
    """Orders any objects: by their types' names, where `<` fails."""

    def __init__(self, obj: Any) -> None:
        self.obj = obj

    def __lt__(self, other: _safe_key) -> Any:
        try:
            return self.obj < other.obj
        except TypeError:
            mine, theirs = str(type(self.obj)), str(type(other.obj))
            return id(self.obj) < id(other.obj) if mine == theirs else mine < theirs


def _safe_tuple(pair: Any) -> _safe_key:
    return _safe_key(pair[0])


@inline
def _keeps_repr(value: Any, cls: Any) -> bool:
    return type_lookup(type_of(value), "__repr__") is type_lookup(cls, "__repr__")


def _recursion(value: Any) -> str:
    return f"<Recursion on {type_name(value)} with id={id(value)}>"


class PrettyPrinter:
    """Holds the options of `pprint`. Override `format` to change the text of some objects."""

    def __init__(
        self,
        indent: Any = 1,
        width: Any = 80,
        depth: Any = None,
        stream: Any = None,
        *,
        compact: Any = False,
        sort_dicts: Any = True,
        underscore_numbers: Any = False,
    ) -> None:
        self._indent_per_level = int(indent)
        self._width = int(width)
        if self._indent_per_level < 0:
            value_error("indent must be >= 0")
        if depth is not None and depth <= 0:
            value_error("depth must be > 0")
        if self._width == 0:
            value_error("width must be != 0")
        self._depth = depth
        self._stream = sys.stdout if stream is None else stream
        self._compact = bool(compact)
        self._sort_dicts = sort_dicts
        self._underscore_numbers = underscore_numbers

    def pprint(self, object: Any) -> None:
        if self._stream is not None:
            self._stream.write(_Layout(self).text(object, 0, 0, 0) + "\n")

    def pformat(self, object: Any) -> str:
        return _Layout(self).text(object, 0, 0, 0)

    def isrecursive(self, object: Any) -> bool:
        return self.format(object, {}, 0, 0)[2]

    def isreadable(self, object: Any) -> Any:
        _, is_readable, is_recursive = self.format(object, {}, 0, 0)
        return is_readable and not is_recursive

    def _pairs(self, mapping: Any) -> list[Any]:
        return sorted(mapping.items(), key=_safe_tuple) if self._sort_dicts else list(mapping.items())

    def format(self, object: Any, context: Any, maxlevels: Any, level: int) -> tuple[str, Any, bool]:
        """The text on one line, whether it is readable, and whether it is recursive.

        `context` has the `id` of each enclosing container as a key.
        """
        if is_instance(object, dict) and _keeps_repr(object, dict):
            opening, closing = "{", "}"
        elif is_instance(object, list) and _keeps_repr(object, list):
            opening, closing = "[", "]"
        elif is_instance(object, tuple) and _keeps_repr(object, tuple):
            opening, closing = "(", ",)" if len(object) == 1 else ")"
        else:
            is_grouped = self._underscore_numbers and is_instance(object, int) and _keeps_repr(object, int)
            text = f"{object:_d}" if is_grouped else to_repr(object)
            return text, text and text[0] != "<", False
        identity = id(object)
        if not object:
            return opening + closing, True, False
        if maxlevels and level >= maxlevels:
            return opening + "..." + closing, False, identity in context
        if identity in context:
            return _recursion(object), False, True
        context[identity] = 1
        if is_instance(object, dict):
            results = []
            for key, value in self._pairs(object):
                left = self.format(key, context, maxlevels, level + 1)
                right = self.format(value, context, maxlevels, level + 1)
                results.append((left[0] + ": " + right[0], left[1] and right[1], left[2] or right[2]))
        else:
            results = [self.format(item, context, maxlevels, level + 1) for item in object]
        del context[identity]
        text = opening + ", ".join([result[0] for result in results]) + closing
        return text, all([result[1] for result in results]), any([result[2] for result in results])


class _Layout:
    """Breaks what is too wide into lines.

    Each text starts at the column `indent`, and leaves `allowance` columns free after its last line.
    """

    def __init__(self, printer: PrettyPrinter) -> None:
        self.printer = printer
        self.width = printer._width
        self.step = printer._indent_per_level
        self.padding = " " * (self.step - 1)
        self.context: dict[int, int] = {}

    def one_line(self, value: Any, level: int) -> str:
        return self.printer.format(value, self.context.copy(), self.printer._depth, level)[0]

    def text(self, value: Any, indent: int, allowance: int, level: int) -> str:
        identity = id(value)
        if identity in self.context:
            return _recursion(value)
        line = self.one_line(value, level)
        if len(line) <= self.width - indent - allowance:
            return line
        if is_instance(value, str):
            return self.string(as_str(value), indent, allowance, level == 0) if _keeps_repr(value, str) else line
        self.context[identity] = 1
        broken = self.container(value, indent, allowance, level + 1)
        del self.context[identity]
        return line if broken is None else broken

    def container(self, value: Any, indent: int, allowance: int, level: int) -> str | None:
        name = type_name(value)
        inner = indent + len(name) + 1
        if is_instance(value, dict):
            return self.dictionary(value, indent, allowance, level)
        if is_instance(value, list) and _keeps_repr(value, list):
            return f"[{self.items(value, indent, allowance + 1, level)}]"
        if is_instance(value, tuple) and _keeps_repr(value, tuple):
            closing = ",)" if len(value) == 1 else ")"
            return f"({self.items(value, indent, allowance + len(closing), level)}{closing}"
        if is_instance(value, set) or is_instance(value, frozenset):
            if not (_keeps_repr(value, set) or _keeps_repr(value, frozenset)):
                return None
            if not value:
                return to_repr(value)
            if has_type(value, set):
                return f"{{{self.items(sorted(value, key=_safe_key), indent, allowance + 1, level)}}}"
            return f"{name}({{{self.items(sorted(value, key=_safe_key), inner, allowance + 2, level)}}})"
        if is_instance(value, bytes) and _keeps_repr(value, bytes):
            return self.binary(value, indent, allowance, level == 1)
        if is_instance(value, bytearray) and _keeps_repr(value, bytearray):
            return f"bytearray({self.binary(bytes(value), indent + 10, allowance + 1, False)})"
        if is_instance(value, MappingProxyType):
            return f"mappingproxy({self.text(value.copy(), indent + 13, allowance + 1, level)})"
        if is_instance(value, SimpleNamespace) and _keeps_repr(value, SimpleNamespace):
            name = "namespace" if has_type(value, SimpleNamespace) else name
            return self.fields(name, list(value.__dict__.items()), indent, allowance, level)
        if is_instance(value, deque) and _keeps_repr(value, deque):
            if not value:
                return to_repr(value)
            if value.maxlen is None:
                return f"{name}([{self.items(value, inner, allowance + 2, level)}])"
            limit = self.one_line(value.maxlen, level)
            return f"{name}([{self.items(value, inner, 2, level)}],\n{' ' * inner}maxlen={limit})"
        if is_instance(value, ChainMap) and _keeps_repr(value, ChainMap):
            maps = [self.text(part, inner, 1, level) for part in value.maps[:-1]]
            maps += [self.text(part, inner, allowance + 1, level) for part in value.maps[-1:]]
            return f"{name}({_stacked(maps, ',', inner)})"
        if has_special(value, "__data_repr__") and type(value).__repr__ is type(value).__data_repr__:
            return self.text(value.data, indent, allowance, level - 1)
        if has_special(value, "__dataclass_shown__"):
            shown = value.__dataclass_shown__()
            return (
                None if shown is None else self.fields(name, list(zip(*shown, strict=True)), indent, allowance, level)
            )
        return None

    def dictionary(self, value: Any, indent: int, allowance: int, level: int) -> str | None:
        name = type_name(value)
        inner = indent + len(name) + 1
        if _keeps_repr(value, dict):
            return self.entries(self.printer._pairs(value), indent, allowance, level)
        if not value:
            return None
        if is_instance(value, OrderedDict) and _keeps_repr(value, OrderedDict):
            return f"{name}({self.text(list(value.items()), inner, allowance + 1, level)})"
        if is_instance(value, defaultdict) and _keeps_repr(value, defaultdict):
            entries = self.entries(self.printer._pairs(value), inner, allowance + 1, level)
            return f"{name}({_stacked([self.one_line(value.default_factory, level), entries], ',', inner)})"
        if is_instance(value, Counter) and _keeps_repr(value, Counter):
            return f"{name}({self.entries(value.most_common(), inner, allowance + 1, level)})"
        return None

    def entries(self, pairs: list[Any], indent: int, allowance: int, level: int) -> str:
        indent += self.step
        lines: list[str] = []
        for key, value in pairs:
            label = self.one_line(key, level) + ": "
            room = allowance + 1 if len(lines) == len(pairs) - 1 else 1
            lines.append(label + self.text(value, indent + len(label), room, level))
        return f"{{{self.padding}{_stacked(lines, ',', indent)}}}"

    def fields(self, name: str, pairs: list[Any], indent: int, allowance: int, level: int) -> str:
        indent += len(name) + 1
        lines: list[str] = []
        for field, value in pairs:
            room = allowance if len(lines) == len(pairs) - 1 else 1
            text = "..." if id(value) in self.context else self.text(value, indent + len(field) + 1, room, level)
            lines.append(f"{field}={text}")
        return f"{name}({_stacked(lines, ',', indent)})"

    def items(self, values: Any, indent: int, allowance: int, level: int) -> str:
        indent += self.step
        lines: list[str] = []
        # With `compact`: the columns that the last line has taken, with a separator after each item.
        taken = 0
        left = len(values)
        for value in values:
            left -= 1
            if self.printer._compact:
                line = self.one_line(value, level)
                room = self.width - indent + 1 - (0 if left else allowance) - len(line) - 2
                if taken and taken <= room:
                    lines[-1] += ", " + line
                    taken += len(line) + 2
                    continue
                if room >= 0:
                    lines.append(line)
                    taken = len(line) + 2
                    continue
            lines.append(self.text(value, indent, 1 if left else allowance, level))
            taken = 0
        return self.padding + _stacked(lines, ",", indent)

    def string(self, value: str, indent: int, allowance: int, is_outermost: bool) -> str:
        if is_outermost:
            indent, allowance = indent + 1, allowance + 1
        pieces: list[str] = []
        lines = value.splitlines(True)
        for number, line in enumerate(lines):
            last_allowance = allowance if number == len(lines) - 1 else 0
            if len(repr(line)) <= self.width - indent - last_allowance:
                pieces.append(repr(line))
                continue
            # A piece can end where a word starts.
            cuts = [cut for cut in range(1, len(line)) if line[cut - 1].isspace() and not line[cut].isspace()]
            self.fill(pieces, line, cuts, self.width - indent, last_allowance)
        if len(pieces) <= 1:
            return repr(value)
        return f"({_stacked(pieces, '', indent)})" if is_outermost else _stacked(pieces, "", indent)

    def binary(self, value: bytes, indent: int, allowance: int, is_outermost: bool) -> str:
        if len(value) <= 4:
            return repr(value)
        if is_outermost:
            indent, allowance = indent + 1, allowance + 1
        pieces: list[str] = []
        # CPython keeps the allowance only after a last group of fewer than four bytes.
        self.fill(pieces, value, list(range(4, len(value), 4)), self.width - indent, allowance if len(value) % 4 else 0)
        return f"({_stacked(pieces, '', indent)})" if is_outermost else _stacked(pieces, "", indent)

    def fill(self, pieces: list[str], value: Any, cuts: list[int], width: int, allowance: int) -> None:
        """Adds the `repr` of each longest slice that fits."""
        start = stop = 0
        for cut in cuts + [len(value)]:
            if start < stop and len(repr(value[start:cut])) > width - (allowance if cut == len(value) else 0):
                pieces.append(repr(value[start:stop]))
                start = stop
            stop = cut
        pieces.append(repr(value[start:]))


def _stacked(lines: list[str], separator: str, indent: int) -> str:
    return f"{separator}\n{' ' * indent}".join(lines)
