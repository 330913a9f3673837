import pydm_wasm

SOURCE = """
from pydm_wasm import export, host

@host
def rate(currency: str) -> float: ...

@export
def total(prices: list[float], currency: str = "EUR") -> float:
    return sum(prices) * rate(currency)
"""

shop = pydm_wasm.compile(SOURCE).instantiate(host={"rate": {"EUR": 1.0, "USD": 2.0}.__getitem__})
print(shop.total([1.5, 2], currency="USD"))

run = pydm_wasm.run("print(input().upper())\nwhile True: pass", stdin="hello\n", time_limit=0.5)
print(run.outcome, run.stdout)


@pydm_wasm.jit
def square_all(numbers: list[int]) -> None:
    for index, number in enumerate(numbers):
        numbers[index] = number * number


numbers = [1, 2, 3]
square_all(numbers)
print(numbers)
