import config


def early():
    import late

    return late.VALUE


config.LEVEL = 1
print(early())
config.LEVEL = 2
import late

print(late.VALUE, late.Thing().level)
