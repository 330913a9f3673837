"""Prints CPython's public names, a line for each standard module that the library has. The output is names.txt."""

import importlib
import pkgutil
import sys
from pathlib import Path
from types import ModuleType

LIBRARY = Path(__file__).parents[2] / "runtime-wasm" / "library"
# The linker fills `builtins`, and tests/builtins checks it. The others are only there to serve public modules.
LEFT_OUT = {"builtins", "genericpath", "posix", "posixpath", "ntpath", "encodings"}
# Its package gives this name to a class.
HIDDEN = {"unittest.main"}


def module_names() -> set[str]:
    ours = [path.relative_to(LIBRARY / "modules") for path in (LIBRARY / "modules").rglob("*.py")]
    listed = [Path(line) for line in (LIBRARY / "long-tail.txt").read_text().splitlines() if line[:1].isalpha()]
    names = {".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in ours + listed}
    public = {name for name in names if not name.startswith("_") and "._" not in name} - HIDDEN
    return {name for name in public if name.split(".")[0] in sys.stdlib_module_names - LEFT_OUT} | {"os.path"}


def public_names(module: ModuleType) -> list[str]:
    own = [name for name, value in vars(module).items() if not isinstance(value, ModuleType)]
    # A package's `__all__` may list submodules, which are not there until they are imported.
    submodules = {found.name for found in pkgutil.iter_modules(getattr(module, "__path__", []))} - set(own)
    return sorted({name for name in getattr(module, "__all__", own) if not name.startswith("_")} - submodules)


for name in sorted(module_names()):
    try:
        names = public_names(importlib.import_module(name))
    except ModuleNotFoundError:
        # The library divides some packages in its own way.
        continue
    if names:
        print(name, *names)
