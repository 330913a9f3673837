"""Temporary files and folders. They can only be made in a granted folder."""

import io
import os
from typing import Any

from _wasi import sandbox

from pydmrtl.generics import generic_alias

TMP_MAX = 20
template = "tmp"
tempdir: Any = None

_LETTERS = "abcdefghijklmnopqrstuvwxyz012345"
_ENOENT = 2
_EEXIST = 17


def gettempprefix() -> str:
    return template


def gettempprefixb() -> bytes:
    return os.fsencode(template)


def gettempdir() -> str:
    """The first of CPython's choices that is granted, or else the first granted folder."""
    global tempdir
    if tempdir is None:
        named = [os.environ.get(variable, "") for variable in ("TMPDIR", "TEMP", "TMP")]
        for folder in named + ["/tmp", "/var/tmp", "/usr/tmp", "."] + sandbox.granted_folders():
            if sandbox.locate(folder)[0] >= 0 and os.path.isdir(folder):
                tempdir = os.path.abspath(folder)
                break
        else:
            raise FileNotFoundError(_ENOENT, "No usable temporary directory in the sandbox (grant one with --dir)")
    return os.fsdecode(tempdir)


def gettempdirb() -> bytes:
    return os.fsencode(gettempdir())


def _candidate(suffix: Any, prefix: Any, folder: Any) -> Any:
    start = template if prefix is None else os.fsdecode(prefix)
    middle = "".join([_LETTERS[byte % len(_LETTERS)] for byte in os.urandom(8)])
    name = start + middle + ("" if suffix is None else os.fsdecode(suffix))
    path = os.path.abspath(os.path.join(gettempdir() if folder is None else os.fsdecode(folder), name))
    if isinstance(suffix, bytes) or isinstance(prefix, bytes) or isinstance(folder, bytes):
        if isinstance(suffix, str) or isinstance(prefix, str) or isinstance(folder, str):
            raise TypeError("Can't mix bytes and non-bytes in path components.")
        return os.fsencode(path)
    return path


def mkstemp(suffix: Any = None, prefix: Any = None, dir: Any = None, text: Any = False) -> tuple[int, Any]:
    for _ in range(TMP_MAX):
        path = _candidate(suffix, prefix, dir)
        try:
            return os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL), path
        except FileExistsError:
            pass
    raise FileExistsError(_EEXIST, "No usable temporary file name found")


def mkdtemp(suffix: Any = None, prefix: Any = None, dir: Any = None) -> Any:
    for _ in range(TMP_MAX):
        path = _candidate(suffix, prefix, dir)
        try:
            os.mkdir(path)
            return path
        except FileExistsError:
            pass
    raise FileExistsError(_EEXIST, "No usable temporary directory name found")


def mktemp(suffix: Any = "", prefix: Any = template, dir: Any = None) -> Any:
    for _ in range(TMP_MAX):
        path = _candidate(suffix, prefix, dir)
        if not os.path.lexists(path):
            return path
    raise FileExistsError(_EEXIST, "No usable temporary filename found")


class _TemporaryFileWrapper:
    def __init__(self, file: Any, name: Any, delete: Any = True, delete_on_close: Any = True) -> None:
        self.file = file
        self.name = name
        self._deletes = delete
        self._deletes_on_close = delete_on_close

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)

    def __iter__(self) -> Any:
        return iter(self.file)

    def _finish(self, deletes: Any) -> None:
        try:
            self.file.close()
        finally:
            if deletes and self._deletes:
                self._deletes = False
                try:
                    os.unlink(self.name)
                except FileNotFoundError:
                    pass

    def close(self) -> None:
        self._finish(self._deletes_on_close)

    def __enter__(self) -> Any:
        self.file.__enter__()
        return self

    def __exit__(self, *exception: Any) -> None:
        self._finish(True)

    def __del__(self) -> None:
        self._finish(True)


