print("start")


def shout(cls):
    cls.label = cls.__name__.upper().replace("O", "0")
    return cls


@shout
class Token:
    VOWELS = frozenset("aeiou")
    RULE = "-" * 8
    STEPS = {(0, 1): "up"}


print(Token.label, input() in Token.VOWELS)

# reject optimized: make_class
# reject optimized: str_upper
# reject optimized: set_add
# expect optimized: "T0KEN"
