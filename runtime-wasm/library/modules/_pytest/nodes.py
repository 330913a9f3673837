from _testing.items import Item  # noqa: F401
