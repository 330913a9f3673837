"""Logging: the public names, `basicConfig`, and the functions that use the root logger."""

# ruff: noqa: F401
from typing import Any

import _running  # type: ignore[import-not-found]

from pydmrtl.errors import value_error

from ._formats import (
    BASIC_FORMAT,
    BufferingFormatter,
    Formatter,
    PercentStyle,
    StrFormatStyle,
    StringTemplateStyle,
    basic_format,
)
from ._loggers import (
    Logger,
    LoggerAdapter,
    Manager,
    PlaceHolder,
    RootLogger,
    getLoggerClass,
    root,
    setLoggerClass,
    warn_is_deprecated,
)
from ._outputs import (
    FileHandler,
    Filter,
    Filterer,
    Handler,
    NullHandler,
    StreamHandler,
    _handlerList,
    _handlers,
    _StderrHandler,
    getHandlerByName,
    getHandlerNames,
    shutdown,
)
from ._records import (
    CRITICAL,
    DEBUG,
    ERROR,
    FATAL,
    INFO,
    NOTSET,
    WARN,
    WARNING,
    LogRecord,
    _checkLevel,
    _levelToName,
    _nameToLevel,
    addLevelName,
    getLevelName,
    getLevelNamesMapping,
    getLogRecordFactory,
    makeLogRecord,
    setLogRecordFactory,
)

__all__ = [
    "BASIC_FORMAT", "BufferingFormatter", "CRITICAL", "DEBUG", "ERROR", "FATAL", "FileHandler", "Filter", "Formatter",
    "Handler", "INFO", "LogRecord", "Logger", "LoggerAdapter", "NOTSET", "NullHandler", "StreamHandler", "WARN",
    "WARNING", "addLevelName", "basicConfig", "captureWarnings", "critical", "debug", "disable", "error", "exception",
    "fatal", "getLevelName", "getLogger", "getLoggerClass", "info", "log", "makeLogRecord", "setLoggerClass",
    "shutdown", "warn", "warning", "getLogRecordFactory", "setLogRecordFactory", "lastResort", "raiseExceptions",
    "getLevelNamesMapping", "getHandlerByName", "getHandlerNames",
]  # fmt: skip

raiseExceptions = True
lastResort = _StderrHandler(WARNING)


def getLogger(name: Any = None) -> Any:
    return root if not name or name == "root" else Logger.manager.getLogger(name)


_running.get_logger = getLogger


def basicConfig(
    *,
    filename: Any = None,
    filemode: str = "a",
    format: Any = ...,
    datefmt: Any = None,
    style: str = "%",
    level: Any = None,
    stream: Any = None,
    handlers: Any = None,
    force: Any = False,
    encoding: Any = None,
    errors: Any = "backslashreplace",
    **others: Any,
) -> None:
    if force:
        for handler in root.handlers[:]:
            root.removeHandler(handler)
            handler.close()
    if root.handlers:
        return
    if handlers is not None:
        if stream is not None or filename is not None:
            value_error("'stream' or 'filename' should not be specified together with 'handlers'")
    elif not filename:
        handlers = [StreamHandler(stream)]
    elif stream is None:
        handlers = [FileHandler(filename, filemode, encoding, errors=None if "b" in filemode else errors)]
    else:
        value_error("'stream' and 'filename' should not be specified together")
    formatter = Formatter(basic_format(style) if format is ... else format, datefmt, style)
    for handler in handlers:
        if handler.formatter is None:
            handler.setFormatter(formatter)
        root.addHandler(handler)
    if level is not None:
        root.setLevel(level)
    if others:
        value_error(f"Unrecognised argument(s): {', '.join(others)}")


def _ready_root() -> Logger:
    if not root.handlers:
        basicConfig()
    return root


def debug(msg: Any, *args: Any, **kwargs: Any) -> None:
    _ready_root().debug(msg, *args, **kwargs)


def info(msg: Any, *args: Any, **kwargs: Any) -> None:
    _ready_root().info(msg, *args, **kwargs)


def warning(msg: Any, *args: Any, **kwargs: Any) -> None:
    _ready_root().warning(msg, *args, **kwargs)


def error(msg: Any, *args: Any, **kwargs: Any) -> None:
    _ready_root().error(msg, *args, **kwargs)


def critical(msg: Any, *args: Any, **kwargs: Any) -> None:
    _ready_root().critical(msg, *args, **kwargs)


def fatal(msg: Any, *args: Any, **kwargs: Any) -> None:
    critical(msg, *args, **kwargs)


def warn(msg: Any, *args: Any, **kwargs: Any) -> None:
    warn_is_deprecated("function")
    warning(msg, *args, **kwargs)


def exception(msg: Any, *args: Any, exc_info: Any = True, **kwargs: Any) -> None:
    error(msg, *args, exc_info=exc_info, **kwargs)


def log(level: Any, msg: Any, *args: Any, **kwargs: Any) -> None:
    _ready_root().log(level, msg, *args, **kwargs)


def disable(level: Any = CRITICAL) -> None:
    Logger.manager.disable = _checkLevel(level)


_showwarning_before: Any = None


def _log_warning(message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: Any = None) -> None:
    import warnings

    if file is not None:
        _showwarning_before(message, category, filename, lineno, file, line)
        return
    logger = getLogger("py.warnings")
    if not logger.handlers:
        logger.addHandler(NullHandler())
    logger.warning(warnings.formatwarning(message, category, filename, lineno, line))


def captureWarnings(capture: Any) -> None:
    global _showwarning_before
    import warnings

    if capture and _showwarning_before is None:
        _showwarning_before = warnings.showwarning
        warnings.showwarning = _log_warning
    elif not capture and _showwarning_before is not None:
        warnings.showwarning = _showwarning_before
        _showwarning_before = None
