class Account:
    def __init__(self, name, balance=0):
        self.name = name
        self.balance = balance
        self.log = []

    def deposit(self, n):
        self.balance += int(n)
        self.log.append(("d", n))
        return self.balance

    def withdraw(self, n):
        if int(n) > self.balance:
            raise ValueError("funds")
        self.balance -= int(n)
        return self.balance

    def rename(self, s):
        self.name = s

    def __repr__(self):
        return f"Account({', '.join(f'{k}={v!r}' for k, v in vars(self).items())})"


a = Account("x")
p = a
for line in "deposit 5;withdraw 9;rename bob;nope 1;withdraw 2".split(";"):
    c, *args = line.split()
    try:
        print(getattr(p, c)(*args))
    except (ValueError, AttributeError) as e:
        print(type(e).__name__, e)
p.balance = 1.5
print(a, p.name, [getattr("aB c", m)() for m in "upper lower title split".split()])


class W:
    def __init__(s, t):
        s._t = t

    def __getattr__(s, n):
        return getattr(s._t, n)


w = W([3, 1])
w.append(2)
w.sort()
w.reverse()
w.extend([1])
w.insert(0, 4)
w.remove(1)
print(w.pop(), w.count(1), w.index(3), w.copy(), w.clear(), hasattr(w, "x"))
