"""A scanner that leaves objects, arrays and strings to its decoder's `parse_` attributes, so they can be replaced."""

from typing import Any

from ._reading import Reader, Scanner, fail


def _value(reader: Reader, scan_once: Any, text: str, index: int) -> Any:
    try:
        value, reader.end = scan_once(text, index)
    except StopIteration as missing:
        index = missing.value
    else:
        return value
    fail("Expecting value", text, index)


def JSONArray(s_and_end: Any, scan_once: Any) -> tuple[list[Any], int]:
    """Reads from after a `[`. Gives the list, and the index after it."""
    text, start = s_and_end
    reader, items = Reader(True), []
    index = reader.first_item(text, start, 0x5D)
    while index >= 0:
        items.append(_value(reader, scan_once, text, index))
        index = reader.next_item(text, 0x5D)
    return items, reader.end


def JSONObject(
    s_and_end: Any, strict: Any, scan_once: Any, object_hook: Any, object_pairs_hook: Any, memo: Any = None
) -> tuple[Any, int]:
    """Reads from after a `{`. Gives the value, and the index after it."""
    text, start = s_and_end
    reader, pairs = Reader(bool(strict)), []
    index = reader.first_item(text, start, 0x7D)
    while index >= 0:
        key = reader.key(text, index)
        pairs.append((key, _value(reader, scan_once, text, reader.end)))
        index = reader.next_item(text, 0x7D)
    if object_pairs_hook is not None:
        return object_pairs_hook(pairs), reader.end
    return dict(pairs) if object_hook is None else object_hook(dict(pairs)), reader.end


def py_make_scanner(context: Any) -> Any:
    plain = Scanner(context)
    parse_object, parse_array, parse_string = context.parse_object, context.parse_array, context.parse_string

    def scan_once(string: Any, idx: Any) -> Any:
        opening = string[idx : idx + 1]
        if opening == "{":
            hooks = plain.object_hook, plain.object_pairs_hook
            return parse_object((string, idx + 1), plain.strict, scan_once, *hooks, context.memo)
        if opening == "[":
            return parse_array((string, idx + 1), scan_once)
        return parse_string(string, idx + 1, plain.strict) if opening == '"' else plain(string, idx)

    return scan_once
