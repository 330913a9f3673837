"""`Pattern`, and the cache of patterns."""

from typing import Any

from pydmrtl.calls import has_special
from pydmrtl.dict_views import MappingProxy
from pydmrtl.errors import not_implemented, overflow_error, type_error, type_name, value_error
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import has_type, is_instance, list_append, list_len, text_len, tuple_get, tuple_len
from pydmrtl.ints import to_index
from pydmrtl.markers import Small, inline
from pydmrtl.primitives.containers import tuple_from_list
from pydmrtl.primitives.formats import regex_search
from pydmrtl.primitives.text import str_equal, str_join, str_slice
from pydmrtl.text_search import size_argument

from ._compiling import BYTES_FLAG, FLAGS, GROUPS, NAMES, as_text, compile_program, word_at
from ._matching import (
    ADVANCE,
    ANCHORED,
    SEARCH,
    TO_THE_END,
    Match,
    exact_text,
    group_text,
    like,
    piece,
    wrong_replacement,
)
from ._templates import Template

_FLAG_NAMES = ("", "IGNORECASE", "LOCALE", "MULTILINE", "DOTALL", "UNICODE", "VERBOSE", "DEBUG", "ASCII")
_UNICODE_FLAG = 32
_DEBUG_FLAG = 128
_CACHE_SIZE = 512
_NO_END = 1 << 40


@inline
def _clamp(index: Any, length: Small) -> Small:
    position = size_argument(index)
    return 0 if position < 0 else length if position > length else position


@inline
def _mode_after(spans: tuple[Small, ...]) -> Small:
    """An empty match may follow another match, but not itself."""
    return ADVANCE if tuple_get(spans, 0) == tuple_get(spans, 1) else 0


