"""Lists, tuples, dicts and sets. Indices are in bounds unless a primitive says otherwise.

Only `[]` makes a list, since inference picks its storage; a primitive fills the list that it is given.
"""

from typing import Any

from ..markers import Missing, Small, allocates, fallible, pure, reads, writes


@writes
@fallible
def list_extend[T](target: list[T], source: list[T], start: Small, stop: Small) -> None:
    """Appends `source[start:stop]`. The two may be one list."""


@writes
@fallible
def list_gather[T](target: list[T], source: list[T], start: Small, step: Small, count: Small) -> None:
    """Fills an empty list with `count` items of another, from `start` on."""


@writes
@fallible
def list_extend_tuple[T](target: list[T], source: tuple[T, ...]) -> None: ...


@writes
@fallible
def list_repeat(items: list[Any], count: Small) -> None:
    """`items *= count`, for a positive count."""


@writes
def list_move(items: list[Any], to: Small, start: Small, count: Small) -> None:
    """Copies `count` items within the list; the ranges may overlap."""


@writes
@allocates
def list_sort_plain(items: list[Any], keys: list[Any]) -> bool:
    """Puts the items in the stable order of their keys, which may be the same list and must not be empty.

    It changes nothing and gives false if it lacks memory, or if Python must compare two of the keys.
    """


@reads
@fallible
def tuple_from_list[T](items: list[T]) -> tuple[T, ...]: ...


@pure
@fallible
def tuple_slice[T](items: tuple[T, ...], start: Small, stop: Small) -> tuple[T, ...]: ...


@pure
@fallible
def tuple_concat[T](left: tuple[T, ...], right: tuple[T, ...]) -> tuple[T, ...]: ...


@reads
def dict_find(table: dict[Any, Any], key: object, hashed: int, skip: Small) -> Small:
    """The index of the key's entry, or -1.

    An entry with an equal hash whose key only Python can compare gives `-2 - index`, once `skip` such
    entries have been passed over. Identical keys match; two small ints, or two strs, are compared here,
    and most equal tuples of those are recognised.
    """


@reads
def dict_find_text(table: dict[Any, Any], key: str) -> Small:
    """`dict_find` with the key's hash, and no entry to pass over."""


@reads
def dict_skip_removed(table: object, index: Small) -> Small:
    """From a removed entry, the index of the next that is not. Asking again takes constant time.

    The table is not declared as a dict, which would keep the values of a static one.
    """


@writes
@fallible
def dict_add[K, V](table: dict[K, V], key: K, hashed: int, value: V) -> None:
    """Appends an entry for a key that is absent. This may renumber the entries."""


@writes
def dict_remove_at(table: dict[Any, Any], index: Small) -> None:
    """Marks an entry as removed."""


@writes
def dict_remove_last(table: dict[Any, Any], index: Small) -> None:
    """Removes the last entry that is left. It and the gaps after it no longer count as used."""


@writes
@fallible
def dict_move_to_front(table: dict[Any, Any], index: Small) -> None:
    """Makes an entry the first, in constant time on average. Any entry may get another index."""


@writes
def dict_clear(table: dict[Any, Any]) -> None: ...


@writes
@fallible
def dict_fill[K, V](target: dict[K, V], source: dict[K, V]) -> None:
    """Copies all entries into an empty dict."""


@writes
def type_changed() -> None:
    """Empties the cache of `type_lookup`, after a class's dict has changed."""


@reads
@allocates
def set_new[T]() -> set[T]: ...


@reads
@allocates
def frozenset_new[T]() -> frozenset[T]:
    """An empty frozenset, to fill before anyone sees it. Every `set_` primitive takes either class."""


@reads
def set_len(members: set[Any]) -> Small: ...


@reads
def set_capacity(members: set[Any]) -> Small:
    """The number of slots in the table, which probes and grows as CPython's does."""


@reads
def set_key_at[T](members: set[T], index: Small) -> T | Missing: ...


@reads
def set_skip_unused(members: set[Any], start: Small) -> Small:
    """The first index from `start` on that holds a key or is past the table."""


@reads
@allocates
def set_hash_at(members: set[Any], index: Small) -> int: ...


@reads
def set_find(members: set[Any], key: object, hashed: int, skip: Small) -> Small:
    """Like `dict_find`; the index is that of a slot."""


@writes
@fallible
def set_add[T](members: set[T], key: T, hashed: int) -> None:
    """Adds a key that is absent."""


@reads
def set_find_plain(members: set[Any], key: object) -> Small:
    """The key's slot, or -1. It gives less if only Python can hash the key, or compare it with a member."""


@writes
@fallible
def set_add_plain[T](members: set[T], key: T) -> int:
    """Gives 1 once the key is a member, or 0 if that takes Python."""


@writes
@fallible
def set_merge_plain[T](target: set[T], source: set[T]) -> int:
    """Adds the keys in order and gives 1. It stops and gives 0 at the first that takes Python."""


@writes
@fallible
def set_select_plain[T](target: set[T], source: set[T], tested: set[Any], wanted: bool) -> int:
    """Like `set_merge_plain`, for the keys that are in `tested`, or those that are not."""


@reads
def set_any_plain(source: set[Any], tested: set[Any], wanted: bool) -> Small:
    """Gives 1 if `set_select_plain` would select a key, 0 if not, and -1 if only Python can tell."""


@reads
@allocates
def set_hash(members: set[Any]) -> int:
    """CPython's hash of a frozenset, which remembers it."""


@writes
def set_remove_at(members: set[Any], index: Small) -> None: ...


@writes
def set_next_to_pop(members: set[Any]) -> Small:
    """The slot that `pop` takes from a set that is not empty."""


@writes
def set_clear(members: set[Any]) -> None: ...


@writes
@fallible
def set_reserve(members: set[Any], extra: Small) -> None:
    """Grows the table as CPython does before it merges this many keys."""


@writes
@fallible
def set_compact(members: set[Any]) -> None:
    """Rebuilds a table with many removed slots, as CPython does after `difference_update`."""


@writes
@fallible
def set_fill[T](target: set[T], source: set[T]) -> None:
    """Copies all keys into an empty set, in the slots that CPython's merge gives them."""


@pure
@allocates
def hash_step(state: float, lane: int) -> float:
    """One round of CPython's tuple hash. The 64-bit state travels as the bits of a float, unboxed."""


@pure
def hash_start() -> float: ...


@pure
@allocates
def hash_finish(state: float, length: Small) -> int: ...


@pure
@allocates
def hash_pair(first: int, second: int) -> int:
    """The hash of a 2-tuple whose items have these hashes."""


@pure
@allocates
def hash_plain_tuple(items: tuple[Any, ...], wants_all_bits: bool) -> int | Missing:
    """The hash of a tuple of strs, modest ints, bools and such tuples, or the 63 bits that a dict keeps."""


@pure
def hash_finish_small(state: float, length: Small) -> Small:
    """The 63 bits of `hash_finish` that a dict keeps. Half of all full hashes are big ints."""


@pure
def hash_pair_small(first: int, second: int) -> Small: ...
