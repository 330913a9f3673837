"""Runs doctests as pytest's `--doctest-modules` does: one test for each docstring, up to its first failure."""

import doctest
from typing import Any

from . import session
from .examples import namespace
from .fixtures import FixtureRequest
from .items import Group, Item
from .outcomes import Failed, OutcomeException, Skipped
from .texts import traceback_of

CONTEXT_LINES = 10

NUMBER = doctest.register_optionflag("NUMBER")
doctest.register_optionflag("ALLOW_UNICODE")
doctest.register_optionflag("ALLOW_BYTES")


def numbers_apart(text: str) -> list[str]:
    """Text and numerals by turns."""
    parts, place = [""], 0
    while place < len(text):
        end = place + 1 if text[place] == "-" else place
        first = end
        while end < len(text) and (text[end] in "0123456789." or text[end] in "e+-" and is_exponent(text, end, first)):
            end += 1
        if end > first and text[first] != "." and text.count(".", first, end) <= 1:
            parts += [text[place:end], ""]
            place = end
        else:
            parts[-1] += text[place]
            place += 1
    return parts


def is_exponent(text: str, place: int, first: int) -> bool:
    if text[place] == "e":
        return place > first and text[place + 1 :].lstrip("+-")[:1].isdigit() and "e" not in text[first:place]
    return place > first and text[place - 1] == "e"


def rounded_like(want: str, got: str) -> str:
    """Puts in `got` each number of `want` that is right to the precision with which it is written."""
    wanted, parts = numbers_apart(want), numbers_apart(got)
    for index in range(1, len(parts) if len(parts) == len(wanted) else 0, 2):
        mantissa, _, exponent = wanted[index].partition("e")
        digits = len(mantissa.partition(".")[2]) - int(exponent or "0")
        if (exponent or "." in mantissa) and abs(float(wanted[index]) - float(parts[index])) <= 10.0**-digits:
            parts[index] = wanted[index]
    return "".join(parts)


class Checker(doctest.OutputChecker):
    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        if super().check_output(want, got, optionflags):
            return True
        return optionflags & NUMBER != 0 and super().check_output(want, rounded_like(want, got), optionflags)


def excerpt(test: Any, example: Any) -> str:
    lines = test.docstring.split("\n")
    first = max(example.lineno + 1 - CONTEXT_LINES, 0)
    return "".join([f"{test.lineno + line + 1:03} {lines[line]}\n" for line in range(first, example.lineno + 1)])


class Runner(doctest.DocTestRunner):
    def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
        self.fail(test, example, self._checker.output_difference(example, got, self.optionflags), "DocTestFailure")  # type: ignore[attr-defined]

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        error = exc_info[1]
        if isinstance(error, OutcomeException):
            raise error
        self.fail(test, example, f"UNEXPECTED EXCEPTION: {error!r}\n{traceback_of(error)}", "UnexpectedException")

    def fail(self, test: Any, example: Any, details: str, kind: str) -> None:
        place = f"{Item.file}:{test.lineno + example.lineno + 1}: {kind}"
        raise DoctestFailed(f"{excerpt(test, example)}{details}\n{place}", False)


class DoctestFailed(Failed):
    is_summarised = False


class DoctestItem(Item):
    def __init__(self, group: Group, test: Any, flags: int) -> None:
        super().__init__(group, test.name, None)
        self.test = test
        self.flags = flags

    def runtest(self) -> None:
        test = self.test
        if all([example.options.get(doctest.SKIP, False) for example in test.examples]):
            raise Skipped("all tests skipped by +SKIP option")
        test._add_globals(namespace)
        test._add_globals({"getfixture": FixtureRequest(self, None, None).getfixturevalue})
        Runner(Checker(), False, self.flags).run(test)


def add_items(group: Group, tests: Any, option_names: tuple[str, ...]) -> None:
    flags = 0
    for name in option_names:
        flags |= doctest.OPTIONFLAGS_BY_NAME[name]
    for test in tests:
        if test.examples:
            item = DoctestItem(group, test, flags)
            item.find_fixtures([])
            session.found.append(item)


def collect(module: Any, option_names: tuple[str, ...]) -> None:
    add_items(session.bare_group(module), doctest.DocTestFinder().find(module), option_names)


def testfile(path: str, option_names: tuple[str, ...]) -> None:
    add_items(session.bare_group(None), [doctest._finding.file_test(path, None, None)], option_names)  # type: ignore[attr-defined]
