"""The Mersenne Twister behind `random`."""

from typing import Any

from pydmrtl.classes import make_native
from pydmrtl.errors import not_implemented, overflow_error, type_error, value_error
from pydmrtl.intrinsics import in_bounds, int_sub, is_instance, text_len
from pydmrtl.ints import as_int, int_abs, to_index, to_small
from pydmrtl.markers import Small
from pydmrtl.primitives.data import item_get_narrow, item_set_int, twister_bits, twister_float, twister_new
from pydmrtl.primitives.files import random_fill
from pydmrtl.primitives.numbers import int_bit_length, int_pack, int_unpack
from pydmrtl.primitives.text import buffer_new, buffer_read

_WORDS = 624


def host_entropy(count: Any) -> bytes:
    """`os.urandom`, without the build time of importing `os`."""
    size = to_small(count)
    if size < 0:
        value_error("negative argument not allowed")
    store = buffer_new(size)
    if random_fill(store) < 0:
        not_implemented("this host has no source of randomness")
    return buffer_read(store, 0, size)


def _seed_from_host(generator: Any) -> bytes:
    state = generator._twister = twister_new(host_entropy(32))
    return state


def _many_bits(state: bytes, count: int) -> int:
    if count <= 0:
        if count < 0:
            value_error("Cannot convert negative int")
        return 0
    if count <= 62:
        low = twister_bits(state, 32)
        return twister_bits(state, count - 32) << 32 | low
    if count >= 1 << 64:
        overflow_error("Python int too large for C uint64_t")
    size: Small = (count + 31) // 32 * 4
    words = buffer_new(size)
    for offset in range(0, size - 4, 4):
        item_set_int(words, offset, 4, twister_bits(state, 32))
    item_set_int(words, size - 4, 4, twister_bits(state, count - (size - 4) * 8))
    return int_unpack(buffer_read(words, 0, size), True, False)


def _state_of(generator: Any) -> bytes:
    state: bytes = generator._twister
    return state if text_len(state) else _seed_from_host(generator)


def _seed(generator: Any, value: Any) -> None:
    if value is None:
        # The host is asked on first use, so that `random` can be imported at build time.
        generator._twister = b""
        return
    number = int_abs(as_int(value)) if is_instance(value, int) else hash(value) & 0xFFFF_FFFF_FFFF_FFFF
    generator._twister = twister_new(int_pack(number, (int_bit_length(number) + 31) // 32 * 4 or 4, True))


class Random:
    """A generator of random bits."""

    __slots__ = ("_twister",)

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        self = object.__new__(cls)
        self._twister = b""
        return self

    def __init__(self, seed: Any = None, /) -> None:
        _seed(self, seed)

    def seed(self, n: Any = None, /) -> None:
        _seed(self, n)

    def random(self) -> float:
        """A float that is at least 0 and less than 1."""
        return twister_float(_state_of(self))

    def getrandbits(self, k: Any, /) -> int:
        """An int of `k` random bits."""
        count = to_index(k)
        state = _state_of(self)
        return twister_bits(state, count) if in_bounds(int_sub(count, 1), 32) else _many_bits(state, count)

    def getstate(self) -> tuple[int, ...]:
        state = _state_of(self)
        return tuple([item_get_narrow(state, index * 4, 4, False) for index in range(_WORDS + 1)])

    def setstate(self, state: Any, /) -> None:
        if not is_instance(state, tuple):
            type_error("state vector must be a tuple")
        if len(state) != _WORDS + 1:
            value_error("state vector is the wrong size")
        words = buffer_new((_WORDS + 1) * 4)
        for index in range(_WORDS):
            word = state[index]
            if not is_instance(word, int):
                type_error("an integer is required")
            if word < 0:
                overflow_error("can't convert negative value to unsigned int")
            if word >= 1 << 64:
                overflow_error("Python int too large to convert to C unsigned long")
            item_set_int(words, index * 4, 4, as_int(word))
        used = to_index(state[_WORDS])
        if not in_bounds(used, _WORDS + 1):
            value_error("invalid state")
        item_set_int(words, _WORDS * 4, 4, used)
        self._twister = words


make_native(Random, "_random")
