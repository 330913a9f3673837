"""Converts between values and the bytes of C structures. Native sizes are those of 64-bit Linux."""

from typing import Any, NoReturn

from _native import read_only

from pydmrtl.buffers import buffer_bytes, is_byte_string, is_bytearray, is_bytes_like
from pydmrtl.calls import has_special
from pydmrtl.classes import make_native
from pydmrtl.errors import index_error, overflow_error, type_error, type_name
from pydmrtl.floats import float_is_finite, to_float
from pydmrtl.intrinsics import buffer_set, float_abs, has_type, is_instance, text_at, text_len
from pydmrtl.ints import to_index
from pydmrtl.native_items import float_from_bits, native_float_bits, native_size
from pydmrtl.primitives.data import (
    buffer_reverse,
    item_get_float,
    item_get_narrow,
    item_get_wide,
    item_set_float,
    item_set_int,
)
from pydmrtl.primitives.text import buffer_copy, buffer_new, buffer_read, bytes_as_latin1
from pydmrtl.sequences import fits_ssize, to_ssize
from pydmrtl.strings import as_str

__all__ = ["calcsize", "pack", "pack_into", "unpack", "unpack_from", "iter_unpack", "Struct", "error"]
__native__ = True

_MAX_SIZE = 0x7FFF_FFFF_FFFF_FFFF
# The least magnitudes that round to infinity in 32 and in 16 bits.
_SINGLE_LIMIT = 3.4028235677973366e38
_HALF_LIMIT = 65520.0


class error(Exception):
    pass


def _fail(message: str) -> NoReturn:
    raise error(message)


class _Field:
    """A run of items of one code. A string is one item."""

    __slots__ = ("code", "count", "offset", "signed", "size")

    def __init__(self, code: str, offset: int, size: int, count: int) -> None:
        self.code = code
        self.offset = offset
        self.size = size
        self.count = count
        self.signed = code in "bhilqn"


class _Layout:
    __slots__ = ("count", "fields", "format", "is_big", "is_native", "size")

    def __init__(self, format: str) -> None:
        order = format[0] if format and format[0] in "@=<>!" else ""
        self.format = format
        self.is_native = order == "" or order == "@"
        self.is_big = order == ">" or order == "!"
        self.fields: list[_Field] = []
        self.size = self.count = 0
        repeat = -1
        for code in format[len(order) :]:
            if "0" <= code <= "9":
                repeat = (repeat * 10 if repeat > 0 else 0) + ord(code) - 48
            elif repeat >= 0 or code not in " \t\n\r\v\f":
                self.add(code, repeat if repeat >= 0 else 1)
                repeat = -1
            if repeat > _MAX_SIZE or self.size > _MAX_SIZE:
                _fail("total struct size too long")
        if repeat >= 0:
            _fail("repeat count given without format specifier")

    def add(self, code: str, count: int) -> None:
        if code in "xsp":
            if code != "x":
                self.fields.append(_Field(code, self.size, count, 1))
                self.count += 1
            self.size += count
            return
        alignment = size = native_size(code.lower() if code in "FD" else code)
        if size == 0 or (code in "nNP" and not self.is_native):
            _fail("bad char in struct format")
        if code in "FD":
            size *= 2
        if self.is_native:
            self.size += -self.size % alignment
        elif code in "lL":
            size = 4
        self.fields.append(_Field(code, self.size, size, count))
        self.size += size * count
        self.count += count


_layouts: dict[str, _Layout] = {}


def _layout_of(format: Any) -> _Layout:
    if is_instance(format, str):
        text = as_str(format)
    elif is_instance(format, bytes):
        text = bytes_as_latin1(buffer_bytes(format))
    else:
        type_error(f"Struct() argument 1 must be a str or bytes object, not {type_name(format)}")
    layout = _layouts.get(text)
    if layout is None:
        if is_instance(format, str) and not text.isascii():
            text.encode("ascii")
        if "\0" in text:
            _fail("embedded null character")
        layout = _Layout(text)
        if len(_layouts) >= 100:
            _layouts.clear()
        _layouts[text] = layout
    return layout


def _clearcache() -> None:
    _layouts.clear()


def _pack_int(store: bytes, offset: int, field: _Field, layout: _Layout, value: Any) -> None:
    if not has_special(value, "__index__"):
        _fail("required argument is not an integer")
    number = to_index(value)
    bits = field.size * 8
    excess = number >> bits - 1 if field.signed or (field.code == "P" and number < 0) else number >> bits
    if excess != 0 and (excess != -1 or not (field.signed or field.code == "P")):
        if field.code == "P":
            _fail("int too large to convert")
        least, limit = (-1 << bits - 1, 1 << bits - 1) if field.signed else (0, 1 << bits)
        _fail(f"'{field.code}' format requires {least} <= number <= {limit - 1}")
    item_set_int(store, offset, field.size, number)
    if layout.is_big:
        buffer_reverse(store, offset, field.size)


