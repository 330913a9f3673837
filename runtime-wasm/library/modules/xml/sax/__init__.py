"""The Simple API for XML. CPython's version of this file reads the environment, so it cannot run at build time."""

import io
from typing import Any

from ._exceptions import (  # type: ignore[import-not-found]
    SAXException,
    SAXNotRecognizedException,
    SAXNotSupportedException,
    SAXParseException,
    SAXReaderNotAvailable,
)
from .handler import ContentHandler, ErrorHandler  # type: ignore[import-not-found]
from .xmlreader import InputSource  # type: ignore[import-not-found]

__all__ = [
    "ContentHandler", "ErrorHandler", "InputSource", "SAXException", "SAXNotRecognizedException",
    "SAXNotSupportedException", "SAXParseException", "SAXReaderNotAvailable", "default_parser_list", "make_parser",
    "parse", "parseString",
]  # fmt: skip

default_parser_list = ["xml.sax.expatreader"]

_RAISING = ErrorHandler()


def make_parser(parser_list: Any = ()) -> Any:
    """There is only one kind, which is also what CPython falls back on."""
    from .expatreader import create_parser  # type: ignore[import-not-found]

    return create_parser()


def parse(source: Any, handler: Any, errorHandler: Any = _RAISING) -> None:
    parser = make_parser()
    parser.setContentHandler(handler)
    parser.setErrorHandler(errorHandler)
    parser.parse(source)


def parseString(string: Any, handler: Any, errorHandler: Any = _RAISING) -> None:
    stream = io.StringIO(string) if isinstance(string, str) else io.BytesIO(string)
    parse(stream, handler, _RAISING if errorHandler is None else errorHandler)
