"""The calls of the operating system that WASI can serve."""

from typing import Any, NoReturn

from _wasi import descriptors, entries, sandbox
from _wasi.descriptors import (  # noqa: F401
    O_ACCMODE,
    O_APPEND,
    O_CLOEXEC,
    O_CREAT,
    O_DIRECTORY,
    O_EXCL,
    O_NOFOLLOW,
    O_RDONLY,
    O_RDWR,
    O_TRUNC,
    O_WRONLY,
)
from _wasi.entries import DirEntry, stat_result  # noqa: F401
from _wasi.errors import EXISTS, INVALID, NOT_DIRECTORY, NOT_GRANTED, NOT_SUPPORTED, NOT_TERMINAL
from _wasi.errors import checked as _checked
from _wasi.errors import error_message as _error_message
from _wasi.errors import fail as _fail

from pydmrtl.buffers import buffer_bytes
from pydmrtl.codecs import decode_utf8
from pydmrtl.errors import not_implemented, type_error, value_error
from pydmrtl.intrinsics import buffer_get, is_instance
from pydmrtl.ints import to_index, to_small
from pydmrtl.primitives.files import (
    entry_link,
    entry_make_folder,
    entry_make_link,
    entry_read_link,
    entry_remove,
    entry_remove_folder,
    entry_rename,
    entry_set_times,
    file_close,
    file_is_terminal,
    file_resize,
    file_seek,
    file_sync,
    random_fill,
)
from pydmrtl.primitives.system import clock_nanoseconds, process_abandon
from pydmrtl.primitives.text import buffer_new, buffer_read
from pydmrtl.sequences import is_index
from pydmrtl.text_search import c_int_argument

__native__ = True

error = OSError

F_OK = 0
X_OK = 1
W_OK = 2
R_OK = 4

_umask = 0o022


class terminal_size(tuple):
    __module__ = "os"
    __match_args__ = ("columns", "lines")
    __slots__ = ()

    def __new__(cls, sequence: Any) -> Any:
        items = tuple(sequence)
        if len(items) != 2:
            type_error(f"os.terminal_size() takes a 2-sequence ({len(items)}-sequence given)")
        return tuple.__new__(cls, items)

    @property
    def columns(self) -> int:
        return self[0]

    @property
    def lines(self) -> int:
        return self[1]

    def __repr__(self) -> str:
        return f"os.terminal_size(columns={self[0]!r}, lines={self[1]!r})"


def _path(path: Any, function: str, parameter: str = "path", kinds: str = " or os.PathLike") -> Any:
    """Gives a str or bytes."""
    if not is_instance(path, str):
        path = sandbox.file_system_path(path, f"{function}: {parameter} should be string, bytes{kinds}, not ")
    if "\0" in sandbox.path_text(path):
        value_error(f"{function}: embedded null character in {parameter}")
    return path


def _locate(path: Any, folder_descriptor: Any) -> tuple[int, bytes]:
    _refuse_folder_descriptor(folder_descriptor)
    place: tuple[int, bytes] = sandbox.locate(sandbox.path_text(path))
    return place


def _refuse_folder_descriptor(descriptor: Any) -> None:
    if descriptor is not None:
        not_implemented("dir_fd unavailable on this platform")


def _check(status: int, path: Any, other_path: Any = None) -> int:
    if status < 0:
        _fail(status, path, other_path)
    return status


def _like(path: Any, name: bytes) -> Any:
    return name if is_instance(path, bytes) else decode_utf8(name, "surrogateescape")


def _descriptor(file: Any) -> int:
    return c_int_argument(file if is_index(file) else file.fileno())


def fspath(path: Any) -> Any:
    return sandbox.file_system_path(path)


def getcwd() -> str:
    return sandbox.working_folder()[:-1] or "/"


def getcwdb() -> bytes:
    return sandbox.path_bytes(getcwd())


def chdir(path: Any) -> None:
    path = _path(path, "chdir", "path", ", os.PathLike or integer")
    if buffer_get(entries.path_status(path, True), descriptors.KIND_AT) != descriptors.KIND_FOLDER:
        _fail(NOT_DIRECTORY, path)
    from posixpath import realpath

    sandbox.set_working_folder(realpath(sandbox.path_text(path)))


def stat(path: Any, *, dir_fd: Any = None, follow_symlinks: Any = True) -> Any:
    _refuse_folder_descriptor(dir_fd)
    if is_index(path):
        return fstat(path)
    path = _path(path, "stat", "path", ", os.PathLike or integer")
    return entries.status_result(entries.path_status(path, bool(follow_symlinks)))


def lstat(path: Any, *, dir_fd: Any = None) -> Any:
    _refuse_folder_descriptor(dir_fd)
    return entries.status_result(entries.path_status(_path(path, "lstat"), False))


def fstat(fd: Any) -> Any:
    return entries.status_result(descriptors.descriptor_status(c_int_argument(fd)))


