"""DEFLATE compression in the zlib and gzip containers, and checksums."""

from typing import Any, NoReturn

from _native import ABSENT, read_only_member

from pydmrtl.buffers import buffer_bytes, is_bytes_like
from pydmrtl.classes import make_native
from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import text_len
from pydmrtl.ints import to_index
from pydmrtl.primitives.data import (
    checksum_adler32,
    checksum_crc32,
    deflate_bound,
    deflate_new,
    deflate_run,
    inflate_new,
    inflate_run,
    item_get_narrow,
)
from pydmrtl.primitives.numbers import int_pack, int_unpack
from pydmrtl.primitives.text import buffer_copy, buffer_new, buffer_read

__native__ = True

# The version whose output this reproduces.
ZLIB_VERSION = ZLIB_RUNTIME_VERSION = "1.3.2"
DEFLATED = DEF_MEM_LEVEL = 8
DEF_BUF_SIZE = 16384
MAX_WBITS = 15
Z_DEFAULT_COMPRESSION, Z_NO_COMPRESSION, Z_BEST_SPEED, Z_BEST_COMPRESSION = -1, 0, 1, 9
Z_DEFAULT_STRATEGY, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED = 0, 1, 2, 3, 4
Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_FINISH, Z_BLOCK, Z_TREES = 0, 1, 2, 3, 4, 5, 6

_RAW, _ZLIB, _GZIP, _EITHER = 0, 1, 2, 3
_HEADER, _BODY, _TRAILER, _DONE = 0, 1, 2, 3
_WINDOW = 1 << 15
_LONGEST_STORED = 0xFFFF
_FINISHED, _NEEDS_INPUT, _NEEDS_ROOM = 0, 1, 2
_FAULTS = (
    "invalid block type",
    "invalid stored block lengths",
    "too many length or distance symbols",
    "invalid code lengths set",
    "invalid bit length repeat",
    "invalid code -- missing end-of-block",
    "invalid literal/lengths set",
    "invalid distances set",
    "invalid literal/length code",
    "invalid distance code",
    "invalid distance too far back",
)


class error(Exception):
    pass


def crc32(data: Any, value: Any = 0, /) -> int:
    return checksum_crc32(buffer_bytes(data), to_index(value) & 0xFFFF_FFFF)


def adler32(data: Any, value: Any = 1, /) -> int:
    return checksum_adler32(buffer_bytes(data), to_index(value) & 0xFFFF_FFFF)


def _copy_store(store: bytes) -> bytes:
    copy = buffer_new(text_len(store))
    buffer_copy(copy, 0, store, 0, text_len(store))
    return copy


class _Trailer:
    """The checksum and the length of the uncompressed data."""

    __slots__ = ("check", "container", "total")

    def __init__(self, container: int, check: int, total: int) -> None:
        self.container = container
        self.check = check
        self.total = total

    def add(self, data: bytes) -> None:
        self.total += len(data)
        if self.container != _RAW:
            is_gzip = self.container == _GZIP
            self.check = checksum_crc32(data, self.check) if is_gzip else checksum_adler32(data, self.check)

    def text(self) -> bytes:
        if self.container == _GZIP:
            return int_pack(self.check, 4, True) + int_pack(self.total, 4, True)
        return int_pack(self.check, 4, False) if self.container == _ZLIB else b""

    def copy(self) -> Any:
        return _Trailer(self.container, self.check, self.total)


def _header(container: int, level: int, bits: int, strategy: int, known: bytes) -> bytes:
    is_fastest = level < 2 or strategy >= Z_HUFFMAN_ONLY
    if container == _GZIP:
        return b"\x1f\x8b\x08\0\0\0\0\0" + (b"\2" if level == 9 else b"\4" if is_fastest else b"\0") + b"\3"
    if container == _RAW:
        return b""
    effort = 0 if is_fastest else 1 if level < 6 else 2 if level == 6 else 3
    word = DEFLATED << 8 | bits - 8 << 12 | effort << 6 | (32 if known else 0)
    return int_pack(word + 31 - word % 31, 2, False) + (known and int_pack(checksum_adler32(known, 1), 4, False))


