"""Plain loops with no annotations. The compiler infers every type."""


def primes_below(limit):
    is_prime = [True] * limit
    found = []
    for n in range(2, limit):
        if is_prime[n]:
            found.append(n)
            for multiple in range(n * n, limit, n):
                is_prime[multiple] = False
    return found


primes = primes_below(100_000)
print(f"{len(primes):,} primes below 100,000; the last is {primes[-1]:,}")

product = 1
for prime in primes[:25]:
    product *= prime
print("The product of the first 25 is", product)
