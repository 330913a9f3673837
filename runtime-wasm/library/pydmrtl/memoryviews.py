"""`memoryview`. Only the first dimension can be sliced, so the others are always contiguous."""

from typing import Any

from .buffers import BUFFER_FULL_READONLY, BUFFER_SIMPLE, BUFFER_WRITABLE, exported_view, is_bytes_like
from .bytes_ import as_bytes
from .bytes_hex import hex_with
from .calls import call_special, has_special
from .errors import index_error, not_implemented, type_error, type_name, value_error
from .generics import generic_alias
from .intrinsics import (
    UNBOUND,
    buffer_get,
    buffer_set,
    has_type,
    in_bounds,
    int_add,
    int_eq,
    is_instance,
    object_new,
    text_len,
)
from .ints import as_int
from .iteration import BuiltinIterator
from .iterators import count_in_iterable
from .markers import Small, builtin, getter, inline, outline
from .native_items import native_size, pack_native, unpack_native
from .operators import hash_of, same_or_equal
from .primitives.numbers import int_to_text
from .primitives.system import address_of
from .primitives.text import buffer_copy, buffer_new, buffer_read
from .sequences import BEYOND_ANY_LENGTH, index_bound, is_index, subscript_index
from .slices import slice_bounds
from .strings import str_parameter
from .text_search import c_int_argument

MAX_VIEW_DIMENSIONS = 64
BUFFER_STRIDES = 24


