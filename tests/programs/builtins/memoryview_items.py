def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Lender:
    def __init__(self):
        self.data = bytearray(b"lent")

    def __buffer__(self, flags):
        print("lend", flags)
        return memoryview(self.data)

    def __release_buffer__(self, view):
        print("release")


data = bytearray(b"abcdefgh")
view = memoryview(data)
view[0] = 65
view[1:3] = b"BC"
view[::-2][:2] = b"HF"
view[1:] = view[:-1]
print(data, view[-1], list(view[2:5]), view[::-3].tobytes(), bytes(view[::2]), view[1:3].hex(), 66 in view)
print(view.obj is data, view.format, view.itemsize, view.nbytes, view.shape, view[::2].strides, view[::2].contiguous)
print(view == data, data == view, bytes(data) == view, view[::2] == b"ABdF", view != "a", view.count(65), view.index(66))
print(hash(memoryview(b"ab")) == hash(b"ab"), view.toreadonly().readonly, b"x".join([view[:1], view[1:2]]), b"" + view)

for code in "bBhHiIlQ?c":
    print(code, memoryview(b"\xfe\xff\xff\xff\0\0\0\x80").cast(code).tolist())
for code in "efd":
    cell = memoryview(bytearray(8)).cast(code)
    for value in (1, -0.0, 0.1, 6e-8, 1e-42, 5e-324, 65519.0, float("-inf"), float("nan")):
        cell[0] = value
        print(cell[0], cell[:1].hex(), end=" ")
    print(cell == cell)

grid = memoryview(bytearray(range(12))).cast("H", (2, 3))
grid[1, -1] = 7
print(grid.tolist(), grid[::-1].tolist(), grid[0, 1], len(grid), grid.strides, grid.f_contiguous, grid.tobytes("F"))
scalar = memoryview(b"\1\0").cast("h", ())
print(scalar[()], scalar.tolist(), scalar.ndim, memoryview(b"\1\0").cast("h") == b"\1")

with memoryview(Lender()) as lent:
    print(lent.tobytes())
print(bytes(Lender()), b"a lent b".find(Lender()), repr(lent)[:10], lent == lent)

for action in (
    lambda: memoryview("a"),
    lambda: view[8],
    lambda: view["a"],
    lambda: view[0, 0],
    lambda: view.__setitem__(0, 256),
    lambda: view.__setitem__(0, b"a"),
    lambda: view.__setitem__(slice(2), b"a"),
    lambda: view.__delitem__(0),
    lambda: memoryview(b"a").__setitem__(0, 1),
    lambda: view.cast("e").__setitem__(0, 1e9),
    lambda: view.cast("x"),
    lambda: view[:3].cast("H"),
    lambda: view.cast("H").cast("I"),
    lambda: view.cast("B", [3, 3]),
    lambda: view[::2].cast("B"),
    lambda: b"a".find(view[::2]),
    lambda: view.index(0),
    lambda: view < view,
    lambda: hash(view),
    lambda: grid[0],
    lambda: len(scalar),
    lambda: lent[0],
):
    attempt(action)
