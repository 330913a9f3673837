"""Splits, joins and quotes URLs. A function that is given bytes decodes them as ASCII, and gives bytes.

CPython's file imports `ipaddress`, whose top level builds dozens of networks in every program.
"""

from collections import namedtuple
from typing import Any

from pydmrtl.errors import type_error, value_error
from pydmrtl.generics import generic_alias
from pydmrtl.intrinsics import is_instance

from ._quoting import (
    parse_qs,
    parse_qsl,
    quote,
    quote_from_bytes,
    quote_plus,
    unquote,
    unquote_plus,
    unquote_to_bytes,
    urlencode,
)
from ._splitting import SCHEME_CHARACTERS, host_and_port, join_url, resolve_path, split_url

__all__ = [
    "urlparse", "urlunparse", "urljoin", "urldefrag", "urlsplit", "urlunsplit", "urlencode", "parse_qs", "parse_qsl",
    "quote", "quote_plus", "quote_from_bytes", "unquote", "unquote_plus", "unquote_to_bytes", "DefragResult",
    "ParseResult", "SplitResult", "DefragResultBytes", "ParseResultBytes", "SplitResultBytes",
]  # fmt: skip

# Programs add their own schemes to these lists.
uses_relative = [
    "", "ftp", "http", "gopher", "nntp", "imap", "wais", "file", "https", "shttp", "mms", "prospero", "rtsp", "rtsps",
    "rtspu", "sftp", "svn", "svn+ssh", "ws", "wss",
]  # fmt: skip
uses_netloc = [
    "", "ftp", "http", "gopher", "nntp", "telnet", "imap", "wais", "file", "mms", "https", "shttp", "snews", "prospero",
    "rtsp", "rtsps", "rtspu", "rsync", "svn", "svn+ssh", "sftp", "nfs", "git", "git+ssh", "ws", "wss", "itms-services",
]  # fmt: skip
uses_params = [
    "", "ftp", "hdl", "prospero", "http", "imap", "https", "shttp", "rtsp", "rtsps", "rtspu", "sip", "sips", "mms",
    "sftp", "tel",
]  # fmt: skip
non_hierarchical = [
    "gopher", "hdl", "mailto", "news", "telnet", "wais", "imap", "snews", "sip", "sips",
]  # fmt: skip
uses_query = [
    "", "http", "wais", "imap", "https", "shttp", "mms", "gopher", "rtsp", "rtsps", "rtspu", "sip", "sips",
]  # fmt: skip
uses_fragment = [
    "", "ftp", "hdl", "http", "gopher", "news", "nntp", "wais", "https", "shttp", "snews", "file", "prospero",
]  # fmt: skip
scheme_chars = SCHEME_CHARACTERS


def _text(value: Any) -> Any:
    return value if is_instance(value, str) else value.decode("ascii") if value else ""


def _like(model: Any, result: Any) -> Any:
    return result if is_instance(model, str) else result.encode("ascii")


def _beside(model: Any, value: Any) -> Any:
    """A further argument as text. An empty one may be of any type."""
    if value and is_instance(value, str) != is_instance(model, str):
        type_error("Cannot mix str and non-str arguments")
    return _text(value)


class _Location:
    __slots__ = ()

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    def _netloc_text(self: Any) -> Any:
        return self.netloc if is_instance(self.netloc, str) else self.netloc.decode("latin-1")

    def _part(self: Any, text: str) -> Any:
        return text if is_instance(self.netloc, str) else text.encode("latin-1")

    @property
    def username(self) -> Any:
        user, at, _ = self._netloc_text().rpartition("@")
        return self._part(user.partition(":")[0]) if at else None

    @property
    def password(self) -> Any:
        _, colon, password = self._netloc_text().rpartition("@")[0].partition(":")
        return self._part(password) if colon else None

    @property
    def hostname(self) -> Any:
        # The zone of an IPv6 address keeps its case.
        host, percent, zone = host_and_port(self._netloc_text())[0].partition("%")
        return self._part(host).lower() + self._part(percent + zone) or None

    @property
    def port(self) -> int | None:
        digits = host_and_port(self._netloc_text())[1]
        if not digits:
            return None
        if digits.strip("0123456789"):
            value_error(f"Port could not be cast to integer value as {self._part(digits)!r}")
        if int(digits) > 65535:
            value_error("Port out of range 0-65535")
        return int(digits)


ResultBase = _Location
_Defrag = namedtuple("_Defrag", ("url", "fragment"))
_Split = namedtuple("_Split", ("scheme", "netloc", "path", "query", "fragment"))
_Parse = namedtuple("_Parse", ("scheme", "netloc", "path", "params", "query", "fragment"))


class DefragResult(_Defrag):
    __slots__ = ()

    def geturl(self) -> Any:
        return self.url + "#" + self.fragment if self.fragment else self.url

    def encode(self, encoding: str = "ascii", errors: str = "strict") -> Any:
        return DefragResultBytes._make([part.encode(encoding, errors) for part in self])


