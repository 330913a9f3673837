"""The assertions of `TestCase`."""

from typing import Any, NoReturn

from pydmrtl.intrinsics import has_type, is_instance
from pydmrtl.markers import outline, shared

from ._contexts import Raising, Warning_
from .util import _side_by_side, safe_repr

DEFAULT_PLACES = 7
UNINDEXABLE = (TypeError, IndexError, NotImplementedError)


@outline
@shared
def line_diff(first: list[str], second: list[str]) -> list[str]:
    from difflib import ndiff

    return list(ndiff(first, second))


@outline
def printed_diff(first: Any, second: Any) -> str:
    from pprint import pformat

    return "\n" + "\n".join(line_diff(pformat(first).splitlines(), pformat(second).splitlines()))


def unequal(first: Any, second: Any) -> str:
    return _side_by_side(safe_repr(first), " != ", safe_repr(second))


def compiled(regex: Any) -> Any:
    import re

    return re.compile(regex)


def first_difference(first: Any, second: Any, kind: str) -> str:
    for index in range(min(len(first), len(second))):
        which = "first"
        try:
            left = first[index]
            which = "second"
            right = second[index]
        except UNINDEXABLE:
            return f"\nUnable to index element {index} of {which} {kind}\n"
        if left != right:
            shown = _side_by_side(safe_repr(left), "\n", safe_repr(right))
            return f"\nFirst differing element {index}:\n{shown}\n"
    return ""


def surplus(longer: Any, common: int, which: str, kind: str) -> str:
    text = f"\n{which.capitalize()} {kind} contains {len(longer) - common} additional elements.\n"
    try:
        return text + f"First extra element {common}:\n{safe_repr(longer[common])}\n"
    except UNINDEXABLE:
        return text + f"Unable to index element {common} of {which} {kind}\n"


def sequence_complaint(first: Any, second: Any, kind: str, is_typed: bool) -> str | None:
    which = "First"
    try:
        first_length = len(first)
        which = "Second"
        second_length = len(second)
    except TypeError, NotImplementedError:
        return f"{which} {kind} has no length.    Non-sequence?"
    if first == second:
        return None
    difference = first_difference(first, second, kind)
    if not difference and first_length == second_length and not is_typed and type(first) is not type(second):
        return None
    text = f"{kind.capitalize()}s differ: {unequal(first, second)}\n{difference}"
    if first_length > second_length:
        return text + surplus(first, second_length, "first", kind)
    return text + surplus(second, first_length, "second", kind) if first_length < second_length else text


def count_differences(first: list[Any], second: list[Any]) -> list[str]:
    """A line for each item that the two have a different number of."""
    tallies: list[Any] = []
    places: dict[Any, Any] | None = {}
    try:
        for item in first + second:
            hash(item)
    except TypeError:
        places = None
    for side, items in ((1, first), (2, second)):
        for item in items:
            if places is None:
                tally = next((tally for tally in tallies if tally[0] == item), None)
            else:
                tally = places.get(item)
            if tally is None:
                tally = [item, 0, 0]
                tallies.append(tally)
                if places is not None:
                    places[item] = tally
            tally[side] += 1
    return [f"First has {one}, Second has {two}:  {item!r}" for item, one, two in tallies if one != two]


def owner_of_attribute(value: Any) -> str:
    if type(value).__name__ == "module":
        return f"module {value.__name__!r}"
    return f"type object {value.__name__!r}" if is_instance(value, type) else f"{type(value).__name__!r} object"


def any_of(value: Any) -> str:
    return "any of " if is_instance(value, tuple) else ""


