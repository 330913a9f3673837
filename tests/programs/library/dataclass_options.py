from dataclasses import KW_ONLY, FrozenInstanceError, InitVar, asdict, astuple, dataclass, field, fields
from dataclasses import is_dataclass, replace
from typing import ClassVar


@dataclass(order=True, frozen=True)
class Point:
    x: int
    y: float = 0.5


@dataclass
class Route:
    made: ClassVar[int] = 0
    name: str
    scale: InitVar[int] = 1
    stops: list[Point] = field(default_factory=list)
    length: int = field(init=False, compare=False)
    _: KW_ONLY
    secret: str = field(default="", repr=False, metadata={"unit": "none"})

    def __post_init__(self, scale):
        Route.made += 1
        self.length = len(self.stops) * scale


@dataclass
class Loop(Route):
    laps: int = 2
    name: str = "loop"


@dataclass(slots=True, unsafe_hash=True, kw_only=True)
class Wide:
    a: int
    b: int = 2
    c: int = 3
    d: int = 4
    e: int = field(default=5, init=False)


p = Point(1)
print(p, Point(y=2, x=3), p == Point(1, 0.5), p == (1, 0.5), p < Point(1, 1), p >= Point(2), hash(p) == hash((1, 0.5)))
print(sorted({Point(2), p, Point(1)}), replace(p, y=9), Point.__match_args__, Point.y)
for attempt in (lambda: setattr(p, "x", 2), lambda: setattr(p, "z", 2), lambda: delattr(p, "y")):
    try:
        attempt()
    except FrozenInstanceError as error:
        print(error)

route = Route("r", 3, [p], secret="s")
print(route, Route("a").stops is Route("a").stops, Route.made, Route.__hash__, Loop(laps=3))
print(asdict(route), astuple(route), replace(route, name="q"))
print([(f.name, f.type, f.init, f.kw_only, dict(f.metadata)) for f in fields(Point) + fields(route)[2:]])
print(is_dataclass(Route), is_dataclass(route), is_dataclass(1), is_dataclass(int))
route.stops.append(route)
print(route)

wide = Wide(a=1, d=0)
print(wide, Wide.__slots__, hasattr(wide, "__dict__"), hash(wide) == hash((1, 2, 3, 0, 5)), astuple(wide))
