import sys


def show(label, action):
    try:
        action()
    except BaseException as error:
        print(label, repr(error), "| context", repr(error.__context__), "| cause", repr(error.__cause__))
    else:
        print(label, "nothing raised")


def nested():
    return ExceptionGroup("top", [ValueError(1), ExceptionGroup("in", [TypeError(2), ValueError(3)]), KeyError(4)])


def partly():
    try:
        raise nested()
    except* ValueError as group:
        print("values", repr(group), sys.exception() is group)
    except* OSError:
        print("never")
    finally:
        print("finally")


def wholly():
    try:
        raise nested()
    except* (ValueError, TypeError):
        pass
    except* LookupError as group:
        print(group, group.message, group.exceptions)
    else:
        print("never")


def again_and_new():
    try:
        raise nested()
    except* ValueError:
        raise
    except* TypeError as group:
        raise OSError(5) from group


def naked(kind):
    try:
        raise kind(6)
    except* ValueError as group:
        print(repr(group))
        raise


def wrong(kind):
    try:
        raise nested()
    except* kind:
        pass


class Coded(ExceptionGroup):
    def __new__(cls, message, errors, code):
        self = super().__new__(cls, message, errors)
        self.code = code
        return self

    def derive(self, errors):
        return Coded(self.message, errors, self.code)


show("partly", partly)
show("wholly", wholly)
show("again", again_and_new)
show("naked", lambda: naked(ValueError))
show("missed", lambda: naked(KeyError))
show("group class", lambda: wrong(ExceptionGroup))
show("no class", lambda: wrong(int))
for arguments in [("a", []), ("a", [1]), (1, []), ("a", {1}), ("a",), ("a", [KeyboardInterrupt()])]:
    show("new", lambda: ExceptionGroup(*arguments))
print(type(BaseExceptionGroup("a", [OSError()])), type(BaseExceptionGroup("a", [SystemExit()])))
print(ExceptionGroup.__mro__, nested().split(TypeError), nested().subgroup(lambda error: error.args == (4,)))
coded = Coded("c", [ValueError(), TypeError()], 7)
coded.add_note("noted")
match, rest = coded.split(ValueError)
print(type(match).__name__, match.code, rest.__notes__, str(rest), coded.subgroup(OSError), sys.exception())
