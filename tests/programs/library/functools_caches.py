from functools import cache, cached_property, lru_cache


@cache
def fibonacci(n):
    """The nth number."""
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


print(fibonacci(100), fibonacci.cache_info(), fibonacci.__name__, fibonacci.__doc__)
fibonacci.cache_clear()
print(fibonacci.cache_info(), fibonacci.cache_parameters(), fibonacci.__wrapped__(1))


@lru_cache(maxsize=2)
def noisy(*args, **kwargs):
    print("computing", args, kwargs)
    return args


for key in (1, 2, 1, 3, 2, 1, 1.0):
    noisy(key)
print(noisy(1, 2), noisy(1.0, 2.0), noisy(1, by=2), noisy(1, by=2))
print(noisy.cache_info(), noisy.cache_info().hits)
try:
    noisy([])
except TypeError as error:
    print(error)

typed = lru_cache(typed=True)(lambda a, b: a + b)
print(typed(1, 2), typed(1.0, 2), typed.cache_info())
never = lru_cache(0)(abs)
print(never(-1), never(-1), never.cache_info())


class Grid:
    def __init__(self, size):
        self.size = size

    @lru_cache
    def paths(self, n):
        return self.size * n

    @cached_property
    def area(self):
        print("measuring")
        return self.size**2


grid = Grid(3)
print(grid.paths(2), grid.paths(2), Grid.paths.cache_info())
print(grid.area, grid.area, vars(grid))
del grid.area
print(grid.area)


@cache
def total(*args):
    if args == (9, 9):
        return total(1.0, 2)
    return repr(args)


print(total(1, 2), total(True, 2), total(-65536, 5), total(0, 1, 2), total(1, 2, 0), total(0, 1, 2), total.cache_info())
print(
    total(9, 9),
    total(9, 9),
    total(-65536.0, 5),
    total(0, 1.0, 2),
    total(-65537, 5),
    total(10**9, 1),
    total.cache_info(),
)
total.cache_clear()
print(total(1.0, 2), total(1, 2), total.cache_info())
