import sys
import traceback


def show(text):
    """CPython's marks under a line are left out, and so are folders."""
    for line in text.splitlines():
        if "^" not in line or line.strip("|~^ "):
            before, file, after = line.partition('File "')
            print(before + file + after.rpartition("/")[2])


def descend(depth):
    if depth:
        descend(depth - 1)
    raise KeyError("bottom")


def translate():
    try:
        descend(6)
    except KeyError as error:
        raise ValueError("two\nlines") from error


class Broken(Exception):
    def __str__(self):
        raise TypeError


try:
    try:
        translate()
    finally:
        raise Broken
except Broken as error:
    error.add_note("a note")
    show(traceback.format_exc())
    show(traceback.format_exc(limit=1, chain=False))
    caught = error.__context__
    traceback.print_exception(*sys.exc_info(), limit=0, file=sys.stdout)

frames = traceback.extract_tb(caught.__cause__.__traceback__)
print(len(frames), [(frame.name, frame.lineno, frame.line) for frame in frames[-2:]], tuple(frames[0])[1:])
show("".join(traceback.format_tb(caught.__traceback__, -1)))
print(traceback.format_exception_only(caught), traceback.format_exc(), traceback.format_exception(KeyError()))
print(traceback.format_list([("a.py", 3, "f", " x = 1 ")]), [line for _, line in traceback.walk_tb(caught.__traceback__)])
snapshot = traceback.TracebackException.from_exception(caught)
print(snapshot.exc_type_str, str(snapshot.__cause__), snapshot == traceback.TracebackException.from_exception(caught))

inner = ExceptionGroup("inner", [TypeError(1), TypeError(2), TypeError(3)])
try:
    raise ExceptionGroup("outer", [caught, inner])
except ExceptionGroup as group:
    show("".join(traceback.format_exception(group, limit=1)))
    show("".join(traceback.TracebackException.from_exception(inner, max_group_width=2).format()))
    print("".join(traceback.format_exception_only(group, show_group=True)))

print(traceback.format_exception_only(SyntaxError("bad", ("f.py", 2, 7, "  x = = 1\n", 2, 9))))
first, second = OSError("first"), OSError("second")
first.__context__, second.__context__ = second, first
print(traceback.format_exception(first))


def where():
    return [(frame.name, frame.lineno) for frame in traceback.extract_stack()]


print(where())
