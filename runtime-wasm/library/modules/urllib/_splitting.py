"""The five parts of a URL (RFC 3986). `None` stands for a part whose delimiter is absent."""

from typing import Any

from pydmrtl.errors import value_error

SCHEME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."
HEXADECIMAL = "0123456789ABCDEFabcdef"
_BLANKS = "\0\1\2\3\4\5\6\7\b\t\n\v\f\r\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f "
# The characters that NFKC turns into something with one of `/?#@:` in it.
_HIDDEN_DELIMITERS = (
    "\u2047\u2048\u2049\u2100\u2101\u2105\u2106\u2a74\ufe13\ufe16\ufe55\ufe56\ufe5f\ufe6b\uff03\uff0f\uff1a\uff1f\uff20"
)


def _without_breaks(text: str) -> str:
    return text.replace("\t", "").replace("\r", "").replace("\n", "")


def _cut(text: str, delimiter: str) -> tuple[str, str | None]:
    before, found, after = text.partition(delimiter)
    return before, after if found else None


def split_url(url: str, scheme: Any, allow_fragments: Any) -> tuple[Any, str | None, str, str | None, str | None]:
    """As browsers do, this ignores leading blanks, and tabs and line breaks anywhere."""
    url = _without_breaks(url.lstrip(_BLANKS))
    start, colon, rest = url.partition(":")
    if colon and start and start[0] in SCHEME_CHARACTERS[:52] and not start.strip(SCHEME_CHARACTERS):
        scheme, url = start.lower(), rest
    elif scheme is not None:
        scheme = _without_breaks(scheme.strip(_BLANKS))
    netloc = fragment = None
    if url.startswith("//"):
        stop = 2
        while stop < len(url) and url[stop] not in "/?#":
            stop += 1
        netloc, url = url[2:stop], url[stop:]
        _check_netloc(netloc)
    if allow_fragments:
        url, fragment = _cut(url, "#")
    path, query = _cut(url, "?")
    return scheme, netloc, path, query, fragment


def join_url(scheme: Any, netloc: Any, path: Any, query: Any, fragment: Any) -> Any:
    start = scheme + ":" if scheme else ""
    if netloc is not None:
        start += "//" + netloc + ("/" if path and path[0] != "/" else "")
    elif path.startswith("//"):
        start += "//"
    return start + path + ("" if query is None else "?" + query) + ("" if fragment is None else "#" + fragment)


def host_and_port(netloc: str) -> tuple[str, str]:
    address = netloc.rpartition("@")[2]
    if "[" not in address:
        host, _, port = address.partition(":")
        return host, port
    host, _, rest = address.partition("[")[2].partition("]")
    return host, rest.partition(":")[2]


def _check_netloc(netloc: str) -> None:
    if "[" in netloc or "]" in netloc:
        before, bracket, inside = netloc.rpartition("@")[2].partition("[")
        after = inside.partition("]")[2]
        if "[" not in netloc or "]" not in netloc or (bracket and before) or (after and after[0] != ":"):
            value_error("Invalid IPv6 URL")
        _check_literal(host_and_port(netloc)[0])
    if not netloc.isascii() and [character for character in netloc if character in _HIDDEN_DELIMITERS]:
        value_error(f"netloc '{netloc}' contains invalid characters under NFKC normalization")


def _check_literal(host: str) -> None:
    if host.startswith(("v", "V")):
        version, _, address = host[1:].partition(".")
        if not version or version.strip(HEXADECIMAL) or not address:
            value_error("IPvFuture address is invalid")
    elif _is_ipv4(host):
        value_error("An IPv4 address cannot be in brackets")
    elif not _is_ipv6(host):
        value_error(f"{host!r} does not appear to be an IPv4 or IPv6 address")


def _is_octet(text: str) -> bool:
    if not text or text.strip("0123456789") or (text[0] == "0" and text != "0"):
        return False
    return len(text) < 3 or (len(text) == 3 and text <= "255")


def _is_ipv4(host: str) -> bool:
    return host.count(".") == 3 and all([_is_octet(part) for part in host.split(".")])


def _is_ipv6(host: str) -> bool:
    address, zone = _cut(host, "%")
    if zone is not None and (not zone or "%" in zone):
        return False
    head, colon, last = address.rpartition(":")
    left, right = _cut(head + colon + "0:0" if _is_ipv4(last) else address, "::")
    groups = (left.split(":") if left else []) + (right.split(":") if right else [])
    is_complete = len(groups) == 8 if right is None else len(groups) < 8
    return is_complete and all([0 < len(group) <= 4 and not group.strip(HEXADECIMAL) for group in groups])


def resolve_path(base: str, path: str) -> str:
    """Follows a path that is not empty from a base, and removes `.` and `..`."""
    if path[0] == "/":
        segments = path.split("/")
    else:
        joined = (base[: base.rfind("/") + 1] + path if base else "/" + path).split("/")
        segments = [segment for index, segment in enumerate(joined) if segment or index in (0, len(joined) - 1)]
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] == "." or segments[-1] == "..":
        kept.append("")
    return "/".join(kept) or "/"
