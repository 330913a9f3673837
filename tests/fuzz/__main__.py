"""Compares generated programs on CPython and on pydm-wasm, and shrinks each difference to a test."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, batched, count, islice
from pathlib import Path

from .compare import Compiler, Difference
from .generate import PRELUDE, generate
from .oracle import expect
from .shrink import Shrinker, without_parts

# A group is one file at -O0, where most of a build is the library and there is no inference to overload.
FILES_PER_GROUP = 4


@dataclass(frozen=True)
class Program:
    seed: int
    source: str
    output: str


def programs(first_seed: int, reflects: bool) -> Iterator[Program]:
    for seed in count(first_seed):
        source = generate(seed, reflects)
        if (output := expect(PRELUDE + source)) is not None:
            yield Program(seed, source, output)


def joined(batch: list[Program]) -> tuple[str, str]:
    return PRELUDE + "".join(each.source for each in batch), "".join(each.output for each in batch)


@dataclass
class Campaign:
    compiler: Compiler
    findings: Path
    tries: int
    reflects: bool
    untyped: int = 0

    def test(self, batch: list[Program], level: str, stress: bool) -> bool:
        """Whether the programs behave as on CPython. They share a file, since a build costs far more than a run."""
        difference = self.compiler.compare(*joined(batch), level, [False, True] if stress else [False])
        if difference:
            self.report(batch, difference)
            return False
        if level == "-O2" and self.compiler.gave_up and not self.reflects:
            if len(batch) > 1:
                return self.test(batch[::2], level, stress) & self.test(batch[1::2], level, stress)
            self.untyped += 1
        return True

    def report(self, batch: list[Program], found: Difference) -> None:
        ends = accumulate(each.output.count("\n") for each in batch)
        suspect = next((each for each, end in zip(batch, ends, strict=True) if found.line < end), batch[-1])
        print(f"seeds {batch[0].seed} to {batch[-1].seed}, at {suspect.seed}: {found}", flush=True)
        tries, last = self.tries, found

        def fails(source: str, expected: str | None) -> bool:
            nonlocal tries, last
            if expected is None or (tries := tries - 1) < 0:
                return False
            again = self.compiler.compare(source, expected, found.level, [found.stress])
            if again is None or again.symptom != found.symptom:
                return False
            last = again
            return True

        batch = [suspect] if fails(*joined([suspect])) else without_parts(batch, lambda rest: fails(*joined(rest)))
        source = Shrinker(
            joined(batch)[0], lambda text: fails(text, expect(text, len(batch))), lambda: tries <= 0
        ).run()
        self.findings.mkdir(parents=True, exist_ok=True)
        path = self.findings / f"seed_{batch[0].seed}.py"
        path.write_text(f"# {str(last).splitlines()[0]}\n{source}", encoding="utf-8")
        path.with_suffix(".out").write_text(expect(source, len(batch)) or "", encoding="utf-8")
        print(f"wrote {path}, {source.count('\n')} lines", flush=True)


def jobs(group: list[Program], number: int, size: int, stress_every: int) -> Iterator[tuple[list[Program], str, bool]]:
    """The files to make of the group with this number, each with its level and whether to stress the collector."""
    for index, batch in enumerate(batched(group, size, strict=False), number * FILES_PER_GROUP):
        yield list(batch), "-O2", index % stress_every == 0
    yield group, "-O0", False
    # Unoptimised code polls at nearly every call, so one program takes seconds under stress.
    if number % stress_every == 0:
        yield group[:1], "-O0", True


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3.14 -m tests.fuzz", description=__doc__)
    parser.add_argument("--compiler", default="target/release/pydm-wasm", help="the executable to test")
    parser.add_argument("--seed", type=int, default=0, help="the first program's seed")
    parser.add_argument("--programs", type=int, default=1000, help="how many to compare")
    parser.add_argument("--batch", type=int, default=25, help="how many share a file at -O2")
    parser.add_argument("--stress-every", type=int, default=4, metavar="N", help="stress the collector in 1 file of N")
    parser.add_argument("--level", choices=["0", "2"], help="test only this level")
    parser.add_argument("--reflection", action="store_true", help="make inference fall back on unknown values")
    parser.add_argument("--tries", type=int, default=400, help="the most builds to spend on shrinking a finding")
    parser.add_argument("--findings", type=Path, default=Path("target/fuzz"), help="where to write them")
    parser.add_argument("--keep-going", action="store_true", help="do not stop at the first finding")
    parser.add_argument("--show", action="store_true", help="only print the programs")
    options = parser.parse_args()
    chosen = islice(programs(options.seed, options.reflection), options.programs)
    if options.show:
        print(joined(list(chosen))[0], end="")
        return 0
    if not (executable := shutil.which(options.compiler)):
        parser.error(f"there is no executable {options.compiler}")

    done = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        compiler = Compiler(os.path.abspath(executable), Path(scratch))
        campaign = Campaign(compiler, options.findings, options.tries, options.reflection)
        for number, group in enumerate(batched(chosen, FILES_PER_GROUP * options.batch, strict=False)):
            for batch, level, stress in jobs(list(group), number, options.batch, options.stress_every):
                if options.level in (None, level[-1]) and not campaign.test(batch, level, stress):
                    if not options.keep_going:
                        return 1
                    failed += 1
            done += len(group)
            counts = f"{done} programs to seed {group[-1].seed}, {failed} findings, {campaign.untyped} without types"
            print(f"{counts}, {sum(os.times()[:4]):.0f} s of CPU", flush=True)
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
