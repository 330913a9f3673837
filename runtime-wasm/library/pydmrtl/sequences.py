"""What the containers share: indices, comparisons, subclasses and the guard against recursive `repr`."""

from typing import Any, NoReturn

from .calls import has_special
from .errors import index_error, overflow_error, type_error, type_name
from .intrinsics import (
    in_bounds,
    int_add,
    int_eq,
    int_le,
    int_lt,
    int_sub,
    is_constant,
    is_instance,
    is_small,
    is_subtype,
    list_append,
    list_get,
    list_len,
    list_truncate,
    object_new,
)
from .ints import to_index
from .markers import Small, inline, keyed, outline
from .primitives.system import address_of
from .primitives.text import str_join
from .raising import new_exception, throw
from .strings import to_repr

# Each level searches those above it, so a `repr` takes time with the square of its depth.
DEEPEST_REPR = 10000

COMPARE_EQ = 0
COMPARE_NE = 1
COMPARE_LT = 2
COMPARE_LE = 3
COMPARE_GT = 4
COMPARE_GE = 5

BEYOND_ANY_LENGTH = 0x1_0000_0000
"""Stands in for larger indices and counts: no container in a 32-bit memory is this long."""
BEFORE_ANY_START = -0x1_0000_0000

reprs_in_progress: Any = None
"""The addresses of the containers that are being printed. The objects themselves would share one type."""


@inline
def is_optimized() -> bool:
    """Guards a shortcut through a primitive that the evaluator lacks. Only inference finds a constant."""
    return is_constant(0)


@inline
@keyed("op")
def compare_by(left: Any, right: Any, op: Small) -> Any:
    if int_eq(op, COMPARE_EQ):
        return left == right
    if int_eq(op, COMPARE_NE):
        return left != right
    if int_eq(op, COMPARE_LT):
        return left < right
    if int_eq(op, COMPARE_LE):
        return left <= right
    if int_eq(op, COMPARE_GT):
        return left > right
    return left >= right


@inline
@keyed("op")
def compare_unequal(left: Any, right: Any, op: Small) -> Any:
    """Compares two sequences by the first items in which they differ."""
    if int_eq(op, COMPARE_EQ):
        return False
    if int_eq(op, COMPARE_NE):
        return True
    return compare_by(left, right, op)


def fits_ssize(number: int) -> bool:
    return is_small(number) or (int_le(-0x8000_0000_0000_0000, number) and int_lt(number, 0x8000_0000_0000_0000))


@inline
def saturate_index(number: int) -> Small:
    if is_small(number):
        return number
    return BEFORE_ANY_START if int_lt(number, 0) else BEYOND_ANY_LENGTH


def to_ssize(value: Any) -> Small:
    """An argument that CPython takes as a C `ssize_t`."""
    number = to_index(value)
    if not fits_ssize(number):
        overflow_error("Python int too large to convert to C ssize_t")
    return saturate_index(number)


@inline
def is_index(value: Any) -> bool:
    return is_instance(value, int) or has_special(value, "__index__")


def repeat_times(value: Any) -> Small:
    """The count in `sequence * value`."""
    number = to_index(value)
    if not fits_ssize(number):
        overflow_error(f"cannot fit '{type_name(value)}' into an index-sized integer")
    if int_lt(number, 0):
        return 0
    return number if int_lt(number, BEYOND_ANY_LENGTH) else BEYOND_ANY_LENGTH


def subscript_index(value: Any, class_name: str) -> Small:
    """A subscript that is neither an exact int nor a slice."""
    if not is_index(value):
        type_error(f"{class_name} indices must be integers or slices, not {type_name(value)}")
    number = to_index(value)
    if not fits_ssize(number):
        index_error(f"cannot fit '{type_name(value)}' into an index-sized integer")
    return saturate_index(number)


@outline
def index_out_of_range(index: int, message: str) -> NoReturn:
    index_error(message if fits_ssize(index) else "cannot fit 'int' into an index-sized integer")


@inline
def position_in(index: int, length: Small, message: str) -> Small:
    """Checks an index, which counts from the end if it is negative."""
    if in_bounds(index, length):
        return index
    # These two tests show that the sum cannot overflow.
    if is_small(index) and int_lt(index, 0):
        wrapped = int_add(index, length)
        if in_bounds(wrapped, length):
            return wrapped
    index_out_of_range(index, message)


def index_bound(value: Any, length: Small) -> Small:
    """The `start` or `stop` of an `index` method, which unlike a slice's may not be `None`."""
    if not is_index(value):
        type_error("slice indices must be integers or have an __index__ method")
    bound = saturate_index(to_index(value))
    if int_lt(bound, 0):
        bound = int_add(bound, length)
    return 0 if int_lt(bound, 0) else bound


@inline
def require_subclass(cls: Any, base: Any) -> None:
    """Keeps `base.__new__(cls)` from making an instance with the wrong layout."""
    if cls is not base and not (is_instance(cls, type) and is_subtype(cls, base)):
        unrelated_class(cls, base)


@outline
def unrelated_class(cls: Any, base: Any) -> NoReturn:
    name = base.__name__
    if not is_instance(cls, type):
        type_error(f"{name}.__new__(X): X is not a type object ({type_name(cls)})")
    type_error(f"{name}.__new__({cls.__name__}): {cls.__name__} is not a subtype of {name}")


@inline
def container_of_class(cls: Any, base: Any, exact: Any) -> Any:
    """What the `__new__` of the value class `base` returns."""
    if cls is base:
        return exact
    require_subclass(cls, base)
    return object_new(cls, exact)


def enter_repr(container: Any) -> bool:
    """False if the container is being printed already. Otherwise `leave_repr` must follow."""
    global reprs_in_progress
    active = reprs_in_progress
    if active is None:
        active = []
        reprs_in_progress = active
    if int_eq(list_len(active), DEEPEST_REPR):
        too_deep_to_print()
    address = address_of(container)
    index = 0
    while int_lt(index, list_len(active)):
        if int_eq(list_get(active, index), address):
            return False
        index = int_add(index, 1)
    list_append(active, address)
    return True


@outline
def too_deep_to_print() -> NoReturn:
    throw(new_exception(RecursionError, ("maximum recursion depth exceeded while getting the repr of an object",)))


def leave_repr() -> None:
    active = reprs_in_progress
    if active is not None:
        list_truncate(active, int_sub(list_len(active), 1))


def join_reprs(items: Any) -> str:
    parts: list[str] = []
    for item in items:
        list_append(parts, to_repr(item))
    return str_join(", ", parts)
