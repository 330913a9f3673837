from pydm_wasm import i32


def compute(a: i32, b: i32, c: i32) -> i32:
    if a - b:
        return 3 * a + 22 * b
    else:
        return 4 * c
