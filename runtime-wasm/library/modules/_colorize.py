"""What `argparse` and others ask about colour. A module's streams are never terminals, so there is none."""

from typing import Any


class _Plain:
    usage = prog = prog_extra = heading = summary_long_option = summary_short_option = summary_label = ""
    summary_action = long_option = short_option = label = action = reset = ""


class _Theme:
    argparse = _Plain()


_THEME = _Theme()


def can_colorize(*, file: Any = None) -> bool:
    return False


def decolor(text: str) -> str:
    return text


def get_theme(*, tty_file: Any = None, force_color: bool = False, force_no_color: bool = False) -> _Theme:
    return _THEME
