"""Copies a call's objects into a module, and its result and changes back out.

A graph of objects travels as three columns: ints, floats and texts. Each value starts with a tag in the first. Objects
that can change are numbered, so sharing and cycles survive, and the caller's own objects are updated in place.

Each place where values arrive is a `Site`, which records what it has seen. The module has code for just that, so
inference knows the types exactly.
"""

import collections
import collections.abc
import dataclasses
import datetime
import decimal
import fractions
import importlib
from collections.abc import Iterator
from typing import Any

from .sources import Sources, is_library, is_own_instance

NONE, BOOL, INT, FLOAT, STR, BYTES, TUPLE, SHARED, CONSTANT, ERROR, FIRST_CLASS = range(11)
SCALARS = {type(None): NONE, bool: BOOL, int: INT, float: FLOAT, str: STR, bytes: BYTES}
# How the items of a collection travel.
TAGGED, INTS, FLOATS = range(3)
# Past these, places share a site.
LONGEST_RECORD = 8
DEEPEST_SITE = 6


@dataclasses.dataclass
class Layout:
    """How an instance of a class comes apart."""

    # The attributes that make one, as arguments of the class. An empty name stands for the `str` of it.
    head: tuple[str, ...] = ()
    # The method that adds an item; `__setitem__` for a mapping.
    add: str | None = None
    has_attributes: bool = False

    @property
    def can_change(self) -> bool:
        return self.add is not None or self.has_attributes


LAYOUTS: dict[type, Layout] = {
    list: Layout(add="append"),
    dict: Layout(add="__setitem__"),
    set: Layout(add="add"),
    frozenset: Layout(),
    complex: Layout(("real", "imag")),
    range: Layout(("start", "stop", "step")),
    bytearray: Layout(add="append"),
    collections.deque: Layout(("maxlen",), "append"),
    collections.defaultdict: Layout(("default_factory",), "__setitem__"),
    collections.Counter: Layout(add="__setitem__"),
    collections.OrderedDict: Layout(add="__setitem__"),
    decimal.Decimal: Layout(("",)),
    fractions.Fraction: Layout(("numerator", "denominator")),
    datetime.date: Layout(("year", "month", "day")),
    datetime.datetime: Layout(("year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo")),
    datetime.timedelta: Layout(("days", "seconds", "microseconds")),
}
ALWAYS_KNOWN = (list, dict, set, frozenset, complex, range)


def layout_of(cls: type) -> Layout | None:
    if cls in LAYOUTS or is_library(cls.__module__):
        return LAYOUTS.get(cls)
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return Layout(cls._fields)
    bases = {base.__name__ for base in cls.__mro__ if is_library(base.__module__)}
    return Layout(has_attributes=True) if bases <= {"object", "ABC", "Generic", "Protocol"} else None


def attributes_of(value: Any) -> dict[str, Any]:
    state: Any = object.__getstate__(value)
    tables = state if isinstance(state, tuple) else [state]
    return {name: item for table in tables for name, item in (table or {}).items()}


class Site:
    def __init__(self, shapes: "Shapes", depth: int) -> None:
        self.shapes, self.depth, self.number = shapes, depth, len(shapes.sites)
        # Tags, and for some of them a second number: a length, a group or a constant.
        self.seen: set[tuple[int, int]] = set()
        self.parts: dict[object, Site] = {}
        shapes.sites.append(self)

    def note(self, tag: int, detail: int = 0) -> None:
        if (tag, detail) not in self.seen:
            self.seen.add((tag, detail))
            self.shapes.has_grown = True

    def part(self, *key: object) -> "Site":
        if key not in self.parts:
            self.parts[key] = self if self.depth == DEEPEST_SITE else Site(self.shapes, self.depth + 1)
        return self.parts[key]