def access(
    path: Any, mode: Any, *, dir_fd: Any = None, effective_ids: Any = False, follow_symlinks: Any = True
) -> bool:
    """WASI has no permissions, so this tries what it can without an effect."""
    _refuse_folder_descriptor(dir_fd)
    path = _path(path, "access")
    try:
        if buffer_get(entries.path_status(path, bool(follow_symlinks)), descriptors.KIND_AT) != descriptors.KIND_FILE:
            return mode == F_OK or _locate(path, None)[0] >= 0
        if mode & (R_OK | W_OK):
            flags = O_RDONLY if not mode & W_OK else O_RDWR if mode & R_OK else O_WRONLY
            file_close(descriptors.open_descriptor(path, flags))
    except OSError:
        return False
    return not mode & X_OK


def _listed(path: Any, function: str) -> Any:
    return "." if path is None else _path(path, function, "path", ", os.PathLike, integer or None")


def listdir(path: Any = None) -> list[Any]:
    folder = c_int_argument(path) if is_index(path) else _listed(path, "listdir")
    return [_like(folder, name) for name, _ in entries.folder_entries(folder)]


def scandir(path: Any = None) -> Any:
    folder = _listed(path, "scandir")
    slash = _like(folder, b"/")
    start = folder if folder.endswith(slash) else folder + slash
    found = entries.folder_entries(folder)
    return entries.ScandirIterator([DirEntry(_like(folder, n), start + _like(folder, n), kind) for n, kind in found])


def mkdir(path: Any, mode: Any = 0o777, *, dir_fd: Any = None) -> None:
    path = _path(path, "mkdir")
    folder, relative = _locate(path, dir_fd)
    if folder == NOT_GRANTED and sandbox.leads_to_a_grant(sandbox.path_text(path)):
        _fail(EXISTS, path)
    _check(entry_make_folder(_check(folder, path), relative), path)


def rmdir(path: Any, *, dir_fd: Any = None) -> None:
    path = _path(path, "rmdir")
    folder, relative = _locate(path, dir_fd)
    _check(entry_remove_folder(_check(folder, path), relative), path)


def _remove(path: Any, folder_descriptor: Any) -> None:
    folder, relative = _locate(path, folder_descriptor)
    _check(entry_remove(_check(folder, path), relative), path)


def remove(path: Any, *, dir_fd: Any = None) -> None:
    _remove(_path(path, "remove"), dir_fd)


def unlink(path: Any, *, dir_fd: Any = None) -> None:
    _remove(_path(path, "unlink"), dir_fd)


def _relate(function: str, source: Any, target: Any, source_descriptor: Any, target_descriptor: Any) -> None:
    source, target = _path(source, function, "src"), _path(target, function, "dst")
    (old_folder, old), (new_folder, new) = _locate(source, source_descriptor), _locate(target, target_descriptor)
    _check(min(old_folder, new_folder), source, target)
    if function == "link":
        _check(entry_link(old_folder, old, new_folder, new), source, target)
    else:
        _check(entry_rename(old_folder, old, new_folder, new), source, target)


def rename(src: Any, dst: Any, *, src_dir_fd: Any = None, dst_dir_fd: Any = None) -> None:
    _relate("rename", src, dst, src_dir_fd, dst_dir_fd)


def replace(src: Any, dst: Any, *, src_dir_fd: Any = None, dst_dir_fd: Any = None) -> None:
    _relate("replace", src, dst, src_dir_fd, dst_dir_fd)


def link(src: Any, dst: Any, *, src_dir_fd: Any = None, dst_dir_fd: Any = None, follow_symlinks: Any = True) -> None:
    _relate("link", src, dst, src_dir_fd, dst_dir_fd)


def symlink(src: Any, dst: Any, target_is_directory: Any = False, *, dir_fd: Any = None) -> None:
    src, dst = _path(src, "symlink", "src"), _path(dst, "symlink", "dst")
    folder, relative = _locate(dst, dir_fd)
    target = sandbox.path_bytes(sandbox.path_text(src))
    _check(entry_make_link(target, _check(folder, src, dst), relative), src, dst)


def readlink(path: Any, *, dir_fd: Any = None) -> Any:
    path = _path(path, "readlink")
    folder, relative = _locate(path, dir_fd)
    store = buffer_new(sandbox.LONGEST_PATH)
    length = _check(entry_read_link(_check(folder, path), relative, store), path)
    # Some hosts count a final zero.
    return _like(path, buffer_read(store, 0, length).removesuffix(b"\0"))


