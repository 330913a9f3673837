from _testing.hooks import Parser  # noqa: F401
