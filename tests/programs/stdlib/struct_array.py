import array
import copy
import struct
from collections.abc import MutableSequence


def show(action):
    try:
        print(repr(action()))
    except (struct.error, TypeError, ValueError, OverflowError, IndexError) as error:
        print(type(error).__name__, error)


for order in "@=<>!":
    data = struct.pack(order + "bHxiq?c3s4pefdL", -2, 515, -70000, -2**63, 5, b"c", b"ab", b"pascal", 0.1, 1.5, -1e300, 7)
    print(data.hex(), struct.unpack(order + "bHxiq?c3s4pefdL", data))
print([struct.calcsize(text) for text in ["", "bP", "b0l", "<bl", " 2h 3s", "bD", "nN", b">Q"]])
print(struct.unpack(">DF", struct.pack(">DF", 1 + 2j, 3)), struct.unpack("<Q", b"\xff" * 8))
for code, value in [
    ("b", 128), ("B", -1), (">h", 40000), ("<I", 2**32), ("Q", 2**64), ("q", -2**63 - 1), ("i", 1.5), ("d", "x"),
    ("<f", 1e39), ("f", 1e39), ("e", 65520), ("c", b"ab"), ("s", "x"), ("z", 1), ("3", 1), ("2i", 1), ("<P", 1), (3, 1), ("P", -1),
]:
    show(lambda: struct.pack(code, value))
record = struct.Struct("<hI")
space = bytearray(14)
record.pack_into(space, 1, -1, 2)
struct.pack_into(">H", memoryview(space)[8:], -2, 258)
print(record, record.size, record.format, space, record.unpack_from(space, 1), list(record.iter_unpack(space[:12])))
show(lambda: record.unpack(b"abc"))
show(lambda: record.unpack("abcdef"))
show(lambda: record.unpack_from(space, offset=9))
show(lambda: record.unpack_from(space, -20))
show(lambda: record.pack_into(space, -2, 1, 2))
show(lambda: record.pack_into(space, 12, 1, 2))
show(lambda: record.pack_into(b"123456", 0, 1, 2))
show(lambda: record.iter_unpack(space))

for code in "bBhHiIlLqQ":
    items = array.array(code, [1, 2])
    print(items, items.itemsize, items.tobytes().hex())
    for value in (-(2**70), -40000, -1, 200, 2**31, 2**63):
        show(lambda: items.append(value) or items[-1])
items = array.array("i", range(10))
items[1] += 10
items[2:4] = array.array("i", [7])
del items[::3]
items.insert(-1, 99)
items.extend([5, 5])
items[::-2] = array.array("i", [0, -1, -2, -3, -4])
items.remove(-2)
print(items, items.pop(), items.pop(0), items[::-1], items * 2, items + items[:1], items.index(5), items.count(5), 9 in items)
items.reverse()
view = memoryview(items)
view[0] = 1000
print(view.format, view.tolist(), list(items), bytes(items[:1]), sum(items), struct.unpack_from("i", items))
view.release()
items.byteswap()
print(items, copy.deepcopy(items) == items, items < items * 2, isinstance(items, MutableSequence), type(items))
print(array.array("f", [0.1, 2]), array.array("d", b"\0" * 8) == array.array("b", [0]), array.array("w", "añ😀")[1:])
show(lambda: items[50])
show(lambda: items["a"])
show(lambda: items.append(1.0))
show(lambda: items.extend(array.array("d")))
show(lambda: items.frombytes(b"abc"))
show(lambda: items + [1])
show(lambda: array.array("x"))
show(lambda: array.array("i", "abc"))
show(lambda: array.array("d").pop())
show(lambda: array.array("d").append("x"))
show(lambda: array.array("w").append("xy"))
