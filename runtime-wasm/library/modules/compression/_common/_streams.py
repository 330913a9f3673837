"""The bases of CPython's `gzip` classes, which use these attributes directly."""

import io
from typing import Any

BUFFER_SIZE = io.DEFAULT_BUFFER_SIZE


class BaseStream(io.BufferedIOBase):
    def __del__(self) -> None:
        # `io`'s own classes have no finaliser, since it would keep every file alive.
        self.close()

    def _check_not_closed(self) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file")


class DecompressReader(io.RawIOBase):
    """Seeks by reading. A subclass supplies `read`, which keeps `_pos`, and `_size` once it is known."""

    def __init__(self, fp: Any, decomp_factory: Any, **decomp_args: Any) -> None:
        self._fp = fp
        self._decomp_factory, self._decomp_args = decomp_factory, decomp_args
        self._decompressor = decomp_factory(**decomp_args)
        self._pos, self._size = 0, -1

    def readable(self) -> bool:
        return True

    def seekable(self) -> Any:
        return self._fp.seekable()

    def tell(self) -> int:
        return self._pos

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        parts = []
        while part := self.read(1 << 20):
            parts.append(part)
        return b"".join(parts)

    def _rewind(self) -> None:
        self._fp.seek(0)
        self._pos = 0
        self._decompressor = self._decomp_factory(**self._decomp_args)

    def seek(self, offset: int, whence: int = 0) -> int:
        if whence == io.SEEK_END:
            while self._size < 0 and self.read(BUFFER_SIZE):
                pass
            offset += self._size
        elif whence == io.SEEK_CUR:
            offset += self._pos
        elif whence != io.SEEK_SET:
            raise ValueError(f"Invalid value for whence: {whence}")
        if offset < self._pos:
            self._rewind()
        while self._pos < offset and self.read(min(offset - self._pos, BUFFER_SIZE)):
            pass
        return self._pos
