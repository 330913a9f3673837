"""The stream classes, to which `io` adds the abstract bases."""

from pydmrtl.streams import UnsupportedOperation as _UnsupportedOperation

from .base import DEFAULT_BUFFER_SIZE, _BufferedIOBase, _IOBase, _RawIOBase, _TextIOBase
from .bytesio import BytesIO
from .newlines import IncrementalNewlineDecoder
from .stringio import StringIO

UnsupportedOperation = _UnsupportedOperation
