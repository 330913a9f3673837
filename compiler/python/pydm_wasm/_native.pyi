from collections.abc import Callable
from typing import Any, TypeAlias

VERSION: str

_Modules: TypeAlias = list[tuple[str, str]]
_Call: TypeAlias = Callable[[str, tuple[Any, ...], list[tuple[str, Any]]], Any]
_Host: TypeAlias = list[tuple[str, Callable[[tuple[Any, ...]], Any]]]
# Takes the hooks, the host, the limits on memory and time, and the stack. Gives `call` and `release`.
_Instantiate: TypeAlias = Callable[[object, _Host, int | None, float | None, int], tuple[_Call, Callable[[int], None]]]

def command(argv: list[str], /) -> int: ...
def compile(name: str, source: str, modules: _Modules, stage: str, /) -> bytes | str:
    """A `str` is the diagnostic."""

def load(wasm: bytes, /) -> tuple[str, str, _Instantiate]:
    """Gives the interface as JSON, and as a stub."""

def run(
    name: str,
    source: str,
    modules: _Modules,
    stdin: bytes,
    time: float,
    compile_time: float,
    memory: int,
    output: int,
    /,
) -> tuple[tuple[Any, ...], bytes, bytes]: ...
