"""Times a command, and finds its peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPILER = ROOT / "target/release/pydm-wasm"
MOST_RUNS = 5
# A command is not run again once it has had this long.
ENOUGH_SECONDS = 2.0


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    resident_mb: float
    stdout: bytes
    stderr: bytes


def run_once(command: list[str], folder: Path) -> Run:
    environment = os.environ | {"PYDM_WASM_CACHE": ""}
    with tempfile.TemporaryDirectory() as scratch:
        # A child of this process would start with our peak for its own, so a small program measures it.
        usage = Path(scratch, "usage")
        measured = ["time", "--format=%M", f"--output={usage}", *command]
        start = time.perf_counter()
        done = subprocess.run(measured, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{(done.stderr or done.stdout).decode(errors='replace')}")
        return Run(seconds, int(usage.read_text()) * 1024 / 1e6, done.stdout, done.stderr)


def best_run(*command: str | Path, folder: Path = ROOT) -> Run:
    runs: list[Run] = []
    while len(runs) < MOST_RUNS and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
        runs.append(run_once([str(word) for word in command], folder))
    return min(runs)


def table(heads: list[str], rows: list[list[str]]) -> str:
    """Markdown, with figures in every column but the first."""
    lines = [heads, ["---", *["--:"] * (len(heads) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
