"""Writes the module's side of `copying`: a library whose `call` export reads the columns and calls the function."""

import collections
import enum
import inspect
import textwrap
import types
from typing import Any

from .copying import (
    ALWAYS_KNOWN,
    BOOL,
    BYTES,
    CONSTANT,
    ERROR,
    FIRST_CLASS,
    FLOAT,
    FLOATS,
    INT,
    INTS,
    LAYOUTS,
    LONGEST_RECORD,
    NONE,
    SHARED,
    STR,
    TUPLE,
    Layout,
    Shapes,
    Site,
    layout_of,
)
from .sources import MODULE, is_library

SCALAR_READS = {
    NONE: "None",
    BOOL: "next_int() != 0",
    INT: "next_int()",
    FLOAT: "next_float()",
    STR: "next_text()",
    BYTES: "next_text().encode('latin-1')",
}
FIXED = f"""
import {MODULE}
from pydm_wasm import export

type Columns = tuple[list[int], list[float], list[str]]
ints, floats, texts = [], [], []
out_ints, out_floats, out_texts = [], [], []
int_at = float_at = text_at = 0
places = {{}}
made = []

def next_int():
    global int_at
    int_at += 1
    return ints[int_at - 1]

def next_float():
    global float_at
    float_at += 1
    return floats[float_at - 1]

def next_text():
    global text_at
    text_at += 1
    return texts[text_at - 1]

@export
def call(given_ints: list[int], given_floats: list[float], given_texts: list[str]) -> Columns:
    global ints, floats, texts, int_at, float_at, text_at
    ints, floats, texts = given_ints, given_floats, given_texts
    int_at = float_at = text_at = 0
    reset()
    try:
        result = dispatch(next_int())
    except BaseException as error:
        try:
            write_changes()
            write_error(error)
        except TypeError:
            out_ints.clear()
        raise
    try:
        write_changes()
        write(result)
    except BaseException:
        out_ints.clear()
        raise
    return out_ints, out_floats, out_texts

@export
def after_error() -> Columns:
    return out_ints, out_floats, out_texts

def place(value, group, index):
    places[id(value)] = index << 20 | group

def is_written(value):
    if id(value) in places:
        out_ints.append({SHARED})
        out_ints.append(places[id(value)] & 0xFFFFF)
        out_ints.append(places[id(value)] >> 20)
        return True
    place(value, 0, len(made))
    made.append(None)
    return False

def write_pair(first, second):
    out_ints.append(first)
    out_ints.append(second)
"""
SCALAR_WRITES = f"""\
if value is None:
    return out_ints.append({NONE})
if type(value) is bool:
    return write_pair({BOOL}, 1 if value else 0)
if type(value) is int:
    return write_pair({INT}, value)
if type(value) is float:
    out_floats.append(value)
    return out_ints.append({FLOAT})
if type(value) is str:
    out_texts.append(value)
    return out_ints.append({STR})
if type(value) is bytes:
    out_texts.append(value.decode('latin-1'))
    return out_ints.append({BYTES})
if type(value) is tuple:
    write_pair({TUPLE}, len(value))
    for item in value:
        write(item)
    return
"""


def block(header: str, *lines: str) -> str:
    return f"{header}:\n" + textwrap.indent("\n".join(lines) or "pass", "    ")


def source(shapes: Shapes) -> str:
    return _Writer(shapes).source()


