import functools

LOG = []


def trace(f):
    @functools.wraps(f)
    def w(*a, **k):
        LOG.append((f.__name__, a, k))
        w.calls += 1
        return f(*a, **k)

    w.calls = 0
    return w


def retry(n, exc=Exception):
    def d(f):
        def w(*a, **k):
            for i in range(n):
                try:
                    return f(*a, attempt=i, **k)
                except exc as e:
                    last = e
            raise last

        return w

    return d


def curry(f, n=None, got=()):
    n = f.__code__.co_argcount if n is None else n
    return lambda *a: f(*got, *a) if len(got) + len(a) >= n else curry(f, n, got + a)


def compose(*fs):
    return functools.reduce(lambda f, g: lambda *a, **k: g(f(*a, **k)), fs)


class memo:
    def __init__(s, f):
        s.f = f
        s.c = {}

    def __call__(s, *a):
        if a not in s.c:
            s.c[a] = s.f(*a)
        return s.c[a]

    def __get__(s, o, t=None):
        return s if o is None else functools.partial(s, o)


@trace
@trace
def add(a, b=2, *r, k=1.5, **kw):
    return a + b, r, k, kw


@retry(3, ValueError)
def flaky(x, attempt):
    if attempt < x:
        raise ValueError(attempt)
    return attempt


@memo
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


print(add(1), add("a", "b", 3, 4, z=1), add(b=[1], a=[2], k=None), add.calls, LOG, fib(90))
try:
    flaky(5)
except ValueError as e:
    print(repr(e), flaky(2))


class A:
    @memo
    def m(self, x):
        return x * 2

    @classmethod
    @trace
    def c(cls, x):
        return cls.__name__, x

    @staticmethod
    @trace
    def s(x):
        return x


print(A().m(2), A().m("a"), A.c(1), A().s(2.0))
c = curry(lambda a, b, c: (a, b, c))
print(c(1)(2.0)("3"), c(1, 2)(3), compose(add, len, str, list)(1, 2))


def mk(name, base, **ns):
    class C(base):
        tag = name

        def who(self):
            return [name] + (super().who() if hasattr(super(), "who") else [])

        def __repr__(self):
            return f"<{self.tag} {vars(self)}>"

    for k, v in ns.items():
        setattr(C, k, v)
    C.__name__ = name
    return C


X = mk("X", object, v=1)
Y = mk("Y", X, v=2.0, f=lambda s: s.v)
L = mk("L", list)
E = mk("E", KeyError)
I = mk("I", int)
S = mk("S", str)
Dd = mk("D", dict)
y = Y()
y.q = 1
print(
    y.who(),
    y.f(),
    y,
    isinstance(y, X),
    issubclass(X, Y),
    L([1.0, 2.0]) + [1],
    I(5) + 1,
    S("a").upper(),
    len(Dd(a=1)),
    [c.__name__ for c in Y.__mro__],
)
try:
    raise E("k")
except LookupError as e:
    print(type(e).__name__, e.args, e.who())


def patch():
    old = A.s
    A.s = lambda self, x: ("new", old(x))
    print(A().s(1))
    del A.m
    print(hasattr(A, "m"))
    A.__len__ = lambda s: 0
    print(bool(A()))
    A.__add__ = lambda s, o: o
    print(A() + 1)
    A.__getattr__ = lambda s, n: n
    print(A().zzz)
    a = A()
    a.c = lambda x: "inst"
    print(a.c(1))
    del a.c
    print(a.c(2))
    add.__wrapped__.__wrapped__.__defaults__ = (10.5,)
    print(add(1))
    add.__wrapped__.__wrapped__.__kwdefaults__["k"] = "kk"
    print(add(1))
    global len
    len = lambda x: -1


print(len([1]))
patch()
print(len([1]))
del len
print(len([1]))
Z = type("Z", (Y,), {"v": "z", "__eq__": lambda s, o: True})
print(Z().f(), Z() == 1, 1 == Z(), Z.__hash__)


class Meta(type):
    reg = {}

    def __new__(m, n, b, ns, **k):
        c = super().__new__(m, n, b, ns)
        m.reg[n] = c
        c.k = k
        return c

    def __call__(c, *a):
        if "_i" not in c.__dict__:
            c._i = super().__call__(*a)
        return c._i

    def __iter__(c):
        return iter(c.reg)

    def __instancecheck__(c, o):
        return o == 3


class P(metaclass=Meta, a=1):
    pass


class Q(P):
    pass


print(P() is P(), Q() is P(), list(P), P.k, isinstance(3, P), isinstance(Q(), P))
