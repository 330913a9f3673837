import sys

counts = {}
for word in sys.argv[1:]:
    counts[word] = counts.get(word, 0) + 1
try:
    print(counts["c"])
except KeyError as error:
    print(repr(error), counts, len(counts) * 2**70, len(counts) / 8)

KNOWN = {frozenset({"a", "b"}): "both"}
print(KNOWN.get(frozenset(counts)))
