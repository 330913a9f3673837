"""Keyed hashes for message authentication (RFC 2104)."""

from typing import Any

from pydmrtl.buffers import buffer_bytes, is_byte_string, is_bytes_like
from pydmrtl.errors import type_error, type_name
from pydmrtl.intrinsics import is_instance
from pydmrtl.primitives.text import latin1_as_bytes
from pydmrtl.strings import as_str

digest_size = None
trans_5C = latin1_as_bytes("".join([chr(byte ^ 0x5C) for byte in range(256)]))
trans_36 = latin1_as_bytes("".join([chr(byte ^ 0x36) for byte in range(256)]))


def compare_digest(a: Any, b: Any, /) -> bool:
    """`a == b`, in a time that does not depend on where they differ."""
    if is_instance(a, str) and is_instance(b, str):
        if not (as_str(a).isascii() and as_str(b).isascii()):
            type_error("comparing strings with non-ASCII characters is not supported")
        left, right = latin1_as_bytes(as_str(a)), latin1_as_bytes(as_str(b))
    elif is_bytes_like(a) or is_bytes_like(b):
        left, right = buffer_bytes(a), buffer_bytes(b)
    else:
        type_error(f"unsupported operand types(s) or combination of types: '{type_name(a)}' and '{type_name(b)}'")
    difference = len(left) ^ len(right)
    for first, second in zip(right if difference else left, right):  # noqa: B905
        difference |= first ^ second
    return difference == 0


def _new_hasher(digestmod: Any) -> Any:
    if is_instance(digestmod, str):
        import hashlib

        return hashlib.new(digestmod)
    return digestmod() if callable(digestmod) else digestmod.new(b"")


class HMAC:
    """A hash of a message that depends on a key."""

    __slots__ = ("_inner", "_outer", "block_size", "digest_size")

    blocksize = 64

    def __init__(self, key: Any, msg: Any = None, digestmod: Any = "") -> None:
        if not is_byte_string(key):
            type_error(f"key: expected bytes or bytearray, but got '{type(key).__name__}'")
        if not digestmod:
            type_error("Missing required argument 'digestmod'.")
        self._inner = _new_hasher(digestmod)
        self._outer = _new_hasher(digestmod)
        self.digest_size = self._inner.digest_size
        size = getattr(self._inner, "block_size", 0)
        self.block_size = size if size >= 16 else self.blocksize
        secret = buffer_bytes(key)
        if len(secret) > self.block_size:
            shortener = _new_hasher(digestmod)
            shortener.update(secret)
            secret = shortener.digest()
        secret = secret.ljust(self.block_size, b"\0")
        self._inner.update(secret.translate(trans_36))
        self._outer.update(secret.translate(trans_5C))
        if msg is not None:
            self._inner.update(msg)

    @property
    def name(self) -> str:
        return f"hmac-{self._inner.name}"

    def update(self, msg: Any) -> None:
        self._inner.update(msg)

    def copy(self) -> Any:
        other = self.__class__.__new__(self.__class__)
        other._inner, other._outer = self._inner.copy(), self._outer.copy()
        other.digest_size, other.block_size = self.digest_size, self.block_size
        return other

    def _current(self) -> Any:
        outer = self._outer.copy()
        outer.update(self._inner.digest())
        return outer

    def digest(self) -> Any:
        return self._current().digest()

    def hexdigest(self) -> Any:
        return self._current().hexdigest()


def new(key: Any, msg: Any = None, digestmod: Any = "") -> HMAC:
    """`digestmod` is the name or the constructor of a hash."""
    return HMAC(key, msg, digestmod)


def digest(key: Any, msg: Any, digest: Any) -> Any:
    """The digest of one whole message."""
    return HMAC(buffer_bytes(key), buffer_bytes(msg), digest).digest()
