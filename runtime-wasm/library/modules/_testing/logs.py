"""The `caplog` fixture."""

import logging
from typing import Any

import pytest

from .fixtures import built_in

FORMAT = "%(levelname)-8s %(name)s:%(filename)s:%(lineno)d %(message)s"


class LogCaptureHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter(FORMAT))
        self.records: list[Any] = []
        self.text = ""

    def emit(self, record: Any) -> None:
        self.records.append(record)
        self.text += self.format(record) + "\n"


class Level:
    """Sets the level of a logger and of the handler, until it is left."""

    def __init__(self, handler: LogCaptureHandler, level: Any, name: str | None) -> None:
        self.handler = handler
        self.level = level
        self.logger = logging.getLogger(name)

    def __enter__(self) -> None:
        self.previous = (self.logger.level, self.handler.level)
        self.logger.setLevel(self.level)
        self.handler.setLevel(self.level)

    def __exit__(self, *details: Any) -> None:
        self.logger.setLevel(self.previous[0])
        self.handler.setLevel(self.previous[1])


class LogCaptureFixture:
    def __init__(self, request: Any) -> None:
        self.handler = LogCaptureHandler()
        self._request = request

    @property
    def records(self) -> list[Any]:
        return self.handler.records

    @property
    def text(self) -> str:
        return self.handler.text

    @property
    def messages(self) -> list[str]:
        return [record.getMessage() for record in self.records]

    @property
    def record_tuples(self) -> list[tuple[str, int, str]]:
        return [(record.name, record.levelno, record.getMessage()) for record in self.records]

    def clear(self) -> None:
        self.handler.records.clear()
        self.handler.text = ""

    def at_level(self, level: Any, logger: str | None = None) -> Level:
        return Level(self.handler, level, logger)

    def set_level(self, level: Any, logger: str | None = None) -> None:
        change = self.at_level(level, logger)
        change.__enter__()
        self._request.addfinalizer(change.__exit__)


@built_in()
def caplog(request: Any) -> Any:
    fixture = LogCaptureFixture(request)
    logging.getLogger().addHandler(fixture.handler)
    yield fixture
    logging.getLogger().removeHandler(fixture.handler)


pytest.LogCaptureFixture = LogCaptureFixture
