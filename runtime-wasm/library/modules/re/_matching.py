"""`Match`. A subject is the exact str or bytes that a pattern is applied to."""

from typing import Any

from pydmrtl.buffers import buffer_bytes, is_bytes_like
from pydmrtl.calls import has_special
from pydmrtl.errors import index_error, type_error, type_name
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import has_type, in_bounds, is_instance, list_append, text_len, tuple_get, tuple_len
from pydmrtl.ints import to_index
from pydmrtl.markers import Small, inline
from pydmrtl.primitives.containers import tuple_from_list
from pydmrtl.primitives.text import bytes_as_latin1, latin1_as_bytes, str_join, str_slice
from pydmrtl.strings import as_str

from ._compiling import as_text

# The bits of the matcher's mode.
ANCHORED = 0
SEARCH = 1
TO_THE_END = 2
ADVANCE = 4


@inline
def exact_text(value: Any) -> Any:
    """A str or bytes-like object as an exact str or bytes; else `None`."""
    if is_instance(value, str):
        return as_str(value)
    return buffer_bytes(value) if is_bytes_like(value) else None


@inline
def like(subject: Any, text: str) -> Any:
    return text if has_type(subject, str) else latin1_as_bytes(text)


@inline
def piece(subject: Any, start: Small, stop: Small) -> Any:
    """Empty for the span of a group that has not matched."""
    if has_type(subject, str):
        return str_slice(subject, start, stop)
    return latin1_as_bytes(str_slice(bytes_as_latin1(subject), start, stop))


@inline
def group_text(subject: Any, spans: tuple[Small, ...], number: Small, default: Any) -> Any:
    start = tuple_get(spans, 2 * number)
    return default if start < 0 else piece(subject, start, tuple_get(spans, 2 * number + 1))


def wrong_replacement(subject: Any, replacement: Any, index: Small) -> None:
    expected = "str instance" if has_type(subject, str) else "a bytes-like object"
    type_error(f"sequence item {index}: expected {expected}, {type_name(replacement)} found")


class Match:
    """The result of a successful `match` or `search`."""

    __module__ = "re"
    __iter__ = None

    @inline
    def __init__(
        self, pattern: Any, string: Any, subject: Any, spans: tuple[Small, ...], pos: int, endpos: int
    ) -> None:
        self._pattern = pattern
        self._string = string
        self._subject = subject
        self._spans = spans
        self._pos = pos
        self._endpos = endpos

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @inline
    def _number(self, group: Any) -> Small:
        number = group if has_type(group, int) else self._other_number(group)
        if not in_bounds(number, tuple_len(self._spans) >> 1):
            index_error("no such group")
        return number

    def _other_number(self, group: Any) -> int:
        if has_special(group, "__index__"):
            return to_index(group)
        names = self._pattern._names
        number: int = names.get(group, -1) if names else -1
        return number

    def group(self, first: Any = 0, /, *others: Any) -> Any:
        """The text of a group, or a tuple of those of several."""
        if tuple_len(others) == 0:
            return self[first]
        texts = [self[first]]
        for group in others:
            list_append(texts, self[group])
        return tuple_from_list(texts)

    def __getitem__(self, group: Any, /) -> Any:
        return group_text(self._subject, self._spans, self._number(group), None)

    def groups(self, default: Any = None) -> tuple[Any, ...]:
        """The text of every group from 1 on."""
        subject, spans = self._subject, self._spans
        return tuple_from_list([group_text(subject, spans, number, default) for number in range(1, len(spans) >> 1)])

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        """The text of every named group."""
        subject, spans = self._subject, self._spans
        return {name: group_text(subject, spans, number, default) for name, number in self._pattern._names.items()}

    def start(self, group: Any = 0, /) -> Any:
        return tuple_get(self._spans, 2 * self._number(group))

    def end(self, group: Any = 0, /) -> Any:
        return tuple_get(self._spans, 2 * self._number(group) + 1)

    def span(self, group: Any = 0, /) -> tuple[int, int]:
        index = 2 * self._number(group)
        return tuple_get(self._spans, index), tuple_get(self._spans, index + 1)

    def expand(self, template: Any) -> Any:
        """Fills in a template as `sub` does."""
        source = exact_text(template)
        if source is None:
            type_error(f"decoding to str: need a bytes-like object, {type_name(template)} found")
        parsed = self._pattern._template_for(source)
        if has_type(source, str) != has_type(self._subject, str) and parsed.numbers:
            wrong_replacement(source, self._subject, 1 if text_len(parsed.literals[0]) else 0)
        parts: list[str] = []
        parsed.write(parts, as_text(self._subject), self._spans)
        return like(source, str_join("", parts))

    @property
    def re(self) -> Any:
        return self._pattern

    @property
    def string(self) -> Any:
        return self._string

    @property
    def pos(self) -> int:
        return self._pos

    @property
    def endpos(self) -> int:
        return self._endpos

    @property
    def lastindex(self) -> int | None:
        number = self._spans[-1]
        return None if number < 0 else number

    @property
    def lastgroup(self) -> Any:
        return self._pattern._group_names[self._spans[-1]] if self._spans[-1] > 0 else None

    @property
    def regs(self) -> tuple[tuple[int, int], ...]:
        return tuple_from_list([self.span(number) for number in range(len(self._spans) >> 1)])

    def __repr__(self) -> str:
        return f"<re.Match object; span=({self.start()}, {self.end()}), match={repr(self[0])[:50]}>"

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any, /) -> Any:
        return self

    def __reduce__(self) -> Any:
        type_error("cannot pickle 're.Match' object")
