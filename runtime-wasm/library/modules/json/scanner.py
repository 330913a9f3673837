"""Makes the function with which a decoder reads one value."""

from . import _hooked
from ._reading import Scanner

__all__ = ["make_scanner"]

make_scanner = c_make_scanner = Scanner
py_make_scanner = _hooked.py_make_scanner
