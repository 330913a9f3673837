"""Copying, moving and removing files and trees. WASI has no permissions, so only times are copied."""

import os
from typing import Any

COPY_BUFSIZE = 256 * 1024


class Error(OSError):
    pass


class SameFileError(Error):
    pass


class SpecialFileError(OSError):
    pass


def get_terminal_size(fallback: Any = (80, 24)) -> Any:
    return os.terminal_size((_dimension("COLUMNS") or fallback[0], _dimension("LINES") or fallback[1]))


def _dimension(variable: str) -> int:
    try:
        return max(0, int(os.environ.get(variable, "0")))
    except ValueError:
        return 0


def copyfileobj(fsrc: Any, fdst: Any, length: Any = 0) -> None:
    while data := fsrc.read(length or COPY_BUFSIZE):
        fdst.write(data)


def _are_same(first: Any, second: Any) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:
        return False


def copyfile(src: Any, dst: Any, *, follow_symlinks: Any = True) -> Any:
    if _are_same(src, dst):
        raise SameFileError(f"{src!r} and {dst!r} are the same file")
    if not follow_symlinks and os.path.islink(src):
        os.symlink(os.readlink(src), dst)
    else:
        with open(src, "rb") as source, open(dst, "wb") as target:
            copyfileobj(source, target)
    return dst


def copymode(src: Any, dst: Any, *, follow_symlinks: Any = True) -> None:
    os.stat(src, follow_symlinks=follow_symlinks)
    os.stat(dst, follow_symlinks=follow_symlinks)


def copystat(src: Any, dst: Any, *, follow_symlinks: Any = True) -> None:
    if follow_symlinks or not (os.path.islink(src) and os.path.islink(dst)):
        status = os.stat(src)
        os.utime(dst, ns=(status.st_atime_ns, status.st_mtime_ns))


def copy(src: Any, dst: Any, *, follow_symlinks: Any = True) -> Any:
    target = os.path.join(dst, os.path.basename(src)) if os.path.isdir(dst) else dst
    return copyfile(src, target, follow_symlinks=follow_symlinks)


def copy2(src: Any, dst: Any, *, follow_symlinks: Any = True) -> Any:
    target = copy(src, dst, follow_symlinks=follow_symlinks)
    copystat(src, target, follow_symlinks=follow_symlinks)
    return target


def ignore_patterns(*patterns: Any) -> Any:
    import fnmatch

    def ignored(path: Any, names: Any) -> set[Any]:
        return {name for pattern in patterns for name in fnmatch.filter(names, pattern)}

    return ignored


def copytree(
    src: Any,
    dst: Any,
    symlinks: Any = False,
    ignore: Any = None,
    copy_function: Any = copy2,
    ignore_dangling_symlinks: Any = False,
    dirs_exist_ok: Any = False,
) -> Any:
    names = os.listdir(src)
    skipped = () if ignore is None else ignore(os.fspath(src), list(names))
    os.makedirs(dst, exist_ok=dirs_exist_ok)
    failures: list[Any] = []
    for name in names:
        if name in skipped:
            continue
        source, target = os.path.join(src, name), os.path.join(dst, name)
        try:
            if symlinks and os.path.islink(source):
                os.symlink(os.readlink(source), target)
            elif os.path.isdir(source):
                copytree(source, target, symlinks, ignore, copy_function, ignore_dangling_symlinks, dirs_exist_ok)
            elif os.path.exists(source) or not ignore_dangling_symlinks:
                copy_function(source, target)
        except SameFileError as error:
            failures.append((source, target, str(error)))
        except Error as error:
            failures.extend(error.args[0])
        except OSError as error:
            failures.append((source, target, str(error)))
    copystat(src, dst)
    if failures:
        raise Error(failures)
    return dst


def rmtree(
    path: Any, ignore_errors: Any = False, onerror: Any = None, *, onexc: Any = None, dir_fd: Any = None
) -> None:
    if dir_fd is not None:
        raise NotImplementedError("dir_fd unavailable on this platform")

    def report(function: Any, place: Any, error: OSError) -> None:
        error.filename = place
        if ignore_errors:
            return
        if onexc is not None:
            onexc(function, place, error)
        elif onerror is not None:
            onerror(function, place, (type(error), error, error.__traceback__))
        else:
            raise error

    def attempt(function: Any, place: Any) -> bool:
        try:
            function(place)
        except OSError as error:
            report(function, place, error)
            return False
        return True

    try:
        os.lstat(path)
    except OSError as error:
        return report(os.lstat, path, error)
    if os.path.islink(path):
        return report(os.path.islink, path, OSError("Cannot call rmtree on a symbolic link"))
    # A folder comes here twice: to be emptied, and then to be removed.
    waiting = [(os.fspath(path), False)]
    while waiting:
        folder, is_empty = waiting.pop()
        if is_empty:
            attempt(os.rmdir, folder)
            continue
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            report(os.scandir, folder, error)
            continue
        waiting.append((folder, True))
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                waiting.append((entry.path, False))
            else:
                attempt(os.unlink, entry.path)


def move(src: Any, dst: Any, copy_function: Any = copy2) -> Any:
    target = dst
    if os.path.isdir(dst):
        if _are_same(src, dst) and not os.path.islink(src):
            return os.rename(src, dst)
        target = os.path.join(dst, os.path.basename(os.fspath(src).rstrip("/")))
        if os.path.exists(target):
            raise Error(f"Destination path '{target}' already exists")
    try:
        os.rename(src, target)
    except OSError:
        if os.path.islink(src) or not os.path.isdir(src):
            if os.path.islink(src):
                os.symlink(os.readlink(src), target)
            else:
                copy_function(src, target)
            os.unlink(src)
        elif (os.path.abspath(dst) + "/").startswith(os.path.abspath(src) + "/"):
            raise Error(f"Cannot move a directory '{src}' into itself '{dst}'.")
        else:
            copytree(src, target, symlinks=True, copy_function=copy_function)
            rmtree(src)
    return target


def which(cmd: Any, mode: Any = os.F_OK | os.X_OK, path: Any = None) -> Any:
    folder, name = os.path.split(os.fsdecode(cmd))
    search = os.environ.get("PATH", os.defpath) if path is None else os.fsdecode(path)
    for place in [folder] if folder else search.split(os.pathsep) if search else []:
        candidate = os.path.join(place, name)
        if os.access(candidate, mode) and not os.path.isdir(candidate):
            return os.fsencode(candidate) if isinstance(cmd, bytes) else candidate
    return None
