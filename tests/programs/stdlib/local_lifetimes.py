import gc, weakref
class A: pass
def alive():
    a = A()
    r = weakref.ref(a)
    gc.collect()
    print(r() is not None)
def dead():
    a = A()
    r = weakref.ref(a, lambda _: print("gone"))
    gc.collect()
    print(r() is a)
    del a
    gc.collect()
    print("end")
alive()
dead()
