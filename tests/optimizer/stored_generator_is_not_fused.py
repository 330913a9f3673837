def first(n, kept):
    squares = (i * i for i in range(n))
    kept.append(squares)
    return next(squares)


kept = []
print(first(len(input()), kept), list(kept[0]))

# expect optimized: generator.new
