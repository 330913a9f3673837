"""Error handlers as functions of an exception, and how codecs call them."""

from typing import Any, NoReturn

from pydmrtl.bytes_ import as_bytes
from pydmrtl.codecs import LITTLE_ENDIAN_CODEC, UTF8_CODEC, codec_name, needed_unicode_services, number_of_codec
from pydmrtl.errors import index_error, type_error, type_name
from pydmrtl.intrinsics import is_instance
from pydmrtl.ints import to_index
from pydmrtl.primitives.text import latin1_as_bytes, str_escape, str_from_points
from pydmrtl.strings import as_str
from pydmrtl.unicode_errors import padded_hex
from pydmrtl.wide_codecs import decode_wide, encode_wide, wide_unit_size

__native__ = True

registered: dict[str, Any] = {}


def _cannot_handle(error: Any) -> NoReturn:
    type_error(f"don't know how to handle {type_name(error)} in error callback")


def _has_span(error: Any) -> bool:
    return isinstance(error, (UnicodeEncodeError, UnicodeDecodeError, UnicodeTranslateError))


def _span(error: Any) -> tuple[int, int]:
    length = len(error.object)
    return max(min(error.start, length - 1), 0), min(max(error.end, 1), length)


def _unencodable(error: Any) -> tuple[str, int]:
    if not is_instance(error, UnicodeEncodeError):
        _cannot_handle(error)
    start, stop = _span(error)
    return as_str(error.object)[start:stop], stop


def escape_of(point: int) -> str:
    return "\\x" + padded_hex(point, 2) if point < 0x100 else str_escape(chr(point))


def strict_errors(error: Any, /) -> NoReturn:
    if not is_instance(error, BaseException):
        type_error("codec must pass exception instance")
    raise error


def ignore_errors(error: Any, /) -> tuple[Any, int]:
    if not _has_span(error):
        _cannot_handle(error)
    return "", _span(error)[1]


def replace_errors(error: Any, /) -> tuple[Any, int]:
    if not _has_span(error):
        _cannot_handle(error)
    start, stop = _span(error)
    if is_instance(error, UnicodeDecodeError):
        return "\ufffd", stop
    return ("?" if is_instance(error, UnicodeEncodeError) else "\ufffd") * (stop - start), stop


def backslashreplace_errors(error: Any, /) -> tuple[Any, int]:
    if not _has_span(error):
        _cannot_handle(error)
    start, stop = _span(error)
    if is_instance(error, UnicodeDecodeError):
        return "".join([escape_of(byte) for byte in as_bytes(error.object)[start:stop]]), stop
    return "".join([escape_of(ord(character)) for character in as_str(error.object)[start:stop]]), stop


def xmlcharrefreplace_errors(error: Any, /) -> tuple[Any, int]:
    text, stop = _unencodable(error)
    return "".join([f"&#{ord(character)};" for character in text]), stop


def namereplace_errors(error: Any, /) -> tuple[Any, int]:
    text, stop = _unencodable(error)
    services = needed_unicode_services("the error handler 'namereplace'")
    names = [(services.name_of(ord(character)), character) for character in text]
    return "".join([f"\\N{{{name}}}" if name else escape_of(ord(character)) for name, character in names]), stop


def surrogateescape(error: Any, /) -> tuple[Any, int]:
    if is_instance(error, UnicodeDecodeError):
        start, stop = _span(error)
        data = as_bytes(error.object)[start : min(stop, start + 4)]
        points: list[int] = []
        while len(points) < len(data) and data[len(points)] >= 0x80:
            points.append(0xDC00 + data[len(points)])
        if not points:
            raise error
        return str_from_points(points), start + len(points)
    text, stop = _unencodable(error)
    if [character for character in text if not "\udc80" <= character <= "\udcff"]:
        raise error
    return latin1_as_bytes(str_from_points([ord(character) - 0xDC00 for character in text])), stop


def surrogatepass(error: Any, /) -> tuple[Any, int]:
    is_decoding = is_instance(error, UnicodeDecodeError)
    if not is_decoding and not is_instance(error, UnicodeEncodeError):
        _cannot_handle(error)
    codec = number_of_codec(codec_name(as_str(error.encoding)))
    size = 3 if codec == UTF8_CODEC else wide_unit_size(codec)
    # Without a byte order, the codec would write a mark.
    codec += LITTLE_ENDIAN_CODEC if codec == size else 0
    start, stop = _span(error)
    text = ""
    if size and is_decoding:
        data = as_bytes(error.object)[start : start + size]
        text = data.decode("utf-8", "surrogatepass") if size == 3 else decode_wide(data, codec, "surrogatepass")
    elif size:
        text = as_str(error.object)[start:stop]
    if not text or [character for character in text if not "\ud800" <= character <= "\udfff"]:
        raise error
    if is_decoding:
        return text, start + size
    return text.encode("utf-8", "surrogatepass") if size == 3 else encode_wide(text, codec, "surrogatepass"), stop


def standard_handler(name: str) -> Any:
    if name == "strict":
        return strict_errors
    if name == "ignore":
        return ignore_errors
    if name == "replace":
        return replace_errors
    if name == "backslashreplace":
        return backslashreplace_errors
    if name == "xmlcharrefreplace":
        return xmlcharrefreplace_errors
    if name == "namereplace":
        return namereplace_errors
    if name == "surrogateescape":
        return surrogateescape
    return surrogatepass if name == "surrogatepass" else None


def find_handler(name: str) -> Any:
    handler = registered.get(name) or standard_handler(name)
    if handler is None:
        raise LookupError(f"unknown error handler name '{name}'")
    return handler


def _resumption(position: Any, length: int) -> int:
    index = to_index(position)
    index += length if index < 0 else 0
    if not 0 <= index <= length:
        index_error(f"position {index} from error handler out of bounds")
    return index


def recover_encoding(error: UnicodeEncodeError, errors: str) -> tuple[Any, int]:
    """An exact str to encode or bytes to copy, and the index at which to go on."""
    length = len(error.object)
    result = find_handler(errors)(error)
    if not is_instance(result, tuple) or len(result) != 2 or not isinstance(result[0], (str, bytes)):
        type_error("encoding error handler must return (str/bytes, int) tuple")
    replacement = result[0]
    exact = as_str(replacement) if is_instance(replacement, str) else as_bytes(replacement)
    return exact, _resumption(result[1], length)


def recover_decoding(parts: list[str], error: UnicodeDecodeError, errors: str) -> int:
    """Adds the replacement, and gives the index at which to go on."""
    length = len(error.object)
    result = find_handler(errors)(error)
    if not is_instance(result, tuple) or len(result) != 2 or not is_instance(result[0], str):
        type_error("decoding error handler must return (str, int) tuple")
    parts.append(as_str(result[0]))
    return _resumption(result[1], length)
