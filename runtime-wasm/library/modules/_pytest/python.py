from _testing.parameters import Metafunc  # noqa: F401
