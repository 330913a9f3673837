class Point:
    def __init__(self, x, y):
        self.x, self.y = x, y


def pick(x, j):
    if len(x) >= 22 and 0 <= j < 22:
        return x[j]  # expect explain: + index in bounds
    if len(x) >= 21 and 0 <= j < 22:
        return x[j]  # reject explain: index in bounds
    return x[j + 1]  # expect explain: - index checked


def walk(n):
    total, kept = 0, []
    for i in range(n):
        p = Point(i, 2)  # expect explain: + not allocated
        q = Point(i, 3)  # reject explain: not allocated
        area = p.x * p.y  # expect explain: + fits in 64 bits
        total = total * total + area  # reject explain: fits in 64 bits
        kept.append(q)  # expect explain: kept: list[Point]
    return total, kept[-1].x


values = [len(word) if word else "none" for word in input().split(",")]
print(pick(values, int(input())) * 2)  # expect explain: - type tested
print(walk(len(values)))  # reject explain: type tested
