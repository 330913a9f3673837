"""Searches for long parts, in texts that almost match at every place."""
for unit in ("a", "é", "€", "😀"):
    for size in (20, 33, 70, 300):
        run = unit * size
        part = run + "b" + run
        text = run * 5 + part + run + part
        print(text.find(part), text.count(part), (run * 9).find(part), part.find(part), text.find(part, size * 5 + 1))
        print(text.find(part, 0, size * 7), text.find(part, 0, size * 7 + 1), len(text.replace(part, "")))
run = "a" * 200_000
print((run * 3 + "b" + run).find(run + "b" + run), (run + "b" + run).encode() in (run * 4).encode())
