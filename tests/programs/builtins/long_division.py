state = 1
failures = check = 0
divisors = [1, 2, 3, 7, 10, 2**16, 10**9, 2**30 - 1, 2**30, 2**30 + 1, 3 << 28, 2**32 - 1, 2**61 + 1, 7**90]
for bits in range(300, 700, 13):
    state = (state * 3**200 + 12345) % 2**700
    for size in (state >> (700 - bits), 2**bits - 1, 2**bits, 10**9 << bits):
        for dividend in (size, -size):
            for divisor in divisors + [-3, -(7**90)]:
                quotient, rest = divmod(dividend, divisor)
                failures += quotient * divisor + rest != dividend or rest != dividend % divisor
                check = (check * 31 + quotient - rest + len(str(quotient))) % 1000000007
print(failures, check)
