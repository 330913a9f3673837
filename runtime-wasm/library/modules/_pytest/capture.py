from _testing.capturing import CaptureFixture, CaptureResult  # noqa: F401
