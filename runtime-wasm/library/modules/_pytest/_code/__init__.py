from _testing.raising import ExceptionInfo  # noqa: F401