@builtin("memoryview", final=True)
class Memoryview:
    _exporter: Any
    """A `bytes`, `bytearray` or `array`; `None` once the view is released."""
    _exported_length: Small
    _view_offset: Small
    _view_stride: Small
    """Of the first dimension, in bytes."""
    _view_shape: tuple[int, ...]
    _view_format: str
    _view_code: str
    """The format without any `@`."""
    _view_readonly: bool
    _view_lender: Any
    """The object whose `__buffer__` made the view, with what that returned; or `None`."""

    _is_memoryview = True
    __match_sequence__ = True

    def __new__(cls, object: Any) -> Any:
        if not is_bytes_like(object):
            type_error(f"memoryview: a bytes-like object is required, not '{type_name(object)}'")
        return view_of(object)

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    def _snapshot(self, flags: int) -> bytes:
        check_view_request(self, flags)
        return view_contents(self)

    def __buffer__(self, flags: Any, /) -> Any:
        check_view_request(self, c_int_argument(flags))
        return copy_view(self)

    def __release_buffer__(self, buffer: Any, /) -> None:
        release_export(self._exporter, buffer)

    def __enter__(self) -> Any:
        return live_view(self)

    def __exit__(self, *exception: Any) -> None:
        self.release()

    def release(self) -> None:
        lender = self._view_lender
        self._exporter = None
        self._view_lender = None
        if lender is not None:
            call_special(lender[0], "__release_buffer__", lender[1])

    def __repr__(self) -> str:
        state = "released " if self._exporter is None else ""
        return f"<{state}memory at 0x{int_to_text(address_of(self), 16)}>"

    def __hash__(self) -> int:
        if not live_view(self)._view_readonly:
            value_error("cannot hash writable memoryview object")
        if self._view_code not in "Bbc":
            value_error("memoryview: hashing is restricted to formats 'B', 'b' or 'c'")
        hash_of(self._exporter)
        return hash_of(view_contents(self))

    def __eq__(self, value: Any, /) -> Any:
        return views_equal(self, value)

    def __ne__(self, value: Any, /) -> Any:
        equal = views_equal(self, value)
        return equal if equal is NotImplemented else not equal

    def __len__(self) -> int:
        if not live_view(self)._view_shape:
            type_error("0-dim memory has no length")
        return self._view_shape[0]

    def __iter__(self) -> Any:
        if not live_view(self)._view_shape:
            type_error("invalid indexing of 0-dim memory")
        if len(self._view_shape) > 1:
            not_implemented("multi-dimensional sub-views are not implemented")
        return object_new(MemoryIterator, self, 0)

    def __getitem__(self, key: Any, /) -> Any:
        live_view(self)
        if has_type(key, slice) and self._view_shape:
            return slice_view(self, key)
        if key is ... and not self._view_shape:
            return self
        return view_item(self, item_offset(self, key, False))

    def __setitem__(self, key: Any, value: Any, /) -> None:
        if live_view(self)._view_readonly:
            type_error("cannot modify read-only memory")
        if has_type(key, slice) and len(self._view_shape) == 1:
            assign_view_slice(self, key, value)
            return
        offset = item_offset(self, key, True)
        if has_type(value, int) and in_bounds(value, 256) and self._view_code == "B":
            buffer_set(viewed_store(self), offset, value)
        else:
            data = pack_native(self._view_code, value)
            buffer_copy(viewed_store(self), offset, data, 0, text_len(data))

    def __delitem__(self, key: Any, /) -> None:
        type_error("cannot modify read-only memory" if live_view(self)._view_readonly else "cannot delete memory")

    def count(self, value: Any, /) -> int:
        return count_in_iterable(self, value)

    def index(self, value: Any, start: Any = 0, stop: Any = BEYOND_ANY_LENGTH, /) -> int:
        if not live_view(self)._view_shape:
            type_error("invalid lookup on 0-dim memory")
        if len(self._view_shape) > 1:
            not_implemented("multi-dimensional lookup is not implemented")
        length = self._view_shape[0]
        first = index_bound(start, length)
        last = index_bound(stop, length)
        for index in range(first, last if last < length else length):
            if same_or_equal(view_item(self, self._view_offset + index * self._view_stride), value):
                return index
        value_error("memoryview.index(x): x not found")

    def tobytes(self, /, order: Any = "C") -> bytes:
        layout = "C" if order is None else order
        if not is_instance(layout, str):
            type_error(f"tobytes() argument 'order' must be str or None, not {type_name(order)}")
        data = view_contents(self)
        if layout not in ("C", "F", "A"):
            value_error("order must be 'C', 'F' or 'A'")
        if layout == "F" and len(self._view_shape) > 1:
            return in_column_order(data, self._view_shape, native_size(self._view_code))
        return data

    def tolist(self) -> Any:
        return nested_items(live_view(self), 0, self._view_offset)

    def hex(self, /, sep: Any = UNBOUND, bytes_per_sep: Any = 1) -> str:
        return hex_with(view_contents(self), sep, bytes_per_sep)

    def toreadonly(self) -> Any:
        view = copy_view(self)
        view._view_readonly = True
        return view

    def cast(self, /, format: Any, shape: Any = UNBOUND) -> Any:
        return cast_view(self, str_parameter(format, "cast() argument 'format'"), shape)

    @getter
    def obj(self) -> Any:
        return live_view(self)._exporter

    @getter
    def format(self) -> Any:
        return live_view(self)._view_format

    @getter
    def readonly(self) -> Any:
        return live_view(self)._view_readonly

    @getter
    def itemsize(self) -> int:
        return native_size(live_view(self)._view_code)

    @getter
    def nbytes(self) -> int:
        return span_from(live_view(self), 0)

    @getter
    def ndim(self) -> int:
        return len(live_view(self)._view_shape)

    @getter
    def shape(self) -> Any:
        return live_view(self)._view_shape

    @getter
    def strides(self) -> tuple[int, ...]:
        return tuple([stride_of(self, axis) for axis in range(len(live_view(self)._view_shape))])

    @getter
    def suboffsets(self) -> tuple[int, ...]:
        live_view(self)
        return ()

    @getter
    def c_contiguous(self) -> bool:
        return is_contiguous(live_view(self))

    contiguous = c_contiguous

    @getter
    def f_contiguous(self) -> bool:
        long_axes = [length for length in live_view(self)._view_shape if length > 1]
        return is_contiguous(self) and (len(long_axes) < 2 or span_from(self, 0) == 0)


@builtin("memory_iterator", public=False, final=True)
class MemoryIterator(BuiltinIterator):
    _walked: Any
    _cursor: Small

    def _advance(self) -> Any:
        view = self._walked
        index = self._cursor
        if not in_bounds(index, view._view_shape[0]):
            return UNBOUND
        self._cursor = int_add(index, 1)
        return view_item(view, view._view_offset + index * view._view_stride)


def view_of_bytes(exporter: Any, flags: int) -> Any:
    readonly = is_instance(exporter, bytes)
    if readonly and flags & BUFFER_WRITABLE:
        raise BufferError("Object is not writable.")
    length = text_len(as_bytes(exporter)) if is_instance(exporter, bytes) else exporter._byte_count
    return object_new(Memoryview, exporter, length, 0, 1, (length,), "B", "B", readonly, None)


def view_of(value: Any) -> Any:
    if has_type(value, Memoryview):
        return copy_view(value)
    if has_special(value, ".typed_view"):
        return value._typed_view()
    if is_instance(value, bytes) or has_special(value, ".snapshot"):
        return view_of_bytes(value, BUFFER_SIMPLE)
    lent = exported_view(value, BUFFER_FULL_READONLY)
    view = copy_view(lent)
    view._view_lender = (value, lent)
    return view


