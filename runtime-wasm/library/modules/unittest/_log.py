"""`assertLogs` and `assertNoLogs`. The compiler imports this for a file that spells one of them."""

import logging
from typing import Any

from ._assertions import Assertions


class Watcher(logging.Handler):
    def __init__(self, level: int) -> None:
        super().__init__(level)
        self.setFormatter(logging.Formatter("%(levelname)s:%(name)s:%(message)s"))
        self.records: list[Any] = []
        self.output: list[str] = []

    def emit(self, record: Any) -> None:
        self.records.append(record)
        self.output.append(self.format(record))


class Logging:
    def __init__(self, test_case: Any, logger: Any, level: Any, wants_logs: bool) -> None:
        self.test_case = test_case
        self.logger = logger if isinstance(logger, logging.Logger) else logging.getLogger(logger)
        self.watcher = Watcher(level or logging.INFO)
        self.wants_logs = wants_logs

    def __enter__(self) -> Watcher | None:
        logger = self.logger
        self.previous = (logger.handlers, logger.level, logger.propagate)
        logger.handlers, logger.propagate = [self.watcher], False
        logger.setLevel(self.watcher.level)
        return self.watcher if self.wants_logs else None

    def __exit__(self, cls: Any, error: Any, traceback: Any) -> None:
        logger, watcher = self.logger, self.watcher
        logger.handlers, level, logger.propagate = self.previous
        logger.setLevel(level)
        if error is None and self.wants_logs and not watcher.records:
            name = logging.getLevelName(watcher.level)
            self.test_case.fail(f"no logs of level {name} or higher triggered on {logger.name}")
        if error is None and not self.wants_logs and watcher.records:
            self.test_case.fail(f"Unexpected logs found: {watcher.output!r}")


def assertLogs(self: Any, logger: Any = None, level: Any = None) -> Logging:
    return Logging(self, logger, level, True)


def assertNoLogs(self: Any, logger: Any = None, level: Any = None) -> Logging:
    return Logging(self, logger, level, False)


Assertions.assertLogs = assertLogs  # type: ignore[attr-defined]
Assertions.assertNoLogs = assertNoLogs  # type: ignore[attr-defined]
