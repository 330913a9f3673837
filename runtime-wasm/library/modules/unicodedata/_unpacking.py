"""Reads the generated tables. Each is unpacked when it is first used, and linked only if it can be.

A table is its labels with commas between them, a space, and numbers. A number is any base-34 digits from `]`, and
then one base-57 digit from `#`. A property's numbers are pairs: the distance to the start of a run, and its label.
"""

from pydmrtl.intrinsics import list_append, list_get, list_len, text_at, text_len
from pydmrtl.markers import Small


def unpack_numbers(text: str, start: Small) -> list[int]:
    numbers: list[int] = []
    high = 0
    for index in range(start, text_len(text)):
        digit = text_at(text, index)
        if digit >= 0x5D:
            high = high * 34 + digit - 0x5D
        else:
            list_append(numbers, high * 57 + digit - 0x23)
            high = 0
    return numbers


def unpack_table(table: str) -> tuple[list[str], list[int]]:
    space = table.find(" ")
    return table[:space].split(","), unpack_numbers(table, space + 1)


class Property:
    def __init__(self) -> None:
        self._starts: list[int] = []
        self._labels: list[str] = []

    def label(self, table: str, point: Small) -> str:
        """The table is an argument, so that the only reference to it is in the function that needs it."""
        starts = self._starts
        if not starts:
            self._unpack(table)
        low, high = 0, list_len(starts)
        while high - low > 1:
            middle = low + high >> 1
            if list_get(starts, middle) <= point:
                low = middle
            else:
                high = middle
        return self._labels[low]

    def _unpack(self, table: str) -> None:
        labels, numbers = unpack_table(table)
        start = 0
        for index in range(0, len(numbers), 2):
            start += numbers[index]
            self._starts.append(start)
            self._labels.append(labels[numbers[index + 1]])
