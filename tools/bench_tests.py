#!/usr/bin/env python3
"""Times `pydm-wasm test` on files of 20 tests, from source to verdict, and prints a Markdown table.

Needs `cargo build --release`.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNS = 3


def best_times(file: Path, level: str) -> str:
    """The wall-clock time, and the CPU time of all threads."""
    runs = []
    for _ in range(RUNS):
        start, before = time.perf_counter(), os.times()
        command = [str(ROOT / "target/release/pydm-wasm"), "test", "-q", level, file.name]
        output = subprocess.run(command, cwd=file.parent, stdout=subprocess.PIPE, text=True).stdout
        after = os.times()
        if not output.splitlines()[-1].startswith("20 passed in "):
            sys.exit(output)
        used = after.children_user + after.children_system - before.children_user - before.children_system
        runs.append((time.perf_counter() - start, used))
    return "{:.2f} s ({:.2f} s of CPU)".format(*min(runs))


if __name__ == "__main__":
    print("| File | `-O2` | `-O0` |\n|---|--:|--:|")
    for suite in sorted(ROOT.glob("tests/bench/suites/test_*.py")):
        print(f"| `{suite.name}` | {best_times(suite, '-O2')} | {best_times(suite, '-O0')} |", flush=True)
