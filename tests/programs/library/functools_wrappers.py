from functools import Placeholder, cmp_to_key, partial, reduce, total_ordering, wraps

print(reduce(lambda a, b: a * b, range(1, 6)), reduce(max, [], None), reduce(lambda a, b: a + [b], "ab", initial=[]))
for arguments in (([],), (1,)):
    try:
        reduce(max, *arguments)
    except TypeError as error:
        print(error)


def show(*args, **kwargs):
    return args, kwargs


bound = partial(partial(show, 1, a=1), 2, b=2)
print(bound(3, a=0), bound.func is show, bound.args, bound.keywords)
print(partial(show, Placeholder, 2)(1, 3), partial(max, 1, key=abs))


def logged(function):
    @wraps(function)
    def wrapper(*args):
        return "logged", function(*args)

    return wrapper


@logged
def double(x):
    """Twice x."""
    return 2 * x


print(double(2), double.__name__, double.__qualname__, double.__doc__, double.__module__, double.__wrapped__(4))
print(sorted(["bb", "a", "cc", ""], key=cmp_to_key(lambda a, b: len(b) - len(a))))

ROOTS = {
    "__lt__": lambda a, b: a.n < b.n,
    "__le__": lambda a, b: a.n <= b.n,
    "__gt__": lambda a, b: a.n > b.n,
    "__ge__": lambda a, b: a.n >= b.n,
}
for name, root in ROOTS.items():

    class Rank:
        def __init__(self, n):
            self.n = n

        def __eq__(self, other):
            return self.n == other.n

    setattr(Rank, name, root)
    total_ordering(Rank)
    a = Rank(1)
    print(name, [(a < b, a <= b, a > b, a >= b) for b in (Rank(0), Rank(1), Rank(2))])
