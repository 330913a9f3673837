"""`array.array`. It is in the core to share the store of a `bytearray`, which makes it a buffer."""

from typing import Any, NoReturn

from .buffers import buffer_bytes, is_byte_string
from .byte_stores import append_bytes, bytearray_contents, repeat_bytearray, set_byte_count, splice_bytes
from .errors import index_error, overflow_error, type_error, type_name, value_error
from .floats import to_float
from .generics import generic_alias
from .intrinsics import (
    UNBOUND,
    dict_len,
    has_type,
    in_bounds,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_mul,
    is_instance,
    object_new,
    text_at,
    text_len,
    type_of,
)
from .ints import to_index
from .iteration import BuiltinIterator
from .iterators import count_in_iterable
from .markers import Small, builtin, getter, inline, keyed, outline
from .memoryviews import Memoryview, release_export
from .operators import same_or_equal
from .primitives.data import (
    buffer_reverse,
    item_get_float,
    item_get_narrow,
    item_get_wide,
    item_set_float,
    item_set_int,
)
from .primitives.system import address_of
from .primitives.text import buffer_copy, buffer_new, buffer_read, str_from_char
from .sequences import (
    BEYOND_ANY_LENGTH,
    COMPARE_EQ,
    COMPARE_GE,
    COMPARE_GT,
    COMPARE_LE,
    COMPARE_LT,
    COMPARE_NE,
    compare_by,
    compare_unequal,
    index_bound,
    is_index,
    position_in,
    repeat_times,
    require_subclass,
    subscript_index,
    to_ssize,
)
from .slices import slice_bounds
from .strings import as_str, str_parameter

ITEM_SIGNED = 0
ITEM_UNSIGNED = 1
ITEM_FLOAT = 2
ITEM_CHARACTER = 3


@keyed("code")
def empty_array(cls: Any, code: str) -> Any:
    """Each test is of a constant, so that inference learns the type of the items."""
    if code == "b" or code == "B":
        size, limit = 1, 0x100
    elif code == "h" or code == "H":
        size, limit = 2, 0x1_0000
    elif code == "i" or code == "I" or code == "f" or code == "u" or code == "w":
        size, limit = 4, 0x1_0000_0000
    elif code == "l" or code == "L" or code == "q" or code == "Q" or code == "d":
        size, limit = 8, 0x1_0000_0000_0000_0000
    else:
        value_error("bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)")
    if code == "f" or code == "d":
        return object_new(cls, b"", 0, 0, code, ITEM_FLOAT, size, 0, 0)
    if code == "u" or code == "w":
        return object_new(cls, b"", 0, 0, code, ITEM_CHARACTER, size, 0, 0)
    if code == "B" or code == "H" or code == "I" or code == "L" or code == "Q":
        return object_new(cls, b"", 0, 0, code, ITEM_UNSIGNED, size, 0, limit)
    return object_new(cls, b"", 0, 0, code, ITEM_SIGNED, size, -(limit >> 1), limit >> 1)


def array_like(model: Any, data: bytes) -> Any:
    kind, size = model._item_kind, model._item_size
    made = object_new(Array, b"", 0, 0, model._item_code, kind, size, model._item_least, model._item_limit)
    append_array_bytes(made, data)
    return made


def recount_array(array: Any) -> None:
    array._item_count = array._byte_count // array._item_size


def append_array_bytes(array: Any, data: bytes) -> None:
    if text_len(data) % array._item_size:
        value_error("bytes length not a multiple of item size")
    append_bytes(array, data)
    recount_array(array)


def splice_array(array: Any, start: Small, count: Small, data: bytes) -> None:
    splice_bytes(array, start * array._item_size, count * array._item_size, data)
    recount_array(array)


