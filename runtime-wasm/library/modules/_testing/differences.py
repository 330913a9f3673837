"""Says how the two sides of a failed `==` differ."""

from typing import Any

from pydmrtl.intrinsics import is_instance
from pydmrtl.testing import abridged, guarded_repr

MAX_LISTED = 8

explained = ""
"""The message of the last comparison that failed. The command shows the texts below as a diff."""
left_text = ""
right_text = ""
are_reprs = False


def explain(text: str, left: Any, right: Any) -> str:
    global explained, left_text, right_text, are_reprs
    are_reprs = True
    if is_instance(left, str) and is_instance(right, str):
        left_text, right_text, are_reprs = left, right, False
    elif type(left) is type(right):
        left_text, right_text = guarded_repr(left), guarded_repr(right)
    else:
        left_text = right_text = ""
    try:
        text += details(left, right)
    except Exception:
        text += "\n  (the values could not be compared item by item)"
    explained = text
    return text


def shown(value: Any) -> str:
    return abridged(guarded_repr(value))


def details(left: Any, right: Any) -> str:
    if is_instance(left, list) or is_instance(left, tuple):
        if is_instance(right, list) or is_instance(right, tuple):
            return of_sequences(left, right)
    elif is_instance(left, dict):
        if is_instance(right, dict):
            return of_dicts(left, right)
    elif is_instance(left, set) or is_instance(left, frozenset):
        if is_instance(right, set) or is_instance(right, frozenset):
            return extra_members("left", left, right) + extra_members("right", right, left)
    return ""


def more_items(side: str, count: int) -> str:
    return f"\n  {side} contains " + ("one more item" if count == 1 else f"{count} more items")


def of_sequences(left: Any, right: Any) -> str:
    text, common = "", min(len(left), len(right))
    for index in range(common):
        if left[index] != right[index]:
            text = f"\n  At index {index} diff: {shown(left[index])} != {shown(right[index])}"
            break
    if len(left) > common:
        text += more_items("Left", len(left) - common) + ", first extra item: " + shown(left[common])
    if len(right) > common:
        text += more_items("Right", len(right) - common) + ", first extra item: " + shown(right[common])
    return text


def listing(heading: str, lines: list[str]) -> str:
    if not lines:
        return ""
    text = heading + ":"
    for index in range(min(len(lines), MAX_LISTED)):
        text += "\n  " + lines[index]
    return text + "\n  ..." if len(lines) > MAX_LISTED else text


def entry(table: Any, key: Any) -> str:
    return "{" + shown(key) + ": " + shown(table[key]) + "}"


def extra_entries(side: str, table: Any, other: Any) -> str:
    lines = [entry(table, key) for key in table if key not in other]
    return listing(more_items(side, len(lines)), lines)


def of_dicts(left: Any, right: Any) -> str:
    lines = [entry(left, key) + " != " + entry(right, key) for key in left if key in right and left[key] != right[key]]
    return (
        listing("\n  Differing items", lines) + extra_entries("Left", left, right) + extra_entries("Right", right, left)
    )


def extra_members(side: str, members: Any, others: Any) -> str:
    return listing(f"\n  Extra items in the {side} set", [shown(item) for item in members if item not in others])
