"""A differential fuzzer: `python3.14 -m tests.fuzz --help`."""
