"""Reading Python literals. There are no syntax trees, since there is no compiler while a program runs."""

from typing import Any, NoReturn

from _expressions import parse as _parse  # type: ignore[import-not-found]


def _malformed(node: Any) -> NoReturn:
    shown = f"Name(id={node.text!r}, ctx=Load())" if node.kind == "Name" else f"{node.kind}(...)"
    raise ValueError(f"malformed node or string on line {node.line}: {shown}")


def _number(node: Any) -> Any:
    if node.kind != "Constant" or type(node.value) not in (int, float, complex):
        _malformed(node)
    return node.value


def _signed_number(node: Any) -> Any:
    if node.kind == "UnaryOp" and node.text in "+-":
        return _number(node.parts[0]) if node.text == "+" else -_number(node.parts[0])
    return _number(node)


def _value(node: Any) -> Any:
    kind, parts = node.kind, node.parts
    if kind == "Constant":
        return node.value
    if kind == "Dict":
        return {_value(pair.parts[0]): _value(pair.parts[1]) for pair in parts}
    if kind == "List" or kind == "Tuple" or kind == "Set":
        items = [_value(part) for part in parts]
        return items if kind == "List" else tuple(items) if kind == "Tuple" else set(items)
    if kind == "Call" and len(parts) == 1 and parts[0].kind == "Name" and parts[0].text == "set":
        return set()
    if kind == "BinOp" and node.text in "+-":
        real, imaginary = _signed_number(parts[0]), _number(parts[1])
        if not isinstance(real, complex) and isinstance(imaginary, complex):
            return real + imaginary if node.text == "+" else real - imaginary
    return _signed_number(node)


def literal_eval(node_or_string: Any) -> Any:
    """The value of a string, number, tuple, list, dict, set, bool or None that is written as in Python."""
    if not isinstance(node_or_string, str):
        raise ValueError(f"malformed node or string: {node_or_string!r}")
    return _value(_parse(node_or_string))
