def lengths(words: list[str]) -> dict[str, int]:
    return {word: len(word) for word in words}
