"""Where `random` looks for the hash of a text seed."""

from hashlib import sha224, sha256, sha384, sha512

__all__ = ["sha224", "sha256", "sha384", "sha512"]
