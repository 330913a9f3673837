"""How values appear in failure messages."""

from typing import Any

_MAX_LENGTH = 80
_PLACEHOLDER = 12
_KEPT = 5
_KEPT_OF_DIFFERENCE = 41


def strclass(cls: Any) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def safe_repr(obj: Any, short: bool = False) -> str:
    try:
        text = repr(obj)
    except Exception:
        text = object.__repr__(obj)
    return text[:_MAX_LENGTH] + " [truncated]..." if short and len(text) >= _MAX_LENGTH else text


def _without_middle(text: str, head: int, tail: int) -> str:
    omitted = len(text) - head - tail
    return f"{text[:head]}[{omitted} chars]{text[len(text) - tail :]}" if omitted > _PLACEHOLDER else text


def _side_by_side(left: str, between: str, right: str) -> str:
    """Two reprs, shortened so as to keep the place where they start to differ."""
    longest = max(len(left), len(right))
    if longest <= _MAX_LENGTH:
        return f"{left}{between}{right}"
    same = 0
    while same < len(left) and same < len(right) and left[same] == right[same]:
        same += 1
    start, left, right = left[:same], left[same:], right[same:]
    room = _MAX_LENGTH - (longest - same + _KEPT + _PLACEHOLDER)
    if room <= _KEPT:
        left, right = (
            _without_middle(left, _KEPT_OF_DIFFERENCE, _KEPT),
            _without_middle(right, _KEPT_OF_DIFFERENCE, _KEPT),
        )
    start = _without_middle(start, _KEPT, max(room, _KEPT))
    return f"{start}{left}{between}{start}{right}"