class Compress:
    __slots__ = ("_header", "_last_flush", "_state", "_stored", "_trailer")

    _header: bytes
    _last_flush: int
    _state: bytes
    """Empty at level 0."""
    _stored: bytes
    _trailer: _Trailer

    def _store(self, data: bytes, mode: int) -> bytes:
        data = self._stored + data
        whole = max(len(data) - 1, 0) // _LONGEST_STORED * _LONGEST_STORED
        parts = [
            b"\0\xff\xff\0\0" + data[start : start + _LONGEST_STORED] for start in range(0, whole, _LONGEST_STORED)
        ]
        self._stored = rest = data[whole:]
        if mode == Z_FINISH or (mode != Z_NO_FLUSH and rest):
            sizes = int_pack(len(rest), 2, True) + int_pack(~len(rest), 2, True)
            parts.append((b"\1" if mode == Z_FINISH else b"\0") + sizes + rest)
            self._stored = b""
        if Z_PARTIAL_FLUSH <= mode <= Z_FULL_FLUSH:
            parts.append(b"\0\0\0\xff\xff")
        return b"".join(parts)

    def _run(self, data: bytes, mode: int) -> bytes:
        self._trailer.add(data)
        if text_len(self._state):
            target = buffer_new(deflate_bound(self._state, len(data)))
            body = buffer_read(target, 0, deflate_run(self._state, data, mode, target))
        else:
            body = self._store(data, mode)
        header, self._header = self._header, b""
        self._last_flush = mode
        return header + body + (self._trailer.text() if mode == Z_FINISH else b"")

    def compress(self, data: Any, /) -> bytes:
        source = buffer_bytes(data)
        if self._last_flush == Z_FINISH:
            raise error("Error -2 while compressing data: inconsistent stream state")
        return self._run(source, Z_NO_FLUSH)

    def flush(self, mode: Any = Z_FINISH, /) -> bytes:
        kind = to_index(mode)
        if kind == Z_NO_FLUSH:
            return b""
        if self._last_flush == Z_FINISH or not 0 <= kind <= Z_BLOCK:
            raise error("Error -2 while flushing: inconsistent stream state")
        # A flush that is no stronger than the last one adds nothing. `Z_BLOCK` is the weakest.
        if self._last_flush != Z_NO_FLUSH and kind % Z_BLOCK <= self._last_flush % Z_BLOCK:
            return b""
        return self._run(b"", kind)

    def copy(self) -> Any:
        if self._last_flush == Z_FINISH:
            value_error("Cannot copy flushed objects.")
        other = Compress()
        other._header, other._last_flush, other._stored = self._header, self._last_flush, self._stored
        other._state, other._trailer = _copy_store(self._state), self._trailer.copy()
        return other

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, memo: Any, /) -> Any:
        return self.copy()


def _compressor(level: int, wbits: int, memory: int, strategy: int, known: bytes) -> Compress | None:
    container = _RAW if wbits < 0 else _GZIP if wbits > MAX_WBITS else _ZLIB
    bits = 9 if wbits == 8 else wbits - 16 if container == _GZIP else abs(wbits)
    if not (-1 <= level <= 9 and 9 <= bits <= MAX_WBITS and 1 <= memory <= 9 and 0 <= strategy <= Z_FIXED):
        return None
    if known and container == _GZIP:
        value_error("Invalid dictionary")
    if level == Z_DEFAULT_COMPRESSION:
        level = 6
    made = Compress()
    made._header = _header(container, level, bits, strategy, known)
    made._last_flush = Z_NO_FLUSH
    made._state = deflate_new(level, bits, memory, strategy, known) if level else b""
    made._stored = b""
    made._trailer = _Trailer(container, 0 if container == _GZIP else 1, 0)
    return made


def compress(data: Any, /, level: Any = Z_DEFAULT_COMPRESSION, wbits: Any = MAX_WBITS) -> bytes:
    source = buffer_bytes(data)
    compressor = _compressor(to_index(level), to_index(wbits), DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY, b"")
    if compressor is None:
        raise error("Bad compression level")
    return compressor._run(source, Z_FINISH)


def compressobj(
    level: Any = Z_DEFAULT_COMPRESSION,
    method: Any = DEFLATED,
    wbits: Any = MAX_WBITS,
    memLevel: Any = DEF_MEM_LEVEL,
    strategy: Any = Z_DEFAULT_STRATEGY,
    zdict: Any = ABSENT,
) -> Compress:
    known = b"" if zdict is ABSENT else buffer_bytes(zdict)
    compressor = _compressor(to_index(level), to_index(wbits), to_index(memLevel), to_index(strategy), known)
    if compressor is None or to_index(method) != DEFLATED:
        value_error("Invalid initialization option")
    return compressor


