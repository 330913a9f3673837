import sys

print(repr(input()))
print(repr(input("name? ")))
print(repr(sys.stdin.read(3)))
print(repr(sys.stdin.readline(2)))
print(repr(sys.stdin.readline(100)))
print(sys.stdin.readlines(3))
for line in sys.stdin:
    print(repr(line))
print(repr(sys.stdin.read()), sys.stdin.readlines())
try:
    input()
except EOFError as error:
    print(error)
