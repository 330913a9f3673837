"""Functions that act on or return other functions."""

from _functools import cmp_to_key, reduce  # type: ignore[import-not-found]
from typing import Any

from _dispatch import singledispatch, singledispatchmethod  # type: ignore[import-not-found]

from pydmrtl.attributes import set_attr
from pydmrtl.calls import call_special
from pydmrtl.dicts import dict_lookup, dict_store
from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.functions import Method
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import UNBOUND, dict_len, has_type, int_eq, int_le, is_instance, tuple_get, tuple_len
from pydmrtl.markers import outline
from pydmrtl.packed_keys import packed_arguments, unpacked_arguments
from pydmrtl.primitives.system import address_of
from pydmrtl.records import copy_attributes

__all__ = [
    "update_wrapper",
    "wraps",
    "WRAPPER_ASSIGNMENTS",
    "WRAPPER_UPDATES",
    "total_ordering",
    "cache",
    "cmp_to_key",
    "lru_cache",
    "reduce",
    "partial",
    "partialmethod",
    "singledispatch",
    "singledispatchmethod",
    "cached_property",
    "Placeholder",
]

WRAPPER_ASSIGNMENTS = ("__module__", "__name__", "__qualname__", "__doc__", "__annotate__", "__type_params__")
WRAPPER_UPDATES = ("__dict__",)


class _Absent:
    """Its one instance is the default of optional parameters. Its class lets inference tell it from any argument."""


_ABSENT = _Absent()


def update_wrapper(
    wrapper: Any, wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES
) -> Any:
    """Makes a wrapper look like the function that it wraps."""
    copy_attributes(wrapper, wrapped, tuple(assigned), 0)
    if updated is WRAPPER_UPDATES:
        wrapper.__dict__.update(getattr(wrapped, "__dict__", {}))
    else:
        for name in updated:
            getattr(wrapper, name).update(getattr(wrapped, name, {}))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES) -> Any:
    """A decorator that applies `update_wrapper`."""
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


class _PlaceholderType:
    __slots__ = ()

    def __new__(cls) -> Any:
        return Placeholder

    def __repr__(self) -> str:
        return "Placeholder"

    def __reduce__(self) -> str:
        return "Placeholder"


Placeholder: Any = object.__new__(_PlaceholderType)

# The partial objects whose `repr` is being made.
_in_progress: list[int] = []


class partial:
    """A function with some of its arguments already given."""

    __slots__ = ("func", "args", "keywords", "_gaps", "__dict__", "__weakref__")

    func: Any
    args: tuple[Any, ...]
    keywords: dict[str, Any]
    _gaps: int

    def __new__(cls, func: Any = _ABSENT, /, *args: Any, **keywords: Any) -> Any:
        if has_type(func, _Absent):
            type_error("type 'partial' takes at least one argument")
        if not callable(func):
            type_error("the first argument must be callable")
        if args and has_type(args[-1], _PlaceholderType):
            type_error("trailing Placeholders are not allowed")
        for value in keywords.values():
            if has_type(value, _PlaceholderType):
                type_error("Placeholder cannot be passed as a keyword argument")
        if has_type(func, partial) or (is_instance(func, partial) and not func.__dict__):
            args = _fill_gaps(func.args, args) if func._gaps else func.args + args
            keywords = {**func.keywords, **keywords}
            func = func.func
        gaps = 0
        for value in args:
            if has_type(value, _PlaceholderType):
                gaps += 1
        self = object.__new__(cls)
        self.func = func
        self.args = args
        self.keywords = keywords
        self._gaps = gaps
        return self

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if self._gaps:
            if len(args) < self._gaps:
                expected = f"expected at least {self._gaps}, got {len(args)}"
                type_error("missing positional arguments in 'partial' call; " + expected)
            return self.func(*_fill_gaps(self.args, args), **{**self.keywords, **keywords})
        if self.keywords:
            return self.func(*(self.args + args), **{**self.keywords, **keywords})
        return self.func(*(self.args + args), **keywords)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else Method(self, instance)

    def __reduce__(self) -> Any:
        return type(self), (self.func,), (self.func, self.args, self.keywords, self.__dict__ or None)

    def __setstate__(self, state: Any, /) -> None:
        if not is_instance(state, tuple) or len(state) != 4:
            type_error("invalid partial state")
        func, args, keywords, attributes = state
        if not callable(func) or not is_instance(args, tuple):
            type_error("invalid partial state")
        if not (keywords is None or is_instance(keywords, dict)) or not (
            attributes is None or is_instance(attributes, dict)
        ):
            type_error("invalid partial state")
        if args and has_type(args[-1], _PlaceholderType):
            type_error("trailing Placeholders are not allowed")
        self.func = func
        self.args = args if has_type(args, tuple) else tuple(args)
        self.keywords = keywords if has_type(keywords, dict) else dict(keywords or ())
        self._gaps = len([value for value in args if has_type(value, _PlaceholderType)])
        self.__dict__ = {} if attributes is None else attributes

    def __repr__(self) -> str:
        address = address_of(self)
        if address in _in_progress:
            return "..."
        func, args, keywords = self.func, self.args, self.keywords
        _in_progress.append(address)
        try:
            parts = [repr(func)] + [repr(value) for value in args]
            parts += [f"{name}={value!r}" for name, value in keywords.items()]
        finally:
            _in_progress.pop()
        return f"{type(self).__module__}.{type(self).__qualname__}({', '.join(parts)})"

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)


