from __future__ import annotations


def pick[T: Later, U: (int, str) = str, *Ts = *tuple[int], **P = [int]](a: T, *b: *Ts) -> dict[ "k",T|None ]:
    return T


class Later[K, V = list[K]](dict):
    size: Literal["a",  -1] = 0
    if not pick:
        hidden: int

    def kinds[W: K](self):
        return K, V, W.__bound__


if pick: type Pair[A = int] = tuple[A, A]
T, U, Ts, P = pick.__type_params__
print(pick.__type_params__, pick(1) is T, T.__bound__, U.__constraints__, U.__default__, Ts.__default__, P.__default__)
print([type(parameter).__name__ for parameter in pick.__type_params__], T.has_default(), pick.__annotations__)
print(Later.__mro__, Later.__orig_bases__, Later[int, str], Later().kinds(), Later.__dict__["__annotations__"])
print(Pair, Pair.__value__, Pair.__type_params__[0].__default__, Pair[str])
top: list[ int ] = []
print(__annotations__)
