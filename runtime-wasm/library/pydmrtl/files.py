"""`open`. It is in the core so that inference can choose the stream's class by a constant mode."""

from typing import Any

from .errors import type_error, type_name, value_error
from .intrinsics import has_type, int_eq, int_le, int_lt, is_instance, text_len
from .markers import builtin, inline, keyed
from .primitives.text import str_find
from .strings import as_str, str_parameter
from .text_search import c_int_argument

file_flusher: Any = None
"""What writes out unclosed files, once there are any."""


def flush_files_at_exit(flusher: Any) -> None:
    global file_flusher
    file_flusher = flusher


@inline
def flush_files() -> None:
    flusher = file_flusher
    if flusher is not None:
        flusher()


@inline
@keyed("mode", "letter")
def mode_has(mode: str, letter: str) -> bool:
    return int_le(0, str_find(mode, letter, 0, text_len(mode)))


def check_optional_str(value: Any, parameter: str) -> None:
    if value is not None and not is_instance(value, str):
        type_error(f"open() argument '{parameter}' must be str or None, not {type_name(value)}")


@builtin("open")
@keyed("mode")
def builtin_open(
    file: Any,
    mode: Any = "r",
    buffering: Any = -1,
    encoding: Any = None,
    errors: Any = None,
    newline: Any = None,
    closefd: Any = True,
    opener: Any = None,
) -> Any:
    import _io

    layers: Any = _io
    if not is_instance(mode, str):
        str_parameter(mode, "open() argument 'mode'")
    size = c_int_argument(buffering)
    check_optional_str(encoding, "encoding")
    check_optional_str(errors, "errors")
    check_optional_str(newline, "newline")
    letters = exact_mode(mode)
    is_binary = mode_has(letters, "b")
    if is_binary and not mode_has(letters, "t"):
        if encoding is not None:
            value_error("binary mode doesn't take an encoding argument")
        if errors is not None:
            value_error("binary mode doesn't take an errors argument")
        if newline is not None:
            value_error("binary mode doesn't take a newline argument")
    raw = layers.open_raw(file, letters, closefd, opener)
    try:
        if int_eq(size, 0):
            if not is_binary:
                value_error("can't have unbuffered text I/O")
            return raw
        capacity = size if int_lt(1, size) else layers.DEFAULT_BUFFER_SIZE
        if mode_has(letters, "+"):
            buffer = layers.BufferedRandom(raw, capacity)
        elif mode_has(letters, "r"):
            buffer = layers.BufferedReader(raw, capacity)
        else:
            buffer = layers.BufferedWriter(raw, capacity)
        if is_binary:
            return buffer
        text = layers.TextIOWrapper(buffer, encoding, errors, newline, int_eq(size, 1) or raw.isatty())
        text.mode = letters
        return text
    except BaseException:
        raw.close()
        raise


@inline
@keyed("mode")
def exact_mode(mode: Any) -> str:
    return mode if has_type(mode, str) else as_str(mode)
