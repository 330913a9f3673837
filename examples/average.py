"""Call `report` with [] for a traceback, or [3, 4]."""


def mean(numbers):
    return sum(numbers) / len(numbers)


def report(scores: list) -> str:
    print("Scores:", scores)
    return f"The mean is {mean(scores):.1f}"
