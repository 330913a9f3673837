"""Strings, and through them bytes. A `start` is not negative and a `stop` is at most the length."""

from ..markers import Small, allocates, fallible, pure, reads, writes


@pure
def bytes_as_latin1(data: bytes) -> str:
    """The same object under the other type code, so that `bytes` can use the code of `str`."""


@pure
def latin1_as_bytes(text: str) -> bytes:
    """The inverse of `bytes_as_latin1`, for code points below 256."""


@pure
@allocates
def str_from_char(point: Small) -> str: ...


@pure
@fallible
def str_concat(left: str, right: str) -> str: ...


@pure
def str_equal(left: str, right: str) -> bool: ...


@pure
def str_compare(left: str, right: str) -> Small:
    """Gives -1, 0 or 1."""


@pure
def str_hash(text: str) -> Small: ...


@pure
@fallible
def str_slice(text: str, start: Small, stop: Small) -> str:
    """`text[start:stop]`, where `start <= stop`."""


@pure
@fallible
def str_stride(text: str, start: Small, step: Small, count: Small) -> str: ...


@pure
@fallible
def str_repeat(text: str, count: Small) -> str: ...


@pure
@fallible
def str_pad(text: str, before: Small, after: Small, fill: Small) -> str: ...


@reads
@fallible
def str_join(separator: str, items: list[str]) -> str: ...


@pure
@fallible
def str_join_tuple(items: tuple[str, ...]) -> str: ...


@reads
@fallible
def str_from_points(points: list[int]) -> str: ...


@pure
def str_find(text: str, part: str, start: Small, stop: Small) -> Small:
    """The first index of `part` within `text[start:stop]`, or -1, as it is whenever `start > stop`."""


@pure
def str_rfind(text: str, part: str, start: Small, stop: Small) -> Small: ...


@pure
def str_count(text: str, part: str, start: Small, stop: Small) -> Small: ...


@pure
@fallible
def str_replace(text: str, old: str, new: str, limit: Small) -> str:
    """A negative limit is no limit."""


@pure
@fallible
def str_split(text: str, separator: str, limit: Small) -> tuple[str, ...]:
    """The separator is not empty. A negative limit is no limit."""


@pure
@fallible
def str_split_space(text: str, limit: Small, binary: bool) -> tuple[str, ...]: ...


@pure
def str_skip_printable(text: str, start: Small) -> Small:
    """The first index from `start` on of a character that is below a space or beyond ASCII; else the length."""


@pure
@fallible
def str_lower(text: str) -> str: ...


@pure
@fallible
def str_upper(text: str) -> str: ...


@pure
@fallible
def str_casefold(text: str) -> str: ...


@pure
@fallible
def str_swapcase(text: str) -> str: ...


@pure
@fallible
def str_capitalize(text: str) -> str: ...


@pure
@fallible
def str_title(text: str) -> str: ...


@pure
@fallible
def str_ascii_case(text: str, upper_when: Small) -> str:
    """Changes the case of ASCII letters only. A letter becomes upper case if one of these bits applies.

    1: always. 2: it is lower case. 4: it is the first character. 8: it does not follow a letter.
    """


@pure
def str_isascii(text: str) -> bool: ...


@pure
def str_isalpha(text: str) -> bool: ...


@pure
def str_isalnum(text: str) -> bool: ...


@pure
def str_isdecimal(text: str) -> bool: ...


@pure
def str_isdigit(text: str) -> bool: ...


@pure
def str_isnumeric(text: str) -> bool: ...


@pure
def str_islower(text: str) -> bool: ...


@pure
def str_isupper(text: str) -> bool: ...


@pure
def str_istitle(text: str) -> bool: ...


@pure
def str_isprintable(text: str) -> bool: ...


@pure
def str_isidentifier(text: str) -> bool: ...


@pure
@fallible
def str_repr(text: str) -> str: ...


@pure
@fallible
def bytes_repr(data: bytes) -> str: ...


@pure
@fallible
def str_escape(text: str) -> str:
    """Replaces all that is not ASCII with backslash escapes."""


@pure
def encode_failure(text: str, codec: Small, handler: Small) -> Small:
    """The index of the first character that neither the codec nor the handler takes, or -1."""


@pure
@fallible
def encode_checked(text: str, codec: Small, handler: Small) -> bytes: ...


@pure
def decode_failure(data: bytes, codec: Small, handler: Small) -> Small:
    """Gives -1, or `index << 4 | length << 2 | reason` for the first bytes that cannot be decoded.

    The reason is 0 for the first byte, 1 for a continuation byte and 2 for the end of the data.
    """


@pure
@fallible
def decode_checked(data: bytes, codec: Small, handler: Small) -> str: ...


@pure
@fallible
def text_spec_error(spec: str, class_name: str) -> str:
    """The message of the `ValueError` for a format specification; empty if it is valid for a `str`."""


@pure
@fallible
def int_spec_error(spec: str, class_name: str) -> str: ...


@pure
@fallible
def real_spec_error(spec: str, class_name: str) -> str: ...


@pure
@fallible
def spec_text(text: str, spec: str) -> str:
    """Formats by a valid specification, as the other `spec_` primitives do."""


@pure
@fallible
def spec_int(digits: str, spec: str) -> str:
    """Takes the signed digits in the base that the specification asks for, or the character for `c`."""


@pure
@fallible
def spec_real(value: float, spec: str) -> str:
    """For a specification that has a presentation type."""


@pure
@fallible
def spec_real_untyped(value: float, spec: str) -> str:
    """For one that has none. It is apart because only this needs the shortest digits."""


@pure
def percent_scan(template: str, start: Small) -> Small:
    """Skips the flags, width and precision of a `%` directive, and gives the index of its conversion.

    Gives -1 at the end of the template, -2 if the width is too big and -3 if the precision is.
    """


@pure
@fallible
def percent_text(text: str, template: str, start: Small) -> str:
    """Formats by the directive whose flags are at `start`. It has no `*`."""


@pure
@fallible
def percent_int(digits: str, template: str, start: Small) -> str: ...


@pure
@fallible
def percent_real(value: float, template: str, start: Small) -> str: ...


@writes
@fallible
def buffer_new(capacity: Small) -> bytes:
    """Zeros, as the store of a `bytearray`. Only the `buffer_` ops and primitives may read a store's bytes."""


@writes
def buffer_copy(target: bytes, to: Small, source: bytes, start: Small, count: Small) -> None:
    """The source is a store or any `bytes`. The ranges may overlap."""


@writes
def buffer_clear(store: bytes, start: Small, count: Small) -> None: ...


@reads
@fallible
def buffer_read(store: bytes, start: Small, count: Small) -> bytes:
    """A copy of part of a store."""


@reads
def buffer_as_text(store: bytes) -> str:
    """The store itself, to search at once. Neither it nor a slice of it may be kept."""
