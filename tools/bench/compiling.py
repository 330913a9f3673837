"""Times the compiler on generated programs of growing length."""

import tempfile
from pathlib import Path

from .process import COMPILER, best_run, table

LENGTHS = [1, 100, 1_000, 10_000]
# Ten lines. Their input is not known at build time, so all of them are compiled.
PART = """\
def score{n}(values, limit):
    total = 0
    for index, value in enumerate(values):
        if value % {n} == 0 and index < limit:
            total += value * index
        else:
            total -= value // 3
    return total

print("score", score{n}([k * k for k in range(int(input()))], {n}))
"""


def source(lines: int) -> str:
    return "".join(PART.format(n=n + 2) for n in range(lines // 10)) or 'print("hello")\n'


def report() -> str:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for lines in LENGTHS:
            Path(scratch, "program.py").write_text(source(lines))
            run = best_run(COMPILER, "build", "program.py", folder=Path(scratch))
            rows.append([f"{lines:,}", f"{run.seconds:.2f} s", f"{run.resident_mb:.0f} MB"])
    return table(["Lines", "Time", "Peak memory"], rows)