def copy_view(view: Any) -> Any:
    return object_new(
        Memoryview,
        live_view(view)._exporter,
        view._exported_length,
        view._view_offset,
        view._view_stride,
        view._view_shape,
        view._view_format,
        view._view_code,
        view._view_readonly,
        None,
    )


def release_export(exporter: Any, view: Any) -> None:
    if not has_type(view, Memoryview):
        type_error("expected a memoryview object")
    if view._exporter is not None and view._exporter is not exporter:
        value_error("memoryview's buffer does not point to this object")
    view.release()


@inline
def live_view(view: Any) -> Any:
    if view._exporter is None:
        value_error("operation forbidden on released memoryview object")
    return view


def viewed_store(view: Any) -> bytes:
    exporter = live_view(view)._exporter
    if is_instance(exporter, bytes):
        return as_bytes(exporter)
    # CPython refuses the resizing itself, but only reference counts can tell that a view is still alive.
    if not int_eq(exporter._byte_count, view._exported_length):
        raise BufferError("Existing exports of data: object cannot be re-sized")
    store: bytes = exporter._byte_store
    return store


def check_view_request(view: Any, flags: int) -> None:
    if live_view(view)._view_readonly and flags & BUFFER_WRITABLE:
        raise BufferError("memoryview: underlying buffer is not writable")
    if flags & BUFFER_STRIDES != BUFFER_STRIDES and not is_contiguous(view):
        raise BufferError("memoryview: underlying buffer is not C-contiguous")


def span_from(view: Any, axis: Small) -> Small:
    """The bytes in the items of this dimension and the later ones."""
    span = native_size(view._view_code)
    for later in range(axis, len(view._view_shape)):
        span *= view._view_shape[later]
    return span


def stride_of(view: Any, axis: Small) -> Small:
    return view._view_stride if axis == 0 else span_from(view, axis + 1)


def is_contiguous(view: Any) -> bool:
    shape = view._view_shape
    return not shape or shape[0] == 1 or view._view_stride == span_from(view, 1) or (len(shape) > 1 and shape[0] == 0)


def view_contents(view: Any) -> bytes:
    source = viewed_store(view)
    if is_contiguous(view):
        return buffer_read(source, view._view_offset, span_from(view, 0))
    row = span_from(view, 1)
    rows = buffer_new(span_from(view, 0))
    for index in range(view._view_shape[0]):
        buffer_copy(rows, index * row, source, view._view_offset + index * view._view_stride, row)
    return buffer_read(rows, 0, text_len(rows))


