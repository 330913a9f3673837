"""`bytearray`. A method that reads all of it anyway runs that of `bytes` on a copy."""

from typing import Any

from .buffers import buffer_bytes, is_bytes_like
from .byte_stores import (
    append_byte,
    append_bytes,
    assigned_bytes,
    bytearray_contents,
    copy_bytearray,
    delete_bytearray_slice,
    extension_bytes,
    fill_bytearray,
    get_bytearray_slice,
    new_bytearray,
    repeat_bytearray,
    resize_bytearray,
    set_bytearray_slice,
    splice_bytes,
)
from .bytes_ import (
    byte_value,
    bytes_argument,
    bytes_has_affix,
    bytes_or_byte,
    bytes_text,
    contained_bytes,
    found_subsection,
)
from .bytes_hex import bytes_from_hex, hex_with
from .errors import index_error, type_name, value_error
from .intrinsics import (
    UNBOUND,
    buffer_get,
    buffer_set,
    has_type,
    in_bounds,
    int_add,
    int_eq,
    int_lt,
    int_sub,
    is_instance,
    object_new,
    type_of,
)
from .iteration import BuiltinIterator
from .markers import Small, builtin, inline, keyed
from .memoryviews import release_export, view_of_bytes
from .percent import percent_format
from .primitives.text import (
    buffer_as_text,
    bytes_repr,
    latin1_as_bytes,
    str_compare,
    str_count,
    str_find,
    str_from_char,
    str_rfind,
)
from .sequences import (
    BEYOND_ANY_LENGTH,
    COMPARE_EQ,
    COMPARE_GE,
    COMPARE_GT,
    COMPARE_LE,
    COMPARE_LT,
    COMPARE_NE,
    compare_by,
    is_index,
    position_in,
    repeat_times,
    require_subclass,
    subscript_index,
    to_ssize,
)
from .slices import count_steps, fit_slice_bound
from .text_search import c_int_argument, search_start, search_stop


@inline
def bytearray_index(index: Any) -> int:
    return index if has_type(index, int) else subscript_index(index, "bytearray")


@inline
def bytearray_position(array: Any, index: int) -> Small:
    return position_in(index, array._byte_count, "bytearray index out of range")


def bytearray_list(parts: list[bytes]) -> list[Any]:
    return [new_bytearray(part) for part in parts]


def bytearray_triple(parts: tuple[bytes, bytes, bytes]) -> tuple[Any, Any, Any]:
    head, separator, tail = parts
    return new_bytearray(head), new_bytearray(separator), new_bytearray(tail)


def search_span(array: Any, start: Any, end: Any) -> tuple[Small, Small]:
    first = search_start(start, array._byte_count)
    stop = search_stop(end, array._byte_count)
    # `__index__` may have shortened the array.
    return first, stop if int_lt(stop, array._byte_count) else array._byte_count


def find_in_bytearray(array: Any, part: str, start: Any, end: Any) -> Small:
    first, stop = search_span(array, start, end)
    return str_find(buffer_as_text(array._byte_store), part, first, stop)


def rfind_in_bytearray(array: Any, part: str, start: Any, end: Any) -> Small:
    first, stop = search_span(array, start, end)
    return str_rfind(buffer_as_text(array._byte_store), part, first, stop)


@keyed("op")
def compare_bytearray(array: Any, other: Any, op: Small) -> Any:
    if not is_bytes_like(other):
        return NotImplemented
    try:
        right = bytes_argument(other)
    except (BufferError, ValueError):  # fmt: skip
        # A view that is released or not contiguous compares itself.
        return NotImplemented
    return compare_by(str_compare(bytes_text(bytearray_contents(array)), right), 0, op)


