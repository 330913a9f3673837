"""Ints are machine words until they overflow."""


def factorial(n):
    product = 1
    for factor in range(2, n + 1):
        product *= factor
    return product


for n in (20, 21, 40):
    print(f"{n}! = {factorial(n)}")

print("2**127 - 1 =", 2**127 - 1)
print("-7 // 2 =", -7 // 2)
