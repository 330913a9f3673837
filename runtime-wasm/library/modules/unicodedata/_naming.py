"""Character names.

For each named character, `STEPS` has its distance from the one before and the length of the start that their names
share, and `TAILS` has the rest of its name.
"""

from pydmrtl.markers import Small
from pydmrtl.primitives.text import str_ascii_case

from . import _hangul, _names
from ._normalizing import code_text
from ._unpacking import unpack_numbers

_SYLLABLE = "HANGUL SYLLABLE "
_LEADS = "G,GG,N,D,DD,R,M,B,BB,S,SS,,J,JJ,C,K,T,P,H"
_VOWELS = "A,AE,YA,YAE,EO,E,YEO,YE,O,WA,WAE,OE,YO,U,WEO,WE,WI,YU,EU,YI,I"
_TRAILS = ",G,GG,GS,N,NJ,NH,D,L,LG,LM,LB,LS,LT,LP,LH,M,B,BS,S,SS,NG,J,C,K,T,P,H"

_by_point: dict[int, str] = {}
_by_name: dict[str, str] = {}


def _all_names() -> dict[int, str]:
    if not _by_point:
        steps = unpack_numbers(_names.STEPS, 0)
        point, name = 0, ""
        for index, tail in enumerate(_names.TAILS.split(";")):
            point += steps[2 * index]
            _by_point[point] = name = name[: steps[2 * index + 1]] + tail
        vowels, trails = _VOWELS.split(","), _TRAILS.split(",")
        sounds = [lead + vowel + trail for lead in _LEADS.split(",") for vowel in vowels for trail in trails]
        for point, sound in enumerate(sounds, _hangul.FIRST_SYLLABLE):
            _by_point[point] = _SYLLABLE + sound
    return _by_point


def name_of(point: Small) -> str:
    """Empty if it has none."""
    for prefix, start, stop in _names.NUMBERED:
        if start <= point < stop:
            return prefix + code_text(point)
    return _all_names().get(point, "")


def text_named(name: str) -> str:
    """Empty if nothing has the name."""
    name = str_ascii_case(name, 1)
    digits = name[name.rfind("-") + 1 :]
    if 4 <= len(digits) <= 5 and not digits.strip("0123456789ABCDEF") and name_of(int(digits, 16)) == name:
        return chr(int(digits, 16))
    if not _by_name:
        for point, known in _all_names().items():
            _by_name[known] = chr(point)
        for entry in _names.ALIASES.split("\uffff"):
            alias, _, text = entry.partition(";")
            _by_name[alias] = text
    return _by_name.get(name, "")