@inline
def array_item(array: Any, index: Small) -> Any:
    kind, size = array._item_kind, array._item_size
    offset = int_mul(index, size)
    if int_eq(kind, ITEM_FLOAT):
        return item_get_float(array._byte_store, offset, size)
    if int_eq(size, 8):
        return item_get_wide(array._byte_store, offset, int_eq(kind, ITEM_SIGNED))
    number = item_get_narrow(array._byte_store, offset, size, int_eq(kind, ITEM_SIGNED))
    return array_character(number) if int_eq(kind, ITEM_CHARACTER) else number


def array_character(point: Small) -> str:
    if point > 0x10FFFF:
        value_error(f"character U+{point:x} is not in range [U+0000; U+10ffff]")
    return str_from_char(point)


@inline
def array_number(array: Any, value: Any) -> Any:
    """What to store for an item. This can run the program's code, so indices are checked after it."""
    if int_eq(array._item_kind, ITEM_FLOAT):
        return to_float(value)
    if int_eq(array._item_kind, ITEM_CHARACTER):
        return array_point(value)
    number = to_index(value)
    if not (int_le(array._item_least, number) and int_lt(number, array._item_limit)):
        array_overflow(array._item_code, number)
    return number


def array_point(value: Any) -> Small:
    if not is_instance(value, str):
        type_error(f"array item must be a unicode character, not {type_name(value)}")
    if text_len(as_str(value)) != 1:
        type_error(f"array item must be a unicode character, not a string of length {text_len(as_str(value))}")
    return text_at(as_str(value), 0)


@outline
def array_overflow(code: str, number: int) -> NoReturn:
    if code in "qQ":
        overflow_error(
            "can't convert negative int to unsigned" if code == "Q" and number < 0 else "int too big to convert"
        )
    if code in "IL":
        if number < 0:
            overflow_error("can't convert negative value to unsigned int")
        if number >> 64:
            overflow_error("Python int too large to convert to C unsigned long")
    elif number >> 63 not in (0, -1):
        overflow_error("Python int too large to convert to C long")
    # CPython first converts to the next wider type.
    if code == "i" or (code == "H" and number >> 31 not in (0, -1)):
        name = "signed integer"
    elif code == "h" or (code == "b" and number >> 15 not in (0, -1)):
        name = "signed short integer"
    elif code in "bB":
        name = "signed char" if code == "b" else "unsigned byte integer"
    else:
        name = "unsigned short" if code == "H" else "unsigned int"
    overflow_error(f"{name} is {'less than minimum' if number < 0 else 'greater than maximum'}")


@inline
def store_array_number(array: Any, index: Small, number: Any) -> None:
    size = array._item_size
    if has_type(number, float):
        item_set_float(array._byte_store, int_mul(index, size), size, number)
    else:
        item_set_int(array._byte_store, int_mul(index, size), size, number)


def append_array_item(array: Any, value: Any) -> None:
    number = array_number(array, value)
    index = array._item_count
    set_byte_count(array, int_add(array._byte_count, array._item_size))
    array._item_count = int_add(index, 1)
    store_array_number(array, index, number)


def extend_array(array: Any, source: Any) -> None:
    if not is_instance(source, Array):
        for value in source:
            append_array_item(array, value)
    elif source._item_code == array._item_code:
        append_array_bytes(array, bytearray_contents(source))
    else:
        type_error("can only extend with array of same kind")


def fill_array(array: Any, source: Any) -> None:
    code = array._item_code
    if not int_eq(array._item_kind, ITEM_CHARACTER):
        if is_instance(source, str):
            type_error(f"cannot use a str to initialize an array with typecode '{code}'")
        if is_instance(source, Array) and int_eq(source._item_kind, ITEM_CHARACTER):
            type_error(f"cannot use a unicode array to initialize an array with typecode '{code}'")
    if is_byte_string(source):
        append_array_bytes(array, buffer_bytes(source))
        return
    for value in source:
        append_array_item(array, value)


@inline
def array_position(array: Any, key: Any, message: str) -> Small:
    index = key if has_type(key, int) else subscript_index(key, "array") if is_index(key) else bad_array_key()
    return position_in(index, array._item_count, message)


