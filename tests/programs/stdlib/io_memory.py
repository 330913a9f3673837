import io
import sys


def attempt(action):
    try:
        print(repr(action()))
    except (OSError, ValueError, TypeError) as error:
        print(type(error).__name__, error)


text = io.StringIO("one\ntwo\r\nthree")
print(text.readline(), text.tell(), text.read(2), list(text), repr(text.read()))
text.seek(2)
print(text.write("é"), text.write("€€"), text.tell(), repr(text.getvalue()))
text.seek(20)
text.write("")
print(len(text.getvalue()), text.write("far"), repr(text.getvalue()))
print(text.truncate(4), text.tell(), text.seek(0, 2), text.write("end"), text.seek(0), text.readlines())
print("a", 1, file=text, sep="-")
text.writelines(["x", "y\n"])
print(repr(text.getvalue()), text.newlines, text.encoding, text.isatty(), text.seekable())
for newline in (None, "", "\n", "\r", "\r\n"):
    text = io.StringIO("a\nb\rc\r\nd", newline=newline)
    print(repr(text.getvalue()), repr(text.readline(1)), text.readlines(), text.newlines)
print(io.StringIO("a\nb\nc\n").readlines(2), io.BytesIO(b"a\nb\nc\n").readlines(2))
attempt(lambda: text.write(b"x"))
attempt(lambda: text.seek(-1))
attempt(lambda: text.seek(1, 1))
attempt(lambda: text.seek(0, 3))
attempt(lambda: text.truncate(-1))
attempt(lambda: text.read("1"))
attempt(lambda: io.StringIO(5))
attempt(lambda: io.StringIO(newline="x"))
attempt(text.fileno)
with text:
    pass
attempt(text.getvalue)
attempt(lambda: list(text))

data = io.BytesIO(b"alpha\nbeta")
print(data.readline(), data.read(1), data.tell(), list(data), data.read(), data.seek(-3, 2), data.read1(2))
data.seek(12)
print(data.write(bytearray(b"z")), data.getvalue(), data.truncate(3), data.seek(-99, 1), data.write(memoryview(b"A")))
with data.getbuffer() as view:
    view[2] = 33
target = bytearray(5)
print(data.readinto(target), target, data.getvalue())
attempt(lambda: data.write("x"))
attempt(lambda: data.seek(-1))
attempt(lambda: data.readinto(b"abc"))
data.close()
attempt(data.read)


class Shouting(io.StringIO):
    def write(self, text):
        return super().write(text.upper())


class Lines(io.TextIOBase):
    def __init__(self):
        self.parts = []

    def write(self, text):
        self.parts.append(text)


class Counting(io.RawIOBase):
    left = 7

    def readinto(self, buffer):
        count = min(self.left, len(buffer), 3)
        buffer[:count] = b"a\nb"[:count]
        self.left -= count
        return count


shouting, lines, counting = Shouting(), Lines(), Counting()
print("quiet", file=shouting)
print("a", "b", file=lines)
print(shouting.getvalue(), lines.parts, lines.closed, counting.readline(), counting.read())
attempt(lines.read)
attempt(lines.tell)
print(isinstance(shouting, io.TextIOBase), isinstance(data, io.IOBase), isinstance(data, io.TextIOBase))
print(isinstance(sys.stdout, io.TextIOBase), isinstance(sys.stdin.buffer, io.BufferedIOBase), io.StringIO)
