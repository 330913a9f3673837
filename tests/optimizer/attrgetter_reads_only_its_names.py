from operator import attrgetter


class Row:
    def __init__(self, name):
        self.name, self.size, self.parent = name, len(name), self

    def never_called(self):
        return "only reflection finds this"


rows = [Row(word) for word in input().split()]
print([row.name for row in sorted(rows, key=attrgetter("size", "parent.name"))])

# reject optimized: only reflection finds this
