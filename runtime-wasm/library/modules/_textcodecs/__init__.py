"""The text codecs that the core lacks. A `name` is one that `pydmrtl.codecs.codec_name` gives.

Each is imported where it is needed, so that a program whose encodings are constants links only those.
"""

from typing import Any, NoReturn

from pydmrtl.codecs import name_has_part, needed_unicode_services
from pydmrtl.errors import not_implemented
from pydmrtl.markers import keyed
from pydmrtl.primitives.text import str_concat, str_equal

registry: Any = None
"""The module `_codecs`, once the program has registered a search function."""

_TRANSFORMS = " base64_codec bz2_codec hex_codec quopri_codec rot_13 uu_codec zlib_codec "


@keyed("name")
def is_transform(name: str) -> bool:
    return name_has_part(_TRANSFORMS, str_concat(" ", str_concat(name, " ")))


def refuse(name: str, encoding: str, verb: str) -> NoReturn:
    if not name:
        raise LookupError("unknown encoding: " + encoding)
    if is_transform(name):
        raise LookupError(f"'{encoding}' is not a text encoding; use codecs.{verb}() to handle arbitrary codecs")
    if name == "undefined":
        raise UnicodeError("undefined encoding")
    not_implemented(f"the encoding '{encoding}' is not supported")


@keyed("name")
def encode_other(text: str, name: str, encoding: str, errors: str) -> Any:
    if str_equal(name, "unicode_escape") or str_equal(name, "raw_unicode_escape"):
        from .escapes import encode_escapes

        return encode_escapes(text, str_equal(name, "raw_unicode_escape"))
    if str_equal(name, "utf_7"):
        from .utf7 import encode_utf7

        return encode_utf7(text)
    if str_equal(name, "punycode"):
        from .punycode import encode_punycode

        return encode_punycode(text)
    if str_equal(name, "idna"):
        return needed_unicode_services("the encoding 'idna'").encode_idna(text, errors)
    if str_equal(name, "") and registry is not None:
        return registry._encode_registered(text, encoding, errors)
    from .charmaps import encode_mapped, encoding_page

    return encode_mapped(text, errors, encoding_page(name) or refuse(name, encoding, "encode"))


@keyed("name")
def decode_other(data: bytes, name: str, encoding: str, errors: str) -> Any:
    if str_equal(name, "unicode_escape") or str_equal(name, "raw_unicode_escape"):
        from .escapes import decode_escapes

        return decode_escapes(data, errors, str_equal(name, "raw_unicode_escape"), True)[0]
    if str_equal(name, "utf_7"):
        from .utf7 import decode_utf7

        return decode_utf7(data, errors, True)[0]
    if str_equal(name, "punycode"):
        from .punycode import decode_punycode

        return decode_punycode(data, errors)
    if str_equal(name, "idna"):
        return needed_unicode_services("the encoding 'idna'").decode_idna(data, errors)
    if str_equal(name, "") and registry is not None:
        return registry._decode_registered(data, encoding, errors)
    from .charmaps import decode_mapped, decoding_page

    return decode_mapped(data, errors, decoding_page(name) or refuse(name, encoding, "decode"))
