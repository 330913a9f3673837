"""Little-endian numbers in a library's message, which is a store made by `buffer_new`."""

from ..markers import Small, allocates, pure, reads, writes


@reads
def wire_address(message: bytes) -> Small: ...


@reads
def wire_count(message: bytes, at: Small) -> Small:
    """Reads 32 bits, without a sign."""


@reads
@allocates
def wire_int(message: bytes, at: Small) -> int: ...


@reads
def wire_float(message: bytes, at: Small) -> float: ...


@writes
def wire_set_count(message: bytes, at: Small, count: Small) -> None: ...


@writes
def wire_set_int(message: bytes, at: Small, value: Small) -> None: ...


@writes
def wire_set_float(message: bytes, at: Small, value: float) -> None: ...


@pure
def float_as_single(value: float) -> float:
    """The nearest `f32`; infinite if too large."""
