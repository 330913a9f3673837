"""The operating system as WASI shows it, for `posix` and `_io`."""
