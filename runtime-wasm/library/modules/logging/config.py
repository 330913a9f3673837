"""Configuring `logging` from a dict."""

import sys
from typing import Any

from pydmrtl.errors import value_error
from pydmrtl.intrinsics import is_instance

from . import FileHandler, Filter, Formatter, Logger, NullHandler, StreamHandler, getHandlerByName, getLogger, root
from ._outputs import _handlerList, _handlers, shutdown
from .handlers import MemoryHandler, RotatingFileHandler


def _resolve(name: str) -> Any:
    """What a dotted name stands for. The common ones are spelled out, so that they are linked."""
    match name:
        case "sys.stdout":
            return sys.stdout
        case "sys.stderr":
            return sys.stderr
        case "logging.Formatter":
            return Formatter
        case "logging.Filter":
            return Filter
        case "logging.StreamHandler":
            return StreamHandler
        case "logging.FileHandler":
            return FileHandler
        case "logging.NullHandler":
            return NullHandler
        case "logging.handlers.MemoryHandler":
            return MemoryHandler
        case "logging.handlers.RotatingFileHandler":
            return RotatingFileHandler
    from importlib import import_module

    parts = name.split(".")
    try:
        found = import_module(parts[0])
        for index in range(1, len(parts)):
            part = parts[index]
            found = getattr(found, part) if hasattr(found, part) else import_module(".".join(parts[: index + 1]))
    except ImportError as error:
        raise ValueError(f"Cannot resolve {name!r}: {error}") from error
    return found


class DictConfigurator:
    def __init__(self, config: Any) -> None:
        self.config = config
        self._formatters: dict[str, Any] = {}
        self._filters: dict[str, Any] = {}
        self._handlers: dict[str, Any] = {}

    def convert(self, value: Any) -> Any:
        if not is_instance(value, str):
            return value
        if value.startswith("ext://"):
            return _resolve(value[6:])
        if not value.startswith("cfg://"):
            return value
        steps = value[6:].replace("]", "").replace("[", ".").split(".")
        if len(steps) == 2 and steps[0] == "handlers":
            return self._handler(steps[1])
        found = self.config
        for step in steps:
            found = (
                found[int(step)] if step.isdigit() and not (is_instance(found, dict) and step in found) else found[step]
            )
        return self.convert(found)

    def _call(self, factory: Any, settings: Any, skipped: tuple[str, ...]) -> Any:
        if not callable(factory):
            factory = _resolve(factory)
        keys = [key for key in settings if key.isidentifier() and key not in skipped]
        made = factory(**{key: self.convert(settings[key]) for key in keys})
        for name, value in (settings.get(".") or {}).items():
            setattr(made, name, value)
        return made

    def _formatter(self, settings: Any) -> Any:
        if "()" in settings:
            try:
                return self._call(settings["()"], settings, ())
            except TypeError as error:
                # `Formatter` itself calls the parameter `fmt`.
                if "'format'" not in str(error):
                    raise
            return self._call(settings["()"], {**settings, "fmt": settings["format"]}, ("format",))
        cls = _resolve(settings["class"]) if settings.get("class") else Formatter
        args = [settings.get("format"), settings.get("datefmt"), settings.get("style", "%")]
        if "validate" in settings:
            args.append(settings["validate"])
        return cls(*args) if settings.get("defaults") is None else cls(*args, defaults=settings["defaults"])

    def _add_filters(self, owner: Any, filters: Any) -> None:
        for entry in filters or ():
            if callable(entry) or hasattr(entry, "filter"):
                owner.addFilter(entry)
            elif entry in self._filters:
                owner.addFilter(self._filters[entry])
            else:
                value_error(f"Unable to add filter {entry!r}")

    def _handler(self, name: str) -> Any:
        if name in self._handlers:
            return self._handlers[name]
        settings = self.config["handlers"][name]
        formatter = settings.get("formatter")
        if formatter and formatter not in self._formatters:
            value_error(f"Unable to set formatter {formatter!r}")
        if settings.get("class") == "logging.handlers.MemoryHandler":
            settings = dict(settings)
            if "target" in settings:
                settings["target"] = self._handler(settings["target"])
            if "flushLevel" in settings:
                settings["flushLevel"] = Logger("", settings["flushLevel"]).level
        factory = settings["()"] if "()" in settings else settings["class"]
        handler = self._call(factory, settings, ("class", "formatter", "level", "filters"))
        if formatter:
            handler.setFormatter(self._formatters[formatter])
        if settings.get("level") is not None:
            handler.setLevel(settings["level"])
        self._add_filters(handler, settings.get("filters"))
        handler.name = name
        self._handlers[name] = handler
        return handler

    def _configure_logger(self, logger: Any, settings: Any, incremental: Any) -> None:
        if settings.get("level") is not None:
            logger.setLevel(settings["level"])
        if not incremental:
            logger.handlers = []
            for name in settings.get("handlers") or ():
                if name not in self._handlers:
                    value_error(f"Unable to add handler {name!r}")
                logger.addHandler(self._handlers[name])
            self._add_filters(logger, settings.get("filters"))
        if logger is not root:
            logger.disabled = False
            if settings.get("propagate") is not None:
                logger.propagate = settings["propagate"]

    def configure(self) -> None:
        config = self.config
        if "version" not in config:
            value_error("dictionary doesn't specify a version")
        if config["version"] != 1:
            value_error(f"Unsupported version: {config['version']}")
        incremental = config.get("incremental", False)
        older = [logger for logger in Logger.manager.loggerDict.values() if is_instance(logger, Logger)]
        if incremental:
            for name in config.get("handlers", {}):
                if getHandlerByName(name) is None:
                    value_error(f"No handler found with name {name!r}")
        else:
            _handlers.clear()
            shutdown()
            _handlerList.clear()
        doing = ""
        try:
            for name, settings in () if incremental else config.get("formatters", {}).items():
                doing = f"formatter {name!r}"
                self._formatters[name] = self._formatter(settings)
            for name, settings in () if incremental else config.get("filters", {}).items():
                doing = f"filter {name!r}"
                is_custom = "()" in settings
                self._filters[name] = (
                    self._call(settings["()"], settings, ()) if is_custom else Filter(settings.get("name", ""))
                )
            for name in sorted(config.get("handlers", {})):
                doing = f"handler {name!r}"
                if not incremental:
                    self._handler(name)
                elif config["handlers"][name].get("level"):
                    getHandlerByName(name).setLevel(config["handlers"][name]["level"])
            for name, settings in config.get("loggers", {}).items():
                doing = f"logger {name!r}"
                self._configure_logger(getLogger(name), settings, incremental)
            doing = "root logger"
            if config.get("root"):
                self._configure_logger(root, config["root"], incremental)
        except Exception as error:
            raise ValueError(f"Unable to configure {doing}") from error
        if not incremental:
            _reset_older(older, list(config.get("loggers", {})), config.get("disable_existing_loggers", True))


def _reset_older(loggers: list[Logger], configured: list[str], disable: Any) -> None:
    """A descendant of a configured logger defers to it. The others are disabled, unless that is turned off."""
    for logger in loggers:
        if logger.name in configured:
            continue
        if any(logger.name.startswith(name + ".") for name in configured):
            logger.setLevel(0)
            logger.handlers = []
            logger.propagate = True
        else:
            logger.disabled = disable


dictConfigClass = DictConfigurator


def dictConfig(config: Any) -> None:
    dictConfigClass(config).configure()
