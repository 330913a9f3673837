"""Sequences of numbers of one machine type."""

import _collections_abc

from pydmrtl.arrays import Array

array = ArrayType = Array
typecodes = "bBuwhHiIlLqQfd"

_collections_abc.MutableSequence.register(array)
