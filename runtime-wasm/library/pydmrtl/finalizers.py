"""`__del__`. The collector runs no Python, so instances that have it are kept until the program ends."""

from typing import Any

from .calls import call_special
from .intrinsics import UNBOUND, type_lookup
from .main import report_ignored
from .markers import inline, outline
from .primitives.system import address_of

awaiting_finalizer: Any = None
"""The instances by address, oldest first."""


@inline
def watch_for_finalizer(instance: Any, cls: Any) -> None:
    if type_lookup(cls, "__del__") is not UNBOUND:
        keep_for_finalizer(instance)


@outline
def keep_for_finalizer(instance: Any) -> None:
    global awaiting_finalizer
    if awaiting_finalizer is None:
        awaiting_finalizer = {}
    awaiting_finalizer[address_of(instance)] = instance


@inline
def run_finalizers() -> None:
    if awaiting_finalizer is not None:
        run_waiting_finalizers()


def run_waiting_finalizers() -> None:
    global awaiting_finalizer
    waiting = awaiting_finalizer
    while waiting is not None:
        awaiting_finalizer = None
        for instance in waiting.values():
            try:
                call_special(instance, "__del__")
            except BaseException as error:
                report_ignored(f"while calling deallocator {type(instance).__del__!r}", error)
        waiting = awaiting_finalizer
