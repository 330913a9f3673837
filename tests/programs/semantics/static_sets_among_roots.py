"""Objects that are made at build time keep what is stored in them later, whatever lies beside them."""

import sys

NONE = set()
first = []
MANY = frozenset(range(40))
second = {}
FEW = {1}
third = []

for number in range(len(sys.argv) + 200):
    first.append([number] * 3)
    second[number] = (str(number), number in MANY)
    third.append({number})
    FEW.add((number, number in NONE))
    garbage = [0] * 20000
print(sum(map(sum, first)), second[39], second[200], third[-1], len(FEW), (7, False) in FEW)
