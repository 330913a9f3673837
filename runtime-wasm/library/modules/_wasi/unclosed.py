"""Files that a program does not close. CPython closes one when its last reference goes, which we cannot see.

So streams that hold output are flushed before any path is used, and when the program ends. When many files
are open, the collector finds those that are unreachable.
"""

from typing import Any

from pydmrtl.files import flush_files_at_exit
from pydmrtl.intrinsics import collect
from pydmrtl.main import report_ignored
from pydmrtl.primitives.heap import find_unreachable
from pydmrtl.primitives.system import address_of

# Well below the 256 descriptors that macOS gives a process.
FILES_BETWEEN_SEARCHES = 100

_holding: dict[int, Any] = {}
_files: list[Any] = []
_search_at = FILES_BETWEEN_SEARCHES


def watch_file(file: Any) -> None:
    _files.append(file)


def forget_file(file: Any) -> None:
    index = len(_files)
    while index > 0:
        index -= 1
        if _files[index] is file:
            _files.pop(index)
            return


def close_abandoned() -> None:
    global _search_at
    if len(_files) >= _search_at:
        flush_unclosed()
        collect()
        verdicts = find_unreachable(_files, [], [])
        for file in [_files[index] for index in range(len(verdicts)) if verdicts[index]]:
            try:
                file.close()
            except OSError:
                # The program has closed the descriptor itself.
                pass
        _search_at = len(_files) + FILES_BETWEEN_SEARCHES


def holds_output(stream: Any) -> None:
    _holding[address_of(stream)] = stream
    flush_files_at_exit(_flush_finally)


def holds_nothing(stream: Any) -> None:
    _holding.pop(address_of(stream), None)


def flush_unclosed() -> None:
    for stream in list(_holding.values()):
        try:
            stream.flush()
        except OSError, ValueError:
            # The stream keeps its output, so the error comes again where the program can expect it.
            pass


def _flush_finally() -> None:
    for stream in list(_holding.values()):
        try:
            if not stream.closed:
                stream.flush()
        except Exception as error:
            report_ignored("while finalizing file", error)
    _holding.clear()
