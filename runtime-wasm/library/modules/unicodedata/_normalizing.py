"""Decomposition and composition, as in Unicode's annex 15.

In the table, each character has its distance from the one before, a tag, a count, and that many parts. A part is
its distance from the last first part, or from the last other part, doubled, with the lowest bit for "below".
"""

from pydmrtl.intrinsics import text_at, text_len
from pydmrtl.markers import Small
from pydmrtl.primitives.numbers import int_parse, int_to_text
from pydmrtl.primitives.text import str_ascii_case, str_from_points

from . import _hangul, _properties
from ._unpacking import Property, unpack_table

_FIRST_MARK = 0x300
_COMPOSES = 0
_FIRST_COMPATIBLE = 2

_combining = Property()
_tags: list[str] = []
# Where each character's tag is in `_records`. Its count and its parts follow.
_places: dict[int, int] = {}
_records: list[int] = []
_compositions: dict[int, int] = {}


def combining_class(point: Small) -> int:
    return 0 if point < _FIRST_MARK else int_parse(_combining.label(_properties.COMBINING, point), 10)


def _unpack() -> None:
    tags, numbers = unpack_table(_properties.DECOMPOSITIONS)
    point = index = 0
    previous = [0, 0]
    while index < len(numbers):
        point += numbers[index]
        _places[point] = index + 1
        start = index + 3
        index = start + numbers[index + 2]
        for place in range(start, index):
            which = int(place > start)
            previous[which] += numbers[place] >> 1 ^ -(numbers[place] & 1)
            numbers[place] = previous[which]
        if numbers[start - 2] == _COMPOSES:
            _compositions[numbers[start] << 21 | numbers[start + 1]] = point
    _records.extend(numbers)
    _tags.extend(tags)


def code_text(point: int) -> str:
    return str_ascii_case(int_to_text(point, 16), 1).rjust(4, "0")


def decomposition_text(point: Small) -> str:
    if _hangul.is_syllable(point):
        return " ".join([code_text(letter) for letter in _hangul.letters_of(point)])
    if not _tags:
        _unpack()
    place = _places.get(point, 0)
    if not place:
        return ""
    words = " ".join([code_text(part) for part in _records[place + 2 : place + 2 + _records[place + 1]]])
    return words if _records[place] < _FIRST_COMPATIBLE else f"{_tags[_records[place]]} {words}"


def _decompose(points: list[int], point: int, is_compatible: bool) -> None:
    place = 0 if point < 0xA0 else _places.get(point, 0)
    if place and (is_compatible or _records[place] < _FIRST_COMPATIBLE):
        for index in range(place + 2, place + 2 + _records[place + 1]):
            _decompose(points, _records[index], is_compatible)
    elif _hangul.is_syllable(point):
        points.extend(_hangul.letters_of(point))
    else:
        points.append(point)


def _order_marks(points: list[int], classes: list[int]) -> None:
    """Sorts each run of marks by class, stably."""
    start = 0
    while start < len(points):
        stop = start + 1
        is_ordered = True
        while classes[start] and stop < len(points) and classes[stop]:
            is_ordered = is_ordered and classes[stop - 1] <= classes[stop]
            stop += 1
        if not is_ordered:
            marks = points[start:stop]
            keys = sorted([classes[index] << 32 | index - start for index in range(start, stop)])
            for index, key in enumerate(keys, start):
                points[index], classes[index] = marks[key & 0xFFFFFFFF], key >> 32
        start = stop


def _compose(points: list[int], classes: list[int]) -> list[int]:
    result: list[int] = []
    starter = -1
    last_class = 0
    for index, point in enumerate(points):
        is_reachable = starter >= 0 and (starter == len(result) - 1 or last_class < classes[index])
        if is_reachable and point >= _FIRST_MARK:
            joined = _compositions.get(result[starter] << 21 | point, 0) or _hangul.composed(result[starter], point)
            if joined:
                result[starter] = joined
                continue
        last_class = classes[index]
        if last_class == 0:
            starter = len(result)
        result.append(point)
    return result


def normalized(text: str, is_compatible: bool, composes: bool) -> str:
    if not _tags:
        _unpack()
    points: list[int] = []
    for index in range(text_len(text)):
        _decompose(points, text_at(text, index), is_compatible)
    classes = [combining_class(point) for point in points]
    _order_marks(points, classes)
    return str_from_points(_compose(points, classes) if composes else points)
