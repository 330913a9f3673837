def numbers(name):
    try:
        yield from range(3)
    finally:
        print("closed", name)


def doubled():
    for number in numbers("inner"):
        yield number * 2


def divide():
    for number in numbers("raising"):
        print(6 // (1 - number))


try:
    divide()
except ZeroDivisionError as error:
    print(error, error.__context__)

for number in doubled():
    break
print("after")

for number in numbers("handled inside"):
    try:
        print(1 // number)
    except ZeroDivisionError:
        continue

held = numbers("held")
try:
    for number in held:
        raise KeyError(number)
except KeyError:
    print(list(held))
