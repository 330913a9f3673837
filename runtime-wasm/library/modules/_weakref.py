"""Weak references. One holds only its place in a list, which `pydmrtl.finalizers` can hide from the collector."""

from typing import Any, NoReturn

from pydmrtl.arrays import Array
from pydmrtl.async_generators import AsyncGenerator
from pydmrtl.attributes import get_attr, set_attr
from pydmrtl.errors import type_error, type_name
from pydmrtl.finalizers import reclaim_if_due, watch_weak_references
from pydmrtl.functions import Method
from pydmrtl.generators import Coroutine, Generator
from pydmrtl.generics import GenericAlias, generic_alias
from pydmrtl.instance_checks import let_classes_lie
from pydmrtl.intrinsics import UNBOUND, has_type, is_function, is_instance, text_at, type_lookup, type_of
from pydmrtl.ints import to_index
from pydmrtl.main import report_ignored
from pydmrtl.markers import keyed
from pydmrtl.modules import Module
from pydmrtl.objects import address_text

__native__ = True

_DEAD = -1

_targets: list[Any] = []
_holders: list[ReferenceType] = []
_places: dict[int, list[int]] = {}
"""For the `id` of each target, its places in the lists, oldest first."""


def _allows_references(value: Any) -> bool:
    if type_lookup(type_of(value), "__weakref__") is not UNBOUND or is_function(value):
        return True
    if isinstance(value, (Method, Module, Generator, Coroutine, AsyncGenerator, GenericAlias)):
        return True
    return isinstance(value, (type, set, frozenset, memoryview, Array))


def _enlist(holder: ReferenceType, target: Any) -> None:
    holder._place = len(_targets)
    _places.setdefault(id(target), []).append(holder._place)
    _targets.append(target)
    _holders.append(holder)


def _new_reference(cls: Any, target: Any, callback: Any) -> Any:
    if not _allows_references(target):
        type_error(f"cannot create weak reference to '{type_name(target)}' object")
    reclaim_if_due()
    holder = object.__new__(cls)
    holder._callback = callback
    holder._hash = None
    holder._proxy = None
    _enlist(holder, target)
    return holder


def _references_to(target: Any) -> list[ReferenceType]:
    places = _places.get(id(target))
    return [] if places is None else [_holders[place] for place in places]


def _sweep(verdicts: bytes, start: int) -> bool:
    targets, holders = _targets[:], _holders[:]
    _targets.clear()
    _holders.clear()
    cleared = []
    places = _places.copy()
    _places.clear()
    for place, holder in enumerate(holders):
        is_held = not text_at(verdicts, start + len(holders) + place)
        if is_held and not text_at(verdicts, start + place):
            _enlist(holder, targets[place])
            continue
        holder._place = _DEAD
        if not is_held:
            holder._callback = None
    # As in CPython, the newest reference to an object hears of it first.
    for group in places.values():
        for place in group[::-1]:
            if holders[place]._place == _DEAD and holders[place]._callback is not None:
                cleared.append(holders[place])
    for holder in cleared:
        callback, holder._callback = holder._callback, None
        try:
            callback(holder if holder._proxy is None else holder._proxy)
        except BaseException as error:
            report_ignored(f"while calling weakref callback {callback!r}", error)
    return len(cleared) > 0


watch_weak_references(_targets, _holders, _sweep)


def _target_of(holder: ReferenceType) -> Any:
    return None if holder._place == _DEAD else _targets[holder._place]


def _describe(target: Any) -> str:
    cls = type(target)
    name = cls.__qualname__ if cls.__module__ in ("builtins", "__main__") else f"{cls.__module__}.{cls.__qualname__}"
    return f"to '{name}' at {address_text(target)}"


