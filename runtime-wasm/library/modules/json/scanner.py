"""Makes the function with which a decoder reads one value."""

from ._reading import Scanner

__all__ = ["make_scanner"]

make_scanner = c_make_scanner = py_make_scanner = Scanner
