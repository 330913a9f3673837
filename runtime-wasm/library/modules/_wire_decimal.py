"""`Decimal`s in a library's messages. They travel as text."""

from decimal import Decimal
from typing import Any

import _wire as wire

from pydmrtl.intrinsics import is_instance


def get_decimal() -> Decimal:
    tag = wire.peek()
    if tag == wire.INT or tag == wire.BIG_INT:
        return Decimal(wire.get_int())
    wire.read_byte()
    if tag != wire.DECIMAL and tag != wire.STR:
        wire.wrong_tag("Decimal", tag)
    try:
        return Decimal(wire.read_text())
    except ArithmeticError:
        return wire.refuse(" is not a valid Decimal")


def put_decimal(value: Any) -> None:
    if not is_instance(value, Decimal):
        wire.wrong_value("Decimal", value)
    wire.write_text(wire.DECIMAL, str(value))
