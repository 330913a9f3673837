"""Runs a folder of programs as modules, and on CPython, PyPy and Pyodide."""

import gzip
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from .process import COMPILER, ROOT, Run, best_run, table

HERE = Path(__file__).resolve().parent
PYODIDE = "pyodide@314.0.8"
PYODIDE_FOLDER = ROOT / ".tools/pyodide"
OURS = ["wasmtime", "Node"]
PEERS = ["PyPy", "Pyodide"]
ENGINES = [*OURS, *PEERS]


@dataclass(frozen=True)
class Result:
    name: str
    # By engine, and for CPython.
    runs: dict[str, Run]
    gzipped_kb: float

    def speed(self, engine: str) -> float:
        return self.runs["CPython"].seconds / self.runs[engine].seconds

    def heap_mb(self) -> float:
        return int(self.runs["Node"].stderr.split()[-1]) / 1e6


def install_pyodide() -> None:
    subprocess.run(["npm", "install", "--silent", "--no-save", "--prefix", PYODIDE_FOLDER, PYODIDE], check=True)


def measure(program: Path) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        module = Path(scratch, "program.wasm")
        subprocess.run([COMPILER, "build", "--strip", program, "-o", module], check=True)
        runs = {
            "wasmtime": best_run(COMPILER, "run", module),
            "Node": best_run("node", "--no-warnings", HERE / "module.mjs", module),
            "CPython": best_run("python3.14", "-B", program),
            "PyPy": best_run("pypy3", "-B", program),
            "Pyodide": best_run("node", HERE / "pyodide.mjs", PYODIDE_FOLDER, program),
        }
        result = Result(program.stem, runs, len(gzip.compress(module.read_bytes(), 9)) / 1000)
    for engine, run in runs.items():
        if run.stdout != program.with_suffix(".out").read_bytes():
            sys.exit(f"{program}: wrong output on {engine}")
    print(program.stem, *(f"{engine} {run.seconds:.3f} s" for engine, run in runs.items()), file=sys.stderr)
    return result


def measure_folder(folder: Path) -> list[Result]:
    return [measure(program) for program in sorted(folder.glob("*.py"))] or sys.exit(f"no programs in {folder}")


def mean_speed(results: list[Result], engine: str) -> float:
    return geometric_mean(result.speed(engine) for result in results)


def losses(results: list[Result]) -> str:
    """The cases where a peer is faster than a module, or CPython smaller."""
    found = [
        f"`{result.name}` on {ours} is slower than on {peer}"
        for result in results
        for ours in OURS
        for peer in ["CPython", *PEERS]
        if result.speed(ours) < result.speed(peer)
    ]
    larger = (result for result in results if result.heap_mb() > result.runs["CPython"].resident_mb)
    found += [f"`{result.name}` needs more memory than on CPython" for result in larger]
    return f"Where we lose: {'; '.join(found)}." if found else "No peer is faster on any of these."


def report(results: list[Result]) -> str:
    heads = ["Program", *(f"On {engine}" for engine in OURS), *PEERS, "Size", "Peak heap", "CPython's peak"]
    rows = [
        [
            result.name,
            *(f"{result.speed(engine):.1f}" for engine in ENGINES),
            f"{result.gzipped_kb:.1f} kB",
            f"{result.heap_mb():.1f} MB",
            f"{result.runs['CPython'].resident_mb:.1f} MB",
        ]
        for result in results
    ]
    means = [f"{mean_speed(results, engine):.1f}" for engine in ENGINES]
    size = f"{median(result.gzipped_kb for result in results):.1f} kB"
    return f"{table(heads, [*rows, ['Geometric mean, median', *means, size, '', '']])}\n\n{losses(results)}"
