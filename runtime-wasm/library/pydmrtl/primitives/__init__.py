"""Declarations of the Rust primitives. The compiler reads its table of them from these files."""
