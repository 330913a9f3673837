"""`yield` stays an op until `lowered`."""


def fibonacci():
    a, b = 0, 1
    while True:
        yield a
        a, b = b, a + b


def below(limit, numbers):
    for number in numbers:
        if number >= limit:
            return
        yield number


evens = [n for n in below(4_000_000, fibonacci()) if n % 2 == 0]
print(evens)
print("Their sum is", sum(evens))
