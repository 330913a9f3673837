"""The handlers that need no network and no thread."""

from typing import Any

from . import ERROR, FileHandler, Handler


class BaseRotatingHandler(FileHandler):
    namer: Any = None
    rotator: Any = None

    shouldRollover: Any
    doRollover: Any

    def __init__(self, filename: Any, mode: str, encoding: Any = None, delay: Any = False, errors: Any = None) -> None:
        FileHandler.__init__(self, filename, mode, encoding, delay, errors)

    def emit(self, record: Any) -> None:
        try:
            if self.shouldRollover(record):
                self.doRollover()
            FileHandler.emit(self, record)
        except Exception:
            self.handleError(record)

    def rotation_filename(self, default_name: str) -> Any:
        return self.namer(default_name) if callable(self.namer) else default_name

    def rotate(self, source: str, dest: str) -> None:
        import os

        if callable(self.rotator):
            self.rotator(source, dest)
        elif os.path.exists(source):
            os.rename(source, dest)


class RotatingFileHandler(BaseRotatingHandler):
    def __init__(
        self,
        filename: Any,
        mode: str = "a",
        maxBytes: int = 0,
        backupCount: int = 0,
        encoding: Any = None,
        delay: Any = False,
        errors: Any = None,
    ) -> None:
        BaseRotatingHandler.__init__(self, filename, "a" if maxBytes > 0 else mode, encoding, delay, errors)
        self.maxBytes = maxBytes
        self.backupCount = backupCount

    def shouldRollover(self, record: Any) -> bool:
        if self.stream is None:
            self.stream = self._open()
        if self.maxBytes <= 0:
            return False
        written: int = self.stream.tell()
        return written > 0 and written + len(self.format(record)) + 1 >= self.maxBytes

    def _backup_name(self, number: int) -> Any:
        return self.rotation_filename(f"{self.baseFilename}.{number}")

    def doRollover(self) -> None:
        import os

        if self.stream:
            self.stream.close()
            self.stream = None
        if self.backupCount > 0:
            for number in range(self.backupCount - 1, 0, -1):
                source, target = self._backup_name(number), self._backup_name(number + 1)
                if os.path.exists(source):
                    os.replace(source, target)
            target = self._backup_name(1)
            if os.path.exists(target):
                os.remove(target)
            self.rotate(self.baseFilename, target)
        if not self.delay:
            self.stream = self._open()


class BufferingHandler(Handler):
    def __init__(self, capacity: int) -> None:
        Handler.__init__(self)
        self.capacity = capacity
        self.buffer: list[Any] = []

    def shouldFlush(self, record: Any) -> Any:
        return len(self.buffer) >= self.capacity

    def emit(self, record: Any) -> None:
        self.buffer.append(record)
        if self.shouldFlush(record):
            self.flush()

    def flush(self) -> None:
        self.buffer.clear()

    def close(self) -> None:
        try:
            self.flush()
        finally:
            Handler.close(self)


class MemoryHandler(BufferingHandler):
    def __init__(self, capacity: int, flushLevel: Any = ERROR, target: Any = None, flushOnClose: Any = True) -> None:
        BufferingHandler.__init__(self, capacity)
        self.flushLevel = flushLevel
        self.target = target
        self.flushOnClose = flushOnClose

    def shouldFlush(self, record: Any) -> Any:
        return len(self.buffer) >= self.capacity or record.levelno >= self.flushLevel

    def setTarget(self, target: Any) -> None:
        self.target = target

    def flush(self) -> None:
        if self.target:
            for record in self.buffer:
                self.target.handle(record)
            self.buffer.clear()

    def close(self) -> None:
        try:
            if self.flushOnClose:
                self.flush()
        finally:
            self.target = None
            BufferingHandler.close(self)


class QueueHandler(Handler):
    def __init__(self, queue: Any) -> None:
        Handler.__init__(self)
        self.queue = queue
        self.listener = None

    def enqueue(self, record: Any) -> None:
        self.queue.put_nowait(record)

    def prepare(self, record: Any) -> Any:
        """A copy with the message filled in, and nothing that might not pickle."""
        from copy import copy

        text = self.format(record)
        record = copy(record)
        record.message = record.msg = text
        record.args = record.exc_info = record.exc_text = record.stack_info = None
        return record

    def emit(self, record: Any) -> None:
        try:
            self.enqueue(self.prepare(record))
        except Exception:
            self.handleError(record)
