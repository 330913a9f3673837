"""Tasks that end together."""

from typing import Any

from pydmrtl.errors import runtime_error
from pydmrtl.intrinsics import is_instance

from .events import get_running_loop
from .exceptions import CancelledError
from .futures import Future, release
from .tasks import current_task


class TaskGroup:
    def __init__(self) -> None:
        self._parent: Any = None
        self._is_exiting = False
        self._is_aborting = False
        self._has_cancelled_parent = False
        self._tasks: dict[Any, None] = {}
        self._errors: list[Any] = []
        self._fatal_error: Any = None
        self._all_done: Future | None = None

    def __repr__(self) -> str:
        tasks = f" tasks={len(self._tasks)}" if self._tasks else ""
        errors = f" errors={len(self._errors)}" if self._errors else ""
        state = " cancelling" if self._is_aborting else "" if self._parent is None else " entered"
        return f"<TaskGroup{tasks}{errors}{state}>"

    async def __aenter__(self) -> TaskGroup:
        if self._parent is not None:
            runtime_error(f"TaskGroup {self!r} has already been entered")
        self._parent = current_task(get_running_loop())
        if self._parent is None:
            runtime_error(f"TaskGroup {self!r} cannot determine the parent task")
        return self

    async def __aexit__(self, kind: Any, error: Any, trace: Any) -> None:
        self._is_exiting = True
        self._note_if_fatal(error)
        cancellation = error if is_instance(error, CancelledError) else None
        if error is not None and not self._is_aborting:
            self._abort()
        while self._tasks:
            self._all_done = Future()
            try:
                await self._all_done
            except CancelledError as cancelled:
                if not self._is_aborting:
                    cancellation = cancelled
                    self._abort()
            self._all_done = None
        errors, self._errors = self._errors, []
        if self._fatal_error is not None:
            raise self._fatal_error
        if self._has_cancelled_parent and self._parent.uncancel() == 0:
            cancellation = None
        if cancellation is not None and not errors:
            raise cancellation
        if error is not None and not is_instance(error, CancelledError):
            errors.append(error)
        if errors:
            # The errors take the place of a cancellation from outside, which must still arrive.
            if self._parent.cancelling():
                self._parent.uncancel()
                self._parent.cancel()
            raise BaseExceptionGroup("unhandled errors in a TaskGroup", errors) from None

    def create_task(self, coro: Any, **kwargs: Any) -> Any:
        complaint = ""
        if self._parent is None:
            complaint = "has not been entered"
        elif self._is_exiting and not self._tasks:
            complaint = "is finished"
        elif self._is_aborting:
            complaint = "is shutting down"
        if complaint:
            coro.close()
            runtime_error(f"TaskGroup {self!r} {complaint}")
        task = self._parent._loop.create_task(coro, **kwargs)
        self._tasks[task] = None
        task.add_done_callback(self._task_done)
        return task

    def _note_if_fatal(self, error: Any) -> None:
        if self._fatal_error is None and isinstance(error, (SystemExit, KeyboardInterrupt)):
            self._fatal_error = error

    def _abort(self) -> None:
        self._is_aborting = True
        for task in self._tasks:
            if not task.done():
                task.cancel()

    def _task_done(self, task: Any) -> None:
        del self._tasks[task]
        if self._all_done is not None and not self._tasks:
            release(self._all_done)
        error = None if task.cancelled() else task.exception()
        if error is None:
            return
        self._errors.append(error)
        self._note_if_fatal(error)
        if not self._is_aborting and not self._parent.done():
            self._abort()
            self._has_cancelled_parent = True
            self._parent.cancel()