def _nanoseconds(seconds: Any) -> int:
    if isinstance(seconds, float):
        return int(seconds // 1) * 1_000_000_000 + int(seconds % 1 * 1e9)
    return to_index(seconds) * 1_000_000_000


def utime(path: Any, times: Any = None, *, ns: Any = None, dir_fd: Any = None, follow_symlinks: Any = True) -> None:
    path = _path(path, "utime", "path", ", os.PathLike or integer")
    if times is not None:
        if ns is not None:
            value_error("utime: you may specify either 'times' or 'ns' but not both")
        if not isinstance(times, tuple) or len(times) != 2:
            type_error("utime: 'times' must be either a tuple of two ints or None")
        accessed, modified = _nanoseconds(times[0]), _nanoseconds(times[1])
    elif ns is not None:
        if not isinstance(ns, tuple) or len(ns) != 2:
            type_error("utime: 'ns' must be a tuple of two ints")
        accessed, modified = to_index(ns[0]), to_index(ns[1])
    else:
        accessed = modified = clock_nanoseconds(False)
    if not (0 <= accessed < 1 << 64 and 0 <= modified < 1 << 64):
        _fail(INVALID, path)
    folder, relative = _locate(path, dir_fd)
    _check(entry_set_times(_check(folder, path), relative, bool(follow_symlinks), accessed, modified), path)


def chmod(path: Any, mode: Any, *, dir_fd: Any = None, follow_symlinks: Any = True) -> None:
    """WASI has no permissions. Callers expect a file system without them to say so."""
    stat(path, dir_fd=dir_fd, follow_symlinks=follow_symlinks)
    _fail(NOT_SUPPORTED, path if is_index(path) else fspath(path))


def truncate(path: Any, length: Any) -> None:
    if is_index(path):
        return ftruncate(path, length)
    descriptor = open(path, O_WRONLY)
    try:
        ftruncate(descriptor, length)
    finally:
        file_close(descriptor)


def open(path: Any, flags: Any, mode: Any = 0o777, *, dir_fd: Any = None) -> int:
    _refuse_folder_descriptor(dir_fd)
    descriptor: int = descriptors.open_descriptor(_path(path, "open"), c_int_argument(flags))
    return descriptor


def close(fd: Any) -> None:
    _checked(file_close(c_int_argument(fd)))


def closerange(fd_low: Any, fd_high: Any, /) -> None:
    for descriptor in range(max(0, c_int_argument(fd_low)), c_int_argument(fd_high)):
        file_close(descriptor)


def read(fd: Any, length: Any, /) -> bytes:
    limit = to_small(length)
    if limit < 0:
        _fail(INVALID)
    data: bytes = descriptors.read_descriptor(c_int_argument(fd), limit)
    return data


def readinto(fd: Any, buffer: Any, /) -> int:
    view = memoryview(buffer).cast("B")
    data = read(fd, len(view))
    view[: len(data)] = data
    return len(data)


def write(fd: Any, data: Any, /) -> int:
    count: int = descriptors.write_descriptor(c_int_argument(fd), buffer_bytes(data))
    return count


def lseek(fd: Any, position: Any, whence: Any, /) -> int:
    reached: int = _checked(file_seek(c_int_argument(fd), to_small(position), c_int_argument(whence)))
    return reached


def pread(fd: Any, length: Any, offset: Any, /) -> bytes:
    position = lseek(fd, 0, 1)
    lseek(fd, offset, 0)
    try:
        return read(fd, length)
    finally:
        lseek(fd, position, 0)


def pwrite(fd: Any, data: Any, offset: Any, /) -> int:
    position = lseek(fd, 0, 1)
    lseek(fd, offset, 0)
    try:
        return write(fd, data)
    finally:
        lseek(fd, position, 0)


def ftruncate(fd: Any, length: Any, /) -> None:
    size = to_small(length)
    _checked(INVALID if size < 0 else file_resize(c_int_argument(fd), size))


def fsync(fd: Any) -> None:
    _checked(file_sync(_descriptor(fd)))


def fdatasync(fd: Any) -> None:
    fsync(fd)


def isatty(fd: Any, /) -> bool:
    return file_is_terminal(c_int_argument(fd))


def device_encoding(fd: Any) -> str | None:
    return "utf-8" if isatty(fd) else None


def get_terminal_size(fd: Any = 1, /) -> Any:
    """WASI cannot ask a terminal, so this fails as it does for a pipe."""
    _fail(NOT_TERMINAL)


def urandom(size: Any, /) -> bytes:
    count = to_small(size)
    if count < 0:
        value_error("negative argument not allowed")
    store = buffer_new(count)
    if random_fill(store) < 0:
        not_implemented("this host has no source of randomness")
    return buffer_read(store, 0, count)


def strerror(code: Any, /) -> str:
    message: str = _error_message(c_int_argument(code))
    return message


def umask(mask: Any, /) -> int:
    global _umask
    previous, _umask = _umask, c_int_argument(mask) & 0o777
    return previous


def getpid() -> int:
    """A module is the only process in its sandbox."""
    return 1


def getppid() -> int:
    return 0


def cpu_count() -> int:
    return 1


def _exit(status: Any) -> NoReturn:
    process_abandon(c_int_argument(status) & 0xFF)


def abort() -> NoReturn:
    """Exits with the status by which a shell reports SIGABRT."""
    process_abandon(134)