@outline
def bad_array_key() -> NoReturn:
    type_error("array indices must be integers")


def array_span(array: Any, key: Any) -> tuple[Small, Small, Small]:
    """The start, step and count of a slice, whose `__index__` methods may resize the array."""
    while True:
        length = array._item_count
        start, _, step, count = slice_bounds(key, length)
        if length <= array._item_count:
            return start, step, count


def array_slice_bytes(array: Any, start: Small, step: Small, count: Small) -> bytes:
    size = array._item_size
    if step == 1:
        return buffer_read(array._byte_store, start * size, count * size)
    store = buffer_new(count * size)
    for index in range(count):
        buffer_copy(store, index * size, array._byte_store, (start + index * step) * size, size)
    return buffer_read(store, 0, count * size)


def set_array_slice(array: Any, key: Any, source: Any) -> None:
    start, step, count = array_span(array, key)
    if not is_instance(source, Array):
        type_error(f'can only assign array (not "{type_name(source)}") to array slice')
    if source._item_code != array._item_code:
        type_error("bad argument type for built-in operation")
    data, size = bytearray_contents(source), array._item_size
    if step == 1:
        splice_array(array, start, count, data)
    elif not data:
        delete_array_items(array, start, step, count)
    elif source._item_count != count:
        value_error(f"attempt to assign array of size {source._item_count} to extended slice of size {count}")
    else:
        for index in range(count):
            buffer_copy(array._byte_store, (start + index * step) * size, data, index * size, size)


def delete_array_items(array: Any, start: Small, step: Small, count: Small) -> None:
    if count == 0:
        return
    if step < 0:
        start, step = start + step * (count - 1), -step
    size, store = array._item_size, array._byte_store
    for removed in range(1, count):
        kept = start + (removed - 1) * step + 1
        buffer_copy(store, (kept - removed) * size, store, kept * size, (step - 1) * size)
    splice_array(array, start + (count - 1) * (step - 1), count, b"")


def find_array_item(array: Any, value: Any, start: Small, stop: Small) -> Small:
    while start < stop and start < array._item_count:
        if same_or_equal(array_item(array, start), value) and value == value:
            return start
        start += 1
    return -1


@keyed("op")
def compare_arrays(left: Any, right: Any, op: Small) -> Any:
    if not is_instance(right, Array):
        return NotImplemented
    index = 0
    while index < left._item_count and index < right._item_count:
        first, second = array_item(left, index), array_item(right, index)
        if first != second:
            return compare_unequal(first, second, op)
        index += 1
    return compare_by(left._item_count, right._item_count, op)


def check_text_array(array: Any, method: str) -> None:
    if not int_eq(array._item_kind, ITEM_CHARACTER):
        value_error(f"{method}() may only be called on unicode type arrays ('u' or 'w')")


