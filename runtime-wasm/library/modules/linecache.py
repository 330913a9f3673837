"""Lines of text files, by number."""

from typing import Any

__all__ = ["getline", "clearcache", "checkcache", "lazycache"]

cache: dict[str, Any] = {}
"""For each file name: its size, its time of change, its lines and its path; or a function that gives its text."""


def clearcache() -> None:
    cache.clear()


def getline(filename: str, lineno: int, module_globals: Any = None) -> str:
    lines = getlines(filename, module_globals)
    return lines[lineno - 1] if 1 <= lineno <= len(lines) else ""


def getlines(filename: str, module_globals: Any = None) -> list[str]:
    entry = cache.get(filename)
    if entry is None or len(entry) == 1:
        return updatecache(filename, module_globals)
    lines: list[str] = entry[2]
    return lines


def checkcache(filename: str | None = None) -> None:
    """Forgets the files that have changed."""
    import os

    for name in list(cache) if filename is None else [filename]:
        entry = cache.get(name)
        if entry is None or len(entry) == 1 or entry[1] is None:
            continue
        try:
            status = os.stat(entry[3])
            if status.st_size == entry[0] and status.st_mtime == entry[1]:
                continue
        except OSError, ValueError:
            pass
        del cache[name]


def _names_no_file(filename: str) -> bool:
    return not filename or (filename.startswith("<") and filename.endswith(">"))


def updatecache(filename: str, module_globals: Any = None) -> list[str]:
    import os

    entry = cache.pop(filename, None)
    if _names_no_file(filename):
        return []
    try:
        status = os.stat(filename)
        with open(filename, encoding="utf-8") as file:
            lines = file.readlines()
    except OSError, ValueError:
        if entry is not None and len(entry) == 1:
            cache[filename] = entry
        return _load_lazily(filename) if lazycache(filename, module_globals) else []
    if not lines:
        lines = [""]
    lines[0] = lines[0].removeprefix("\ufeff")
    if not lines[-1].endswith("\n"):
        lines[-1] += "\n"
    cache[filename] = (status.st_size, status.st_mtime, lines, filename)
    return lines


def _load_lazily(filename: str) -> list[str]:
    try:
        text = cache[filename][0]()
    except ImportError, OSError:
        return []
    if text is None:
        return []
    lines = [line + "\n" for line in text.splitlines()]
    cache[filename] = (len(text), None, lines, filename)
    return lines


def lazycache(filename: str, module_globals: Any) -> bool:
    """Notes that a module's loader can give the text of a file."""
    if filename in cache:
        return len(cache[filename]) == 1
    if _names_no_file(filename) or not module_globals:
        return False
    name = module_globals.get("__name__")
    get_source = getattr(module_globals.get("__loader__"), "get_source", None)
    if not name or get_source is None:
        return False
    cache[filename] = (lambda: get_source(name),)
    return True
