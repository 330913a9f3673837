"""Reads and writes the messages of a library, as `docs/abi.md` lays them out.

The code that `build --lib` generates does the same for containers and classes, one function for each type.
"""

from typing import Any, NoReturn

from pydmrtl.buffers import buffer_bytes, is_bytes_like
from pydmrtl.errors import overflow_error, type_error, type_name, value_error
from pydmrtl.floats import as_float, float_is_finite, int_to_float
from pydmrtl.intrinsics import buffer_get, buffer_set, has_type, is_instance, is_small, text_len
from pydmrtl.ints import as_int
from pydmrtl.markers import Small, inline, outline
from pydmrtl.primitives.boundary import (
    float_as_single,
    wire_address,
    wire_count,
    wire_float,
    wire_int,
    wire_set_count,
    wire_set_float,
    wire_set_int,
)
from pydmrtl.primitives.numbers import int_bit_length, int_pack, int_unpack
from pydmrtl.primitives.text import buffer_copy, buffer_new, buffer_read, decode_checked, encode_checked
from pydmrtl.strings import as_str

ABSENT = 0
NONE = 1
FALSE = 2
TRUE = 3
INT = 4
BIG_INT = 5
FLOAT = 6
STR = 7
BYTES = 8
LIST = 9
TUPLE = 10
SET = 11
DICT = 12
RECORD = 13
FLOATS = 14
DECIMAL = 15
DATE = 16
DATETIME = 17
TIME = 18
TIMEDELTA = 19
HANDLE = 20
CALLBACK = 21
OPAQUE = 22
# What a message calls the value of each tag, in ten characters.
TAG_NAMES = (
    "          None      bool      bool      int       int       float     str       bytes     list      "
    "tuple     set       dict      dict      list      Decimal   date      datetime  time      timedelta "
    "instance  function  "
)

UTF8 = 0x110000
SURROGATE_PASS = 5
LEAST_CAPACITY = 0x100
# A larger buffer is let go when a small message follows.
KEPT_CAPACITY = 0x10_0000

message = b""
position = 0
last_handle = 0


class Mismatch(BaseException):
    """A value does not have its annotated type. Whoever knows which value that is turns this into a `TypeError`."""

    complaint: str


@outline
def refuse(complaint: str) -> NoReturn:
    mismatch = Mismatch()
    mismatch.complaint = complaint
    raise mismatch


@outline
def refuse_inside(mismatch: Mismatch, step: str) -> NoReturn:
    refuse(step + mismatch.complaint)


@outline
def refuse_at(mismatch: Mismatch, index: int) -> NoReturn:
    refuse_inside(mismatch, f"[{index}]")


@outline
def wrong_class(expected: str, got: str) -> NoReturn:
    refuse(f" must be {expected}, not {got}")


@inline
def wrong_value(expected: str, value: Any) -> NoReturn:
    wrong_class(expected, "None" if value is None else type_name(value))


@outline
def wrong_tag(expected: str, tag: Small) -> NoReturn:
    if tag == ABSENT:
        refuse(" is missing")
    if tag == OPAQUE:
        wrong_class(expected, read_text())
    name = TAG_NAMES[tag * 10 : tag * 10 + 10]
    wrong_class(expected, name[: name.find(" ")])