class Pattern:
    """A compiled regular expression."""

    __module__ = "re"

    def __init__(self, pattern: Any, source: Any, flags: int) -> None:
        program = compile_program(source, flags & BYTES_FLAG - 1)
        if not -(1 << 31) <= flags < 1 << 31:
            overflow_error("Python int too large to convert to C int")
        if flags & _DEBUG_FLAG:
            not_implemented("re.DEBUG is not supported")
        self._given = pattern
        self._given_flags = flags
        self._is_text = has_type(source, str)
        self._program = program
        self._flags = flags | word_at(program, FLAGS)
        self._groups = word_at(program, GROUPS)
        self._names: dict[str, int] = {}
        self._group_names: list[str | None] = [None] * (self._groups + 1)
        index = word_at(program, NAMES)
        while 4 * index < text_len(program):
            name = str_slice(as_text(source), word_at(program, index + 1), word_at(program, index + 2))
            self._names[name] = word_at(program, index)
            self._group_names[word_at(program, index)] = name
            index += 3
        self._template: Template | None = None
        # The next pattern in the cache that has the same text.
        self._namesake: Pattern | None = None

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @inline
    def _subject_of(self, string: Any) -> Any:
        subject = exact_text(string)
        if subject is None:
            type_error(f"expected string or bytes-like object, got '{type_name(string)}'")
        if has_type(subject, str):
            if not self._is_text:
                type_error("cannot use a bytes pattern on a string-like object")
        elif self._is_text:
            type_error("cannot use a string pattern on a bytes-like object")
        return subject

    def _find(self, string: Any, pos: Any, endpos: Any, mode: Small) -> Match | None:
        subject = self._subject_of(string)
        start, stop = _clamp(pos, text_len(subject)), _clamp(endpos, text_len(subject))
        spans = regex_search(self._program, as_text(subject), start, stop, mode)
        return Match(self, string, subject, spans, start, stop) if tuple_len(spans) else None

    def match(self, /, string: Any, pos: Any = 0, endpos: Any = _NO_END) -> Match | None:
        """Matches at `pos`."""
        return self._find(string, pos, endpos, ANCHORED)

    def fullmatch(self, /, string: Any, pos: Any = 0, endpos: Any = _NO_END) -> Match | None:
        """Matches everything from `pos` to `endpos`."""
        return self._find(string, pos, endpos, TO_THE_END)

    def search(self, /, string: Any, pos: Any = 0, endpos: Any = _NO_END) -> Match | None:
        """Finds the first match."""
        return self._find(string, pos, endpos, SEARCH)

    def scanner(self, /, string: Any, pos: Any = 0, endpos: Any = _NO_END) -> SRE_Scanner:
        subject = self._subject_of(string)
        return SRE_Scanner(self, string, subject, _clamp(pos, text_len(subject)), _clamp(endpos, text_len(subject)))

    def finditer(self, /, string: Any, pos: Any = 0, endpos: Any = _NO_END) -> Any:
        """Iterates over the matches."""
        return iter(self.scanner(string, pos, endpos).search, None)

    def findall(self, /, string: Any, pos: Any = 0, endpos: Any = _NO_END) -> list[Any]:
        """The text of each match, or of its groups if there are any."""
        subject = self._subject_of(string)
        text, program, groups = as_text(subject), self._program, self._groups
        start, stop = _clamp(pos, text_len(text)), _clamp(endpos, text_len(text))
        found: list[Any] = []
        spans = regex_search(program, text, start, stop, SEARCH)
        while tuple_len(spans):
            if groups <= 1:
                list_append(found, piece(subject, tuple_get(spans, 2 * groups), tuple_get(spans, 2 * groups + 1)))
            else:
                empty = like(subject, "")
                texts = [group_text(subject, spans, number, empty) for number in range(1, groups + 1)]
                list_append(found, tuple_from_list(texts))
            spans = regex_search(program, text, tuple_get(spans, 1), stop, SEARCH | _mode_after(spans))
        return found

    def split(self, /, string: Any, maxsplit: Any = 0) -> list[Any]:
        """The text between the matches, and the text of their groups."""
        limit = size_argument(maxsplit)
        subject = self._subject_of(string)
        text = as_text(subject)
        parts: list[Any] = []
        done = count = mode = 0
        while limit == 0 or count < limit:
            spans = regex_search(self._program, text, done, text_len(text), SEARCH | mode)
            if not tuple_len(spans):
                break
            list_append(parts, piece(subject, done, tuple_get(spans, 0)))
            for number in range(1, self._groups + 1):
                list_append(parts, group_text(subject, spans, number, None))
            done, mode = tuple_get(spans, 1), _mode_after(spans)
            count += 1
        list_append(parts, piece(subject, done, text_len(text)))
        return parts

    def _template_for(self, source: Any) -> Template:
        template = self._template
        if (
            template is None
            or has_type(template.source, str) != has_type(source, str)
            or not str_equal(as_text(template.source), as_text(source))
        ):
            template = self._template = Template(source, self._groups, self._names)
        return template

    def sub(self, /, repl: Any, string: Any, count: Any = 0) -> Any:
        """Replaces each match with a template, or with what a function makes of it."""
        return self.subn(repl, string, count)[0]

    def subn(self, /, repl: Any, string: Any, count: Any = 0) -> tuple[Any, int]:
        """Like `sub`, and also gives the number of replacements."""
        limit = size_argument(count)
        template = None
        if not has_special(repl, "__call__"):
            source = exact_text(repl)
            if source is None:
                type_error(f"decoding to str: need a bytes-like object, {type_name(repl)} found")
            template = self._template_for(source)
        subject = self._subject_of(string)
        text = as_text(subject)
        parts: list[str] = []
        done = made = mode = 0
        while limit == 0 or made < limit:
            spans = regex_search(self._program, text, done, text_len(text), SEARCH | mode)
            if not tuple_len(spans):
                break
            if done < tuple_get(spans, 0):
                list_append(parts, str_slice(text, done, tuple_get(spans, 0)))
            if template is None:
                _add_replacement(parts, subject, repl(Match(self, string, subject, spans, 0, text_len(text))))
            elif has_type(template.source, str) == has_type(subject, str):
                template.write(parts, text, spans)
            else:
                wrong_replacement(subject, repl, list_len(parts))
            done, mode = tuple_get(spans, 1), _mode_after(spans)
            made += 1
        list_append(parts, str_slice(text, done, text_len(text)))
        return like(subject, str_join("", parts)), made

    @property
    def pattern(self) -> Any:
        return self._given

    @property
    def flags(self) -> int:
        return self._flags

    @property
    def groups(self) -> int:
        return self._groups

    @property
    def groupindex(self) -> Any:
        return MappingProxy(self._names) if self._names else {}

    def __repr__(self) -> str:
        flags = self._flags & ~_UNICODE_FLAG if self._is_text else self._flags
        names = ["re." + _FLAG_NAMES[bit] for bit in range(1, 9) if flags >> bit & 1]
        if flags & ~0x1FE:
            names.append(hex(flags & 0xFFFFFE01))
        return f"re.compile({repr(self._given)[:200]}{', ' if names else ''}{'|'.join(names)})"

    def __eq__(self, other: Any, /) -> Any:
        if not is_instance(other, Pattern):
            return NotImplemented
        return self._flags == other._flags and self._is_text == other._is_text and self._given == other._given

    def __hash__(self) -> int:
        return hash(self._given) ^ self._flags

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any, /) -> Any:
        return self

    def __reduce__(self) -> Any:
        return pattern_for, (self._given, self._flags)


