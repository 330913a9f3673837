def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Index:
    def __index__(self):
        return 66


class Packet(bytearray):
    def __init__(self, data, tag):
        super().__init__(data)
        self.tag = tag


def primes(limit):
    sieve = bytearray([1]) * limit
    sieve[:2] = b"\0\0"
    for n in range(2, limit):
        if sieve[n]:
            sieve[n * n :: n] = bytes(len(range(n * n, limit, n)))
    return [n for n, flag in enumerate(sieve) if flag], sieve.count(1), sieve.find(1, 24), sum(sieve)


print(primes(50))
print(bytearray(), bytearray(2), bytearray("é", "utf-8"), bytearray(range(3)), bytearray(b"it's"), bytearray(b"'\""))
a = bytearray(b"hello")
frozen, twin, other = bytes(a), a.copy(), a.copy()
twin[0] = 72
a += b" world"
a.append(33)
a.extend(Index() for _ in range(2))
a.insert(-100, 62)
print(a, frozen, twin, other, a.pop(), a.pop(0), len(a), a[-1], a[1:4], a[::-3])
a[1:3] = b"EEEE"
a[:1] = []
del a[::4]
a.remove(100)
a.reverse()
print(a, list(a), list(reversed(a)) == list(a[::-1]))
a[2:2] = a
a *= 2
a.resize(3)
a.resize(5)
a[::2] = b""
print(a, a * -1, 2 * a, a + b"x", b"x" + a, b"" + a == a, a < b"z", b"z" > a, a == "a", a != 3)
a.clear()
print(a, bool(a), a.find(b""), a.startswith(b"\0"), 0 in a)

text = bytearray(b" one Two\tthree\n")
print(text.split(), text.rsplit(None, 1), text.splitlines(True), text.partition(b"T"), text.rpartition(bytearray(b"?")))
print(text.strip(), text.title(), text.swapcase(), text.expandtabs(4), text.replace(b"e", bytearray(b"EE"), 2))
print(text.translate(bytearray.maketrans(b"ot", b"0T"), b"e"), text.center(17, bytearray(b"*")), text.zfill(16))
print(text.index(b"T"), text.rindex(101), text.endswith((b"x", b"\n")), b"Two" in text, text.isascii(), text.decode())
print(bytearray(b",").join([b"a", text[1:4]]), b"".join([text[1:4]]), bytearray.fromhex("ff 00").hex(":"))
print(bytearray(b"%d %s") % (1, text[1:4]), b"%c%b" % (text[1:2], text[1:4]), b"%s" % text[1:4], str(text[1:4], "ascii"))
print(int(bytearray(b"12")), int(bytearray(b"f"), 16), float(bytearray(b"1.5")), ord(text[1:2]), int.from_bytes(text[:2]))
print(b"a-b".partition(bytearray(b"-")), b"a".rpartition(bytearray(b"-")))
packet = Packet(b"ab", "x")
packet += b"c"
print(packet, packet.tag, packet[:1], packet.upper(), packet + packet, isinstance(packet, bytes))

growing = bytearray(b"a")
for byte in growing:
    if len(growing) < 20:
        growing.append(byte + 1)
print(growing)

for action in (
    lambda: bytearray(-1),
    lambda: bytearray("a"),
    lambda: bytearray(1.5),
    lambda: bytearray([256]),
    lambda: bytearray(b"a", "ascii"),
    lambda: bytearray()[0],
    lambda: bytearray(1)["0"],
    lambda: bytearray(1).__setitem__(0, -1),
    lambda: bytearray(1).__setitem__(slice(None), 3),
    lambda: bytearray(3).__setitem__(slice(None, None, 2), b"a"),
    lambda: bytearray().pop(),
    lambda: bytearray(1).pop(1),
    lambda: bytearray().remove(1),
    lambda: bytearray().extend("a"),
    lambda: bytearray().extend(1),
    lambda: bytearray().resize(-1),
    lambda: bytearray() + "a",
    lambda: bytearray() * 1.5,
    lambda: bytearray(8) * 2**62,
    lambda: bytearray() < "a",
    lambda: {bytearray()},
    lambda: sum([], bytearray()),
):
    attempt(action)
