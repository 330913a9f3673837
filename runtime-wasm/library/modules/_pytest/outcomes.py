from _testing.outcomes import Exit, Failed, OutcomeException, Skipped, XFailed  # noqa: F401
