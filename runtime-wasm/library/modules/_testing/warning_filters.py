"""The `filterwarnings` mark."""

import warnings
from typing import Any

from . import warned  # noqa: F401  Its automatic fixture, which restores the filters, must come first.
from .fixtures import built_in
from .outcomes import UsageError

CATEGORIES = (
    Warning, UserWarning, DeprecationWarning, PendingDeprecationWarning, SyntaxWarning, RuntimeWarning, FutureWarning,
    ImportWarning, UnicodeWarning, BytesWarning, ResourceWarning, EncodingWarning,
)  # fmt: skip


def category_named(name: str) -> Any:
    for category in CATEGORIES:
        if category.__name__ == (name or "Warning"):
            return category
    if "." not in name:
        raise UsageError(f"unknown warning category: {name!r}")
    import importlib

    module, _, attribute = name.rpartition(".")
    return getattr(importlib.import_module(module), attribute)


def apply_filter(text: str) -> None:
    """The text is `action:message:category:module:line`."""
    action, message, category, module, line = ([part.strip() for part in text.split(":")] + [""] * 4)[:5]
    warnings.filterwarnings(action or "default", message, category_named(category), module, int(line or 0))  # type: ignore[arg-type]


@built_in(autouse=True)
def _marked_filters(request: Any) -> None:
    for mark in reversed(request.node.iter_markers("filterwarnings")):
        for text in mark.args:
            apply_filter(text)
