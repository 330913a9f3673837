"""Turns one test function into a test for each combination of its parameters."""

from typing import Any

from pydmrtl.intrinsics import has_type, is_instance

from .fixtures import Visible
from .marks import Mark, ParameterSet
from .outcomes import Failed

HEX = "0123456789abcdef"
LONGEST_ID = 100
"""A longer str or bytes is named by its parameter."""


class CallSpec:
    """The parameters of one test."""

    def __init__(self) -> None:
        self.params: dict[str, Any] = {}
        self.indirect: list[str] = []
        self.ids: list[str] = []
        self.marks: list[Mark] = []

    @property
    def id(self) -> str:
        return "-".join(self.ids)

    def getparam(self, name: str) -> Any:
        return self.params[name]

    def extended(self, names: list[str], indirect: list[str], case: ParameterSet, id: str) -> CallSpec:
        copy = CallSpec()
        copy.params = self.params.copy()
        for index in range(len(case.values)):
            if names[index] in self.params:
                raise Failed(f"duplicate parametrization of {names[index]!r}", False)
            copy.params[names[index]] = case.values[index]
        copy.indirect = self.indirect + indirect
        copy.ids = self.ids + [id]
        copy.marks = self.marks + case.marks
        return copy


def escaped_point(point: int) -> str:
    if point == 9 or point == 10 or point == 13:
        return "\\t" if point == 9 else "\\n" if point == 10 else "\\r"
    if 32 <= point < 127:
        return chr(point)
    text, digits = ("\\x", 2) if point < 0x100 else ("\\u", 4) if point < 0x10000 else ("\\U", 8)
    while digits:
        digits -= 1
        text += HEX[point >> 4 * digits & 15]
    return text


def escaped(text: str) -> str:
    return "".join(["\\\\" if letter == "\\" else escaped_point(ord(letter)) for letter in text])


def id_of(value: Any) -> str | None:
    if is_instance(value, str):
        return escaped(value)
    if is_instance(value, bytes):
        return "".join([escaped_point(byte) for byte in value])
    if value is None or is_instance(value, int) or is_instance(value, float) or is_instance(value, complex):
        return str(value)
    if type(value).__name__ == "Pattern":
        return id_of(getattr(value, "pattern", None))
    if hasattr(type(value), "_member_map_"):
        return str(value)
    name = getattr(value, "__name__", None)
    return name if has_type(name, str) else None


def case_id(names: list[str], case: ParameterSet, index: int, ids: Any) -> str:
    if case.id is not None:
        return escaped(case.id)
    if has_type(ids, list) and index < len(ids) and ids[index] is not None:
        given = id_of(ids[index])
        if given is None:
            raise Failed(f"ids contains an unsupported value at index {index}", False)
        return given
    parts = []
    for place in range(len(names)):
        value = case.values[place]
        made = ids(value) if callable(ids) else None
        part = None if made is None else id_of(made)
        is_long = (is_instance(value, str) or is_instance(value, bytes)) and len(value) > LONGEST_ID
        if part is None and not is_long:
            part = id_of(value)
        parts.append(f"{names[place]}{index}" if part is None else part)
    return "-".join(parts)


def made_unique(ids: list[str]) -> list[str]:
    counts: dict[str, int] = {}
    for id in ids:
        counts[id] = counts.get(id, 0) + 1
    suffixes: dict[str, int] = {}
    unique = []
    for id in ids:
        if counts[id] > 1:
            stem = id + "_" if id and "0" <= id[-1] <= "9" else id
            suffix = suffixes.get(id, 0)
            while f"{stem}{suffix}" in counts:
                suffix += 1
            suffixes[id] = suffix + 1
            id = f"{stem}{suffix}"
            counts[id] = 1
        unique.append(id)
    return unique


def names_in(argnames: Any) -> list[str]:
    if is_instance(argnames, str):
        return [name.strip() for name in argnames.split(",") if name.strip()]
    return [name for name in argnames]


def mark_names(mark: Mark) -> list[str]:
    return names_in(mark.args[0] if mark.args else mark.kwargs["argnames"])


def indirect_names(names: list[str], indirect: Any) -> list[str]:
    return names.copy() if indirect is True else [name for name in indirect] if indirect else []


class Metafunc:
    config: Any = None

    def __init__(self, definition: Any, visible: Visible, fixturenames: list[str]) -> None:
        self.definition = definition
        self.function = definition.function
        self.cls = definition.cls
        self.module = definition.module
        self.fixturenames = fixturenames
        self.visible = visible
        self.calls = [CallSpec()]

    def parametrize(
        self, argnames: Any, argvalues: Any, indirect: Any = False, ids: Any = None, scope: Any = None
    ) -> None:
        names, test = names_in(argnames), self.definition.name
        for name in names:
            if name not in self.fixturenames:
                raise Failed(f"In {test}: function uses no argument '{name}'", False)
        is_single = is_instance(argnames, str) and len(names) == 1
        cases = []
        for value in argvalues:
            if is_instance(value, ParameterSet):
                cases.append(value)
            else:
                cases.append(ParameterSet([value] if is_single else [item for item in value], [], None))
            if len(cases[-1].values) != len(names):
                raise Failed(
                    f'{test}: in "parametrize" the number of names ({len(names)}) '
                    f"must be equal to the number of values ({len(cases[-1].values)})",
                    False,
                )
        if ids is not None and not callable(ids):
            if hasattr(ids, "__len__") and len(ids) != len(cases) and len(ids) != 0:
                raise Failed(f"In {test}: {len(cases)} parameter sets specified, with {len(ids)} ids", False)
            ids = [pair[1] for pair in zip(cases, ids, strict=False)]
        labels = made_unique([case_id(names, cases[index], index, ids) for index in range(len(cases))])
        if not cases:
            reason = "got empty parameter set for (" + ", ".join(names) + ")"
            cases.append(ParameterSet([], [Mark("skip", (), {"reason": reason})], None))
            labels.append("NOTSET")
        through = indirect_names(names, indirect)
        self.calls = [
            call.extended(names, through, cases[index], labels[index])
            for call in self.calls
            for index in range(len(cases))
        ]

    def parametrize_fixtures(self, overridden: list[str]) -> None:
        for name in self.fixturenames:
            for provider in self.visible.chain(name):
                if name not in overridden and provider.definition.params is not None:
                    self.parametrize(name, provider.definition.params, True, provider.definition.ids)
                    break
