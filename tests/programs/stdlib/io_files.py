import io
import sys


def attempt(action):
    try:
        print(repr(action()))
    except (OSError, ValueError, TypeError) as error:
        print(type(error).__name__, error)


def saved(data):
    open("saved", "wb").write(data)
    return "saved"


with open("notes.txt", "w") as file:
    print("one", 2, file=file)
    print(file.write("café\n"), file.tell(), file.name, file.mode, file.readable(), file, file.buffer, file.buffer.raw)
    attempt(file.read)
    attempt(lambda: file.write(b"x"))
attempt(lambda: file.write("late"))
open("notes.txt", "a").writelines(["€", "nd"])
with open("notes.txt", encoding="utf-8") as file:
    print(file.readline(), file.tell(), file.read(4), place := file.tell(), file.readlines(), file.seek(place), next(file))
    attempt(file.tell)
    attempt(lambda: file.seek(1, 1))
    attempt(lambda: file.write("x"))
    print(file.seek(0, 2), repr(file.read()), isinstance(file, io.TextIOBase), isinstance(file.buffer, io.IOBase))
with open("notes.txt", "r+b") as file:
    print(file.read(2), file.write(b"E"), file.tell(), file.peek()[:2], file.readline(), file.seek(-2, 2), file.read1())
    target = bytearray(3)
    print(file.truncate(5), file.seek(1), file.readinto(target), target, file.read(), file.mode, file.seek(0), list(file))
with open("notes.txt", "w+", newline="\r\n") as file:
    print(file.write("a\nb\n"), file.seek(0), file.readlines(), file.truncate(1), file.seek(0), file.read())
with open("notes.txt", "ab+", buffering=0) as file:
    print(file.tell(), file.write(b"bc"), file.seek(0), file.read(2), file.readline(), file.mode, type(file).__name__)
for mode in ("x", "rw", "z", "rbt", ""):
    attempt(lambda: open("notes.txt", mode))
attempt(lambda: open("missing/notes.txt"))
attempt(lambda: open("notes.txt/below"))
attempt(lambda: open("."))
attempt(lambda: open(".", "w"))
attempt(lambda: open("a\0b"))
attempt(lambda: open(None))
attempt(lambda: open("notes.txt", "rb", encoding="utf-8"))
attempt(lambda: open("notes.txt", buffering=0))
attempt(lambda: open("notes.txt", newline="x"))
attempt(lambda: open(99))

# Text as people save it.
mixed = saved(b"unix\nwindows\r\nmac\rlast")
for newline in (None, "", "\n", "\r", "\r\n"):
    with open(mixed, newline=newline) as file:
        print(list(file), file.newlines)
with open(mixed) as file:
    places = [file.tell() for _ in iter(file.readline, "")]
    print([(file.seek(place) == place, file.read(3)) for place in places], places[:2])
marked = saved(b"\xef\xbb\xbfid,name\r\n1,Zo\xc3\xab\r\n")
print(ascii(open(marked).readline()), open(marked, encoding="utf-8-sig").readlines())
western = saved(b"caf\xe9\n")
attempt(lambda: open(western).read())
attempt(lambda: open(western, encoding="ascii").readline())
print(open(western, encoding="latin-1").read(), [open(western, errors=how).read() for how in ("replace", "surrogateescape")])
for mode in "wa":
    with open("marked", mode, encoding="utf-8-sig") as file:
        file.write(mode)
print(open("marked", "rb").read())

# Characters and line endings that straddle a chunk.
long = saved(b"x" * 8191 + b"\r\n" + b"y" * 8190 + "€\r\n".encode() + b"z" * 140000)
for newline in (None, "", "\r\n"):
    with open(long, newline=newline) as file:
        print([(len(line), line[-2:], file.tell()) for line in iter(file.readline, "")])
with open(long, "rb") as file:
    print(len(file.read(9000)), len(file.read(10**9)), file.read(1))


class Trickle(io.RawIOBase):
    data = "añb\nc".encode()

    def readable(self):
        return True

    def readinto(self, buffer):
        count = len(self.data[:1])
        buffer[:count], self.data = self.data[:1], self.data[1:]
        return count


print(list(io.TextIOWrapper(io.BufferedReader(Trickle()), "utf-8")), io.open is open)
memory = io.BytesIO()
wrapper = io.TextIOWrapper(memory, encoding="latin-1", newline="\r")
print(wrapper.write("é\n"), memory.getvalue(), wrapper.detach().getvalue())
attempt(wrapper.flush)

print(isinstance(sys.stdout, io.TextIOWrapper), sys.stdout.isatty(), sys.stdin.buffer.peek(1)[:1])
sys.stdin.reconfigure(encoding="latin-1", newline=None)
print(ascii(input()), sys.stdin.readlines(), sys.stdin.encoding)
sys.stdout.reconfigure(encoding="ascii", errors="backslashreplace", line_buffering=True)
print("é", sys.stdout.encoding, sys.stdout.line_buffering)
sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding="utf-8")
print("é is flushed at exit")
