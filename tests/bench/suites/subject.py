def words(text):
    return [word.strip(".,").lower() for word in text.split()]


def counts(text):
    table = {}
    for word in words(text):
        table[word] = table.get(word, 0) + 1
    return table


def gcd(a, b):
    while b:
        a, b = b, a % b
    return a


def mean(values):
    return sum(values) / len(values)


class Stack:
    def __init__(self, *items):
        self.items = list(items)

    def push(self, item):
        self.items.append(item)
        return self

    def pop(self):
        if not self.items:
            raise IndexError("the stack is empty")
        return self.items.pop()
