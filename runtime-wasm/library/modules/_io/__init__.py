"""The stream classes, to which `io` adds the abstract bases."""

from typing import Any

from pydmrtl.files import builtin_open
from pydmrtl.streams import UnsupportedOperation as _UnsupportedOperation

from .base import DEFAULT_BUFFER_SIZE as DEFAULT_BUFFER_SIZE
from .base import _BufferedIOBase as _BufferedIOBase
from .base import _IOBase as _IOBase
from .base import _RawIOBase as _RawIOBase
from .base import _TextIOBase as _TextIOBase
from .buffered import BufferedRandom as BufferedRandom
from .buffered import BufferedReader as BufferedReader
from .buffered import BufferedRWPair as BufferedRWPair
from .buffered import BufferedWriter as BufferedWriter
from .bytesio import BytesIO as BytesIO
from .fileio import FileIO as FileIO
from .fileio import open_raw as open_raw
from .newlines import IncrementalNewlineDecoder as IncrementalNewlineDecoder
from .stringio import StringIO as StringIO
from .text import TextIOWrapper as TextIOWrapper

__native__ = True

BlockingIOError = BlockingIOError
UnsupportedOperation = _UnsupportedOperation
open = builtin_open


def open_code(path: Any) -> Any:
    return builtin_open(path, "rb")


def text_encoding(encoding: Any, stacklevel: int = 2, /) -> Any:
    return "locale" if encoding is None else encoding
