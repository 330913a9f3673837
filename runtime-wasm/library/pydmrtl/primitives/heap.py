"""What the collector tells `finalizers` and `gc`."""

from ..markers import Small, fallible, writes


@writes
@fallible
def find_unreachable[A, B, C](first: list[A], second: list[B], third: list[C]) -> bytes:
    """One byte for each item, in order: 1 if nothing but these lists leads to it. Call `collect` just before."""


@writes
def count_containers() -> Small:
    """The objects that can hold others, less those that the last collection found dead."""


@writes
def heap_bytes_used() -> Small: ...


@writes
def keep_until_here(value: object) -> None:
    """Does nothing, but keeps the value reachable until then."""
