"""An exception that a top-level statement catches has its traceback, then and later."""

import traceback


class Notes:
    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        self.line = trace.tb_lineno
        return True


def divide():
    return 1 / 0


def caught():
    try:
        divide()
    except ZeroDivisionError as error:
        return error


def depth():
    return len(traceback.extract_tb(caught().__traceback__))


has_one = caught().__traceback__ is not None
kept = caught()
frames = depth()
with Notes() as notes:
    divide()
try:
    try:
        raise ExceptionGroup("both", [KeyError(1), ValueError(2)])
    except* KeyError:
        raise ExceptionGroup("new", [TypeError(3)])
except ExceptionGroup as group:
    shape = repr(group)

print(has_one, frames, kept.__traceback__.tb_lineno, kept.__traceback__.tb_next.tb_lineno, notes.line, shape)