def _overflows(value: float, size: int) -> bool:
    return size < 8 and float_is_finite(value) and float_abs(value) >= (_HALF_LIMIT if size == 2 else _SINGLE_LIMIT)


def _pack_float(store: bytes, offset: int, size: int, layout: _Layout, value: float) -> None:
    if _overflows(value, size):
        overflow_error(f"float too large to pack with {'e' if size == 2 else 'f'} format")
    if size == 2:
        item_set_int(store, offset, 2, native_float_bits("e", value))
    else:
        item_set_float(store, offset, size, value)
    if layout.is_big:
        buffer_reverse(store, offset, size)


def _real(value: Any) -> float:
    if has_type(value, float):
        return value
    try:
        return to_float(value)
    except (TypeError, OverflowError):  # fmt: skip
        pass
    _fail("required argument is not a float")


def _pack_string(store: bytes, field: _Field, value: Any) -> None:
    if not is_byte_string(value):
        _fail(f"argument for '{field.code}' must be a bytes object")
    data = buffer_bytes(value)
    prefix = 1 if field.code == "p" else 0
    if field.size > 0:
        length = min(text_len(data), field.size - prefix)
        buffer_copy(store, field.offset + prefix, data, 0, length)
        if prefix:
            buffer_set(store, field.offset, min(length, 255))


def _pack_item(store: bytes, offset: int, field: _Field, layout: _Layout, value: Any) -> None:
    code = field.code
    if code in "bBhHiIlLqQnNP":
        _pack_int(store, offset, field, layout, value)
    elif code in "dfe":
        real = _real(value)
        if is_instance(value, int) and _overflows(real, field.size):
            _fail("int too large to convert")
        _pack_float(store, offset, field.size, layout, real)
    elif code in "sp":
        _pack_string(store, field, value)
    elif code == "?":
        buffer_set(store, offset, 1 if value else 0)
    elif code == "c":
        if not is_instance(value, bytes) or len(value) != 1:
            _fail("char format requires a bytes object of length 1")
        buffer_set(store, offset, text_at(buffer_bytes(value), 0))
    else:
        number = value.__complex__() if has_special(value, "__complex__") else value
        if not (is_instance(number, complex) or has_special(number, "__float__") or has_special(number, "__index__")):
            _fail("required argument is not a complex")
        half = field.size // 2
        _pack_float(store, offset, half, layout, number.real if is_instance(number, complex) else to_float(number))
        _pack_float(store, offset + half, half, layout, number.imag if is_instance(number, complex) else 0.0)


def _pack(layout: _Layout, values: tuple[Any, ...], name: str) -> bytes:
    if len(values) != layout.count:
        _fail(f"{name} expected {layout.count} items for packing (got {len(values)})")
    store = buffer_new(min(layout.size, 1 << 32))
    index = 0
    for field in layout.fields:
        for repeat in range(field.count):
            _pack_item(store, field.offset + repeat * field.size, field, layout, values[index])
            index += 1
    return buffer_read(store, 0, layout.size)


def _pack_into(layout: _Layout, buffer: Any, offset: Any, values: tuple[Any, ...]) -> None:
    if len(values) != layout.count:
        _pack(layout, values, "pack_into")
    target: Any = buffer
    if not is_bytearray(buffer):
        if is_instance(buffer, bytes) or not is_bytes_like(buffer) or memoryview(buffer).readonly:
            type_error(f"argument must be read-write bytes-like object, not {type_name(buffer)}")
        target = memoryview(buffer).cast("B")
    start, size, length = to_index(offset), layout.size, len(target)
    if not fits_ssize(start):
        index_error("cannot fit 'int' into an index-sized integer")
    if start < 0:
        if start + size > 0:
            _fail(f"no space to pack {size} bytes at offset {start}")
        start = _from_end(start, length)
    if length - start < size:
        _too_short("pack_into", "packing", size, start, length)
    target[start : start + size] = _pack(layout, values, "pack_into")


def _from_end(offset: int, length: int) -> int:
    if offset + length < 0:
        _fail(f"offset {offset} out of range for {length}-byte buffer")
    return offset + length


def _too_short(name: str, action: str, size: int, start: int, length: int) -> NoReturn:
    needs = f"{name} requires a buffer of at least {size + start} bytes for {action} {size} bytes"
    _fail(f"{needs} at offset {start} (actual buffer size is {length})")


