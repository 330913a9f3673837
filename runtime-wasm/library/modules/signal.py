"""Signals, with Linux's numbers. WASI delivers none, so only `raise_signal` reaches a handler."""

from enum import IntEnum
from typing import Any, NoReturn

from pydmrtl.errors import not_implemented, type_error, value_error
from pydmrtl.ints import to_index

NSIG = 65


class Signals(IntEnum):
    SIGHUP = 1
    SIGINT = 2
    SIGQUIT = 3
    SIGILL = 4
    SIGTRAP = 5
    SIGABRT = 6
    SIGBUS = 7
    SIGFPE = 8
    SIGKILL = 9
    SIGUSR1 = 10
    SIGSEGV = 11
    SIGUSR2 = 12
    SIGPIPE = 13
    SIGALRM = 14
    SIGTERM = 15
    SIGSTKFLT = 16
    SIGCHLD = 17
    SIGCONT = 18
    SIGSTOP = 19
    SIGTSTP = 20
    SIGTTIN = 21
    SIGTTOU = 22
    SIGURG = 23
    SIGXCPU = 24
    SIGXFSZ = 25
    SIGVTALRM = 26
    SIGPROF = 27
    SIGWINCH = 28
    SIGIO = 29
    SIGPWR = 30
    SIGSYS = 31


class Handlers(IntEnum):
    SIG_DFL = 0
    SIG_IGN = 1


SIG_DFL = Handlers.SIG_DFL
SIG_IGN = Handlers.SIG_IGN
SIGHUP = Signals.SIGHUP
SIGINT = Signals.SIGINT
SIGQUIT = Signals.SIGQUIT
SIGILL = Signals.SIGILL
SIGTRAP = Signals.SIGTRAP
SIGABRT = Signals.SIGABRT
SIGBUS = Signals.SIGBUS
SIGFPE = Signals.SIGFPE
SIGKILL = Signals.SIGKILL
SIGUSR1 = Signals.SIGUSR1
SIGSEGV = Signals.SIGSEGV
SIGUSR2 = Signals.SIGUSR2
SIGPIPE = Signals.SIGPIPE
# As on Windows there is no SIGALRM, which is how programs ask whether `alarm` exists.
SIGTERM = Signals.SIGTERM
SIGSTKFLT = Signals.SIGSTKFLT
SIGCHLD = Signals.SIGCHLD
SIGCONT = Signals.SIGCONT
SIGSTOP = Signals.SIGSTOP
SIGTSTP = Signals.SIGTSTP
SIGTTIN = Signals.SIGTTIN
SIGTTOU = Signals.SIGTTOU
SIGURG = Signals.SIGURG
SIGXCPU = Signals.SIGXCPU
SIGXFSZ = Signals.SIGXFSZ
SIGVTALRM = Signals.SIGVTALRM
SIGPROF = Signals.SIGPROF
SIGWINCH = Signals.SIGWINCH
SIGIO = Signals.SIGIO
SIGPWR = Signals.SIGPWR
SIGSYS = Signals.SIGSYS


def default_int_handler(signalnum: int, frame: Any, /) -> NoReturn:
    raise KeyboardInterrupt


_HARMLESS = (SIGCHLD, SIGCONT, SIGURG, SIGWINCH)
"""By default these do nothing. The others end or stop a process."""

_handlers: dict[int, Any] = {SIGINT: default_int_handler, SIGPIPE: SIG_IGN, SIGXFSZ: SIG_IGN}


def _number(signalnum: Any) -> int:
    number = to_index(signalnum)
    if not 1 <= number < NSIG:
        value_error("signal number out of range")
    return number


def getsignal(signalnum: Any) -> Any:
    return _handlers.get(_number(signalnum), SIG_DFL)


def signal(signalnum: Any, handler: Any) -> Any:
    number = _number(signalnum)
    if isinstance(handler, int) and 0 <= handler <= 1:
        handler = SIG_IGN if handler else SIG_DFL
    elif not callable(handler):
        type_error("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
    if number == SIGKILL or number == SIGSTOP:
        raise OSError(22, "Invalid argument")
    previous = getsignal(number)
    _handlers[number] = handler
    return previous


def raise_signal(signalnum: Any, /) -> None:
    number = _number(signalnum)
    handler = getsignal(number)
    if callable(handler):
        handler(number, None)
    elif handler is SIG_DFL and number not in _HARMLESS:
        not_implemented("ending the program with a signal is not supported")
