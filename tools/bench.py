#!/usr/bin/env python3
"""Times each program of a folder as a built module and on CPython, and prints a Markdown table.

Usage: tools/bench.py tests/bench/kernels. Needs `cargo build --release`, and python3.14 on the path.
"""

import gzip
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median

COMPILER = Path(__file__).resolve().parent.parent / "target/release/pydm-wasm"
RUNS = 2


def best_time(expected: bytes, *command: str | Path) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        times.append(time.perf_counter() - start)
        if output != expected:
            sys.exit(f"wrong output from {' '.join(map(str, command))}")
    return min(times)


def main(folder: Path) -> None:
    programs = sorted(folder.glob("*.py"))
    if not programs:
        sys.exit(f"no programs in {folder}")
    os.environ["PYDM_WASM_CACHE"] = ""
    ratios, sizes = [], []
    print("| Program | Speed (CPython = 1) | Gzipped size | Build time |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        module = Path(scratch, "program.wasm")
        for program in programs:
            expected = program.with_suffix(".out").read_bytes()
            build = best_time(b"", COMPILER, "build", "--strip", program, "-o", module)
            ours = best_time(expected, COMPILER, "run", module)
            ratios.append(best_time(expected, "python3.14", "-B", program) / ours)
            sizes.append(len(gzip.compress(module.read_bytes(), 9)) / 1000)
            print(f"| {program.stem} | {ratios[-1]:.1f} | {sizes[-1]:.1f} kB | {build:.2f} s |", flush=True)
    print(f"| Geometric mean, median | {geometric_mean(ratios):.1f} | {median(sizes):.1f} kB | |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
