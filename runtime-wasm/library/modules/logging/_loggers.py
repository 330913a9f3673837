"""Loggers, their hierarchy, and adapters."""

import logging
import sys
from typing import Any

from pydmrtl.errors import key_error, type_error
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import has_type, is_instance

from ._outputs import Filterer
from ._records import (
    CRITICAL,
    DEBUG,
    ERROR,
    INFO,
    NOTSET,
    WARNING,
    LogRecord,
    _checkLevel,
    getLevelName,
    getLogRecordFactory,
)


def warn_is_deprecated(kind: str) -> None:
    import warnings

    warnings.warn(f"The 'warn' {kind} is deprecated, use 'warning' instead", DeprecationWarning, 1)


class Logger(Filterer):
    __module__ = "logging"

    root: Any
    manager: Any

    def __init__(self, name: str, level: Any = NOTSET) -> None:
        Filterer.__init__(self)
        self.name = name
        self.level = _checkLevel(level)
        self.parent: Any = None
        self.propagate = True
        self.handlers: list[Any] = []
        self.disabled = False

    def setLevel(self, level: Any) -> None:
        self.level = _checkLevel(level)

    def debug(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(DEBUG):
            self._log(DEBUG, msg, args, **kwargs)

    def info(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(INFO):
            self._log(INFO, msg, args, **kwargs)

    def warning(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(WARNING):
            self._log(WARNING, msg, args, **kwargs)

    def error(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(ERROR):
            self._log(ERROR, msg, args, **kwargs)

    def critical(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(CRITICAL):
            self._log(CRITICAL, msg, args, **kwargs)

    def warn(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        warn_is_deprecated("method")
        self.warning(msg, *args, **kwargs)

    def exception(self, msg: Any, *args: Any, exc_info: Any = True, **kwargs: Any) -> None:
        self.error(msg, *args, exc_info=exc_info, **kwargs)

    def fatal(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.critical(msg, *args, **kwargs)

    def log(self, level: Any, msg: Any, *args: Any, **kwargs: Any) -> None:
        if not is_instance(level, int):
            if logging.raiseExceptions:
                type_error("level must be an integer")
        elif self.isEnabledFor(level):
            self._log(level, msg, args, **kwargs)

    def findCaller(self, stack_info: Any = False, stacklevel: int = 1) -> tuple[str, int, str, Any]:
        # Library code has no frames, so the first one is the program's.
        try:
            frame: Any = sys._getframe()
        except ValueError:
            return "(unknown file)", 0, "(unknown function)", None
        while stacklevel > 1 and frame.f_back is not None:
            frame = frame.f_back
            stacklevel -= 1
        stack = None
        if stack_info:
            from traceback import format_stack

            stack = "Stack (most recent call last):\n" + "".join(format_stack(frame)).removesuffix("\n")
        return frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name, stack

    def makeRecord(
        self,
        name: Any,
        level: Any,
        fn: Any,
        lno: Any,
        msg: Any,
        args: Any,
        exc_info: Any,
        func: Any = None,
        extra: Any = None,
        sinfo: Any = None,
    ) -> Any:
        record = getLogRecordFactory()(name, level, fn, lno, msg, args, exc_info, func, sinfo)
        if extra is not None:
            attributes = record.__dict__
            for key in extra:
                if key == "message" or key == "asctime" or key in attributes:
                    key_error(f"Attempt to overwrite {key!r} in LogRecord")
                attributes[key] = extra[key]
        return record

    def _log(
        self,
        level: Any,
        msg: Any,
        args: Any,
        exc_info: Any = None,
        extra: Any = None,
        stack_info: Any = False,
        stacklevel: int = 1,
    ) -> None:
        file, line, function, stack = self.findCaller(stack_info, stacklevel)
        if is_instance(exc_info, BaseException):
            exc_info = (type(exc_info), exc_info, exc_info.__traceback__)
        elif exc_info and not is_instance(exc_info, tuple):
            exc_info = sys.exc_info()
        self.handle(self.makeRecord(self.name, level, file, line, msg, args, exc_info, function, extra, stack))

    def handle(self, record: Any) -> None:
        if not self.disabled:
            verdict = self.filter(record)
            if verdict:
                self.callHandlers(verdict if is_instance(verdict, LogRecord) else record)

    def addHandler(self, hdlr: Any) -> None:
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr: Any) -> None:
        # A new list, since a loop over the old one may be under way.
        if hdlr in self.handlers:
            self.handlers = self.handlers.copy()
            self.handlers.remove(hdlr)

    def hasHandlers(self) -> bool:
        logger: Any = self
        while logger is not None and not logger.handlers:
            logger = logger.parent if logger.propagate else None
        return logger is not None

    def callHandlers(self, record: Any) -> None:
        logger: Any = self
        is_handled = False
        while logger is not None:
            for handler in logger.handlers:
                is_handled = True
                if record.levelno >= handler.level:
                    handler.handle(record)
            logger = logger.parent if logger.propagate else None
        if is_handled:
            return
        if logging.lastResort:
            if record.levelno >= logging.lastResort.level:
                logging.lastResort.handle(record)
        elif logging.raiseExceptions and not self.manager.emittedNoHandlerWarning:
            sys.stderr.write(f'No handlers could be found for logger "{self.name}"\n')
            self.manager.emittedNoHandlerWarning = True

    def getEffectiveLevel(self) -> Any:
        logger: Any = self
        while logger is not None:
            if logger.level:
                return logger.level
            logger = logger.parent
        return NOTSET

    def isEnabledFor(self, level: Any) -> Any:
        return not self.disabled and level > self.manager.disable and level >= self.getEffectiveLevel()

    def getChild(self, suffix: str) -> Any:
        return self.manager.getLogger(suffix if self is self.root else f"{self.name}.{suffix}")

    def getChildren(self) -> set[Any]:
        prefix = "" if self is self.root else self.name
        loggers = [logger for logger in self.manager.loggerDict.values() if is_instance(logger, Logger)]
        return {logger for logger in loggers if logger.parent is self and logger.name.rpartition(".")[0] == prefix}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def __reduce__(self) -> Any:
        if logging.getLogger(self.name) is not self:
            from pickle import PicklingError

            raise PicklingError("logger cannot be pickled")
        return logging.getLogger, (self.name,)


class RootLogger(Logger):
    __module__ = "logging"

    def __init__(self, level: Any) -> None:
        Logger.__init__(self, "root", level)


_logger_class: Any = Logger


def _check_logger_class(klass: Any) -> Any:
    if not issubclass(klass, Logger):
        type_error("logger not derived from logging.Logger: " + klass.__name__)
    return klass


def setLoggerClass(klass: Any) -> None:
    global _logger_class
    _logger_class = _check_logger_class(klass)


def getLoggerClass() -> Any:
    return _logger_class


class PlaceHolder:
    """Stands for a logger that only has descendants so far."""

    __module__ = "logging"

    def __init__(self) -> None:
        self.descendants: list[Logger] = []


class Manager:
    __module__ = "logging"

    def __init__(self, rootnode: Logger) -> None:
        self.root = rootnode
        self.disable = NOTSET
        self.emittedNoHandlerWarning = False
        self.loggerDict: dict[str, Any] = {}
        self.loggerClass: Any = None

    def setLoggerClass(self, klass: Any) -> None:
        self.loggerClass = _check_logger_class(klass)

    def getLogger(self, name: str) -> Any:
        if not is_instance(name, str):
            type_error("A logger name must be a string")
        found: Any = self.loggerDict.get(name)
        if found is not None and not has_type(found, PlaceHolder):
            return found
        logger = (self.loggerClass or _logger_class)(name)
        logger.manager = self
        self.loggerDict[name] = logger
        logger.parent = self._nearest_ancestor(logger, name)
        if has_type(found, PlaceHolder):
            for descendant in found.descendants:
                if not descendant.parent.name.startswith(name + "."):
                    descendant.parent = logger
        return logger

    def _nearest_ancestor(self, logger: Logger, name: str) -> Any:
        while name := name.rpartition(".")[0]:
            found = self.loggerDict.get(name)
            if found is None:
                found = self.loggerDict[name] = PlaceHolder()
            if not has_type(found, PlaceHolder):
                return found
            found.descendants.append(logger)
        return self.root


root = Logger.root = RootLogger(WARNING)
Logger.manager = Manager(root)


class LoggerAdapter:
    __module__ = "logging"

    def __init__(self, logger: Any, extra: Any = None, merge_extra: Any = False) -> None:
        self.logger = logger
        self.extra = extra
        self.merge_extra = merge_extra

    def process(self, msg: Any, kwargs: Any) -> tuple[Any, Any]:
        if not self.merge_extra or kwargs.get("extra") is None:
            kwargs["extra"] = self.extra
        elif self.extra is not None:
            kwargs["extra"] = {**self.extra, **kwargs["extra"]}
        return msg, kwargs

    def debug(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(DEBUG, msg, *args, **kwargs)

    def info(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(INFO, msg, *args, **kwargs)

    def warning(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(WARNING, msg, *args, **kwargs)

    def error(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(ERROR, msg, *args, **kwargs)

    def critical(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        self.log(CRITICAL, msg, *args, **kwargs)

    def warn(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        warn_is_deprecated("method")
        self.warning(msg, *args, **kwargs)

    def exception(self, msg: Any, *args: Any, exc_info: Any = True, **kwargs: Any) -> None:
        self.log(ERROR, msg, *args, exc_info=exc_info, **kwargs)

    def log(self, level: Any, msg: Any, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(level):
            msg, kwargs = self.process(msg, kwargs)
            self.logger.log(level, msg, *args, **kwargs)

    def _log(self, level: Any, msg: Any, args: Any, **kwargs: Any) -> Any:
        return self.logger._log(level, msg, args, **kwargs)

    def isEnabledFor(self, level: Any) -> Any:
        return self.logger.isEnabledFor(level)

    def setLevel(self, level: Any) -> None:
        self.logger.setLevel(level)

    def getEffectiveLevel(self) -> Any:
        return self.logger.getEffectiveLevel()

    def hasHandlers(self) -> Any:
        return self.logger.hasHandlers()

    @property
    def manager(self) -> Any:
        return self.logger.manager

    @manager.setter
    def manager(self, value: Any) -> None:
        self.logger.manager = value

    @property
    def name(self) -> Any:
        return self.logger.name

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def __class_getitem__(cls, item: Any) -> Any:
        return generic_alias(cls, item)
