"""The `tmp_path` fixture and its relatives. The command gives each file a folder, and removes it afterwards."""

import os
from pathlib import Path
from typing import Any

import pytest

from .fixtures import built_in

MAX_NAME = 30


class TempPathFactory:
    def getbasetemp(self) -> Path:
        return Path(BASE)

    def mktemp(self, basename: str, numbered: bool = True) -> Path:
        if os.path.isabs(basename) or os.path.normpath(basename).split("/")[0] == "..":
            raise ValueError(f"{basename} is not a normalized and relative path")
        number = 0
        while numbered and os.path.exists(f"{BASE}/{basename}{number}"):
            number += 1
        path = Path(BASE, f"{basename}{number}" if numbered else basename)
        path.mkdir()
        return path


BASE = ""


@built_in("session")
def tmp_path_factory() -> TempPathFactory:
    return TempPathFactory()


@built_in(scope="session", autouse=True)
def _base_folder() -> None:
    """Reads the variable before a test can change it."""
    global BASE
    BASE = os.environ["TMPDIR"]


@built_in()
def tmp_path(request: Any, tmp_path_factory: TempPathFactory) -> Path:
    name = "".join([letter if letter.isalnum() else "_" for letter in request.node.name])
    return tmp_path_factory.mktemp(name[:MAX_NAME])


pytest.TempPathFactory = TempPathFactory
