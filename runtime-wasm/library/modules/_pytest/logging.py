from _testing.logs import LogCaptureFixture, LogCaptureHandler  # noqa: F401
