"""Files and the environment. `os.path` is `posixpath`."""

import posixpath as path
from abc import ABC, abstractmethod
from posix import (  # noqa: F401
    F_OK,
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
    R_OK,
    W_OK,
    X_OK,
    DirEntry,
    _exit,
    abort,
    access,
    chdir,
    chmod,
    close,
    closerange,
    cpu_count,
    device_encoding,
    error,
    fdatasync,
    fspath,
    fstat,
    fsync,
    ftruncate,
    get_terminal_size,
    getcwd,
    getcwdb,
    getpid,
    getppid,
    isatty,
    link,
    listdir,
    lseek,
    lstat,
    mkdir,
    open,
    pread,
    pwrite,
    read,
    readinto,
    readlink,
    remove,
    rename,
    replace,
    rmdir,
    scandir,
    stat,
    stat_result,
    strerror,
    symlink,
    terminal_size,
    truncate,
    umask,
    unlink,
    urandom,
    utime,
    write,
)
from typing import Any

from _wasi import sandbox as _sandbox
from _wasi.variables import check_variable as _check_variable
from _wasi.variables import environ

from pydmrtl.errors import type_error
from pydmrtl.files import builtin_open
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import UNBOUND, type_lookup

name = "posix"
curdir = "."
pardir = ".."
sep = "/"
altsep = None
extsep = "."
pathsep = ":"
linesep = "\n"
defpath = "/bin:/usr/bin"
devnull = "/dev/null"

SEEK_SET = 0
SEEK_CUR = 1
SEEK_END = 2

EX_OK = 0
EX_USAGE = 64
EX_DATAERR = 65
EX_NOINPUT = 66
EX_NOUSER = 67
EX_NOHOST = 68
EX_UNAVAILABLE = 69
EX_SOFTWARE = 70
EX_OSERR = 71
EX_OSFILE = 72
EX_CANTCREAT = 73
EX_IOERR = 74
EX_TEMPFAIL = 75
EX_PROTOCOL = 76
EX_NOPERM = 77
EX_CONFIG = 78

supports_bytes_environ = False
supports_dir_fd: frozenset[Any] = frozenset()
supports_effective_ids: frozenset[Any] = frozenset()
supports_fd: frozenset[Any] = frozenset()
supports_follow_symlinks: frozenset[Any] = frozenset()

process_cpu_count = cpu_count

# `pathlib` passes this as `followlinks`, to have a link to a folder listed among the files.
_walk_symlinks_as_files = object()


class PathLike(ABC):
    __slots__ = ()

    @abstractmethod
    def __fspath__(self) -> Any:
        raise NotImplementedError

    @classmethod
    def __subclasshook__(cls, subclass: Any) -> Any:
        method = type_lookup(subclass, "__fspath__")
        return True if cls is PathLike and method is not UNBOUND and method is not None else NotImplemented

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)


def fsencode(filename: Any) -> Any:
    name = fspath(filename)
    return _sandbox.path_bytes(_sandbox.path_text(name)) if isinstance(name, str) else name


def fsdecode(filename: Any) -> Any:
    name = fspath(filename)
    return _sandbox.path_text(name) if isinstance(name, bytes) else name


def getenv(key: Any, default: Any = None) -> Any:
    return environ.get(key, default)


def putenv(name: Any, value: Any, /) -> None:
    """As on CPython, this does not change `environ`. Only a child process could see it."""
    _check_variable(fsdecode(name), fsdecode(value))


def unsetenv(name: Any, /) -> None:
    _check_variable(fsdecode(name), "")


def get_exec_path(env: Any = None) -> Any:
    return (environ if env is None else env).get("PATH", defpath).split(pathsep)


def fdopen(fd: Any, mode: Any = "r", buffering: Any = -1, encoding: Any = None, *args: Any, **kwargs: Any) -> Any:
    if not isinstance(fd, int):
        type_error(f"invalid fd type ({type(fd)}, expected integer)")
    return builtin_open(fd, mode, buffering, encoding, *args, **kwargs)


def _parent_and_name(name: Any) -> tuple[Any, Any]:
    """Like `path.split`, but a last slash does not count."""
    parent, last = path.split(name)
    return (parent, last) if last else path.split(parent)


def makedirs(name: Any, mode: Any = 0o777, exist_ok: Any = False) -> None:
    parent, last = _parent_and_name(name)
    if parent and last and not path.exists(parent):
        try:
            makedirs(parent, exist_ok=exist_ok)
        except FileExistsError:
            pass
        if fsdecode(last) == curdir:
            return
    try:
        mkdir(name, mode)
    except OSError:
        if not (exist_ok and path.isdir(name)):
            raise


def removedirs(name: Any) -> None:
    rmdir(name)
    parent, last = _parent_and_name(name)
    while parent and last:
        try:
            rmdir(parent)
        except OSError:
            return
        parent, last = path.split(parent)


def renames(old: Any, new: Any) -> None:
    parent, last = path.split(new)
    if parent and last and not path.exists(parent):
        makedirs(parent)
    rename(old, new)
    parent, last = path.split(old)
    if parent and last:
        try:
            removedirs(parent)
        except OSError:
            pass


def _counts_as_folder(entry: Any, followlinks: Any) -> Any:
    try:
        return entry.is_dir(follow_symlinks=followlinks is not _walk_symlinks_as_files)
    except OSError:
        return False


def walk(top: Any, topdown: Any = True, onerror: Any = None, followlinks: Any = False) -> Any:
    # Each level holds a folder's result, and the names in it that are still to be entered.
    levels: list[tuple[Any, list[Any], list[Any], list[Any]]] = []
    folder = fspath(top)
    while True:
        try:
            entries = list(scandir(folder))
        except OSError as failure:
            if onerror is not None:
                onerror(failure)
        else:
            folders: list[Any] = []
            files: list[Any] = []
            for entry in entries:
                (folders if _counts_as_folder(entry, followlinks) else files).append(entry.name)
            if topdown:
                yield folder, folders, files
            levels.append((folder, folders, files, folders[::-1]))
        while True:
            if not levels:
                return
            parent, folders, files, waiting = levels[-1]
            if waiting:
                folder = path.join(parent, waiting.pop())
                if followlinks or not path.islink(folder):
                    break
            else:
                levels.pop()
                if not topdown:
                    yield parent, folders, files
