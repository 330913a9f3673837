"""What `asyncio` and `logging` know of each other. A program that imports only one does not link the other."""

from typing import Any

loop: Any = None
task: Any = None
get_logger: Any = None
