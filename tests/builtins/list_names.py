"""Prints each public name of `builtins`, and after that of a class its public attributes.

Run it with CPython 3.14: `python3.14 tests/builtins/list_names.py > tests/builtins/names.txt`.
"""

import builtins
import sys

# The classes that built-in methods return, which `builtins` does not name.
UNNAMED = ("type({}.keys())", "type({}.values())", "type({}.items())", "type(type.__dict__)")


def public_names(owner: object) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_")]


def main() -> None:
    if sys.version_info[:2] != (3, 14):
        sys.exit("this needs CPython 3.14")
    for expression in (*public_names(builtins), *UNNAMED):
        value = eval(expression)
        print(expression, *(public_names(value) if isinstance(value, type) else []))


if __name__ == "__main__":
    main()
