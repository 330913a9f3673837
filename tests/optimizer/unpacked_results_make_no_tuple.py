def pair(n):
    if n == 0:
        return 0.0, 1.0
    a, b = pair(n - 1)
    return b, a + b


first, second = pair(len(input()))
print(first + second)

# expect optimized: (!iree_pydm.exception_result, !iree_pydm.real, !iree_pydm.real)
