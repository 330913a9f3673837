"""The Unicode character database."""

from typing import Any

from pydmrtl.buffers import buffer_bytes
from pydmrtl.errors import key_error, type_error, type_name, value_error
from pydmrtl.intrinsics import UNBOUND, is_instance, text_at, text_len
from pydmrtl.markers import Small
from pydmrtl.primitives.text import bytes_as_latin1, str_from_char, str_isascii
from pydmrtl.strings import as_str, str_parameter

from . import _properties
from ._normalizing import combining_class, decomposition_text, normalized
from ._unpacking import Property

__native__ = True

unidata_version = _properties.VERSION

_category = Property()
_bidirectional = Property()
_width = Property()
_mirrored = Property()
_numeric = Property()


def _point(character: Any, parameter: str) -> Small:
    if not is_instance(character, str):
        type_error(
            f"{parameter} must be a unicode character, not {'None' if character is None else type_name(character)}"
        )
    text = as_str(character)
    if text_len(text) != 1:
        described = parameter.replace("() ", "(): ")
        type_error(f"{described} must be a unicode character, not a string of length {text_len(text)}")
    return text_at(text, 0)


def _or_fail(default: Any, complaint: str) -> Any:
    if default is UNBOUND:
        value_error(complaint)
    return default


def category(chr: Any, /) -> str:
    return _category.label(_properties.CATEGORY, _point(chr, "category() argument"))


def bidirectional(chr: Any, /) -> str:
    return _bidirectional.label(_properties.BIDIRECTIONAL, _point(chr, "bidirectional() argument"))


def east_asian_width(chr: Any, /) -> str:
    return _width.label(_properties.EAST_ASIAN_WIDTH, _point(chr, "east_asian_width() argument"))


def mirrored(chr: Any, /) -> int:
    return int(_mirrored.label(_properties.MIRRORED, _point(chr, "mirrored() argument")) == "1")


def combining(chr: Any, /) -> int:
    return combining_class(_point(chr, "combining() argument"))


def decomposition(chr: Any, /) -> str:
    return decomposition_text(_point(chr, "decomposition() argument"))


def decimal(chr: Any, default: Any = UNBOUND, /) -> Any:
    character = str_from_char(_point(chr, "decimal() argument 1"))
    return int(character) if character.isdecimal() else _or_fail(default, "not a decimal")


def digit(chr: Any, default: Any = UNBOUND, /) -> Any:
    point = _point(chr, "digit() argument 1")
    if not str_from_char(point).isdigit():
        return _or_fail(default, "not a digit")
    return text_at(_numeric.label(_properties.NUMERIC, point), 0) - 0x30


def numeric(chr: Any, default: Any = UNBOUND, /) -> Any:
    label = _numeric.label(_properties.NUMERIC, _point(chr, "numeric() argument 1"))
    return float(label) if label else _or_fail(default, "not a numeric character")


def _normalize(form: str, text: str) -> str:
    if not text:
        return text
    if form != "NFC" and form != "NFD" and form != "NFKC" and form != "NFKD":
        value_error("invalid normalization form")
    return text if str_isascii(text) else normalized(text, "K" in form, "C" in form)


def normalize(form: Any, unistr: Any, /) -> str:
    """Gives a str in the form NFC, NFD, NFKC or NFKD."""
    return _normalize(str_parameter(form, "normalize() argument 1"), str_parameter(unistr, "normalize() argument 2"))


def is_normalized(form: Any, unistr: Any, /) -> bool:
    checked = str_parameter(form, "is_normalized() argument 1")
    text = str_parameter(unistr, "is_normalized() argument 2")
    return _normalize(checked, text) == text


def name(chr: Any, default: Any = UNBOUND, /) -> Any:
    from ._naming import name_of

    return name_of(_point(chr, "name() argument 1")) or _or_fail(default, "no such name")


def lookup(name: Any, /) -> str:
    """The character, or the sequence, that has this name or alias."""
    from ._naming import text_named

    wanted = as_str(name) if is_instance(name, str) else bytes_as_latin1(buffer_bytes(name))
    if text_len(wanted) > 256:
        key_error("name too long")
    found = text_named(wanted)
    if not found:
        key_error(f"undefined character name '{wanted}'")
    return found