def _unpack_item(data: bytes, offset: int, size: int, field: _Field, is_big: bool) -> Any:
    code = field.code
    if code in "sc":
        return buffer_read(data, offset, size)
    if code == "p":
        return buffer_read(data, offset + 1, min(text_at(data, offset), size - 1)) if size else b""
    if code == "?":
        return text_at(data, offset) != 0
    if is_big and size > 1:
        swapped = buffer_new(size)
        buffer_copy(swapped, 0, data, offset, size)
        buffer_reverse(swapped, 0, size)
        data, offset = swapped, 0
    if code in "df":
        return item_get_float(data, offset, size)
    if code == "e":
        return float_from_bits(item_get_narrow(data, offset, 2, False), 2)
    if code in "DF":
        first, second = item_get_float(data, offset, size // 2), item_get_float(data, offset + size // 2, size // 2)
        return complex(second, first) if is_big else complex(first, second)
    return item_get_wide(data, offset, field.signed) if size == 8 else item_get_narrow(data, offset, size, field.signed)


def _unpack_at(layout: _Layout, data: bytes, start: int) -> tuple[Any, ...]:
    values = []
    for field in layout.fields:
        for repeat in range(field.count):
            offset = start + field.offset + repeat * field.size
            values.append(_unpack_item(data, offset, field.size, field, layout.is_big))
    return tuple(values)


def _unpack(layout: _Layout, buffer: Any) -> tuple[Any, ...]:
    data = buffer_bytes(buffer)
    if text_len(data) != layout.size:
        _fail(f"unpack requires a buffer of {layout.size} bytes")
    return _unpack_at(layout, data, 0)


def _unpack_from(layout: _Layout, buffer: Any, offset: Any) -> tuple[Any, ...]:
    # Copying all of a large buffer for each record would take quadratic time.
    source: Any = buffer
    if not is_byte_string(buffer):
        source = memoryview(buffer).cast("B") if is_bytes_like(buffer) and len(buffer) > 64 else buffer_bytes(buffer)
    start, size, length = to_ssize(offset), layout.size, len(source)
    if start < 0:
        if start + size > 0:
            _fail(f"not enough data to unpack {size} bytes at offset {start}")
        start = _from_end(start, length)
    if length - start < size:
        _too_short("unpack_from", "unpacking", size, start, length)
    if has_type(source, bytes):
        return _unpack_at(layout, source, start)
    return _unpack_at(layout, buffer_bytes(source[start : start + size]), 0)


class unpack_iterator:
    __slots__ = ("_data", "_layout", "_start")

    def __init__(self, layout: _Layout, buffer: Any) -> None:
        if layout.size == 0:
            _fail("cannot iteratively unpack with a struct of length 0")
        self._layout = layout
        self._data = buffer_bytes(buffer)
        self._start = 0
        if text_len(self._data) % layout.size:
            _fail(f"iterative unpacking requires a buffer of a multiple of {layout.size} bytes")

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> tuple[Any, ...]:
        start = self._start
        if start >= text_len(self._data):
            raise StopIteration
        self._start = start + self._layout.size
        return _unpack_at(self._layout, self._data, start)

    def __length_hint__(self) -> int:
        return (text_len(self._data) - self._start) // self._layout.size


class Struct:
    """A format that is parsed once."""

    __slots__ = ("__weakref__", "_layout")

    def __init__(self, format: Any) -> None:
        self._layout = _layout_of(format)

    @read_only("_struct.Struct")
    def format(self) -> str:
        return self._layout.format

    @read_only("_struct.Struct")
    def size(self) -> int:
        return self._layout.size

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._layout.format!r})"

    def pack(self, /, *values: Any) -> bytes:
        return _pack(self._layout, values, "pack")

    def pack_into(self, buffer: Any, offset: Any, /, *values: Any) -> None:
        _pack_into(self._layout, buffer, offset, values)

    def unpack(self, buffer: Any, /) -> tuple[Any, ...]:
        return _unpack(self._layout, buffer)

    def unpack_from(self, /, buffer: Any, offset: Any = 0) -> tuple[Any, ...]:
        return _unpack_from(self._layout, buffer, offset)

    def iter_unpack(self, buffer: Any, /) -> Any:
        return unpack_iterator(self._layout, buffer)


make_native(Struct, "_struct")
make_native(unpack_iterator, "_struct", True)


def calcsize(format: Any, /) -> int:
    """The number of bytes that the format describes."""
    return _layout_of(format).size


def pack(format: Any, /, *values: Any) -> bytes:
    """The values as bytes."""
    return _pack(_layout_of(format), values, "pack")


def pack_into(format: Any, buffer: Any, offset: Any, /, *values: Any) -> None:
    """Writes the values into a buffer."""
    _pack_into(_layout_of(format), buffer, offset, values)


def unpack(format: Any, buffer: Any, /) -> tuple[Any, ...]:
    """The values in a buffer of exactly the format's size."""
    return _unpack(_layout_of(format), buffer)


def unpack_from(format: Any, /, buffer: Any, offset: Any = 0) -> tuple[Any, ...]:
    """The values at an offset of a buffer."""
    return _unpack_from(_layout_of(format), buffer, offset)


def iter_unpack(format: Any, buffer: Any, /) -> Any:
    """The values of each record in a buffer."""
    return unpack_iterator(_layout_of(format), buffer)
