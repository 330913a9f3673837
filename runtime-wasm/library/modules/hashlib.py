"""Secure hashes, and keys derived from passwords."""

from typing import Any

import _digests
from _native import ABSENT, read_only

from pydmrtl.buffers import buffer_bytes, is_bytes_like
from pydmrtl.classes import make_native
from pydmrtl.errors import overflow_error, type_error, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.ints import to_index
from pydmrtl.primitives.data import scrypt_mix
from pydmrtl.primitives.numbers import int_pack, int_unpack
from pydmrtl.strings import str_parameter

__all__ = (
    "md5", "sha1", "sha224", "sha256", "sha384", "sha512", "blake2b", "blake2s",
    "sha3_224", "sha3_256", "sha3_384", "sha3_512", "shake_128", "shake_256",
    "new", "algorithms_guaranteed", "algorithms_available", "file_digest", "pbkdf2_hmac",
)  # fmt: skip
__native__ = True

algorithms_guaranteed = {*__all__[:14]}
algorithms_available = {*algorithms_guaranteed, "sha512_224", "sha512_256"}


class UnsupportedDigestmodError(ValueError):
    __module__ = "_hashlib"


def _message(data: Any) -> bytes:
    if is_instance(data, str):
        type_error("Strings must be encoded before hashing")
    if not is_bytes_like(data):
        type_error("object supporting the buffer API required")
    return buffer_bytes(data)


def _first_data(data: Any, string: Any) -> bytes:
    if string is ABSENT:
        return b"" if data is ABSENT else _message(data)
    if data is not ABSENT:
        type_error(
            "'data' and 'string' are mutually exclusive and support for 'string' keyword parameter"
            " is slated for removal in a future version."
        )
    return _message(string)


class _Hasher:
    __slots__ = ("_algorithm", "_chain", "_rest", "_total")

    def __init__(self, algorithm: _digests.Algorithm, data: bytes) -> None:
        self._algorithm = algorithm
        self._chain = algorithm.start
        self._rest = b""
        self._total = 0
        self._add(data)

    def _add(self, data: bytes) -> None:
        before = self._total - len(self._rest)
        self._total += len(data)
        rest = self._rest + data
        # BLAKE2 treats the last block differently, so even a whole one is held back.
        if len(rest) > self._algorithm.block_size:
            whole = len(rest) - 1 - (len(rest) - 1) % self._algorithm.block_size
            self._chain = self._algorithm.absorb(self._chain, rest[:whole], before)
            rest = rest[whole:]
        self._rest = rest

    def _finish(self, size: int) -> bytes:
        return self._algorithm.finish(self._chain, self._rest, self._total, size)

    @read_only("_hashlib.HASH")
    def name(self) -> str:
        return self._algorithm.name

    @read_only("_hashlib.HASH")
    def digest_size(self) -> int:
        return self._algorithm.digest_size

    @read_only("_hashlib.HASH")
    def block_size(self) -> int:
        return self._algorithm.block_size

    def update(self, obj: Any, /) -> None:
        self._add(_message(obj))

    def copy(self) -> Any:
        other = object.__new__(type(self))
        other._algorithm, other._chain, other._rest, other._total = (
            self._algorithm,
            self._chain,
            self._rest,
            self._total,
        )
        return other

    def digest(self) -> bytes:
        return self._finish(self._algorithm.digest_size)

    def hexdigest(self) -> str:
        return self._finish(self._algorithm.digest_size).hex()

    def __reduce__(self) -> Any:
        type_error(f"cannot pickle '{type(self).__module__}.{type(self).__name__}' object")


