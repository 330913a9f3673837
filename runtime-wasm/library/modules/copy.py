"""Shallow and deep copies."""

from typing import Any

from pydmrtl.attributes import get_attr_or_unbound
from pydmrtl.classes import is_native_class
from pydmrtl.copying import copy_slots, for_its_class
from pydmrtl.errors import type_error, type_name
from pydmrtl.functions import Code, Method
from pydmrtl.generics import GenericAlias, Union
from pydmrtl.intrinsics import UNBOUND, has_type, is_function, is_instance, type_lookup, type_of
from pydmrtl.module_table import variable_of_module

__all__ = ["Error", "copy", "deepcopy", "replace"]


class Error(Exception):
    pass


error = Error


def _is_atomic(x: Any) -> bool:
    if x is None or has_type(x, int) or has_type(x, str) or has_type(x, float) or has_type(x, bool):
        return True
    if x is ... or x is NotImplemented or has_type(x, bytes) or has_type(x, complex) or has_type(x, range):
        return True
    if has_type(x, GenericAlias) or has_type(x, Union):
        return True
    return is_instance(x, type) or is_function(x) or has_type(x, property) or has_type(x, Code)


def _is_plain(x: Any) -> bool:
    """Whether the class leaves copying entirely to `object`, so that its slots can be copied one by one."""
    cls = type_of(x)
    return (
        type_lookup(cls, "__new__") is type_lookup(object, "__new__")
        and type_lookup(cls, "__reduce_ex__") is type_lookup(object, "__reduce_ex__")
        and type_lookup(cls, "__reduce__") is type_lookup(object, "__reduce__")
        and (
            type_lookup(cls, "__getstate__") is type_lookup(object, "__getstate__")
            or type_lookup(cls, "__getstate__") is type_lookup(cls, "__dataclass_getstate__")
        )
        and type_lookup(cls, "__setstate__") is type_lookup(cls, "__dataclass_setstate__")
        and type_lookup(cls, "__getnewargs__") is UNBOUND
        and (cls is object or cls.__module__ != "builtins")
    )


def _registered(x: Any) -> Any:
    """The function that `copyreg.pickle` was given for its class. Asking does not link `copyreg`."""
    table = variable_of_module("copyreg", "dispatch_table")
    return None if table is UNBOUND else table.get(type_of(x))


def _same(value: Any) -> Any:
    return value


def copy(x: Any) -> Any:
    """A new object that holds the same parts."""
    if has_type(x, list) or has_type(x, dict) or has_type(x, set) or has_type(x, bytearray):
        return x.copy()
    if _is_atomic(x) or has_type(x, tuple) or has_type(x, frozenset) or has_type(x, slice):
        return x
    if has_type(x, Method):
        return Method(x.__func__, x.__self__)
    if type_lookup(type_of(x), "__copy__") is not UNBOUND:
        return type_of(x).__copy__(x)
    if _is_plain(x) and _registered(x) is None:
        return copy_slots(x, object.__new__(type_of(x)), _same)
    return _rebuild(x, None, _same)


def deepcopy(x: Any, memo: Any = None) -> Any:
    """A new object that holds copies of the parts. What was shared or cyclic stays so."""
    return for_its_class(_copy_once, x, {} if memo is None else memo, None)


def _copy_once(x: Any, memo: Any, _: None) -> Any:
    if _is_atomic(x):
        return x
    if id(x) in memo:
        return memo[id(x)]
    made = _deep_copy(x, memo)
    if made is not x:
        memo[id(x)] = made
        # The original must stay alive, or another object could take its id.
        memo.setdefault(id(memo), []).append(x)
    return made


def _deep_copy(x: Any, memo: Any) -> Any:
    if has_type(x, list):
        items: list[Any] = []
        memo[id(x)] = items
        for item in x:
            items.append(deepcopy(item, memo))
        return items
    if has_type(x, dict):
        table: dict[Any, Any] = {}
        memo[id(x)] = table
        for key, value in x.items():
            table[deepcopy(key, memo)] = deepcopy(value, memo)
        return table
    if has_type(x, tuple):
        parts = [deepcopy(item, memo) for item in x]
        if id(x) in memo:
            return memo[id(x)]
        return x if all([part is x[index] for index, part in enumerate(parts)]) else tuple(parts)
    if has_type(x, set):
        return {deepcopy(item, memo) for item in x}
    if has_type(x, bytearray):
        return x.copy()
    if has_type(x, slice):
        return slice(deepcopy(x.start, memo), deepcopy(x.stop, memo), deepcopy(x.step, memo))
    if has_type(x, Method):
        return Method(x.__func__, deepcopy(x.__self__, memo))
    hook = get_attr_or_unbound(x, "__deepcopy__")
    if hook is not UNBOUND and hook is not None:
        return hook(memo)
    if _is_plain(x) and _registered(x) is None:
        made = memo[id(x)] = object.__new__(type_of(x))
        return copy_slots(x, made, lambda part: deepcopy(part, memo))
    return _rebuild(x, memo, lambda part: deepcopy(part, memo))


def _rebuild(x: Any, memo: Any, convert: Any) -> Any:
    if is_native_class(type_of(x)) and type_lookup(type_of(x), "_duplicate") is not UNBOUND:
        # The library's own values skip the reduction, whose calls inference cannot follow.
        return x._duplicate(convert)
    reduce = _registered(x)
    reduction = x.__reduce_ex__(4) if reduce is None else reduce(x)
    if is_instance(reduction, str):
        return x
    parts: Any = (*reduction, None, None, None)
    make, arguments, state, items, pairs = parts[:5]
    made = make(*[convert(argument) for argument in arguments])
    if memo is not None:
        memo[id(x)] = made
    if state is not None:
        _restore(made, convert(state))
    for item in () if items is None else items:
        made.append(convert(item))
    for key, value in () if pairs is None else pairs:
        made[convert(key)] = convert(value)
    return made


def _restore(made: Any, state: Any) -> None:
    if get_attr_or_unbound(made, "__setstate__") is not UNBOUND:
        made.__setstate__(state)
        return
    table, members = state if is_instance(state, tuple) and len(state) == 2 else (state, None)
    if table is not None:
        made.__dict__.update(table)
    for name, value in () if members is None else members.items():
        setattr(made, name, value)


def replace(obj: Any, /, **changes: Any) -> Any:
    """A new object that differs in these fields."""
    if type_lookup(type_of(obj), "__replace__") is UNBOUND:
        type_error(f"replace() does not support {type_name(obj)} objects")
    return type_of(obj).__replace__(obj, **changes)
