"""Universally unique identifiers (RFC 9562)."""

# The checker knows only the public names of CPython's own modules.
# mypy: disable-error-code="attr-defined"

from _random import host_entropy
from enum import Enum
from typing import Any, NoReturn

from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.ints import to_index
from pydmrtl.primitives.numbers import int_pack, int_to_text, int_unpack
from pydmrtl.primitives.system import clock_nanoseconds

RESERVED_NCS = "reserved for NCS compatibility"
RFC_4122 = "specified in RFC 4122"
RESERVED_MICROSOFT = "reserved for Microsoft compatibility"
RESERVED_FUTURE = "reserved for future definition"

# From 15 October 1582 to 1970, in units of 100 ns.
_GREGORIAN_OFFSET = 0x01B2_1DD2_1381_4000

_node: int | None = None
_last_ticks = _last_millisecond = _counter = 0


class SafeUUID(Enum):
    safe = 0
    unsafe = -1
    unknown = None


def _swap_fields(data: Any) -> Any:
    return data[3::-1] + data[5:3:-1] + data[7:5:-1] + data[8:]


def _of_text(text: Any) -> int:
    digits = text.replace("urn:", "").replace("uuid:", "").strip("{}").replace("-", "")
    if len(digits) != 32:
        value_error("badly formed hexadecimal UUID string")
    return int(digits, 16)


def _of_bytes(data: Any, name: str) -> int:
    if len(data) != 16:
        value_error(name + " is not a 16-char string")
    assert is_instance(data, bytes), repr(data)
    return int.from_bytes(data if name == "bytes" else _swap_fields(data))


def _of_fields(fields: Any) -> int:
    if len(fields) != 6:
        value_error("fields is not a 6-tuple")
    value = 0
    for index, width in enumerate((32, 16, 16, 8, 8, 48)):
        if not 0 <= fields[index] < 1 << width:
            value_error(f"field {index + 1} out of range (need {'an' if width == 8 else 'a'} {width}-bit value)")
        value = value << width | fields[index]
    return value


def _with_version(value: int, version: int) -> int:
    return value & ~(15 << 76 | 3 << 62) | version << 76 | 2 << 62


def _filled(made: Any, value: int, is_safe: Any = SafeUUID.unknown) -> Any:
    object.__setattr__(made, "int", value)
    object.__setattr__(made, "is_safe", is_safe)
    return made


def _new(value: int) -> Any:
    return _filled(object.__new__(UUID), value)


class UUID:
    """A number of 128 bits, given in exactly one of the first five ways."""

    __slots__ = ("__weakref__", "int", "is_safe")

    int: Any
    is_safe: Any

    def __init__(
        self,
        hex: Any = None,
        bytes: Any = None,
        bytes_le: Any = None,
        fields: Any = None,
        int: Any = None,
        version: Any = None,
        *,
        is_safe: Any = SafeUUID.unknown,
    ) -> None:
        if (hex is None) + (bytes is None) + (bytes_le is None) + (fields is None) + (int is None) != 4:
            type_error("one of the hex, bytes, bytes_le, fields, or int arguments must be given")
        if hex is not None:
            int = _of_text(hex)
        elif bytes is not None:
            int = _of_bytes(bytes, "bytes")
        elif bytes_le is not None:
            int = _of_bytes(bytes_le, "bytes_le")
        elif fields is not None:
            int = _of_fields(fields)
        if not 0 <= int < 1 << 128:
            value_error("int is out of range (need a 128-bit value)")
        if version is not None and not 1 <= version <= 8:
            value_error("illegal version number")
        _filled(self, to_index(int) if version is None else _with_version(int, version), is_safe)

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        type_error("UUID objects are immutable")

    def __getstate__(self) -> Any:
        if self.is_safe is SafeUUID.unknown:
            return {"int": self.int}
        return {"int": self.int, "is_safe": self.is_safe.value}

    def __setstate__(self, state: Any) -> None:
        _filled(self, state["int"], SafeUUID(state.get("is_safe")))

    def __hash__(self) -> Any:
        return hash(self.int)

    def __int__(self) -> Any:
        return self.int

    def __str__(self) -> str:
        digits = self.hex
        return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}('{self}')"

    def __eq__(self, other: Any) -> Any:
        return self.int == other.int if is_instance(other, UUID) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return self.int < other.int if is_instance(other, UUID) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self.int <= other.int if is_instance(other, UUID) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self.int > other.int if is_instance(other, UUID) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return self.int >= other.int if is_instance(other, UUID) else NotImplemented

    @property
    def time_low(self) -> Any:
        return self.int >> 96

    @property
    def time_mid(self) -> Any:
        return self.int >> 80 & 0xFFFF

    @property
    def time_hi_version(self) -> Any:
        return self.int >> 64 & 0xFFFF

    @property
    def clock_seq_hi_variant(self) -> Any:
        return self.int >> 56 & 0xFF

    @property
    def clock_seq_low(self) -> Any:
        return self.int >> 48 & 0xFF

    @property
    def clock_seq(self) -> Any:
        return self.int >> 48 & 0x3FFF

    @property
    def node(self) -> Any:
        return self.int & 0xFFFF_FFFF_FFFF

    @property
    def fields(self) -> Any:
        return (
            self.time_low,
            self.time_mid,
            self.time_hi_version,
            self.clock_seq_hi_variant,
            self.clock_seq_low,
            self.node,
        )

    @property
    def bytes(self) -> Any:
        return int_pack(self.int, 16, False)

    @property
    def bytes_le(self) -> Any:
        return _swap_fields(self.bytes)

    @property
    def hex(self) -> Any:
        return int_to_text(self.int, 16).rjust(32, "0")

    @property
    def urn(self) -> Any:
        return "urn:uuid:" + str(self)

    @property
    def version(self) -> Any:
        return self.int >> 76 & 15 if self.int >> 62 & 3 == 2 else None

    @property
    def variant(self) -> str:
        top = self.int >> 61 & 7
        return RESERVED_NCS if top < 4 else RFC_4122 if top < 6 else RESERVED_MICROSOFT if top == 6 else RESERVED_FUTURE

    @property
    def time(self) -> Any:
        if self.version == 7:
            return self.int >> 80
        if self.version == 6:
            return self.int >> 80 << 12 | self.time_hi_version & 0xFFF
        return (self.time_hi_version & 0xFFF) << 48 | self.time_mid << 32 | self.time_low


