class Tagged(bytearray):
    pass


def describe(subject):
    match subject:
        case [first, *rest]:
            return first, rest
        case bytearray(whole):
            return whole


original = Tagged(b"ab")
original.tag = [1]
make, arguments, state = original.__reduce_ex__(4)[:3]
print(make(*arguments), state)
print(describe(memoryview(b"ab")), describe(bytearray(b"ab")), describe(b"ab"))
