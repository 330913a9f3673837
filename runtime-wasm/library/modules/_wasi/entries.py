"""What the file system says about an entry: `stat_result` and `DirEntry`."""

from typing import Any

from pydmrtl.errors import type_error
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import buffer_get, buffer_set
from pydmrtl.primitives.files import entry_status, file_close, folder_read
from pydmrtl.primitives.text import buffer_new, buffer_read

from .descriptors import (
    ACCESSED_AT,
    CHANGED_AT,
    DEVICE_AT,
    INODE_AT,
    KIND_AT,
    KIND_FILE,
    KIND_FOLDER,
    KIND_LINK,
    KIND_UNKNOWN,
    LINKS_AT,
    MODIFIED_AT,
    O_DIRECTORY,
    SIZE_AT,
    STATUS_BYTES,
    number_at,
    open_descriptor,
)
from .errors import NOT_FOUND, NOT_GRANTED, checked, fail
from .sandbox import absolute, leads_to_a_grant, locate, path_text

# `st_mode` by WASI's kind of file. WASI has no permissions, so these are the usual ones. It has no kind for a pipe.
MODES = (0o010600, 0o060660, 0o020666, 0o040755, 0o100644, 0o140777, 0o140777, 0o120777)
FIELDS = ("mode", "ino", "dev", "nlink", "uid", "gid", "size", "atime", "mtime", "ctime")
NANOSECONDS = 1_000_000_000

# WASI's `dirent`, which the name follows.
ENTRY_BYTES = 24
NAME_LENGTH_AT = 16
ENTRY_KIND_AT = 20


def _field(index: int) -> property:
    return property(lambda self: self[index])


class stat_result(tuple):
    __module__ = "os"

    n_fields = 19
    n_sequence_fields = 10
    n_unnamed_fields = 3

    st_mode = _field(0)
    st_ino = _field(1)
    st_dev = _field(2)
    st_nlink = _field(3)
    st_uid = _field(4)
    st_gid = _field(5)
    st_size = _field(6)
    st_blksize = 4096
    st_rdev = 0
    st_atime_ns: Any = None
    st_mtime_ns: Any = None
    st_ctime_ns: Any = None

    def __new__(cls, sequence: Any) -> Any:
        items = tuple(sequence)
        if len(items) < 10:
            type_error(f"os.stat_result() takes an at least 10-sequence ({len(items)}-sequence given)")
        return tuple.__new__(cls, items[:10])

    @property
    def st_atime(self) -> Any:
        return self[7] if self.st_atime_ns is None else _in_seconds(self.st_atime_ns)

    @property
    def st_mtime(self) -> Any:
        return self[8] if self.st_mtime_ns is None else _in_seconds(self.st_mtime_ns)

    @property
    def st_ctime(self) -> Any:
        return self[9] if self.st_ctime_ns is None else _in_seconds(self.st_ctime_ns)

    @property
    def st_blocks(self) -> Any:
        return (self[6] + 4095) // 4096 * 8

    def __repr__(self) -> str:
        return "os.stat_result(" + ", ".join([f"st_{FIELDS[index]}={self[index]!r}" for index in range(10)]) + ")"


def _in_seconds(nanoseconds: int) -> float:
    return nanoseconds // NANOSECONDS + nanoseconds % NANOSECONDS * 1e-9


def status_result(store: bytes) -> stat_result:
    accessed, modified = number_at(store, ACCESSED_AT, 8), number_at(store, MODIFIED_AT, 8)
    changed = number_at(store, CHANGED_AT, 8)
    fields = (
        MODES[buffer_get(store, KIND_AT) & 7],
        number_at(store, INODE_AT, 8),
        number_at(store, DEVICE_AT, 8),
        number_at(store, LINKS_AT, 8),
        0,
        0,
        number_at(store, SIZE_AT, 8),
        accessed // NANOSECONDS,
        modified // NANOSECONDS,
        changed // NANOSECONDS,
    )
    result = tuple.__new__(stat_result, fields)
    result.st_atime_ns, result.st_mtime_ns, result.st_ctime_ns = accessed, modified, changed
    return result


