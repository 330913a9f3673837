import copy
from collections import UserDict, UserList, UserString
from collections.abc import MutableMapping


class Lower(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.lower(), value)

    def __missing__(self, key):
        return 0


table = Lower({"A": 1}, B=2)
table.setdefault("C", 3)
table |= {"D": 4}
print(table, table["z"], table.get("z"), table.pop("a"), table.copy(), type({"E": 5} | table), copy.copy(table) == table)
print(isinstance(table, MutableMapping), isinstance(table, dict), Lower.fromkeys("XY"), list(table.items()))


class Stack(UserList):
    def top(self):
        return self[-1]


stack = Stack((3, 1)) + [2]
stack += (5,)
stack.sort(reverse=True)
print(stack, stack[:2].top(), ([0] + stack * 2).count(5), stack > [5], stack.pop(), stack.index(3), list(reversed(stack)))

word = UserString("Hello there")
print(repr(word.upper()), type(word[1:]), word.split(), "a " + word, word == "Hello there", word.replace("e", word[0], 1))
print(word.startswith("He"), word.find("t"), len(word), UserString("%d") % 3, int(UserString(42)), word.center(13, "*"))
