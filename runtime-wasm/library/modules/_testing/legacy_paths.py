"""The `tmpdir` fixture, with the common part of `py.path.local`."""

import os
from typing import Any

from .fixtures import built_in
from .temporary import TempPathFactory


class LocalPath:
    def __init__(self, path: Any) -> None:
        self.strpath = os.path.normpath(os.fspath(path))

    def __fspath__(self) -> Any:
        return self.strpath

    __str__ = __fspath__

    def __repr__(self) -> str:
        return f"local({self.strpath!r})"

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, (str, os.PathLike)) and self.strpath == os.fspath(other)

    def __lt__(self, other: Any) -> Any:
        return self.strpath < os.fspath(other)

    def __hash__(self) -> int:
        return hash(self.strpath)

    def __truediv__(self, other: Any) -> LocalPath:
        return self.join(other)

    def __add__(self, other: Any) -> LocalPath:
        return LocalPath(self.strpath + str(other))

    @property
    def basename(self) -> Any:
        return os.path.basename(self.strpath)

    @property
    def dirname(self) -> Any:
        return os.path.dirname(self.strpath)

    def dirpath(self, *parts: Any) -> LocalPath:
        return LocalPath(self.dirname).join(*parts)

    def realpath(self) -> LocalPath:
        return LocalPath(os.path.realpath(self.strpath))

    def join(self, *parts: Any) -> LocalPath:
        return LocalPath("/".join([self.strpath] + [os.fspath(part) for part in parts]))

    def mkdir(self, *parts: Any) -> LocalPath:
        path = self.join(*parts)
        os.mkdir(path.strpath)
        return path

    def ensure(self, *parts: Any, dir: bool = False) -> LocalPath:
        path = self.join(*parts)
        os.makedirs(path.strpath if dir else path.dirname, exist_ok=True)
        if not dir:
            path.open("a").close()
        return path

    def chdir(self) -> LocalPath:
        previous = LocalPath(os.getcwd())
        os.chdir(self.strpath)
        return previous

    def exists(self) -> bool:
        return os.path.exists(self.strpath)

    def isfile(self) -> bool:
        return os.path.isfile(self.strpath)

    def isdir(self) -> bool:
        return os.path.isdir(self.strpath)

    def size(self) -> int:
        return os.path.getsize(self.strpath)

    def listdir(self) -> list[LocalPath]:
        return [self.join(name) for name in sorted(os.listdir(self.strpath))]

    def remove(self) -> None:
        if not self.isdir() or os.path.islink(self.strpath):
            return os.remove(self.strpath)
        for child in self.listdir():
            child.remove()
        os.rmdir(self.strpath)

    def open(self, mode: str = "r", ensure: bool = False, encoding: str | None = None) -> Any:
        if ensure:
            os.makedirs(self.dirname, exist_ok=True)
        return open(self.strpath, mode, encoding=encoding)

    def read(self, mode: str = "r") -> Any:
        with self.open(mode) as file:
            return file.read()

    def read_binary(self) -> Any:
        return self.read("rb")

    def read_text(self, encoding: str) -> Any:
        with self.open(encoding=encoding) as file:
            return file.read()

    def readlines(self) -> Any:
        with self.open() as file:
            return file.readlines()

    def write(self, data: Any, mode: str = "w", ensure: bool = False) -> None:
        text = data.decode() if isinstance(data, bytes) and "b" not in mode else data
        with self.open(mode, ensure) as file:
            file.write(data if "b" in mode else str(text))

    def write_binary(self, data: bytes, ensure: bool = False) -> None:
        self.write(data, "wb", ensure)

    def write_text(self, data: str, encoding: str, ensure: bool = False) -> None:
        with self.open("w", ensure, encoding) as file:
            file.write(data)


class TempdirFactory:
    def getbasetemp(self) -> LocalPath:
        return LocalPath(TempPathFactory().getbasetemp())

    def mktemp(self, basename: str, numbered: bool = True) -> LocalPath:
        return LocalPath(TempPathFactory().mktemp(basename, numbered))


@built_in("session")
def tmpdir_factory() -> TempdirFactory:
    return TempdirFactory()


@built_in()
def tmpdir(tmp_path: Any) -> LocalPath:
    return LocalPath(tmp_path)
