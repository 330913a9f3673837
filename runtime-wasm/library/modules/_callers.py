"""Where the program called the library from. Library code has no frames, so depth 0 is the program's own.

This reads the stack of sites directly, which links far less than frame objects do.
"""

from typing import Any

from pydmrtl.frames import SITE_BYTES
from pydmrtl.module_table import linked_module, linked_modules
from pydmrtl.modules import module_variable
from pydmrtl.primitives.system import call_sites, trace_file, trace_line, trace_source


def find_caller(depth: int, skipped_files: Any) -> tuple[str, int, str]:
    """The file, line number and source line."""
    sites = call_sites()
    count = len(sites) // SITE_BYTES
    index = 0
    while depth > 0 and index < count:
        index += 1
        if index == count or not skipped_files or not trace_file(sites, index).startswith(skipped_files):
            depth -= 1
    if index == count:
        return "<sys>", 0, ""
    return trace_file(sites, index), trace_line(sites, index), trace_source(sites, index)


def is_main_file(file: str) -> bool:
    return module_variable(linked_module("__main__"), "__file__") is file


def module_of_file(file: str) -> str:
    for name, module in linked_modules.items():
        if module_variable(module, "__file__") is file:
            found: str = name
            return found
    return "sys"