def _fill_gaps(template: tuple[Any, ...], args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Puts arguments in the places of placeholders, and those left over at the end."""
    merged = []
    used = 0
    for value in template:
        if has_type(value, _PlaceholderType) and used < len(args):
            merged.append(args[used])
            used += 1
        else:
            merged.append(value)
    return tuple(merged) + args[used:]


class partialmethod:
    """A method with some of its arguments already given."""

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            type_error(f"the first argument {func!r} must be a callable or a descriptor")
        if args and has_type(args[-1], _PlaceholderType):
            type_error("trailing Placeholders are not allowed")
        if is_instance(func, partialmethod):
            args = _fill_gaps(func.args, args)
            keywords = {**func.keywords, **keywords}
            func = func.func
        self.func: Any = func
        self.args: tuple[Any, ...] = args
        self.keywords: dict[str, Any] = keywords

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        func = self.func
        bound = func.__get__(obj, cls) if hasattr(func, "__get__") else func
        if bound is not func:
            made: Any = partial(bound, *self.args, **self.keywords)
            if has_type(bound, Method):
                made.__self__ = bound.__self__
            return made

        def _method(cls_or_self: Any, /, *args: Any, **keywords: Any) -> Any:
            return func(cls_or_self, *_fill_gaps(self.args, args), **{**self.keywords, **keywords})

        _method.__isabstractmethod__ = self.__isabstractmethod__  # type: ignore[attr-defined]
        return _method if obj is None else Method(_method, obj)

    @property
    def __isabstractmethod__(self) -> Any:
        return getattr(self.func, "__isabstractmethod__", False)

    __repr__: Any = partial.__repr__

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)


# For each method that a class may define, in order of preference: the one that differs from it on equal
# values, the one that mirrors it, and its negation.
_ORDERINGS = (
    ("__lt__", "__le__", "__gt__", "__ge__"),
    ("__le__", "__lt__", "__ge__", "__gt__"),
    ("__gt__", "__ge__", "__lt__", "__le__"),
    ("__ge__", "__gt__", "__le__", "__lt__"),
)


def _derive_ordering(root: str, negate: bool, when_equal: bool | None) -> Any:
    def compare(self: Any, other: Any) -> Any:
        result = call_special(self, root, other)
        if result is NotImplemented:
            return result
        if negate:
            result = not result
        if when_equal is None:
            return result
        return (result or self == other) if when_equal else (result and self != other)

    return compare


def total_ordering(cls: Any) -> Any:
    """Fills in the ordering methods that a class lacks, from one that it has."""
    defined = [row[0] for row in _ORDERINGS if getattr(cls, row[0], None) is not getattr(object, row[0], None)]
    if not defined:
        value_error("must define at least one ordering operation: < > <= >=")
    for root, loosened, mirrored, negated in _ORDERINGS:
        if root == defined[0]:
            strict = root == "__lt__" or root == "__gt__"
            rules = ((loosened, False, strict), (mirrored, True, not strict), (negated, True, None))
            for name, negate, when_equal in rules:
                if name not in defined:
                    method = _derive_ordering(root, negate, when_equal)
                    method.__name__ = name
                    set_attr(cls, name, method)
    return cls


class CacheInfo(tuple):  # type: ignore[type-arg]
    """A named tuple. It is written out so that `functools` does not link `collections`."""

    __slots__ = ()
    _fields = __match_args__ = ("hits", "misses", "maxsize", "currsize")

    hits = property(lambda self: self[0])
    misses = property(lambda self: self[1])
    maxsize = property(lambda self: self[2])
    currsize = property(lambda self: self[3])

    def __new__(cls, hits: Any, misses: Any, maxsize: Any, currsize: Any) -> Any:
        return tuple.__new__(cls, (hits, misses, maxsize, currsize))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return f"CacheInfo(hits={self[0]!r}, misses={self[1]!r}, maxsize={self[2]!r}, currsize={self[3]!r})"

    def _asdict(self) -> dict[str, Any]:
        return {"hits": self[0], "misses": self[1], "maxsize": self[2], "currsize": self[3]}

    def _replace(self, /, **changes: Any) -> Any:
        return CacheInfo(**{**self._asdict(), **changes})


_CacheInfo = CacheInfo


def _cache_key(args: tuple[Any, ...], kwargs: dict[str, Any], typed: Any) -> Any:
    if typed or not int_eq(dict_len(kwargs), 0):
        return _full_cache_key(args, kwargs, typed)
    # As in CPython, this also keeps `f(1)` apart from `f(1.0)`.
    if int_eq(tuple_len(args), 1):
        only = tuple_get(args, 0)
        if has_type(only, int) or has_type(only, str):
            return only
    return args


@outline
def _full_cache_key(args: tuple[Any, ...], kwargs: dict[str, Any], typed: Any) -> tuple[Any, ...]:
    key = list(args)
    if kwargs:
        key.append(_ABSENT)
        for name, value in kwargs.items():
            key.append(name)
            key.append(value)
    if typed:
        key += [type(value) for value in args]
        key += [type(value) for value in kwargs.values()]
    return tuple(key)


_MISS = object()


def _find_cached(table: dict[Any, Any], key: Any) -> Any:
    try:
        found = dict_lookup(table, key)
        return _MISS if found is UNBOUND else found
    except TypeError:
        # An unhashable argument is reported as `hash` does, with no mention of a dict.
        hash(key)
        raise


def _unbounded_cache(function: Any, typed: Any) -> Any:
    results: dict[Any, Any] = {}
    # While every call has two or three modest ints for arguments, each key is one int, and is in here.
    packed: dict[int, Any] = {}
    packs = True
    hits = misses = 0

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        nonlocal hits, misses, packs
        if packs:
            number = -1 if typed or not int_eq(dict_len(kwargs), 0) else packed_arguments(args)
            if int_le(0, number):
                result = dict_lookup(packed, number)
                if result is not UNBOUND:
                    hits += 1
                    return result
                misses += 1
                result = function(*args)
                if packs:
                    dict_store(packed, number, result)
                else:
                    dict_store(results, unpacked_arguments(number), result)
                return result
            # Other arguments may equal ints, as 1.0 does, so from now on all keys must be comparable.
            packs = False
            for number, result in packed.items():
                dict_store(results, unpacked_arguments(number), result)
            packed.clear()
        key = _cache_key(args, kwargs, typed)
        result = _find_cached(results, key)
        if result is not _MISS:
            hits += 1
            return result
        misses += 1
        result = function(*args, **kwargs)
        dict_store(results, key, result)
        return result

    def cache_clear() -> None:
        nonlocal hits, misses
        results.clear()
        packed.clear()
        hits = misses = 0

    return wrapper, lambda: CacheInfo(hits, misses, None, len(results) + len(packed)), cache_clear


class _Link:
    """An entry in a ring that runs from the least to the most recently used."""

    __slots__ = ("older", "newer", "key", "result")

    key: Any
    result: Any

    def __init__(self) -> None:
        self.older = self
        self.newer = self

    def unlink(self) -> None:
        self.older.newer = self.newer
        self.newer.older = self.older

    def insert_before(self, other: _Link) -> None:
        self.older = other.older
        self.newer = other
        other.older.newer = self
        other.older = self


def _bounded_cache(function: Any, maxsize: int, typed: Any) -> Any:
    links: dict[Any, _Link] = {}
    ring = _Link()
    hits = misses = 0

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        nonlocal hits, misses
        if maxsize == 0:
            misses += 1
            return function(*args, **kwargs)
        key = _cache_key(args, kwargs, typed)
        link = _find_cached(links, key)
        if link is not _MISS:
            link.unlink()
            link.insert_before(ring)
            hits += 1
            return link.result
        misses += 1
        result = function(*args, **kwargs)
        # A recursive call may have stored this key meanwhile.
        if dict_lookup(links, key) is UNBOUND:
            if dict_len(links) >= maxsize:
                oldest = ring.newer
                oldest.unlink()
                links.pop(oldest.key, None)
            link = _Link()
            link.key = key
            link.result = result
            dict_store(links, key, link)
            link.insert_before(ring)
        return result

    def cache_clear() -> None:
        nonlocal hits, misses
        links.clear()
        ring.older = ring.newer = ring
        hits = misses = 0

    return wrapper, lambda: CacheInfo(hits, misses, maxsize, len(links)), cache_clear


def _with_cache(function: Any, maxsize: Any, typed: Any) -> Any:
    if not callable(function):
        type_error("the first argument must be callable")
    if maxsize is None:
        wrapper, cache_info, cache_clear = _unbounded_cache(function, typed)
    else:
        wrapper, cache_info, cache_clear = _bounded_cache(function, maxsize, typed)
    update_wrapper(wrapper, function)
    wrapper.cache_info = cache_info
    wrapper.cache_clear = cache_clear
    wrapper.cache_parameters = lambda: {"maxsize": maxsize, "typed": typed}
    return wrapper


def lru_cache(maxsize: Any = 128, typed: Any = False) -> Any:
    """A decorator that remembers the results of the `maxsize` most recent calls, or of all if it is `None`."""
    if is_instance(maxsize, int):
        size = 0 if maxsize < 0 else maxsize
        return lambda function: _with_cache(function, size, typed)
    if callable(maxsize) and has_type(typed, bool):
        return _with_cache(maxsize, 128, typed)
    if maxsize is not None:
        type_error("Expected first argument to be an integer, a callable, or None")
    return lambda function: _with_cache(function, None, typed)


def cache(user_function: Any, /) -> Any:
    """A decorator that remembers the results of all calls."""
    return _with_cache(user_function, None, False)


class cached_property:
    """A property that is computed once for each instance, and is an ordinary attribute after that."""

    def __init__(self, func: Any) -> None:
        self.func = func
        self.attrname: str | None = None
        self.__doc__ = func.__doc__
        self.__module__ = func.__module__

    def __set_name__(self, owner: Any, name: str) -> None:
        if self.attrname is not None and name != self.attrname:
            type_error(
                f"Cannot assign the same cached_property to two different names ({self.attrname!r} and {name!r})."
            )
        self.attrname = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        name = self.attrname
        if name is None:
            type_error("Cannot use cached_property instance without calling __set_name__ on it.")
        attributes = getattr(instance, "__dict__", None)
        if attributes is None:
            type_error(f"No '__dict__' attribute on '{type_name(instance)}' instance to cache '{name}' property.")
        value = attributes.get(name, _ABSENT)
        if has_type(value, _Absent):
            value = self.func(instance)
            attributes[name] = value
        return value

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)