class Assertions:
    failureException: Any = AssertionError
    longMessage = True
    maxDiff: int | None = 80 * 8
    _diffThreshold = 2**16
    _type_equality_funcs: dict[Any, Any] | None = None

    def _formatMessage(self, msg: Any, standardMsg: str) -> Any:
        if not self.longMessage:
            return msg or standardMsg
        return standardMsg if msg is None else f"{standardMsg} : {msg}"

    def _complain(self, msg: Any, complaint: str) -> NoReturn:
        raise self.failureException(self._formatMessage(msg, complaint))

    def _truncateMessage(self, message: str, diff: str) -> str:
        if self.maxDiff is None or len(diff) <= self.maxDiff:
            return message + diff
        return f"{message}\nDiff is {len(diff)} characters long. Set self.maxDiff to None to see it."

    def fail(self, msg: Any = None) -> NoReturn:
        raise self.failureException(msg)

    def assertTrue(self, expr: Any, msg: Any = None) -> None:
        if not expr:
            self._complain(msg, f"{safe_repr(expr)} is not true")

    def assertFalse(self, expr: Any, msg: Any = None) -> None:
        if expr:
            self._complain(msg, f"{safe_repr(expr)} is not false")

    def assertRaises(self, expected_exception: Any, *args: Any, **kwargs: Any) -> Any:
        context = Raising("assertRaises", expected_exception, self, None)
        return context.around(*args, **kwargs) if args else context.as_context(**kwargs)

    def assertRaisesRegex(self, expected_exception: Any, expected_regex: Any, *args: Any, **kwargs: Any) -> Any:
        context = Raising("assertRaisesRegex", expected_exception, self, compiled(expected_regex))
        return context.around(*args, **kwargs) if args else context.as_context(**kwargs)

    def assertWarns(self, expected_warning: Any, *args: Any, **kwargs: Any) -> Any:
        context = Warning_("assertWarns", expected_warning, self, None)
        return context.around(*args, **kwargs) if args else context.as_context(**kwargs)

    def assertWarnsRegex(self, expected_warning: Any, expected_regex: Any, *args: Any, **kwargs: Any) -> Any:
        context = Warning_("assertWarnsRegex", expected_warning, self, compiled(expected_regex))
        return context.around(*args, **kwargs) if args else context.as_context(**kwargs)

    def addTypeEqualityFunc(self, typeobj: Any, function: Any) -> None:
        self._type_equality_funcs = (self._type_equality_funcs or {}) | {typeobj: function}

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        if type(first) is type(second):
            added = self._type_equality_funcs
            if added is not None and type(first) in added:
                added[type(first)](first, second, msg=msg)
                return
            if has_type(first, str):
                return self.assertMultiLineEqual(first, second, msg=msg)
            if has_type(first, list):
                return self.assertListEqual(first, second, msg=msg)
            if has_type(first, tuple):
                return self.assertTupleEqual(first, second, msg=msg)
            if has_type(first, dict):
                return self.assertDictEqual(first, second, msg=msg)
            if has_type(first, set) or has_type(first, frozenset):
                return self.assertSetEqual(first, second, msg=msg)
        self._baseAssertEqual(first, second, msg)

    def _baseAssertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        if not first == second:
            self._complain(msg, unequal(first, second))

    def assertNotEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        if not first != second:
            self._complain(msg, f"{safe_repr(first)} == {safe_repr(second)}")

    def assertAlmostEqual(
        self, first: Any, second: Any, places: Any = None, msg: Any = None, delta: Any = None
    ) -> None:
        if first == second:
            return
        if delta is not None and places is not None:
            raise TypeError("specify delta or places not both")
        gap = abs(first - second)
        digits = DEFAULT_PLACES if places is None else places
        if not (round(gap, digits) == 0 if delta is None else gap <= delta):
            limit = f"{digits!r} places" if delta is None else f"{safe_repr(delta)} delta"
            self._complain(
                msg, f"{safe_repr(first)} != {safe_repr(second)} within {limit} ({safe_repr(gap)} difference)"
            )

    def assertNotAlmostEqual(
        self, first: Any, second: Any, places: Any = None, msg: Any = None, delta: Any = None
    ) -> None:
        if delta is not None and places is not None:
            raise TypeError("specify delta or places not both")
        gap = abs(first - second)
        digits = DEFAULT_PLACES if places is None else places
        if first == second or not (round(gap, digits) != 0 if delta is None else gap > delta):
            limit = f"{digits!r} places" if delta is None else f"{safe_repr(delta)} delta ({safe_repr(gap)} difference)"
            self._complain(msg, f"{safe_repr(first)} == {safe_repr(second)} within {limit}")

    def assertSequenceEqual(self, seq1: Any, seq2: Any, msg: Any = None, seq_type: Any = None) -> None:
        kind = "sequence" if seq_type is None else seq_type.__name__
        if seq_type is not None and not isinstance(seq1, seq_type):
            self.fail(f"First sequence is not a {kind}: {safe_repr(seq1)}")
        if seq_type is not None and not isinstance(seq2, seq_type):
            self.fail(f"Second sequence is not a {kind}: {safe_repr(seq2)}")
        complaint = sequence_complaint(seq1, seq2, kind, seq_type is not None)
        if complaint is not None:
            self._complain(msg, self._truncateMessage(complaint, printed_diff(seq1, seq2)))

    def assertListEqual(self, list1: Any, list2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(list1, list2, msg, list)

    def assertTupleEqual(self, tuple1: Any, tuple2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(tuple1, tuple2, msg, tuple)

    def _difference(self, minuend: Any, subtrahend: Any, which: str) -> Any:
        try:
            return minuend.difference(subtrahend)
        except TypeError as error:
            self.fail(f"invalid type when attempting set difference: {error}")
        except AttributeError as error:
            self.fail(f"{which} argument does not support set difference: {error}")

    def assertSetEqual(self, set1: Any, set2: Any, msg: Any = None) -> None:
        only_first, only_second = self._difference(set1, set2, "first"), self._difference(set2, set1, "second")
        lines = []
        if only_first:
            lines += ["Items in the first set but not the second:"] + [repr(item) for item in only_first]
        if only_second:
            lines += ["Items in the second set but not the first:"] + [repr(item) for item in only_second]
        if lines:
            self._complain(msg, "\n".join(lines))

    def assertDictEqual(self, d1: Any, d2: Any, msg: Any = None) -> None:
        self.assertIsInstance(d1, dict, "First argument is not a dictionary")
        self.assertIsInstance(d2, dict, "Second argument is not a dictionary")
        if d1 != d2:
            self._complain(msg, self._truncateMessage(unequal(d1, d2), printed_diff(d1, d2)))

    def assertCountEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        lines = count_differences(list(first), list(second))
        if lines:
            self._complain(msg, self._truncateMessage("Element counts were not equal:\n", "\n".join(lines)))

    def assertMultiLineEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        self.assertIsInstance(first, str, "First argument is not a string")
        self.assertIsInstance(second, str, "Second argument is not a string")
        if first != second:
            if max(len(first), len(second)) > self._diffThreshold:
                self._baseAssertEqual(first, second, msg)
            # Every line of a diff must end, and the two sides must stay different.
            is_open = (first != "" and not first.endswith("\n")) or (second != "" and not second.endswith("\n"))
            left = first + "\n" if is_open and first else first
            right = second + "\n" if is_open and second else second
            diff = "".join(line_diff(left.splitlines(True), right.splitlines(True)))
            self._complain(msg, self._truncateMessage(unequal(first, second), "\n" + diff))

    def assertIn(self, member: Any, container: Any, msg: Any = None) -> None:
        if member not in container:
            self._complain(msg, f"{safe_repr(member)} not found in {safe_repr(container)}")

    def assertNotIn(self, member: Any, container: Any, msg: Any = None) -> None:
        if member in container:
            self._complain(msg, f"{safe_repr(member)} unexpectedly found in {safe_repr(container)}")

    def assertIs(self, expr1: Any, expr2: Any, msg: Any = None) -> None:
        if expr1 is not expr2:
            self._complain(msg, f"{safe_repr(expr1)} is not {safe_repr(expr2)}")

    def assertIsNot(self, expr1: Any, expr2: Any, msg: Any = None) -> None:
        if expr1 is expr2:
            self._complain(msg, f"unexpectedly identical: {safe_repr(expr1)}")

    def assertIsNone(self, obj: Any, msg: Any = None) -> None:
        if obj is not None:
            self._complain(msg, f"{safe_repr(obj)} is not None")

    def assertIsNotNone(self, obj: Any, msg: Any = None) -> None:
        if obj is None:
            self._complain(msg, "unexpectedly None")

    def assertLess(self, a: Any, b: Any, msg: Any = None) -> None:
        if not a < b:
            self._complain(msg, f"{safe_repr(a)} not less than {safe_repr(b)}")

    def assertLessEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        if not a <= b:
            self._complain(msg, f"{safe_repr(a)} not less than or equal to {safe_repr(b)}")

    def assertGreater(self, a: Any, b: Any, msg: Any = None) -> None:
        if not a > b:
            self._complain(msg, f"{safe_repr(a)} not greater than {safe_repr(b)}")

    def assertGreaterEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        if not a >= b:
            self._complain(msg, f"{safe_repr(a)} not greater than or equal to {safe_repr(b)}")

    def assertIsInstance(self, obj: Any, cls: Any, msg: Any = None) -> None:
        if not isinstance(obj, cls):
            self._complain(msg, f"{safe_repr(obj)} is not an instance of {any_of(cls)}{cls!r}")

    def assertNotIsInstance(self, obj: Any, cls: Any, msg: Any = None) -> None:
        if isinstance(obj, cls):
            found = next(one for one in cls if isinstance(obj, one)) if is_instance(cls, tuple) else cls
            self._complain(msg, f"{safe_repr(obj)} is an instance of {found!r}")

    def _is_subclass(self, cls: Any, superclass: Any, msg: Any) -> bool:
        try:
            return issubclass(cls, superclass)
        except TypeError:
            if not isinstance(cls, type):
                self._complain(msg, f"{cls!r} is not a class")
            raise

    def assertIsSubclass(self, cls: Any, superclass: Any, msg: Any = None) -> None:
        if not self._is_subclass(cls, superclass, msg):
            self._complain(msg, f"{cls!r} is not a subclass of {any_of(superclass)}{superclass!r}")

    def assertNotIsSubclass(self, cls: Any, superclass: Any, msg: Any = None) -> None:
        if self._is_subclass(cls, superclass, msg):
            if is_instance(superclass, tuple):
                superclass = next(one for one in superclass if issubclass(cls, one))
            self._complain(msg, f"{cls!r} is a subclass of {superclass!r}")

    def assertHasAttr(self, obj: Any, name: str, msg: Any = None) -> None:
        if not hasattr(obj, name):
            self._complain(msg, f"{owner_of_attribute(obj)} has no attribute {name!r}")

    def assertNotHasAttr(self, obj: Any, name: str, msg: Any = None) -> None:
        if hasattr(obj, name):
            self._complain(msg, f"{owner_of_attribute(obj)} has unexpected attribute {name!r}")

    def assertRegex(self, text: Any, expected_regex: Any, msg: Any = None) -> None:
        if is_instance(expected_regex, str) or is_instance(expected_regex, bytes):
            assert expected_regex, "expected_regex must not be empty."
            expected_regex = compiled(expected_regex)
        if not expected_regex.search(text):
            self._complain(msg, f"Regex didn't match: {expected_regex.pattern!r} not found in {text!r}")

    def assertNotRegex(self, text: Any, unexpected_regex: Any, msg: Any = None) -> None:
        if is_instance(unexpected_regex, str) or is_instance(unexpected_regex, bytes):
            unexpected_regex = compiled(unexpected_regex)
        found = unexpected_regex.search(text)
        if found:
            part = text[found.start() : found.end()]
            self._complain(msg, f"Regex matched: {part!r} matches {unexpected_regex.pattern!r} in {text!r}")

    def _has_end(self, text: Any, ends: Any, is_start: bool, msg: Any) -> Any:
        try:
            return text.startswith(ends) if is_start else text.endswith(ends)
        except AttributeError, TypeError:
            for end in ends if is_instance(ends, tuple) else (ends,):
                if isinstance(end, str) and not isinstance(text, str):
                    self._complain(msg, f"Expected str, not {type(text).__name__}")
                if isinstance(end, (bytes, bytearray)) and not isinstance(text, (bytes, bytearray)):
                    self._complain(msg, f"Expected bytes, not {type(text).__name__}")
            raise

    def assertStartsWith(self, s: Any, prefix: Any, msg: Any = None) -> None:
        if not self._has_end(s, prefix, True, msg):
            self._complain(msg, f"{safe_repr(s, True)} doesn't start with {any_of(prefix)}{safe_repr(prefix)}")

    def assertNotStartsWith(self, s: Any, prefix: Any, msg: Any = None) -> None:
        if self._has_end(s, prefix, True, msg):
            found = next(one for one in prefix if s.startswith(one)) if is_instance(prefix, tuple) else prefix
            self._complain(msg, f"{safe_repr(s, True)} starts with {safe_repr(found)}")

    def assertEndsWith(self, s: Any, suffix: Any, msg: Any = None) -> None:
        if not self._has_end(s, suffix, False, msg):
            self._complain(msg, f"{safe_repr(s, True)} doesn't end with {any_of(suffix)}{safe_repr(suffix)}")

    def assertNotEndsWith(self, s: Any, suffix: Any, msg: Any = None) -> None:
        if self._has_end(s, suffix, False, msg):
            found = next(one for one in suffix if s.endswith(one)) if is_instance(suffix, tuple) else suffix
            self._complain(msg, f"{safe_repr(s, True)} ends with {safe_repr(found)}")
