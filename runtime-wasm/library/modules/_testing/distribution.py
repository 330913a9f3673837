"""The metadata of the project under test, which pytest would find among the installed distributions."""

import os
from typing import Any


def _plain(name: str) -> str:
    return name.lower().replace("_", "-").replace(".", "-")


def _stated(path: str) -> tuple[Any, Any]:
    """Only two plain lines are wanted, which does not justify compiling `tomllib` or `email`."""
    with open(path, encoding="utf-8") as file:
        text = file.read()
    if path.endswith(".toml"):
        head, separator = ("\n" + text).partition("\n[project]")[2].partition("\n[")[0], "="
    else:
        head, separator = text.partition("\n\n")[0], ":"
    rows = [line.partition("#")[0].partition(separator) for line in head.splitlines()]
    fields = {row[0].rstrip().lower(): row[2].strip().strip("\"'") for row in rows}
    return fields.get("name"), fields.get("version")


def version_of(name: str) -> Any:
    """`None` unless a `PKG-INFO` or `pyproject.toml` in or above the current folder has this name and a version."""
    folder, inner = os.getcwd(), ""
    while folder != inner:
        for path in filter(os.path.isfile, [folder + "/PKG-INFO", folder + "/pyproject.toml"]):
            stated, version = _stated(path)
            if version is not None and _plain(stated or "") == _plain(name):
                return version
        folder, inner = os.path.dirname(folder), folder
    return None
