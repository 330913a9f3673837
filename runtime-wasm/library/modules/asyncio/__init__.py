"""Tasks on one event loop, scheduled in CPython's order. There are no streams, subprocesses or executors."""

# ruff: noqa: F401
from ._waiting import ALL_COMPLETED, FIRST_COMPLETED, FIRST_EXCEPTION, as_completed, gather, shield, wait, wait_for
from .events import (
    AbstractEventLoop,
    Handle,
    TimerHandle,
    _get_running_loop,
    get_event_loop,
    get_running_loop,
    new_event_loop,
    set_event_loop,
)
from .exceptions import BrokenBarrierError, CancelledError, InvalidStateError, TimeoutError
from .futures import Future, isfuture
from .locks import Barrier, BoundedSemaphore, Condition, Event, Lock, Semaphore
from .queues import LifoQueue, PriorityQueue, Queue, QueueEmpty, QueueFull, QueueShutDown
from .runners import Runner, run
from .taskgroups import TaskGroup
from .tasks import (
    Task,
    all_tasks,
    create_eager_task_factory,
    create_task,
    current_task,
    eager_task_factory,
    ensure_future,
    iscoroutine,
    iscoroutinefunction,
    sleep,
    to_thread,
)
from .timeouts import Timeout, timeout, timeout_at

BaseEventLoop = EventLoop = SelectorEventLoop = AbstractEventLoop
