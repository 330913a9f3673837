def mix(state):
    return (state * 6364136223846793005 + 1442695040888963407) % 2**64


def residue(a, b):
    return (a * b + 7) % 2305843009213693951


seed = int(input())
print(mix(seed), residue(seed, seed + 1))

# expect optimized: int.and
# expect optimized: int_mul_add_mod