class ReferenceType:
    __module__ = "weakref"
    __slots__ = ("_place", "_callback", "_hash", "_proxy")

    _place: int
    _callback: Any
    _hash: int | None
    _proxy: Any
    """The proxy that this reference serves, if any."""

    def __new__(cls, target: Any, callback: Any = None, /, **kwargs: Any) -> Any:
        if callback is None and cls is ReferenceType:
            for holder in _references_to(target):
                if has_type(holder, ReferenceType) and holder._callback is None and holder._proxy is None:
                    return holder
        return _new_reference(cls, target, callback)

    def __init__(self, target: Any, callback: Any = None, /) -> None:
        pass

    def __call__(self) -> Any:
        return _target_of(self)

    @property
    def __callback__(self) -> Any:
        return self._callback

    def __hash__(self) -> int:
        if self._hash is None:
            if self._place == _DEAD:
                type_error("weak object has gone away")
            self._hash = hash(_targets[self._place])
        return self._hash

    def __eq__(self, other: Any) -> Any:
        if not is_instance(other, ReferenceType):
            return NotImplemented
        if self._place == _DEAD or other._place == _DEAD:
            return self is other
        return _targets[self._place] == _targets[other._place]

    def __repr__(self) -> str:
        if self._place == _DEAD:
            return f"<weakref at {address_text(self)}; dead>"
        target = _targets[self._place]
        name = f" ({target.__name__})" if is_instance(target, type) or is_function(target) else ""
        return f"<weakref at {address_text(self)}; {_describe(target)}{name}>"

    def __reduce__(self) -> NoReturn:
        type_error("cannot pickle 'weakref.ReferenceType' object")

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)


ref = ReferenceType


def getweakrefcount(object: Any, /) -> int:
    return len(_references_to(object))


def getweakrefs(object: Any, /) -> list[Any]:
    """Those that are shared come first, then the newest."""
    holders = _references_to(object)[::-1]
    shared = [holder for holder in holders if has_type(holder, ReferenceType) and holder._callback is None]
    shared.sort(key=lambda holder: holder._proxy is not None)
    others = [holder for holder in holders if not has_type(holder, ReferenceType) or holder._callback is not None]
    return [holder if holder._proxy is None else holder._proxy for holder in shared + others]


def _remove_dead_weakref(table: dict[Any, Any], key: Any, /) -> None:
    holder = table.get(key)
    if holder is not None and holder._place == _DEAD:
        del table[key]


def proxy(target: Any, callback: Any = None, /) -> Any:
    if callback is None:
        for holder in _references_to(target):
            if holder._proxy is not None and holder._callback is None:
                return holder._proxy
    holder = _new_reference(ReferenceType, target, callback)
    holder._proxy = object.__new__(CallableProxyType) if callable(target) else object.__new__(ProxyType)
    object.__setattr__(holder._proxy, "_holder", holder)
    let_classes_lie()
    return holder._proxy


def _open(value: Any) -> Any:
    """What a proxy stands for. Any other value stands for itself."""
    if not is_instance(value, ProxyType):
        return value
    target = _target_of(object.__getattribute__(value, "_holder"))
    if target is None:
        raise ReferenceError("weakly-referenced object no longer exists")
    return target


