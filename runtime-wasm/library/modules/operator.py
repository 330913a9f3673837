"""The operators as functions."""

from typing import Any

from pydmrtl.arithmetic import builtin_abs
from pydmrtl.calls import call_special, has_special
from pydmrtl.errors import type_name
from pydmrtl.intrinsics import UNBOUND, has_type, int_add, int_lt, text_len
from pydmrtl.ints import as_int, to_index
from pydmrtl.iterators import count_in_iterable, search_iterable
from pydmrtl.markers import keyed
from pydmrtl.operators import object_as_bool
from pydmrtl.primitives.text import str_find, str_isidentifier, str_slice
from pydmrtl.sequences import join_reprs, to_ssize
from pydmrtl.strings import as_str

__native__ = True

__all__ = [
    "abs", "add", "and_", "attrgetter", "call", "concat", "contains", "countOf", "delitem", "eq", "floordiv", "ge",
    "getitem", "gt", "iadd", "iand", "iconcat", "ifloordiv", "ilshift", "imatmul", "imod", "imul", "index", "indexOf",
    "inv", "invert", "ior", "ipow", "irshift", "is_", "is_none", "is_not", "is_not_none", "isub", "itemgetter",
    "itruediv", "ixor", "le", "length_hint", "lshift", "lt", "matmul", "methodcaller", "mod", "mul", "ne", "neg",
    "not_", "or_", "pos", "pow", "rshift", "setitem", "sub", "truediv", "truth", "xor",
]  # fmt: skip


def lt(a: Any, b: Any, /) -> Any:
    return a < b


def le(a: Any, b: Any, /) -> Any:
    return a <= b


def eq(a: Any, b: Any, /) -> Any:
    return a == b


def ne(a: Any, b: Any, /) -> Any:
    return a != b


def gt(a: Any, b: Any, /) -> Any:
    return a > b


def ge(a: Any, b: Any, /) -> Any:
    return a >= b


def is_(a: Any, b: Any, /) -> Any:
    return a is b


def is_not(a: Any, b: Any, /) -> Any:
    return a is not b


def add(a: Any, b: Any, /) -> Any:
    return a + b


def sub(a: Any, b: Any, /) -> Any:
    return a - b


def mul(a: Any, b: Any, /) -> Any:
    return a * b


def matmul(a: Any, b: Any, /) -> Any:
    return a @ b


def truediv(a: Any, b: Any, /) -> Any:
    return a / b


def floordiv(a: Any, b: Any, /) -> Any:
    return a // b


def mod(a: Any, b: Any, /) -> Any:
    return a % b


def pow(a: Any, b: Any, /) -> Any:
    return a**b


def lshift(a: Any, b: Any, /) -> Any:
    return a << b


def rshift(a: Any, b: Any, /) -> Any:
    return a >> b


def and_(a: Any, b: Any, /) -> Any:
    return a & b


def or_(a: Any, b: Any, /) -> Any:
    return a | b


def xor(a: Any, b: Any, /) -> Any:
    return a ^ b


def iadd(a: Any, b: Any, /) -> Any:
    a += b
    return a


def isub(a: Any, b: Any, /) -> Any:
    a -= b
    return a


def imul(a: Any, b: Any, /) -> Any:
    a *= b
    return a


def imatmul(a: Any, b: Any, /) -> Any:
    a @= b
    return a


def itruediv(a: Any, b: Any, /) -> Any:
    a /= b
    return a


def ifloordiv(a: Any, b: Any, /) -> Any:
    a //= b
    return a


def imod(a: Any, b: Any, /) -> Any:
    a %= b
    return a


def ipow(a: Any, b: Any, /) -> Any:
    a **= b
    return a


def ilshift(a: Any, b: Any, /) -> Any:
    a <<= b
    return a


def irshift(a: Any, b: Any, /) -> Any:
    a >>= b
    return a


def iand(a: Any, b: Any, /) -> Any:
    a &= b
    return a


def ior(a: Any, b: Any, /) -> Any:
    a |= b
    return a


def ixor(a: Any, b: Any, /) -> Any:
    a ^= b
    return a


def not_(a: Any, /) -> Any:
    return not a


def truth(a: Any, /) -> Any:
    return object_as_bool(a)


def is_none(a: Any, /) -> Any:
    return a is None


def is_not_none(a: Any, /) -> Any:
    return a is not None


def neg(a: Any, /) -> Any:
    return -a


def pos(a: Any, /) -> Any:
    return +a


def inv(a: Any, /) -> Any:
    return ~a


def invert(a: Any, /) -> Any:
    return ~a


def abs(a: Any, /) -> Any:
    return builtin_abs(a)


def index(a: Any, /) -> Any:
    return to_index(a)


def contains(a: Any, b: Any, /) -> bool:
    return b in a


def getitem(a: Any, b: Any, /) -> Any:
    return a[b]


def setitem(a: Any, b: Any, c: Any, /) -> None:
    a[b] = c


def delitem(a: Any, b: Any, /) -> None:
    del a[b]


def countOf(a: Any, b: Any, /) -> int:
    return count_in_iterable(a, b)