def _invalid(reason: str) -> NoReturn:
    raise error("Error -3 while decompressing data: " + reason)


def _gzip_header_size(data: bytes) -> int:
    """-1 if the header is incomplete."""
    if len(data) < 4:
        return -1
    flags = data[3]
    if data[2] != DEFLATED:
        _invalid("unknown compression method")
    if flags & 0xE0:
        _invalid("unknown header flags set")
    size = 12 + int_unpack(data[10:12], True, False) if flags & 4 else 10
    for text_flag in (8, 16):
        if flags & text_flag:
            size = data.find(b"\0", size) + 1 or len(data) + 1
    if flags & 2:
        size += 2
        if size <= len(data) and data[size - 2 : size] != int_pack(checksum_crc32(data[: size - 2], 0), 2, True):
            _invalid("header crc mismatch")
    return size if size <= len(data) else -1


def _is_window_size(wbits: int) -> bool:
    bits = -wbits if wbits < 0 else wbits & 15 if wbits < 48 else wbits
    return bits == 0 or 8 <= bits <= MAX_WBITS


class _Stream:
    """A stream being decompressed. `rest` is the input that the last call did not use."""

    __slots__ = ("bits", "held", "history", "known", "rest", "stage", "state", "trailer")

    def __init__(self, wbits: int, known: bytes) -> None:
        self.trailer = _Trailer(_RAW if wbits < 0 else (wbits >> 4) + 1, 1, 0)
        self.bits = wbits & 15
        self.known = known
        self.history = known[-_WINDOW:] if wbits < 0 else b""
        self.stage = _BODY if wbits < 0 else _HEADER
        self.held = self.rest = b""
        self.state = inflate_new()

    def copy(self) -> Any:
        other = _Stream(0, self.known)
        other.trailer, other.bits, other.history, other.stage = self.trailer.copy(), self.bits, self.history, self.stage
        other.held, other.rest, other.state = self.held, self.rest, _copy_store(self.state)
        return other

    def header_size(self, data: bytes) -> int:
        if len(data) < 2:
            return -1
        trailer = self.trailer
        if trailer.container != _ZLIB and data.startswith(b"\x1f\x8b"):
            trailer.container, trailer.check = _GZIP, 0
            return _gzip_header_size(data)
        if trailer.container == _GZIP or (data[0] << 8 | data[1]) % 31:
            _invalid("incorrect header check")
        trailer.container = _ZLIB
        if data[0] & 15 != DEFLATED:
            _invalid("unknown compression method")
        if (data[0] >> 4) + 8 > (self.bits or MAX_WBITS):
            _invalid("invalid window size")
        if not data[1] & 32:
            return 2
        if len(data) < 6:
            return -1
        if not self.known:
            raise error("Error 2 while decompressing data")
        if data[2:6] != int_pack(checksum_adler32(self.known, 1), 4, False):
            raise error("Error -3 while setting zdict: invalid input data")
        self.history = self.known[-_WINDOW:]
        return 6

    def inflate(self, data: bytes, start: int, limit: int) -> bytes:
        """Each round decodes into a store that starts with the history. A negative limit is no limit."""
        parts = []
        room = len(data) * 4 + 256
        status = _NEEDS_ROOM
        while status == _NEEDS_ROOM:
            if 0 <= limit < room:
                room = limit
            begin = len(self.history)
            target = buffer_new(begin + room)
            buffer_copy(target, 0, self.history, 0, begin)
            status = inflate_run(self.state, data, start, target, begin, begin + room)
            if status > _NEEDS_ROOM:
                _invalid(_FAULTS[status - _NEEDS_ROOM - 1])
            start, end = item_get_narrow(self.state, 0, 4, False), item_get_narrow(self.state, 4, 4, False)
            parts.append(buffer_read(target, begin, end - begin))
            self.history = buffer_read(target, max(end - _WINDOW, 0), min(end, _WINDOW))
            if limit == end - begin:
                break
            limit -= end - begin
            room = min(room * 4, 1 << 22)
        if status == _FINISHED:
            self.stage = _TRAILER
        self.rest = data[start:]
        return b"".join(parts)

    def feed(self, data: bytes, limit: int) -> bytes:
        data = self.held + data
        self.held, self.rest = b"", data
        start = 0
        output = b""
        if self.stage == _HEADER:
            start = self.header_size(data)
            if start < 0:
                self.held, self.rest = data, b""
                return b""
            self.stage = _BODY
        if self.stage == _BODY:
            output = self.inflate(data, start, limit)
            self.trailer.add(output)
        if self.stage == _TRAILER:
            wanted, found = self.trailer.text(), self.rest
            if wanted and len(found) >= 4 and found[:4] != wanted[:4]:
                _invalid("incorrect data check")
            if len(found) < len(wanted):
                self.held, self.rest = found, b""
            elif found.startswith(wanted):
                self.stage, self.rest = _DONE, found[len(wanted) :]
            else:
                _invalid("incorrect length check")
        return output