class ProxyType:
    __module__ = "weakref"
    __slots__ = ("_holder",)
    __hash__ = None  # type: ignore[assignment]

    def __new__(cls, *args: Any) -> Any:
        type_error(f"cannot create 'weakref.{cls.__name__}' instances")

    def __repr__(self) -> str:
        target = _target_of(object.__getattribute__(self, "_holder"))
        return f"<weakproxy at {address_text(self)}; {'dead' if target is None else _describe(target)}>"

    @keyed("name")
    def __getattribute__(self, name: str) -> Any:
        return get_attr(_open(self), name)

    @keyed("name")
    def __setattr__(self, name: str, value: Any) -> None:
        set_attr(_open(self), name, value)

    def __delattr__(self, name: str) -> None:
        delattr(_open(self), name)

    def __getitem__(self, key: Any) -> Any:
        return _open(self)[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        _open(self)[key] = value

    def __delitem__(self, key: Any) -> None:
        del _open(self)[key]

    def __contains__(self, item: Any) -> bool:
        return item in _open(self)

    def __index__(self) -> Any:
        return to_index(_open(self))

    def __str__(self) -> Any:
        return str(_open(self))

    def __bytes__(self) -> Any:
        return bytes(_open(self))

    def __bool__(self) -> Any:
        return bool(_open(self))

    def __int__(self) -> Any:
        return int(_open(self))

    def __float__(self) -> Any:
        return float(_open(self))

    def __len__(self) -> Any:
        return len(_open(self))

    def __iter__(self) -> Any:
        return iter(_open(self))

    def __next__(self) -> Any:
        return next(_open(self))

    def __reversed__(self) -> Any:
        return reversed(_open(self))

    def __abs__(self) -> Any:
        return abs(_open(self))

    def __neg__(self) -> Any:
        return -_open(self)

    def __pos__(self) -> Any:
        return +_open(self)

    def __invert__(self) -> Any:
        return ~_open(self)

    def __eq__(self, other: Any) -> Any:
        return _open(self) == _open(other)

    def __ne__(self, other: Any) -> Any:
        return _open(self) != _open(other)

    def __lt__(self, other: Any) -> Any:
        return _open(self) < _open(other)

    def __le__(self, other: Any) -> Any:
        return _open(self) <= _open(other)

    def __gt__(self, other: Any) -> Any:
        return _open(self) > _open(other)

    def __ge__(self, other: Any) -> Any:
        return _open(self) >= _open(other)

    def __add__(self, other: Any) -> Any:
        return _open(self) + _open(other)

    def __radd__(self, other: Any) -> Any:
        return other + _open(self)

    def __iadd__(self, other: Any) -> Any:
        target = _open(self)
        target += _open(other)
        return target

    def __sub__(self, other: Any) -> Any:
        return _open(self) - _open(other)

    def __rsub__(self, other: Any) -> Any:
        return other - _open(self)

    def __isub__(self, other: Any) -> Any:
        target = _open(self)
        target -= _open(other)
        return target

    def __mul__(self, other: Any) -> Any:
        return _open(self) * _open(other)

    def __rmul__(self, other: Any) -> Any:
        return other * _open(self)

    def __imul__(self, other: Any) -> Any:
        target = _open(self)
        target *= _open(other)
        return target

    def __matmul__(self, other: Any) -> Any:
        return _open(self) @ _open(other)

    def __rmatmul__(self, other: Any) -> Any:
        return other @ _open(self)

    def __imatmul__(self, other: Any) -> Any:
        target = _open(self)
        target @= _open(other)
        return target

    def __truediv__(self, other: Any) -> Any:
        return _open(self) / _open(other)

    def __rtruediv__(self, other: Any) -> Any:
        return other / _open(self)

    def __itruediv__(self, other: Any) -> Any:
        target = _open(self)
        target /= _open(other)
        return target

    def __floordiv__(self, other: Any) -> Any:
        return _open(self) // _open(other)

    def __rfloordiv__(self, other: Any) -> Any:
        return other // _open(self)

    def __ifloordiv__(self, other: Any) -> Any:
        target = _open(self)
        target //= _open(other)
        return target

    def __mod__(self, other: Any) -> Any:
        return _open(self) % _open(other)

    def __rmod__(self, other: Any) -> Any:
        return other % _open(self)

    def __imod__(self, other: Any) -> Any:
        target = _open(self)
        target %= _open(other)
        return target

    def __pow__(self, other: Any) -> Any:
        return _open(self) ** _open(other)

    def __rpow__(self, other: Any) -> Any:
        return other ** _open(self)

    def __ipow__(self, other: Any) -> Any:
        target = _open(self)
        target **= _open(other)
        return target

    def __lshift__(self, other: Any) -> Any:
        return _open(self) << _open(other)

    def __rlshift__(self, other: Any) -> Any:
        return other << _open(self)

    def __ilshift__(self, other: Any) -> Any:
        target = _open(self)
        target <<= _open(other)
        return target

    def __rshift__(self, other: Any) -> Any:
        return _open(self) >> _open(other)

    def __rrshift__(self, other: Any) -> Any:
        return other >> _open(self)

    def __irshift__(self, other: Any) -> Any:
        target = _open(self)
        target >>= _open(other)
        return target

    def __and__(self, other: Any) -> Any:
        return _open(self) & _open(other)

    def __rand__(self, other: Any) -> Any:
        return other & _open(self)

    def __iand__(self, other: Any) -> Any:
        target = _open(self)
        target &= _open(other)
        return target

    def __or__(self, other: Any) -> Any:
        return _open(self) | _open(other)

    def __ror__(self, other: Any) -> Any:
        return other | _open(self)

    def __ior__(self, other: Any) -> Any:
        target = _open(self)
        target |= _open(other)
        return target

    def __xor__(self, other: Any) -> Any:
        return _open(self) ^ _open(other)

    def __rxor__(self, other: Any) -> Any:
        return other ^ _open(self)

    def __ixor__(self, other: Any) -> Any:
        target = _open(self)
        target ^= _open(other)
        return target

    def __divmod__(self, other: Any) -> Any:
        return divmod(_open(self), _open(other))

    def __rdivmod__(self, other: Any) -> Any:
        return divmod(other, _open(self))


class CallableProxyType(ProxyType):
    __module__ = "weakref"
    __slots__ = ()

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return _open(self)(*args, **kwargs)
