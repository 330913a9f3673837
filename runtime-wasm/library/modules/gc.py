"""The collector's controls. It has no generations, and `disable` stops only finalisers and weak references."""

from typing import Any

from pydmrtl.errors import value_error
from pydmrtl.finalizers import let_instances_die, reclaim, reclaims_by_itself, set_reclaims_by_itself
from pydmrtl.ints import to_index
from pydmrtl.primitives.heap import count_containers

__native__ = True

DEBUG_STATS = 1
DEBUG_COLLECTABLE = 2
DEBUG_UNCOLLECTABLE = 4
DEBUG_SAVEALL = 32
DEBUG_LEAK = 38

garbage: list[Any] = []
callbacks: list[Any] = []

_threshold = (2000, 10, 0)
_debug = 0

let_instances_die()


def _announce(phase: str, generation: int, collected: int) -> None:
    for callback in callbacks:
        callback(phase, {"generation": generation, "collected": collected, "uncollectable": 0})


def collect(generation: Any = 2) -> int:
    """Gives the number of containers and instances that were freed."""
    if not 0 <= to_index(generation) <= 2:
        value_error("invalid generation")
    _announce("start", generation, 0)
    before = count_containers()
    reclaim()
    collected = max(before - count_containers(), 0)
    _announce("stop", generation, collected)
    return collected


def enable() -> None:
    set_reclaims_by_itself(True)


def disable() -> None:
    set_reclaims_by_itself(False)


def isenabled() -> bool:
    return reclaims_by_itself


def get_threshold() -> tuple[int, int, int]:
    return _threshold


def set_threshold(threshold0: int, threshold1: int | None = None, threshold2: int | None = None, /) -> None:
    global _threshold
    _threshold = (to_index(threshold0), _threshold[1] if threshold1 is None else to_index(threshold1), 0)


def get_debug() -> int:
    return _debug


def set_debug(flags: int, /) -> None:
    global _debug
    _debug = to_index(flags)


def freeze() -> None:
    """This spares CPython's memory pages after a fork, which a module cannot do."""


def unfreeze() -> None:
    pass