def _add_replacement(parts: list[str], subject: Any, replacement: Any) -> None:
    if replacement is not None:
        exact = exact_text(replacement)
        if exact is None or has_type(exact, str) != has_type(subject, str):
            wrong_replacement(subject, replacement, list_len(parts))
        else:
            list_append(parts, as_text(exact))


class SRE_Scanner:
    """Finds one match after another."""

    __module__ = "_sre"

    def __init__(self, pattern: Pattern, string: Any, subject: Any, start: Small, stop: Small) -> None:
        self.pattern = pattern
        self._string = string
        self._subject = subject
        self._start = start
        self._stop = stop
        # Negative once nothing has matched.
        self._position = start
        self._mode = 0

    def _next(self, mode: Small) -> Match | None:
        if self._position < 0:
            return None
        spans = regex_search(
            self.pattern._program, as_text(self._subject), self._position, self._stop, mode | self._mode
        )
        if not tuple_len(spans):
            self._position = -1
            return None
        self._position, self._mode = tuple_get(spans, 1), _mode_after(spans)
        return Match(self.pattern, self._string, self._subject, spans, self._start, self._stop)

    def match(self) -> Match | None:
        return self._next(ANCHORED)

    def search(self) -> Match | None:
        return self._next(SEARCH)


_cache: dict[str, Pattern] = {}


def forget_patterns() -> None:
    _cache.clear()


def pattern_for(pattern: Any, flags: Any) -> Pattern:
    if is_instance(pattern, Pattern):
        if flags:
            value_error("cannot process flags argument with a compiled pattern")
        return pattern  # type: ignore[no-any-return]
    if not has_type(pattern, str) and not has_type(pattern, bytes):
        if not is_instance(pattern, str) and not is_instance(pattern, bytes):
            type_error("first argument must be string or compiled pattern")
        return Pattern(pattern, exact_text(pattern), _flag_bits(flags))
    bits = _flag_bits(flags)
    first = found = _cache.get(as_text(pattern))
    while found is not None:
        if found._given_flags == bits and found._is_text == has_type(pattern, str):
            return found
        found = found._namesake
    made = Pattern(pattern, pattern, bits)
    made._namesake = first
    if len(_cache) >= _CACHE_SIZE:
        _cache.clear()
    _cache[as_text(pattern)] = made
    return made


@inline
def _flag_bits(flags: Any) -> int:
    if not is_instance(flags, int):
        type_error(f"unsupported operand type(s) for &: '{type_name(flags)}' and 'int'")
    return to_index(flags)
