"""Tells the command what happens, through standard error. The CLI's `testing::events` is the other end."""

from typing import Any

from pydmrtl.intrinsics import is_instance
from pydmrtl.markers import shared
from pydmrtl.primitives.system import stdin_read, stream_write
from pydmrtl.testing import traceback_text

from . import differences
from .outcomes import OutcomeException
from .texts import MAX_CHAIN, headline, link_to_predecessor, predecessor

STDERR = 2
FIELD = "\0\x1bpydm-wasm test\0,"
END = "\0\x1bpydm-wasm test\0;"


@shared
def send(kind: str, first: str = "", second: str = "", third: str = "") -> None:
    stream_write(STDERR, f"{FIELD}{kind}{FIELD}{first}{FIELD}{second}{FIELD}{third}{END}")


def receive_numbers() -> list[int]:
    numbers = []
    number = 0
    for byte in stdin_read(-1, True):
        if byte == 32:
            numbers.append(number)
            number = 0
        else:
            number = number * 10 + byte - 48
    return numbers


def send_exception(error: Any, depth: int = 0) -> None:
    """Sends it after what led to it."""
    link = ""
    if is_instance(error, OutcomeException) and not error.pytrace:
        return send("text", str(error))
    earlier = predecessor(error)
    if earlier is not None and depth < MAX_CHAIN:
        send_exception(earlier, depth + 1)
        link = link_to_predecessor(error)
    text = headline(error)
    send("exception", link, traceback_text(error), text)
    if differences.left_text != differences.right_text and text == "AssertionError: " + differences.explained:
        send("reprs" if differences.are_reprs else "texts", differences.left_text, differences.right_text)
    if is_instance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            send("exception", "In that group:", traceback_text(inner), headline(inner))
