from _testing.temporary import TempPathFactory  # noqa: F401
