"""The `doctest_namespace` fixture."""

from typing import Any

from .examples import namespace
from .fixtures import built_in


@built_in("session")
def doctest_namespace() -> dict[str, Any]:
    return namespace
