"""`FileIO`: a descriptor as a stream."""

from typing import Any, NoReturn

from _wasi.descriptors import (
    KIND_AT,
    KIND_FOLDER,
    O_APPEND,
    O_CLOEXEC,
    O_CREAT,
    O_EXCL,
    O_RDONLY,
    O_RDWR,
    O_TRUNC,
    O_WRONLY,
    descriptor_status,
    open_descriptor,
    read_descriptor,
    write_descriptor,
)
from _wasi.errors import INVALID, IS_DIRECTORY, checked, fail
from _wasi.sandbox import file_system_path
from _wasi.unclosed import close_abandoned, forget_file, watch_file

from pydmrtl.buffers import buffer_bytes
from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import buffer_get, is_instance
from pydmrtl.ints import to_small
from pydmrtl.primitives.files import file_close, file_is_terminal, file_resize, file_seek
from pydmrtl.sequences import BEYOND_ANY_LENGTH, is_index
from pydmrtl.streams import optional_size
from pydmrtl.strings import str_parameter
from pydmrtl.text_search import c_int_argument

from .base import _RawIOBase, class_label, fill_view, refuse_pickling, unsupported, writable_view

NULL_DEVICE = "/dev/null"
# In place of a descriptor. Programs write to the null device to discard output, which needs no grant.
CLOSED = -1
DISCARDING = -2


class FileIO(_RawIOBase):
    __module__ = "_io"
    __slots__ = ("_io_descriptor", "_io_reads", "_io_writes", "_io_kind", "_io_owns")

    _io_descriptor: int
    _io_reads: bool
    _io_writes: bool
    _io_kind: str
    """One of the letters `rwxa`."""
    _io_owns: bool

    def __init__(self, file: Any, mode: Any = "r", closefd: Any = True, opener: Any = None) -> None:
        self._io_descriptor = CLOSED
        self._io_owns = bool(closefd)
        flags = _take_mode(self, str_parameter(mode, "FileIO() argument 'mode'"))
        is_given = is_index(file)
        if is_given:
            descriptor = c_int_argument(file)
            if descriptor < 0:
                value_error("negative file descriptor")
        else:
            path = file_system_path(file)
            if not closefd:
                value_error("Cannot use closefd=False with file name")
            if opener is not None:
                descriptor = _opened_by(opener, file, flags)
            elif is_instance(path, str) and path == NULL_DEVICE:
                descriptor = DISCARDING
            else:
                close_abandoned()
                descriptor = open_descriptor(path, flags)
        if descriptor >= 0:
            if buffer_get(descriptor_status(descriptor), KIND_AT) == KIND_FOLDER:
                if not is_given:
                    file_close(descriptor)
                fail(IS_DIRECTORY, file)
            if flags & O_APPEND:
                file_seek(descriptor, 0, 2)
        self._io_descriptor = descriptor
        self.name = file
        if descriptor > 2 and closefd:
            watch_file(self)

    def read(self, size: Any = -1, /) -> bytes:
        limit = optional_size(size)
        return FileIO.readall(self) if limit < 0 else _read(self, limit)

    def readall(self) -> bytes:
        data = b""
        while part := _read(self, BEYOND_ANY_LENGTH):
            data += part
        return data

    def readinto(self, buffer: Any, /) -> int:
        view = writable_view(buffer, "readinto")
        return fill_view(view, _read(self, len(view)))

    def write(self, data: Any, /) -> int:
        exact = buffer_bytes(data)
        descriptor = _for_writing(self)
        return len(exact) if descriptor == DISCARDING else write_descriptor(descriptor, exact)

    def seek(self, pos: Any, whence: Any = 0, /) -> int:
        descriptor, offset, origin = _descriptor(self), to_small(pos), c_int_argument(whence)
        return 0 if descriptor == DISCARDING else checked(file_seek(descriptor, offset, origin))

    def tell(self) -> int:
        return FileIO.seek(self, 0, 1)

    def truncate(self, size: Any = None, /) -> int:
        descriptor = _for_writing(self)
        length = FileIO.tell(self) if size is None else to_small(size)
        checked(INVALID if length < 0 or descriptor == DISCARDING else file_resize(descriptor, length))
        return length

    def close(self) -> None:
        descriptor = self._io_descriptor
        try:
            _RawIOBase.close(self)
        finally:
            self._io_descriptor = CLOSED
            if descriptor >= 0 and self._io_owns:
                forget_file(self)
                checked(file_close(descriptor))

    def fileno(self) -> int:
        if _descriptor(self) == DISCARDING:
            unsupported("fileno")
        return self._io_descriptor

    def isatty(self) -> bool:
        return _descriptor(self) >= 0 and file_is_terminal(self._io_descriptor)

    def readable(self) -> bool:
        _descriptor(self)
        return self._io_reads

    def writable(self) -> bool:
        _descriptor(self)
        return self._io_writes

    def seekable(self) -> bool:
        return _descriptor(self) == DISCARDING or file_seek(self._io_descriptor, 0, 1) >= 0

    @property
    def closed(self) -> bool:
        return self._io_descriptor == CLOSED

    @property
    def closefd(self) -> bool:
        return self._io_owns

    @property
    def mode(self) -> str:
        if self._io_reads and self._io_writes:
            return "rb+" if self._io_kind == "w" else self._io_kind + "b+"
        return self._io_kind + "b"

    def __repr__(self) -> str:
        if self._io_descriptor == CLOSED:
            return f"<{class_label(self)} [closed]>"
        return f"<{class_label(self)} name={self.name!r} mode='{self.mode}' closefd={self._io_owns}>"

    def __getstate__(self) -> NoReturn:
        refuse_pickling(self)


