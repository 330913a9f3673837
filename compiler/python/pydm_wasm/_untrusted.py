"""Runs a script that is not trusted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from . import _native


@dataclass(frozen=True)
class Finished:
    """It ran to its end, or called `sys.exit`."""

    status: int


@dataclass(frozen=True)
class Raised:
    """It raised an exception that it did not catch."""

    type: str
    message: str
    traceback: str


@dataclass(frozen=True)
class Refused:
    """It is not valid Python, or uses something that the compiler refuses."""

    diagnostic: str


@dataclass(frozen=True)
class TimedOut:
    """Compiling it or running it took too long."""


@dataclass(frozen=True)
class OverLimit:
    limit: Literal["memory", "output"]


@dataclass(frozen=True)
class Run:
    outcome: Finished | Raised | Refused | TimedOut | OverLimit
    stdout: bytes
    stderr: bytes


OUTCOMES = {
    "finished": Finished,
    "raised": Raised,
    "refused": Refused,
    "timed out": TimedOut,
    "over a limit": OverLimit,
}


def run(
    source: str,
    *,
    name: str = "main.py",
    modules: Mapping[str, str] | None = None,
    stdin: bytes | str = b"",
    time_limit: float = 10,
    compile_time_limit: float = 60,
    max_memory: int = 256 << 20,
    max_output: int = 1 << 20,
) -> Run:
    """Compiles and runs a script, which sees the standard library, `modules` and `stdin`, and no file or variable.

    `modules` maps paths such as `"util.py"` to source text. Times are in seconds, and sizes in bytes.
    """
    given = stdin.encode() if isinstance(stdin, str) else stdin
    limits = time_limit, compile_time_limit, max_memory, max_output
    (kind, *details), stdout, stderr = _native.run(name, source, list((modules or {}).items()), given, *limits)
    return Run(OUTCOMES[kind](*details), stdout, stderr)