class HASH(_Hasher):
    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{self._algorithm.name} _hashlib.{type(self).__name__} object @ {id(self):#x}>"


class HASHXOF(HASH):
    """A hash whose digest has any length."""

    __slots__ = ()

    def digest(self, length: Any) -> bytes:  # type: ignore[override]
        size = to_index(length)
        if size < 0:
            value_error("negative digest length")
        return self._finish(size)

    def hexdigest(self, length: Any) -> str:  # type: ignore[override]
        return self.digest(length).hex()


def md5(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASH:
    return HASH(_digests.MD5, _first_data(data, string))


def sha1(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASH:
    return HASH(_digests.SHA1, _first_data(data, string))


def sha224(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASH:
    return HASH(_digests.SHA224, _first_data(data, string))


def sha256(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASH:
    return HASH(_digests.SHA256, _first_data(data, string))


def sha384(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASH:
    return HASH(_digests.SHA384, _first_data(data, string))


def sha512(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASH:
    return HASH(_digests.SHA512, _first_data(data, string))


def sha3_224(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASH:
    return HASH(_digests.SHA3_224, _first_data(data, string))


def sha3_256(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASH:
    return HASH(_digests.SHA3_256, _first_data(data, string))


def sha3_384(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASH:
    return HASH(_digests.SHA3_384, _first_data(data, string))


def sha3_512(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASH:
    return HASH(_digests.SHA3_512, _first_data(data, string))


def shake_128(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASHXOF:
    return HASHXOF(_digests.SHAKE_128, _first_data(data, string))


def shake_256(data: Any = ABSENT, *, usedforsecurity: Any = True, string: Any = ABSENT) -> HASHXOF:
    return HASHXOF(_digests.SHAKE_256, _first_data(data, string))


def _ranged(value: Any, name: str, least: int, most: int) -> int:
    number = to_index(value)
    if not least <= number <= most:
        if name == "digest_size":
            kind = "Blake2b" if most == 64 else "Blake2s"
            value_error(f"digest_size for {kind} must be between 1 and {most} bytes, here it is {number}")
        value_error(f"{name} must be between {least} and {most}")
    return number


def _limited(value: Any, name: str, most: int) -> bytes:
    data = buffer_bytes(value)
    if len(data) > most:
        value_error(f"maximum {name} length is {most} bytes")
    return data


def _unsigned(value: Any, name: str, size: int) -> bytes:
    number = to_index(value)
    if number < 0:
        value_error("Cannot convert negative int")
    if number >> size * 8:
        overflow_error(f"{name} is too large")
    return int_pack(number, size, True)


class _Blake2(_Hasher):
    __slots__ = ()

    MAX_DIGEST_SIZE: int
    _kind: Any
    _model: _digests.Algorithm

    def __init__(
        self,
        data: Any = ABSENT,
        *,
        digest_size: Any = ABSENT,
        key: Any = b"",
        salt: Any = b"",
        person: Any = b"",
        fanout: Any = 1,
        depth: Any = 1,
        leaf_size: Any = 0,
        node_offset: Any = 0,
        node_depth: Any = 0,
        inner_size: Any = 0,
        last_node: Any = False,
        usedforsecurity: Any = True,
        string: Any = ABSENT,
    ) -> None:
        most = self.MAX_DIGEST_SIZE
        size = most if digest_size is ABSENT else _ranged(digest_size, "digest_size", 1, most)
        ending = _limited(salt, "salt", most // 4).ljust(most // 4, b"\0")
        ending += _limited(person, "person", most // 4).ljust(most // 4, b"\0")
        tree = bytes([_ranged(fanout, "fanout", 0, 255), _ranged(depth, "depth", 1, 255)])
        tree += _unsigned(leaf_size, "leaf_size", 4) + _unsigned(node_offset, "node_offset", 8 if most == 64 else 6)
        tree += bytes([_ranged(node_depth, "node_depth", 0, 255), _ranged(inner_size, "inner_size", 0, most)])
        secret = _limited(key, "key", most)
        parameters = (bytes([size, len(secret)]) + tree).ljust(most // 2, b"\0") + ending
        name = "blake2b" if most == 64 else "blake2s"
        algorithm = self._kind(name, size, most * 2, _digests.blake2_start(self._model, parameters))
        algorithm.is_last_node = bool(last_node)
        super().__init__(algorithm, (secret and secret.ljust(most * 2, b"\0")) + _first_data(data, string))


class blake2b(_Blake2):
    __slots__ = ()

    MAX_DIGEST_SIZE = MAX_KEY_SIZE = 64
    SALT_SIZE = PERSON_SIZE = 16
    _kind = _digests.Blake2b
    _model = _digests.SHA512


class blake2s(_Blake2):
    __slots__ = ()

    MAX_DIGEST_SIZE = MAX_KEY_SIZE = 32
    SALT_SIZE = PERSON_SIZE = 8
    _kind = _digests.Blake2s
    _model = _digests.SHA256


make_native(HASH, "_hashlib")
make_native(HASHXOF, "_hashlib")
make_native(blake2b, "_blake2", True)
make_native(blake2s, "_blake2", True)


def _named(name: str) -> Any:
    """A new hasher, or `None`. Inference decides the tests for a constant name, and links one algorithm."""
    if name == "md5":
        return md5()
    if name == "sha1":
        return sha1()
    if name == "sha224":
        return sha224()
    if name == "sha256":
        return sha256()
    if name == "sha384":
        return sha384()
    if name == "sha512":
        return sha512()
    if name == "sha3_224":
        return sha3_224()
    if name == "sha3_256":
        return sha3_256()
    if name == "sha3_384":
        return sha3_384()
    if name == "sha3_512":
        return sha3_512()
    if name == "shake_128":
        return shake_128()
    if name == "shake_256":
        return shake_256()
    if name == "blake2b":
        return blake2b()
    if name == "blake2s":
        return blake2s()
    return _named_otherwise(name)


def _named_otherwise(name: str) -> Any:
    """OpenSSL's other spellings."""
    plain = name.lower().replace("sha2-", "sha").replace("-", "").replace("_", "").replace("/", "")
    if plain == "sha512224" or plain == "sha512256":
        return HASH(_digests.truncated_sha512(224 if plain == "sha512224" else 256), b"")
    if plain == "blake2b512" or plain == "blake2s256":
        return _named(plain[:7])
    for known in __all__[:14]:
        if known.replace("_", "") == plain:
            return _named(known)
    return None


def new(name: Any, data: Any = ABSENT, **kwargs: Any) -> Any:
    """A hasher for the algorithm of this name."""
    if not is_instance(name, str):
        type_error("name must be a string")
    if name == "blake2b" or name == "blake2s":
        return (blake2b if name == "blake2b" else blake2s)(b"" if data is ABSENT else data, **kwargs)
    hasher = _named(name)
    if hasher is None:
        value_error("unsupported hash type " + name)
    for keyword in kwargs:
        if keyword != "usedforsecurity" and keyword != "string":
            type_error(f"new() got an unexpected keyword argument '{keyword}'")
    hasher._add(_first_data(data, kwargs["string"] if "string" in kwargs else ABSENT))
    return hasher


def file_digest(fileobj: Any, digest: Any, /, *, _bufsize: int = 1 << 18) -> Any:
    """Hashes a binary file. `digest` is a name or a constructor."""
    hasher = new(digest) if is_instance(digest, str) else digest()
    if hasattr(fileobj, "getbuffer"):
        hasher.update(fileobj.getbuffer())
        return hasher
    if not (hasattr(fileobj, "readinto") and hasattr(fileobj, "readable") and fileobj.readable()):
        value_error(f"'{fileobj!r}' is not a file-like object in binary reading mode.")
    chunk = bytearray(_bufsize)
    while count := fileobj.readinto(chunk):
        hasher.update(chunk[:count])
    if count is None:
        raise BlockingIOError("I/O operation would block.")
    return hasher


def _derive(empty: _Hasher, password: bytes, salt: bytes, iterations: int, size: int) -> bytes:
    algorithm = empty._algorithm
    block, width = algorithm.block_size, algorithm.digest_size
    if len(password) > block:
        password = _Hasher(algorithm, password).digest()
    key = password.ljust(block, b"\0")
    inner_key, outer_key = bytes([byte ^ 0x36 for byte in key]), bytes([byte ^ 0x5C for byte in key])
    inner, outer = algorithm.absorb(algorithm.start, inner_key, 0), algorithm.absorb(algorithm.start, outer_key, 0)
    parts = []
    for index in range((size + width - 1) // width):
        part = _Hasher(algorithm, inner_key + salt + int_pack(index + 1, 4, False)).digest()
        mixed = 0
        for iteration in range(iterations):
            if iteration:
                part = algorithm.finish(inner, part, block + width, width)
            part = algorithm.finish(outer, part, block + width, width)
            mixed ^= int_unpack(part, True, False)
        parts.append(int_pack(mixed, width, True))
    return b"".join(parts)[:size]


def pbkdf2_hmac(hash_name: Any, password: Any, salt: Any, iterations: Any, dklen: Any = None) -> bytes:
    """The key derivation of PKCS #5."""
    name = str_parameter(hash_name, "pbkdf2_hmac() argument 'hash_name'")
    secret, seasoning, count = buffer_bytes(password), buffer_bytes(salt), to_index(iterations)
    empty = _named(name)
    if empty is None or empty.digest_size == 0:
        raise UnsupportedDigestmodError("[digital envelope routines] unsupported")
    if count < 1:
        value_error("iteration value must be greater than 0.")
    if count >> 31:
        overflow_error("iteration value is too great.")
    size = empty.digest_size if dklen is None else to_index(dklen)
    if size < 1:
        value_error("key length must be greater than 0.")
    if size >> 31:
        overflow_error("key length is too great.")
    return _derive(empty, secret, seasoning, count, size)


def scrypt(password: Any, *, salt: Any, n: Any, r: Any, p: Any, maxmem: Any = 0, dklen: Any = 64) -> bytes:
    """The key derivation of RFC 7914."""
    secret, seasoning = buffer_bytes(password), buffer_bytes(salt)
    cost, width, lanes, most, size = to_index(n), to_index(r) * 128, to_index(p), to_index(maxmem), to_index(dklen)
    if cost < 2 or cost & cost - 1:
        value_error("n must be a power of 2.")
    if most < 0 or most >> 31:
        value_error("maxmem must be positive and smaller than 2147483647")
    if size < 1 or size >> 31:
        value_error("dklen must be greater than 0 and smaller than 2147483647")
    if width <= 0 or lanes <= 0:
        value_error("Invalid parameter combination for n, r, p, maxmem.")
    if width * (cost + 2 + lanes) > (most or 32 << 20) or cost >> width // 8:
        value_error("[digital envelope routines] memory limit exceeded")
    data = _derive(sha256(), secret, seasoning, 1, width * lanes)
    mixed = [scrypt_mix(data[start : start + width], cost) for start in range(0, len(data), width)]
    return _derive(sha256(), secret, b"".join(mixed), 1, size)