@builtin("bytearray")
class Bytearray:
    _byte_store: bytes
    _byte_count: Small

    _is_bytearray = True
    __hash__ = None  # type: ignore[assignment]

    @inline
    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, bytearray)
        return object_new(cls, b"", 0)

    @keyed("encoding")
    def __init__(self, /, source: Any = UNBOUND, encoding: Any = UNBOUND, errors: Any = UNBOUND) -> None:
        self._byte_count = 0
        fill_bytearray(self, source, encoding, errors)

    def _snapshot(self, flags: int) -> bytes:
        return bytearray_contents(self)

    def __buffer__(self, flags: Any, /) -> Any:
        return view_of_bytes(self, c_int_argument(flags))

    def __release_buffer__(self, buffer: Any, /) -> None:
        release_export(self, buffer)

    def __repr__(self) -> str:
        text = bytes_repr(bytearray_contents(self))
        # Unlike `bytes`, this escapes an apostrophe between double quotes too.
        if text.endswith('"'):
            text = text.replace("'", "\\'")
        return f"{type_name(self)}({text})"

    __str__ = __repr__

    def __reduce__(self: Any) -> Any:
        return type_of(self), (bytearray_contents(self),), self.__getstate__()

    @inline
    def __len__(self) -> Small:
        return self._byte_count

    @inline
    def __iter__(self) -> Any:
        return object_new(BytearrayIterator, self, 0)

    @inline
    def __getitem__(self, key: Any, /) -> Any:
        if has_type(key, slice):
            return get_bytearray_slice(self, key)
        position = bytearray_position(self, bytearray_index(key))
        return buffer_get(self._byte_store, position)

    @inline
    def __setitem__(self, key: Any, value: Any, /) -> None:
        if has_type(key, slice):
            set_bytearray_slice(self, key, assigned_bytes(value))
            return
        index = bytearray_index(key)
        byte = byte_value(value)
        position = bytearray_position(self, index)
        buffer_set(self._byte_store, position, byte)

    def __delitem__(self, key: Any, /) -> None:
        if has_type(key, slice):
            delete_bytearray_slice(self, key)
        else:
            splice_bytes(self, bytearray_position(self, bytearray_index(key)), 1, b"")

    def __contains__(self, key: Any, /) -> bool:
        return find_in_bytearray(self, contained_bytes(key), None, None) >= 0

    def __eq__(self, value: Any, /) -> Any:
        return compare_bytearray(self, value, COMPARE_EQ)

    def __ne__(self, value: Any, /) -> Any:
        return compare_bytearray(self, value, COMPARE_NE)

    def __lt__(self, value: Any, /) -> Any:
        return compare_bytearray(self, value, COMPARE_LT)

    def __le__(self, value: Any, /) -> Any:
        return compare_bytearray(self, value, COMPARE_LE)

    def __gt__(self, value: Any, /) -> Any:
        return compare_bytearray(self, value, COMPARE_GT)

    def __ge__(self, value: Any, /) -> Any:
        return compare_bytearray(self, value, COMPARE_GE)

    def __add__(self, value: Any, /) -> Any:
        if not is_bytes_like(value):
            return NotImplemented
        data = buffer_bytes(value)
        result = copy_bytearray(self)
        append_bytes(result, data)
        return result

    def __iadd__(self, value: Any, /) -> Any:
        if not is_bytes_like(value):
            return NotImplemented
        append_bytes(self, buffer_bytes(value))
        return self

    def __mul__(self, value: Any, /) -> Any:
        if not is_index(value):
            return NotImplemented
        times = repeat_times(value)
        result = copy_bytearray(self)
        repeat_bytearray(result, times)
        return result

    __rmul__ = __mul__

    def __imul__(self, value: Any, /) -> Any:
        if not is_index(value):
            return NotImplemented
        repeat_bytearray(self, repeat_times(value))
        return self

    def __mod__(self, value: Any, /) -> Any:
        return new_bytearray(latin1_as_bytes(percent_format(bytes_argument(self), value, True)))

    def __rmod__(self, value: Any, /) -> Any:
        if not is_instance(value, bytearray):
            return NotImplemented
        return new_bytearray(latin1_as_bytes(percent_format(bytes_argument(value), self, True)))

    @inline
    def append(self, item: Any, /) -> None:
        append_byte(self, byte_value(item))

    def extend(self, iterable_of_ints: Any, /) -> None:
        append_bytes(self, extension_bytes(iterable_of_ints))

    def insert(self, index: Any, item: Any, /) -> None:
        number = to_ssize(index)
        data = latin1_as_bytes(str_from_char(byte_value(item)))
        splice_bytes(self, fit_slice_bound(number, self._byte_count, 1), 0, data)

    def pop(self, index: Any = -1, /) -> Small:
        number = to_ssize(index)
        if int_eq(self._byte_count, 0):
            index_error("pop from empty bytearray")
        position = position_in(number, self._byte_count, "pop index out of range")
        byte = buffer_get(self._byte_store, position)
        splice_bytes(self, position, 1, b"")
        return byte

    def remove(self, value: Any, /) -> None:
        position = find_in_bytearray(self, str_from_char(byte_value(value)), None, None)
        if int_lt(position, 0):
            value_error("value not found in bytearray")
        splice_bytes(self, position, 1, b"")

    def clear(self) -> None:
        self._byte_store = b""
        self._byte_count = 0

    def copy(self) -> Any:
        return copy_bytearray(self)

    def resize(self, size: Any, /) -> None:
        count = to_ssize(size)
        if int_lt(count, 0):
            value_error(f"Can only resize to positive sizes, got {count}")
        resize_bytearray(self, count)

    def reverse(self) -> None:
        store = self._byte_store
        first = 0
        last = int_sub(self._byte_count, 1)
        while int_lt(first, last):
            byte = buffer_get(store, first)
            buffer_set(store, first, buffer_get(store, last))
            buffer_set(store, last, byte)
            first = int_add(first, 1)
            last = int_sub(last, 1)

    def find(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return find_in_bytearray(self, bytes_or_byte(sub), start, end)

    def rfind(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return rfind_in_bytearray(self, bytes_or_byte(sub), start, end)

    def index(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return found_subsection(find_in_bytearray(self, bytes_or_byte(sub), start, end))

    def rindex(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return found_subsection(rfind_in_bytearray(self, bytes_or_byte(sub), start, end))

    def count(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        part = bytes_or_byte(sub)
        first, stop = search_span(self, start, end)
        return str_count(buffer_as_text(self._byte_store), part, first, stop)

    def startswith(self, prefix: Any, start: Any = None, end: Any = None, /) -> bool:
        return bytes_has_affix(buffer_as_text(self._byte_store), self._byte_count, prefix, start, end, False)

    def endswith(self, suffix: Any, start: Any = None, end: Any = None, /) -> bool:
        return bytes_has_affix(buffer_as_text(self._byte_store), self._byte_count, suffix, start, end, True)

    @classmethod
    def fromhex(cls: Any, string: Any, /) -> Any:
        array = new_bytearray(bytes_from_hex(string))
        return array if cls is bytearray else cls(array)

    @staticmethod
    def maketrans(frm: Any, to: Any, /) -> bytes:
        return bytes.maketrans(frm, to)

    def hex(self, /, sep: Any = UNBOUND, bytes_per_sep: Any = 1) -> str:
        return hex_with(bytearray_contents(self), sep, bytes_per_sep)

    @keyed("encoding")
    def decode(self, /, encoding: Any = "utf-8", errors: Any = "strict") -> str:
        return bytearray_contents(self).decode(encoding, errors)

    def join(self, iterable_of_bytes: Any, /) -> Any:
        return new_bytearray(bytearray_contents(self).join(iterable_of_bytes))

    def split(self, /, sep: Any = None, maxsplit: Any = -1) -> list[Any]:
        return bytearray_list(bytearray_contents(self).split(sep, maxsplit))

    def rsplit(self, /, sep: Any = None, maxsplit: Any = -1) -> list[Any]:
        return bytearray_list(bytearray_contents(self).rsplit(sep, maxsplit))

    def splitlines(self, /, keepends: Any = False) -> list[Any]:
        return bytearray_list(bytearray_contents(self).splitlines(keepends))

    def partition(self, sep: Any, /) -> tuple[Any, Any, Any]:
        return bytearray_triple(bytearray_contents(self).partition(buffer_bytes(sep)))

    def rpartition(self, sep: Any, /) -> tuple[Any, Any, Any]:
        return bytearray_triple(bytearray_contents(self).rpartition(buffer_bytes(sep)))

    def removeprefix(self, prefix: Any, /) -> Any:
        return new_bytearray(bytearray_contents(self).removeprefix(prefix))

    def removesuffix(self, suffix: Any, /) -> Any:
        return new_bytearray(bytearray_contents(self).removesuffix(suffix))

    def replace(self, old: Any, new: Any, count: Any = -1, /) -> Any:
        return new_bytearray(bytearray_contents(self).replace(old, new, count))

    def strip(self, chars: Any = None, /) -> Any:
        return new_bytearray(bytearray_contents(self).strip(chars))

    def lstrip(self, chars: Any = None, /) -> Any:
        return new_bytearray(bytearray_contents(self).lstrip(chars))

    def rstrip(self, chars: Any = None, /) -> Any:
        return new_bytearray(bytearray_contents(self).rstrip(chars))

    def ljust(self, width: Any, fillchar: Any = b" ", /) -> Any:
        return new_bytearray(bytearray_contents(self).ljust(width, fillchar))

    def rjust(self, width: Any, fillchar: Any = b" ", /) -> Any:
        return new_bytearray(bytearray_contents(self).rjust(width, fillchar))

    def center(self, width: Any, fillchar: Any = b" ", /) -> Any:
        return new_bytearray(bytearray_contents(self).center(width, fillchar))

    def zfill(self, width: Any, /) -> Any:
        return new_bytearray(bytearray_contents(self).zfill(width))

    def expandtabs(self, /, tabsize: Any = 8) -> Any:
        return new_bytearray(bytearray_contents(self).expandtabs(tabsize))

    def translate(self, table: Any, /, delete: Any = b"") -> Any:
        return new_bytearray(bytearray_contents(self).translate(table, delete))

    def lower(self) -> Any:
        return new_bytearray(bytearray_contents(self).lower())

    def upper(self) -> Any:
        return new_bytearray(bytearray_contents(self).upper())

    def swapcase(self) -> Any:
        return new_bytearray(bytearray_contents(self).swapcase())

    def capitalize(self) -> Any:
        return new_bytearray(bytearray_contents(self).capitalize())

    def title(self) -> Any:
        return new_bytearray(bytearray_contents(self).title())

    def isascii(self) -> bool:
        return bytearray_contents(self).isascii()

    def isspace(self) -> bool:
        return bytearray_contents(self).isspace()

    def isalpha(self) -> bool:
        return bytearray_contents(self).isalpha()

    def isalnum(self) -> bool:
        return bytearray_contents(self).isalnum()

    def isdigit(self) -> bool:
        return bytearray_contents(self).isdigit()

    def islower(self) -> bool:
        return bytearray_contents(self).islower()

    def isupper(self) -> bool:
        return bytearray_contents(self).isupper()

    def istitle(self) -> bool:
        return bytearray_contents(self).istitle()


@builtin("bytearray_iterator", public=False, final=True)
class BytearrayIterator(BuiltinIterator):
    _walked: Any
    _cursor: Small

    @inline
    def _advance(self) -> Any:
        array = self._walked
        index = self._cursor
        if in_bounds(index, array._byte_count):
            self._cursor = int_add(index, 1)
            return buffer_get(array._byte_store, index)
        # It stays exhausted even if the array grows.
        self._cursor = BEYOND_ANY_LENGTH
        return UNBOUND

    def __length_hint__(self) -> int:
        return count_steps(self._cursor, self._walked._byte_count, 1)
