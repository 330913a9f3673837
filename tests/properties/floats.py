import math

from cases import ROUNDS, below, bits, pick, real, show

PIECES = ("0", "1", "9", "25", ".", ".", "e", "E", "-", "+", "_", " ", "inf", "nan", "Infinity", "٣", "x", "400")

for _ in range(ROUNDS):
    x, y, n = real(), real(), below(25)
    print(x.hex(), y.hex(), n)
    show("print", lambda: (x, float(repr(x)) == x, f"{x:.{n}e} {x:.{n}f} {x:.{n}g} {x:.{n}}", hash(x)))
    show("round", lambda: (round(x, n), round(x, n % 4), round(x, -n)))
    show("whole", lambda: (round(x), int(x), math.floor(x), math.ceil(x), x.as_integer_ratio(), x.is_integer()))
    show("divide", lambda: (x / y, x // y, x % y, divmod(y, x)))
    show("fixed", lambda: f"{x:9.{n % 4}f} {x:<9.1f} {x:09.2f} {x:*^12.0f} {x:+.2f} {x:z.1f} {'%7.2f' % x}")
    show("near multiple", lambda: [math.fmod(math.nextafter(y * n, target), y) for target in (0.0, y * n, math.inf)])
    show("length", lambda: (math.hypot(x, y), math.hypot(x, y, n), math.dist((x, n, 1), (y, 0.5, n))))
    show("parts", lambda: (math.frexp(x), math.modf(x), math.nextafter(x, y), math.ulp(x), math.ldexp(x, n - 12)))
    show("sum", lambda: (sum([x, y, 0.1, -x]), math.fsum([x, y, 0.1, -x])))
    digits = f"{bits(pick((20, 60, 70, 300)))}e{below(720) - 400}"
    show(digits, lambda: float(digits))
    # Exactly between two floats, and just to either side.
    shift = below(1100)
    half = (2 * (2**52 + bits(52)) + 1) * 5**shift
    show("tie", lambda: [float(f"{half * 10 + step}e-{shift + 1}") for step in (-1, 0, 1)])
    text = "".join([pick(PIECES) for _ in range(1 + below(5))])
    show(ascii(text), lambda: float(text))
    show("int", lambda: int(text, pick((0, 10, 16))))
    hexadecimal = f"0x{bits(70):x}.{bits(8):x}p{below(2200) - 1200}"
    show(hexadecimal, lambda: float.fromhex(hexadecimal))
