"""`bytes`. It has the layout of a Latin-1 `str`, so most methods run the code of `str`."""

from typing import Any

from .buffers import BUFFER_FULL_READONLY, buffer_bytes, buffer_contents, is_byte_string, is_bytearray, is_bytes_like
from .bytes_hex import bytes_from_hex, hex_with
from .codecs import decode_bytes, encode_text
from .errors import type_error, type_name, unwrap, value_error
from .intrinsics import (
    UNBOUND,
    has_type,
    in_bounds,
    int_add,
    int_le,
    int_lt,
    is_instance,
    list_append,
    object_new,
    text_at,
    text_len,
)
from .ints import to_index, to_small
from .iteration import BuiltinIterator
from .markers import Small, builtin, inline, keyed
from .memoryviews import view_of_bytes
from .operators import call_special, has_special, object_as_bool
from .percent import percent_format
from .primitives.text import (
    bytes_as_latin1,
    bytes_repr,
    latin1_as_bytes,
    str_ascii_case,
    str_compare,
    str_concat,
    str_count,
    str_equal,
    str_from_char,
    str_from_points,
    str_hash,
    str_isascii,
    str_join,
    str_pad,
    str_repeat,
    str_replace,
)
from .sequences import require_subclass
from .strings import as_str, check_joinable, encoding_parameter, slice_text, str_parameter, text_position
from .text_search import (
    c_int_argument,
    expand_tabs,
    find_first,
    find_last,
    has_affix,
    has_point,
    is_all_space,
    missing_width,
    pad_both,
    pad_zeros,
    partition_first,
    partition_last,
    repeat_text,
    rsplit_at,
    rsplit_space,
    search_start,
    search_stop,
    size_argument,
    split_at,
    split_lines,
    split_space,
    strip_chars,
    strip_space,
    without_prefix,
    without_suffix,
)
from .tuples import as_tuple

# The rules of `str_ascii_case`.
UPPER_NEVER = 0
UPPER_ALWAYS = 1
UPPER_IF_LOWER = 2
UPPER_IF_FIRST = 4
UPPER_AT_WORD_START = 8

# The bits that `byte_classes` gives.
LOWER_BYTE = 1
UPPER_BYTE = 2
LETTER_BYTE = 3
DIGIT_BYTE = 4
OTHER_BYTE = 8


@inline
def as_bytes(value: Any) -> bytes:
    if has_type(value, bytes):
        return value
    return unwrap(value, bytes)


@inline
def bytes_text(value: Any) -> str:
    return bytes_as_latin1(as_bytes(value))


def bytes_argument(value: Any) -> str:
    return bytes_as_latin1(buffer_bytes(value))


def bytes_or_byte(value: Any) -> str:
    if is_bytes_like(value):
        return bytes_argument(value)
    if not has_special(value, "__index__"):
        type_error(f"argument should be integer or bytes-like object, not '{type_name(value)}'")
    return str_from_char(byte_value(value))


@inline
def byte_value(value: Any) -> Small:
    byte = to_index(value)
    if not in_bounds(byte, 256):
        value_error("byte must be in range(0, 256)")
    return byte


def contained_bytes(value: Any) -> str:
    return str_from_char(byte_value(value)) if has_special(value, "__index__") else bytes_argument(value)


def fill_byte(value: Any, method: str) -> Small:
    if not is_byte_string(value):
        found = "None" if value is None else type_name(value)
        type_error(f"{method}() argument 2 must be a byte string of length 1, not {found}")
    data = buffer_bytes(value)
    if text_len(data) != 1:
        found = f"a {'bytearray' if is_bytearray(value) else 'bytes'} object of length {text_len(data)}"
        type_error(f"{method}(): argument 2 must be a byte string of length 1, not {found}")
    return text_at(data, 0)


def call_bytes(value: Any) -> Any:
    result = call_special(value, "__bytes__")
    if not is_instance(result, bytes):
        type_error(f"__bytes__ returned non-bytes (type {type_name(result)})")
    return result


