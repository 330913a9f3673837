"""Seeded sequences of operations on each kind of stream. Each line has a digest of what the operations gave."""

import io

state = 1


def below(count):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return (state >> 8) % count


def sample():
    return "".join(["ab\n\r\né€"[below(7)] for _ in range(below(12))])


def operate(stream, is_binary, places):
    choice = below(8)
    if choice < 2:
        if isinstance(stream, io.TextIOWrapper):
            # CPython leaves a write after a read wherever it had read ahead to.
            stream.seek(0, 2)
        return stream.write(sample().encode() if is_binary else sample())
    if choice == 2:
        return stream.read(below(9) - 1)
    if choice < 5:
        return stream.readline(below(9) - 1)
    if choice == 5:
        places.append(stream.tell())
        return places[-1] if not isinstance(stream, io.TextIOWrapper) else None
    if choice == 6:
        return stream.seek(places[below(len(places))]) in places
    if not isinstance(stream, io.TextIOWrapper):
        return stream.truncate(below(40)) if below(2) else stream.seek(below(50))


def exercise(label, stream, is_binary=False):
    places, digest = [0], 0
    with stream:
        for _ in range(150):
            for character in repr(operate(stream, is_binary, places)):
                digest = (digest * 31 + ord(character)) % 1000003
        stream.seek(0)
        print(label, digest, len(stream.read()))


exercise("BytesIO", io.BytesIO(), True)
for size in (0, 2, 16, -1):
    exercise(f"binary {size}", open("data", "w+b", size), True)
for newline in (None, "", "\n", "\r", "\r\n"):
    exercise(f"StringIO {newline!r}", io.StringIO(newline=newline))
    for encoding in ("utf-8", "utf-8-sig"):
        exercise(f"{encoding} {newline!r}", open("data", "w+", encoding=encoding, newline=newline))
