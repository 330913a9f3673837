import random
import secrets
import uuid

for seed in (0, -5, 2**70, 1.5, "text", b"bytes", bytearray(b"x"), True):
    random.seed(seed)
    print(random.random(), random.randint(1, 6), random.getrandbits(50), random.getrandbits(100), random.randrange(0, 10**30, 7))
cards = list(range(12))
random.shuffle(cards)
print(cards, random.choice("abc"), random.sample(cards, 3), random.sample(range(1000), 7), random.randbytes(5))
print(random.choices("abc", [1, 2, 7], k=8), random.sample("ab", 3, counts=[2, 5]), random.binomialvariate(100, 0.4))
print([random.binomialvariate(n, p) for n, p in [(1, 0.5), (20, 0.9), (500, 0.2)] * 9], random.sample(range(99), 22))
state = random.getstate()
reals = [
    random.uniform(1, 2), random.triangular(), random.gauss(), random.gauss(1, 2), random.normalvariate(),
    random.expovariate(2), random.betavariate(2, 3), random.gammavariate(0.5, 1), random.lognormvariate(0, 1),
    random.vonmisesvariate(1, 2), random.paretovariate(2), random.weibullvariate(1, 2),
]
print([round(value, 10) for value in reals])
random.setstate(state)
print(random.uniform(1, 2) == reals[0], len(state[1]), state[1][-1])


class Counting(random.Random):
    def random(self):
        return super().random() / 2


print(Counting(3).randrange(1000), random.Random().random() != random.Random().random())
for action in (lambda: random.choice([]), lambda: random.randint(2, 1), lambda: random.seed([]), lambda: random.getrandbits(-1)):
    try:
        action()
    except (IndexError, TypeError, ValueError) as error:
        print(type(error).__name__, error)

print(len(secrets.token_hex(9)), len(secrets.token_urlsafe()), secrets.randbelow(1), secrets.choice("a"))
name = uuid.uuid5(uuid.NAMESPACE_DNS, "python.org")
print(repr(name), name.fields, name.version, name.variant, name.is_safe, uuid.uuid3(uuid.NAMESPACE_URL, "a"))
print(uuid.UUID(bytes_le=name.bytes_le) == name, uuid.uuid4().version, uuid.uuid7().version, uuid.uuid4() != uuid.uuid4())
print(uuid.uuid1(5, 6).fields[3:], uuid.uuid6(5, 6).node, uuid.uuid8(1, 2, 3), uuid.UUID(f"{{{name}}}") == name)
