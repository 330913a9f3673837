def pick(xs, i):
    if len(xs) > 9 and i >= 0:
        low = i if i < 9 else 9
        high = i if i > 9 else 9
        first = xs[low]  # expect explain: index in bounds
        return first + xs[high]  # reject explain: index in bounds
    return 0


print(pick([int(word) for word in input().split()], int(input())))
