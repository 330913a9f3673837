"""What changes a `bytearray`: its store is a private `bytes` object, of which the first `_byte_count` are in use.

Any callback may resize the array, so its fields are read after the arguments have been converted.
"""

from typing import Any

from .buffers import BUFFER_FULL_READONLY, buffer_bytes, buffer_contents, is_bytes_like
from .bytes_ import byte_value, encoded_bytes
from .calls import has_special
from .errors import memory_error, type_error, type_name, value_error
from .intrinsics import (
    UNBOUND,
    buffer_get,
    buffer_set,
    int_add,
    int_eq,
    int_lt,
    int_shr,
    int_sub,
    is_instance,
    object_new,
    text_at,
    text_len,
)
from .ints import to_small
from .iterators import is_iterable
from .markers import Small, inline, keyed, outline
from .primitives.text import buffer_as_text, buffer_clear, buffer_copy, buffer_new, buffer_read, str_find
from .sequences import BEYOND_ANY_LENGTH
from .slices import count_steps, fit_slice_bound, slice_begin, slice_end, slice_stride


@inline
def bytearray_contents(array: Any) -> bytes:
    return buffer_read(array._byte_store, 0, array._byte_count)


@inline
def bytearray_part(array: Any, start: Small, count: Small) -> bytes:
    return buffer_read(array._byte_store, start, count)


def bytearray_line_end(array: Any, start: Small, stop: Small) -> Small:
    """The index after the first line feed in `array[start:stop]`, or else `stop`."""
    found = str_find(buffer_as_text(array._byte_store), "\n", start, stop)
    return stop if int_lt(found, 0) else int_add(found, 1)


def bytearray_from(source: bytes, start: Small, count: Small) -> Any:
    store = buffer_new(count)
    buffer_copy(store, 0, source, start, count)
    return object_new(bytearray, store, count)


def new_bytearray(data: bytes) -> Any:
    return bytearray_from(data, 0, text_len(data))


def copy_bytearray(array: Any) -> Any:
    return bytearray_from(array._byte_store, 0, array._byte_count)


@inline
def set_byte_count(array: Any, count: Small) -> None:
    """The caller writes any new bytes."""
    if int_lt(text_len(array._byte_store), count):
        grow_byte_store(array, count)
    array._byte_count = count


@outline
def grow_byte_store(array: Any, count: Small) -> None:
    used = array._byte_count
    ample = int_add(int_add(used, int_shr(used, 1)), 8)
    store = buffer_new(ample if int_lt(count, ample) else count)
    buffer_copy(store, 0, array._byte_store, 0, used)
    array._byte_store = store


def resize_bytearray(array: Any, count: Small) -> None:
    used = array._byte_count
    set_byte_count(array, count)
    if int_lt(used, count):
        buffer_clear(array._byte_store, used, int_sub(count, used))


@inline
def append_byte(array: Any, byte: Small) -> None:
    used = array._byte_count
    set_byte_count(array, int_add(used, 1))
    buffer_set(array._byte_store, used, byte)


def append_bytes(array: Any, data: bytes) -> None:
    used = array._byte_count
    set_byte_count(array, int_add(used, text_len(data)))
    buffer_copy(array._byte_store, used, data, 0, text_len(data))


def overwrite_bytes(array: Any, start: Small, data: bytes) -> None:
    """Writes as to a file: the array grows as needed, and a gap holds zeros."""
    if int_lt(array._byte_count, start):
        resize_bytearray(array, start)
    if int_lt(array._byte_count, int_add(start, text_len(data))):
        set_byte_count(array, int_add(start, text_len(data)))
    buffer_copy(array._byte_store, start, data, 0, text_len(data))


def splice_bytes(array: Any, start: Small, count: Small, data: bytes) -> None:
    """`array[start : start + count] = data`"""
    size = text_len(data)
    if not int_eq(size, count):
        after = int_add(start, count)
        tail = int_sub(array._byte_count, after)
        set_byte_count(array, int_add(int_add(start, size), tail))
        buffer_copy(array._byte_store, int_add(start, size), array._byte_store, after, tail)
    buffer_copy(array._byte_store, start, data, 0, size)


