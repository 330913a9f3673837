"""`@jit`: compiles a function on its first call, and runs it under wasmtime.

`sources` gathers the code that the function uses, `copying` flattens the objects that go in and rebuilds those that
come out, and `wrapper` writes the same for the module's side. The module is an ordinary library.
"""

import functools
import re
import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, overload

from .. import _native
from .._errors import CompileError, PythonError
from .._library import Instance, Library
from . import wrapper
from .checks import Checks
from .copying import Copy, Shapes
from .sources import JITTED, MODULE, Sources

P = ParamSpec("P")
R = TypeVar("R")

STAGES = ["parsed", "linked", "optimized", "lowered", "wat"]
WRAPPER_FILE = "jit_wrapper.py"
# The start of a function in the text of a stage.
FUNCTION = re.compile(r"^(?=  (?:\(func |(?:\w+\.)?func ))", re.MULTILINE)


@overload
def jit(function: Callable[P, R], /, *, debug: bool = False) -> Callable[P, R]: ...
@overload
def jit(*, debug: bool = False) -> Callable[[Callable[P, R]], Callable[P, R]]: ...
def jit(function: Any = None, /, *, debug: bool = False) -> Any:
    """Compiles a function, with the functions, classes and constants that it uses, when it is first called.

    Arguments are copied in, and changes to them are copied back. A call with new types of arguments compiles it
    again. `debug=True` prints the stages. What cannot be compiled raises `CompileError`.
    """
    if function is None:
        return functools.partial(jit, debug=debug)
    if not callable(function):
        raise TypeError(f"jit() takes a function, not {type(function).__name__}")
    compiled = _Compiled(function, debug)

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return compiled.call(args, kwargs)

    JITTED[call] = function
    return call


class _Compiled:
    def __init__(self, function: Callable[..., Any], debug: bool) -> None:
        self.function, self.debug = function, debug
        self.lock = threading.Lock()
        self.checks: Checks | None = None
        self.shapes: Shapes | None = None
        self.instance: Instance | None = None

    def call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        # Annotations may name what is defined after the function.
        self.checks = self.checks or Checks(self.function)
        self.checks.arguments(args, kwargs)
        with self.lock:
            if self.shapes is None or self.shapes.sources.is_stale():
                self.shapes, self.instance = Shapes(Sources(self.function)), None
            shapes, copy = self.shapes, Copy(self.shapes)
            try:
                copy.flatten_call(args, kwargs)
                if self.instance is None or shapes.has_grown:
                    self.instance = self.compile(shapes)
                    shapes.has_grown = False
            except BaseException:
                # Or what this call brought would fail the next one too.
                self.shapes = None
                raise
            try:
                reply = self.instance.call(copy.ints, copy.floats, copy.texts)
            except PythonError as error:
                raise self.rebuilt(error, copy, self.instance) from None
            return self.checks.result(copy.rebuild(*reply))

    def rebuilt(self, error: PythonError, copy: Copy, instance: Instance) -> BaseException:
        """The exception as an instance of its own class, if it could be copied."""
        reply = instance.after_error()
        raised = copy.rebuild(*reply) if reply[0] else None
        if not isinstance(raised, BaseException):
            return error
        frames = re.sub(rf'  File "{WRAPPER_FILE}".*\n(    .*\n)?', "", error.traceback)
        if "  File " in frames:
            raised.add_note(f"\nIn the compiled code:\n{copy.shapes.sources.relocated(frames).rstrip()}")
        return raised

    def compile(self, shapes: Shapes) -> Instance:
        source = wrapper.source(shapes)
        modules = [(f"{MODULE}.py", shapes.sources.text())]
        for stage in [*STAGES, "wasm"] if self.debug else ["wasm"]:
            built = _native.compile(WRAPPER_FILE, source, modules, stage)
            if isinstance(built, str):
                raise CompileError(shapes.sources.relocated(built))
            if stage != "wasm":
                print(f"// ----- {stage} -----\n{_own_part(built.decode())}")
        assert isinstance(built, bytes)
        return Library(built).instantiate()


def _own_part(stage: str) -> str:
    """The functions that came from the user's code, or else the one into which they were all inlined."""
    functions = [(text.partition("\n")[0], text.rstrip()) for text in FUNCTION.split(stage)[1:]]
    own = [text for head, text in functions if re.search(rf"[@$]\"?{MODULE}\.(?!.*__annotate__)", head)]
    inlined = [text for head, text in functions if re.search(r"[@$]\"?(call|enter\$1|_exports\.entry_1)\b", head)]
    return "\n".join(own or inlined)
