"""The errors of assigning and deleting an item of what does not allow it."""


class Plain:
    pass


class OnlySets:
    def __setitem__(self, key, value):
        pass


class OnlyDeletes:
    def __delitem__(self, key):
        pass


for target in (None, 1, 1.5, len, iter([]), "a", (1,), range(2), {1}, Plain(), OnlySets(), OnlyDeletes()):
    for key in (0, "a", slice(1)):
        try:
            del target[key]
        except (TypeError, AttributeError) as error:
            print(repr(error))
        try:
            target[key] = 1
        except (TypeError, AttributeError) as error:
            print(repr(error))
