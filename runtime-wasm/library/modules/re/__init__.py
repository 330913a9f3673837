"""Regular expressions."""

import enum
from typing import Any

from pydmrtl.bytes_ import bytes_argument
from pydmrtl.intrinsics import is_instance
from pydmrtl.primitives.text import latin1_as_bytes
from pydmrtl.strings import as_str

from ._compiling import PatternError
from ._matching import Match
from ._patterns import Pattern, forget_patterns, pattern_for

__all__ = [
    "match", "fullmatch", "search", "sub", "subn", "split", "findall", "finditer", "compile", "purge", "escape",
    "error", "Pattern", "Match", "A", "I", "L", "M", "S", "X", "U", "ASCII", "IGNORECASE", "LOCALE", "MULTILINE",
    "DOTALL", "VERBOSE", "UNICODE", "NOFLAG", "RegexFlag", "PatternError",
]  # fmt: skip
__version__ = "2.2.1"

error = PatternError


class RegexFlag(enum.IntFlag):
    """The options of a pattern."""

    NOFLAG = 0
    ASCII = A = 256
    IGNORECASE = I = 2  # noqa: E741
    LOCALE = L = 4
    UNICODE = U = 32
    MULTILINE = M = 8
    DOTALL = S = 16
    VERBOSE = X = 64
    DEBUG = 128

    def __repr__(self) -> str:
        if self._name_ is None:
            return f"re.RegexFlag({self._value_})"
        return "|".join([hex(int(name)) if name[0] <= "9" else "re." + name for name in self._name_.split("|")])

    def __str__(self) -> str:
        return repr(self)


NOFLAG = RegexFlag.NOFLAG
ASCII = A = RegexFlag.ASCII
IGNORECASE = I = RegexFlag.IGNORECASE  # noqa: E741
LOCALE = L = RegexFlag.LOCALE
UNICODE = U = RegexFlag.UNICODE
MULTILINE = M = RegexFlag.MULTILINE
DOTALL = S = RegexFlag.DOTALL
VERBOSE = X = RegexFlag.VERBOSE
DEBUG = RegexFlag.DEBUG


def compile(pattern: Any, flags: Any = 0) -> Pattern:
    """Gives the `Pattern` for a regular expression."""
    return pattern_for(pattern, flags)


def purge() -> None:
    """Empties the cache of patterns."""
    forget_patterns()


def match(pattern: Any, string: Any, flags: Any = 0) -> Match | None:
    """Matches at the start of the string."""
    return pattern_for(pattern, flags).match(string)


def fullmatch(pattern: Any, string: Any, flags: Any = 0) -> Match | None:
    """Matches the whole string."""
    return pattern_for(pattern, flags).fullmatch(string)


def search(pattern: Any, string: Any, flags: Any = 0) -> Match | None:
    """Finds the first match."""
    return pattern_for(pattern, flags).search(string)


def sub(pattern: Any, repl: Any, string: Any, count: Any = 0, flags: Any = 0) -> Any:
    """Replaces each match with a template, or with what a function makes of it."""
    return pattern_for(pattern, flags).sub(repl, string, count)


def subn(pattern: Any, repl: Any, string: Any, count: Any = 0, flags: Any = 0) -> tuple[Any, int]:
    """Like `sub`, and also gives the number of replacements."""
    return pattern_for(pattern, flags).subn(repl, string, count)


def split(pattern: Any, string: Any, maxsplit: Any = 0, flags: Any = 0) -> list[Any]:
    """The text between the matches, and the text of their groups."""
    return pattern_for(pattern, flags).split(string, maxsplit)


def findall(pattern: Any, string: Any, flags: Any = 0) -> list[Any]:
    """The text of each match, or of its groups if there are any."""
    return pattern_for(pattern, flags).findall(string)


def finditer(pattern: Any, string: Any, flags: Any = 0) -> Any:
    """Iterates over the matches."""
    return pattern_for(pattern, flags).finditer(string)


def escape(pattern: Any) -> Any:
    """Puts a backslash before each character that could have a meaning in a pattern."""
    if is_instance(pattern, str):
        return _escaped(as_str(pattern))
    return latin1_as_bytes(_escaped(bytes_argument(pattern)))


def _escaped(text: str) -> str:
    specials = "\\.^$*+?{}[]()|-&~# \t\n\v\f\r"
    return "".join(["\\" + character if character in specials else character for character in text])


class Scanner:
    """Cuts a string into tokens, by a list of `(pattern, action)`."""

    def __init__(self, lexicon: Any, flags: Any = 0) -> None:
        self.lexicon = lexicon
        # CPython's scanner has Unicode's classes only if it is asked for them.
        self._flags = int(flags) if int(flags) & 36 else int(flags) | 256
        self._phrases = [pattern_for(phrase, self._flags) for phrase, _ in lexicon]

    @property
    def scanner(self) -> Pattern:
        """One pattern with a group for each phrase."""
        closing = "\n)" if self._flags & 64 else ")"
        return pattern_for("|".join([f"({phrase.pattern}{closing}" for phrase in self._phrases]), self._flags)

    def scan(self, string: Any) -> tuple[list[Any], Any]:
        """The actions' results other than `None`, and the text at which no phrase matches."""
        tokens: list[Any] = []
        position = 0
        while True:
            found = None
            number = 0
            while found is None and number < len(self._phrases):
                found = self._phrases[number].match(string, position)
                number += 1
            if found is None or found.end() == position:
                return tokens, string[position:]
            token = self.lexicon[number - 1][1]
            if callable(token):
                self.match = found
                token = token(self, found.group())
            if token is not None:
                tokens.append(token)
            position = found.end()
