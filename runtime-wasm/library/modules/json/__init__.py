"""Reads and writes JSON."""

from typing import Any

from pydmrtl.buffers import buffer_bytes, is_byte_string
from pydmrtl.codecs import decode_numbered, number_of_codec
from pydmrtl.errors import type_error, type_name
from pydmrtl.intrinsics import is_instance, text_at, text_len
from pydmrtl.primitives.text import str_join
from pydmrtl.strings import as_str

from ._reading import fail
from ._writing import Writer
from .decoder import JSONDecodeError, JSONDecoder
from .encoder import JSONEncoder

__all__ = ["dump", "dumps", "load", "loads", "JSONDecoder", "JSONDecodeError", "JSONEncoder"]
__version__ = "2.0.9"


def dumps(
    obj: Any,
    *,
    skipkeys: Any = False,
    ensure_ascii: Any = True,
    check_circular: Any = True,
    allow_nan: Any = True,
    cls: Any = None,
    indent: Any = None,
    separators: Any = None,
    default: Any = None,
    sort_keys: Any = False,
    **kw: Any,
) -> Any:
    """Gives a value as JSON text."""
    return (JSONEncoder if cls is None else cls)(
        skipkeys=skipkeys,
        ensure_ascii=ensure_ascii,
        check_circular=check_circular,
        allow_nan=allow_nan,
        indent=indent,
        separators=separators,
        default=default,
        sort_keys=sort_keys,
        **kw,
    ).encode(obj)


def dump(
    obj: Any,
    fp: Any,
    *,
    skipkeys: Any = False,
    ensure_ascii: Any = True,
    check_circular: Any = True,
    allow_nan: Any = True,
    cls: Any = None,
    indent: Any = None,
    separators: Any = None,
    default: Any = None,
    sort_keys: Any = False,
    **kw: Any,
) -> None:
    """Writes a value to a text file as JSON."""
    encoder = (JSONEncoder if cls is None else cls)(
        skipkeys=skipkeys,
        ensure_ascii=ensure_ascii,
        check_circular=check_circular,
        allow_nan=allow_nan,
        indent=indent,
        separators=separators,
        default=default,
        sort_keys=sort_keys,
        **kw,
    )
    if cls is not None:
        for chunk in encoder.iterencode(obj):
            fp.write(chunk)
        return
    writer = Writer(encoder, False)
    try:
        writer.write(obj, writer.margin)
    finally:
        # CPython writes as it goes, so the file gets what came before an error.
        if writer.parts:
            fp.write(str_join("", writer.parts))


def detect_encoding(b: Any) -> str:
    """Tells by a byte order mark, or by where the first characters, which are ASCII, have zeros."""
    start = buffer_bytes(b)[:4]
    if start == b"\xff\xfe\0\0" or start == b"\0\0\xfe\xff":
        return "utf-32"
    if start[:2] == b"\xff\xfe" or start[:2] == b"\xfe\xff":
        return "utf-16"
    if start[:3] == b"\xef\xbb\xbf":
        return "utf-8-sig"
    if (len(start) != 2 and len(start) != 4) or (start[0] and start[1]):
        return "utf-8"
    if start[0]:
        return "utf-32-le" if start[2:] == b"\0\0" else "utf-16-le"
    return "utf-32-be" if len(start) == 4 and not start[1] else "utf-16-be"


def load(
    fp: Any,
    *,
    cls: Any = None,
    object_hook: Any = None,
    parse_float: Any = None,
    parse_int: Any = None,
    parse_constant: Any = None,
    object_pairs_hook: Any = None,
    **kw: Any,
) -> Any:
    """Reads the JSON that a file holds."""
    return loads(
        fp.read(),
        cls=cls,
        object_hook=object_hook,
        parse_float=parse_float,
        parse_int=parse_int,
        parse_constant=parse_constant,
        object_pairs_hook=object_pairs_hook,
        **kw,
    )


def loads(
    s: Any,
    *,
    cls: Any = None,
    object_hook: Any = None,
    parse_float: Any = None,
    parse_int: Any = None,
    parse_constant: Any = None,
    object_pairs_hook: Any = None,
    **kw: Any,
) -> Any:
    """Gives the value of JSON text."""
    if is_instance(s, str):
        text = as_str(s)
        if text_len(text) and text_at(text, 0) == 0xFEFF:
            fail("Unexpected UTF-8 BOM (decode using utf-8-sig)", text, 0)
    elif is_byte_string(s):
        # `decode` with a computed name would link every codec.
        codec = number_of_codec(detect_encoding(s).replace("-", "_"))
        text = decode_numbered(buffer_bytes(s), codec, "surrogatepass")
    else:
        type_error(f"the JSON object must be str, bytes or bytearray, not {type_name(s)}")
    if cls is None:
        return JSONDecoder(
            object_hook=object_hook,
            parse_float=parse_float,
            parse_int=parse_int,
            parse_constant=parse_constant,
            object_pairs_hook=object_pairs_hook,
            **kw,
        ).decode(text)
    # A subclass need not take the options that are not used.
    if object_hook is not None:
        kw["object_hook"] = object_hook
    if object_pairs_hook is not None:
        kw["object_pairs_hook"] = object_pairs_hook
    if parse_float is not None:
        kw["parse_float"] = parse_float
    if parse_int is not None:
        kw["parse_int"] = parse_int
    if parse_constant is not None:
        kw["parse_constant"] = parse_constant
    return cls(**kw).decode(text)
