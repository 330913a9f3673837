"""Files, the environment, entropy and sleep.

Each gives a count, a position or a descriptor, or else a WASI errno, negated. A `store` comes from `buffer_new`.
A `path` is relative to the descriptor `folder`.
"""

from ..markers import Small, writes


@writes
def environment_size() -> Small:
    """The size of the store that `environment_read` needs."""


@writes
def environment_read(store: bytes) -> Small:
    """Stores each variable as `NAME=VALUE` and a zero, and gives how many bytes that took."""


@writes
def random_fill(store: bytes) -> Small: ...


@writes
def clock_pause(nanoseconds: Small) -> Small: ...


@writes
def granted_name(descriptor: Small, store: bytes) -> Small:
    """Stores the name of a folder that the host has opened for the module."""


@writes
def file_open(folder: Small, path: bytes, follows: bool, flags: Small, rights: Small, appends: bool) -> Small: ...


@writes
def file_read(descriptor: Small, store: bytes, count: Small) -> Small: ...


@writes
def file_write(descriptor: Small, data: bytes) -> Small: ...


@writes
def file_seek(descriptor: Small, offset: Small, whence: Small) -> Small: ...


@writes
def file_close(descriptor: Small) -> Small: ...


@writes
def file_sync(descriptor: Small) -> Small: ...


@writes
def file_resize(descriptor: Small, size: Small) -> Small: ...


@writes
def file_status(descriptor: Small, store: bytes) -> Small:
    """Stores WASI's `filestat`: eight words."""


@writes
def file_is_terminal(descriptor: Small) -> bool: ...


@writes
def folder_read(descriptor: Small, store: bytes) -> Small:
    """Stores WASI's `dirent` and the name of each entry from the first, until the store is full."""


@writes
def entry_status(folder: Small, path: bytes, follows: bool, store: bytes) -> Small: ...


@writes
def entry_set_times(folder: Small, path: bytes, follows: bool, accessed: int, modified: int) -> Small: ...


@writes
def entry_make_folder(folder: Small, path: bytes) -> Small: ...


@writes
def entry_remove_folder(folder: Small, path: bytes) -> Small: ...


@writes
def entry_remove(folder: Small, path: bytes) -> Small: ...


@writes
def entry_rename(old_folder: Small, old: bytes, new_folder: Small, new: bytes) -> Small: ...


@writes
def entry_link(old_folder: Small, old: bytes, new_folder: Small, new: bytes) -> Small: ...


@writes
def entry_make_link(target: bytes, folder: Small, path: bytes) -> Small: ...


@writes
def entry_read_link(folder: Small, path: bytes, store: bytes) -> Small: ...
