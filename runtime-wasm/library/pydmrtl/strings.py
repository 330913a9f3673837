"""`str`, its iterator, and the conversions of any object to text."""

from typing import Any, NoReturn

from .buffers import buffer_bytes, is_byte_string, is_bytes_like
from .bytes_ import bytes_argument
from .codecs import decode_bytes, encode_text
from .errors import index_error, type_error, type_name, unwrap, value_error
from .formatting import format_text
from .intrinsics import (
    UNBOUND,
    has_type,
    in_bounds,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_or,
    int_sub,
    is_constant,
    is_instance,
    is_small,
    list_append,
    list_get,
    list_len,
    object_new,
    text_at,
    text_len,
    tuple_get,
    tuple_len,
)
from .ints import int_decimal, to_index
from .iteration import BuiltinIterator
from .markers import Small, builtin, inline, keyed, outline, split
from .operators import call_special, has_special, object_as_bool
from .percent import percent_format
from .primitives.numbers import float_repr
from .primitives.text import (
    str_capitalize,
    str_casefold,
    str_compare,
    str_concat,
    str_count,
    str_equal,
    str_escape,
    str_find,
    str_from_char,
    str_hash,
    str_isalnum,
    str_isalpha,
    str_isascii,
    str_isdecimal,
    str_isdigit,
    str_isidentifier,
    str_islower,
    str_isnumeric,
    str_isprintable,
    str_istitle,
    str_isupper,
    str_join,
    str_lower,
    str_pad,
    str_replace,
    str_repr,
    str_slice,
    str_stride,
    str_swapcase,
    str_title,
    str_upper,
)
from .sequences import require_subclass
from .slices import clamp_index, make_slice, slice_bounds
from .templates import has_rich_field, plain_fields_need, render_plain, render_template
from .text_search import (
    MAX_SSIZE,
    c_int_argument,
    expand_tabs,
    find_first,
    find_last,
    has_affix,
    is_all_space,
    is_space_at,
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
from .translation import make_translation, translate_text
from .tuples import as_tuple


@inline
def as_str(value: Any) -> str:
    if has_type(value, str):
        return value
    return unwrap(value, str)


@inline
def str_argument(value: Any, complaint: str) -> str:
    """The name of a wrong argument's type follows the complaint."""
    if has_type(value, str):
        return value
    return unwrap_str_argument(value, complaint)


@outline
def unwrap_str_argument(value: Any, complaint: str) -> str:
    if is_instance(value, str):
        return unwrap(value, str)
    type_error(str_concat(complaint, type_name(value)))


@inline
def str_parameter(value: Any, parameter: str) -> str:
    """Like `str_argument`, with the wording of CPython's generated argument parsers."""
    if has_type(value, str):
        return value
    return unwrap_str_parameter(value, parameter)


@inline
@keyed("value")
def encoding_parameter(value: Any, parameter: str) -> str:
    """Like `str_parameter`, and a constant stays one, so that only its codec is linked."""
    if has_type(value, str):
        return value
    return unwrap_str_parameter(value, parameter)


@outline
def unwrap_str_parameter(value: Any, parameter: str) -> str:
    if is_instance(value, str):
        return unwrap(value, str)
    type_error(f"{parameter} must be str, not {'None' if value is None else type_name(value)}")


@outline
def not_a_string(method: str, result: Any) -> NoReturn:
    type_error(f"{method} returned non-string (type {type_name(result)})")


@split("value")
def call_str(value: Any) -> Any:
    """`str(value)`, which may be an instance of a subclass."""
    if has_type(value, str):
        return value
    if has_type(value, int):
        return int_decimal(value)
    if has_type(value, float):
        return float_repr(value)
    result = call_special(value, "__str__")
    if not is_instance(result, str):
        not_a_string("__str__", result)
    return result


@builtin("repr")
@split("value")
def builtin_repr(value: Any, /) -> Any:
    if has_type(value, str):
        return str_repr(value)
    if has_type(value, int):
        return int_decimal(value)
    result = call_special(value, "__repr__")
    if not is_instance(result, str):
        not_a_string("__repr__", result)
    return result


@split("value")
def to_str(value: Any) -> str:
    if has_type(value, str):
        return value
    if has_type(value, int):
        return int_decimal(value)
    return as_str(call_str(value))


@split("value")
def to_repr(value: Any) -> str:
    if has_type(value, str):
        return str_repr(value)
    if has_type(value, int):
        return int_decimal(value)
    return as_str(builtin_repr(value))


def to_ascii(value: Any) -> str:
    return str_escape(to_repr(value))


@builtin("ascii")
def builtin_ascii(value: Any, /) -> str:
    return to_ascii(value)


@builtin("chr")
@inline
def builtin_chr(code: Any, /) -> str:
    point = to_index(code)
    if not in_bounds(point, 0x110000):
        value_error("chr() arg not in range(0x110000)")
    return str_from_char(point)


@builtin("ord")
@inline
def builtin_ord(character: Any, /) -> Small:
    if has_type(character, str) and int_eq(text_len(character), 1):
        return text_at(character, 0)
    return other_ord(character)


@outline
def other_ord(character: Any) -> Small:
    if is_byte_string(character):
        text = bytes_argument(character)
    elif is_instance(character, str):
        text = as_str(character)
    else:
        type_error(f"ord() expected string of length 1, but {type_name(character)} found")
    if not int_eq(text_len(text), 1):
        type_error(f"ord() expected a character, but string of length {text_len(text)} found")
    return text_at(text, 0)


@inline
def slice_text(text: str, key: Any) -> str:
    """The calls take the slice's parts, so that it need not be allocated."""
    step = key._slice_step
    if step is None:
        return text_between(text, key._slice_start, key._slice_stop)
    return text_by_steps(text, key._slice_start, key._slice_stop, step)


def text_between(text: str, start: Any, stop: Any) -> str:
    length = text_len(text)
    first = clamp_index(start, length, 0)
    end = clamp_index(stop, length, length)
    return str_slice(text, first, end if int_lt(first, end) else first)


def text_by_steps(text: str, start: Any, stop: Any, step: Any) -> str:
    first, _, stride, count = slice_bounds(make_slice(start, stop, step), text_len(text))
    if int_eq(stride, 1):
        return str_slice(text, first, int_add(first, count))
    return str_stride(text, first, stride, count)


@inline
def compare_texts(left: str, right: str) -> Small:
    """A number whose sign is their order. Single characters need no call, nor even to be made."""
    if int_eq(text_len(right), 1) and int_eq(text_len(left), 1):
        return int_sub(text_at(left, 0), text_at(right, 0))
    return str_compare(left, right)


@inline
def lone_ascii(text: str) -> Small:
    """The code of a text that is one ASCII character, or else -1."""
    if int_eq(text_len(text), 1):
        point = text_at(text, 0)
        if int_lt(point, 0x80):
            return point
    return -1


@inline
def is_ascii_letter(point: Small) -> bool:
    return in_bounds(int_sub(int_or(point, 0x20), 0x61), 26)


@inline
def is_ascii_digit(point: Small) -> bool:
    return in_bounds(int_sub(point, 0x30), 10)


@outline
def text_position(key: Any, length: Small, out_of_range: str) -> Small:
    """Checks an index that is negative, too large or not an exact int."""
    index = to_index(key)
    position = int_add(index, length) if int_lt(index, 0) else index
    if in_bounds(position, length):
        return position
    if not is_small(index) and (index > MAX_SSIZE or index < -MAX_SSIZE - 1):
        index_error(f"cannot fit '{type_name(key)}' into an index-sized integer")
    index_error(out_of_range)


def other_character(text: str, key: Any) -> str:
    if not has_special(key, "__index__"):
        type_error(f"string indices must be integers, not '{type_name(key)}'")
    return str_from_char(text_at(text, text_position(key, text_len(text), "string index out of range")))


def str_has_affix(text: str, affix: Any, start: Any, end: Any, at_end: bool) -> bool:
    length = text_len(text)
    first = search_start(start, length)
    stop = search_stop(end, length)
    if is_instance(affix, str):
        return has_affix(text, as_str(affix), first, stop, at_end)
    method = "endswith" if at_end else "startswith"
    if not is_instance(affix, tuple):
        type_error(f"{method} first arg must be str or a tuple of str, not {type_name(affix)}")
    choices = as_tuple(affix)
    index = 0
    while int_lt(index, tuple_len(choices)):
        choice = tuple_get(choices, index)
        if not is_instance(choice, str):
            type_error(f"tuple for {method} must only contain str, not {type_name(choice)}")
        if has_affix(text, as_str(choice), first, stop, at_end):
            return True
        index = int_add(index, 1)
    return False


def strip_str(text: str, chars: Any, left: bool, right: bool, complaint: str) -> str:
    if chars is None:
        return strip_space(text, left, right, False)
    if not is_instance(chars, str):
        type_error(complaint)
    return strip_chars(text, as_str(chars), left, right)


def fill_character(value: Any) -> Small:
    text = str_argument(value, "The fill character must be a unicode character, not ")
    if not int_eq(text_len(text), 1):
        type_error("The fill character must be exactly one character long")
    return text_at(text, 0)


@inline
def found_substring(index: Small) -> Small:
    if int_lt(index, 0):
        value_error("substring not found")
    return index


@inline
def check_joinable(iterable: Any) -> None:
    if not has_special(iterable, "__iter__") and not has_special(iterable, "__getitem__"):
        type_error("can only join an iterable")


def join_list(separator: str, items: list[Any]) -> str:
    index = 0
    while int_lt(index, list_len(items)):
        if not has_type(list_get(items, index), str):
            return join_unwrapped(separator, items)
        index = int_add(index, 1)
    return str_join(separator, items)


@outline
def join_unwrapped(separator: str, items: list[Any]) -> str:
    parts: list[str] = []
    while int_lt(list_len(parts), list_len(items)):
        item = list_get(items, list_len(parts))
        if not is_instance(item, str):
            type_error(f"sequence item {list_len(parts)}: expected str instance, {type_name(item)} found")
        list_append(parts, as_str(item))
    return str_join(separator, parts)


@outline
@keyed("encoding")
def decoded_str(value: Any, encoding: Any, errors: Any) -> str:
    codec = "utf-8" if encoding is UNBOUND else encoding_parameter(encoding, "str() argument 'encoding'")
    handler = "strict" if errors is UNBOUND else str_argument(errors, "str() argument 'errors' must be str, not ")
    if value is UNBOUND:
        return ""
    if is_instance(value, str):
        type_error("decoding str is not supported")
    if not is_bytes_like(value):
        type_error(f"decoding to str: need a bytes-like object, {type_name(value)} found")
    return decode_bytes(buffer_bytes(value), codec, handler)


@builtin("str")
class Str:
    _value: str

    @inline
    @keyed("encoding")
    def __new__(cls: Any, /, object: Any = UNBOUND, encoding: Any = UNBOUND, errors: Any = UNBOUND) -> Any:
        if encoding is not UNBOUND or errors is not UNBOUND:
            text = decoded_str(object, encoding, errors)
        elif object is UNBOUND:
            text = ""
        else:
            text = call_str(object)
        if cls is str:
            return text
        require_subclass(cls, str)
        return object_new(cls, as_str(text))

    def __str__(self) -> str:
        return as_str(self)

    def __repr__(self) -> str:
        return str_repr(as_str(self))

    def __format__(self, format_spec: Any, /) -> str:
        text = as_str(self)
        spec = str_parameter(format_spec, "__format__() argument")
        if int_eq(text_len(spec), 0):
            return to_str(self)
        return format_text(text, spec, type_name(self))

    def __getnewargs__(self) -> tuple[str]:
        return (as_str(self),)

    @inline
    def __hash__(self) -> Small:
        return str_hash(as_str(self))

    @inline
    def __len__(self) -> Small:
        return text_len(as_str(self))

    @inline
    def __iter__(self) -> Any:
        return object_new(StrIterator, as_str(self), 0)

    @inline
    def __getitem__(self, key: Any, /) -> str:
        text = as_str(self)
        if has_type(key, int):
            length = text_len(text)
            if in_bounds(key, length):
                return str_from_char(text_at(text, key))
            return str_from_char(text_at(text, text_position(key, length, "string index out of range")))
        if has_type(key, slice):
            return slice_text(text, key)
        return other_character(text, key)

    @inline
    def __contains__(self, key: Any, /) -> bool:
        text = as_str(self)
        part = str_argument(key, "'in <string>' requires string as left operand, not ")
        return int_le(0, str_find(text, part, 0, text_len(text)))

    @inline
    def __eq__(self, value: Any, /) -> Any:
        text = as_str(self)
        if is_instance(value, str):
            return str_equal(text, as_str(value))
        return NotImplemented

    @inline
    def __ne__(self, value: Any, /) -> Any:
        text = as_str(self)
        if is_instance(value, str):
            return not str_equal(text, as_str(value))
        return NotImplemented

    @inline
    def __lt__(self, value: Any, /) -> Any:
        text = as_str(self)
        if is_instance(value, str):
            return int_lt(compare_texts(text, as_str(value)), 0)
        return NotImplemented

    @inline
    def __le__(self, value: Any, /) -> Any:
        text = as_str(self)
        if is_instance(value, str):
            return int_le(compare_texts(text, as_str(value)), 0)
        return NotImplemented

    @inline
    def __gt__(self, value: Any, /) -> Any:
        text = as_str(self)
        if is_instance(value, str):
            return int_lt(0, compare_texts(text, as_str(value)))
        return NotImplemented

    @inline
    def __ge__(self, value: Any, /) -> Any:
        text = as_str(self)
        if is_instance(value, str):
            return int_le(0, compare_texts(text, as_str(value)))
        return NotImplemented

    @inline
    def __add__(self, value: Any, /) -> Any:
        text = as_str(self)
        if is_instance(value, str):
            return str_concat(text, as_str(value))
        return NotImplemented

    def __mul__(self, value: Any, /) -> Any:
        text = as_str(self)
        if has_special(value, "__index__"):
            return repeat_text(text, value, "repeated string is too long")
        return NotImplemented

    __rmul__ = __mul__

    def __mod__(self, value: Any, /) -> str:
        return percent_format(as_str(self), value, False)

    def __rmod__(self, value: Any, /) -> Any:
        as_str(self)
        if is_instance(value, str):
            return percent_format(as_str(value), self, False)
        return NotImplemented

    @keyed("self")
    def format(self: Any, /, *args: Any, **kwargs: Any) -> str:
        if is_constant(self) and has_type(self, str) and int_le(plain_fields_need(self, 0, 0), tuple_len(args)):
            return render_plain(self, args, 0, 0)
        # A field such as `{0.name}` links every attribute of the arguments, so prove that there is none.
        if is_constant(self) and has_type(self, str) and not has_rich_field(self, 0):
            return render_template(self, args, kwargs, False)
        return render_template(as_str(self), args, kwargs, True)

    def format_map(self, mapping: Any, /) -> str:
        return render_template(as_str(self), None, mapping, True)

    @keyed("encoding")
    def encode(self, /, encoding: Any = "utf-8", errors: Any = "strict") -> bytes:
        text = as_str(self)
        codec = encoding_parameter(encoding, "encode() argument 'encoding'")
        return encode_text(text, codec, str_parameter(errors, "encode() argument 'errors'"))

    def join(self, iterable: Any, /) -> str:
        separator = as_str(self)
        if has_type(iterable, list):
            return join_list(separator, iterable)
        check_joinable(iterable)
        items: list[Any] = []
        for item in iterable:
            list_append(items, item)
        return join_list(separator, items)

    def split(self, /, sep: Any = None, maxsplit: Any = -1) -> list[str]:
        text = as_str(self)
        limit = size_argument(maxsplit)
        if sep is None:
            return split_space(text, limit, False)
        return split_at(text, str_argument(sep, "must be str or None, not "), limit)

    def rsplit(self, /, sep: Any = None, maxsplit: Any = -1) -> list[str]:
        text = as_str(self)
        limit = size_argument(maxsplit)
        if sep is None:
            return rsplit_space(text, limit, False)
        return rsplit_at(text, str_argument(sep, "must be str or None, not "), limit)

    def splitlines(self, /, keepends: Any = False) -> list[str]:
        return split_lines(as_str(self), object_as_bool(keepends), False)

    def partition(self, sep: Any, /) -> tuple[str, str, str]:
        return partition_first(as_str(self), str_argument(sep, "must be str, not "))

    def rpartition(self, sep: Any, /) -> tuple[str, str, str]:
        return partition_last(as_str(self), str_argument(sep, "must be str, not "))

    def find(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return find_first(as_str(self), str_parameter(sub, "find() argument 1"), start, end)

    def rfind(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return find_last(as_str(self), str_parameter(sub, "rfind() argument 1"), start, end)

    def index(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return found_substring(find_first(as_str(self), str_parameter(sub, "index() argument 1"), start, end))

    def rindex(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        return found_substring(find_last(as_str(self), str_parameter(sub, "rindex() argument 1"), start, end))

    def count(self, sub: Any, start: Any = None, end: Any = None, /) -> Small:
        text = as_str(self)
        part = str_parameter(sub, "count() argument 1")
        length = text_len(text)
        return str_count(text, part, search_start(start, length), search_stop(end, length))

    def startswith(self, prefix: Any, start: Any = None, end: Any = None, /) -> bool:
        return str_has_affix(as_str(self), prefix, start, end, False)

    def endswith(self, suffix: Any, start: Any = None, end: Any = None, /) -> bool:
        return str_has_affix(as_str(self), suffix, start, end, True)

    def removeprefix(self, prefix: Any, /) -> str:
        return without_prefix(as_str(self), str_parameter(prefix, "removeprefix() argument"))

    def removesuffix(self, suffix: Any, /) -> str:
        return without_suffix(as_str(self), str_parameter(suffix, "removesuffix() argument"))

    def replace(self, old: Any, new: Any, /, count: Any = -1) -> str:
        text = as_str(self)
        part = str_parameter(old, "replace() argument 1")
        return str_replace(text, part, str_parameter(new, "replace() argument 2"), size_argument(count))

    def strip(self, chars: Any = None, /) -> str:
        return strip_str(as_str(self), chars, True, True, "strip arg must be None or str")

    def lstrip(self, chars: Any = None, /) -> str:
        return strip_str(as_str(self), chars, True, False, "lstrip arg must be None or str")

    def rstrip(self, chars: Any = None, /) -> str:
        return strip_str(as_str(self), chars, False, True, "rstrip arg must be None or str")

    def ljust(self, width: Any, fillchar: Any = " ", /) -> str:
        text = as_str(self)
        return str_pad(text, 0, missing_width(text, size_argument(width)), fill_character(fillchar))

    def rjust(self, width: Any, fillchar: Any = " ", /) -> str:
        text = as_str(self)
        return str_pad(text, missing_width(text, size_argument(width)), 0, fill_character(fillchar))

    def center(self, width: Any, fillchar: Any = " ", /) -> str:
        return pad_both(as_str(self), size_argument(width), fill_character(fillchar))

    def zfill(self, width: Any, /) -> str:
        return pad_zeros(as_str(self), size_argument(width))

    def expandtabs(self, /, tabsize: Any = 8) -> str:
        return expand_tabs(as_str(self), c_int_argument(tabsize))

    def translate(self, table: Any, /) -> str:
        return translate_text(as_str(self), table)

    @staticmethod
    def maketrans(x: Any, y: Any = UNBOUND, z: Any = "", /) -> dict[Any, Any]:
        return make_translation(x, y, z)

    @inline
    def isspace(self) -> bool:
        text = as_str(self)
        return is_space_at(text, 0, False) if int_eq(text_len(text), 1) else is_all_space(text, False)

    def lower(self) -> str:
        return str_lower(as_str(self))

    def upper(self) -> str:
        return str_upper(as_str(self))

    def casefold(self) -> str:
        return str_casefold(as_str(self))

    def swapcase(self) -> str:
        return str_swapcase(as_str(self))

    def capitalize(self) -> str:
        return str_capitalize(as_str(self))

    def title(self) -> str:
        return str_title(as_str(self))

    def isascii(self) -> bool:
        return str_isascii(as_str(self))

    @inline
    def isalpha(self) -> bool:
        text = as_str(self)
        point = lone_ascii(text)
        return str_isalpha(text) if int_lt(point, 0) else is_ascii_letter(point)

    @inline
    def isalnum(self) -> bool:
        text = as_str(self)
        point = lone_ascii(text)
        return str_isalnum(text) if int_lt(point, 0) else is_ascii_letter(point) or is_ascii_digit(point)

    def isdecimal(self) -> bool:
        return str_isdecimal(as_str(self))

    @inline
    def isdigit(self) -> bool:
        text = as_str(self)
        point = lone_ascii(text)
        return str_isdigit(text) if int_lt(point, 0) else is_ascii_digit(point)

    def isnumeric(self) -> bool:
        return str_isnumeric(as_str(self))

    @inline
    def islower(self) -> bool:
        text = as_str(self)
        point = lone_ascii(text)
        return str_islower(text) if int_lt(point, 0) else in_bounds(int_sub(point, 0x61), 26)

    @inline
    def isupper(self) -> bool:
        text = as_str(self)
        point = lone_ascii(text)
        return str_isupper(text) if int_lt(point, 0) else in_bounds(int_sub(point, 0x41), 26)

    def istitle(self) -> bool:
        return str_istitle(as_str(self))

    def isprintable(self) -> bool:
        return str_isprintable(as_str(self))

    def isidentifier(self) -> bool:
        return str_isidentifier(as_str(self))


@builtin("str_ascii_iterator", public=False, final=True)
class StrIterator(BuiltinIterator):
    """CPython has a second class for other strings. With one, a loop needs no object."""

    _text: str
    _position: Small

    @inline
    def _advance(self) -> Any:
        text = self._text
        position = self._position
        if int_lt(position, text_len(text)):
            self._position = int_add(position, 1)
            return str_from_char(text_at(text, position))
        return UNBOUND

    def __length_hint__(self) -> Small:
        return text_len(self._text) - self._position

    def __reduce__(self) -> Any:
        return iter, (self._text[self._position :],)
