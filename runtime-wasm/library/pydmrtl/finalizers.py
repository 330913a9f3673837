"""`__del__` and weak references.

Lists here hold the objects concerned, so an ordinary collection neither frees them nor runs any Python.
`reclaim` asks the collector which of them nothing else leads to. It is ordinary code, which the optimiser sees.
"""

from typing import Any

from .calls import call_special
from .intrinsics import UNBOUND, collect, int_lt, text_at, type_lookup, type_of
from .main import report_ignored
from .markers import Small, inline, outline
from .primitives.heap import find_unreachable, heap_bytes_used
from .primitives.system import address_of

LEAST_RECLAIM_BYTES = 0x200_0000
MOST_RECLAIM_ROUNDS = 100
"""A finaliser may make more garbage that has one, without end."""

awaiting_finalizer: Any = None
"""The instances, oldest first."""
finalizer_addresses: Any = None

weak_targets: Any = None
weak_holders: Any = None
"""`_weakref`'s lists: what each weak reference refers to, and the references themselves."""
weak_sweeper: Any = None
"""Takes the verdicts on those lists, and says whether it called any callback."""

reclaim_at_bytes = 0x200_0000
reclaims_by_itself = True
is_reclaiming = False
instances_may_die = False
"""`gc` sets this, since an object that is made at build time is never freed."""


@inline
def watch_for_finalizer(instance: Any, cls: Any) -> None:
    if type_lookup(cls, "__del__") is not UNBOUND:
        keep_for_finalizer(instance)
    elif instances_may_die:
        make_at_run_time(cls)


@inline
def make_at_run_time(cls: Any) -> None:
    # Descriptors and the members of an enum are parts of a class, which would have to wait for run time too.
    if type_lookup(cls, "__get__") is UNBOUND and type_lookup(type_of(cls), "__iter__") is UNBOUND:
        if cls._class_module == "__main__":
            wait_for_run_time()


@inline
def wait_for_run_time() -> None:
    """The evaluator has no heap to measure, so it leaves the statement for run time."""
    heap_bytes_used()


def let_instances_die() -> None:
    global instances_may_die
    instances_may_die = True


@outline
def keep_for_finalizer(instance: Any) -> None:
    global awaiting_finalizer, finalizer_addresses
    wait_for_run_time()
    if awaiting_finalizer is None:
        awaiting_finalizer = []
        finalizer_addresses = {}
    # `__new__` may give an object that it gave before.
    if address_of(instance) not in finalizer_addresses:
        reclaim_if_due()
        finalizer_addresses[address_of(instance)] = None
        awaiting_finalizer.append(instance)


def watch_weak_references(targets: Any, holders: Any, sweeper: Any) -> None:
    global weak_targets, weak_holders, weak_sweeper
    weak_targets = targets
    weak_holders = holders
    weak_sweeper = sweeper


def set_reclaims_by_itself(enabled: bool) -> None:
    global reclaims_by_itself
    reclaims_by_itself = enabled


@inline
def reclaim_if_due() -> None:
    if int_lt(reclaim_at_bytes, heap_bytes_used()) and reclaims_by_itself:
        reclaim()


@outline
def reclaim() -> None:
    """Finalises what is unreachable, then clears the weak references to what still is."""
    global is_reclaiming, reclaim_at_bytes
    if is_reclaiming:
        return
    is_reclaiming = True
    try:
        rounds = 0
        while rounds < MOST_RECLAIM_ROUNDS and reclaim_once():
            rounds += 1
    finally:
        is_reclaiming = False
    collect()
    reclaim_at_bytes = max(LEAST_RECLAIM_BYTES, 2 * heap_bytes_used())


@outline
def reclaim_once() -> bool:
    """Says whether it ran any of the program's code, which may have let go of more objects."""
    if awaiting_finalizer is None and weak_sweeper is None:
        return False
    instances = [] if awaiting_finalizer is None else awaiting_finalizer
    targets = [] if weak_targets is None else weak_targets
    holders = [] if weak_holders is None else weak_holders
    collect()
    verdicts = find_unreachable(instances, targets, holders)
    count = len(instances)
    if awaiting_finalizer is not None and finalize_unreachable(verdicts, count):
        return True
    return weak_sweeper is not None and weak_sweeper(verdicts, count)


@outline
def finalize_unreachable(verdicts: bytes, count: Small) -> bool:
    global awaiting_finalizer
    lost = [awaiting_finalizer[index] for index in range(count) if text_at(verdicts, index)]
    awaiting_finalizer = [awaiting_finalizer[index] for index in range(count) if not text_at(verdicts, index)]
    for instance in lost:
        finalize_instance(instance)
        del finalizer_addresses[address_of(instance)]
    return len(lost) > 0


def finalize_instance(instance: Any) -> None:
    try:
        call_special(instance, "__del__")
    except BaseException as error:
        report_ignored(f"while calling deallocator {type(instance).__del__!r}", error)


@inline
def run_finalizers() -> None:
    if awaiting_finalizer is not None:
        run_waiting_finalizers()


def run_waiting_finalizers() -> None:
    global is_reclaiming
    is_reclaiming = True
    # The list grows if a finaliser makes such an object.
    for instance in awaiting_finalizer:
        finalize_instance(instance)