@keyed("encoding")
def encoded_bytes(source: Any, encoding: Any, errors: Any, maker: str) -> bytes:
    codec = "" if encoding is UNBOUND else encoding_parameter(encoding, maker + "() argument 'encoding'")
    handler = "strict" if errors is UNBOUND else str_parameter(errors, maker + "() argument 'errors'")
    if not is_instance(source, str):
        type_error(f"{'errors' if encoding is UNBOUND else 'encoding'} without a string argument")
    if encoding is UNBOUND:
        type_error("string argument without an encoding")
    return encode_text(as_str(source), codec, handler)


@keyed("encoding")
def new_bytes(source: Any, encoding: Any, errors: Any) -> Any:
    if encoding is not UNBOUND or errors is not UNBOUND:
        return encoded_bytes(source, encoding, errors, "bytes")
    if source is UNBOUND:
        return b""
    if has_special(source, "__bytes__"):
        return call_bytes(source)
    if is_instance(source, str):
        type_error("string argument without an encoding")
    if has_special(source, "__index__"):
        count = to_small(source)
        if count < 0:
            value_error("negative count")
        return latin1_as_bytes(str_repeat("\0", count))
    return bytes_from_iterable(source)


def bytes_from_iterable(source: Any) -> bytes:
    if is_bytes_like(source):
        return buffer_contents(source, BUFFER_FULL_READONLY)
    if is_instance(source, str) or not (has_special(source, "__iter__") or has_special(source, "__getitem__")):
        type_error(f"cannot convert '{type_name(source)}' object to bytes")
    points: list[int] = []
    for item in source:
        byte = to_index(item)
        if not in_bounds(byte, 256):
            value_error("bytes must be in range(0, 256)")
        list_append(points, byte)
    return latin1_as_bytes(str_from_points(points))


def bytes_list(parts: list[str]) -> list[bytes]:
    return [latin1_as_bytes(part) for part in parts]


def bytes_triple(parts: tuple[str, str, str], separator: Any) -> tuple[bytes, Any, bytes]:
    """A separator that was found is given back as it came, whatever its class."""
    head, found, tail = parts
    return latin1_as_bytes(head), separator if found else b"", latin1_as_bytes(tail)


def found_subsection(index: Small) -> Small:
    if index < 0:
        value_error("subsection not found")
    return index


def bytes_has_affix(text: str, length: Small, affix: Any, start: Any, end: Any, at_end: bool) -> bool:
    first = search_start(start, length)
    stop = search_stop(end, length)
    if is_bytes_like(affix):
        return has_affix(text, bytes_argument(affix), first, stop, at_end)
    if not is_instance(affix, tuple):
        method = "endswith" if at_end else "startswith"
        type_error(f"{method} first arg must be bytes or a tuple of bytes, not {type_name(affix)}")
    for choice in as_tuple(affix):
        if has_affix(text, bytes_argument(choice), first, stop, at_end):
            return True
    return False


def strip_bytes(text: str, chars: Any, left: bool, right: bool) -> bytes:
    if chars is None:
        return latin1_as_bytes(strip_space(text, left, right, True))
    return latin1_as_bytes(strip_chars(text, bytes_argument(chars), left, right))


def byte_classes(data: bytes) -> Small:
    """The classes of all the bytes together."""
    classes = 0
    for byte in data:
        if 97 <= byte <= 122:
            classes |= LOWER_BYTE
        elif 65 <= byte <= 90:
            classes |= UPPER_BYTE
        else:
            classes |= DIGIT_BYTE if 48 <= byte <= 57 else OTHER_BYTE
    return classes