class Shapes:
    """All that the calls so far have brought."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.has_grown = True
        self.sites: list[Site] = []
        self.root = Site(self, 0)
        # Numbers of positional arguments, keywords, and the globals that are copied.
        self.calls: list[tuple[int, tuple[str, ...], tuple[str, ...]]] = []
        self.classes: list[type] = []
        self.constants: list[Any] = []
        self.attributes: list[str] = []
        # The objects of one class that arrive at one site, by that site's number and the class's tag. The
        # instances of one of the user's classes are one group. Group 0 is what the module makes.
        self.groups: list[tuple[int, int]] = [(-1, -1)]

    def number(self, table: list[Any], item: Any) -> int:
        if item not in table:
            table.append(item)
            self.has_grown = True
        return table.index(item)

    def constant(self, value: Any) -> int:
        if all(known is not value for known in self.constants):
            self.sources.name_of(value)
            self.constants.append(value)
        return next(index for index, known in enumerate(self.constants) if known is value)

    def tag(self, cls: type) -> int:
        if cls not in self.classes:
            self.sources.name_of(cls)
        return FIRST_CLASS + self.number(self.classes, cls)


class Copy:
    """One call."""

    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self.ints: list[int] = []
        self.floats: list[float] = []
        self.texts: list[str] = []
        self.groups: dict[int, list[Any]] = collections.defaultdict(list)
        self.places: dict[int, tuple[int, int]] = {}

    def flatten_call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        root, variables = self.shapes.root, self.shapes.sources.variables
        self.ints.append(0)
        for key, value in [*enumerate(args), *kwargs.items()]:
            self.flatten(value, root.part("argument", key))
        # A function that is met on the way may bring more of them.
        names: list[str] = []
        while len(names) < len(variables):
            names.append(list(variables)[len(names)])
            self.flatten(variables[names[-1]], root.part("global", names[-1]))
        self.ints[0] = self.shapes.number(self.shapes.calls, (len(args), tuple(kwargs), tuple(names)))

    def flatten(self, value: Any, site: Site) -> None:
        ints, cls = self.ints, type(value)
        if cls in SCALARS:
            site.note(SCALARS[cls])
            ints.append(SCALARS[cls])
            if cls is int or cls is bool:
                ints.append(int(value))
            elif cls is float:
                self.floats.append(value)
            elif value is not None:
                self.texts.append(value if cls is str else value.decode("latin-1"))
        elif cls is tuple:
            site.note(TUPLE, min(len(value), LONGEST_RECORD + 1))
            ints += TUPLE, len(value)
            for index, item in enumerate(value):
                self.flatten(item, site.part(TUPLE, *((len(value), index) if len(value) <= LONGEST_RECORD else ())))
        elif id(value) in self.places:
            site.note(SHARED, self.places[id(value)][0])
            ints += SHARED, *self.places[id(value)]
        elif layout := layout_of(cls):
            self.flatten_object(value, layout, site)
        elif isinstance(value, collections.abc.MutableSequence | collections.abc.MutableMapping | Iterator):
            raise TypeError(f"a {cls.__name__!r} object cannot be copied into a compiled function")
        else:
            site.note(CONSTANT, self.shapes.constant(value))
            ints += CONSTANT, self.shapes.constant(value)

    def flatten_object(self, value: Any, layout: Layout, site: Site) -> None:
        shapes, tag = self.shapes, self.shapes.tag(type(value))
        site.note(tag)
        self.ints.append(tag)
        site = shapes.root.part("class", tag) if is_own_instance(value) else site
        for name in layout.head:
            self.flatten(getattr(value, name) if name else str(value), site.part(tag, name))
        if layout.can_change:
            group = shapes.number(shapes.groups, (site.number, tag))
            self.places[id(value)] = group, len(self.groups[group])
            self.groups[group].append(value)
        if layout.has_attributes:
            attributes = attributes_of(value)
            self.ints.append(len(attributes))
            for name, item in attributes.items():
                self.ints.append(shapes.number(shapes.attributes, name))
                self.flatten(item, site.part("attribute", name))
        elif layout.add == "__setitem__":
            self.ints.append(len(value))
            keys, items = site.part(tag, "key"), site.part(tag, "item")
            for key, item in value.items():
                self.flatten(key, keys)
                self.flatten(item, items)
        elif layout.add or type(value) is frozenset:
            self.flatten_items(value, site.part(tag, "item"))

    def flatten_items(self, items: Any, site: Site) -> None:
        classes = set(map(type, items))
        mode = INTS if classes == {int} else FLOATS if classes == {float} else TAGGED
        self.ints += len(items), mode
        if mode == TAGGED:
            for item in items:
                self.flatten(item, site)
        else:
            site.note(INT if mode == INTS else FLOAT)
            (self.ints if mode == INTS else self.floats).extend(items)

    def rebuild(self, ints: list[int], floats: list[float], texts: list[str]) -> Any:
        """Updates the objects that went in, and gives the result or the exception."""
        self.next_int, self.next_float, self.next_text = (
            iter(ints).__next__,
            iter(floats).__next__,
            iter(texts).__next__,
        )
        for group in range(1, len(self.shapes.groups)):
            for value in self.groups[group]:
                self.fill(value, LAYOUTS.get(type(value)) or Layout(has_attributes=True))
        return self.read()

    def read(self) -> Any:
        tag = self.next_int()
        if tag == INT:
            return self.next_int()
        if tag <= FLOAT:
            return None if tag == NONE else self.next_float() if tag == FLOAT else self.next_int() != 0
        if tag <= BYTES:
            return self.next_text() if tag == STR else self.next_text().encode("latin-1")
        if tag == TUPLE:
            return tuple([self.read() for _ in range(self.next_int())])
        if tag == SHARED:
            return self.groups[self.next_int()][self.next_int()]
        if tag == CONSTANT:
            return self.shapes.constants[self.next_int()]
        return self.read_error() if tag == ERROR else self.read_object(self.shapes.classes[tag - FIRST_CLASS])

    def read_object(self, cls: Any) -> Any:
        layout = layout_of(cls) or Layout()
        head = [self.read() for _ in layout.head]
        if cls is frozenset:
            return frozenset([self.read() for _ in range(self.next_int())])
        if layout.has_attributes:
            value = object.__new__(cls)
        else:
            value = (
                cls((), *head)
                if cls is collections.deque
                else cls._make(head)
                if issubclass(cls, tuple)
                else cls(*head)
            )
        if layout.can_change:
            self.groups[0].append(value)
            self.fill(value, layout)
        return value

    def read_error(self) -> BaseException | None:
        cls, module, name, args = self.read(), self.next_text(), self.next_text(), self.read()
        if cls is None:
            found = getattr(importlib.import_module(module), name, None) if is_library(module) else None
            try:
                error = found(*args) if isinstance(found, type) else None
            except TypeError:
                error = None
        else:
            error = cls.__new__(cls)
            error.args = args
        attributes = self.read_attributes()
        for name, item in attributes.items() if error else ():
            setattr(error, name, item)
        return error

    def read_attributes(self) -> dict[str, Any]:
        return {self.shapes.attributes[index]: self.read() for index in iter(self.next_int, -1)}

    def fill(self, value: Any, layout: Layout) -> None:
        if layout.has_attributes:
            old, new = attributes_of(value), self.read_attributes()
            for name in old.keys() - new.keys():
                object.__delattr__(value, name)
            for name, item in new.items():
                # The module cannot tell an attribute of the instance from one of its class.
                inherited = getattr(type(value), name, None)
                if name in old or not (
                    hasattr(type(value), name) and type(inherited) is type(item) and inherited == item
                ):
                    object.__setattr__(value, name, item)
            return
        count = self.next_int()
        items = [(self.read(), self.read()) if layout.add == "__setitem__" else self.read() for _ in range(count)]
        # Refilling a set may change its order.
        if type(value) is not set or value != set(items):
            value.clear()
            if layout.add == "append":
                value.extend(items)
            else:
                value.update(items if type(value) is set else dict(items))
