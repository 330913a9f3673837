"""Filters, and the handlers that write to streams and files."""

import atexit
import logging
import sys
from _thread import RLock
from typing import Any

from pydmrtl.errors import not_implemented
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import is_instance
from pydmrtl.main import write_chain

from ._formats import _defaultFormatter
from ._records import NOTSET, LogRecord, _checkLevel, getLevelName

_handlers: dict[Any, Handler] = {}
"""Those that have names."""
_handlerList: list[Handler] = []
"""Those to flush and close when the program ends."""


class Filter:
    __module__ = "logging"

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.nlen = len(name)

    def filter(self, record: Any) -> Any:
        return self.nlen == 0 or record.name == self.name or record.name.startswith(self.name + ".")


class Filterer:
    __module__ = "logging"

    def __init__(self) -> None:
        self.filters: list[Any] = []

    def addFilter(self, filter: Any) -> None:
        if filter not in self.filters:
            self.filters.append(filter)

    def removeFilter(self, filter: Any) -> None:
        if filter in self.filters:
            self.filters.remove(filter)

    def filter(self, record: Any) -> Any:
        for test in self.filters:
            verdict = test.filter(record) if hasattr(test, "filter") else test(record)
            if not verdict:
                return False
            if is_instance(verdict, LogRecord):
                record = verdict
        return record


def getHandlerByName(name: Any) -> Any:
    return _handlers.get(name)


def getHandlerNames() -> frozenset[Any]:
    return frozenset(_handlers)


def shutdown(handlerList: Any = _handlerList) -> None:
    for handler in handlerList[::-1]:
        try:
            if getattr(handler, "flushOnClose", True):
                handler.flush()
            handler.close()
        except OSError, ValueError:
            pass


_closes_at_exit = False


def _close_at_exit(handler: Handler) -> None:
    global _closes_at_exit
    if not _closes_at_exit:
        _closes_at_exit = True
        # CPython registers this when `logging` is imported, so that it runs after the program's own callbacks.
        atexit._register_last(shutdown)  # type: ignore[attr-defined]
    _handlerList.append(handler)


class Handler(Filterer):
    __module__ = "logging"

    def __init__(self, level: Any = NOTSET) -> None:
        Filterer.__init__(self)
        self._name: Any = None
        self.level = _checkLevel(level)
        self.formatter: Any = None
        self._closed = False
        # These hold nothing back, and a program may make any number of them.
        if type(self) is not StreamHandler and type(self) is not NullHandler and type(self) is not _StderrHandler:
            _close_at_exit(self)
        self.createLock()

    def get_name(self) -> Any:
        return self._name

    def set_name(self, name: Any) -> None:
        _handlers.pop(self._name, None)
        self._name = name
        if name:
            _handlers[name] = self

    name = property(get_name, set_name)

    def createLock(self) -> None:
        self.lock: Any = RLock()

    def acquire(self) -> None:
        if self.lock:
            self.lock.acquire()

    def release(self) -> None:
        if self.lock:
            self.lock.release()

    def setLevel(self, level: Any) -> None:
        self.level = _checkLevel(level)

    def setFormatter(self, fmt: Any) -> None:
        self.formatter = fmt

    def format(self, record: Any) -> Any:
        return (self.formatter or _defaultFormatter).format(record)

    def emit(self, record: Any) -> None:
        not_implemented("emit must be implemented by Handler subclasses")

    def handle(self, record: Any) -> Any:
        verdict = self.filter(record)
        if verdict:
            self.emit(verdict if is_instance(verdict, LogRecord) else record)
        return verdict

    def flush(self) -> None:
        pass

    def close(self) -> None:
        self._closed = True
        if self._name:
            _handlers.pop(self._name, None)

    def handleError(self, record: Any) -> None:
        stream: Any = sys.stderr
        if not logging.raiseExceptions or not stream:
            return
        stream.write("--- Logging error ---\n")
        error = sys.exception()
        if stream is not sys.__stderr__:
            from traceback import print_exception

            print_exception(error)
        elif error is not None:
            write_chain(error, None)
        stream.write(f"Logged from file {record.filename}, line {record.lineno}\n")
        try:
            stream.write(f"Message: {record.msg!r}\nArguments: {record.args}\n")
        except Exception:
            stream.write("Unable to print the message and arguments - possible formatting error.\n")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} ({getLevelName(self.level)})>"


class StreamHandler(Handler):
    __module__ = "logging"

    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        Handler.__init__(self)
        self.stream = sys.stderr if stream is None else stream

    def flush(self) -> None:
        if self.stream and hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record: Any) -> None:
        try:
            text = self.format(record)
            self.stream.write(text + self.terminator)
            self.flush()
        except RecursionError:
            raise
        except Exception:
            self.handleError(record)

    def setStream(self, stream: Any) -> Any:
        before = self.stream
        if stream is before:
            return None
        self.flush()
        self.stream = stream
        return before

    def __repr__(self) -> str:
        name = str(getattr(self.stream, "name", ""))
        return f"<{type(self).__name__} {name}{' ' if name else ''}({getLevelName(self.level)})>"

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)


class FileHandler(StreamHandler):
    __module__ = "logging"

    def __init__(
        self, filename: Any, mode: str = "a", encoding: Any = None, delay: Any = False, errors: Any = None
    ) -> None:
        import os

        self.baseFilename = os.path.abspath(os.fspath(filename))
        self.mode = mode
        self.encoding = encoding
        self.errors = errors
        self.delay = delay
        self.stream = None if delay else self._open()
        Handler.__init__(self)

    def _open(self) -> Any:
        return open(self.baseFilename, self.mode, encoding=self.encoding, errors=self.errors)

    def emit(self, record: Any) -> None:
        # To open again for writing would lose what was written.
        if self.stream is None and not (self._closed and self.mode == "w"):
            self.stream = self._open()
        if self.stream:
            StreamHandler.emit(self, record)

    def close(self) -> None:
        stream = self.stream
        try:
            self.flush()
        finally:
            self.stream = None
            Handler.close(self)
            if stream and hasattr(stream, "close"):
                stream.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.baseFilename} ({getLevelName(self.level)})>"


class _StderrHandler(StreamHandler):
    """Writes to whatever `sys.stderr` is at the time."""

    __module__ = "logging"

    def __init__(self, level: Any = NOTSET) -> None:
        Handler.__init__(self, level)

    @property
    def stream(self) -> Any:  # type: ignore[override]
        return sys.stderr


class NullHandler(Handler):
    __module__ = "logging"

    def handle(self, record: Any) -> None:
        pass

    def emit(self, record: Any) -> None:
        pass

    def createLock(self) -> None:
        self.lock = None