@builtin("bytes")
class Bytes:
    _value: bytes

    @keyed("encoding")
    def __new__(cls: Any, /, source: Any = UNBOUND, encoding: Any = UNBOUND, errors: Any = UNBOUND) -> Any:
        data = new_bytes(source, encoding, errors)
        if cls is bytes:
            return data
        require_subclass(cls, bytes)
        return object_new(cls, as_bytes(data))

    def __buffer__(self, flags: Any, /) -> Any:
        as_bytes(self)
        return view_of_bytes(self, c_int_argument(flags))

    def __bytes__(self) -> bytes:
        return as_bytes(self)

    def __repr__(self) -> str:
        return bytes_repr(as_bytes(self))

    __str__ = __repr__

    def __getnewargs__(self) -> tuple[bytes]:
        return (as_bytes(self),)

    def __hash__(self) -> Small:
        return str_hash(bytes_text(self))

    @inline
    def __len__(self) -> Small:
        return text_len(as_bytes(self))

    @inline
    def __iter__(self) -> Any:
        return object_new(BytesIterator, as_bytes(self), 0)

    @inline
    def __getitem__(self, key: Any, /) -> Any:
        data = as_bytes(self)
        if has_type(key, int) and in_bounds(key, text_len(data)):
            return text_at(data, key)
        if has_type(key, slice):
            return latin1_as_bytes(slice_text(bytes_as_latin1(data), key))
        if not has_special(key, "__index__"):
            type_error("byte indices must be integers or slices, not " + type_name(key))
        return text_at(data, text_position(key, text_len(data), "index out of range"))

    def __contains__(self, key: Any, /) -> bool:
        return find_first(bytes_text(self), contained_bytes(key), None, None) >= 0

    def __eq__(self, value: Any, /) -> Any:
        text = bytes_text(self)
        if is_instance(value, bytes):
            return str_equal(text, bytes_text(value))
        return NotImplemented

    def __ne__(self, value: Any, /) -> Any:
        text = bytes_text(self)
        if is_instance(value, bytes):
            return not str_equal(text, bytes_text(value))
        return NotImplemented

    def __lt__(self, value: Any, /) -> Any:
        text = bytes_text(self)
        if is_instance(value, bytes):
            return int_lt(str_compare(text, bytes_text(value)), 0)
        return NotImplemented

    def __le__(self, value: Any, /) -> Any:
        text = bytes_text(self)
        if is_instance(value, bytes):
            return int_le(str_compare(text, bytes_text(value)), 0)
        return NotImplemented

    def __gt__(self, value: Any, /) -> Any:
        text = bytes_text(self)
        if is_instance(value, bytes):
            return int_lt(0, str_compare(text, bytes_text(value)))
        return NotImplemented

    def __ge__(self, value: Any, /) -> Any:
        text = bytes_text(self)
        if is_instance(value, bytes):
            return int_le(0, str_compare(text, bytes_text(value)))
        return NotImplemented

    def __add__(self, value: Any, /) -> Any:
        text = bytes_text(self)
        if is_bytes_like(value):
            return latin1_as_bytes(str_concat(text, bytes_argument(value)))
        return NotImplemented

    def __mul__(self, value: Any, /) -> Any:
        text = bytes_text(self)
        if has_special(value, "__index__"):
            return latin1_as_bytes(repeat_text(text, value, "repeated bytes are too long"))
        return NotImplemented

    __rmul__ = __mul__

    def __mod__(self, value: Any, /) -> bytes:
        return latin1_as_bytes(percent_format(bytes_text(self), value, True))

    def __rmod__(self, value: Any, /) -> Any:
        as_bytes(self)
        if is_instance(value, bytes):
            return latin1_as_bytes(percent_format(bytes_text(value), self, True))
        return NotImplemented

    @keyed("encoding")
    def decode(self, /, encoding: Any = "utf-8", errors: Any = "strict") -> str:
        data = as_bytes(self)
        codec = encoding_parameter(encoding, "decode() argument 'encoding'")
        return decode_bytes(data, codec, str_parameter(errors, "decode() argument 'errors'"))

    @classmethod
    def fromhex(cls: Any, string: Any, /) -> Any:
        data = bytes_from_hex(string)
        return data if cls is bytes else cls(data)

    def hex(self, /, sep: Any = UNBOUND, bytes_per_sep: Any = 1) -> str:
        return hex_with(as_bytes(self), sep, bytes_per_sep)

    def join(self, iterable_of_bytes: Any, /) -> bytes:
        separator = bytes_text(self)
        check_joinable(iterable_of_bytes)
        parts: list[str] = []
        for item in list(iterable_of_bytes):
            if not is_bytes_like(item):
                type_error(f"sequence item {len(parts)}: expected a bytes-like object, {type_name(item)} found")
            list_append(parts, bytes_argument(item))
        return latin1_as_bytes(str_join(separator, parts))

    def split(self, /, sep: Any = None, maxsplit: Any = -1) -> list[bytes]:
        text = bytes_text(self)
        limit = size_argument(maxsplit)
        return bytes_list(split_space(text, limit, True) if sep is None else split_at(text, bytes_argument(sep), limit))

    def rsplit(self, /, sep: Any = None, maxsplit: Any = -1) -> list[bytes]:
        text = bytes_text(self)
        limit = size_argument(maxsplit)
        if sep is None:
            return bytes_list(rsplit_space(text, limit, True))
        return bytes_list(rsplit_at(text, bytes_argument(sep), limit))

    def splitlines(self, /, keepends: Any = False) -> list[bytes]:
        return bytes_list(split_lines(bytes_text(self), object_as_bool(keepends), True))

    def partition(self, sep: Any, /) -> tuple[bytes, bytes, bytes]:
        return bytes_triple(partition_first(bytes_text(self), bytes_argument(sep)), sep)

    def rpartition(self, sep: Any, /) -> tuple[bytes, bytes, bytes]:
        return bytes_triple(partition_last(bytes_text(self), bytes_argument(sep)), sep)

    def find(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return find_first(bytes_text(self), bytes_or_byte(sub), start, end)

    def rfind(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return find_last(bytes_text(self), bytes_or_byte(sub), start, end)

    def index(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return found_subsection(find_first(bytes_text(self), bytes_or_byte(sub), start, end))

    def rindex(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return found_subsection(find_last(bytes_text(self), bytes_or_byte(sub), start, end))

    def count(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        text = bytes_text(self)
        length = text_len(text)
        return str_count(text, bytes_or_byte(sub), search_start(start, length), search_stop(end, length))

    def startswith(self, prefix: Any, start: Any = None, end: Any = None, /) -> bool:
        text = bytes_text(self)
        return bytes_has_affix(text, text_len(text), prefix, start, end, False)

    def endswith(self, suffix: Any, start: Any = None, end: Any = None, /) -> bool:
        text = bytes_text(self)
        return bytes_has_affix(text, text_len(text), suffix, start, end, True)

    def removeprefix(self, prefix: Any, /) -> bytes:
        return latin1_as_bytes(without_prefix(bytes_text(self), bytes_argument(prefix)))

    def removesuffix(self, suffix: Any, /) -> bytes:
        return latin1_as_bytes(without_suffix(bytes_text(self), bytes_argument(suffix)))

    def replace(self, old: Any, new: Any, count: Any = -1, /) -> bytes:
        text = bytes_text(self)
        return latin1_as_bytes(str_replace(text, bytes_argument(old), bytes_argument(new), size_argument(count)))

    def strip(self, chars: Any = None, /) -> bytes:
        return strip_bytes(bytes_text(self), chars, True, True)

    def lstrip(self, chars: Any = None, /) -> bytes:
        return strip_bytes(bytes_text(self), chars, True, False)

    def rstrip(self, chars: Any = None, /) -> bytes:
        return strip_bytes(bytes_text(self), chars, False, True)

    def ljust(self, width: Any, fillchar: Any = b" ", /) -> bytes:
        text = bytes_text(self)
        missing = missing_width(text, size_argument(width))
        return latin1_as_bytes(str_pad(text, 0, missing, fill_byte(fillchar, "ljust")))

    def rjust(self, width: Any, fillchar: Any = b" ", /) -> bytes:
        text = bytes_text(self)
        missing = missing_width(text, size_argument(width))
        return latin1_as_bytes(str_pad(text, missing, 0, fill_byte(fillchar, "rjust")))

    def center(self, width: Any, fillchar: Any = b" ", /) -> bytes:
        return latin1_as_bytes(pad_both(bytes_text(self), size_argument(width), fill_byte(fillchar, "center")))

    def zfill(self, width: Any, /) -> bytes:
        return latin1_as_bytes(pad_zeros(bytes_text(self), size_argument(width)))

    def expandtabs(self, /, tabsize: Any = 8) -> bytes:
        return latin1_as_bytes(expand_tabs(bytes_text(self), c_int_argument(tabsize)))

    def translate(self, table: Any, /, delete: Any = b"") -> bytes:
        data = as_bytes(self)
        mapping = "" if table is None else bytes_argument(table)
        if table is not None and text_len(mapping) != 256:
            value_error("translation table must be 256 characters long")
        dropped = bytes_argument(delete)
        points = [byte if table is None else text_at(mapping, byte) for byte in data if not has_point(dropped, byte)]
        return latin1_as_bytes(str_from_points(points))

    @staticmethod
    def maketrans(frm: Any, to: Any, /) -> bytes:
        old = bytes_argument(frm)
        new = bytes_argument(to)
        if text_len(old) != text_len(new):
            value_error("maketrans arguments must have same length")
        points = list(range(256))
        for index in range(text_len(old)):
            points[text_at(old, index)] = text_at(new, index)
        return latin1_as_bytes(str_from_points(points))

    def lower(self) -> bytes:
        return latin1_as_bytes(str_ascii_case(bytes_text(self), UPPER_NEVER))

    def upper(self) -> bytes:
        return latin1_as_bytes(str_ascii_case(bytes_text(self), UPPER_ALWAYS))

    def swapcase(self) -> bytes:
        return latin1_as_bytes(str_ascii_case(bytes_text(self), UPPER_IF_LOWER))

    def capitalize(self) -> bytes:
        return latin1_as_bytes(str_ascii_case(bytes_text(self), UPPER_IF_FIRST))

    def title(self) -> bytes:
        return latin1_as_bytes(str_ascii_case(bytes_text(self), UPPER_AT_WORD_START))

    def isascii(self) -> bool:
        return str_isascii(bytes_text(self))

    def isspace(self) -> bool:
        return is_all_space(bytes_text(self), True)

    def isalpha(self) -> bool:
        return 0 < byte_classes(as_bytes(self)) < DIGIT_BYTE

    def isalnum(self) -> bool:
        return 0 < byte_classes(as_bytes(self)) < OTHER_BYTE

    def isdigit(self) -> bool:
        return byte_classes(as_bytes(self)) == DIGIT_BYTE

    def islower(self) -> bool:
        return byte_classes(as_bytes(self)) & LETTER_BYTE == LOWER_BYTE

    def isupper(self) -> bool:
        return byte_classes(as_bytes(self)) & LETTER_BYTE == UPPER_BYTE

    def istitle(self) -> bool:
        text = bytes_text(self)
        has_letter = byte_classes(as_bytes(self)) & LETTER_BYTE != 0
        return has_letter and str_equal(text, str_ascii_case(text, UPPER_AT_WORD_START))


@builtin("bytes_iterator", public=False, final=True)
class BytesIterator(BuiltinIterator):
    _text: bytes
    _position: Small

    @inline
    def _advance(self) -> Any:
        data = self._text
        position = self._position
        if int_lt(position, text_len(data)):
            self._position = int_add(position, 1)
            return text_at(data, position)
        return UNBOUND

    def __length_hint__(self) -> Small:
        return text_len(self._text) - self._position

    def __reduce__(self) -> Any:
        return iter, (self._text[self._position :],)
