"""The errors that codecs raise. The three classes have one layout, but `UnicodeError` itself has no fields."""

from typing import Any

from .buffers import buffer_bytes
from .bytes_ import as_bytes
from .errors import type_error, type_name
from .exceptions import ValueError_
from .intrinsics import (
    in_bounds,
    int_add,
    int_eq,
    int_lt,
    int_sub,
    is_instance,
    text_at,
    text_len,
    tuple_get,
    tuple_len,
)
from .ints import to_index
from .markers import Small, builtin, getter, keyed
from .primitives.numbers import int_to_text
from .primitives.text import str_concat
from .raising import new_exception
from .sequences import require_subclass
from .strings import as_str, to_str


@builtin("UnicodeError")
class UnicodeError_(ValueError_):
    pass


@builtin("UnicodeEncodeError")
class UnicodeEncodeError_(UnicodeError_):
    _codec_name: Any
    _codec_input: Any
    _codec_start: int
    _codec_end: int
    _codec_reason: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, UnicodeEncodeError_)
        return new_codec_error(cls, args)

    def __init__(self, /, *args: Any) -> None:
        self._args = args
        expect_argument_count(args, 5)
        self._codec_name = text_argument(args, 0)
        self._codec_input = text_argument(args, 1)
        take_codec_span(self, args, 2)

    def __str__(self) -> str:
        return describe_codec_error(self, f"'{to_str(self._codec_name)}' codec can't encode")

    @getter
    def encoding(self) -> Any:
        return self._codec_name

    def _set_encoding(self, value: Any) -> None:
        self._codec_name = value

    @getter
    def object(self) -> Any:
        return self._codec_input

    def _set_object(self, value: Any) -> None:
        self._codec_input = value

    @getter
    def reason(self) -> Any:
        return self._codec_reason

    def _set_reason(self, value: Any) -> None:
        self._codec_reason = value

    @getter
    def start(self) -> int:
        return self._codec_start

    def _set_start(self, value: Any) -> None:
        self._codec_start = to_index(value)

    @getter
    def end(self) -> int:
        return self._codec_end

    def _set_end(self, value: Any) -> None:
        self._codec_end = to_index(value)


@builtin("UnicodeDecodeError")
class UnicodeDecodeError_(UnicodeError_):
    _codec_name: Any
    _codec_input: Any
    _codec_start: int
    _codec_end: int
    _codec_reason: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, UnicodeDecodeError_)
        return new_codec_error(cls, args)

    def __init__(self, /, *args: Any) -> None:
        self._args = args
        expect_argument_count(args, 5)
        self._codec_name = text_argument(args, 0)
        take_codec_span(self, args, 2)
        data = tuple_get(args, 1)
        self._codec_input = data if is_instance(data, bytes) else buffer_bytes(data)

    def __str__(self) -> str:
        return describe_codec_error(self, f"'{to_str(self._codec_name)}' codec can't decode")

    @getter
    def encoding(self) -> Any:
        return self._codec_name

    def _set_encoding(self, value: Any) -> None:
        self._codec_name = value

    @getter
    def object(self) -> Any:
        return self._codec_input

    def _set_object(self, value: Any) -> None:
        self._codec_input = value

    @getter
    def reason(self) -> Any:
        return self._codec_reason

    def _set_reason(self, value: Any) -> None:
        self._codec_reason = value

    @getter
    def start(self) -> int:
        return self._codec_start

    def _set_start(self, value: Any) -> None:
        self._codec_start = to_index(value)

    @getter
    def end(self) -> int:
        return self._codec_end

    def _set_end(self, value: Any) -> None:
        self._codec_end = to_index(value)


@builtin("UnicodeTranslateError")
class UnicodeTranslateError_(UnicodeError_):
    _codec_name: Any
    _codec_input: Any
    _codec_start: int
    _codec_end: int
    _codec_reason: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, UnicodeTranslateError_)
        return new_codec_error(cls, args)

    def __init__(self, /, *args: Any) -> None:
        self._args = args
        expect_argument_count(args, 4)
        self._codec_input = text_argument(args, 0)
        take_codec_span(self, args, 1)

    def __str__(self) -> str:
        return describe_codec_error(self, "can't translate")

    @getter
    def encoding(self) -> Any:
        return self._codec_name

    def _set_encoding(self, value: Any) -> None:
        self._codec_name = value

    @getter
    def object(self) -> Any:
        return self._codec_input

    def _set_object(self, value: Any) -> None:
        self._codec_input = value

    @getter
    def reason(self) -> Any:
        return self._codec_reason

    def _set_reason(self, value: Any) -> None:
        self._codec_reason = value

    @getter
    def start(self) -> int:
        return self._codec_start

    def _set_start(self, value: Any) -> None:
        self._codec_start = to_index(value)

    @getter
    def end(self) -> int:
        return self._codec_end

    def _set_end(self, value: Any) -> None:
        self._codec_end = to_index(value)


def new_codec_error(cls: Any, args: tuple[Any, ...]) -> Any:
    error: Any = new_exception(cls, args)
    error._codec_name = error._codec_input = error._codec_reason = None
    error._codec_start = error._codec_end = 0
    return error


@keyed("count")
def expect_argument_count(args: tuple[Any, ...], count: Small) -> None:
    if not int_eq(tuple_len(args), count):
        type_error(f"function takes exactly {count} arguments ({tuple_len(args)} given)")


@keyed("index")
def text_argument(args: tuple[Any, ...], index: Small) -> Any:
    value = tuple_get(args, index)
    if not is_instance(value, str):
        type_error(f"argument {int_add(index, 1)} must be str, not {'None' if value is None else type_name(value)}")
    return value


@keyed("index")
def take_codec_span(error: Any, args: tuple[Any, ...], index: Small) -> None:
    error._codec_start = to_index(tuple_get(args, index))
    error._codec_end = to_index(tuple_get(args, int_add(index, 1)))
    error._codec_reason = text_argument(args, int_add(index, 2))


def describe_codec_error(error: Any, failure: str) -> str:
    data = error._codec_input
    if data is None:
        return ""
    start = error._codec_start
    last = int_sub(error._codec_end, 1)
    reason = to_str(error._codec_reason)
    decoding = is_instance(error, UnicodeDecodeError_)
    units = as_bytes(data) if decoding else as_str(data)
    if not int_eq(start, last) or not in_bounds(start, text_len(units)):
        return f"{failure} {'bytes' if decoding else 'characters'} in position {start}-{last}: {reason}"
    unit = text_at(units, start)
    if decoding:
        return f"{failure} byte 0x{padded_hex(unit, 2)} in position {start}: {reason}"
    if int_lt(unit, 0x100):
        escape = f"x{padded_hex(unit, 2)}"
    elif int_lt(unit, 0x10000):
        escape = f"u{padded_hex(unit, 4)}"
    else:
        escape = f"U{padded_hex(unit, 8)}"
    return f"{failure} character '\\{escape}' in position {start}: {reason}"


def padded_hex(number: Small, width: Small) -> str:
    digits = int_to_text(number, 16)
    while int_lt(text_len(digits), width):
        digits = str_concat("0", digits)
    return digits
