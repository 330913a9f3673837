"""Reads stdin: pydm-wasm run examples/word_count.py < examples/word_count.in"""

import sys


def words(lines):
    for line in lines:
        for word in line.lower().split():
            yield word.strip(".,;:!?")


counts = {}
for word in words(sys.stdin):
    counts[word] = counts.get(word, 0) + 1

for word, count in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:5]:
    print(f"{count:3} {word}")
