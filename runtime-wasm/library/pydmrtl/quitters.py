"""`exit` and `quit`."""

from typing import Any, NoReturn

from .markers import builtin, getter
from .streams import STANDARD_INPUT, close_standard


@builtin("Quitter", public=False, module="_sitebuiltins")
class Quitter:
    eof = "Ctrl-D (i.e. EOF)"

    def __call__(self, code: Any = None) -> NoReturn:
        close_standard(STANDARD_INPUT)
        raise SystemExit(code)

    def __repr__(self) -> str:
        return f"Use {self.name}() or {self.eof} to exit"

    @getter
    def name(self) -> str:
        return "exit" if self is EXIT else "quit"


EXIT = Quitter()
QUIT = Quitter()