def read_status(path: str, follows: bool, store: bytes) -> int:
    folder, relative = locate(path)
    if folder == NOT_GRANTED and leads_to_a_grant(path):
        # Nothing else is told of such a folder. Its depth gives it an identity.
        buffer_set(store, KIND_AT, KIND_FOLDER)
        buffer_set(store, INODE_AT, absolute(path).count("/") & 0xFF)
        return 0
    return folder if folder < 0 else entry_status(folder, relative, follows, store)


def path_status(path: Any, follows: bool) -> bytes:
    """`path` is a str or bytes."""
    store = buffer_new(STATUS_BYTES)
    status = read_status(path_text(path), follows, store)
    if status < 0:
        fail(status, path)
    return store


def folder_entries(path: Any) -> list[tuple[bytes, int]]:
    """The name and kind of each entry. `path` is a str, bytes or descriptor."""
    descriptor = path if isinstance(path, int) else open_descriptor(path, O_DIRECTORY)
    try:
        # Hosts disagree about going on from an entry, so this starts again until all fits.
        store = buffer_new(1 << 14)
        while (used := checked(folder_read(descriptor, store))) > len(store) - 1024:
            store = buffer_new(len(store) * 8)
    finally:
        if not isinstance(path, int):
            file_close(descriptor)
    entries = []
    start = 0
    while start < used:
        length = number_at(store, start + NAME_LENGTH_AT, 4)
        name = buffer_read(store, start + ENTRY_BYTES, length)
        if name != b"." and name != b"..":
            entries.append((name, buffer_get(store, start + ENTRY_KIND_AT)))
        start += ENTRY_BYTES + length
    return entries


class DirEntry:
    __module__ = "posix"
    __slots__ = ("name", "path", "_kind", "_target_status", "_own_status")

    def __init__(self, name: Any, path: Any, kind: int) -> None:
        self.name = name
        self.path = path
        self._kind = kind
        self._target_status: stat_result | None = None
        self._own_status: stat_result | None = None

    def _has_kind(self, kind: int, follows: Any) -> bool:
        if self._kind != KIND_UNKNOWN and not (follows and self._kind == KIND_LINK):
            return self._kind == kind
        store = buffer_new(STATUS_BYTES)
        status = read_status(path_text(self.path), bool(follows), store)
        if status < 0 and status != NOT_FOUND:
            fail(status, self.path)
        return status >= 0 and buffer_get(store, KIND_AT) == kind

    def is_dir(self, *, follow_symlinks: Any = True) -> bool:
        return self._has_kind(KIND_FOLDER, follow_symlinks)

    def is_file(self, *, follow_symlinks: Any = True) -> bool:
        return self._has_kind(KIND_FILE, follow_symlinks)

    def is_symlink(self) -> bool:
        return self._has_kind(KIND_LINK, False)

    def is_junction(self) -> bool:
        return False

    def stat(self, *, follow_symlinks: Any = True) -> stat_result:
        if follow_symlinks and self.is_symlink():
            if self._target_status is None:
                self._target_status = status_result(path_status(self.path, True))
            return self._target_status
        if self._own_status is None:
            self._own_status = status_result(path_status(self.path, False))
        return self._own_status

    def inode(self) -> Any:
        return self.stat(follow_symlinks=False).st_ino

    def __fspath__(self) -> Any:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)


class ScandirIterator:
    __module__ = "posix"
    __slots__ = ("_entries",)

    def __init__(self, entries: list[DirEntry]) -> None:
        entries.reverse()
        self._entries = entries

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> DirEntry:
        if not self._entries:
            raise StopIteration
        return self._entries.pop()

    def close(self) -> None:
        self._entries.clear()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()