def repeat_bytearray(array: Any, times: Small) -> None:
    done = array._byte_count
    if times > 0 and done > BEYOND_ANY_LENGTH // times:
        memory_error()
    total = done * times
    set_byte_count(array, total)
    store = array._byte_store
    while done < total:
        buffer_copy(store, done, store, 0, done if done + done < total else total - done)
        done += done


@keyed("encoding")
def fill_bytearray(array: Any, source: Any, encoding: Any, errors: Any) -> None:
    """`bytearray.__init__`, for an empty array."""
    if encoding is not UNBOUND or errors is not UNBOUND:
        append_bytes(array, encoded_bytes(source, encoding, errors, "bytearray"))
    elif source is UNBOUND:
        return
    elif is_instance(source, str):
        type_error("string argument without an encoding")
    elif has_special(source, "__index__"):
        count = to_small(source)
        if int_lt(count, 0):
            value_error("negative count")
        resize_bytearray(array, count)
    elif is_bytes_like(source):
        append_bytes(array, buffer_contents(source, BUFFER_FULL_READONLY))
    elif is_iterable(source):
        for item in source:
            append_byte(array, byte_value(item))
    else:
        type_error(f"cannot convert '{type_name(source)}' object to bytearray")


def extension_bytes(source: Any) -> bytes:
    """The argument of `extend`, all of which is read before the array changes."""
    if is_bytes_like(source):
        return buffer_bytes(source)
    if not is_iterable(source):
        type_error(f"can't extend bytearray with {type_name(source)}")
    collected = object_new(bytearray, b"", 0)
    for item in source:
        if is_instance(source, str) and is_instance(item, str):
            type_error("expected iterable of integers; got: 'str'")
        append_byte(collected, byte_value(item))
    return bytearray_contents(collected)


def assigned_bytes(source: Any) -> bytes:
    """The right side of a slice assignment."""
    is_number = has_special(source, "__index__") or has_special(source, "__float__") or is_instance(source, complex)
    if is_number or has_special(source, "__int__") or is_instance(source, str):
        type_error("can assign only bytes, buffers, or iterables of ints in range(0, 256)")
    if is_bytes_like(source):
        return buffer_contents(source, BUFFER_FULL_READONLY)
    collected = object_new(bytearray, b"", 0)
    fill_bytearray(collected, source, UNBOUND, UNBOUND)
    return bytearray_contents(collected)


def bytearray_span(array: Any, key: Any) -> tuple[Small, Small, Small]:
    """The start, step and count of a slice."""
    stride = slice_stride(key._slice_step)
    begin = slice_begin(key._slice_start, stride)
    end = slice_end(key._slice_stop, stride)
    start = fit_slice_bound(begin, array._byte_count, stride)
    return start, stride, count_steps(start, fit_slice_bound(end, array._byte_count, stride), stride)


def get_bytearray_slice(array: Any, key: Any) -> Any:
    start, stride, count = bytearray_span(array, key)
    source = array._byte_store
    if int_eq(stride, 1):
        return bytearray_from(source, start, count)
    store = buffer_new(count)
    for index in range(count):
        buffer_set(store, index, buffer_get(source, start))
        start = int_add(start, stride)
    return object_new(bytearray, store, count)


def set_bytearray_slice(array: Any, key: Any, data: bytes) -> None:
    if int_eq(text_len(data), 0):
        # CPython takes this for a deletion, whatever the step.
        delete_bytearray_slice(array, key)
        return
    start, stride, count = bytearray_span(array, key)
    if int_eq(stride, 1):
        splice_bytes(array, start, count, data)
        return
    if not int_eq(text_len(data), count):
        value_error(f"attempt to assign bytes of size {text_len(data)} to extended slice of size {count}")
    store = array._byte_store
    for index in range(count):
        buffer_set(store, start, text_at(data, index))
        start = int_add(start, stride)


def delete_bytearray_slice(array: Any, key: Any) -> None:
    doomed, stride, count = bytearray_span(array, key)
    if int_eq(count, 0):
        return
    if int_eq(stride, 1):
        splice_bytes(array, doomed, count, b"")
        return
    if stride < 0:
        doomed += stride * (count - 1)
        stride = -stride
    store = array._byte_store
    length = array._byte_count
    for removed in range(1, count + 1):
        kept = doomed + 1
        doomed = length if removed == count else doomed + stride
        buffer_copy(store, kept - removed, store, kept, doomed - kept)
    array._byte_count = length - count
