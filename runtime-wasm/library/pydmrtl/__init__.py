"""The core library: Python's data model and built-ins, in Python. `docs/library.md` has its rules."""
