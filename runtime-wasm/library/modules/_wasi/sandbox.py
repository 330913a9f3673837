"""Finding the granted folder that holds a path. The host, not this, keeps a path from leaving its folder."""

from typing import Any

from pydmrtl.bytes_ import as_bytes
from pydmrtl.calls import call_special
from pydmrtl.codecs import UTF8_CODEC, decode_utf8, encode_with
from pydmrtl.errors import type_error, type_name, value_error
from pydmrtl.intrinsics import UNBOUND, is_instance, type_lookup, type_of
from pydmrtl.primitives.files import granted_name
from pydmrtl.primitives.text import buffer_new, buffer_read
from pydmrtl.strings import as_str

from .environment import WORKING_FOLDER, granted_variables
from .errors import NOT_FOUND, NOT_GRANTED
from .unclosed import flush_unclosed

FIRST_GRANT = 3
LONGEST_PATH = 4096

# Here an absolute path is normalised and ends in a slash, so that a prefix is an ancestor.
_working = ""
"""Empty until the host has been asked."""
_granted: list[str] = []
"""By descriptor, from `FIRST_GRANT`."""


def file_system_path(path: Any, complaint: str = "expected str, bytes or os.PathLike object, not ") -> Any:
    """`os.fspath`"""
    if is_instance(path, str) or is_instance(path, bytes):
        return path
    method = type_lookup(type_of(path), "__fspath__")
    if method is UNBOUND or method is None:
        type_error(complaint + type_name(path))
    result = call_special(path, "__fspath__")
    if is_instance(result, str) or is_instance(result, bytes):
        return result
    type_error(f"expected {type_name(path)}.__fspath__() to return str or bytes, not {type_name(result)}")


def path_text(path: Any) -> str:
    return as_str(path) if is_instance(path, str) else decode_utf8(as_bytes(path), "surrogateescape")


def path_bytes(path: str) -> bytes:
    return encode_with(path, UTF8_CODEC, "surrogateescape")


def _step(place: str, name: str) -> str:
    if name == "..":
        return place[: place.rfind("/", 0, -1) + 1] or "/"
    return place if name == "" or name == "." else place + name + "/"


def absolute(path: str) -> str:
    place = "/" if path.startswith("/") else working_folder()
    for name in path.split("/"):
        place = _step(place, name)
    return place


def working_folder() -> str:
    global _working
    if not _working:
        _working = "/"
        for variable in granted_variables():
            if variable.startswith(WORKING_FOLDER):
                _working = absolute(variable[len(WORKING_FOLDER) :])
        store = buffer_new(LONGEST_PATH)
        while (length := granted_name(FIRST_GRANT + len(_granted), store)) >= 0:
            # Some hosts count a final zero.
            _granted.append(absolute(decode_utf8(buffer_read(store, 0, length), "surrogateescape").rstrip("\0")))
    return _working


def set_working_folder(path: str) -> None:
    global _working
    working_folder()
    _working = absolute(path)


def granted_folders() -> list[str]:
    working_folder()
    return _granted


def leads_to_a_grant(path: str) -> bool:
    """Whether this is a folder above a granted one, which therefore exists."""
    place = absolute(path)
    for folder in granted_folders():
        if folder.startswith(place):
            return True
    return False


def locate(path: str) -> tuple[int, bytes]:
    """A granted folder's descriptor, or else a status, and the path from that folder."""
    if "\0" in path:
        value_error("embedded null byte")
    flush_unclosed()
    if not path:
        return NOT_FOUND, b""
    target = absolute(path)
    chosen, root = NOT_GRANTED, ""
    for index, folder in enumerate(granted_folders()):
        if len(folder) > len(root) and target.startswith(folder):
            chosen, root = FIRST_GRANT + index, folder
    # Inside the folder, `..` may follow a link or a missing name, so it is left for the host to resolve.
    place, inside = "/", ""
    for name in (path if path.startswith("/") else _working + path).split("/"):
        was_inside = place.startswith(root)
        place = _step(place, name)
        if not place.startswith(root):
            inside = ""
        elif was_inside and (inside or (name != "" and name != "." and place != root)):
            inside = inside + "/" + name if inside else name
    return chosen, path_bytes(inside or ".")