def in_column_order(data: bytes, shape: tuple[int, ...], size: Small) -> bytes:
    """Rearranges items so that the first index varies fastest."""
    columns = buffer_new(text_len(data))
    for target in range(text_len(data) // size):
        source = 0
        rest = target
        for length in shape:
            source = source * length + rest % length
            rest //= length
        buffer_copy(columns, target * size, data, source * size, size)
    return buffer_read(columns, 0, text_len(data))


def view_item(view: Any, offset: Small) -> Any:
    code = view._view_code
    if code == "B":
        return buffer_get(viewed_store(view), offset)
    return unpack_native(code, buffer_read(viewed_store(view), offset, native_size(code)))


def nested_items(view: Any, axis: Small, offset: Small) -> Any:
    if axis == len(view._view_shape):
        return view_item(view, offset)
    stride = stride_of(view, axis)
    return [nested_items(view, axis + 1, offset + index * stride) for index in range(view._view_shape[axis])]


def axis_offset(view: Any, axis: Small, key: Any) -> Small:
    length = view._view_shape[axis]
    index = subscript_index(key, "memoryview")
    if index < 0:
        index += length
    if not in_bounds(index, length):
        index_error(f"index out of bounds on dimension {axis + 1}")
    return index * stride_of(view, axis)


def item_offset(view: Any, key: Any, is_store: bool) -> Small:
    offset: Small = view._view_offset
    if is_index(key) and len(view._view_shape) == 1:
        return offset + axis_offset(view, 0, key)
    return offset + other_item_offset(view, key, is_store)


@outline
def other_item_offset(view: Any, key: Any, is_store: bool) -> Small:
    axes = len(view._view_shape)
    if axes == 0:
        if key is not ... and not (has_type(key, tuple) and not key):
            type_error("invalid indexing of 0-dim memory")
        return 0
    if is_index(key):
        not_implemented(("" if is_store else "multi-dimensional ") + "sub-views are not implemented")
    if is_instance(key, tuple) and all([is_index(part) for part in key]):
        if len(key) < axes:
            not_implemented("sub-views are not implemented")
        if len(key) > axes:
            type_error(f"cannot index {axes}-dimension view with {len(key)}-element tuple")
        offset = 0
        for axis in range(axes):
            offset += axis_offset(view, axis, key[axis])
        return offset
    if has_type(key, slice) or (is_instance(key, tuple) and all([has_type(part, slice) for part in key])):
        if is_store:
            not_implemented("memoryview slice assignments are currently restricted to ndim = 1")
        not_implemented("multi-dimensional slicing is not implemented")
    type_error("memoryview: invalid slice key")


def slice_view(view: Any, key: Any) -> Any:
    start, _, step, count = slice_bounds(key, view._view_shape[0])
    part = copy_view(view)
    if count > 0:
        part._view_offset += start * view._view_stride
    # With fewer than two rows the stride is never used, and may be too large to keep.
    if count > 1 or -BEYOND_ANY_LENGTH < step * view._view_stride < BEYOND_ANY_LENGTH:
        part._view_stride *= step
    part._view_shape = (count,) + view._view_shape[1:]
    return part


def assign_view_slice(view: Any, key: Any, value: Any) -> None:
    source = view_of(value)
    target = slice_view(view, key)
    if source._view_code != target._view_code or source._view_shape != target._view_shape:
        value_error("memoryview assignment: lvalue and rvalue have different structures")
    data = view_contents(source)
    source.release()
    store = viewed_store(target)
    if is_contiguous(target):
        buffer_copy(store, target._view_offset, data, 0, text_len(data))
        return
    size = native_size(target._view_code)
    for index in range(target._view_shape[0]):
        buffer_copy(store, target._view_offset + index * target._view_stride, data, index * size, size)


def views_equal(view: Any, value: Any) -> Any:
    if view._exporter is None or (has_type(value, Memoryview) and value._exporter is None):
        return view is value
    if not is_bytes_like(value):
        return NotImplemented
    other = view_of(value)
    left, right = view_contents(view), view_contents(other)
    other.release()
    if view._view_shape != other._view_shape:
        # CPython stops comparing shapes at an empty dimension.
        return len(view._view_shape) == len(other._view_shape) and view._view_shape[0] == other._view_shape[0] == 0
    if view._view_code == other._view_code and view._view_code not in "efd?":
        return left == right
    left_size, right_size = native_size(view._view_code), native_size(other._view_code)
    for index in range(text_len(left) // left_size):
        item = unpack_native(view._view_code, buffer_read(left, index * left_size, left_size))
        if item != unpack_native(other._view_code, buffer_read(right, index * right_size, right_size)):
            return False
    return True


def cast_view(view: Any, format: str, shape: Any) -> Any:
    if not is_contiguous(live_view(view)):
        type_error("memoryview: casts are restricted to C-contiguous views")
    total = span_from(view, 0)
    if total == 0 and (shape is not UNBOUND or len(view._view_shape) != 1):
        type_error("memoryview: cannot cast view with zeros in shape or strides")
    if shape is not UNBOUND:
        if not is_instance(shape, list) and not is_instance(shape, tuple):
            type_error("shape must be a list or a tuple")
        if len(shape) > MAX_VIEW_DIMENSIONS:
            value_error("memoryview: number of dimensions must not exceed 64")
        if len(view._view_shape) != 1 and len(shape) != 1:
            type_error("memoryview: cast must be 1D -> ND or ND -> 1D")
    code = format.removeprefix("@")
    size = native_size(code)
    if size == 0:
        value_error(
            "memoryview: destination format must be a native single character format prefixed with an optional '@'"
        )
    if view._view_code not in "Bbc" and code not in "Bbc":
        type_error("memoryview: cannot cast between two non-byte formats")
    if total % size != 0:
        type_error("memoryview: length is not a multiple of itemsize")
    result = copy_view(view)
    result._view_format = format
    result._view_code = code
    result._view_shape = (total // size,) if shape is UNBOUND else tuple([cast_length(length) for length in shape])
    if span_from(result, 0) != total:
        type_error("memoryview: product(shape) * itemsize != buffer size")
    result._view_stride = span_from(result, 1)
    return result


def cast_length(length: Any) -> int:
    if not is_instance(length, int):
        type_error("memoryview.cast(): elements of shape must be integers")
    if as_int(length) <= 0:
        value_error("memoryview.cast(): elements of shape must be integers > 0")
    return as_int(length)
