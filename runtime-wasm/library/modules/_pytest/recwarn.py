from _testing.warned import WarningsChecker, WarningsRecorder  # noqa: F401
