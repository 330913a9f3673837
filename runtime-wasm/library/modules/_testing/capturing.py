"""The `capsys` fixture and its relatives."""

import io
import sys
from typing import Any

import pytest

from .fixtures import built_in


class CaptureResult(tuple):  # type: ignore[type-arg]
    @property
    def out(self) -> Any:
        return self[0]

    @property
    def err(self) -> Any:
        return self[1]

    def __repr__(self) -> str:
        return f"CaptureResult(out={self[0]!r}, err={self[1]!r})"


class Sink:
    """Keeps what is written as text and as bytes in one order."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self.parts.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        data = b"".join(self.parts)
        self.parts.clear()
        return data


class Stream:
    encoding = "utf-8"
    errors = "strict"
    closed = line_buffering = False
    write_through = True

    def __init__(self) -> None:
        self.buffer = Sink()

    def write(self, text: Any) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self.buffer.parts.append(text.encode())
        return len(text)

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        pass

    def isatty(self) -> bool:
        return False

    def writable(self) -> bool:
        return True

    def reconfigure(self, **settings: Any) -> None:
        """What is captured is always read back as it was written."""

    def fileno(self) -> int:
        raise io.UnsupportedOperation("fileno")

    def getvalue(self) -> str:
        return b"".join(self.buffer.parts).decode()


class CaptureFixture:
    def __init__(self, is_binary: bool) -> None:
        self._is_binary = is_binary
        self._streams: Any = (Stream(), Stream())

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def _swap(self) -> None:
        previous = (sys.stdout, sys.stderr)
        sys.stdout, sys.stderr = self._streams
        self._streams = previous

    def _run(self) -> Any:
        self._out, self._err = self._streams[0].buffer, self._streams[1].buffer
        self._swap()
        yield self
        self._swap()
        # What the test did not read belongs in its report.
        sys.stdout.write(self._out.take().decode("utf-8", "replace"))
        sys.stderr.write(self._err.take().decode("utf-8", "replace"))

    def readouterr(self) -> CaptureResult:
        out, err = self._out.take(), self._err.take()
        return CaptureResult((out, err) if self._is_binary else (out.decode(), err.decode()))

    def disabled(self) -> Disabled:
        return Disabled(self)


class Disabled:
    def __init__(self, capture: CaptureFixture) -> None:
        self.capture = capture

    def __enter__(self) -> None:
        self.capture._swap()

    def __exit__(self, *details: Any) -> None:
        self.capture._swap()


@built_in()
def capsys() -> Any:
    yield from CaptureFixture(False)._run()


@built_in()
def capsysbinary() -> Any:
    yield from CaptureFixture(True)._run()


@built_in()
def capfd(capsys: Any) -> Any:
    return capsys


@built_in()
def capfdbinary(capsysbinary: Any) -> Any:
    return capsysbinary


pytest.CaptureFixture = CaptureFixture
