def total(xs):
    result = 0.0
    for i in range(len(xs)):
        result += xs[i]
        if result > 3:
            xs.pop()
    return result


print(total([float(len(line)) for line in (input(), input())]))

# expect optimized: list index out of range
