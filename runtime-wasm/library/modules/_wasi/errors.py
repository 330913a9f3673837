"""Turning WASI's error numbers into `OSError`, with Linux's numbers and messages."""

from typing import Any, NoReturn

from pydmrtl.intrinsics import text_at, text_len
from pydmrtl.markers import inline, outline
from pydmrtl.os_errors import class_for_errno, new_os_error
from pydmrtl.primitives.text import str_find, str_slice

# WASI's numbers, negated as the primitives give them.
TRY_AGAIN = -6
EXISTS = -20
INTERRUPTED = -27
INVALID = -28
IS_DIRECTORY = -31
NOT_FOUND = -44
NOT_DIRECTORY = -54
NOT_SUPPORTED = -58
NOT_TERMINAL = -59
LEAVES_SANDBOX = -76
# Ours, for a path that is in no granted folder.
NOT_GRANTED = -1000

# Linux's number for each of WASI's.
LINUX_NUMBERS = (
    b"\x00\x07\x0d\x62\x63\x61\x0b\x72\x09\x4a\x10\x7d\x0a\x67\x6f\x68\x23\x59\x21\x7a\x11\x0e\x1b\x71\x2b\x54"
    b"\x73\x04\x16\x05\x6a\x15\x28\x18\x1f\x5a\x48\x24\x64\x66\x65\x17\x69\x13\x02\x08\x25\x43\x0c\x2a\x5c\x1c"
    b"\x26\x6b\x14\x27\x83\x58\x5f\x19\x06\x4b\x82\x01\x20\x47\x5d\x5b\x22\x1e\x1d\x03\x74\x6e\x1a\x12\x0d"
)
# By Linux's number. One str takes half the space of a tuple of them.
MESSAGES = (
    "Success|Operation not permitted|No such file or directory|No such process|Interrupted system call|"
    "Input/output error|No such device or address|Argument list too long|Exec format error|Bad file descriptor|"
    "No child processes|Resource temporarily unavailable|Cannot allocate memory|Permission denied|Bad address|"
    "Block device required|Device or resource busy|File exists|Invalid cross-device link|No such device|"
    "Not a directory|Is a directory|Invalid argument|Too many open files in system|Too many open files|"
    "Inappropriate ioctl for device|Text file busy|File too large|No space left on device|Illegal seek|"
    "Read-only file system|Too many links|Broken pipe|Numerical argument out of domain|Numerical result out of range|"
    "Resource deadlock avoided|File name too long|No locks available|Function not implemented|Directory not empty|"
    "Too many levels of symbolic links|Unknown error 41|No message of desired type|Identifier removed|"
    "Channel number out of range|Level 2 not synchronized|Level 3 halted|Level 3 reset|Link number out of range|"
    "Protocol driver not attached|No CSI structure available|Level 2 halted|Invalid exchange|"
    "Invalid request descriptor|Exchange full|No anode|Invalid request code|Invalid slot|Unknown error 58|"
    "Bad font file format|Device not a stream|No data available|Timer expired|Out of streams resources|"
    "Machine is not on the network|Package not installed|Object is remote|Link has been severed|Advertise error|"
    "Srmount error|Communication error on send|Protocol error|Multihop attempted|RFS specific error|Bad message|"
    "Value too large for defined data type|Name not unique on network|File descriptor in bad state|"
    "Remote address changed|Can not access a needed shared library|Accessing a corrupted shared library|"
    ".lib section in a.out corrupted|Attempting to link in too many shared libraries|"
    "Cannot exec a shared library directly|Invalid or incomplete multibyte or wide character|"
    "Interrupted system call should be restarted|Streams pipe error|Too many users|Socket operation on non-socket|"
    "Destination address required|Message too long|Protocol wrong type for socket|Protocol not available|"
    "Protocol not supported|Socket type not supported|Operation not supported|Protocol family not supported|"
    "Address family not supported by protocol|Address already in use|Cannot assign requested address|Network is down|"
    "Network is unreachable|Network dropped connection on reset|Software caused connection abort|"
    "Connection reset by peer|No buffer space available|Transport endpoint is already connected|"
    "Transport endpoint is not connected|Cannot send after transport endpoint shutdown|"
    "Too many references: cannot splice|Connection timed out|Connection refused|Host is down|No route to host|"
    "Operation already in progress|Operation now in progress|Stale file handle|Structure needs cleaning|"
    "Not a XENIX named type file|No XENIX semaphores available|Is a named type file|Remote I/O error|"
    "Disk quota exceeded|No medium found|Wrong medium type|Operation canceled|Required key not available|"
    "Key has expired|Key has been revoked|Key was rejected by service|Owner died|State not recoverable|"
    "Operation not possible due to RF-kill|Memory page has hardware error|"
)


def error_message(number: int) -> str:
    start = 0
    for index in range(number + 1):
        stop = str_find(MESSAGES, "|", start, text_len(MESSAGES))
        if stop < 0:
            break
        if index == number:
            return str_slice(MESSAGES, start, stop)
        start = stop + 1
    return f"Unknown error {number}"


@outline
def fail(status: int, path: Any = None, other_path: Any = None) -> NoReturn:
    if status == NOT_GRANTED:
        number, message = 2, "No such file or directory in the sandbox (grant its folder with --dir)"
    elif status == LEAVES_SANDBOX:
        number, message = 13, "Permission denied: the path leaves the sandbox (grant its real folder with --dir)"
    else:
        number = text_at(LINUX_NUMBERS, -status) if -status < text_len(LINUX_NUMBERS) else 5
        message = error_message(number)
    error = new_os_error(class_for_errno(number), number, message)
    error.filename = path
    error.filename2 = other_path
    raise error


@inline
def checked(status: int) -> int:
    if status < 0:
        fail(status)
    return status
