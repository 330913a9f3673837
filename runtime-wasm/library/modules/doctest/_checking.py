"""The option flags, and comparing an example's output with what was expected."""

from typing import Any

OPTIONFLAGS_BY_NAME: dict[str, int] = {}


def register_optionflag(name: str) -> int:
    if name not in OPTIONFLAGS_BY_NAME:
        OPTIONFLAGS_BY_NAME[name] = 1 << len(OPTIONFLAGS_BY_NAME)
    return OPTIONFLAGS_BY_NAME[name]


DONT_ACCEPT_TRUE_FOR_1 = register_optionflag("DONT_ACCEPT_TRUE_FOR_1")
DONT_ACCEPT_BLANKLINE = register_optionflag("DONT_ACCEPT_BLANKLINE")
NORMALIZE_WHITESPACE = register_optionflag("NORMALIZE_WHITESPACE")
ELLIPSIS = register_optionflag("ELLIPSIS")
SKIP = register_optionflag("SKIP")
IGNORE_EXCEPTION_DETAIL = register_optionflag("IGNORE_EXCEPTION_DETAIL")
REPORT_UDIFF = register_optionflag("REPORT_UDIFF")
REPORT_CDIFF = register_optionflag("REPORT_CDIFF")
REPORT_NDIFF = register_optionflag("REPORT_NDIFF")
REPORT_ONLY_FIRST_FAILURE = register_optionflag("REPORT_ONLY_FIRST_FAILURE")
FAIL_FAST = register_optionflag("FAIL_FAST")

COMPARISON_FLAGS = REPORT_UDIFF - 1
REPORTING_FLAGS = 2 * FAIL_FAST - REPORT_UDIFF

BLANKLINE_MARKER = "<BLANKLINE>"
ELLIPSIS_MARKER = "..."

show_as_diff: Any = None
"""`_diffs` sets this in a program that spells a flag that needs `difflib`."""


def indented(text: str) -> str:
    return "\n".join(["    " + line if line else "" for line in text.split("\n")])


def escaped(text: str) -> str:
    return text if text.isascii() else "".join([letter if letter.isascii() else ascii(letter)[1:-1] for letter in text])


def fits_ellipses(want: str, got: str) -> bool:
    parts = want.split(ELLIPSIS_MARKER)
    start, end = len(parts[0]), len(got) - len(parts[-1])
    if len(parts) == 1 or start > end or not got.startswith(parts[0]) or not got.endswith(parts[-1]):
        return want == got
    for part in parts[1:-1]:
        start = got.find(part, start, end)
        if start < 0:
            return False
        start += len(part)
    return True


class OutputChecker:
    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        want, got = escaped(want), escaped(got)
        if want == got:
            return True
        if not optionflags & DONT_ACCEPT_TRUE_FOR_1:
            if (want == "1\n" and got == "True\n") or (want == "0\n" and got == "False\n"):
                return True
        if not optionflags & DONT_ACCEPT_BLANKLINE:
            want = "\n".join(["" if line.rstrip() == BLANKLINE_MARKER else line for line in want.split("\n")])
            got = "\n".join(["" if line.isspace() else line for line in got.split("\n")])
        if optionflags & NORMALIZE_WHITESPACE:
            want, got = " ".join(want.split()), " ".join(got.split())
        return fits_ellipses(want, got) if optionflags & ELLIPSIS else want == got

    def output_difference(self, example: Any, got: str, optionflags: int) -> str:
        want = example.want
        if not optionflags & DONT_ACCEPT_BLANKLINE:
            lines = got.split("\n")
            got = "".join([f"{line if line.strip(' ') else BLANKLINE_MARKER}\n" for line in lines[:-1]]) + lines[-1]
        diff = "" if show_as_diff is None else show_as_diff(want, got, optionflags)
        if diff:
            return diff
        expected = f"Expected:\n{indented(want)}" if want else "Expected nothing\n"
        return expected + (f"Got:\n{indented(got)}" if got else "Got nothing\n")