def decompress(data: Any, /, wbits: Any = MAX_WBITS, bufsize: Any = DEF_BUF_SIZE) -> bytes:
    source, bits = buffer_bytes(data), to_index(wbits)
    if to_index(bufsize) < 0:
        value_error("bufsize must be non-negative")
    if not _is_window_size(bits):
        raise error("Error -2 while preparing to decompress data: inconsistent stream state")
    stream = _Stream(bits, b"")
    output = stream.feed(source, -1)
    if stream.stage != _DONE:
        raise error("Error -5 while decompressing data: incomplete or truncated stream")
    return output


def _open_stream(wbits: Any, zdict: Any) -> _Stream:
    if not is_bytes_like(zdict):
        type_error("zdict argument must support the buffer protocol")
    if not _is_window_size(to_index(wbits)):
        value_error("Invalid initialization option")
    return _Stream(to_index(wbits), buffer_bytes(zdict))


class Decompress:
    __slots__ = ("_stream", "_unused")

    def __init__(self, stream: _Stream, unused: bytes) -> None:
        self._stream = stream
        self._unused = unused

    @read_only_member
    def eof(self) -> bool:
        return self._stream.stage == _DONE

    @read_only_member
    def unused_data(self) -> bytes:
        return self._unused

    @read_only_member
    def unconsumed_tail(self) -> bytes:
        return self._stream.rest

    def decompress(self, data: Any, /, max_length: Any = 0) -> bytes:
        source, limit, stream = buffer_bytes(data), to_index(max_length), self._stream
        if limit < 0:
            value_error("max_length must be non-negative")
        output = stream.feed(source, limit or -1)
        if stream.stage == _DONE:
            self._unused += stream.rest
            stream.rest = b""
        return output

    def flush(self, length: Any = DEF_BUF_SIZE, /) -> bytes:
        if to_index(length) <= 0:
            value_error("length must be greater than zero")
        try:
            return self.decompress(self._stream.rest)
        except error:
            return b""

    def copy(self) -> Any:
        return Decompress(self._stream.copy(), self._unused)

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, memo: Any, /) -> Any:
        return self.copy()


def decompressobj(wbits: Any = MAX_WBITS, zdict: Any = b"") -> Decompress:
    return Decompress(_open_stream(wbits, zdict), b"")


class _ZlibDecompressor:
    """Keeps the input that it has not used, as `gzip` expects."""

    __slots__ = ("_stream", "needs_input")

    def __init__(self, wbits: Any = MAX_WBITS, zdict: Any = b"") -> None:
        self._stream = _open_stream(wbits, zdict)
        self.needs_input = True

    @read_only_member
    def eof(self) -> bool:
        return self._stream.stage == _DONE

    @read_only_member
    def unused_data(self) -> bytes:
        return self._stream.rest if self._stream.stage == _DONE else b""

    def decompress(self, data: Any, max_length: Any = -1) -> bytes:
        source, limit, stream = buffer_bytes(data), to_index(max_length), self._stream
        if stream.stage == _DONE:
            raise EOFError("End of stream already reached")
        output = stream.feed(stream.rest + source, limit)
        self.needs_input = stream.stage != _DONE and not stream.rest and len(output) != limit
        return output


make_native(Compress, "zlib", True)
make_native(Decompress, "zlib", True)
make_native(_ZlibDecompressor, "zlib", True)
