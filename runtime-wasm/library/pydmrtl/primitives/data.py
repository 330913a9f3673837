"""Packed numbers, random numbers, digests and compression. A `state` is a store, as `buffer_new` makes."""

from ..markers import Small, allocates, fallible, pure, reads, writes


@reads
def item_get_narrow(source: bytes, offset: Small, size: Small, signed: bool) -> Small:
    """The little-endian int of 1, 2 or 4 bytes in a store or any `bytes`."""


@reads
@allocates
def item_get_wide(source: bytes, offset: Small, signed: bool) -> int: ...


@reads
def item_get_float(source: bytes, offset: Small, size: Small) -> float: ...


@writes
def item_set_int(store: bytes, offset: Small, size: Small, value: int) -> None:
    """Writes the low 1, 2, 4 or 8 bytes."""


@writes
def item_set_float(store: bytes, offset: Small, size: Small, value: float) -> None: ...


@writes
def buffer_reverse(store: bytes, offset: Small, count: Small) -> None: ...


@writes
@fallible
def twister_new(key: bytes) -> bytes:
    """A state seeded by one or more 32-bit words. It holds 624 words, and then how many are used."""


@writes
def twister_bits(state: bytes, count: Small) -> Small:
    """From 1 to 32 bits."""


@writes
def twister_float(state: bytes) -> float: ...


@pure
@fallible
def md5_blocks(chain: bytes, data: bytes) -> bytes:
    """The chain after the whole blocks of the data, in the byte order of the digest."""


@pure
@fallible
def sha1_blocks(chain: bytes, data: bytes) -> bytes: ...


@pure
@fallible
def sha256_blocks(chain: bytes, data: bytes) -> bytes: ...


@pure
@fallible
def sha512_blocks(chain: bytes, data: bytes) -> bytes: ...


@pure
@fallible
def keccak_blocks(chain: bytes, data: bytes, rate: Small) -> bytes:
    """An empty chain stands for zeros."""


@pure
@fallible
def blake2b_blocks(chain: bytes, data: bytes, counted: Small, flags: Small) -> bytes:
    """`counted` includes the first block. Flag 1 marks the last block, and 2 the last node."""


@pure
@fallible
def blake2s_blocks(chain: bytes, data: bytes, counted: Small, flags: Small) -> bytes: ...


@pure
@fallible
def scrypt_mix(data: bytes, cost: Small) -> bytes:
    """For a multiple of 128 bytes, and a cost that is a power of two below 2**31."""


@pure
def checksum_crc32(data: bytes, start: Small) -> Small: ...


@pure
def checksum_adler32(data: bytes, start: Small) -> Small: ...


@writes
@fallible
def deflate_new(level: Small, window_bits: Small, memory_level: Small, strategy: Small, known: bytes) -> bytes:
    """For levels 1 to 9, and valid settings."""


@reads
def deflate_bound(state: bytes, count: Small) -> Small:
    """The room that `deflate_run` needs for this much data."""


@writes
def deflate_run(state: bytes, data: bytes, flush: Small, target: bytes) -> Small:
    """Gives the number of bytes written to the store `target`."""


@writes
@fallible
def inflate_new() -> bytes: ...


@writes
def inflate_run(state: bytes, data: bytes, start: Small, target: bytes, written: Small, limit: Small) -> Small:
    """Decodes `data[start:]` into `target[written:limit]`, which follows the earlier output.

    Gives 0 at the end, 1 for more input, 2 for more room, or a fault. The state's first two words
    then hold the new `start` and `written`.
    """
