"""A Hangul syllable is computed from its lead, its vowel and any trail. Trail 0 is none."""

FIRST_SYLLABLE = 0xAC00
FIRST_LEAD = 0x1100
FIRST_VOWEL = 0x1161
NO_TRAIL = 0x11A7
LEADS = 19
VOWELS = 21
TRAILS = 28


def is_syllable(point: int) -> bool:
    return 0 <= point - FIRST_SYLLABLE < LEADS * VOWELS * TRAILS


def parts_of(point: int) -> tuple[int, int, int]:
    number = point - FIRST_SYLLABLE
    return number // (VOWELS * TRAILS), number // TRAILS % VOWELS, number % TRAILS


def letters_of(point: int) -> list[int]:
    lead, vowel, trail = parts_of(point)
    letters = [FIRST_LEAD + lead, FIRST_VOWEL + vowel]
    if trail:
        letters.append(NO_TRAIL + trail)
    return letters


def composed(first: int, second: int) -> int:
    """Gives 0 unless the two make a syllable."""
    if 0 <= first - FIRST_LEAD < LEADS and 0 <= second - FIRST_VOWEL < VOWELS:
        return FIRST_SYLLABLE + ((first - FIRST_LEAD) * VOWELS + second - FIRST_VOWEL) * TRAILS
    if is_syllable(first) and parts_of(first)[2] == 0 and 0 < second - NO_TRAIL < TRAILS:
        return first + second - NO_TRAIL
    return 0
