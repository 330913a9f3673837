"""Runs the benchmarks, and writes their tables and chart into docs/performance.md.

Needs `cargo build --release`, and python3.14, pypy3, node, npm and GNU time on the path.
"""

import argparse
import re
import shutil
import sys
from pathlib import Path

from . import chart, compiling, programs, testing
from .process import COMPILER, ROOT

PAGE = ROOT / "docs/performance.md"
GROUPS = {"kernels": "Kernels", "general": "General programs"}
PARTS = ["programs", "compiling", "testing"]


def write(name: str, text: str) -> None:
    """Replaces what the page has between the comments that name a table."""
    print(text, end="\n\n", flush=True)
    between = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page, count = between.subn(lambda _: f"{text}\n", PAGE.read_text(encoding="utf-8"), count=1)
    if count != 1:
        sys.exit(f"{PAGE} has no place for `{name}`")
    PAGE.write_text(page, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3.14 -m tools.bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; may be repeated")
    parser.add_argument("--folder", type=Path, help="only print the table for these programs, each with a NAME.out")
    options = parser.parse_args()
    parts = ["programs"] if options.folder else options.only or PARTS
    needed = [str(COMPILER), "time", *(["python3.14", "pypy3", "node", "npm"] if "programs" in parts else [])]
    if missing := [tool for tool in needed if not shutil.which(tool)]:
        parser.error(f"not found: {', '.join(missing)}")

    if "programs" in parts:
        programs.install_pyodide()
        if options.folder:
            print(programs.report(programs.measure_folder(options.folder.resolve())))
            return
        results = {name: programs.measure_folder(ROOT / "tests/bench" / name) for name in GROUPS}
        for name, found in results.items():
            write(name, programs.report(found))
        PAGE.with_suffix(".svg").write_text(chart.draw({GROUPS[name]: found for name, found in results.items()}))
    if "compiling" in parts:
        write("compiling", compiling.report())
    if "testing" in parts:
        write("testing", testing.report())


if __name__ == "__main__":
    main()
