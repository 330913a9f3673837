"""A loop's fast copy hands over to the general one at any point, and repeats no effect."""

EDGE = 2**62


def accumulate(values, start):
    total, seen = start, []
    for value in values:
        seen.append(total)
        total += value
        seen.append(total - 1)
        total = total * 2 - value
    return total, seen


def guarded(values, index):
    hits = 0
    for step in range(6):
        try:
            values[index] += values[index - 1] * step
            hits -= values[step] // (step - 3)
        except ZeroDivisionError, IndexError:
            hits += 1000
    return hits, values


def collatz(n):
    steps = peak = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        if n > peak:
            peak = n
        steps += 1
    return steps, peak


def shifts(values, counts):
    out = []
    for index in range(len(values)):
        for count in counts:
            out.append((values[index] << count) + (values[index] // -1))
    return out


def masked(state, rounds):
    low = 0
    for word in range(rounds):
        state = (state * 6364136223846793005 - word * 1442695040888963407) & 0xFFFFFFFFFFFFFFFF
        state ^= state >> 33
        low = ((low << 13 | low >> 19) * 0xB5AD4ECF + state % 1000003 + state // 7) & 0xFFFFFFFF
    return state, low, state >> 64, (state + state) >> 1, -state & 0xFF


def residues(values, modulus):
    return [a * b % modulus for a in values for b in values]


print("start")
numbers = [0, 1, -1, 2**31, -(2**31), 2**61, EDGE - 1, -EDGE, EDGE, -EDGE - 1, 2**64 - 1, -(2**70), 3]
for start in numbers:
    print(accumulate([5, start, -start, -3, 2**60, -(2**60)], start), accumulate([-start, 0, 1], start))
    print(guarded([start, 2**59, -7, 1, start], 1), masked(start, 9), masked(start, 0))
print(collatz(27), collatz(EDGE - 1), collatz(2**64 + 1))
print(shifts(numbers, [0, 1, 30, 31, 61, 62, 63, 64]))
for modulus in (1, 7, 2**32 - 1, 2**61 - 1, EDGE - 1, EDGE, -5):
    print(sum(residues(numbers, modulus)), [divmod(n * 10**30 + 1, modulus) for n in numbers[3:7]])
print([hash(n) * 2**20 + hash(n) for n in numbers])


def countdown(n, big):
    return big if n < 0 else countdown(n - 1, big * 3 + n) - countdown(n - 7, big - 1)


print(countdown(len(numbers), 1), countdown(len(numbers), EDGE // 9))