def _take_mode(file: FileIO, mode: str) -> int:
    """Gives the flags to open with."""
    kinds = ""
    for letter in mode:
        if letter in "rwxa":
            kinds += letter
        elif letter not in "b+":
            value_error("invalid mode: " + mode)
    if len(kinds) != 1 or mode.count("+") > 1:
        value_error("Must have exactly one of create/read/write/append mode and at most one plus")
    file._io_kind = kinds
    file._io_reads = kinds == "r" or "+" in mode
    file._io_writes = kinds != "r" or "+" in mode
    flags = O_CLOEXEC | (O_RDWR if "+" in mode else O_RDONLY if kinds == "r" else O_WRONLY)
    if kinds == "r":
        return flags
    return flags | O_CREAT | (O_TRUNC if kinds == "w" else O_EXCL if kinds == "x" else O_APPEND)


def _opened_by(opener: Any, file: Any, flags: int) -> int:
    descriptor = opener(file, flags)
    if not is_instance(descriptor, int):
        type_error("expected integer from opener")
    if descriptor < 0:
        value_error(f"opener returned {descriptor}")
    return c_int_argument(descriptor)


def _descriptor(file: FileIO) -> int:
    if file._io_descriptor == CLOSED:
        value_error("I/O operation on closed file")
    return file._io_descriptor


def _for_writing(file: FileIO) -> int:
    descriptor = _descriptor(file)
    if not file._io_writes:
        unsupported("File not open for writing")
    return descriptor


def _read(file: FileIO, limit: int) -> bytes:
    descriptor = _descriptor(file)
    if not file._io_reads:
        unsupported("File not open for reading")
    return b"" if descriptor == DISCARDING else read_descriptor(descriptor, limit)


def open_raw(file: Any, mode: str, closefd: Any, opener: Any) -> FileIO:
    """The lowest layer of what `open` makes."""
    name = file if is_index(file) else file_system_path(file)
    kinds = 0
    for letter in mode:
        if letter not in "rwxa+tb" or mode.count(letter) > 1:
            value_error(f"invalid mode: '{mode}'")
        if letter in "rwxa":
            kinds += 1
    if "t" in mode and "b" in mode:
        value_error("can't have text and binary mode at once")
    if kinds > 1:
        value_error("must have exactly one of create/read/write/append mode")
    return FileIO(name, mode.replace("t", ""), closefd, opener)
