import typing
from typing import (Annotated, Any, Callable, ClassVar, Dict, Generic, List, Literal, NamedTuple, NewType, NotRequired,
                    Optional, ParamSpec, Protocol, SupportsInt, Tuple, TypedDict, TypeVar, TypeVarTuple, Union,
                    get_args, get_origin, get_type_hints, runtime_checkable)

T = TypeVar("T")
K = TypeVar("K", bound=int, covariant=True)
P = ParamSpec("P")
Ts = TypeVarTuple("Ts")


class Point(NamedTuple):
    "A point."
    x: int
    y: float = 0.5

    def norm(self):
        return self.x + self.y


class Box(Generic[T]):
    def __init__(self, item: T):
        self.item = item


class IntBox(Box[int]):
    size: ClassVar[int] = 1
    other: Optional["IntBox"]


class Movie(TypedDict):
    title: str
    year: NotRequired[int]


class Rated(Movie, total=False):
    stars: Annotated[int, "of 5"]


@runtime_checkable
class Closes(Protocol):
    def close(self): ...


class Door:
    def close(self):
        pass


class Gate(Closes):
    pass


class Names(List[str]):
    pass


def attempt(action):
    try:
        print(action())
    except (TypeError, AttributeError) as error:
        print(type(error).__name__, error)


def hinted(a: int, b: list[str] | None = None) -> None: ...


type Pair[A] = tuple[A, A]
p = Point(1)
print(p, p.norm(), p._replace(y=2), Point._fields, Point._field_defaults, Point.__doc__, Point.__annotations__)
print(NamedTuple("Row", [("a", int)])(3), Point.__bases__, Box.__mro__, Box.__parameters__, IntBox.__orig_bases__)
print(Box[int](2).item, Box[int](2).__orig_class__, Box[T][str], Dict[K, List[T]][int, str], dict[str, T][int])
print(Optional[int], Union[int, str, None], List["Box"], Callable[[int, T], str][bytes], Callable[..., Any], Tuple[()])
print(Literal[1, "a", Literal[1]], Annotated[int, "x"], Callable[P, T][[int], str], tuple[int, *Ts][str, bytes], K, P.args)
print(get_origin(List[int]), get_args(Callable[[int], str]), get_origin(int | None) is Union, get_args(dict[str, int]))
print(Rated(title="x"), sorted(Rated.__required_keys__), sorted(Rated.__optional_keys__), get_type_hints(Rated))
print(get_type_hints(hinted), get_type_hints(IntBox), Union[int, str] == str | int, List[int] == List[int], (T | None)[int])
print(isinstance(Door(), Closes), isinstance(1, Closes), issubclass(Door, Closes), isinstance(Gate(), Closes))
print(isinstance(1.5, SupportsInt), isinstance([], List), Names("ab"), Names.__mro__, NewType("Id", int)(4), Any)
print(Pair, Pair[int], Pair.__value__, Pair | None, K.__bound__, T.has_default(), typing.cast(int, "s"), list[None])
for action in (Closes, lambda: Box[int, str], lambda: isinstance([], list[int]), lambda: list[int][str], List,
               lambda: isinstance({}, Movie), lambda: Optional[int, str], lambda: IntBox[int], lambda: int | 3):
    attempt(action)
