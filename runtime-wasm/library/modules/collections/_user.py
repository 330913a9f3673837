"""Containers that keep their contents in `data`, made to be subclassed."""

# The methods keep the parameter names that CPython gives them.
# mypy: disable-error-code="override"

from collections import abc
from typing import Any

from pydmrtl.intrinsics import is_instance


def _shallow_copy(original: Any) -> Any:
    cls: Any = type(original)
    made = cls.__new__(cls)
    made.__dict__.update(original.__dict__)
    made.data = original.data.copy()
    return made


class UserDict(abc.MutableMapping):  # type: ignore[type-arg]
    __module__ = "collections"

    def __init__(self, dict: Any = None, /, **kwargs: Any) -> None:
        self.data: Any = {}
        if dict is not None:
            self.update(dict)
        if kwargs:
            self.update(kwargs)

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        made = cls()
        for key in iterable:
            made[key] = value
        return made

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Any:
        return iter(self.data)

    def __contains__(self, key: Any) -> bool:
        return key in self.data

    def __getitem__(self: Any, key: Any) -> Any:
        if key in self.data:
            return self.data[key]
        if hasattr(type(self), "__missing__"):
            return self.__missing__(key)
        raise KeyError(key)

    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def __repr__(self) -> str:
        return repr(self.data)

    # By this, `pprint` knows these classes without importing them.
    __data_repr__ = __repr__

    def __or__(self, other: Any) -> Any:
        other = _dict_of(other)
        return type(self)(self.data | other) if is_instance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        other = _dict_of(other)
        return type(self)(other | self.data) if is_instance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.data |= _dict_of(other)
        return self

    def __copy__(self) -> Any:
        return _shallow_copy(self)

    def copy(self) -> Any:
        if type(self) is UserDict:
            return UserDict(self.data)
        from copy import copy

        # A subclass's `__setitem__` must see each item.
        data, self.data = self.data, {}
        try:
            made = copy(self)
        finally:
            self.data = data
        made.update(self)
        return made


def _dict_of(value: Any) -> Any:
    return value.data if is_instance(value, UserDict) else value


def _list_of(value: Any) -> Any:
    return value.data if is_instance(value, UserList) else value


def _any_list_of(value: Any) -> Any:
    value = _list_of(value)
    return value if is_instance(value, list) else list(value)


def _str_of(value: Any) -> Any:
    return value.data if is_instance(value, UserString) else value


class UserList(abc.MutableSequence):  # type: ignore[type-arg]
    __module__ = "collections"

    def __init__(self, initlist: Any = None) -> None:
        self.data: Any = [] if initlist is None else list(_list_of(initlist))

    def __repr__(self) -> Any:
        return repr(self.data)

    __data_repr__ = __repr__

    def __eq__(self, other: Any) -> Any:
        return self.data == _list_of(other)

    def __lt__(self, other: Any) -> Any:
        return self.data < _list_of(other)

    def __le__(self, other: Any) -> Any:
        return self.data <= _list_of(other)

    def __gt__(self, other: Any) -> Any:
        return self.data > _list_of(other)

    def __ge__(self, other: Any) -> Any:
        return self.data >= _list_of(other)

    def __contains__(self, item: Any) -> Any:
        return item in self.data

    def __len__(self) -> Any:
        return len(self.data)

    def __getitem__(self, i: Any) -> Any:
        return type(self)(self.data[i]) if is_instance(i, slice) else self.data[i]

    def __setitem__(self, i: Any, item: Any) -> None:
        self.data[i] = item

    def __delitem__(self, i: Any) -> None:
        del self.data[i]

    def __add__(self, other: Any) -> Any:
        return type(self)(self.data + _any_list_of(other))

    def __radd__(self, other: Any) -> Any:
        return type(self)(_any_list_of(other) + self.data)

    def __iadd__(self, other: Any) -> Any:
        self.data += _any_list_of(other)
        return self

    def __mul__(self, n: Any) -> Any:
        return type(self)(self.data * n)

    __rmul__ = __mul__

    def __imul__(self, n: Any) -> Any:
        self.data *= n
        return self

    def __copy__(self) -> Any:
        return _shallow_copy(self)

    def copy(self) -> Any:
        return type(self)(self)

    def append(self, item: Any) -> None:
        self.data.append(item)

    def insert(self, i: Any, item: Any) -> None:
        self.data.insert(i, item)

    def pop(self, i: Any = -1) -> Any:
        return self.data.pop(i)

    def remove(self, item: Any) -> None:
        self.data.remove(item)

    def clear(self) -> None:
        self.data.clear()

    def count(self, item: Any) -> Any:
        return self.data.count(item)

    def index(self, item: Any, *args: Any) -> Any:
        return self.data.index(item, *args)

    def reverse(self) -> None:
        self.data.reverse()

    def sort(self, *args: Any, **kwds: Any) -> None:
        self.data.sort(*args, **kwds)

    def extend(self, other: Any) -> None:
        self.data.extend(_list_of(other))


