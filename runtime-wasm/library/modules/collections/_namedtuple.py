"""`namedtuple`, built from closures where CPython uses `eval`."""

from typing import Any, NoReturn

from pydmrtl.errors import type_name
from pydmrtl.markers import outline
from pydmrtl.records import fills_fields, gather_fields
from pydmrtl.tuples import as_tuple

_KEYWORDS = (
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
    "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
    "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
)  # fmt: skip


class _tuplegetter:
    __module__ = "collections"

    def __init__(self, index: int, doc: str) -> None:
        self._index = index
        self.__doc__ = doc

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else as_tuple(instance)[self._index]

    def __set__(self, instance: Any, value: Any) -> None:
        raise AttributeError("can't set attribute")

    def __delete__(self, instance: Any) -> None:
        raise AttributeError("can't delete attribute")

    def __repr__(self) -> str:
        return f"_tuplegetter({self._index}, {self.__doc__!r})"


def _is_identifier(name: str) -> bool:
    """Build time has no Unicode tables, so ASCII names are checked by hand."""
    for letter in name:
        if not ("a" <= letter <= "z" or "A" <= letter <= "Z" or letter == "_" or "0" <= letter <= "9"):
            return name.isidentifier()
    return name != "" and name[0] > "9"


def split_names(text: str) -> list[str]:
    names = [""]
    for letter in text:
        if letter == "," or letter == " " or ((letter < " " or letter > "~") and letter.isspace()):
            names.append("")
        else:
            names[-1] += letter
    return [name for name in names if name]


def _checked_fields(typename: str, field_names: Any, rename: Any) -> tuple[str, ...]:
    given = split_names(field_names) if isinstance(field_names, str) else field_names
    names = [str(name) for name in given]
    if rename:
        for index, name in enumerate(names):
            if not _is_identifier(name) or name in _KEYWORDS or name[:1] == "_" or name in names[:index]:
                names[index] = f"_{index}"
    for name in [typename, *names]:
        if not _is_identifier(name):
            raise ValueError(f"Type names and field names must be valid identifiers: {name!r}")
        if name in _KEYWORDS:
            raise ValueError(f"Type names and field names cannot be a keyword: {name!r}")
    for index, name in enumerate(names):
        if name[:1] == "_" and not rename:
            raise ValueError(f"Field names cannot start with an underscore: {name!r}")
        if names.index(name) < index:
            raise ValueError(f"Encountered duplicate field name: {name!r}")
    return tuple(names)


@outline
def _reject(typename: str, fields: tuple[str, ...], defaults: Any, args: Any, kwargs: Any) -> NoReturn:
    """Raises what CPython's binder would for a function with the fields for parameters."""
    function = f"{typename}.__new__()"
    for name in kwargs:
        if name not in fields:
            raise TypeError(f"{function} got an unexpected keyword argument '{name}'")
        if fields.index(name) < len(args):
            raise TypeError(f"{function} got multiple values for argument '{name}'")
    required = len(fields) - len(defaults)
    if len(args) > len(fields):
        takes = f"from {required + 1} to {len(fields) + 1}" if defaults else f"{len(fields) + 1}"
        plural = "s" if fields else ""
        raise TypeError(f"{function} takes {takes} positional argument{plural} but {len(args) + 1} were given")
    missing = [f"'{fields[index]}'" for index in range(len(args), required) if fields[index] not in kwargs]
    if len(missing) == 1:
        raise TypeError(f"{function} missing 1 required positional argument: {missing[0]}")
    listed = f"{', '.join(missing[:-1])}{',' if len(missing) > 2 else ''} and {missing[-1]}"
    raise TypeError(f"{function} missing {len(missing)} required positional arguments: {listed}")


def namedtuple(
    typename: Any, field_names: Any, *, rename: Any = False, defaults: Any = None, module: Any = None
) -> Any:
    title = str(typename)
    return type(title, (tuple,), tuple_members(title, field_names, rename, defaults, module))


def tuple_members(title: str, field_names: Any, rename: Any, defaults: Any, module: Any) -> dict[str, Any]:
    fields = _checked_fields(title, field_names, rename)
    size = len(fields)
    last_values = () if defaults is None else tuple(defaults)
    if len(last_values) > size:
        raise TypeError("Got more default values than field names")

    def __new__(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
        if len(args) == size and not kwargs:
            return tuple.__new__(cls, args)
        # Programs assign `__new__.__defaults__` to give fields defaults.
        given = __new__.__defaults__
        fallbacks = () if given is None else given
        if len(args) > size or not fills_fields(fields, fallbacks, kwargs, 0, len(args), 0):
            _reject(title, fields, fallbacks, args, kwargs)
        return tuple.__new__(cls, gather_fields(fields, fallbacks, args, kwargs, 0))

    def _make(cls: Any, iterable: Any) -> Any:
        values = tuple(iterable)
        if len(values) != size:
            raise TypeError(f"Expected {size} arguments, got {len(values)}")
        return tuple.__new__(cls, values)

    def _replace(self: Any, /, **changes: Any) -> Any:
        result = self._make([changes.pop(fields[index], value) for index, value in enumerate(self)])
        if changes:
            raise TypeError(f"Got unexpected field names: {list(changes)!r}")
        return result

    def _asdict(self: Any) -> dict[str, Any]:
        return {fields[index]: value for index, value in enumerate(self)}

    def __repr__(self: Any) -> str:
        parts = [f"{fields[index]}={value!r}" for index, value in enumerate(as_tuple(self))]
        return f"{type_name(self)}({', '.join(parts)})"

    def __getnewargs__(self: Any) -> tuple[Any, ...]:
        return tuple(self)

    if defaults is not None:
        __new__.__defaults__ = last_values
    __new__._tuple_fields = fields  # type: ignore[attr-defined]
    first_default = size - len(last_values)
    namespace: dict[str, Any] = {
        "__doc__": f"{title}({', '.join(fields)}{',' if size == 1 else ''})",
        "__module__": "__main__" if module is None else module,
        "__slots__": (),
        "_fields": fields,
        "_field_defaults": {fields[first_default + index]: value for index, value in enumerate(last_values)},
        "__new__": __new__,
        "_make": classmethod(_make),
        "__replace__": _replace,
        "_replace": _replace,
        "__repr__": __repr__,
        "_asdict": _asdict,
        "__getnewargs__": __getnewargs__,
        "__match_args__": fields,
    }
    for index, name in enumerate(fields):
        namespace[name] = _tuplegetter(index, f"Alias for field number {index}")
    return namespace
