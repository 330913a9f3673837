"""What the codecs and `re` need of `unicodedata`.

Its tables are too large to link wherever an encoding, an error handler or a pattern is not a constant. So the compiler
imports this module only in a program whose text has `namereplace`, `idna` or a named escape.
"""

from typing import Any

import _textcodecs.handled  # type: ignore[import-not-found]

from pydmrtl.codecs import install_handled_coding, install_unicode_services


class _Services:
    def character_named(self, name: str) -> str:
        from unicodedata._naming import text_named  # type: ignore[import-not-found]

        text: str = text_named(name)
        return text if len(text) == 1 else ""

    def name_of(self, point: int) -> Any:
        from unicodedata._naming import name_of

        return name_of(point)

    def encode_idna(self, text: str, errors: str) -> Any:
        from _textcodecs.idna import encode_idna  # type: ignore[import-not-found]

        return encode_idna(text, errors)

    def decode_idna(self, data: bytes, errors: str) -> Any:
        from _textcodecs.idna import decode_idna

        return decode_idna(data, errors)


install_unicode_services(_Services())
install_handled_coding(_textcodecs.handled)
