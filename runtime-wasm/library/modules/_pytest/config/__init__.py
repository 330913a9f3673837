from _testing.hooks import Config  # noqa: F401
