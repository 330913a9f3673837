"""The search function of the built-in codecs."""

from typing import Any

from pydmrtl.codecs import codec_name

_found: dict[str, Any] = {}


class CodecRegistryError(LookupError, SystemError):
    pass


def normalize_encoding(encoding: Any) -> str:
    """Joins the runs of letters, digits and dots with underscores, and drops what is not ASCII."""
    text = encoding if isinstance(encoding, str) else str(encoding, "ascii")
    words = "".join([letter if letter.isalnum() or letter == "." else " " for letter in text]).split()
    return "_".join(words).encode("ascii", "ignore").decode()


def search_function(encoding: str) -> Any:
    """A `CodecInfo`, or `None`."""
    from ._infos import make_info

    name = codec_name(encoding)
    if name and name not in _found:
        _found[name] = make_info(name)
    return _found.get(name)
