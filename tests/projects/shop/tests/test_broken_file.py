LIMIT = 1 // 0


def test_never_runs():
    pass