NIL = _new(0)
MAX = _new(0xFFFFFFFF_FFFF_FFFF_FFFF_FFFFFFFFFFFF)
NAMESPACE_DNS = _new(0x6BA7B810_9DAD_11D1_80B4_00C04FD430C8)
NAMESPACE_URL = _new(0x6BA7B811_9DAD_11D1_80B4_00C04FD430C8)
NAMESPACE_OID = _new(0x6BA7B812_9DAD_11D1_80B4_00C04FD430C8)
NAMESPACE_X500 = _new(0x6BA7B814_9DAD_11D1_80B4_00C04FD430C8)


def _entropy(bits: int) -> int:
    return int_unpack(host_entropy((bits + 7) // 8), False, False) >> -bits % 8


def _given_or_drawn(value: Any, bits: int) -> Any:
    """Seeding `random` makes these parts repeat, as on CPython."""
    if value is not None:
        return value & (1 << bits) - 1
    from random import getrandbits

    return getrandbits(bits)


def getnode() -> int:
    """A random address with the multicast bit set, since a module sees no network."""
    global _node
    if _node is None:
        _node = _entropy(48) | 1 << 40
    return _node


def _ticks() -> int:
    global _last_ticks
    _last_ticks = max(clock_nanoseconds(False) // 100 + _GREGORIAN_OFFSET, _last_ticks + 1)
    return _last_ticks


def uuid1(node: Any = None, clock_seq: Any = None) -> UUID:
    ticks, sequence = _ticks(), _given_or_drawn(clock_seq, 14)
    parts = ticks & 0xFFFF_FFFF, ticks >> 32 & 0xFFFF, ticks >> 48, sequence >> 8, sequence & 255
    return _new(_with_version(_of_fields((*parts, getnode() if node is None else node)), 1))


def _named(algorithm: Any, namespace: Any, name: Any, version: int) -> UUID:
    data = namespace.bytes + (name.encode() if is_instance(name, str) else name)
    digest = algorithm.finish(algorithm.start, data, len(data), 16)
    return _new(_with_version(int_unpack(digest, False, False), version))


def uuid3(namespace: Any, name: Any) -> UUID:
    from _digests import MD5

    return _named(MD5, namespace, name, 3)


def uuid4() -> UUID:
    return _new(_with_version(_entropy(128), 4))


def uuid5(namespace: Any, name: Any) -> UUID:
    from _digests import SHA1

    return _named(SHA1, namespace, name, 5)


def uuid6(node: Any = None, clock_seq: Any = None) -> UUID:
    ticks = _ticks()
    low = _given_or_drawn(clock_seq, 14) << 48 | (getnode() if node is None else node) & 0xFFFF_FFFF_FFFF
    return _new(_with_version(ticks >> 12 << 80 | (ticks & 0xFFF) << 64 | low, 6))


def uuid7() -> UUID:
    """Within a millisecond, a counter of 42 bits keeps these in order."""
    global _last_millisecond, _counter
    now = clock_nanoseconds(False) // 1_000_000
    _counter += 1
    if now > _last_millisecond or _counter >> 42:
        _last_millisecond, _counter = max(now, _last_millisecond + 1), _entropy(41)
    value = _last_millisecond << 80 | _counter >> 30 << 64 | (_counter & 0x3FFF_FFFF) << 32 | _entropy(32)
    return _new(_with_version(value, 7))


def uuid8(a: Any = None, b: Any = None, c: Any = None) -> UUID:
    return _new(_with_version(_given_or_drawn(a, 48) << 80 | _given_or_drawn(b, 12) << 64 | _given_or_drawn(c, 62), 8))
