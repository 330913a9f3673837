"""Shows that the fuzzer works: plants faults in turn, in a copy of the repository, and expects each to be found."""

import argparse
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
# It stays between runs, so that later builds are incremental.
COPY = REPOSITORY / "target/faults"


@dataclass(frozen=True)
class Fault:
    file: str
    right: str
    wrong: str


FAULTS = {
    # A speculated loop checks a product as if it were a sum.
    "overflow": Fault(
        "compiler/core/src/passes/speculate.rs", "Op::IntMul => Op::MulFits", "Op::IntMul => Op::AddFits"
    ),
    # A reference that is best stored at its definition is not stored.
    "root": Fault("compiler/core/src/lower/roots.rs", "in early {", "in early.into_iter().skip(1) {"),
    # An item is read once, although a store comes between the reads.
    "load": Fault("compiler/core/src/passes/simplify.rs", "let is_pure = ", "let is_pure = inst.op == Op::ListGet || "),
    # Range analysis takes an int that grows by any step for a counter, which stays small.
    "range": Fault("compiler/core/src/passes/ranges.rs", "COUNTER_STEP: i128 = 8", "COUNTER_STEP: i128 = 1 << 62"),
    # A dict may change size while a loop walks it.
    "iteration": Fault(
        "runtime-wasm/library/pydmrtl/dict_views.py",
        "if not int_eq(dict_len(table), self._expected_size)",
        "if int_lt(dict_len(table), self._expected_size)",
    ),
}


def write_if_changed(path: Path, content: bytes) -> None:
    """Cargo goes by the times of files."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def plant(fault: Fault) -> None:
    """Leaves the copy with this fault and no other."""
    listing = ["git", "ls-files", "-z", "Cargo.*", "compiler", "runtime-wasm"]
    for name in subprocess.check_output(listing, cwd=REPOSITORY, text=True).split("\0")[:-1]:
        content = (REPOSITORY / name).read_bytes()
        if name == fault.file:
            if content.count(fault.right.encode()) != 1:
                sys.exit(f"{name} does not have `{fault.right}` exactly once; bring the fault up to date")
            content = content.replace(fault.right.encode(), fault.wrong.encode())
        write_if_changed(COPY / name, content)


def build() -> Path:
    if (REPOSITORY / "target/release").exists() and not (COPY / "target").exists():
        # The dependencies take far longer to build than to copy.
        shutil.copytree(REPOSITORY / "target/release", COPY / "target/release")
    command = ["cargo", "build", "--quiet", "--release", "--package", "pydm-wasm", "--target-dir", "target"]
    subprocess.run(command, cwd=COPY, check=True)
    return COPY / "target/release/pydm-wasm"


def is_found(name: str, options: list[str]) -> bool:
    plant(FAULTS[name])
    findings = COPY / "findings" / name
    shutil.rmtree(findings, ignore_errors=True)
    command = [
        sys.executable,
        "-m",
        "tests.fuzz",
        "--findings",
        str(findings),
        "--level",
        "2",
        "--tries",
        "1",
        *options,
    ]
    library = str(COPY / "runtime-wasm/library")
    if FAULTS[name].file.startswith("compiler/"):
        command += ["--compiler", str(build())]
    subprocess.run(command, cwd=REPOSITORY, env=os.environ | {"PYDM_WASM_LIBRARY": library}, check=False)
    return findings.exists()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the fuzzer.")
    parser.add_argument("--only", choices=FAULTS, action="append", help="plant this fault; may be repeated")
    options, rest = parser.parse_known_args()
    missed = 0
    for name in options.only or FAULTS:
        found = is_found(name, rest)
        print(f"{name}: {'found' if found else 'MISSED'}", flush=True)
        missed += not found
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
