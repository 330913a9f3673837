"""Levels, and the record of one event."""

from threading import current_thread, get_ident
from time import time_ns
from typing import Any

import _running  # type: ignore[import-not-found]

from pydmrtl.attributes import existing_dict, own_attr
from pydmrtl.calls import has_special
from pydmrtl.errors import key_error, type_error, value_error
from pydmrtl.intrinsics import UNBOUND, has_type, is_instance, name_get, tuple_get

CRITICAL = FATAL = 50
ERROR = 40
WARNING = WARN = 30
INFO = 20
DEBUG = 10
NOTSET = 0

_levelToName = {50: "CRITICAL", 40: "ERROR", 30: "WARNING", 20: "INFO", 10: "DEBUG", 0: "NOTSET"}
_nameToLevel = {
    "CRITICAL": 50,
    "FATAL": 50,
    "ERROR": 40,
    "WARN": 30,
    "WARNING": 30,
    "INFO": 20,
    "DEBUG": 10,
    "NOTSET": 0,
}

_first_record_ns = 0


def getLevelNamesMapping() -> dict[str, int]:
    return _nameToLevel.copy()


def getLevelName(level: Any) -> Any:
    found = _nameToLevel.get(level) if is_instance(level, str) else _levelToName.get(level)
    return f"Level {level}" if found is None else found


def addLevelName(level: int, levelName: str) -> None:
    _levelToName[level] = levelName
    _nameToLevel[levelName] = level


def _checkLevel(level: Any) -> Any:
    if is_instance(level, int):
        return level
    if not is_instance(level, str):
        type_error(f"Level not an integer or a valid string: {level!r}")
    if level not in _nameToLevel:
        value_error(f"Unknown level: {level!r}")
    return _nameToLevel[level]


def _is_mapping(value: Any) -> bool:
    return is_instance(value, dict) or (has_special(value, "__getitem__") and has_special(value, "keys"))


class LogRecord:
    __module__ = "logging"

    message: str
    asctime: str

    def __init__(
        self,
        name: Any,
        level: Any,
        pathname: Any,
        lineno: Any,
        msg: Any,
        args: Any,
        exc_info: Any,
        func: Any = None,
        sinfo: Any = None,
        **kwargs: Any,
    ) -> None:
        global _first_record_ns
        now = time_ns()
        _first_record_ns = _first_record_ns or now
        self.name = name
        self.msg = msg
        if has_type(args, tuple) and len(args) == 1:
            only = tuple_get(args, 0)
            if _is_mapping(only) and only:
                args = only
        self.args = args
        self.levelname = getLevelName(level)
        self.levelno = level
        self.pathname = pathname
        if is_instance(pathname, str):
            self.filename = pathname.rpartition("/")[2]
            self.module = self.filename.rpartition(".")[0] or self.filename
        else:
            self.filename = pathname
            self.module = "Unknown module"
        self.exc_info = exc_info
        self.exc_text: Any = None
        self.stack_info = sinfo
        self.lineno = lineno
        self.funcName = func
        self.created = float(now // 1000) / 1e6
        self.msecs = float(now // 1_000_000 % 1000)
        self.relativeCreated = float(now - _first_record_ns) / 1e6
        self.thread = get_ident()
        self.threadName = current_thread().name
        self.processName = "MainProcess"
        self.process = 1
        self.taskName = None if _running.task is None else _running.task.get_name()

    def __repr__(self) -> str:
        return f'<LogRecord: {self.name}, {self.levelno}, {self.pathname}, {self.lineno}, "{self.msg}">'

    def getMessage(self) -> str:
        text = str(self.msg)
        return text % self.args if self.args else text


class Fields:
    """A record as a mapping. Its `__dict__` would do, but asking for that costs every attribute its own type."""

    def __init__(self, record: Any, defaults: Any) -> None:
        self._record = record
        self._defaults = defaults

    def __getitem__(self, name: str) -> Any:
        record = self._record
        if has_type(record, LogRecord):
            value = _standard_field(record, name)
            if value is not _NO_FIELD:
                return value
            others = existing_dict(record)
            value = UNBOUND if others is UNBOUND else name_get(others, name)
        else:
            value = own_attr(record, name)
        if value is not UNBOUND:
            return value
        if not self._defaults:
            key_error(name)
        return self._defaults[name]


_NO_FIELD = object()


def _standard_field(record: Any, name: str) -> Any:
    match name:
        case "message":
            return getattr(record, "message", _NO_FIELD)
        case "asctime":
            return getattr(record, "asctime", _NO_FIELD)
        case "name":
            return record.name
        case "levelname":
            return record.levelname
        case "levelno":
            return record.levelno
        case "pathname":
            return record.pathname
        case "filename":
            return record.filename
        case "module":
            return record.module
        case "lineno":
            return record.lineno
        case "funcName":
            return record.funcName
        case "created":
            return record.created
        case "msecs":
            return record.msecs
        case "relativeCreated":
            return record.relativeCreated
        case "thread":
            return record.thread
        case "threadName":
            return record.threadName
        case "process":
            return record.process
        case "processName":
            return record.processName
        case "taskName":
            return record.taskName
        case "msg":
            return record.msg
        case "args":
            return record.args
        case "exc_info":
            return record.exc_info
        case "exc_text":
            return record.exc_text
        case "stack_info":
            return record.stack_info
    return _NO_FIELD


_factory: Any = LogRecord


def setLogRecordFactory(factory: Any) -> None:
    global _factory
    _factory = factory


def getLogRecordFactory() -> Any:
    return _factory


def makeLogRecord(dict: Any) -> Any:
    record = _factory(None, None, "", 0, "", (), None, None)
    record.__dict__.update(dict)
    return record
