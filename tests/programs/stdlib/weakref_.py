import gc
import weakref


class Node:
    def __init__(self, name, child=None):
        self.name = name
        self.child = child

    def __len__(self):
        return len(self.name)

    def greet(self):
        return f"hello from {self.name}"


class Noisy(Node):
    def __del__(self):
        print("del", self.name)


class Slotted:
    __slots__ = ("x",)


def attempt(call):
    try:
        print(call())
    except (TypeError, ReferenceError) as error:
        print(repr(error))


node = Node("a")
reference = weakref.ref(node)
first = weakref.ref(node, lambda dead: print("first", dead()))
second = weakref.ref(node, lambda dead: print("second", dead is second))
proxy = weakref.proxy(node)
method = weakref.WeakMethod(node.greet)
gc.collect()
print(reference() is node, reference is weakref.ref(node), first == reference, weakref.getweakrefcount(node))
print(proxy.name, len(proxy), proxy.greet(), isinstance(proxy, Node), method()(), hash(first) == hash(node))
del node
gc.collect()
print(reference(), first == reference, method(), first.__callback__)
attempt(lambda: proxy.name)
attempt(lambda: hash(second))
for value in (1, "s", [], Slotted()):
    attempt(lambda: weakref.ref(value))

cycle = Noisy("cycle")
cycle.child = cycle
parent = Noisy("parent", Node("child"))
child = weakref.ref(parent.child)
del cycle
print(gc.collect() > 0, child().name)
parent = None
gc.collect()
print(child())

values, keys, members = weakref.WeakValueDictionary(), weakref.WeakKeyDictionary(), weakref.WeakSet()
nodes = [Node(name) for name in "xyz"]
for each in nodes:
    values[each.name] = each
    keys[each] = Noisy(each.name + " value")
    members.add(each)
del nodes[0]
gc.collect()
print(list(values), [key.name for key in keys], sorted(member.name for member in members), values.get("x"))

owner = Node("owner")
finalizer = weakref.finalize(owner, print, "finalized", 1)
print(finalizer.alive)
del owner
gc.collect()
print(finalizer.alive, finalizer())


class Phoenix:
    def __del__(self):
        saved.append(self)


saved = []
bird = Phoenix()
del bird
gc.collect()
print(len(saved), gc.isenabled())
saved.clear()
gc.collect()
print(len(saved))
del keys[nodes[0]]
gc.collect()
keys.clear()
gc.collect()
weakref.finalize(nodes[0], print, "at exit")