def NamedTemporaryFile(
    mode: Any = "w+b",
    buffering: Any = -1,
    encoding: Any = None,
    newline: Any = None,
    suffix: Any = None,
    prefix: Any = None,
    dir: Any = None,
    delete: Any = True,
    *,
    errors: Any = None,
    delete_on_close: Any = True,
) -> Any:
    descriptor, path = mkstemp(suffix, prefix, dir)
    os.close(descriptor)
    try:
        file = open(path, mode, buffering, encoding, errors, newline, True, _reopen)
    except BaseException:
        os.unlink(path)
        raise
    return _TemporaryFileWrapper(file, path, delete, delete_on_close)


def _reopen(path: Any, flags: int) -> int:
    return os.open(path, os.O_RDWR | os.O_NOFOLLOW | flags & os.O_APPEND)


def TemporaryFile(
    mode: Any = "w+b",
    buffering: Any = -1,
    encoding: Any = None,
    newline: Any = None,
    suffix: Any = None,
    prefix: Any = None,
    dir: Any = None,
    *,
    errors: Any = None,
) -> Any:
    descriptor, path = mkstemp(suffix, prefix, dir)
    os.unlink(path)
    return open(descriptor, mode, buffering, encoding, errors, newline)


class SpooledTemporaryFile(io.IOBase):
    """A file that stays in memory until it outgrows `max_size`, or its descriptor is asked for."""

    def __init__(
        self,
        max_size: Any = 0,
        mode: Any = "w+b",
        buffering: Any = -1,
        encoding: Any = None,
        newline: Any = None,
        suffix: Any = None,
        prefix: Any = None,
        dir: Any = None,
        *,
        errors: Any = None,
    ) -> None:
        self._memory = io.BytesIO()
        self._file: Any = self._memory if "b" in mode else io.TextIOWrapper(self._memory, encoding, errors, newline)
        self._max_size = max_size
        self._rolled = False
        self._make = lambda: TemporaryFile(mode, buffering, encoding, newline, suffix, prefix, dir, errors=errors)
        self.mode = mode

    def rollover(self) -> None:
        if not self._rolled:
            position = self._file.tell()
            file = self._make()
            getattr(file, "buffer", file).write(self._memory.getvalue())
            file.seek(position)
            self._file.close()
            self._file = file
            self._rolled = True

    def write(self, data: Any) -> Any:
        count = self._file.write(data)
        if self._max_size and not self._rolled and self._file.tell() > self._max_size:
            self.rollover()
        return count

    def truncate(self, size: Any = None) -> Any:
        if size is not None and size > self._max_size > 0:
            self.rollover()
        return self._file.truncate(size)

    def fileno(self) -> Any:
        self.rollover()
        return self._file.fileno()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name, None) if name == "name" else getattr(self._file, name)

    def __iter__(self) -> Any:
        return iter(self._file)

    def readline(self, size: Any = -1, /) -> Any:
        return self._file.readline(size)

    def seek(self, offset: Any, whence: Any = 0, /) -> Any:
        return self._file.seek(offset, whence)

    def tell(self) -> Any:
        return self._file.tell()

    def flush(self) -> None:
        self._file.flush()

    def close(self) -> None:
        self._file.close()

    def readable(self) -> Any:
        return self._file.readable()

    def writable(self) -> Any:
        return self._file.writable()

    def seekable(self) -> Any:
        return self._file.seekable()

    @property
    def closed(self) -> Any:
        return self._file.closed

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)


class TemporaryDirectory:
    _deletes: Any = False

    def __init__(
        self,
        suffix: Any = None,
        prefix: Any = None,
        dir: Any = None,
        ignore_cleanup_errors: Any = False,
        *,
        delete: Any = True,
    ) -> None:
        self.name = mkdtemp(suffix, prefix, dir)
        self._ignores_errors = ignore_cleanup_errors
        self._deletes = delete

    def cleanup(self) -> None:
        import shutil

        self._deletes = False
        if os.path.exists(self.name):
            shutil.rmtree(self.name, self._ignores_errors)

    def __enter__(self) -> Any:
        return self.name

    def __exit__(self, *exception: Any) -> None:
        if self._deletes:
            self.cleanup()

    def __del__(self) -> None:
        if self._deletes:
            self.cleanup()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)
