import math

from cases import ROUNDS, below, integer, pick, real, show

for _ in range(ROUNDS):
    a, b, c, x, n = integer(), integer(), integer(), real(), below(200)
    print(hex(a), hex(b), hex(c), x, n)
    show("ring", lambda: (a + b, a - b, a * b, a * a, -a, abs(a), a ** (n % 4)))
    show("bits", lambda: (a & b, a | b, a ^ b, ~a, a << n, a >> n, a.bit_length(), a.bit_count()))
    show("divide", lambda: (a // b, a % b, divmod(a * b + c, b), divmod(a * b - 1, a)))
    show("ratio", lambda: a / b)
    show("order", lambda: (a < b, a == b, a < x, a == x, a >= x, hash(a)))
    show("float", lambda: (float(a), float(a) == a, float(a) < a, int(float(a))))
    show("power", lambda: pow(a, b % 2**40, c))
    show("inverse", lambda: pow(a, -1, c % 2**200))
    show("round", lambda: (round(a, -(n % 30)), round(a * 10 + 5, -1)))
    show("math", lambda: (math.gcd(a * c, b * c), math.lcm(a, b), math.isqrt(abs(a)), math.isqrt(a * a)))
    show("text", lambda: (int(str(a)), int(oct(a), 0), int(f"{a:_b}", 2), int(str(a), 10 + n % 27), f"{a:,}"))
    order, signed = pick(("big", "little")), n % 2 == 0
    show("bytes", lambda: int.from_bytes(a.to_bytes(a.bit_length() // 8 + n % 3, order, signed=signed), signed=True))