class _Writer:
    def __init__(self, shapes: Shapes) -> None:
        self.shapes, sources = shapes, shapes.sources
        # The function may make whatever its code names.
        for cls in LAYOUTS:
            if cls in ALWAYS_KNOWN or cls.__name__ in sources.spelled or id(cls) in sources.defined:
                shapes.tag(cls)
        for value in list(sources.holders.values()):
            if (isinstance(value, type) or inspect.isfunction(value)) and id(value) in sources.defined:
                self.learn(value)
        for name in sorted(sources.stored):
            shapes.number(shapes.attributes, name)

    def learn(self, value: Any) -> None:
        if is_library(value.__module__):
            return
        self.shapes.constant(value)
        if isinstance(value, enum.EnumType):
            for member in list[Any](value):
                self.shapes.constant(member)
        elif isinstance(value, type) and layout_of(value):
            self.shapes.tag(value)
        for name in getattr(value, "__dataclass_fields__", ()):
            self.shapes.number(self.shapes.attributes, name)

    def name(self, value: Any) -> str:
        name = self.shapes.sources.name_of(value)
        return name if getattr(value, "__module__", "") == "builtins" and name == value.__name__ else f"{MODULE}.{name}"

    def source(self) -> str:
        shapes = self.shapes
        groups = range(1, len(shapes.groups))
        parts = [FIXED, *(f"group_{group} = []" for group in groups)]
        lists = ["out_ints", "out_floats", "out_texts", "places", "made", *(f"group_{group}" for group in groups)]
        parts.append(block("def reset()", *(f"{name}.clear()" for name in lists)))
        parts.append(block("def dispatch(shape)", *map(self.call, range(len(shapes.calls)))))
        # This list grows on the way, by the sites that no value has reached.
        parts += [self.reader(site) for site in shapes.sites]
        changes = [
            block(f"for value in group_{group}", *self.contents(shapes.classes[shapes.groups[group][1] - FIRST_CLASS]))
            for group in groups
        ]
        parts += [block("def write_changes()", *changes), self.writer(), self.error_writer()]
        return "\n\n".join(parts) + "\n"

    def call(self, shape: int) -> str:
        (count, keywords, variables), root = self.shapes.calls[shape], self.shapes.root
        keys = [*range(count), *keywords]
        lines = [f"a{index} = {self.read(root.part('argument', key))}" for index, key in enumerate(keys)]
        lines += [f"{MODULE}.{name} = {self.read(root.part('global', name))}" for name in variables]
        arguments = [
            f"a{index}" if index < count else _keyword(str(key), f"a{index}") for index, key in enumerate(keys)
        ]
        return block(
            f"if shape == {shape}", *lines, f"return {MODULE}.{self.shapes.sources.entry}({', '.join(arguments)})"
        )

    def read(self, site: Site) -> str:
        return f"read_{site.number}()"

    def reader(self, site: Site) -> str:
        cases = []
        for tag, detail in sorted(site.seen):
            test = f"tag == {tag}"
            if tag in SCALAR_READS:
                lines = [f"return {SCALAR_READS[tag]}"]
            elif tag == TUPLE and detail > LONGEST_RECORD:
                lines = [f"return tuple([{self.read(site.part(TUPLE))} for _ in range(next_int())])"]
            elif tag < ERROR:
                test += f" and ints[int_at] == {detail}"
                lines = ["next_int()", f"return {self.reference(site, tag, detail)}"]
            else:
                lines = self.object_reader(site, tag)
            cases.append(block(f"if {test}", *lines))
        return block(f"def read_{site.number}()", "tag = next_int()", *cases, "raise SystemError")

    def reference(self, site: Site, tag: int, detail: int) -> str:
        if tag == TUPLE:
            return "(" + "".join(f"{self.read(site.part(TUPLE, detail, index))}, " for index in range(detail)) + ")"
        return f"group_{detail}[next_int()]" if tag == SHARED else self.name(self.shapes.constants[detail])

    def object_reader(self, site: Site, tag: int) -> list[str]:
        shapes, cls = self.shapes, self.shapes.classes[tag - FIRST_CLASS]
        layout = layout_of(cls) or Layout()
        site = shapes.root.part("class", tag) if layout.has_attributes else site
        head = "".join(f"{self.read(site.part(tag, name))}, " for name in layout.head)
        if cls is frozenset:
            return ["value = []", *self.items_reader(site.part(tag, "item"), "append"), "return frozenset(value)"]
        if layout.has_attributes:
            made = f"object.__new__({self.name(cls)})"
        elif issubclass(cls, tuple):
            made = f"{self.name(cls)}._make(({head}))"
        else:
            made = f"{self.name(cls)}({'(), ' if cls is collections.deque else ''}{head})"
        if not layout.can_change:
            return [f"return {made}"]
        group = shapes.groups.index((site.number, tag))
        lines = [f"value = {made}", f"place(value, {group}, len(group_{group}))", f"group_{group}.append(value)"]
        if layout.has_attributes:
            names = [key[1] for key in site.parts if isinstance(key, tuple)]
            cases = [
                block(
                    f"if name == {shapes.attributes.index(name)}",
                    f"object.__setattr__(value, {name!r}, {self.read(site.part('attribute', name))})",
                )
                for name in names
            ]
            lines.append(block("for _ in range(next_int())", "name = next_int()", *cases))
        elif layout.add == "__setitem__":
            key, item = self.read(site.part(tag, "key")), self.read(site.part(tag, "item"))
            lines.append(block("for _ in range(next_int())", f"key = {key}", f"value[key] = {item}"))
        else:
            lines += self.items_reader(site.part(tag, "item"), layout.add or "")
        return [*lines, "return value"]

    def items_reader(self, site: Site, add: str) -> list[str]:
        item = self.read(site)
        for mode, tag in (INTS, INT), (FLOATS, FLOAT):
            item = f"{SCALAR_READS[tag]} if mode == {mode} else {item}" if (tag, 0) in site.seen else item
        return ["count, mode = next_int(), next_int()", block("for _ in range(count)", f"value.{add}({item})")]

    def contents(self, cls: type) -> list[str]:
        layout = layout_of(cls) or Layout()
        if layout.has_attributes:
            return self.attributes(cls)
        if layout.add == "__setitem__":
            return ["out_ints.append(len(value))", block("for key, item in value.items()", "write(key)", "write(item)")]
        has_items = layout.add or cls is frozenset
        return ["out_ints.append(len(value))", block("for item in value", "write(item)")] if has_items else []

    def attributes(self, cls: type) -> list[str]:
        """Asking for `__dict__` would slow every instance of the class, so each possible name is tried."""
        lines = []
        for index, name in enumerate(self.shapes.attributes):
            member = inspect.getattr_static(cls, name, None)
            is_stored = isinstance(member, types.MemberDescriptorType) or not hasattr(type(member), "__get__")
            if is_stored and not name.startswith("__"):
                lines.append(block("try", f"item = object.__getattribute__(value, {name!r})"))
                lines += [block("except AttributeError"), block("else", f"out_ints.append({index})", "write(item)")]
        return [*lines, "out_ints.append(-1)"]

    def writer(self) -> str:
        cases = []
        for tag, cls in enumerate(self.shapes.classes, FIRST_CLASS):
            layout = layout_of(cls) or Layout()
            lines = [block("if is_written(value)", "return")] if layout.can_change else []
            lines.append(f"out_ints.append({tag})")
            lines += [f"write(value.{name})" if name else "write(str(value))" for name in layout.head]
            cases.append(block(f"if type(value) is {self.name(cls)}", *lines, *self.contents(cls), "return"))
        for index, value in enumerate(self.shapes.constants):
            cases.append(block(f"if value is {self.name(value)}", f"return write_pair({CONSTANT}, {index})"))
        refusal = "raise TypeError(f'a {type(value).__name__!r} object cannot be copied out of a compiled function')"
        return block("def write(value)", SCALAR_WRITES, *cases, refusal)

    def error_writer(self) -> str:
        rest = [
            "out_texts.append(type(value).__module__)",
            "out_texts.append(type(value).__name__)",
            "write(value.args)",
        ]
        cases = [
            block(
                f"if type(value) is {self.name(cls)}",
                f"write_pair({CONSTANT}, {index})",
                *rest,
                *self.attributes(cls),
                "return",
            )
            for index, cls in enumerate(self.shapes.constants)
            if isinstance(cls, type) and issubclass(cls, BaseException)
        ]
        lines = [f"out_ints.append({ERROR})", *cases, f"out_ints.append({NONE})", *rest, "out_ints.append(-1)"]
        return block("def write_error(value)", *lines)


def _keyword(name: str, value: str) -> str:
    return f"**{{{name!r}: {value}}}" if not name.isidentifier() else f"{name}={value}"
