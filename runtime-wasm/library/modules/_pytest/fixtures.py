from _testing.fixtures import FixtureLookupError, FixtureRequest, fixture  # noqa: F401

SubRequest = FixtureRequest