@builtin("array", public=False, module="array")
class Array:
    _byte_store: bytes
    _byte_count: Small
    _item_count: Small
    _item_code: str
    _item_kind: Small
    _item_size: Small
    _item_least: int
    _item_limit: int

    __hash__ = None  # type: ignore[assignment]
    __match_sequence__ = True

    def __new__(cls, typecode: Any, initializer: Any = UNBOUND, /, **kwargs: Any) -> Any:
        require_subclass(cls, Array)
        if cls is Array and int_lt(0, dict_len(kwargs)):
            type_error("array.array() takes no keyword arguments")
        if not is_instance(typecode, str):
            type_error(f"array() argument 1 must be a unicode character, not {type_name(typecode)}")
        code = as_str(typecode)
        if text_len(code) != 1:
            type_error(f"array() argument 1 must be a unicode character, not a string of length {text_len(code)}")
        array = empty_array(cls, code)
        if initializer is not UNBOUND:
            fill_array(array, initializer)
        return array

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    def _snapshot(self, flags: int) -> bytes:
        return bytearray_contents(self)

    def _typed_view(self) -> Any:
        code = "w" if int_eq(self._item_kind, ITEM_CHARACTER) else self._item_code
        stored = "I" if code == "w" else code
        shape = (self._item_count,)
        return object_new(Memoryview, self, self._byte_count, 0, self._item_size, shape, code, stored, False, None)

    def __buffer__(self, flags: Any, /) -> Any:
        return self._typed_view()

    def __release_buffer__(self, buffer: Any, /) -> None:
        release_export(self, buffer)

    @getter
    def typecode(self) -> str:
        return self._item_code

    @getter
    def itemsize(self) -> int:
        return self._item_size

    def __repr__(self) -> str:
        start = f"{type_name(self)}('{self._item_code}'"
        if self._item_count == 0:
            return start + ")"
        if int_eq(self._item_kind, ITEM_CHARACTER):
            return f"{start}, {Array.tounicode(self)!r})"
        return f"{start}, {Array.tolist(self)!r})"

    def __reduce_ex__(self: Any, protocol: Any, /) -> Any:
        return type_of(self), (self._item_code, Array.tolist(self)), self.__getstate__()

    def __copy__(self) -> Any:
        return array_like(self, bytearray_contents(self))

    def __deepcopy__(self, memo: Any, /) -> Any:
        return array_like(self, bytearray_contents(self))

    @inline
    def __len__(self) -> Small:
        return self._item_count

    @inline
    def __iter__(self) -> Any:
        return object_new(ArrayIterator, self, 0)

    @inline
    def __getitem__(self, key: Any, /) -> Any:
        if has_type(key, slice):
            start, step, count = array_span(self, key)
            return array_like(self, array_slice_bytes(self, start, step, count))
        return array_item(self, array_position(self, key, "array index out of range"))

    @inline
    def __setitem__(self, key: Any, value: Any, /) -> None:
        if has_type(key, slice):
            set_array_slice(self, key, value)
            return
        index = array_position(self, key, "array assignment index out of range")
        number = array_number(self, value)
        if not int_lt(index, self._item_count):
            index_error("array assignment index out of range")
        store_array_number(self, index, number)

    def __delitem__(self, key: Any, /) -> None:
        if has_type(key, slice):
            start, step, count = array_span(self, key)
            delete_array_items(self, start, step, count)
        else:
            splice_array(self, array_position(self, key, "array assignment index out of range"), 1, b"")

    def __contains__(self, value: Any, /) -> bool:
        return find_array_item(self, value, 0, BEYOND_ANY_LENGTH) >= 0

    def __eq__(self, other: Any, /) -> Any:
        return compare_arrays(self, other, COMPARE_EQ)

    def __ne__(self, other: Any, /) -> Any:
        return compare_arrays(self, other, COMPARE_NE)

    def __lt__(self, other: Any, /) -> Any:
        return compare_arrays(self, other, COMPARE_LT)

    def __le__(self, other: Any, /) -> Any:
        return compare_arrays(self, other, COMPARE_LE)

    def __gt__(self, other: Any, /) -> Any:
        return compare_arrays(self, other, COMPARE_GT)

    def __ge__(self, other: Any, /) -> Any:
        return compare_arrays(self, other, COMPARE_GE)

    def __add__(self, other: Any, /) -> Any:
        if not is_instance(other, Array):
            type_error(f'can only append array (not "{type_name(other)}") to array')
        if other._item_code != self._item_code:
            type_error("bad argument type for built-in operation")
        return array_like(self, bytearray_contents(self) + bytearray_contents(other))

    def __iadd__(self, other: Any, /) -> Any:
        if not is_instance(other, Array):
            type_error(f'can only extend array with array (not "{type_name(other)}")')
        extend_array(self, other)
        return self

    def __mul__(self, count: Any, /) -> Any:
        return Array.__imul__(array_like(self, bytearray_contents(self)), count)

    __rmul__ = __mul__

    def __imul__(self, count: Any, /) -> Any:
        repeat_bytearray(self, repeat_times(count))
        recount_array(self)
        return self

    def append(self, value: Any, /) -> None:
        append_array_item(self, value)

    def extend(self, values: Any, /) -> None:
        extend_array(self, values)

    def insert(self, index: Any, value: Any, /) -> None:
        wanted = to_ssize(index)
        number = array_number(self, value)
        place = index_bound(wanted, self._item_count)
        if place > self._item_count:
            place = self._item_count
        splice_array(self, place, 0, bytes(self._item_size))
        store_array_number(self, place, number)

    def pop(self, index: Any = -1, /) -> Any:
        wanted = to_ssize(index)
        if self._item_count == 0:
            index_error("pop from empty array")
        place = position_in(wanted, self._item_count, "pop index out of range")
        item = array_item(self, place)
        splice_array(self, place, 1, b"")
        return item

    def remove(self, value: Any, /) -> None:
        place = find_array_item(self, value, 0, BEYOND_ANY_LENGTH)
        if place < 0:
            value_error("array.remove(x): x not in array")
        if place < self._item_count:
            splice_array(self, place, 1, b"")

    def clear(self) -> None:
        self._byte_count = self._item_count = 0

    def count(self, value: Any, /) -> int:
        return count_in_iterable(self, value) if value == value else 0

    def index(self, value: Any, start: Any = 0, stop: Any = BEYOND_ANY_LENGTH, /) -> int:
        place = find_array_item(self, value, index_bound(start, self._item_count), index_bound(stop, self._item_count))
        if place < 0:
            value_error("array.index(x): x not in array")
        return place

    def reverse(self) -> None:
        buffer_reverse(self._byte_store, 0, self._byte_count)
        Array.byteswap(self)

    def byteswap(self) -> None:
        for offset in range(0, self._byte_count, self._item_size):
            buffer_reverse(self._byte_store, offset, self._item_size)

    def buffer_info(self) -> tuple[int, int]:
        return address_of(self._byte_store) if self._item_count else 0, self._item_count

    def tobytes(self) -> bytes:
        return bytearray_contents(self)

    def frombytes(self, buffer: Any, /) -> None:
        if is_instance(buffer, Array) and buffer._item_size != 1:
            type_error("a bytes-like object is required")
        append_array_bytes(self, buffer_bytes(buffer))

    def tolist(self) -> list[Any]:
        return [array_item(self, index) for index in range(self._item_count)]

    def fromlist(self, values: Any, /) -> None:
        if not is_instance(values, list):
            type_error("arg must be list")
        added = array_like(self, b"")
        extend_array(added, values)
        append_array_bytes(self, bytearray_contents(added))

    def tounicode(self) -> str:
        check_text_array(self, "tounicode")
        offsets = range(0, self._byte_count, 4)
        return "".join([array_character(item_get_narrow(self._byte_store, offset, 4, False)) for offset in offsets])

    def fromunicode(self, text: Any, /) -> None:
        characters = str_parameter(text, "fromunicode() argument")
        check_text_array(self, "fromunicode")
        extend_array(self, characters)

    def tofile(self, file: Any, /) -> None:
        if self._item_count:
            file.write(bytearray_contents(self))

    def fromfile(self, file: Any, count: Any, /) -> None:
        wanted = to_ssize(count) * self._item_size
        if wanted < 0:
            value_error("negative count")
        data = file.read(wanted)
        if not is_instance(data, bytes):
            type_error("read() didn't return bytes")
        append_array_bytes(self, buffer_bytes(data))
        if len(data) != wanted:
            raise EOFError("read() didn't return enough bytes")


@builtin("arrayiterator", public=False, final=True, module="array")
class ArrayIterator(BuiltinIterator):
    _walked: Any
    _cursor: Small

    @inline
    def _advance(self) -> Any:
        array = self._walked
        index = self._cursor
        if not in_bounds(index, array._item_count):
            self._cursor = BEYOND_ANY_LENGTH
            return UNBOUND
        self._cursor = int_add(index, 1)
        return array_item(array, index)
