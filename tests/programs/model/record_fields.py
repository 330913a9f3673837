import dataclasses
import sys
from collections import namedtuple

Span = namedtuple("Span", "start, stop label", defaults=["none"])


@dataclasses.dataclass(order=True, frozen=True)
class Wide:
    a: int
    b: float
    c: str = "c"
    d: tuple = ()
    e: bool = False
    f: list = dataclasses.field(default_factory=list, kw_only=True)


print(Span(1, stop=2.5), Span(label="x", stop=1, start=0), Span(1, 2), Span(1, 2, 3))
print(Wide(1, b=2.0, f=[3]), Wide(1, 2.0) < Wide(1, 2.0, e=True), Wide(1, 2.0) == Wide(1, 2.0), dataclasses.replace(Wide(1, 2.0), c=""))
for action in (lambda: Span(1), lambda: Span(1, 2, 3, 4), lambda: Span(1, 2, start=1), lambda: Span(1, 2, other=1), Span):
    try:
        action()
    except TypeError as error:
        print(error)
