"""`IsolatedAsyncioTestCase`: each test has an event loop of its own."""

import asyncio
import unittest
from typing import Any

from .case import TestCase


class IsolatedAsyncioTestCase(TestCase):
    async def asyncSetUp(self) -> None:
        pass

    async def asyncTearDown(self) -> None:
        pass

    def addAsyncCleanup(self, func: Any, /, *args: Any, **kwargs: Any) -> None:
        self.addCleanup(func, *args, **kwargs)

    async def enterAsyncContext(self, cm: Any) -> Any:
        value = await type(cm).__aenter__(cm)
        self.addAsyncCleanup(type(cm).__aexit__, cm, None, None, None)
        return value

    def _finish(self, result: Any) -> None:
        if asyncio.iscoroutine(result):
            self._asyncioRunner.run(result)

    def _callSetUp(self) -> None:
        self.setUp()
        self._finish(self.asyncSetUp())

    def _callTestMethod(self, method: Any) -> None:
        self._finish(method())

    def _callTearDown(self) -> None:
        self._finish(self.asyncTearDown())
        self.tearDown()

    def _callCleanup(self, function: Any) -> None:
        self._finish(function())

    def run(self, result: Any = None) -> Any:
        with asyncio.Runner() as self._asyncioRunner:
            return super().run(result)

    def debug(self) -> None:
        with asyncio.Runner() as self._asyncioRunner:
            super().debug()


unittest.IsolatedAsyncioTestCase = IsolatedAsyncioTestCase
