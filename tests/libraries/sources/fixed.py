from pydm_wasm import export, f32, f64, i8, i32, i64, u8, u16, u32, u64

type Metres = f64
count = 0


@export
def divide(a: i32, b: i32) -> i32:
    return a // b


@export
def wrapped(a: i32, b: i32) -> i32:
    return i32(a * b)


@export
def wide(a: i64, b: u64) -> u64:
    return b - a


@export
def negate(a: i64) -> i64:
    return -a


@export
def narrow(a: u8, b: i8, c: u16, d: u32) -> u32:
    return a + b + c + d


@export
def scale(x: f32, by: Metres) -> f32:
    return x * by


@export
def is_even(n: u32, invert: bool) -> bool:
    return (n % 2 == 0) != invert


@export
def bump(by: i32 = 1) -> i32:
    global count
    count += by
    return count


@export
def depth(n: i32) -> i32:
    return 0 if n == 0 else 1 + depth(n - 1)


@export
def lie(n: i32) -> i32:
    return n / 2


@export
def wraps() -> list[int | float]:
    return [i8(200), u8(-1), u16(70000), i32(2**31), u32(-1), i64(2**63), u64(-1), i32(-3.9), f32(0.1), f32(1e300)]
