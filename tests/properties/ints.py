import math
import sys

from cases import ROUNDS, below, integer, pick, real, show


def long_integer():
    """Sizes on both sides of where multiplication and division change their methods."""
    size = 32 * pick((11, 39, 80, 121, 255, 299, 511, 700, 1023, 2500)) + below(70)
    # Digits of 0x7FFF and 0x8000 give a Fourier transform its largest sums.
    unit = pick((0xFFFF, 0x7FFF, 0x8000, 1))
    pattern = ((1 << size // 16 * 16) - 1) // 0xFFFF * unit
    return pick((pattern, pattern + integer(), 1 << size, 3 ** (size * 5 // 8), 10 ** (size * 3 // 10) - below(2)))


def digest(*numbers):
    return [(number % 0x7FFFFFFFFFFFFFE7, number % 999999937, number.bit_length()) for number in numbers]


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
    show("odd power", lambda: (pow(a, n, c | 1), pow(a, abs(b) % 2**600, c % 2**300 | 1), pow(c, 1 << n, 3 * c | 1)))
    show("long power", lambda: digest((a % 2**70 - n) ** (150 + n), (n % 5 - 2) ** (150 + n), math.comb(n, a % 40)))
    show("inverse", lambda: pow(a, -1, c % 2**200))
    show("round", lambda: (round(a, -(n % 30)), round(a * 10 + 5, -1)))
    show("math", lambda: (math.gcd(a * c, b * c), math.lcm(a, b), math.isqrt(abs(a)), math.isqrt(a * a)))
    show("text", lambda: (int(str(a)), int(oct(a), 0), int(f"{a:_b}", 2), int(str(a), 10 + n % 27), f"{a:,}"))
    show("short", lambda: (divmod(a, b % 2**62 - 2**30), divmod(a, n * 10**7), a % (n << 24), a / (1 << n)))
    show("digits", lambda: (int(str(n % 12)), int(str(a)[:19]), bin(a).count("1"), hex(n - 100), str(a).count("0", n)))
    order, signed = pick(("big", "little")), n % 2 == 0
    show("bytes", lambda: int.from_bytes(a.to_bytes(a.bit_length() // 8 + n % 3, order, signed=signed), signed=True))

sys.set_int_max_str_digits(0)
for _ in range(ROUNDS // 10):
    a, b, c = long_integer() * pick((1, -1)), long_integer(), integer()
    show("long ring", lambda: digest(a, b, a + b, a - b, a * b, a * a, b * c, a & b, a | c, b ^ (b >> 5), a << 77))
    show("long divide", lambda: digest(*divmod(a, b), *divmod(a * b - 1, b), (a * b + c) % a, (b * c + 1) // b))
    show("long ones", lambda: digest(*divmod((b << b.bit_length()) - 1, b), math.isqrt(b), math.gcd(a * c, b * c)))
    show("long text", lambda: (len(str(a)), str(a)[::97], int(str(b)) == b, int("000" + str(b)) == b))