class UserString(abc.Sequence):  # type: ignore[type-arg]
    __module__ = "collections"

    maketrans = str.maketrans

    def __init__(self, seq: Any) -> None:
        self.data: Any = seq if is_instance(seq, str) else str(_str_of(seq))

    def __str__(self) -> Any:
        return str(self.data)

    def __repr__(self) -> Any:
        return repr(self.data)

    __data_repr__ = __repr__

    def __int__(self) -> Any:
        return int(self.data)

    def __float__(self) -> Any:
        return float(self.data)

    def __complex__(self) -> Any:
        return complex(self.data)

    def __hash__(self) -> Any:
        return hash(self.data)

    def __len__(self) -> Any:
        return len(self.data)

    def __getnewargs__(self) -> Any:
        return (self.data,)

    def __eq__(self, other: Any) -> Any:
        return self.data == _str_of(other)

    def __lt__(self, other: Any) -> Any:
        return self.data < _str_of(other)

    def __le__(self, other: Any) -> Any:
        return self.data <= _str_of(other)

    def __gt__(self, other: Any) -> Any:
        return self.data > _str_of(other)

    def __ge__(self, other: Any) -> Any:
        return self.data >= _str_of(other)

    def __contains__(self, char: Any) -> Any:
        return _str_of(char) in self.data

    def __getitem__(self, index: Any) -> Any:
        return type(self)(self.data[index])

    def __add__(self, other: Any) -> Any:
        return type(self)(self.data + str(_str_of(other)))

    def __radd__(self, other: Any) -> Any:
        return type(self)(str(other) + self.data)

    def __mul__(self, n: Any) -> Any:
        return type(self)(self.data * n)

    __rmul__ = __mul__

    def __mod__(self, args: Any) -> Any:
        return type(self)(self.data % args)

    def __rmod__(self, template: Any) -> Any:
        return type(self)(str(template) % self)

    def capitalize(self) -> Any:
        return type(self)(self.data.capitalize())

    def casefold(self) -> Any:
        return type(self)(self.data.casefold())

    def center(self, width: Any, *args: Any) -> Any:
        return type(self)(self.data.center(width, *args))

    def expandtabs(self, tabsize: Any = 8) -> Any:
        return type(self)(self.data.expandtabs(tabsize))

    def ljust(self, width: Any, *args: Any) -> Any:
        return type(self)(self.data.ljust(width, *args))

    def lower(self) -> Any:
        return type(self)(self.data.lower())

    def lstrip(self, chars: Any = None) -> Any:
        return type(self)(self.data.lstrip(chars))

    def removeprefix(self, prefix: Any) -> Any:
        return type(self)(self.data.removeprefix(_str_of(prefix)))

    def removesuffix(self, suffix: Any) -> Any:
        return type(self)(self.data.removesuffix(_str_of(suffix)))

    def replace(self, old: Any, new: Any, maxsplit: Any = -1) -> Any:
        return type(self)(self.data.replace(_str_of(old), _str_of(new), maxsplit))

    def rjust(self, width: Any, *args: Any) -> Any:
        return type(self)(self.data.rjust(width, *args))

    def rstrip(self, chars: Any = None) -> Any:
        return type(self)(self.data.rstrip(chars))

    def strip(self, chars: Any = None) -> Any:
        return type(self)(self.data.strip(chars))

    def swapcase(self) -> Any:
        return type(self)(self.data.swapcase())

    def title(self) -> Any:
        return type(self)(self.data.title())

    def translate(self, *args: Any) -> Any:
        return type(self)(self.data.translate(*args))

    def upper(self) -> Any:
        return type(self)(self.data.upper())

    def zfill(self, width: Any) -> Any:
        return type(self)(self.data.zfill(width))

    def count(self, sub: Any, start: Any = 0, end: Any = None) -> Any:
        return self.data.count(_str_of(sub), start, end)

    def endswith(self, suffix: Any, start: Any = 0, end: Any = None) -> Any:
        return self.data.endswith(_str_of(suffix), start, end)

    def find(self, sub: Any, start: Any = 0, end: Any = None) -> Any:
        return self.data.find(_str_of(sub), start, end)

    def format(self, *args: Any, **kwds: Any) -> Any:
        return self.data.format(*args, **kwds)

    def format_map(self, mapping: Any) -> Any:
        return self.data.format_map(mapping)

    def index(self, sub: Any, start: Any = 0, end: Any = None) -> Any:
        return self.data.index(_str_of(sub), start, end)

    def isalnum(self) -> Any:
        return self.data.isalnum()

    def isalpha(self) -> Any:
        return self.data.isalpha()

    def isascii(self) -> Any:
        return self.data.isascii()

    def isdecimal(self) -> Any:
        return self.data.isdecimal()

    def isdigit(self) -> Any:
        return self.data.isdigit()

    def isidentifier(self) -> Any:
        return self.data.isidentifier()

    def islower(self) -> Any:
        return self.data.islower()

    def isnumeric(self) -> Any:
        return self.data.isnumeric()

    def isprintable(self) -> Any:
        return self.data.isprintable()

    def isspace(self) -> Any:
        return self.data.isspace()

    def istitle(self) -> Any:
        return self.data.istitle()

    def isupper(self) -> Any:
        return self.data.isupper()

    def join(self, seq: Any) -> Any:
        return self.data.join(seq)

    def partition(self, sep: Any) -> Any:
        return self.data.partition(sep)

    def rfind(self, sub: Any, start: Any = 0, end: Any = None) -> Any:
        return self.data.rfind(_str_of(sub), start, end)

    def rindex(self, sub: Any, start: Any = 0, end: Any = None) -> Any:
        return self.data.rindex(_str_of(sub), start, end)

    def rpartition(self, sep: Any) -> Any:
        return self.data.rpartition(sep)

    def rsplit(self, sep: Any = None, maxsplit: Any = -1) -> Any:
        return self.data.rsplit(sep, maxsplit)

    def split(self, sep: Any = None, maxsplit: Any = -1) -> Any:
        return self.data.split(sep, maxsplit)

    def splitlines(self, keepends: Any = False) -> Any:
        return self.data.splitlines(keepends)

    def startswith(self, prefix: Any, start: Any = 0, end: Any = None) -> Any:
        return self.data.startswith(_str_of(prefix), start, end)

    def encode(self, encoding: Any = "utf-8", errors: Any = "strict") -> Any:
        return self.data.encode("utf-8" if encoding is None else encoding, "strict" if errors is None else errors)
