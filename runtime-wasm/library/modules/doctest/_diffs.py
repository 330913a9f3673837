"""The flags that report a failure as a diff."""

import difflib

from . import _checking
from ._checking import REPORT_CDIFF, REPORT_NDIFF, REPORT_UDIFF, indented


def show_as_diff(want: str, got: str, flags: int) -> str:
    wanted, given = want.splitlines(True), got.splitlines(True)
    if not flags & REPORT_NDIFF and min(want.count("\n"), got.count("\n")) <= 2:
        return ""
    if flags & REPORT_UDIFF:
        kind, lines = "unified diff with -expected +actual", list(difflib.unified_diff(wanted, given, n=2))[2:]
    elif flags & REPORT_CDIFF:
        kind, lines = (
            "context diff with expected followed by actual",
            list(difflib.context_diff(wanted, given, n=2))[2:],
        )
    elif flags & REPORT_NDIFF:
        kind, lines = "ndiff with -expected +actual", list(difflib.ndiff(wanted, given))
    else:
        return ""
    return f"Differences ({kind}):\n{indented(''.join(lines))}"


_checking.show_as_diff = show_as_diff
