"""Times `pydm-wasm test` on files of 20 tests, from source to verdict."""

import sys
from pathlib import Path

from .process import COMPILER, ROOT, best_run, table


def best_time(file: Path, level: str) -> str:
    run = best_run(COMPILER, "test", "-q", level, file.name, folder=file.parent)
    if not run.stdout.splitlines()[-1].startswith(b"20 passed in "):
        sys.exit(run.stdout.decode())
    return f"{run.seconds:.2f} s"


def report() -> str:
    suites = sorted(ROOT.glob("tests/bench/suites/test_*.py"))
    rows = [[f"`{suite.name}`", best_time(suite, "-O2"), best_time(suite, "-O0")] for suite in suites]
    return table(["File", "`-O2`", "`-O0`"], rows)
