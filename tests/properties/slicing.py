from cases import ROUNDS, below, pick, show


def bound():
    return pick((None, below(21) - 10, below(21) - 10, below(21) - 10, pick((2**31, -(2**32), 2**63, -(2**70)))))


def assigned(items, part, new):
    items[part] = new
    return items


def deleted(items, part):
    del items[part]
    return items


for _ in range(ROUNDS):
    size, start, stop, step = below(9), bound(), bound(), pick((None, 1, -1, 2, -3, bound()))
    part, text = slice(start, stop, step), "".join([pick(pick(("ab", "abé", "a€😀"))) for _ in range(size)])
    print(size, part, ascii(text))
    show("get", lambda: (text[start:stop:step], text[start:stop], text.encode()[part], tuple(text)[part]))
    show("lists", lambda: (list(range(size))[part], [0.5 * i for i in range(size)][part], [c == "a" for c in text][part]))
    show("range", lambda: (part.indices(size), range(5, 5 - 3 * size, -3)[part], range(2**65)[part]))
    new = list(range(20, 20 + below(4)))
    show("set", lambda: (assigned(list(range(size)), part, new), assigned(bytearray(range(size)), part, new)))
    show("self", lambda: assigned(same := list(range(size)), part, same))
    show("delete", lambda: (deleted(list(text), part), deleted(bytearray(range(size)), part)))
    show("view", lambda: memoryview(bytes(range(size)))[part].tolist())
    needle = pick(("", "a", "ab", "é", "😀"))
    show("search", lambda: [search(needle, start, stop) for search in (text.find, text.rfind, text.count)])
    show("ends", lambda: (text.startswith(needle, start, stop), text.endswith(needle, start, stop)))
    show("index", lambda: list(text).index("a", start or 0, stop or 0))
    show("item", lambda: (text[start or 0], list(text)[start or 0]))
