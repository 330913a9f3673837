from enum import StrEnum, auto


class Z(StrEnum):
    A = auto()
    B = auto()


print(Z(input()), f"{Z.A}")

# reject optimized: type_register
