import sys


class Recorder:
    def __init__(self):
        self.calls = []

    def write(self, text):
        self.calls.append(text)

    def flush(self):
        self.calls.append("<flush>")


print()
print(1, 2.5, "three", None, [4])
print("a", "b", sep="", end="|\n")
print(*range(4), sep=", ")
print("a", "b", sep=None, end=None, file=None)

recorder = Recorder()
print(1, "b", sep="-", end="!", file=recorder, flush=True)
print(recorder.calls)

sys.stdout = recorder = Recorder()
print("hidden", 1)
sys.stdout = None
print("dropped")
sys.stdout = sys.__stdout__
print(recorder.calls)

print(sys.stdout.write("héllo\n"))
sys.stdout.writelines(["x", "y", "\n"])
sys.stdout.flush()
sys.stdout.buffer.write(b"bytes\n")
sys.stdout.buffer.flush()

for attempt in (
    lambda: print(1, 2, sep=0),
    lambda: print(1, end=b""),
    lambda: sys.stdout.write(1),
    lambda: sys.stdout.buffer.write("text"),
    lambda: sys.stdout.read(),
    lambda: sys.stdin.write("text"),
    lambda: print("a\ud800"),
):
    try:
        attempt()
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
