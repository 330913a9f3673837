"""The places from which suites import the classes of pytest, mostly to annotate their fixtures."""
