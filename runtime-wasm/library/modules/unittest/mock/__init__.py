"""Objects that stand in for others, and record how they are used."""

from ._calls import ANY, DEFAULT, _Call, call, sentinel  # noqa: F401
from ._magic import AsyncMock, MagicMock, NonCallableMagicMock, PropertyMock, mock_open
from ._mocks import InvalidSpecError, Mock, NonCallableMock, seal  # noqa: F401
from ._patching import patch
from ._specs import create_autospec

__all__ = [
    "Mock", "MagicMock", "patch", "sentinel", "DEFAULT", "ANY", "call", "create_autospec", "AsyncMock",
    "NonCallableMock", "NonCallableMagicMock", "mock_open", "PropertyMock", "seal",
]  # fmt: skip
