import sys

print(len(sys.argv), sys.argv is sys.argv)
print(sys.maxsize, sys.byteorder, sys.maxunicode)
print(sys.version_info[:2], sys.version_info >= (3, 8), sys.version_info.major)
print(sys.float_info.epsilon, sys.float_info.max, sys.float_info)
print(sys.intern("name"))

print(sys.exception(), sys.exc_info())
try:
    raise KeyError("k")
except KeyError as error:
    print(sys.exception() is error, sys.exc_info()[:2])
print(sys.exception())

for arguments in ((), (None,), (3,), ("message",)):
    try:
        sys.exit(*arguments)
    except SystemExit as stop:
        print(stop.code, stop.args)


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


print(sys.getrecursionlimit())
sys.setrecursionlimit(20000)
print(sys.getrecursionlimit(), depth(15000))
try:
    sys.setrecursionlimit(0)
except ValueError as error:
    print(error)
try:
    sys.nothing
except AttributeError as error:
    print(error)
