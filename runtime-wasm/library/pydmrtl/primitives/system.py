"""Streams, arguments, exit, and the state of a failure."""

from typing import NoReturn

from ..markers import Small, allocates, fallible, pure, reads, writes


@writes
def stream_write(descriptor: Small, text: str) -> Small:
    """Writes UTF-8 to stdout (buffered) or stderr (after flushing stdout; surrogates are escaped).

    Gives 0, a WASI errno, or `-1 - index` of a lone surrogate, in which case nothing is written.
    Nothing is written either while a `MemoryError` is waiting for the next poll.
    """


@writes
def stream_write_bytes(descriptor: Small, data: bytes) -> Small:
    """Like `stream_write`, through the same buffer."""


@writes
def stream_flush() -> Small:
    """Gives 0 or a WASI errno."""


@writes
@fallible
def stdin_read(limit: Small, one_line: bool) -> bytes:
    """Reads up to `limit` bytes (any number if negative), or through a newline. Flushes stdout before it waits."""


@writes
@fallible
def stdin_waiting() -> bytes:
    """The input that is read but not yet taken. If there is none, this reads once."""


@reads
def argument_count() -> Small: ...


@reads
@fallible
def argument_at(index: Small) -> bytes: ...


@writes
def process_exit(code: Small) -> NoReturn:
    """Flushes stdout first."""


@writes
def process_abandon(code: Small) -> NoReturn:
    """Exits without flushing."""


@writes
@allocates
def clock_nanoseconds(monotonic: bool) -> int: ...


@pure
def address_of(value: object) -> Small:
    """A number that tells this object from all other live ones."""


@writes
def set_recursion_limit(limit: Small) -> None: ...


@writes
def take_failure() -> Small:
    """The status with which compiled code last failed without an exception object, once; else 0.

    Lowering should call the export `shadow_trim(shadow_top: i32)` beside it: otherwise what the unwound
    frames left on the shadow stack can keep the data that caused a `MemoryError` alive.
    """


@writes
@allocates
def trace_take() -> bytes:
    """The traceback written while unwinding, as site addresses, innermost first. Empties it."""


@writes
def trace_set(trace: bytes) -> None:
    """Makes unwinding continue this traceback."""


@pure
@fallible
def trace_format(trace: bytes) -> str:
    """The `File ...` lines as CPython prints them, outermost first, with long repeats collapsed."""


@pure
def trace_line(trace: bytes, index: Small) -> Small: ...


@pure
def trace_file(trace: bytes, index: Small) -> str: ...


@pure
def trace_function(trace: bytes, index: Small) -> str:
    """A program that calls this keeps the names of its functions even when it is stripped."""


@pure
def trace_source(trace: bytes, index: Small) -> str:
    """Empty in a stripped module."""


@writes
@fallible
def call_sites() -> bytes:
    """The calls in progress, in the form of a traceback. Only a program that calls this keeps track of them."""
