from _testing.patching import MonkeyPatch  # noqa: F401