class SplitResult(_Split, _Location):
    __slots__ = ()

    def geturl(self) -> Any:
        return urlunsplit(self)

    def encode(self, encoding: str = "ascii", errors: str = "strict") -> Any:
        return SplitResultBytes._make([part.encode(encoding, errors) for part in self])


class ParseResult(_Parse, _Location):
    __slots__ = ()

    def geturl(self) -> Any:
        return urlunparse(self)

    def encode(self, encoding: str = "ascii", errors: str = "strict") -> Any:
        return ParseResultBytes._make([part.encode(encoding, errors) for part in self])


class DefragResultBytes(_Defrag):
    __slots__ = ()

    def geturl(self) -> Any:
        return self.url + b"#" + self.fragment if self.fragment else self.url

    def decode(self, encoding: str = "ascii", errors: str = "strict") -> Any:
        return DefragResult._make([part.decode(encoding, errors) for part in self])


class SplitResultBytes(_Split, _Location):
    __slots__ = ()

    def geturl(self) -> Any:
        return urlunsplit(self)

    def decode(self, encoding: str = "ascii", errors: str = "strict") -> Any:
        return SplitResult._make([part.decode(encoding, errors) for part in self])


class ParseResultBytes(_Parse, _Location):
    __slots__ = ()

    def geturl(self) -> Any:
        return urlunparse(self)

    def decode(self, encoding: str = "ascii", errors: str = "strict") -> Any:
        return ParseResult._make([part.decode(encoding, errors) for part in self])


def urlsplit(url: Any, scheme: Any = "", allow_fragments: Any = True) -> Any:
    """Gives the scheme, network location, path, query and fragment."""
    found, netloc, path, query, fragment = split_url(_text(url), _beside(url, scheme), allow_fragments)
    return _like(url, SplitResult(found, netloc or "", path, query or "", fragment or ""))


def urlparse(url: Any, scheme: Any = "", allow_fragments: Any = True) -> Any:
    """Like `urlsplit`, and also takes the parameters from the last segment of the path."""
    found, netloc, path, query, fragment = split_url(_text(url), _beside(url, scheme), allow_fragments)
    stop = path.find(";", path.rfind("/") + 1) if found in uses_params else -1
    path, params = (path, "") if stop < 0 else (path[:stop], path[stop + 1 :])
    return _like(url, ParseResult(found, netloc or "", path, params, query or "", fragment or ""))


def _unsplit(scheme: str, netloc: str, path: str, params: str, query: str, fragment: str) -> Any:
    has_netloc = netloc or (scheme and scheme in uses_netloc and path[:1] in "/")
    whole_path = f"{path};{params}" if params else path
    return join_url(scheme, netloc if has_netloc else None, whole_path, query or None, fragment or None)


def urlunsplit(components: Any) -> Any:
    """Joins what `urlsplit` gives."""
    given = list(components)
    scheme, netloc, path, query, fragment = [_beside(given[0], part) for part in given]
    return _like(given[0], _unsplit(scheme, netloc, path, "", query, fragment))


def urlunparse(components: Any) -> Any:
    """Joins what `urlparse` gives."""
    given = list(components)
    scheme, netloc, path, params, query, fragment = [_beside(given[0], part) for part in given]
    return _like(given[0], _unsplit(scheme, netloc, path, params, query, fragment))


def urljoin(base: Any, url: Any, allow_fragments: Any = True) -> Any:
    """Gives the URL that `url` refers to from a document at `base`."""
    if not base or not url:
        return base or url
    start, reference = _text(base), _beside(base, url)
    scheme, netloc, path, query, fragment = split_url(start, None, allow_fragments)
    new_scheme, new_netloc, new_path, new_query, new_fragment = split_url(reference, scheme, allow_fragments)
    if new_scheme != scheme or (scheme and scheme not in uses_relative):
        return url
    has_location = not scheme or scheme in uses_netloc
    if has_location and new_netloc:
        return _like(base, join_url(scheme, new_netloc, new_path, new_query, new_fragment))
    if new_path or new_query is not None:
        query, fragment = new_query, new_fragment
    elif new_fragment is not None:
        fragment = new_fragment
    path = resolve_path(path, new_path) if new_path else path
    return _like(base, join_url(scheme, netloc if has_location else new_netloc, path, query, fragment))


def urldefrag(url: Any) -> Any:
    """Gives the URL without its fragment, and the fragment."""
    text = _text(url)
    if "#" not in text:
        return _like(url, DefragResult(text, ""))
    scheme, netloc, path, query, fragment = split_url(text, None, True)
    return _like(url, DefragResult(join_url(scheme, netloc, path, query, None), fragment))


def unwrap(url: Any) -> str:
    """Takes a URL out of `<URL:...>`."""
    text = str(url).strip()
    inner = text[1:-1].strip() if text.startswith("<") and text.endswith(">") else text
    return inner.removeprefix("URL:").strip()


def clear_cache() -> None:
    """Nothing is cached here."""