def make_room(size: Small) -> Small:
    """Gives the address at which the host may write a message of this size."""
    global message
    capacity = text_len(message)
    if size > capacity or capacity == 0 or (capacity > KEPT_CAPACITY and size < capacity // 16):
        message = b""
        message = buffer_new(size + LEAST_CAPACITY)
    return address()


def address() -> Small:
    return wire_address(message)


def set_aside() -> tuple[bytes, Small]:
    """Starts a new message, since a call of the host may come while another is half read or half written."""
    global message, position
    outer = message, position
    message, position = buffer_new(LEAST_CAPACITY), 0
    return outer


def take_up(outer: tuple[bytes, Small]) -> None:
    global message, position
    message, position = outer


def tell() -> Small:
    return position


def seek(to: Small) -> None:
    global position
    position = to


def advance(count: Small) -> Small:
    """Passes over bytes that are to be read, and gives their start."""
    global position
    start = position
    position = start + count
    if position > text_len(message):
        value_error("the host's message is cut short")
    return start


def reserve(count: Small) -> Small:
    """Passes over bytes that are to be written, and gives their start. It may replace `message`."""
    global position
    start = position
    if start + count > text_len(message):
        grow(start + count)
    position = start + count
    return start


@outline
def grow(needed: Small) -> None:
    global message
    larger = buffer_new(needed + needed // 2 + LEAST_CAPACITY)
    buffer_copy(larger, 0, message, 0, position)
    message = larger


def read_byte() -> Small:
    return buffer_get(message, advance(1))


def read_count() -> Small:
    return wire_count(message, advance(4))


def read_int() -> int:
    return wire_int(message, advance(8))


def read_float() -> float:
    return wire_float(message, advance(8))


def read_bytes() -> bytes:
    count = read_count()
    return buffer_read(message, advance(count), count)


def read_text() -> str:
    return decode_checked(read_bytes(), UTF8, SURROGATE_PASS)


def peek() -> Small:
    tag = read_byte()
    seek(position - 1)
    return tag


def skips_absent() -> bool:
    if read_byte() == ABSENT:
        return True
    seek(position - 1)
    return False


def skip_value() -> None:
    waiting = 1
    while waiting:
        waiting -= 1
        tag = read_byte()
        if tag == INT or tag == FLOAT or tag == TIMEDELTA or tag == HANDLE:
            advance(8)
        elif tag > TRUE:
            count = read_count()
            if LIST <= tag <= RECORD:
                waiting += count if tag < DICT else 2 * count
            elif tag != CALLBACK:
                advance(8 * count if tag == FLOATS else count)


def get_none() -> None:
    tag = read_byte()
    if tag > NONE:
        wrong_tag("None", tag)


def get_bool() -> bool:
    tag = read_byte()
    if tag != TRUE and tag != FALSE:
        wrong_tag("bool", tag)
    return tag == TRUE


def get_int(expected: str = "int") -> int:
    tag = read_byte()
    return read_int() if tag == INT else other_int(tag, expected)


@outline
def other_int(tag: Small, expected: str) -> int:
    if tag == BIG_INT:
        return int_unpack(read_bytes(), True, True)
    # JavaScript's integer arithmetic can give -0, which travels as a float.
    if tag == FLOAT and read_float() == 0.0:
        return 0
    wrong_tag(expected, tag)


def get_int_key() -> int:
    """A key of a record, since JavaScript's objects turn numbers into strings."""
    text = get_str()
    try:
        return int(text)
    except ValueError:
        wrong_class("int", "str")


def get_fixed(expected: str, least: int, most: int) -> int:
    value = get_int(expected)
    if not least <= value <= most:
        refuse(f" is outside the range of {expected}")
    return value


def get_float(expected: str = "float") -> float:
    tag = read_byte()
    if tag == FLOAT:
        return read_float()
    return int_to_float(read_int() if tag == INT else other_int(tag, expected))


def nearest_single(value: float) -> float:
    return float_as_single(value)


def get_single() -> float:
    return float_as_single(get_float("f32"))


def get_str(expected: str = "str") -> str:
    tag = read_byte()
    if tag != STR:
        wrong_tag(expected, tag)
    return read_text()


def get_bytes() -> bytes:
    tag = read_byte()
    if tag != BYTES:
        wrong_tag("bytes", tag)
    return read_bytes()


def open_container(expected: str, tags: Small) -> Small:
    """Gives the number of items. `tags` has a bit for each tag that will do."""
    tag = read_byte()
    if not tags >> tag & 1:
        wrong_tag(expected, tag)
    return read_count()


def write_byte(byte: Small) -> None:
    at = reserve(1)
    buffer_set(message, at, byte)


def write_count(count: Small) -> None:
    at = reserve(4)
    wire_set_count(message, at, count)


def write_int(value: Small) -> None:
    at = reserve(8)
    wire_set_int(message, at, value)


def write_float(value: float) -> None:
    at = reserve(8)
    wire_set_float(message, at, value)


def write_bytes(tag: Small, data: bytes) -> None:
    write_byte(tag)
    write_count(text_len(data))
    at = reserve(text_len(data))
    buffer_copy(message, at, data, 0, text_len(data))


def write_text(tag: Small, text: str) -> None:
    write_bytes(tag, encode_checked(text, UTF8, SURROGATE_PASS))


def begin_container(tag: Small) -> Small:
    """Gives the place of the count, which is known only after the items."""
    write_byte(tag)
    return reserve(4)


def end_container(at: Small, count: Small) -> None:
    wire_set_count(message, at, count)


def put_none(value: Any) -> None:
    if value is not None:
        wrong_value("None", value)
    write_byte(NONE)


@inline
def checked_bool(value: Any) -> bool:
    if not has_type(value, bool):
        wrong_value("bool", value)
    return value


def put_bool(value: Any) -> None:
    write_byte(TRUE if checked_bool(value) else FALSE)


@inline
def checked_int(value: Any, expected: str) -> int:
    if not is_instance(value, int):
        wrong_value(expected, value)
    return as_int(value)


def put_int(value: Any) -> None:
    whole = checked_int(value, "int")
    if is_small(whole):
        write_byte(INT)
        write_int(whole)
    else:
        write_bytes(BIG_INT, int_pack(whole, int_bit_length(whole) // 8 + 1, True))


def put_fixed(value: Any, expected: str, least: int, most: int) -> None:
    whole = checked_int(value, expected)
    if not least <= whole <= most:
        overflow_error(f"the value does not fit {expected}")
    put_int(whole)


@inline
def checked_float(value: Any) -> float:
    if is_instance(value, float):
        return as_float(value)
    return int_to_float(checked_int(value, "float"))


def put_float(value: Any) -> None:
    real = checked_float(value)
    write_byte(FLOAT)
    write_float(real)


@inline
def fits_single(value: float) -> bool:
    """From halfway between the greatest `f32` and 2**128, a value would round to infinity."""
    return -3.4028235677973366e38 < value < 3.4028235677973366e38 or not float_is_finite(value)


def put_single(value: Any) -> None:
    real = checked_float(value)
    if not fits_single(real):
        overflow_error("the value does not fit f32")
    put_float(float_as_single(real))


def put_str(value: Any) -> None:
    if not is_instance(value, str):
        wrong_value("str", value)
    write_text(STR, as_str(value))


def put_bytes(value: Any) -> None:
    if not is_bytes_like(value):
        wrong_value("bytes", value)
    write_bytes(BYTES, buffer_bytes(value))


def put_handle(kind: Small, instances: dict[int, Any], instance: Any) -> None:
    global last_handle
    last_handle = last_handle % 0xFFFF_FFFF + 1
    while last_handle in instances:
        last_handle = last_handle % 0xFFFF_FFFF + 1
    write_byte(HANDLE)
    write_count(kind)
    write_count(last_handle)
    instances[last_handle] = instance


def held_instance(instances: dict[int, Any], expected: str) -> Any:
    handle = read_count()
    if handle not in instances:
        wrong_class(expected, "an instance that has been freed")
    return instances[handle]


@outline
def name_the_value(subject: str, mismatch: Mismatch) -> NoReturn:
    try:
        type_error(subject + mismatch.complaint)
    except TypeError as error:
        error.__suppress_context__ = True
        raise
