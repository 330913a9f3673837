import sys


def lines(error):
    trace, found = error.__traceback__, []
    while trace:
        code = trace.tb_frame.f_code
        found.append((code.co_filename.rpartition("/")[2], code.co_name, trace.tb_lineno))
        trace = trace.tb_next
    return found


def divide(a, b):
    return a // b


def relay(b):
    try:
        return divide(1, b)
    finally:
        b = None


def produce():
    yield sum(relay(b) for b in [1, 0])


def rethrow():
    try:
        next(produce())
    except ArithmeticError as error:
        print(lines(error))
        raise


try:
    rethrow()
except ZeroDivisionError as error:
    print(lines(error))


def handles():
    try:
        raise KeyError("inner")
    except KeyError:
        yield sys.exception()
        yield sys.exception()
    yield sys.exception()


generator = handles()
print(repr(next(generator)), sys.exception(), generator.gi_suspended, generator.gi_code.co_name)
try:
    raise OSError("outer")
except OSError:
    print(repr(next(generator)), repr(sys.exception()), repr(next(generator)))
print(list(generator), generator.gi_frame, generator.gi_yieldfrom)
generator = handles()
next(generator)
try:
    generator.throw(ValueError("thrown"))
except ValueError as error:
    print(repr(error.__context__), lines(error), sys.exception() is error)
