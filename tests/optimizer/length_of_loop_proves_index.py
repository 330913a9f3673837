def total(xs):
    result = 0.0
    for i in range(len(xs)):
        result += xs[i]
    return result


print(total([float(len(line)) for line in (input(), input())]))

# reject optimized: list index out of range
