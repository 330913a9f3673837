x = 1
t = {"a": 1, "b": 2, "c": 3, "d": 4}
del t["a"]
it = iter(t)
first = next(it)
li = iter([1.0, 2.0, 3.0])
next(li)
r = reversed([1, 2, 3])
z = zip("ab", [1, 2])
en = enumerate("xyz")
next(en)
cfg = {"n": 1}
fl = [0.5, 1.5]
bl = [True, False]


class K:
    v = 1
    items = []


def show():
    try:
        print(x, y)
    except NameError as e:
        print(e)


def bump():
    cfg["n"] += 1
    K.v += 1
    K.items.append(K.v)


def mk():
    n = 0

    def inc():
        nonlocal n
        n += 1
        return n

    return inc


inc = mk()
a0 = inc()
show()
print(first, list(it), list(li), list(r), list(z), list(en))
y = 2
x = 5
show()
bump()
print(inc())
n = cfg["n"]
v = K.v
a1 = inc()


def d(p=cfg["n"], q=K.v, r=len(K.items)):
    return p, q, r


class L(K):
    w = K.v * 2


print(n, v, a1, d(), L.w, a0)
K.v = 10
u = L.v
del x
show()
print(u)
x = [1]
y = x
show()
x.append(2.5)
show()
setattr(K, "".join(["v"]), 11)
u2 = K.v
K.__name__ = "Renamed"
nm = K.__name__
print(u2, nm)
d.__defaults__ = (7, 8, 9)
dd = d()
d.attr = 1
print(dd)
d.attr += 1
da = d.attr
print(da)
fl2 = fl
fl2.append(1)
bl[0] = 1
print(fl, bl)


def f():
    return 1


print(f())


def f():
    return 2.0


g = f
print(g())
for i in range(3):

    def f(i=i):
        return i


print(f(), i)
k = i + 1


class E(Exception):
    def __init__(s, a):
        super().__init__(f"m{a}")
        s.a = a


err = E(k)
try:
    raise err
except E as e:
    print(e, e.a, k)
err2 = E(1)
try:
    raise err2 from err
except E as e:
    pass
cause = err2.__cause__
print(repr(cause))
