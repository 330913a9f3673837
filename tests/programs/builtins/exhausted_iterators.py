class Numbered(enumerate):
    def __next__(self):
        return super().__next__()[::-1]


def drain(iterator):
    items = []
    try:
        while True:
            items.append(next(iterator))
    except StopIteration as stop:
        print(items, stop.args, next(iterator, "still empty"))


for source in ([1], (2,), "ab", b"c", bytearray(b"d"), memoryview(b"e"), range(2), {3}, {4: 5}, {6: 7}.items()):
    drain(iter(source))
drain(reversed([1, 2]))
drain(reversed("ab"))
drain(zip("ab", range(5)))
drain(map(abs, [-1]))
drain(filter(None, [0, 1]))
drain(Numbered("xy"))
drain(iter([0, 1, 2].pop, 0))
