"""Hash algorithms. Each is a class, so that a program links only the block functions that it reaches.

A chain is the immutable state between blocks.
"""

from pydmrtl.primitives.data import (
    blake2b_blocks,
    blake2s_blocks,
    keccak_blocks,
    md5_blocks,
    sha1_blocks,
    sha256_blocks,
    sha512_blocks,
)
from pydmrtl.primitives.numbers import int_pack
from pydmrtl.primitives.text import latin1_as_bytes


class Algorithm:
    """Ends a message with a 1 bit, zeros and its length in bits, unless a subclass says otherwise."""

    __slots__ = ("block_size", "digest_size", "name", "start")

    is_little_endian = False

    def __init__(self, name: str, digest_size: int, block_size: int, start: bytes) -> None:
        self.name = name
        self.digest_size = digest_size
        self.block_size = block_size
        self.start = start

    def absorb(self, chain: bytes, data: bytes, before: int) -> bytes:
        """Takes in the whole blocks of the data, which follows `before` bytes."""
        raise NotImplementedError

    def finish(self, chain: bytes, rest: bytes, total: int, size: int) -> bytes:
        width = self.block_size // 8
        zeros = b"\0" * ((-1 - width - total) % self.block_size)
        return self.absorb(chain, rest + b"\x80" + zeros + int_pack(total * 8, width, self.is_little_endian), 0)[:size]


class Md5(Algorithm):
    __slots__ = ()

    is_little_endian = True

    def absorb(self, chain: bytes, data: bytes, before: int) -> bytes:
        return md5_blocks(chain, data)


class Sha1(Algorithm):
    __slots__ = ()

    def absorb(self, chain: bytes, data: bytes, before: int) -> bytes:
        return sha1_blocks(chain, data)


class Sha256(Algorithm):
    __slots__ = ()

    def absorb(self, chain: bytes, data: bytes, before: int) -> bytes:
        return sha256_blocks(chain, data)


class Sha512(Algorithm):
    __slots__ = ()

    def absorb(self, chain: bytes, data: bytes, before: int) -> bytes:
        return sha512_blocks(chain, data)


class Keccak(Algorithm):
    """SHA-3, or SHAKE if the digest has no fixed size."""

    __slots__ = ()

    def absorb(self, chain: bytes, data: bytes, before: int) -> bytes:
        return keccak_blocks(chain, data, self.block_size)

    def finish(self, chain: bytes, rest: bytes, total: int, size: int) -> bytes:
        rate = self.block_size
        room = -len(rest) % rate or rate
        padding = int_pack((0x06 if self.digest_size else 0x1F) | 1 << room * 8 - 1, room, True)
        chain = keccak_blocks(chain, rest + padding, rate)
        parts = [chain[:rate]]
        for _ in range((size - 1) // rate):
            chain = keccak_blocks(chain, b"\0" * rate, rate)
            parts.append(chain[:rate])
        return b"".join(parts)[:size]


class Blake2b(Algorithm):
    __slots__ = ("is_last_node",)

    is_last_node: bool

    def blocks(self, chain: bytes, data: bytes, counted: int, flags: int) -> bytes:
        return blake2b_blocks(chain, data, counted, flags)

    def absorb(self, chain: bytes, data: bytes, before: int) -> bytes:
        return self.blocks(chain, data, before + self.block_size, 0)

    def finish(self, chain: bytes, rest: bytes, total: int, size: int) -> bytes:
        return self.blocks(chain, rest.ljust(self.block_size, b"\0"), total, 3 if self.is_last_node else 1)[:size]


class Blake2s(Blake2b):
    __slots__ = ()

    def blocks(self, chain: bytes, data: bytes, counted: int, flags: int) -> bytes:
        return blake2s_blocks(chain, data, counted, flags)


def _from_hex(text: str) -> bytes:
    """`bytes.fromhex`, in a form that runs at build time."""
    digits = ["0123456789ABCDEF".find(digit) for digit in text if digit != " "]
    return latin1_as_bytes("".join([chr(digits[i] * 16 + digits[i + 1]) for i in range(0, len(digits), 2)]))


def blake2_start(model: Algorithm, parameters: bytes) -> bytes:
    """The first chain of SHA-2, with little-endian words, mixed with the parameter block."""
    last = model.block_size // 16 - 1
    return bytes([model.start[index ^ last] ^ byte for index, byte in enumerate(parameters)])


MD5 = Md5("md5", 16, 64, _from_hex("01234567 89ABCDEF FEDCBA98 76543210"))
SHA1 = Sha1("sha1", 20, 64, _from_hex("67452301 EFCDAB89 98BADCFE 10325476 C3D2E1F0"))
SHA224 = Sha256("sha224", 28, 64, _from_hex("C1059ED8 367CD507 3070DD17 F70E5939 FFC00B31 68581511 64F98FA7 BEFA4FA4"))
SHA256 = Sha256("sha256", 32, 64, _from_hex("6A09E667 BB67AE85 3C6EF372 A54FF53A 510E527F 9B05688C 1F83D9AB 5BE0CD19"))
SHA384 = Sha512(
    "sha384",
    48,
    128,
    _from_hex(
        "CBBB9D5DC1059ED8 629A292A367CD507 9159015A3070DD17 152FECD8F70E5939"
        "67332667FFC00B31 8EB44A8768581511 DB0C2E0D64F98FA7 47B5481DBEFA4FA4"
    ),
)
SHA512 = Sha512(
    "sha512",
    64,
    128,
    _from_hex(
        "6A09E667F3BCC908 BB67AE8584CAA73B 3C6EF372FE94F82B A54FF53A5F1D36F1"
        "510E527FADE682D1 9B05688C2B3E6C1F 1F83D9ABFB41BD6B 5BE0CD19137E2179"
    ),
)
SHA3_224 = Keccak("sha3_224", 28, 144, b"")
SHA3_256 = Keccak("sha3_256", 32, 136, b"")
SHA3_384 = Keccak("sha3_384", 48, 104, b"")
SHA3_512 = Keccak("sha3_512", 64, 72, b"")
SHAKE_128 = Keccak("shake_128", 0, 168, b"")
SHAKE_256 = Keccak("shake_256", 0, 136, b"")


def truncated_sha512(bits: int) -> Algorithm:
    """FIPS 180-4 derives the first chain of SHA-512/t from its name."""
    label = b"SHA-512/224" if bits == 224 else b"SHA-512/256"
    chain = bytes([byte ^ 0xA5 for byte in SHA512.start])
    return Sha512(f"sha512_{bits}", bits // 8, 128, SHA512.finish(chain, label, 11, 64))
