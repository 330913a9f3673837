"""What CPython prints for a program, if the program is fit to be a test."""

import io
import os
import resource
import signal
import sys
import tracemalloc
import warnings
from collections.abc import Mapping
from types import FrameType
from typing import Any, NoReturn

# Steps and bytes are counted, so a seed is kept or dropped alike on every machine.
MAX_STEPS = 2500
MAX_DEPTH = 40
MAX_BYTES = 150_000
# These only stop a single operation that runs away.
MAX_SECONDS = 2
MAX_ADDRESS_SPACE = 512 << 20
UNFIT = 1
# An error message can show these listed differences: an address, and a class that we lack.
LISTED = (" at 0x", "longrange_iterator")


def expect(source: str, programs: int = 1) -> str | None:
    """`None` if the source is invalid, ends in an exception, or needs more than this many programs may."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        run_and_exit(source, programs, writer)
    os.close(writer)
    with open(reader, encoding="utf-8") as pipe:
        output = pipe.read()
    return output if os.waitpid(child, 0)[1] == 0 and not any(text in output for text in LISTED) else None


def has_nan_key(variables: Mapping[str, Any]) -> bool:
    """Whether two NaNs are one key depends on their identity, which is a listed difference."""
    tables = (value for value in variables.values() if type(value) in (dict, set))
    return any(type(key) is float and key != key for table in tables for key in table)


def run_and_exit(source: str, programs: int, writer: int) -> NoReturn:
    steps = depth = 0

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal steps, depth
        steps += 1
        depth += (event == "call") - (event == "return")
        at_limit = depth > MAX_DEPTH or event == "exception" and argument[0] in (MemoryError, RecursionError)
        if at_limit or steps > MAX_STEPS * programs or tracemalloc.get_traced_memory()[1] > MAX_BYTES * programs:
            os._exit(UNFIT)
        if event == "return" and has_nan_key(frame.f_locals):
            os._exit(UNFIT)
        return trace

    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS)
        resource.setrlimit(resource.RLIMIT_AS, (MAX_ADDRESS_SPACE, MAX_ADDRESS_SPACE))
        warnings.simplefilter("ignore")
        code = compile(source, "program.py", "exec")
        sys.argv, sys.stdout = ["program.py"], (output := io.StringIO())
        tracemalloc.start()
        sys.settrace(trace)
        exec(code, {"__name__": "__main__"})
        sys.settrace(None)
        with open(writer, "w", encoding="utf-8") as pipe:
            pipe.write(output.getvalue())
        os._exit(0)
    finally:
        os._exit(UNFIT)
