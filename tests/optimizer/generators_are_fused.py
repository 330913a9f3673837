def squares(n):
    for i in range(n):
        yield i * i


def total(n):
    return sum(x + 1 for x in squares(n) if x % 3) + max(len(word) for word in input().split())


print(total(len(input())))

# reject optimized: generator.
