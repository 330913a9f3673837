"""Tuples with named fields, for the records that library functions return."""

from typing import Any


def _item(index: int) -> property:
    return property(lambda self: self[index])


def record_class(module: str, name: str, label: str, fields: tuple[str, ...]) -> Any:
    """A subclass of `tuple` whose `repr` starts with `label`."""

    def __repr__(self: Any) -> str:
        return label + "(" + ", ".join([field + "=" + repr(self[index]) for index, field in enumerate(fields)]) + ")"

    namespace: dict[str, Any] = {"__module__": module, "__slots__": (), "__repr__": __repr__, "__match_args__": fields}
    for index in range(len(fields)):
        namespace[fields[index]] = _item(index)
    return type(name, (tuple,), namespace)
