"""Builds a program, runs the module, and says how it differs from what was expected."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

TIMEOUT_SECONDS = 300
# Inference gives up past a budget of work, and the module then has the whole library in it.
UNTYPED_BYTES = 1_000_000


@dataclass(frozen=True)
class Difference:
    level: str
    stress: bool
    # `build`, `status` or `output`. Shrinking keeps it, so that one fault does not turn into another.
    symptom: str
    detail: str
    # The first line of the output that is wrong, from 0.
    line: int = 0

    def __str__(self) -> str:
        return f"{self.level}{' --gc-stress' if self.stress else ''}, {self.symptom}: {self.detail}"


@dataclass
class Compiler:
    executable: str
    scratch: Path
    # Whether inference gave up in the last build at `-O2`, which then tested little.
    gave_up: bool = False

    def call(self, *arguments: str) -> tuple[int, str, str]:
        command = [self.executable, *arguments]
        try:
            done = subprocess.run(command, cwd=self.scratch, capture_output=True, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            return -1, "", "it did not end"
        return done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")

    def compare(self, source: str, expected: str, level: str, stresses: Sequence[bool]) -> Difference | None:
        (self.scratch / "program.py").write_text(source, encoding="utf-8")
        status, _, errors = self.call("build", level, "program.py")
        if status != 0:
            return Difference(level, False, "build", errors.strip())
        if level == "-O2":
            self.gave_up = (self.scratch / "program.wasm").stat().st_size > UNTYPED_BYTES
        for stress in stresses:
            # For a built module, `-O0` only picks the engine's quick compiler.
            flags = ["-O0", "--timeout", "60", "--max-memory", "256", *(["--gc-stress"] if stress else [])]
            status, output, errors = self.call("run", *flags, "program.wasm")
            pairs = enumerate(zip_longest(expected.split("\n"), output.split("\n")))
            line, (wanted, got) = next((pair for pair in pairs if pair[1][0] != pair[1][1]), (0, ("", "")))
            if status != 0:
                return Difference(level, stress, "status", f"{status}: {errors.strip()[-600:]}", line)
            if wanted != got:
                return Difference(level, stress, "output", f"expected {wanted!r}, got {got!r}", line)
        return None
