"""Reading the annotations of functions, classes and modules."""

import _typing  # type: ignore[import-not-found]
from enum import IntEnum
from typing import Any

import _annotations  # type: ignore[import-not-found]

__all__ = [
    "Format",
    "ForwardRef",
    "call_annotate_function",
    "get_annotate_from_class_namespace",
    "get_annotations",
    "annotations_to_string",
    "type_repr",
]


class Format(IntEnum):
    VALUE = 1
    VALUE_WITH_FAKE_GLOBALS = 2
    FORWARDREF = 3
    STRING = 4


ForwardRef = _typing.ForwardRef
annotations_to_string = _annotations.annotations_to_string
call_annotate_function = _annotations.call_annotate_function
get_annotations = _annotations.get_annotations
type_repr = _annotations.type_repr


def get_annotate_from_class_namespace(obj: Any) -> Any:
    """For a metaclass, which has only the namespace of the class that it is about to make."""
    return obj["__annotate__"] if "__annotate__" in obj else obj.get("__annotate_func__")
