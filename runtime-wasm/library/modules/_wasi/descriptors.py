"""Opening, reading and writing by descriptor."""

from typing import Any

from pydmrtl.intrinsics import buffer_get
from pydmrtl.primitives.files import file_open, file_read, file_status, file_write
from pydmrtl.primitives.system import stream_flush
from pydmrtl.primitives.text import buffer_new, buffer_read

from .errors import INTERRUPTED, TRY_AGAIN, checked, fail
from .sandbox import locate, path_text

# Linux's.
O_RDONLY = 0
O_WRONLY = 1
O_RDWR = 2
O_ACCMODE = 3
O_CREAT = 0o100
O_EXCL = 0o200
O_TRUNC = 0o1000
O_APPEND = 0o2000
O_DIRECTORY = 0o200000
O_NOFOLLOW = 0o400000
O_CLOEXEC = 0o2000000

# WASI's rights: to read; to write and resize; to seek, sync, tell and get the status; to list and get the status.
READING_RIGHTS = 0x2
WRITING_RIGHTS = 0x40_0040
FILE_RIGHTS = 0x20_0034
FOLDER_RIGHTS = 0x20_4000

# Where WASI's `filestat` has each field.
STATUS_BYTES = 64
DEVICE_AT = 0
INODE_AT = 8
KIND_AT = 16
LINKS_AT = 24
SIZE_AT = 32
ACCESSED_AT = 40
MODIFIED_AT = 48
CHANGED_AT = 56

KIND_UNKNOWN = 0
KIND_FOLDER = 3
KIND_FILE = 4
KIND_LINK = 7

SCRATCH_BYTES = 1 << 17

_scratch = b""


def number_at(store: bytes, start: int, size: int) -> int:
    number = 0
    while size > 0:
        size -= 1
        number = number * 256 + buffer_get(store, start + size)
    return number


def descriptor_status(descriptor: int) -> bytes:
    store = buffer_new(STATUS_BYTES)
    checked(file_status(descriptor, store))
    return store


def open_descriptor(path: Any, flags: int) -> int:
    """`path` is a str or bytes."""
    status, relative = locate(path_text(path))
    if status >= 0:
        access = flags & O_ACCMODE
        rights = FILE_RIGHTS | (0 if access == O_WRONLY else READING_RIGHTS) | (WRITING_RIGHTS if access else 0)
        how = (1 if flags & O_CREAT else 0) | (4 if flags & O_EXCL else 0) | (8 if flags & O_TRUNC else 0)
        if flags & O_DIRECTORY:
            how, rights = 2, FOLDER_RIGHTS
        status = file_open(status, relative, flags & O_NOFOLLOW == 0, how, rights, flags & O_APPEND != 0)
    if status < 0:
        fail(status, path)
    return status


def read_descriptor(descriptor: int, limit: int) -> bytes:
    """Reads once."""
    global _scratch
    if descriptor == 0:
        # A prompt must show before the program waits.
        stream_flush()
    if not _scratch:
        _scratch = buffer_new(SCRATCH_BYTES)
    store = _scratch
    if limit > SCRATCH_BYTES:
        # Programs ask for far more than there is, and only a regular file can give more than this at once.
        size = number_at(descriptor_status(descriptor), SIZE_AT, 8)
        if size > SCRATCH_BYTES:
            store = buffer_new(size if size < limit else limit)
    while True:
        count = file_read(descriptor, store, limit if limit < len(store) else len(store))
        # Node leaves its pipes non-blocking.
        if count != TRY_AGAIN and count != INTERRUPTED:
            return buffer_read(store, 0, checked(count))


def write_descriptor(descriptor: int, data: bytes) -> int:
    """Writes once."""
    while True:
        count = file_write(descriptor, data)
        if count != TRY_AGAIN and count != INTERRUPTED:
            return checked(count)
