import builtins
import sys


def where(depth=1):
    frame = sys._getframe(depth)
    return frame.f_code.co_name, frame.f_lineno, frame.f_globals["__name__"]


def stack():
    frame, names = sys._getframe(), []
    while frame is not None:
        names.append((frame.f_code.co_name, frame.f_lineno))
        frame = frame.f_back
    return names


class Number:
    def __add__(self, other):
        return where(2)

    here = where()


def numbers():
    yield stack()
    yield where()


def descend(n):
    return len(stack()) if n == 0 else descend(n - 1)


def fail():
    raise KeyError(where())


print(where(), where(0)[0], Number() + 1, Number.here)
print(list(numbers()), sorted([2, 1], key=lambda n: print(stack()) or n))
print(descend(300), sys._getframe().f_code.co_filename == __file__)
try:
    fail()
except KeyError as error:
    frame = error.__traceback__.tb_next.tb_frame
    print(error, frame.f_code.co_name, frame.f_back.f_code.co_name, frame.f_globals.get("__name__"), stack())
try:
    sys._getframe(1)
except ValueError as error:
    print(error)


async def waits(*args, **kwargs):
    pass


for function in where, numbers, waits:
    code = function.__code__
    print(code.co_firstlineno, code.co_flags, code.co_filename == __file__, function.__globals__["Number"] is Number)

builtins.shared = "everywhere"
original, builtins.abs = abs, lambda value: "patched"
print(shared, abs(-1), builtins.len("ab"), original(-1))
del builtins.shared
try:
    shared
except NameError as error:
    print(error)
