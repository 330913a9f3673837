"""How a call into a library ends, and how the library calls its host."""

from typing import Any, NoReturn

import _wire as wire

from pydmrtl.errors import memory_error, type_name
from pydmrtl.intrinsics import collect, host_call, is_instance, register_set, text_at
from pydmrtl.ints import as_int
from pydmrtl.main import CAUSE_LINK, CONTEXT_LINK, STDERR, finish_program
from pydmrtl.markers import Small, inline, outline, shared
from pydmrtl.primitives.heap import find_unreachable, keep_until_here
from pydmrtl.primitives.system import process_exit, stream_write
from pydmrtl.raising import status_of
from pydmrtl.strings import to_str
from pydmrtl.testing import traceback_text

RETURNED = 0
RAISED = 1
PASSED_ON = 2
CALLBACK_REQUEST = 1
FORGET_REQUEST = 2
# A chain of exceptions may be a cycle.
LONGEST_CHAIN = 16
LEAST_SWEPT_CALLBACKS = 256
STACK_FOR_ROOM = 16

# The exception that last left the module, and the one that the host's last error became.
sent_error: Any = None
received_error: Any = None
# A list around the number of each callback that the host still keeps. Only the callback's closure refers to it.
callbacks: list[list[int]] = []
sweep_at = LEAST_SWEPT_CALLBACKS


@inline
def finish(status: Small, result: Small) -> None:
    """An export takes these from the first two registers."""
    register_set(0, status)
    register_set(1, result)


def begin_reply() -> None:
    wire.seek(0)
    wire.write_byte(RETURNED)


def finish_reply() -> None:
    finish(0, wire.address())


@shared
def message_of(error: Any) -> str:
    try:
        return to_str(error)
    except Exception:
        return "<exception str() failed>"


@shared
def report_of(error: Any, room: Small) -> str:
    earlier, link = error.__cause__, CAUSE_LINK
    if earlier is None and not error.__suppress_context__:
        earlier, link = error.__context__, CONTEXT_LINK
    before = "" if earlier is None or room == 0 else report_of(earlier, room - 1) + link
    text, frames = message_of(error), traceback_text(error)
    heading = "Traceback (most recent call last):\n" if frames else ""
    return f"{before}{heading}{frames}{type_name(error)}{': ' if text else ''}{text}\n"


@outline
@shared
def write_error(error: Any) -> None:
    global sent_error
    text, report = message_of(error), report_of(error, LONGEST_CHAIN)
    sent_error = error
    wire.seek(0)
    wire.write_byte(PASSED_ON if error is received_error else RAISED)
    wire.write_text(wire.STR, type_name(error))
    wire.write_text(wire.STR, text)
    wire.write_text(wire.STR, report)


@outline
def fail_reply(error: Any) -> None:
    write_error(error)
    finish_reply()


@outline
def fail_plainly(error: Any) -> None:
    write_error(error)
    finish(status_of(error), wire.address())


def end_script(error: Any) -> None:
    """Ends a program that was built as a library, so that its host can tell an exception from an exit status."""
    if error is None:
        finish_program()
        finish(0, 0)
    elif is_instance(error, SystemExit):
        code = error.code
        status = 0 if code is None else as_int(code) & 0xFF if is_instance(code, int) else 1
        if code is not None and not is_instance(code, int):
            stream_write(STDERR, f"{to_str(code)}\n")
        finish_program()
        process_exit(status)
    else:
        finish_program()
        fail_plainly(error)


def begin_request(kind: Small, target: Small, wants_result: bool, count: Small) -> None:
    wire.write_byte(kind)
    wire.write_count(target)
    wire.write_byte(1 if wants_result else 0)
    wire.write_count(count)


def use_stack(frames: Small) -> None:
    if frames > 0:
        use_stack(frames - 1)


def send_request() -> None:
    """Leaves the position at the result."""
    if host_call(wire.address()) != 0:
        # The host got no room for its reply. In unoptimised code, asking for room takes a few frames of stack.
        use_stack(STACK_FOR_ROOM)
        memory_error()
    wire.seek(0)
    outcome = wire.read_byte()
    if outcome != RETURNED:
        raise_host_error(outcome)


@outline
def raise_host_error(outcome: Small) -> NoReturn:
    global received_error
    if outcome == PASSED_ON and sent_error is not None:
        raise sent_error
    received_error = error_named(wire.get_str(), wire.get_str())
    raise received_error


def error_named(name: str, text: str) -> BaseException:
    if name == "TypeError":
        return TypeError(text)
    if name == "ValueError":
        return ValueError(text)
    if name == "KeyError":
        return KeyError(text)
    if name == "IndexError":
        return IndexError(text)
    if name == "ZeroDivisionError":
        return ZeroDivisionError(text)
    if name == "OverflowError":
        return OverflowError(text)
    if name == "NotImplementedError":
        return NotImplementedError(text)
    if name == "KeyboardInterrupt":
        return KeyboardInterrupt(text)
    from pydm_wasm import HostError

    return HostError(text)


def adopt_callback(expected: str) -> list[int]:
    token = [wire.open_container(expected, 1 << wire.CALLBACK)]
    if len(callbacks) >= sweep_at:
        forget_unused_callbacks()
    callbacks.append(token)
    return token


@inline
def keep_callback(token: list[int]) -> None:
    keep_until_here(token)


@outline
def forget_unused_callbacks() -> None:
    global callbacks, sweep_at
    collect()
    verdicts = find_unreachable(callbacks, [], [])
    unused = [callbacks[index][0] for index in range(len(callbacks)) if text_at(verdicts, index)]
    callbacks = [callbacks[index] for index in range(len(callbacks)) if not text_at(verdicts, index)]
    sweep_at = max(LEAST_SWEPT_CALLBACKS, 2 * len(callbacks))
    outer = wire.set_aside()
    try:
        begin_request(FORGET_REQUEST, 0, False, len(unused))
        for number in unused:
            wire.put_int(number)
        send_request()
    finally:
        wire.take_up(outer)
