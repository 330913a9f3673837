import contextlib
import copy
import types
from collections import abc, deque, namedtuple
from collections.abc import Callable, Iterable, MutableMapping, Sequence, Set


class Lower(MutableMapping):
    def __init__(self):
        self.data = {}

    def __getitem__(self, key):
        return self.data[key.lower()]

    def __setitem__(self, key, value):
        self.data[key.lower()] = value

    def __delitem__(self, key):
        del self.data[key.lower()]

    def __iter__(self):
        return iter(self.data)

    def __len__(self):
        return len(self.data)


class Squares(Sequence[int]):
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return range(3)[index] ** 2


table = Lower()
table.update({"A": 1}, B=2)
print(table.get("a"), table.pop("b"), list(table.items()), table == {"a": 1}, table.keys() & {"a"}, "A" in table)
print(list(Squares()), Squares().index(4), list(reversed(Squares())), Callable[[int], str], Iterable[int])
for value in ([], "", {}, deque(), {}.keys(), iter(()), len, table):
    print(*[int(isinstance(value, kind)) for kind in (Iterable, Sequence, abc.Mapping, Set, abc.Hashable, abc.Iterator, Callable)])
match table, Squares():
    case {"a": one}, [_, *rest]:
        print(one, rest)


class Node:
    __slots__ = ("tag", "__dict__")

    def __init__(self):
        self.tag, self.items, self.me = "t", [[1], {2}], self


class Stack(list):
    def __getstate__(self):
        return {**super().__getstate__(), "copied": True}


node, stack = Node(), Stack([[1]])
stack.note = [0]
deep, shallow, other = copy.deepcopy(node), copy.copy(node), copy.deepcopy(stack)
print(deep.me is deep, deep.items, deep.items[0] is node.items[0], shallow.items is node.items, deep.tag, other, vars(other))
print(copy.deepcopy(namedtuple("P", "x")([1])), copy.deepcopy(deque([1], 2)), copy.replace(types.SimpleNamespace(a=1), b=2))
print(isinstance(lambda: 0, types.FunctionType), types.MethodType(len, "ab")(), types.new_class("K", (Sequence[int],)).__bases__)


@contextlib.contextmanager
def tagged(name):
    print("in", name)
    try:
        yield name
    except KeyError:
        print("caught")
    finally:
        print("out", name)


with contextlib.suppress(ValueError), contextlib.ExitStack() as exits:
    exits.callback(print, "last")
    print(exits.enter_context(tagged("a")))
    with tagged("b"):
        raise KeyError
    raise ValueError
tagged("c")(print)("decorated")
