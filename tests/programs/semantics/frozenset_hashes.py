"""A frozenset's hash is the same at build time, when first asked and when asked again. A set's follows its changes."""

import sys

EARLY = frozenset({1, -5, 2**70})
NAMES = {EARLY: "early", frozenset(): "empty"}
HASHES = hash(EARLY), hash(frozenset())

one = len(sys.argv)
late = frozenset({one, -5, 2**70})
print(HASHES, hash(late), hash(late), hash(EARLY), NAMES[late], NAMES[late - late])
print(hash(late | {3}), hash(late - {one}), hash(late.copy()), hash(frozenset([late])))
probe, found = {one}, {late, frozenset({one})}
for key in (-5, 2**70, 0):
    print(probe in found)
    probe.add(key)