def indexOf(a: Any, b: Any, /) -> int:
    position = search_iterable(a, b)
    if position < 0:
        raise ValueError("sequence.index(x): x not in sequence")
    return position


def concat(a: Any, b: Any, /) -> Any:
    _expect_sequence(a)
    return a + b


def iconcat(a: Any, b: Any, /) -> Any:
    _expect_sequence(a)
    a += b
    return a


def _expect_sequence(value: Any) -> None:
    if not has_special(value, "__getitem__") or isinstance(value, dict):
        raise TypeError(f"'{type_name(value)}' object can't be concatenated")


def call(obj: Any, /, *args: Any, **kwargs: Any) -> Any:
    return obj(*args, **kwargs)


def length_hint(obj: Any, default: Any = 0, /) -> int:
    fallback = to_ssize(default)
    try:
        return len(obj)
    except TypeError:
        pass
    try:
        hint = call_special(obj, "__length_hint__")
    except TypeError:
        return fallback
    if hint is UNBOUND or hint is NotImplemented:
        return fallback
    if not isinstance(hint, int):
        raise TypeError(f"__length_hint__ must be an integer, not {type_name(hint)}")
    if hint < 0:
        raise ValueError("__length_hint__() should return >= 0")
    return as_int(hint)


@keyed("path")
def _follow(obj: Any, path: str) -> Any:
    """Each step folds for a constant, so that inference sees which attributes are read."""
    if not has_type(path, str):
        return _follow(obj, as_str(path))
    if str_isidentifier(path):
        return getattr(obj, path)
    dot = str_find(path, ".", 0, text_len(path))
    if int_lt(dot, 0):
        return getattr(obj, path)
    return _follow(getattr(obj, str_slice(path, 0, dot)), str_slice(path, int_add(dot, 1), text_len(path)))


class attrgetter:
    __slots__ = ("_paths",)

    def __init__(self, /, *paths: Any) -> None:
        if not paths:
            raise TypeError("attrgetter expected 1 argument, got 0")
        for path in paths:
            if not isinstance(path, str):
                raise TypeError("attribute name must be a string")
        self._paths = paths

    def __call__(self, obj: Any, /) -> Any:
        paths = self._paths
        if len(paths) == 1:
            return _follow(obj, paths[0])
        if len(paths) == 2:
            return _follow(obj, paths[0]), _follow(obj, paths[1])
        return tuple([_follow(obj, path) for path in paths])

    def __repr__(self) -> str:
        return f"operator.attrgetter({join_reprs(self._paths)})"

    def __reduce__(self) -> Any:
        return attrgetter, self._paths


class itemgetter:
    __slots__ = ("_keys",)

    def __init__(self, /, *keys: Any) -> None:
        if not keys:
            raise TypeError("itemgetter expected 1 argument, got 0")
        self._keys = keys

    def __call__(self, obj: Any, /) -> Any:
        keys = self._keys
        if len(keys) == 1:
            return obj[keys[0]]
        if len(keys) == 2:
            return obj[keys[0]], obj[keys[1]]
        return tuple([obj[key] for key in keys])

    def __repr__(self) -> str:
        return f"operator.itemgetter({join_reprs(self._keys)})"

    def __reduce__(self) -> Any:
        return itemgetter, self._keys


class methodcaller:
    __slots__ = ("_name", "_args", "_kwargs")

    def __init__(self, name: Any = UNBOUND, /, *args: Any, **kwargs: Any) -> None:
        if name is UNBOUND:
            raise TypeError("methodcaller needs at least one argument, the method name")
        if not isinstance(name, str):
            raise TypeError("method name must be a string")
        self._name = name
        self._args = args
        self._kwargs = kwargs

    def __call__(self, obj: Any, /) -> Any:
        return getattr(obj, self._name)(*self._args, **self._kwargs)

    def __repr__(self) -> str:
        named = "".join([f", {name}={value!r}" for name, value in self._kwargs.items()])
        return f"operator.methodcaller({join_reprs((self._name, *self._args))}{named})"


__abs__ = abs
__add__ = add
__and__ = and_
__call__ = call
__concat__ = concat
__contains__ = contains
__delitem__ = delitem
__eq__ = eq
__floordiv__ = floordiv
__ge__ = ge
__getitem__ = getitem
__gt__ = gt
__iadd__ = iadd
__iand__ = iand
__iconcat__ = iconcat
__ifloordiv__ = ifloordiv
__ilshift__ = ilshift
__imatmul__ = imatmul
__imod__ = imod
__imul__ = imul
__index__ = index
__inv__ = inv
__invert__ = invert
__ior__ = ior
__ipow__ = ipow
__irshift__ = irshift
__isub__ = isub
__itruediv__ = itruediv
__ixor__ = ixor
__le__ = le
__lshift__ = lshift
__lt__ = lt
__matmul__ = matmul
__mod__ = mod
__mul__ = mul
__ne__ = ne
__neg__ = neg
__not__ = not_
__or__ = or_
__pos__ = pos
__pow__ = pow
__rshift__ = rshift
__setitem__ = setitem
__sub__ = sub
__truediv__ = truediv
__xor__ = xor
